"""Where a player looks, and how likely each of the others is to be the one looked at.

Nothing here is known exactly: how much of the eyes' turn the eye model picks up on this face, how far away each player
sits, how wide the lens is, whether someone sits out of view. So a `GazeModel` holds some thousands of hypotheses, each
with a value for all of those. All evening people look at each other, so their fixations cluster on the other players,
and each fixation weighs the hypotheses. A probability is the average over them (importance sampling).
"""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import NormalDist, median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from winkcam.vision.reading import Reading
from winkcam.vision.table.table_map import HEAD_SHARE, Sightlines
from winkcam.vision.thresholds import AimErrors

_Array = NDArray[np.floating[Any]]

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
_SCATTERS, _SCATTER_TAIL = (0.45, 3.5), 0.55
"""A face's noise as a share of the setting. Half are below 0.7; the long tail is for those hard to read."""
_SIGNAL_SCATTER = 1.15
"""A signal is briefer than a fixation and pulls the face about, so it is read this much worse."""
_WANDER_SHARE = 0.5
"""Of the gaze's wander in a glance, this much is real. The rest is noise, which the median takes out."""
_NOISIER = ((40.0, 70.0), (1.0, 2.0))
"""The factor on the error, by the head's turn."""
_HEAD_ONLY_ERROR_DEG = ((0.0, 60.0), (12.0, 20.0))
"""With no iris in sight the gaze is guessed from the head. This is the error of that, by the head's turn."""
_OWN_ERROR_DEG = 2.5
"""Each bearing reads this far off for reasons of its own, until fixations have corrected it."""
_FAR_OUT_SHARE, _FAR_OUT_WIDTH = 0.1, 2.5
"""Now and then a reading is far out, so the errors have heavy tails."""

_ELSEWHERE, _AT_THE_LENS = 0.2, 0.1
"""The shares of fixations that are on no player: on anything in the room, and on the camera or the cards below it."""
_ANYWHERE_DEG, _AT_THE_LENS_DEG = 160.0, 8.0
_LENS_ODDS = 3.0
"""Where nobody can sit in line with the lens, a signal along that line is for the camera, at these odds."""
_FIXATION_WEIGHT = 0.5
"""One player's fixations share their errors, so each counts for less than an independent one."""
_MEMORY = 0.99
"""Of the evidence so far, this much is kept at each fixation: about the last three minutes count."""
_LEAST_HYPOTHESES, _WEAKENING = 40, 0.8
"""The evidence is weakened until it leaves this many in play, since a few lucky ones would be too sure."""
_INEXPLICABLE = 1e-4
"""The likelihood of a reading that is simply wrong. A glance that fits nobody better than this is sure of nobody."""
_LEAST_EXPONENT = -30.0
"""Keeps clear of subnormal numbers, which are slow."""
_LISTED_ODDS = 0.01
"""A player is listed from these odds against the likeliest."""
_SHARPNESS = 1.5
"""The power to which the first target's odds are raised. The wide priors make them too timid: on rendered winks 2.5
fits best, and real eyes will be read worse."""

_SLID_SHARE = 0.5
"""Of knocks, those that only slide the phone, or were the player moving. The rest turn it, too."""
_TURN_JITTER_DEG = 1.0


class GazeSample(NamedTuple):
    """One frame of one face. Degrees are positive toward the picture's right."""

    t_s: float
    yaw_deg: float
    iris_deg: tuple[float, float]
    """Of the left and the right eye; NaN for one that is shut or unseen."""
    x: float

    @classmethod
    def of(cls, reading: Reading, closures: Sequence[float]) -> "GazeSample":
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


def glance_in(looks: Iterable[GazeSample]) -> Glance | None:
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


class _Summary(NamedTuple):
    weights: NDArray[np.float64]
    bearings_deg: list[tuple[float, float]]
    turn_spread_deg: float


