"""Turns frame-by-frame sight into watched spans, and into time away."""

import heapq
import itertools
import math
from functools import reduce
from typing import NamedTuple

from winkcam.game.events import AWAY_S, LONGEST_SIGNAL_S, Away, Watched

Toward = tuple[int, ...] | None
"""The seats to which a signal would have been noticed; None for all."""
_REMEMBERED_S = 2 * LONGEST_SIGNAL_S
"""Time that was handed over may still be asked about, for a signal that ends after it."""


class _Gap(NamedTuple):
    start_s: float
    end_s: float
    toward: tuple[int, ...]
    """The seats to which a signal would have been noticed even so."""


class Coverage:
    """One view's watched time: that between readable frames so close together that no signal fits between them.

    A gap reaches from the earliest that the frame before it can have been taken to the latest for the frame after. So
    what is left was watched however wrong the frames' times are, within their errors.
    """

    def __init__(self, seat: int, max_gap_s: float) -> None:
        self._seat, self._max_gap_s = seat, max_gap_s
        self._gaps: list[_Gap] = []
        self._last: tuple[float, Toward] = (-math.inf, ())
        self._seen_until_s = self._taken_s = -math.inf

    def saw(self, t_s: float, error_s: float, toward: Toward) -> None:
        """Note a frame that was readable at least toward someone."""
        (last_s, last_toward), self._last = self._last, (t_s, toward)
        between = _toward_both(last_toward, toward) if t_s - last_s <= self._max_gap_s else ()
        if between is not None:
            start_s = self._seen_until_s
            if self._gaps and self._gaps[-1].toward == between and self._gaps[-1].end_s >= start_s:
                start_s = min(start_s, self._gaps.pop().start_s)
            self._gaps.append(_Gap(start_s, t_s, between))
        self._seen_until_s = max(self._seen_until_s, t_s - error_s)

    def break_off(self, since_s: float) -> None:
        """Start a gap at this time, which lasts until the next readable frame."""
        self._seen_until_s, self._last = min(self._seen_until_s, since_s), (-math.inf, ())

    def covers(self, start_s: float, end_s: float) -> bool:
        """Whether that recent time was watched toward everyone."""
        return end_s <= self._seen_until_s and not any(g.start_s < end_s and start_s < g.end_s for g in self._gaps)

    def unwatched_since(self, start_s: float, end_s: float) -> float:
        """Return the start of the first gap toward everyone that touches this time, or infinity."""
        gaps = [*self._gaps, _Gap(self._seen_until_s, math.inf, ())] if self._last[0] < end_s else self._gaps
        touching = (gap for gap in gaps if not gap.toward and gap.start_s <= end_s and start_s <= gap.end_s)
        return min((gap.start_s for gap in touching), default=math.inf)

    def take(self, until_s: float) -> list[Watched[int]]:
        """Hand over the watched time before `until_s`."""
        from_s, self._taken_s = self._taken_s, max(self._taken_s, min(until_s, self._seen_until_s))
        edges = {from_s, self._taken_s, *(t_s for gap in self._gaps for t_s in gap[:2] if from_s < t_s < self._taken_s)}
        spans: list[Watched[int]] = []
        for start_s, end_s in itertools.pairwise(sorted(edges)):
            limits: list[Toward] = [gap.toward for gap in self._gaps if gap.start_s < end_s and start_s < gap.end_s]
            if (toward := reduce(_toward_both, limits, None)) != ():
                if spans and (spans[-1].end_s, spans[-1].targets) == (start_s, toward):
                    start_s = spans.pop().start_s
                spans.append(Watched(end_s, self._seat, start_s, end_s, toward))
        self._gaps = [gap for gap in self._gaps if gap.end_s > self._taken_s - _REMEMBERED_S]
        return spans


class Absence:
    """Finds the times of over `AWAY_S` in which no camera found one player's face."""

    def __init__(self, seat: int, start_s: float) -> None:
        self.last_found_s = -math.inf
        self._seat = seat
        self._found_s: list[float] = []
        """A heap, since one camera may lag behind another."""
        self._present_s = self._taken_s = start_s

    def saw(self, t_s: float) -> None:
        if t_s >= self._taken_s:  # A reading that comes too late is not judged.
            heapq.heappush(self._found_s, t_s)
        self.last_found_s = max(self.last_found_s, t_s)

    def take(self, until_s: float) -> list[Away[int]]:
        """Hand over the time away before `until_s`. An absence that goes on is handed over in pieces that overlap."""
        present_s = [self._present_s]
        while self._found_s and self._found_s[0] <= until_s:
            present_s.append(heapq.heappop(self._found_s))
        spans = [
            Away(end_s, self._seat, max(start_s, self._taken_s - AWAY_S), end_s)
            for start_s, end_s in itertools.pairwise([*present_s, until_s])
            if AWAY_S < end_s - start_s < math.inf and end_s > self._taken_s
        ]
        self._present_s, self._taken_s = present_s[-1], max(self._taken_s, until_s)
        return spans


def _toward_both(one: Toward, other: Toward) -> Toward:
    if one is None or other is None:
        return other if one is None else one
    return tuple(seat for seat in one if seat in other)
