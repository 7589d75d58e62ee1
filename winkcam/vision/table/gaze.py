"""Where a player looks, and how likely each of the others is to be the one looked at.

Nothing here is known exactly: how much of the eyes' turn the eye model picks up on this face, how far away each player
sits, how wide the lens is, whether someone sits out of view. So a `GazeModel` holds many hypotheses, each with a value
for all of those. All evening people look at each other, so their fixations cluster on the other players, and each
fixation weighs the hypotheses. A probability is the average over them (importance sampling).
"""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from statistics import NormalDist, fmean, median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from winkcam.vision.reading import Reading
from winkcam.vision.table.table_map import HEAD_SHARE, Sightlines
from winkcam.vision.thresholds import AimErrors

_Array = NDArray[np.floating[Any]]

# An eye shows its iris up to this closure.
_OPEN_ENOUGH = 0.5
# The eye model's iris and the mesh's pupil go wrong on different faces, so they are averaged, with this weight.
_PUPIL_WEIGHT = 0.33
# The turn of the eye that would move its pupil by one eye width.
PUPIL_DEG = 80.0
# The near eye's weight, by the head's turn. The nose and the eye's own corner hide part of the far iris.
_NEAR_EYE_WEIGHT = ((0.0, 60.0), (0.5, 0.7))
# A head is turned this far only after eyes that are turned too.
PROFILE_DEG = 55.0
# If those then read less than this, the rim of glasses or a shadow was taken for the iris.
_MIN_PROFILE_IRIS_DEG = 5.0
# How far the eyes are taken to be turned at most, where no iris is read.
_USUAL_IRIS_DEG = 25.0

# The logarithm of the iris's gain, above its least value, has a gamma distribution of this shape and scale.
_IRIS_GAIN_GAMMA = (4.0, 0.17)
# A face's shape stretches all its readings: some heads read a fifth further round than they are.
_GAIN_SPREAD = 0.2
# It shifts them too.
_OFFSET_SPREAD_DEG = 2.0
# Angles are read from the line to the lens. When a face shifts in the picture that line turns, and the lines to the
# other players, who are about twice as far away, turn half as much.
_LEAN_GAIN = 0.55
# The least and the most noise of a face, as multiples of the usual error.
_SCATTERS = (0.38, 3.5)
# Half of all faces are below 0.6. The long tail is for those that are hard to read.
_SCATTER_TAIL = 0.55
# Of the gaze's movement in a glance, this share is real and the rest is noise.
_WANDER_SHARE = 0.5
# The two eyes of one look read up to this far apart.
_VERGENCE_DEG = 16.0
# The factor on the noise, by the head's turn.
_NOISE_BY_YAW = ((40.0, 70.0), (1.0, 2.0))
# The error of a gaze that is guessed from the head alone, by the head's turn.
_HEAD_ONLY_ERROR_DEG = ((0.0, 60.0), (12.0, 20.0))
# Each bearing is this far off until fixations have corrected it.
_BEARING_ERROR_DEG = 3.5
# Errors have heavy tails: this share of them is `_OUTLIER_WIDTH` times as wide.
_OUTLIER_SHARE = 0.1
_OUTLIER_WIDTH = 2.5

# The share of fixations that are on something in the room, anywhere within `_ANYWHERE_DEG`.
_ELSEWHERE = 0.2
_ANYWHERE_DEG = 160.0
# The share that are on the camera or the cards below it, give or take `_AT_THE_LENS_DEG`.
_AT_THE_LENS = 0.1
_AT_THE_LENS_DEG = 8.0
# Where nobody can sit in line with the lens, a signal along that line is for the camera, at these odds.
_LENS_ODDS = 3.0
# The share of the evidence that is kept at each fixation: about the last two minutes count.
_MEMORY = 0.99
# The power to which the weights are raised at each step of tempering.
_TEMPERING = 0.8
# The likelihood of a reading that is simply wrong. A glance that fits nobody better than this rules nobody out.
_MISREAD_LIKELIHOOD = 1e-4
# The likelihood of any glance at someone who may have sat down between two others. It leaves only a close fit sure.
_MOVED_LIKELIHOOD = 0.02
# Keeps clear of subnormal numbers, which are slow.
_MIN_EXPONENT = -30.0
# The share of knocks that only slide the phone, or were the player moving. The rest turn it too.
_SLID_SHARE = 0.5


