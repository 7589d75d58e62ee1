"""Turns frame-by-frame sight into watched spans."""

import math
from dataclasses import replace

from winkcam.game.events import Watched

Toward = tuple[int, ...] | None
"""The seats to which a signal would have been noticed; None for all."""


class Coverage:
    """Time between two readable frames is watched if they lie so close that no signal fits between them."""

    def __init__(self, seat: int, max_gap_s: float) -> None:
        self._seat, self._max_gap_s = seat, max_gap_s
        self._spans: list[Watched[int]] = []
        self._last: tuple[float, Toward] = (-math.inf, ())

    def saw(self, t_s: float, toward: Toward) -> None:
        """Call it for each frame that was readable at least toward someone."""
        (last_s, last_toward), self._last = self._last, (t_s, toward)
        toward = _toward_both(last_toward, toward)
        if not 0 < t_s - last_s <= self._max_gap_s or toward == ():
            return
        if self._spans and (self._spans[-1].end_s, self._spans[-1].targets) == (last_s, toward):
            self._spans[-1] = replace(self._spans[-1], t=t_s, end_s=t_s)
        else:
            self._spans.append(Watched(t_s, self._seat, last_s, t_s, toward))

    def covers(self, start_s: float, end_s: float) -> bool:
        """Whether that time, if not yet taken, was watched toward everyone."""
        return any(s.targets is None and s.start_s <= start_s and end_s <= s.end_s for s in self._spans)

    def take(self, until_s: float) -> list[Watched[int]]:
        """Hand over the watched time before `until_s`."""
        taken = [replace(span, end_s=min(span.end_s, until_s)) for span in self._spans if span.start_s < until_s]
        self._spans = [
            replace(span, start_s=max(span.start_s, until_s)) for span in self._spans if span.end_s > until_s
        ]
        return taken


def _toward_both(one: Toward, other: Toward) -> Toward:
    if one is None or other is None:
        return other if one is None else one
    return tuple(seat for seat in one if seat in other)
