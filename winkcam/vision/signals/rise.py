"""Raised brows and a puckered kiss: a measure rises above that face's resting level, and is held there."""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from winkcam.vision.reading import Reading
from winkcam.vision.seating import GestureProfile
from winkcam.vision.signals.base import Gesture, sureness
from winkcam.vision.signals.closure import Sample
from winkcam.vision.signals.movement import Movement, MovementDetector

_ONSET_S = 0.6
"""A signal reaches its height within this time."""
_STEADY_DEG = 5.0
_TURNED_DEG = 20.0
"""A head is seldom turned further, so its rest there is poorly known."""


class _RestAtPose:
    """A quantile of the past values that are nearest to now, in head pose and in time."""

    _EVERY_S = 0.09
    _REMEMBERED = 600
    _NEAREST = 40
    _DEG_PER_S = 0.5
    """A second of age weighs as much as this difference in pose, up to `_OLD_S`."""
    _OLD_S = 15.0

    def __init__(self, quantile: float) -> None:
        self.value = math.nan
        self._quantile = quantile
        self._past = np.empty((0, 4))

    def learn(self, reading: Reading, value: float) -> None:
        if len(self._past) and reading.t_s - self._past[-1, 0] < self._EVERY_S:
            return
        self._past = np.vstack(
            [self._past[-self._REMEMBERED :], (reading.t_s, reading.yaw_deg, reading.pitch_deg, value)]
        )
        # The newest values may be the start of a signal.
        t_s, yaw_deg, pitch_deg, values = self._past[self._past[:, 0] <= reading.t_s - _ONSET_S / 2].T
        if len(values) >= 3:
            far = np.hypot(yaw_deg - reading.yaw_deg, pitch_deg - reading.pitch_deg)
            far += self._DEG_PER_S * np.minimum(reading.t_s - t_s, self._OLD_S)
            nearest = np.sort(values[np.argsort(far)[: self._NEAREST]])
            self.value = float(nearest[int(self._quantile * len(nearest))])


class _Rise(NamedTuple):
    reading: Reading
    value: float
    rise: float


class RiseDetector(MovementDetector):
    """A kind defines `measure`, and how high and how long a signal is."""

    pause_s = 0.1
    height: float
    """The rise at which a signal is as likely as not."""
    noticed_height: float
    """A lower rise is not even a doubt."""
    shortest_s: float
    resting_quantile: float
    lowest_rest = -math.inf

    def __init__(self, own: GestureProfile | None) -> None:
        super().__init__(own)
        self._rest = _RestAtPose(self.resting_quantile)
        self._recent: deque[_Rise] = deque()

    @abstractmethod
    def measure(self, sample: Sample) -> float: ...

    def can_see(self, sample: Sample) -> bool:
        return not math.isnan(self._rest.value) and super().can_see(sample)

    def stands_out(self, sample: Sample) -> bool:
        value = self.measure(sample)
        self._rest.learn(sample.reading, value)
        is_turned = abs(sample.reading.yaw_deg) > _TURNED_DEG
        rest = min(self._rest.value, self._just_before(sample.reading) if is_turned else math.inf)
        self._recent.append(_Rise(sample.reading, value, value - max(rest, self.lowest_rest)))
        while self._recent[0].reading.t_s < self.undecided_since(sample.t_s) - _ONSET_S:
            self._recent.popleft()
        return self._recent[-1].rise >= self.noticed_height

    def judge(self, episode: Sequence[Sample]) -> Movement | None:
        if episode[-1].t_s - episode[0].t_s < self.shortest_s / 3:
            return None
        rises = self._between(episode[0].t_s, episode[-1].t_s)
        # Only the upper part counts, so that a signal on top of a lesser rise keeps its own time and target.
        peak = max(each.rise for each in rises)
        high = [each for each in rises if each.rise >= peak / 2]
        start_s, end_s = high[0].reading.t_s, high[-1].reading.t_s
        height = self._height_of(high)
        confidence = min(
            sureness(height, self.height, self.height / 3),
            sureness(end_s - start_s, self.shortest_s, self.shortest_s / 2),
        )
        return self.measured(Gesture(start_s, end_s, confidence), max(height, 0.0))

    def _just_before(self, reading: Reading) -> float:
        """Return the level at this pose just before the onset; infinite if the head was elsewhere."""
        lead_in = self._between(-math.inf, self.undecided_since(reading.t_s))
        steady = sorted(each.value for each in lead_in if _turn_deg(each.reading, reading) < _STEADY_DEG)
        return steady[len(steady) // 4] if steady else math.inf

    def _height_of(self, high: Sequence[_Rise]) -> float:
        """Return the rise over the moment before, which is the best yardstick unless the head has moved since."""
        lead_in = self._between(high[0].reading.t_s - _ONSET_S, high[0].reading.t_s)
        before = sorted(lead_in, key=lambda each: each.value)[len(lead_in) // 4]
        top = sorted(high, key=lambda each: each.value)[len(high) // 2]
        height = top.value - max(before.value, self.lowest_rest)
        return height if _turn_deg(top.reading, before.reading) < _STEADY_DEG else min(height, top.rise)

    def _between(self, start_s: float, end_s: float) -> list[_Rise]:
        return [each for each in self._recent if start_s <= each.reading.t_s <= end_s]


class BrowsDetector(RiseDetector):
    height = 0.037
    noticed_height = 0.018
    shortest_s = 0.2
    resting_quantile = 0.3

    def measure(self, sample: Sample) -> float:
        return sample.reading.brows


class KissDetector(RiseDetector):
    moves_lips = True
    height = 0.1
    noticed_height = 0.055
    shortest_s = 0.4
    """Longer than an "oo" in speech."""
    everyday_size = 0.11
    """People purse their lips about this far between two sentences."""
    resting_quantile = 0.35
    lowest_rest = 0.58
    """On a face that mostly smiles, the end of a smile must not pass for a kiss."""

    def measure(self, sample: Sample) -> float:
        return sample.reading.pucker


def _turn_deg(one: Reading, other: Reading) -> float:
    return math.hypot(one.yaw_deg - other.yaw_deg, one.pitch_deg - other.pitch_deg)
