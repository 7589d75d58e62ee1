"""Where a player looks, and how likely each of the others is to be the one looked at.

Nothing here is known exactly: how much of the eyes' turn the eye model picks up on this face, how far away each player
sits, how wide the lens is, whether someone sits out of view. So a `GazeModel` holds some thousands of hypotheses, each
with a value for all of those. All evening people look at each other, so their fixations cluster on the other players,
and each fixation weighs the hypotheses. A probability is the average over them (importance sampling).
"""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from winkcam.vision.reading import Reading
from winkcam.vision.table.table_map import HEAD_SHARE, Floats, Sightlines
from winkcam.vision.thresholds import AimErrors

HYPOTHESES = 2048

_OPEN_ENOUGH = 0.5
"""The closure up to which an eye shows its iris."""
_NEAR_EYE_WEIGHT = ((0.0, 30.0), (0.5, 0.7))
"""By the head's turn. The nose and the eye's own corner hide part of the far iris."""

_IRIS_GAIN, _IRIS_GAIN_SPREAD = 1.1, 0.22
"""The eyes' true turn for each degree that the eye model reads, and the spread of its logarithm between faces."""
_GAIN_SPREAD, _OFFSET_SPREAD_DEG = 0.05, 3.0
"""How a face's shape stretches and shifts all its readings."""
_READ_IN_FULL_DEG, _WIDE_LOOK_GAINS = 50.0, (0.5, 1.0)
"""An iris in the corner of its eye reads short, so of a look wider than this only a share shows."""
_LEAN_GAIN, _LEAN_GAIN_SPREAD = 0.55, 0.15
"""Angles are read from the line to the lens. When a face shifts in the picture that line turns, and the lines to the
other players, who are about twice as far away, turn half as much."""
_SCATTERS, _SCATTER_ODDS = (1.0, 1.6, 2.5), (0.7, 0.22, 0.08)
"""Some faces are read worse than the best, by these factors."""
_NOISIER = ((40.0, 70.0), (1.0, 2.0))
"""The factor on the error, by the head's turn."""
_HEAD_ONLY_ERROR = 0.25
"""With no iris in sight the gaze is guessed from the head, to this share of its turn, and three times the error."""
_FAR_OUT_SHARE, _FAR_OUT_WIDTH = 0.1, 2.5
"""Now and then a reading is far out, so the errors have heavy tails."""

_ELSEWHERE, _AT_THE_LENS = 0.2, 0.1
"""The shares of fixations that are on no player: on anything in the room, and on the camera or the cards below it."""
_ANYWHERE_DEG, _AT_THE_LENS_DEG = 160.0, 8.0
_FIXATION_WEIGHT = 0.4
"""One player's fixations share their errors, so each counts for less than an independent one."""
_MEMORY = 0.99
"""Of the evidence so far, this much is kept at each fixation: about the last three minutes count."""
_LEAST_HYPOTHESES = 40
"""The evidence is weakened until it leaves this many in play, since a few lucky ones would be too sure."""
_LISTED_ODDS = 0.01
"""A player is listed from these odds against the likeliest."""

_SLID_SHARE = 0.5
"""Of knocks, those that only slide the phone, or were the player moving. The rest turn it, too."""
_TURN_JITTER_DEG = 1.0


class Look(NamedTuple):
    """One frame of one face. Degrees are positive toward the picture's right."""

    t_s: float
    yaw_deg: float
    iris_deg: tuple[float, float]
    """Of the left and the right eye; NaN for one that is shut or unseen."""
    x: float

    @classmethod
    def of(cls, reading: Reading, closures: Sequence[float]) -> "Look":
        """`closures` are the left and the right eye's, from 0 (open) to 1, and NaN where it is unseen."""
        left = reading.left_iris_deg if closures[0] < _OPEN_ENOUGH else math.nan
        right = reading.right_iris_deg if closures[1] < _OPEN_ENOUGH else math.nan
        return cls(reading.t_s, reading.yaw_deg, (left, right), reading.x)


class Glance(NamedTuple):
    """Head and eyes over some frames."""

    yaw_deg: float
    iris_deg: float
    """NaN if no eye was open."""
    x: float
    wander_deg: float = 0.0
    """How far the gaze moved meanwhile, to either side."""


