"""Where a player looks, and how that player's looks line up with the table.

People differ in how much of a turn the mesh and the eye model pick up. But all evening they look at each other, so
their fixations cluster on the other players, and that tells each one's gain and offset without a calibration.
Where they do not cluster, it tells that the estimate is poor, and more targets are listed.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winkcam.vision.closure import Moment
from winkcam.vision.table_map import HEAD_SHARE, Bearing
from winkcam.vision.thresholds import AimErrors

_OPEN_ENOUGH = 0.5
_GAIN_SPREAD, _OFFSET_SPREAD_DEG = 0.12, 4.0
_GAINS, _OFFSETS_DEG, _SCATTERS = (
    grid.reshape(-1, 1)
    for grid in np.meshgrid(np.exp(np.linspace(-0.36, 0.36, 19)), np.linspace(-12, 12, 13), [1.0, 1.6, 2.5])
)
_PRIOR = -0.5 * ((np.log(_GAINS) / _GAIN_SPREAD) ** 2 + (_OFFSETS_DEG / _OFFSET_SPREAD_DEG) ** 2).ravel()
_PRIOR -= 3 * np.log(_SCATTERS).ravel()
_ELSEWHERE = 0.3
"""The share of fixations that are on no player: the screen, the cards, the crisps."""
_ELSEWHERE_RANGE_DEG = 160.0
_FIXATION_WEIGHT = 0.3
"""One player's fixations share their errors, so each counts for less than an independent one."""
_MEMORY = 0.995
_FAR_OUT = 0.1
_LISTED_ODDS = 0.01


class Glance(NamedTuple):
    yaw_deg: float
    iris_deg: float
    """NaN if no eye was open."""

    @property
    def gaze_deg(self) -> float:
        if math.isnan(self.iris_deg):
            return self.yaw_deg / HEAD_SHARE
        return self.yaw_deg + self.iris_deg


def glance_in(moments: Iterable[Moment]) -> Glance | None:
    """Head and eyes over some moments. Only an open eye shows its iris."""
    yaws: list[float] = []
    irises: tuple[list[float], list[float]] = ([], [])
    for reading, closure in moments:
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
    """A belief about one player's gain, offset and scatter, on a grid. Bearings `shown` in a calibration are exact."""

    def __init__(self, bearings: Mapping[int, Bearing], shown: Collection[int], errors: AimErrors) -> None:
        self._seats = list(bearings)
        is_shown = np.array([seat in shown for seat in bearings])
        degrees, placing_deg = np.array(list(bearings.values())).reshape(-1, 2).T
        self._expected_deg = np.where(is_shown, degrees, _GAINS * degrees + _OFFSETS_DEG)
        self._noise_deg = _SCATTERS * np.where(is_shown, errors.calibrated_error_deg, errors.error_deg)
        self._errors_deg = np.hypot(self._noise_deg, placing_deg)
        self._evidence = np.zeros_like(_PRIOR)

    def learn(self, glance: Glance) -> None:
        on_someone = self._densities(glance, self._noise_deg).mean(axis=1)
        likelihood = (1 - _ELSEWHERE) * on_someone + _ELSEWHERE / _ELSEWHERE_RANGE_DEG
        self._evidence = _MEMORY * self._evidence + _FIXATION_WEIGHT * np.log(likelihood)

    def candidates(self, glance: Glance) -> list[int]:
        """The seats that may be the one looked at, likeliest first.

        A wrong distance moves a bearing but seldom past the next one, so it widens the list and leaves its order.
        """
        widen = 2 if math.isnan(glance.iris_deg) else 1
        likely, possible = (self._odds(glance, widen * errors) for errors in (self._noise_deg, self._errors_deg))
        return [self._seats[n] for n in np.argsort(-likely) if max(likely[n], possible[n]) >= _LISTED_ODDS]

    def _odds(self, glance: Glance, errors_deg: NDArray[np.float64]) -> NDArray[np.float64]:
        """Of each seat against the likeliest. Now and then an estimate is far out, so the tails are heavy."""
        log_belief = _PRIOR + self._evidence
        densities = self._densities(glance, errors_deg) + _FAR_OUT * self._densities(glance, 2.2 * errors_deg)
        likelihoods = np.exp(log_belief - log_belief.max()) @ densities
        return np.asarray(likelihoods / likelihoods.max())

    def _densities(self, glance: Glance, errors_deg: NDArray[np.float64]) -> NDArray[np.float64]:
        misses = np.minimum(((glance.gaze_deg - self._expected_deg) / errors_deg) ** 2, 1000)
        return np.asarray(np.exp(-0.5 * misses) / (errors_deg * math.sqrt(math.tau)))
