"""How shut each eye is, against that player's own open eye at that head pose."""

import math
from bisect import bisect_left, insort
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from winkcam.vision.reading import Reading
from winkcam.vision.seating import Eye, EyeLevels, EyeProfile
from winkcam.vision.thresholds import Thresholds

_TYPICAL_OPEN, _TYPICAL_SHUT = 0.1, 0.95
"""What the eye model reads on most eyes."""
_TYPICAL_LID = 0.26
_SHUT_LID_SHARE = 0.25
"""Of its open gap, the mesh leaves about this much between lids that meet."""
_NARROWEST_RANGE = 0.25
"""An eye whose open and shut levels lie closer than this shows too little to be read."""
_NARROWEST_LID = 0.05
_MOST_LOWERED = 0.35
_MESH_WEIGHT, _TURNED_WEIGHT, _FAR_SHUT_WEIGHT = 0.35, 0.15, 0.5
_TURNED_DEG = (10.0, 30.0)
_POSE_CELL_DEG = 15.0
_LEARN_EVERY_S = 0.09


class Closure(NamedTuple):
    """From 0, open, to 1, shut. NaN where the eye is unseen."""

    t_s: float
    left: float
    right: float

    def lead(self, eye: Eye) -> float:
        """How much more closed that eye is than the other."""
        return self.left - self.right if eye == "left" else self.right - self.left

    def of(self, eye: Eye) -> float:
        return self.left if eye == "left" else self.right


class Sample(NamedTuple):
    """One frame of one face."""

    reading: Reading
    closure: Closure

    @property
    def t_s(self) -> float:
        return self.reading.t_s

    @property
    def both_eyes_seen(self) -> bool:
        return not math.isnan(self.closure.left + self.closure.right)


def default_profile(thresholds: Thresholds) -> EyeProfile:
    levels = EyeLevels(_TYPICAL_OPEN, _TYPICAL_SHUT, thresholds.wink.shut)
    return EyeProfile(levels, levels, thresholds.wink.gap)


class RestingLevel:
    """A running quantile of recent values, which leans on a prior while they are few."""

    _PRIOR_WEIGHT = 4

    def __init__(self, quantile: float, remembered: int = 150) -> None:
        self._quantile = quantile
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
        return (count * self._level + self._PRIOR_WEIGHT * prior) / (count + self._PRIOR_WEIGHT)


class _OpenLevel:
    """One measure of one open eye: at this pose, leaning on all poses, leaning on a prior."""

    def __init__(self, prior: float, quantile: float) -> None:
        self._prior = self.overall = prior
        self._overall = RestingLevel(quantile, remembered=300)
        self._by_pose: defaultdict[tuple[int, int], RestingLevel] = defaultdict(lambda: RestingLevel(quantile))

    def add(self, pose: tuple[int, int], value: float) -> None:
        self._overall.add(value)
        self._by_pose[pose].add(value)
        self.overall = self._overall.level(self._prior)

    def at(self, pose: tuple[int, int]) -> float:
        return self._by_pose[pose].level(self.overall)


class _EyeGauge:
    def __init__(self, levels: EyeLevels) -> None:
        self._shut = levels.shut
        # Eyes are mostly open, so a quantile on the open side ignores blinks and winks.
        self._model_open = _OpenLevel(levels.open, quantile=0.3)
        self._lid_open = _OpenLevel(_TYPICAL_LID, quantile=0.7)

    def learn(self, pose: tuple[int, int], shut: float, lid: float) -> None:
        self._model_open.add(pose, shut)
        self._lid_open.add(pose, lid)

    def closure(self, pose: tuple[int, int], shut: float, lid: float, averted_deg: float) -> float:
        """`averted_deg` is how far the head's turn takes this eye away from the lens."""
        overall = self._model_open.overall
        if self._shut - overall < _NARROWEST_RANGE:
            return math.nan
        # Looking down lowers the lids; what is left of their travel is not blown up to a whole closure.
        highest_open = max(overall, min(overall + _MOST_LOWERED, self._shut - 2 * _NARROWEST_RANGE))
        model_open = min(self._model_open.at(pose), highest_open)
        lid_open = max(self._lid_open.at(pose), (1 - _MOST_LOWERED) * self._lid_open.overall, _NARROWEST_LID)
        by_model = _unit((shut - model_open) / (self._shut - model_open))
        by_mesh = _unit((1 - lid / lid_open) / (1 - _SHUT_LID_SHARE))
        # On a turned head the mesh tends to miss that an eye is shut, and the eye model that the far one is.
        turned_weight = _FAR_SHUT_WEIGHT if averted_deg > 0 and by_mesh > by_model else _TURNED_WEIGHT
        turned = _unit((abs(averted_deg) - _TURNED_DEG[0]) / (_TURNED_DEG[1] - _TURNED_DEG[0]))
        return by_model + (_MESH_WEIGHT + turned * (turned_weight - _MESH_WEIGHT)) * (by_mesh - by_model)


class ClosureGauge:
    """Joins the eye model and the mesh for one face in one camera, learning its open eyes while it watches."""

    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        eyes = eyes or default_profile(thresholds)
        self._left, self._right = _EyeGauge(eyes.left), _EyeGauge(eyes.right)
        self._max_hidden = thresholds.sight.max_hidden
        self._learned_s = -math.inf

    def measure(self, reading: Reading) -> Sample:
        if not reading.found:
            return Sample(reading, Closure(reading.t_s, math.nan, math.nan))
        pose = (round(reading.yaw_deg / _POSE_CELL_DEG), round(reading.pitch_deg / _POSE_CELL_DEG))
        learning = abs(reading.t_s - self._learned_s) >= _LEARN_EVERY_S
        if learning:
            self._learned_s = reading.t_s
        closures = []
        for eye, shut, lid, hidden, averted_deg in (
            (self._left, reading.left_shut, reading.left_lid, reading.left_hidden, reading.yaw_deg),
            (self._right, reading.right_shut, reading.right_lid, reading.right_hidden, -reading.yaw_deg),
        ):
            seen = hidden < self._max_hidden
            if seen and learning:
                eye.learn(pose, shut, lid)
            closures.append(eye.closure(pose, shut, lid, averted_deg) if seen else math.nan)
        return Sample(reading, Closure(reading.t_s, *closures))


def eye_traces(readings: Sequence[Reading], eyes: EyeProfile | None, thresholds: Thresholds) -> list[Closure]:
    """The closures in a stretch of one face's readings, with its open eyes learned from all of it first."""
    gauge = ClosureGauge(eyes, thresholds)
    for reading in readings:
        gauge.measure(reading)
    return [gauge.measure(reading).closure for reading in readings]


def _unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)