def glance_in(looks: Iterable[Look]) -> Glance | None:
    looks = list(looks)
    if not looks:
        return None
    yaw_deg, x = median(look.yaw_deg for look in looks), median(look.x for look in looks)
    near = float(np.interp(abs(yaw_deg), *_NEAR_EYE_WEIGHT))
    weights, quartiles = [], []
    for eye, weight in enumerate((1 - near, near) if yaw_deg > 0 else (near, 1 - near)):
        # The eyes arrive first and hold still while the head follows, so their sum is steadier than either.
        if gazes := sorted(look.yaw_deg + look.iris_deg[eye] for look in looks if not math.isnan(look.iris_deg[eye])):
            weights.append(weight)
            quartiles.append((gazes[len(gazes) // 4], median(gazes), gazes[-1 - len(gazes) // 4]))
    if not weights:
        return Glance(yaw_deg, math.nan, x)
    low, middle, high = np.average(quartiles, axis=0, weights=weights).tolist()
    return Glance(yaw_deg, middle - yaw_deg, x, (high - low) / 2)


class Targets(NamedTuple):
    seats: tuple[int, ...] = ()
    """Everyone whom it may have been for, likeliest first. Empty where it could be anyone."""
    confidence: float = 0.0
    """The probability that the first is right, against all other players, in view or not."""


class GazeModel:
    """One player before one camera. Arrays have a row for each hypothesis.

    Where the player has `shown` how they face a seat, that takes the place of the table's geometry.
    """

    def __init__(
        self, lines: Sightlines, shown: Mapping[int, Glance], errors: AimErrors, chance: np.random.Generator
    ) -> None:
        def normal(spread: float, columns: int = 1) -> Floats:
            return chance.normal(0, spread, (HYPOTHESES, columns))

        self.seats = [*shown, *(seat for seat in lines.seats if seat not in shown)]
        self._chance, self._lines = chance, lines
        self._iris_gain = _IRIS_GAIN * np.exp(normal(_IRIS_GAIN_SPREAD))
        self._lean_gain = _LEAN_GAIN + normal(_LEAN_GAIN_SPREAD)
        self._turn_deg = np.zeros((HYPOTHESES, 1))
        """How far the camera's own turning has shifted every reading since the seating was measured."""

        placed = [column for column, seat in enumerate(lines.seats) if seat not in shown]
        true_deg = np.hstack([lines.bearings_deg[:, placed], lines.strangers_deg])
        in_full_deg = true_deg.clip(-_READ_IN_FULL_DEG, _READ_IN_FULL_DEG)
        read_deg = in_full_deg + chance.uniform(*_WIDE_LOOK_GAINS, (HYPOTHESES, 1)) * (true_deg - in_full_deg)
        # A facing was measured once, with an error of its own.
        faced_deg = [self._gaze_deg(glance) + normal(errors.calibrated_error_deg / 2) for glance in shown.values()]
        self._expected_deg = np.hstack(
            [*faced_deg, np.exp(normal(_GAIN_SPREAD)) * read_deg + normal(_OFFSET_SPREAD_DEG)]
        )
        """A column for each seat, then one for each place where a stranger may sit."""
        self._is_there = np.hstack([np.ones((HYPOTHESES, len(self.seats))), lines.stranger_is_there])

        best_deg = errors.calibrated_error_deg if len(shown) == len(self.seats) else errors.error_deg
        # Half of the error is the iris's, and grows with its gain.
        self._error_deg = chance.choice(_SCATTERS, (HYPOTHESES, 1), p=_SCATTER_ODDS) * best_deg
        self._error_deg *= np.sqrt((1 + self._iris_gain**2) / 2)
        self._evidence = np.zeros(HYPOTHESES)
        self._weights_kept: Floats | None = None

    def learn(self, fixation: Glance) -> None:
        on_someone = (self._is_there * self._densities(fixation)).sum(axis=1) / self._is_there.sum(axis=1)
        at_the_lens = _bell(np.asarray(fixation.yaw_deg + fixation.iris_deg), _AT_THE_LENS_DEG)
        likelihood = (
            (1 - _ELSEWHERE - _AT_THE_LENS) * on_someone + _ELSEWHERE / _ANYWHERE_DEG + _AT_THE_LENS * at_the_lens
        )
        self._evidence = _MEMORY * self._evidence + _FIXATION_WEIGHT * np.log(likelihood)
        self._weights_kept = None

    def targets(self, glance: Glance) -> Targets:
        likelihoods = self._weights() @ (self._is_there * self._densities(glance)) + np.finfo(float).tiny
        total = likelihoods.sum() + self._lines.unplaced / _ANYWHERE_DEG
        of_seats = likelihoods[: len(self.seats)]
        listed = [self.seats[n] for n in np.argsort(-of_seats) if of_seats[n] >= _LISTED_ODDS * of_seats.max()]
        return Targets(tuple(listed), float(of_seats.max() / total))

    def bearings_deg(self, x: float) -> tuple[Floats, Floats]:
        """What a look at each seat reads from that place in the picture, and the standard deviation of that."""
        return self._mean_and_spread(self._expected_deg[:, : len(self.seats)] + self._shift_deg(x))

    @property
    def turn_spread_deg(self) -> float:
        """How unsure it is of the way that the camera points."""
        return float(self._mean_and_spread(self._turn_deg)[1][0])

    def after_a_move(self, shift_deg: float, unknown_deg: float) -> "GazeModel":
        """The model from now on, when the face has jumped `shift_deg` across the picture.

        A camera that slid changed the line to the lens, as a lean does. One that turned did not, and the allowance for
        a lean must be taken back. `unknown_deg` is for what the picture does not show, such as doing both at once.
        """
        moved, chance = copy.copy(self), self._chance
        turned = chance.uniform(size=(HYPOTHESES, 1)) * (chance.uniform(size=(HYPOTHESES, 1)) > _SLID_SHARE)
        moved._turn_deg = (
            self._turn_deg[chance.choice(HYPOTHESES, HYPOTHESES, p=self._weights())]
            - turned * self._lean_gain * shift_deg
            + chance.normal(0, math.hypot(_TURN_JITTER_DEG, unknown_deg), (HYPOTHESES, 1))
        )
        moved._evidence, moved._weights_kept = np.zeros(HYPOTHESES), None
        return moved

    def _shift_deg(self, x: float) -> Floats:
        return self._lean_gain * self._lines.lean_deg(x) + self._turn_deg

    def _gaze_deg(self, glance: Glance) -> Floats:
        """As it would read from the player's usual place."""
        if math.isnan(glance.iris_deg):
            return glance.yaw_deg / HEAD_SHARE - self._shift_deg(glance.x)
        return glance.yaw_deg + self._iris_gain * glance.iris_deg - self._shift_deg(glance.x)

    def _densities(self, glance: Glance) -> Floats:
        """How likely that reading is from a look at each seat and stranger."""
        error_deg = np.hypot(self._error_deg * np.interp(abs(glance.yaw_deg), *_NOISIER), glance.wander_deg)
        scale: Floats | float = self._iris_gain  # What was read is the iris, before its gain.
        if math.isnan(glance.iris_deg):
            error_deg, scale = np.hypot(3 * error_deg, _HEAD_ONLY_ERROR * glance.yaw_deg), 1.0
        miss_deg = self._gaze_deg(glance) - self._expected_deg
        near, far = _bell(miss_deg, error_deg), _bell(miss_deg, _FAR_OUT_WIDTH * error_deg)
        return scale * ((1 - _FAR_OUT_SHARE) * near + _FAR_OUT_SHARE * far)

    def _weights(self) -> Floats:
        if self._weights_kept is None:
            weights = np.exp(self._evidence - self._evidence.max())
            while weights.sum() ** 2 < _LEAST_HYPOTHESES * (weights @ weights):
                weights **= 0.8
            self._weights_kept = weights / weights.sum()
        return self._weights_kept

    def _mean_and_spread(self, values: Floats) -> tuple[Floats, Floats]:
        mean = self._weights() @ values
        return mean, np.sqrt(self._weights() @ (values - mean) ** 2)


def _bell(miss_deg: Floats, error_deg: Floats | float) -> Floats:
    """The normal density. The limit keeps it clear of subnormal numbers, which are slow."""
    return np.asarray(np.exp(-0.5 * np.minimum((miss_deg / error_deg) ** 2, 200)) / (error_deg * math.sqrt(math.tau)))
