"""Where a player looks, and how that player's looks line up with the table.

The mesh reads a head's turn well, but the share of the eyes' turn that the eye model picks up differs from face to
face, and the table's plan is only an estimate. Yet all evening people look at each other, so their fixations cluster on
the other players, and that corrects both without a calibration. Where they do not cluster, more targets are listed.
"""

import math
from collections.abc import Iterable, Mapping
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winkcam.vision.signals.closure import Sample
from winkcam.vision.table.table_map import HEAD_SHARE, Bearing
from winkcam.vision.thresholds import AimErrors

_OPEN_ENOUGH = 0.5
_IRIS_GAINS, _GAINS, _OFFSETS_DEG, _SCATTERS = (
    grid.reshape(-1, 1)
    for grid in np.meshgrid(
        np.geomspace(0.6, 2.0, 11), np.geomspace(0.85, 1.18, 7), np.linspace(-9, 9, 7), [1, 1.6, 2.5]
    )
)
_PRIOR = -(
    0.5 * (np.log(_IRIS_GAINS) / 0.2) ** 2
    + 0.5 * (np.log(_GAINS) / 0.07) ** 2
    + 0.5 * (_OFFSETS_DEG / 4) ** 2
    + 3 * np.log(_SCATTERS)
).ravel()
_TRUE_DEG, _READ_DEG = (-180, -55, 55, 180), (-130, -55, 55, 130)
"""An iris in the corner of its eye reads short, so the widest looks do."""
_ELSEWHERE = 0.3
"""The share of fixations that are on no player: the screen, the cards, the crisps."""
_ELSEWHERE_RANGE_DEG = 160.0
_FIXATION_WEIGHT = 0.4
"""One player's fixations share their errors, so each counts for less than an independent one."""
_MEMORY = 0.995
_FAR_OUT = 0.1
_LISTED_ODDS = 0.01


class Glance(NamedTuple):
    yaw_deg: float
    iris_deg: float
    """NaN if no eye was open."""

    def gazes_deg(self) -> NDArray[np.float64]:
        """Under each of the iris gains on the grid."""
        if math.isnan(self.iris_deg):
            return np.full_like(_IRIS_GAINS, self.yaw_deg / HEAD_SHARE)
        return np.asarray(self.yaw_deg + _IRIS_GAINS * self.iris_deg)


def glance_in(moments: Iterable[Sample]) -> Glance | None:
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
    """A belief about one player's gains, offset and scatter, on a grid.

    Where a calibration has `shown` how they face a seat, that takes the place of its bearing.
    """

    def __init__(self, bearings: Mapping[int, Bearing], shown: Mapping[int, Glance], errors: AimErrors) -> None:
        self._seats = list(bearings)
        is_shown = np.array([seat in shown for seat in bearings])
        degrees, placing_deg = np.array(list(bearings.values())).reshape(-1, 2).T
        self._expected_deg = _GAINS * np.interp(degrees, _TRUE_DEG, _READ_DEG) + _OFFSETS_DEG
        for seat, glance in shown.items():
            self._expected_deg[:, [self._seats.index(seat)]] = glance.gazes_deg()
        # Half of the error is the iris's, and grows with its gain.
        scatters = _SCATTERS * np.sqrt((1 + _IRIS_GAINS**2) / 2)
        self._noise_deg = scatters * np.where(is_shown, errors.calibrated_error_deg, errors.error_deg)
        self._errors_deg = np.hypot(self._noise_deg, placing_deg)
        self._evidence = np.zeros_like(_PRIOR)

    def learn(self, glance: Glance) -> None:
        on_someone = (_IRIS_GAINS * self._densities(glance, self._noise_deg)).mean(axis=1)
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
        misses = np.minimum(((glance.gazes_deg() - self._expected_deg) / errors_deg) ** 2, 1000)
        return np.asarray(np.exp(-0.5 * misses) / (errors_deg * math.sqrt(math.tau)))
