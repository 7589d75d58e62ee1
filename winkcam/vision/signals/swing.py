"""The nod and the double blink: a measure goes there and back, so that no resting level need be known."""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from winkcam.vision.seating import GestureProfile
from winkcam.vision.signals.base import Gesture, sureness
from winkcam.vision.signals.closure import Sample
from winkcam.vision.signals.movement import Movement, MovementDetector

_FOOT = 0.2
"""A swing starts and ends at this share of its depth."""
_RESTLESS_S = 3.0
"""Talkers bob and blink in bursts, so a swing that follows another within this time is only a doubt."""
_OUTDOES_BY = 1.5
"""Unless it is this many times as deep."""

_NOD_DEPTH_DEG = 8.0
_LONGEST_NOD_S = 1.3
"""Slower than this is more likely a look at the cards."""
_SHORTEST_NOD_S = 0.15
"""No head is as quick as this, but the mesh of a face that was just found is."""
_OUTDOES_TURN_BY = 1.5
"""A head that turns or shakes also bobs."""

_BLINK_DEPTH = 0.45
_LONGEST_OPEN_S = 0.4
_CLOSING_S = 0.1
"""The swing runs from one shut sample to the next, and the lids take about this long to get there."""
_SHUT = 0.7
"""The closure from which the lids count as held shut."""


class Swing(NamedTuple):
    samples: Sequence[Sample]
    depth: float
    """The smaller of the way there and the way back."""
    direction: int
    peak_s: float

    @property
    def start_s(self) -> float:
        return self.samples[0].t_s

    @property
    def end_s(self) -> float:
        return self.samples[-1].t_s


def deepest_swing(samples: Sequence[Sample], values: Sequence[float], direction: int) -> Swing:
    """Return the most prominent peak of the values, or with a `direction` of -1 the most prominent trough."""
    heights = direction * np.array(values)
    bases = np.maximum(np.minimum.accumulate(heights), np.minimum.accumulate(heights[::-1])[::-1])
    peak = int(np.argmax(heights - bases))
    depth = float(heights[peak] - bases[peak])
    low = np.flatnonzero(heights <= bases[peak] + _FOOT * depth)
    return Swing(samples[low[low <= peak][-1] : low[low >= peak][0] + 1], depth, direction, samples[peak].t_s)


class SwingDetector(MovementDetector):
    """Looks for a swing in the last `window_s`. A kind defines `measure` and `weigh`."""

    pause_s = 0.22  # The mesh of a still face is renewed every 0.2 s.
    window_s: float
    directions: tuple[int, ...]
    noticed_depth: float
    """A shallower swing is not even a doubt."""

    def __init__(self, own: GestureProfile | None) -> None:
        super().__init__(own)
        self._recent: deque[tuple[Sample, float]] = deque()
        self._swing: Swing | None = None
        self._judged: list[Swing] = []

    @abstractmethod
    def measure(self, sample: Sample) -> float:
        """NaN where it cannot be taken."""

    @abstractmethod
    def weigh(self, swing: Swing) -> Movement: ...

    def stands_out(self, sample: Sample) -> bool:
        """True while a swing is still coming back."""
        if np.isnan(value := self.measure(sample)):
            return False
        self._recent.append((sample, value))
        self._forget_before(sample.t_s - self.window_s)
        samples, values = zip(*self._recent, strict=True)
        swing = max((deepest_swing(samples, values, way) for way in self.directions), key=lambda swing: swing.depth)
        if swing.depth < (1.05 * self._swing.depth if self._swing else self.noticed_depth):
            return False
        self._swing = swing
        return True

    def judge(self, episode: Sequence[Sample]) -> Movement | None:
        swing, self._swing = self._swing, None
        if swing is None:
            return None
        movement = self.weigh(swing)
        # A head bobs in turning to someone, and the way back from that may be the way there of a nod.
        self._forget_before(swing.end_s if movement.is_plain else swing.peak_s)
        earlier = [other for other in self._judged if 0 <= swing.start_s - other.end_s < _RESTLESS_S]
        self._judged = [*earlier, swing]
        return movement._replace(is_alone=all(swing.depth >= _OUTDOES_BY * other.depth for other in earlier))

    def _forget_before(self, t_s: float) -> None:
        while self._recent and self._recent[0][0].t_s < t_s:
            self._recent.popleft()


class NodDetector(SwingDetector):
    """The chin dips or lifts, and comes straight back."""

    moves_head = True
    window_s = lookback_s = 1.8
    directions = (-1, 1)
    noticed_depth = 4.0
    everyday_size = 8.0
    """People who listen nod about this far."""

    def measure(self, sample: Sample) -> float:
        return sample.reading.pitch_deg

    def can_see(self, sample: Sample) -> bool:
        return True  # The mesh follows a head whose eyes are hidden.

    def weigh(self, swing: Swing) -> Movement:
        confidence = min(
            sureness(swing.depth, _NOD_DEPTH_DEG, 2.0), sureness(_LONGEST_NOD_S, swing.end_s - swing.start_s, 0.3)
        )
        nod = self.measured(Gesture(swing.start_s, swing.end_s, confidence), swing.direction * swing.depth)
        is_a_nod = swing.depth >= _OUTDOES_TURN_BY * nod.shape.head_deg and nod.shape.duration_s >= _SHORTEST_NOD_S
        return nod._replace(is_plain=nod.is_plain and is_a_nod)


class DoubleBlinkDetector(SwingDetector):
    """Between two closings, both eyes open only for an instant."""

    window_s = 1.0
    lookback_s = window_s + _CLOSING_S
    directions = (-1,)
    noticed_depth = 0.25
    everyday_size = 0.16
    """The size is the seconds for which the first blink is held. Nothing else tells it from two blinks by chance."""

    def measure(self, sample: Sample) -> float:
        """Return the closure of the more open visible eye, so that two winks do not count."""
        _, left, right = sample.closure
        return min((closure for closure in (left, right) if not math.isnan(closure)), default=math.nan)

    def can_see(self, sample: Sample) -> bool:
        return sample.is_readable

    def weigh(self, swing: Swing) -> Movement:
        confidence = min(
            sureness(swing.depth, _BLINK_DEPTH, 0.12), sureness(_LONGEST_OPEN_S, swing.end_s - swing.start_s, 0.1)
        )
        gesture = Gesture(max(swing.start_s - _CLOSING_S, 0), swing.end_s + _CLOSING_S, confidence)
        before = (sample for sample in reversed(self.trail) if sample.t_s < swing.start_s)
        shut_s = [sample.t_s for sample in takewhile(lambda sample: self.measure(sample) >= _SHUT, before)]
        return self.measured(gesture, swing.start_s - min(shut_s, default=swing.start_s))