class _Trust(NamedTuple):
    """How far the evidence is trusted."""

    min_iris_gain: float
    """The least of the eyes' true turn for each degree that is read. Real eyes need 1.2 to 2.2."""
    fixation_weight: float
    """Below 1, since one player's fixations share their errors."""
    min_hypotheses: int
    """The evidence is tempered until it leaves this many in play, since a few lucky ones would be too sure."""
    sharpness: float
    """The power to which the first target's odds are raised, where the wide priors make them too low."""


_INTRODUCED = _Trust(min_iris_gain=0.9, fixation_weight=0.5, min_hypotheses=40, sharpness=1.3)
# Against the table's geometry alone, the gain also takes up the errors of the head's turn, and a fit that is off by one
# seat can look as good as the true one.
_BY_GEOMETRY = _Trust(min_iris_gain=0.42, fixation_weight=0.3, min_hypotheses=120, sharpness=1.5)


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
        eyes = ((reading.left_iris_deg, reading.left_pupil), (reading.right_iris_deg, reading.right_pupil))
        left, right = (
            (1 - _PUPIL_WEIGHT) * iris_deg + _PUPIL_WEIGHT * PUPIL_DEG * pupil if closure < _OPEN_ENOUGH else math.nan
            for (iris_deg, pupil), closure in zip(eyes, closures, strict=True)
        )
        return cls(reading.t_s, reading.yaw_deg, (left, right), reading.x)


class Glance(NamedTuple):
    """Head and eyes over some frames."""

    yaw_deg: float
    iris_deg: float
    """NaN if no iris could be read."""
    x: float
    wander_deg: float = 0.0
    """How far the readings of the gaze spread, to either side."""


