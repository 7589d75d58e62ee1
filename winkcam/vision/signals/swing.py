"""Signals in which a measure goes there and back, so that no resting level need be known."""

from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from winkcam.vision.seating import EyeProfile
from winkcam.vision.signals.closure import Sample
from winkcam.vision.signals.movement import Movement, MovementDetector
from winkcam.vision.thresholds import Thresholds

_FOOT = 0.2
"""A swing starts and ends at this share of its depth."""
_RESTLESS_S = 3.0
"""Talkers bob and blink in bursts, so a swing that follows another within this time is only a doubt."""
_OUTDOES_BY = 1.5
"""Unless it is this many times as deep."""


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

    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        super().__init__(eyes, thresholds)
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
