"""Finds what might be a wink: every time in which one eye was somewhat more closed than the other."""

import math
from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from winkcam.game.events import LONGEST_SIGNAL_S
from winkcam.vision.seating import EYES, Eye
from winkcam.vision.signals.closure import Sample

BEFORE_S = 0.45
"""A candidate keeps the samples from this long before it."""
AFTER_S = 0.25
"""And to this long after. A blink of the other eye may interrupt a wink for as long."""
_LEAST_CLOSED = 0.3
"""An eye leads only while it is this closed, which is well under the faintest wink."""
_LEAST_LEAD = 0.12
"""And this much more closed than the other."""
_LEAST_CHANGE = 0.03
"""An eye whose pixels have changed less has not closed, however it looks."""
_HELD_SHARE = 0.6
"""A candidate lasts while the lead keeps this share of its held level. Between two winks a lid may only half open."""
_FULLY_HELD_S = 0.4
"""A lead counts for more the longer it is held, up to this time."""
_SIZE_POWER = 1.4
"""Its size counts for a little more than its length, so that a flick stands out from a slight, lasting lead."""
_PAUSE_S = 0.11
"""A lead that lapses for less than this goes on."""
_STILL_SHUT = 0.65
"""So does one that only narrows while the eye stays this shut, or a long wink would count twice."""


class WinkCandidate(NamedTuple):
    """It runs from the first frame of the lead to the last."""

    eye: Eye
    start_s: float
    end_s: float
    frame_s: float
    """The usual time between two of its frames."""
    samples: Sequence[Sample]
    """From `BEFORE_S` before it to `AFTER_S` after, as far as the face was found."""
    during: Sequence[Sample]
    is_overlong: bool
    """Whether it is a piece of a closing that outlasted any signal."""

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s + self.frame_s


class _Span(NamedTuple):
    eye: Eye
    start_s: float
    end_s: float
    is_overlong: bool


class _Lead:
    """Follows how far one eye is ahead of the other."""

    def __init__(self, eye: Eye) -> None:
        self._eye, self._own = eye, EYES.index(eye)
        self._frames: list[tuple[float, float]] = []
        """The time and size of the lead in each frame of the run that is under way."""
        self._last_s = self._overlong_s = -math.inf

    @property
    def start_s(self) -> float:
        return self._frames[0][0] if self._frames else math.inf

    def feed(self, sample: Sample) -> list[_Span]:
        t_s, own, other = sample.t_s, sample.eyes[self._own], sample.eyes[1 - self._own]
        if not self._frames and own.closure < _LEAST_CLOSED:
            return []
        ended = []
        if t_s - self.start_s > LONGEST_SIGNAL_S:
            self._overlong_s = self._last_s
            ended = self.close()
        lead = own.closure - other.closure
        if (by_mesh := own.narrowing - other.narrowing) > lead:  # It tells a slit from a shut eye on some faces.
            lead = (lead + by_mesh) / 2
        change = sample.reading.right_change if self._own else sample.reading.left_change
        leads = own.closure >= _LEAST_CLOSED and lead >= _LEAST_LEAD and change >= _LEAST_CHANGE
        if leads:
            self._frames.append((t_s, lead))
            least = _HELD_SHARE * self._held_level()
            del self._frames[: next(n for n, (_, size) in enumerate(self._frames) if size >= least)]
            self._last_s = next(t_s for t_s, size in reversed(self._frames) if size >= least)
        patience_s = _PAUSE_S if own.closure < _STILL_SHUT else math.inf if leads else AFTER_S
        return ended + (self.close() if t_s - self._last_s >= patience_s else [])

    def close(self) -> list[_Span]:
        if not self._frames:
            return []
        span = _Span(self._eye, self.start_s, self._last_s, self.start_s - self._overlong_s < AFTER_S)
        self._frames = []
        return [span]

    def _held_level(self) -> float:
        """Return the lead that is largest for how long it lasts. One lid is often far ahead for just a frame."""
        frame_s = (self._frames[-1][0] - self.start_s) / max(len(self._frames) - 1, 1) or _PAUSE_S
        sizes = enumerate(sorted((size for _, size in self._frames), reverse=True), 1)
        return max(sizes, key=lambda held: held[1] ** _SIZE_POWER * min(held[0] * frame_s, _FULLY_HELD_S))[1]


class CandidateFinder:
    """Proposes the candidates of one face, each once enough has been seen of what follows it."""

    def __init__(self) -> None:
        self._recent: deque[Sample] = deque()
        self._leads = [_Lead(eye) for eye in EYES]
        self._ended: list[_Span] = []

    def undecided_since(self, t_s: float) -> float:
        return min([t_s, *(lead.start_s for lead in self._leads), *(span.start_s for span in self._ended)])

    def feed(self, sample: Sample) -> list[WinkCandidate]:
        self._recent.append(sample)
        for lead in self._leads:
            self._ended += lead.feed(sample)
        while self._recent[0].t_s < sample.t_s - (BEFORE_S + LONGEST_SIGNAL_S + 2 * AFTER_S):
            self._recent.popleft()
        return self._take(sample.t_s - AFTER_S) if self._ended else []

    def close(self) -> list[WinkCandidate]:
        """Propose what is under way as it stands, since the readings have broken off."""
        for lead in self._leads:
            self._ended += lead.close()
        return self._take(math.inf)

    def _take(self, ended_by_s: float) -> list[WinkCandidate]:
        due = [span for span in self._ended if span.end_s <= ended_by_s]
        self._ended = [span for span in self._ended if span not in due]
        return list(map(self._candidate, due))

    def _candidate(self, span: _Span) -> WinkCandidate:
        samples = [each for each in self._recent if each.t_s >= span.start_s - BEFORE_S]
        during = [each for each in samples if span.start_s <= each.t_s <= span.end_s]
        frame_s = median([later.t_s - earlier.t_s for earlier, later in pairwise(samples)] or [_PAUSE_S])
        return WinkCandidate(span.eye, span.start_s, span.end_s, frame_s, samples, during, span.is_overlong)