class GazeModel:
    """One player before one camera. Arrays have a row for each seat or stranger, and a column for each hypothesis.

    Where the player has `shown` how they face a seat, that takes the place of the table's geometry.
    """

    _evidence: _Array
    """The log-likelihood of the fixations so far."""
    _summary: _Summary | None

    def __init__(
        self, lines: Sightlines, shown: Mapping[int, Glance], errors: AimErrors, chance: np.random.Generator
    ) -> None:
        self.seats = [*shown, *(seat for seat in lines.seats if seat not in shown)]
        self._chance, self._lens, self._usual_x = chance, lines.lens, lines.usual_x
        self._count = len(lines.bearings_deg)
        self._iris_gain = _IRIS_GAIN * np.exp(self._normal(_IRIS_GAIN_SPREAD))
        self._lean_gain = _LEAN_GAIN + self._normal(_LEAN_GAIN_SPREAD)
        self._turn_deg = self._normal(0)
        """How far the camera's own turning has shifted every reading since the seating was measured."""

        placed = [column for column, seat in enumerate(lines.seats) if seat not in shown]
        true_deg = np.vstack([lines.bearings_deg[:, placed].T, lines.strangers_deg.T])
        in_full_deg = true_deg.clip(-_READ_IN_FULL_DEG, _READ_IN_FULL_DEG)
        read_deg = in_full_deg + chance.uniform(*_WIDE_LOOK_GAINS, self._count) * (true_deg - in_full_deg)
        read_deg = np.exp(self._normal(_GAIN_SPREAD)) * read_deg + self._normal(_OFFSET_SPREAD_DEG)
        self._first_expected_deg = _single(np.vstack([*map(self._gaze_deg, shown.values()), read_deg]))
        """What a look at each seat should read, and then one at each place where a stranger may sit."""
        self._is_there = _single(np.vstack([np.ones((len(self.seats), self._count)), lines.stranger_is_there.T]))
        self._unplaced, self._lens_odds = lines.unplaced, _LENS_ODDS * lines.lens_is_nobody

        usual_deg = errors.calibrated_error_deg if len(shown) == len(self.seats) else errors.error_deg
        scatters = (_SCATTERS[0] * np.exp(chance.exponential(_SCATTER_TAIL, self._count))).clip(*_SCATTERS)
        # Half of the noise is the iris's, and grows with its gain.
        self._noise_deg = _single(usual_deg * scatters * np.sqrt((1 + self._iris_gain**2) / 2))
        self._start_afresh()

    def learn(self, fixation: Glance) -> None:
        """Weigh the hypotheses, and within each draw the bearings toward the fixation, as a Kalman filter does."""
        miss_deg, noise_deg, densities = self._compare(fixation)
        on_each = densities * ((1 - _ELSEWHERE - _AT_THE_LENS) / self._is_there.sum(axis=0))
        likelihood = on_each.sum(axis=0) + (_ELSEWHERE / _ANYWHERE_DEG + _AT_THE_LENS * _on_the_lens(fixation))
        self._evidence = _MEMORY * self._evidence + _FIXATION_WEIGHT * np.log(likelihood)
        pull = on_each * (_FIXATION_WEIGHT / likelihood) * self._variance / (self._variance + noise_deg**2)
        # What is forgotten goes back to where it began, so no bearing can creep onto a neighbour.
        self._expected_deg += pull * miss_deg + (1 - _MEMORY) * (self._first_expected_deg - self._expected_deg)
        self._variance += (1 - _MEMORY) * (_OWN_ERROR_DEG**2 - self._variance) - pull * self._variance
        self._summary = None

    def targets(self, glance: Glance) -> Targets:
        likelihoods = self._compare(glance, _SIGNAL_SCATTER)[-1] @ self._summarised().weights
        total = likelihoods.sum() + self._unplaced / _ANYWHERE_DEG + _INEXPLICABLE
        total += self._lens_odds * _on_the_lens(glance)
        of_seats = likelihoods[: len(self.seats)]
        least = _LISTED_ODDS * of_seats.max() if likelihoods.max() > _INEXPLICABLE else 0
        listed = [self.seats[n] for n in np.argsort(-of_seats) if of_seats[n] >= least]
        first, others = (float(share) ** _SHARPNESS for share in (of_seats.max() / total, 1 - of_seats.max() / total))
        return Targets(tuple(listed), first / (first + others))

    def bearings_deg(self, x: float) -> list[tuple[float, float]]:
        """What a look at each seat reads from that place in the picture, and the standard deviation of that."""
        lean_deg = _LEAN_GAIN * self._lean_deg(x)
        return [(mean_deg + lean_deg, spread_deg) for mean_deg, spread_deg in self._summarised().bearings_deg]

    @property
    def turn_spread_deg(self) -> float:
        """How unsure it is of the way that the camera points."""
        return self._summarised().turn_spread_deg

    def after_a_move(self, shift_deg: float, unknown_deg: float) -> "GazeModel":
        """The model from now on, when the face has jumped `shift_deg` across the picture.

        A camera that slid changed the line to the lens, as a lean does. One that turned did not, and the allowance for
        a lean must be taken back. `unknown_deg` is for what the picture does not show, such as doing both at once.
        """
        moved, chance = copy.copy(self), self._chance
        turned = chance.uniform(size=self._count) * (chance.uniform(size=self._count) > _SLID_SHARE)
        moved._turn_deg = _single(
            chance.choice(self._turn_deg, self._count, p=self._summarised().weights)
            - turned * self._lean_gain * shift_deg
            + self._normal(math.hypot(_TURN_JITTER_DEG, unknown_deg))
        )
        moved._start_afresh()
        return moved

    def _start_afresh(self) -> None:
        self._expected_deg = self._first_expected_deg.copy()
        self._variance = np.full_like(self._expected_deg, _OWN_ERROR_DEG**2)
        self._evidence = np.zeros(self._count, np.float32)
        self._summary = None

    def _normal(self, spread: float) -> _Array:
        return spread * self._chance.standard_normal(self._count, np.float32)

    def _lean_deg(self, x: float) -> float:
        """How far round the lens a face at `x` is from its usual place."""
        return (self._lens.azimuth_deg(x) - self._lens.azimuth_deg(self._usual_x) + 180) % 360 - 180

    def _gaze_deg(self, glance: Glance) -> _Array:
        """As it would read from the player's usual place."""
        shift_deg = self._lean_gain * self._lean_deg(glance.x) + self._turn_deg
        if math.isnan(glance.iris_deg):
            return _single(glance.yaw_deg / HEAD_SHARE - shift_deg)
        return _single(glance.yaw_deg + self._iris_gain * glance.iris_deg - shift_deg)

    def _compare(self, glance: Glance, scatter: float = 1.0) -> tuple[_Array, _Array, _Array]:
        """How far the glance is from each seat and stranger, its noise, and how likely it is from a look at each."""
        scatter *= float(np.interp(abs(glance.yaw_deg), *_NOISIER))
        besides_deg = _WANDER_SHARE * glance.wander_deg
        scale: _Array | float = self._iris_gain  # What was read is the iris, before its gain.
        if math.isnan(glance.iris_deg):
            besides_deg, scale = float(np.interp(abs(glance.yaw_deg), *_HEAD_ONLY_ERROR_DEG)), 1.0
        noise_deg = np.sqrt((scatter * self._noise_deg) ** 2 + besides_deg**2)
        miss_deg, variance = self._gaze_deg(glance) - self._expected_deg, noise_deg**2 + self._variance
        exponent = -0.5 * miss_deg**2 / variance
        near, far = (np.exp(np.maximum(exponent / width**2, _LEAST_EXPONENT)) / width for width in (1, _FAR_OUT_WIDTH))
        densities = ((1 - _FAR_OUT_SHARE) * near + _FAR_OUT_SHARE * far) / np.sqrt(math.tau * variance)
        return miss_deg, noise_deg, scale * self._is_there * densities

    def _summarised(self) -> _Summary:
        if self._summary is None:
            weights = np.exp(self._evidence.astype(float) - self._evidence.max())
            while weights.sum() ** 2 < _LEAST_HYPOTHESES * (weights @ weights):
                weights **= _WEAKENING
            weights /= weights.sum()
            degrees = np.vstack([self._turn_deg, self._expected_deg[: len(self.seats)] + self._turn_deg])
            means = degrees @ weights
            spreads = np.sqrt(np.maximum(degrees**2 @ weights - means**2, 0))
            (_, turn_spread_deg), *bearings_deg = zip(means.tolist(), spreads.tolist(), strict=True)
            self._summary = _Summary(weights, bearings_deg, turn_spread_deg)
        return self._summary


def _on_the_lens(glance: Glance) -> float:
    """How likely that glance is from a look into the camera."""
    return NormalDist(0, _AT_THE_LENS_DEG).pdf(glance.yaw_deg + float(np.nan_to_num(glance.iris_deg)))


def _single(values: _Array) -> _Array:
    """Single precision is three times as quick."""
    return np.ascontiguousarray(values, np.float32)