def glance_in(samples: Iterable[GazeSample]) -> Glance | None:
    """Return the median head and gaze of some frames."""
    samples = list(samples)
    if not samples:
        return None
    yaw_deg, x = median(sample.yaw_deg for sample in samples), median(sample.x for sample in samples)
    near = float(np.interp(abs(yaw_deg), *_NEAR_EYE_WEIGHT))
    weights, quartiles = [], []
    for eye, weight in enumerate((1 - near, near) if yaw_deg > 0 else (near, 1 - near)):
        # The eyes arrive first and hold still while the head follows, so their sum is steadier than either.
        if gazes := sorted(
            sample.yaw_deg + sample.iris_deg[eye] for sample in samples if not math.isnan(sample.iris_deg[eye])
        ):
            weights.append(weight)
            quartiles.append((gazes[len(gazes) // 4], median(gazes), gazes[-1 - len(gazes) // 4]))
    if not weights:
        return Glance(yaw_deg, math.nan, x)
    low, middle, high = (fmean(column, weights) for column in zip(*quartiles, strict=True))
    if abs(yaw_deg) > PROFILE_DEG and abs(middle) < abs(yaw_deg) + _MIN_PROFILE_IRIS_DEG:
        return Glance(yaw_deg, math.nan, x)
    # Where the two eyes disagree, one of them is misread.
    disagreement_deg = max(abs(quartiles[0][1] - quartiles[-1][1]) - _VERGENCE_DEG, 0.0)
    return Glance(yaw_deg, middle - yaw_deg, x, (high - low) / 2 + disagreement_deg)


def usual_iris_deg(yaw_deg: float) -> float:
    """Return the usual turn of the eyes in a head that is turned so far."""
    return min(max(yaw_deg / HEAD_SHARE - yaw_deg, -_USUAL_IRIS_DEG), _USUAL_IRIS_DEG)


class Targets(NamedTuple):
    seats: tuple[int, ...] = ()
    """Everyone whom it may have been for, likeliest first. Empty where it could be anyone."""
    confidence: float = 0.0
    """The probability that the first is right, against all other players, in view or not."""


class GazeModel:
    """Hypotheses about how one player's looks at the others read in one camera.

    Where the player has `shown` how they face a seat, that takes the place of the table's geometry. Arrays have a row
    for each seat or stranger, and a column for each hypothesis.
    """

    _log_likelihood: _Array

    def __init__(
        self, lines: Sightlines, shown: Mapping[int, Glance], errors: AimErrors, rng: np.random.Generator
    ) -> None:
        self.seats = [*shown, *(seat for seat in lines.seats if seat not in shown)]
        self._rng, self._lens, self._usual_x = rng, lines.lens, lines.usual_x
        self._shown, self._count = set(shown), len(lines.bearings_deg)
        self._trust = _INTRODUCED if shown else _BY_GEOMETRY
        self._turn_deg = self._normal(0)  # of the camera, since the seating was measured

        true_deg = np.vstack([lines.bearings_deg.T, lines.strangers_deg.T])
        read_deg = np.exp(self._normal(_GAIN_SPREAD)) * true_deg + self._normal(_OFFSET_SPREAD_DEG)
        faced = [row for row, seat in enumerate(lines.seats) if seat in shown]
        self.iris_gain = self._iris_gains([shown[lines.seats[row]] for row in faced], true_deg[faced])

        # What a look at each seat should read, and then one at each place where a stranger may sit.
        self._prior_deg = _single(np.vstack([*map(self._gaze_deg, shown.values()), np.delete(read_deg, faced, 0)]))
        self._is_there = _single(np.vstack([np.ones((len(self.seats), self._count)), lines.stranger_is_there.T]))
        self._unplaced, self._lens_odds = lines.unplaced, _LENS_ODDS * lines.lens_is_nobody

        usual_deg = errors.calibrated_error_deg if len(shown) == len(self.seats) else errors.error_deg
        scatters = (_SCATTERS[0] * np.exp(rng.exponential(_SCATTER_TAIL, self._count))).clip(*_SCATTERS)
        # Half of the noise is the iris's, and grows with its gain.
        self._noise_variance = _single((usual_deg * scatters) ** 2 * (1 + self.iris_gain**2) / 2)
        self._forget_fixations()

    def learn(self, fixation: Glance) -> None:
        """Weigh the hypotheses, and within each draw the bearings toward the fixation, as a Kalman filter does."""
        miss_deg, variance, densities = self._compare(fixation)
        weight = self._trust.fixation_weight
        on_each = densities * ((1 - _ELSEWHERE - _AT_THE_LENS) / self._is_there.sum(axis=0))
        likelihood = on_each.sum(axis=0) + (_ELSEWHERE / _ANYWHERE_DEG + _AT_THE_LENS * _on_the_lens(fixation))
        self._log_likelihood = _MEMORY * self._log_likelihood + weight * np.log(likelihood)
        pull = on_each * (weight / likelihood) * self._variance / variance
        # What is forgotten goes back to the prior, so no bearing can creep onto a neighbour.
        self._expected_deg += pull * miss_deg + (1 - _MEMORY) * (self._prior_deg - self._expected_deg)
        self._variance += (1 - _MEMORY) * (_BEARING_ERROR_DEG**2 - self._variance) - pull * self._variance
        self.__dict__.pop("weights", None)

    def targets(self, glance: Glance, min_odds: float, *, has_anyone_moved: bool) -> Targets:
        """Return whom a signal with this glance may have been for: those with `min_odds` against the likeliest."""
        likelihoods = self._compare(glance)[-1] @ self.weights
        total = likelihoods.sum() + self._unplaced / _ANYWHERE_DEG + _MISREAD_LIKELIHOOD
        total += self._lens_odds * _on_the_lens(glance) + _MOVED_LIKELIHOOD * has_anyone_moved
        of_seats = likelihoods[: len(self.seats)]
        least = min_odds * of_seats.max() if likelihoods.max() > _MISREAD_LIKELIHOOD else 0
        listed = [self.seats[n] for n in np.argsort(-of_seats) if of_seats[n] >= least]
        share = float(of_seats.max() / total)
        power = (_INTRODUCED if listed[0] in self._shown else _BY_GEOMETRY).sharpness
        return Targets(tuple(listed), share**power / (share**power + (1 - share) ** power))

    @cached_property
    def weights(self) -> _Array:
        """The probability of each hypothesis."""
        weights = np.exp(self._log_likelihood.astype(float) - self._log_likelihood.max())
        while weights.sum() ** 2 < self._trust.min_hypotheses * (weights @ weights):
            weights **= _TEMPERING
        return np.asarray(weights / weights.sum())

    @property
    def turn_spread_deg(self) -> float:
        """The standard deviation of the direction in which the camera points."""
        return math.sqrt((self._turn_deg - self._turn_deg @ self.weights) ** 2 @ self.weights)

    def after_a_move(self, shift_deg: float, unknown_deg: float) -> "GazeModel":
        """Return the model from now on, when the face has jumped `shift_deg` across the picture.

        A camera that slid changed the line to the lens, as a lean does. One that turned did not, and the allowance for
        a lean must be taken back. `unknown_deg` is for what the picture does not show, such as doing both at once.
        """
        moved, rng = copy.copy(self), self._rng
        turned = rng.uniform(size=self._count) * (rng.uniform(size=self._count) > _SLID_SHARE)
        before_deg = rng.choice(self._turn_deg, self._count, p=self.weights)
        moved._turn_deg = _single(before_deg - turned * _LEAN_GAIN * shift_deg + self._normal(unknown_deg))
        moved._forget_fixations()
        return moved

    def _iris_gains(self, shown: Sequence[Glance], bearings_deg: _Array) -> _Array:
        """Draw a gain for each hypothesis, such that the looks fan out as widely as their targets do."""
        gains = _single(self._trust.min_iris_gain * np.exp(self._rng.gamma(*_IRIS_GAIN_GAMMA, self._count)))
        if len(shown) < 2:
            return gains
        # The width of a fan is its product with the mean bearings, taken about their middle.
        axis = bearings_deg.mean(axis=1) - bearings_deg.mean()
        widths = axis @ bearings_deg * np.exp(self._normal(_GAIN_SPREAD))
        read = np.abs(axis @ [look.yaw_deg for look in shown] + gains * (axis @ [look.iris_deg for look in shown]))
        likelihoods = np.exp(-0.5 * ((read - widths.mean()) / widths.std()) ** 2) + _OUTLIER_SHARE**2
        return _single(self._rng.choice(gains, self._count, p=likelihoods / likelihoods.sum()))

    def _forget_fixations(self) -> None:
        self._expected_deg = self._prior_deg.copy()
        self._variance = np.full_like(self._expected_deg, _BEARING_ERROR_DEG**2)
        self._log_likelihood = np.zeros(self._count, np.float32)
        self.__dict__.pop("weights", None)

    def _normal(self, spread: float) -> _Array:
        return spread * self._rng.standard_normal(self._count, np.float32)

    def _gaze_deg(self, glance: Glance) -> _Array:
        """Return the direction of a glance, as it would read from the player's usual place."""
        lean_deg = (self._lens.azimuth_deg(glance.x) - self._lens.azimuth_deg(self._usual_x) + 180) % 360 - 180
        iris_deg = usual_iris_deg(glance.yaw_deg) if math.isnan(glance.iris_deg) else self.iris_gain * glance.iris_deg
        return _single(glance.yaw_deg + iris_deg - _LEAN_GAIN * lean_deg - self._turn_deg)

    def _compare(self, glance: Glance) -> tuple[_Array, _Array, _Array]:
        """Return the glance's distance from each seat and stranger, the variance of that, and its likelihood."""
        scatter = float(np.interp(abs(glance.yaw_deg), *_NOISE_BY_YAW))
        besides_deg = _WANDER_SHARE * glance.wander_deg
        scale: _Array | float = self.iris_gain  # What was read is the iris, before its gain.
        if math.isnan(glance.iris_deg):
            besides_deg, scale = float(np.interp(abs(glance.yaw_deg), *_HEAD_ONLY_ERROR_DEG)), 1.0
        miss_deg = self._gaze_deg(glance) - self._expected_deg
        variance = scatter**2 * self._noise_variance + besides_deg**2 + self._variance
        exponent = -0.5 * miss_deg**2 / variance
        near, far = (np.exp(np.maximum(exponent / width**2, _MIN_EXPONENT)) / width for width in (1, _OUTLIER_WIDTH))
        densities = ((1 - _OUTLIER_SHARE) * near + _OUTLIER_SHARE * far) / np.sqrt(math.tau * variance)
        return miss_deg, variance, scale * self._is_there * densities


def _on_the_lens(glance: Glance) -> float:
    """Return the likelihood of that glance in a look into the camera."""
    return NormalDist(0, _AT_THE_LENS_DEG).pdf(glance.yaw_deg + (0 if math.isnan(glance.iris_deg) else glance.iris_deg))


def _single(values: _Array) -> _Array:
    """Convert to single precision, which is three times as quick."""
    return np.ascontiguousarray(values, np.float32)
