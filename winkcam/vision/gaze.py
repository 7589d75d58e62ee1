"""Where a player looks, and how that player's looks line up with the table.

People differ in how much of a turn the mesh and the eye model pick up. But all evening they look at each other, so
their fixations cluster on the other players, and that tells each one's gain and offset without a calibration.
"""

import math
from collections.abc import Iterable, Mapping
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winkcam.vision.closure import Moment
from winkcam.vision.table_map import HEAD_SHARE, Bearing

_YAW_GAIN, _IRIS_GAIN = 1.15, 1.0
_OPEN_ENOUGH = 0.5
_GAIN_SPREAD, _OFFSET_SPREAD_DEG = 0.12, 4.0
_GAINS, _OFFSETS_DEG = (
    grid.ravel() for grid in np.meshgrid(np.exp(np.linspace(-0.36, 0.36, 25)), np.linspace(-12, 12, 17))
)
_PRIOR = -0.5 * ((np.log(_GAINS) / _GAIN_SPREAD) ** 2 + (_OFFSETS_DEG / _OFFSET_SPREAD_DEG) ** 2)
_ELSEWHERE = 0.3
"""The share of fixations that are on no player: the screen, the cards, the crisps."""
_ELSEWHERE_RANGE_DEG = 160.0
_FIXATION_WEIGHT = 0.5
"""One player's fixations share their errors, so each counts for less than an independent one."""
_MEMORY = 0.99


class Glance(NamedTuple):
    yaw_deg: float
    iris_deg: float
    """NaN if no eye was open."""

    @property
    def gaze_deg(self) -> float:
        if math.isnan(self.iris_deg):
            return self.yaw_deg / HEAD_SHARE
        return _YAW_GAIN * self.yaw_deg + _IRIS_GAIN * self.iris_deg


def glance_in(moments: Iterable[Moment]) -> Glance | None:
    """Head and eyes over some moments. Only an open eye shows its iris."""
    yaws: list[float] = []
    irises: tuple[list[float], list[float]] = ([], [])
    for reading, closure, *_ in moments:
        yaws.append(reading.yaw_deg)
        for seen, shut, iris_deg in zip(
            irises, closure[1:], (reading.left_iris_deg, reading.right_iris_deg), strict=True
        ):
            if shut < _OPEN_ENOUGH:
                seen.append(iris_deg)
    if not yaws:
        return None
    return Glance(median(yaws), fmean([median(seen) for seen in irises if seen] or [math.nan]))


class GazeFit:
    """A belief about one player's gain and offset, on a grid. Calibrated bearings need neither."""

    def __init__(self, bearings: Mapping[int, Bearing], shown: Iterable[int]) -> None:
        self._seats = list(bearings)
        self._errors_deg = np.array([bearing.error_deg for bearing in bearings.values()])
        degrees = np.array([bearing.deg for bearing in bearings.values()])
        fitted = np.outer(_GAINS, degrees) + _OFFSETS_DEG[:, np.newaxis]
        self._expected_deg = np.where(np.isin(self._seats, list(shown)), degrees, fitted)
        self._evidence = np.zeros_like(_PRIOR)

    def learn(self, glance: Glance) -> None:
        on_someone = self._densities(glance.gaze_deg, self._errors_deg).mean(axis=1)
        likelihood = (1 - _ELSEWHERE) * on_someone + _ELSEWHERE / _ELSEWHERE_RANGE_DEG
        self._evidence = _MEMORY * self._evidence + _FIXATION_WEIGHT * np.log(likelihood)

    def odds(self, glance: Glance) -> dict[int, float]:
        """How likely each seat is to be the one looked at, against the likeliest."""
        belief = np.exp((log_belief := _PRIOR + self._evidence) - log_belief.max())
        errors_deg = self._errors_deg * (2 if math.isnan(glance.iris_deg) else 1)
        # Now and then an estimate is far out, so the tails are heavy.
        likelihoods = belief @ (
            self._densities(glance.gaze_deg, errors_deg) + 0.1 * self._densities(glance.gaze_deg, 2.2 * errors_deg)
        )
        return dict(zip(self._seats, (likelihoods / likelihoods.max()).tolist(), strict=True))

    def _densities(self, gaze_deg: float, errors_deg: NDArray[np.float64]) -> NDArray[np.float64]:
        misses = np.minimum(((gaze_deg - self._expected_deg) / errors_deg) ** 2, 1000)
        return np.asarray(np.exp(-0.5 * misses) / (errors_deg * math.sqrt(math.tau)))
