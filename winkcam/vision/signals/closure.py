"""One frame of one face, set against what is usual for that face."""

import math
from bisect import bisect_left, insort
from collections import deque
from typing import NamedTuple

from winkcam.vision.reading import Reading
from winkcam.vision.seating import BlinkExample, Eye, EyeLevels, EyeProfile
from winkcam.vision.thresholds import Thresholds

TYPICAL_OPEN, TYPICAL_SHUT = 0.05, 0.9
"""What the eye model reads on most eyes."""


class Closure(NamedTuple):
    """How shut each eye is, from 0 (as at rest) to 1 (as in a blink). NaN where the eye is not visible."""

    t_s: float
    left: float
    right: float

    def of(self, eye: Eye) -> float:
        return self.left if eye == "left" else self.right


class EyeSample(NamedTuple):
    """One eye's measures against its own levels, whether or not it is visible."""

    closure: float
    """As in `Closure`, but it may pass 0 and 1."""
    rise: float
    """How much more shut than at rest the eye model reads it."""
    narrowing: float
    """The share of its gap at rest that the mesh's lids have closed; NaN if the eyes have moved since it ran."""


class Blinks(NamedTuple):
    """What a face's brief closings have shown so far."""

    usual: BlinkExample = BlinkExample(0.8, 0.8)
    """Of those in which both eyes took part."""
    closings: tuple[int, int] = (0, 0)
    """In how many the left and the right eye took part."""


class Sample(NamedTuple):
    reading: Reading
    closure: Closure
    eyes: tuple[EyeSample, EyeSample]
    """Left and right."""
    is_readable: bool
    """Whether both eyes show so plainly that a closing of either would be noticed."""
    blinks: Blinks
    known_s: float
    """For how long this face has been learned from."""

    @property
    def t_s(self) -> float:
        return self.reading.t_s

    @property
    def both_eyes_seen(self) -> bool:
        return not math.isnan(self.closure.left + self.closure.right)


def default_profile(thresholds: Thresholds) -> EyeProfile:
    levels = EyeLevels(TYPICAL_OPEN, TYPICAL_SHUT, thresholds.wink.shut)
    return EyeProfile(levels, levels, thresholds.wink.gap)


class RestingLevel:
    """A running quantile of recent values, which leans on a prior while they are few."""

    def __init__(self, quantile: float, remembered: int = 150, prior_weight: float = 4) -> None:
        self._quantile, self._prior_weight = quantile, prior_weight
        self._values: deque[float] = deque(maxlen=remembered)
        self._sorted: list[float] = []
        self._level = 0.0

    def add(self, value: float) -> None:
        if math.isnan(value):  # It would spoil the order.
            return
        if len(self._values) == self._values.maxlen:
            del self._sorted[bisect_left(self._sorted, self._values[0])]
        self._values.append(value)
        insort(self._sorted, value)
        self._level = self._sorted[int(self._quantile * len(self._sorted))]

    def level(self, prior: float) -> float:
        count = len(self._values)
        return (count * self._level + self._prior_weight * prior) / (count + self._prior_weight)
