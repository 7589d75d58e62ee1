"""The learned judge of a closing: was it a wink?

It sees both eyes and cheeks, the mouth and the head before, during and after, beside that player's blinks and winks.
models/README.md says how it was trained and how well it does.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from winkcam.errors import InputError
from winkcam.resources import shipped
from winkcam.vision.seating import BlinkExample, Eye, EyeProfile, WinkExample
from winkcam.vision.signals.closure import Sample

_BEFORE_S = (-0.45, -0.3, -0.2, -0.133, -0.067, -0.033)
_DURING = np.linspace(0, 1, 8)
_AFTER_S = (0.033, 0.067, 0.133, 0.2, 0.3)
BEFORE_S, AFTER_S = -_BEFORE_S[0], _AFTER_S[-1]
"""How much the judge looks at on either side of a closing."""
_DURING_STEPS = slice(len(_BEFORE_S), len(_BEFORE_S) + len(_DURING))
_BEFORE_STEPS, _AFTER_STEPS = slice(0, _DURING_STEPS.start - 2), slice(_DURING_STEPS.stop + 1, None)
_ABOUT_STEPS = slice(_DURING_STEPS.start - 3, _DURING_STEPS.stop + 3)

# The columns of a step: the closing eye's measures, the other eye's, and the face's.
_CLOSING, _CLOSURE, _SQUEEZE, _CHANGE, _UNSURE, _HIDDEN, _SHUT = range(_PER_EYE := 7)
_TURN, _PITCH, _SMIRK, _TURNED_BY, _UNSEEN = range(2 * _PER_EYE, 2 * _PER_EYE + 5)
# What counts as one unit of each, so that all are of a size.
_TURN_UNIT_DEG, _NOD_UNIT_DEG, _SMIRK_UNIT, _UNSEEN_UNIT_S = 45.0, 15.0, 0.06, 0.15
LAYERS = ("first", "second", "verdict")
_USUAL_S = 0.2
_PLAIN_CHANGE, _CHANGE_NOISE = 0.15, 0.02
"""Even a small or far eye's pixels change this much as it shuts. More comes of contrast, or of a moving head."""
_WINK_SPREAD = np.array([[0.25], [0.25], [0.5], [0.6]])
"""How much one player's winks differ from each other, in each measure that `context` compares."""
_LONGEST_WATCHED_STEP_S = 0.15
_SHORTEST_UNFINISHED_S = 0.15
_ONE_SIDED, _LONGEST_LAG_S, _ONE_SIDED_ODDS = (1.0, 2.0), 0.1, 1.3
"""Logarithms of the ratio of the eyes' changes, beyond what `marks` tells apart, and the log-odds that they add. On
the scoring footage no false call of an eye in view gets that far, and most winks that the judge doubts do."""
_UNREAD = (0.3, 0.6)
"""`unsure` and `hidden`, from which an eye counts as not read."""
_IN_VIEW = 0.42
"""Up to this `hidden`. A cup at the edge of an eye gives 0.5 to 0.6, and the far eye of a plain wink under 0.4."""
_LEANING = 0.1
"""Log-odds. It puts 0.5 between the faintest real winks and the likeliest false calls of the scoring footage."""
_SUREST = 0.95
"""It learned from made-up films, so it claims no more than this."""

Floats = NDArray[np.float32]


class Closing(NamedTuple):
    """A time in which one eye was more closed than the other, from its first such frame to its last."""

    eye: Eye
    start_s: float
    end_s: float
    steps: Floats
    """The face at fixed times before, during and after it."""
    frame_s: float
    yaw_deg: float

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s + self.frame_s

    @property
    def depth(self) -> float:
        """The most that the eye closed, by either measure."""
        return float(self.steps[_DURING_STEPS, [_CLOSING, _CLOSURE]].max())

    @property
    def gap(self) -> float:
        """The most that it was ahead of the other eye, by either measure."""
        during = self.steps[_DURING_STEPS]
        return float((during[:, [_CLOSING, _CLOSURE]] - during[:, [_PER_EYE + _CLOSING, _PER_EYE + _CLOSURE]]).max())

    @property
    def agreed_gap(self) -> float:
        """How far it was ahead on average, by the measure that saw less of that."""
        during = self.steps[_DURING_STEPS].mean(axis=0)
        return float(min(during[column] - during[_PER_EYE + column] for column in (_CLOSING, _CLOSURE)))

    @property
    def is_a_gap(self) -> bool:
        """Whether both models say that they could not read the closing eye, for too long to count as watched."""
        return self.duration_s > _LONGEST_WATCHED_STEP_S and bool(
            (self.steps[_DURING_STEPS, [_UNSURE, _HIDDEN]].mean(axis=0) > _UNREAD).all()
        )

    @property
    def one_sidedness(self) -> float:
        """From 0 to 1: how much more its pixels changed than the other eye's, for longer than a lid lags in a blink."""
        own, other = self.steps[_DURING_STEPS, [_CHANGE, _PER_EYE + _CHANGE]].mean(axis=0) + _CHANGE_NOISE
        lasted = min((self.end_s - self.start_s) / _LONGEST_LAG_S, 1)
        return lasted * float(np.interp(math.log(own / other), _ONE_SIDED, (0, 1)))

    @property
    def is_in_view(self) -> bool:
        """Whether nothing may be covering the closing eye."""
        return bool(self.steps[_DURING_STEPS, _HIDDEN].mean() < _IN_VIEW)

    @property
    def is_a_glimpse(self) -> bool:
        """Whether the face was lost just as it began. The last frames of a face that leaves the picture read wrong."""
        return self.duration_s < _SHORTEST_UNFINISHED_S and bool(self.steps[-1, _UNSEEN] > 1)

    def as_example(self) -> WinkExample:
        means = self.steps[_DURING_STEPS].mean(axis=0).tolist()
        return WinkExample(means[_CLOSING], means[_PER_EYE + _CLOSING], means[_SQUEEZE], self.duration_s)


def closing_in(samples: Sequence[Sample], eye: Eye, start_s: float, end_s: float) -> Closing:
    """`samples` are of a face that was found, in time order. A right eye's closing is mirrored into a left one's."""
    near = [sample for sample in samples if start_s - 2 * BEFORE_S <= sample.t_s <= end_s + 2 * AFTER_S]
    times_s, rows = np.array([sample.t_s for sample in near]), np.array([_row(sample, eye) for sample in near])
    at_s = np.concatenate([np.add(start_s, _BEFORE_S), start_s + _DURING * (end_s - start_s), np.add(end_s, _AFTER_S)])
    places = np.interp(at_s, times_s, np.arange(len(near)))
    earlier, later, share = np.floor(places).astype(int), np.ceil(places).astype(int), (places % 1)[:, None]
    # The other eye may be in view and too narrow for the gauge. It must not pass for an open one then.
    other = rows[:, _PER_EYE:]
    is_narrow = np.isnan(other[:, _CLOSURE]) & (other[:, _HIDDEN] < _IN_VIEW)
    other[is_narrow, _CLOSURE] = other[is_narrow, _CLOSING]
    rows = np.nan_to_num(rows)
    steps = (1 - share) * rows[earlier] + share * rows[later]
    turn_deg = float(steps[_DURING_STEPS, _TURN].mean())
    unseen_s = np.minimum(abs(at_s - times_s[earlier]), abs(at_s - times_s[later]))
    steps = np.column_stack([steps, (steps[:, _TURN] - turn_deg) / _NOD_UNIT_DEG, unseen_s / _UNSEEN_UNIT_S])
    steps[:, _TURN] /= _TURN_UNIT_DEG
    steps[:, _PITCH] = (steps[:, _PITCH] - steps[:3, _PITCH].mean()) / _NOD_UNIT_DEG
    steps[:, _SMIRK] = (steps[:, _SMIRK] - steps[:3, _SMIRK].mean()) / _SMIRK_UNIT
    frame_s = float(np.median(np.diff(times_s))) if len(near) > 1 else _AFTER_S[0]
    yaw_deg = turn_deg if eye == "left" else -turn_deg
    return Closing(eye, start_s, end_s, steps.clip(-2, 2).astype(np.float32), frame_s, yaw_deg)


def _row(sample: Sample, eye: Eye) -> tuple[float, ...]:
    r, (_, left_closure, right_closure) = sample
    left = (r.left_closing, left_closure, r.left_squeeze, r.left_change, r.left_unsure, r.left_hidden, r.left_shut)
    right = (
        r.right_closing,
        right_closure,
        r.right_squeeze,
        r.right_change,
        r.right_unsure,
        r.right_hidden,
        r.right_shut,
    )
    if eye == "left":
        return (*left, *right, r.yaw_deg, r.pitch_deg, r.smirk)
    return (*right, *left, -r.yaw_deg, r.pitch_deg, -r.smirk)


def context(closing: Closing, blink: BlinkExample | None, profile: EyeProfile | None) -> Floats:
    """The closing's length, and how it compares with this player's blinks and winks. What is not known is 0."""
    own = closing.as_example()
    timing = [math.log(closing.duration_s / _USUAL_S), math.log(max(closing.frame_s, 0.01) * 30)]
    by_blinks, by_winks = [0.0] * 3, [0.0] * 5
    if blink:
        by_blinks = [1, *(1 - depth for depth in (blink.left, blink.right)[:: 1 if closing.eye == "left" else -1])]
    # The other eye is never trusted less, or a player could hide behind it.
    usual_eye = profile is not None and profile.winks_with == closing.eye
    if profile and (wink := profile.wink):
        by_winks = [1, own.closing - wink.closing, own.other - wink.other, own.squeeze - wink.squeeze]
        by_winks.append(math.log(own.duration_s / wink.duration_s) / 2)
    return np.array([*timing, *by_blinks, usual_eye, *by_winks], np.float32)


LIKENESS = -1
"""The mark that says how like the player's calibrated wink a closing is, from 0 to 1."""


def marks(steps: Floats, known: Floats) -> Floats:
    """What the judge weighs, for closings' `steps` and `context`. Each is signed so that more is more like a wink."""
    own, other = steps[..., :_PER_EYE], steps[..., _PER_EYE : 2 * _PER_EYE]
    lids, face = [_CLOSING, _CLOSURE, _SHUT], steps[:, _DURING_STEPS].mean(axis=1)
    closed, followed = own[:, _DURING_STEPS].mean(axis=1), other[:, _DURING_STEPS].mean(axis=1)
    cut_short = steps[:, -1, _UNSEEN] > 1
    log_duration, log_frame, _, own_blink_short, other_blink_short, usual_eye, has_wink, *unlike_wink = known.T
    columns = [
        # The eye shut and its cheek rose, while the other did neither.
        closed[:, [*lids, _SQUEEZE]],
        np.minimum(closed[:, _CHANGE], _PLAIN_CHANGE),
        (own - other)[:, _DURING_STEPS][..., lids].mean(axis=1),
        (closed - followed)[:, [_SQUEEZE]],
        np.log((closed[:, _CHANGE] + _CHANGE_NOISE) / (followed[:, _CHANGE] + _CHANGE_NOISE)).clip(0, 1) / 2,
        face[:, _SMIRK].clip(-1, 0.7),
        # The other eye did not shut at either end, as it does in a lopsided blink.
        -other[:, _ABOUT_STEPS][..., [_CLOSING, _CLOSURE]].max(axis=1),
        # The other eye's pixels stayed as they were.
        -np.minimum(np.maximum(followed[:, _CHANGE] - _PLAIN_CHANGE, 0), 0.3),
        # It was open before, and opened again, if the readings went on.
        -own[:, _BEFORE_STEPS][..., lids].min(axis=1),
        -own[:, _AFTER_STEPS][..., [_CLOSING, _CLOSURE]].min(axis=1) * ~cut_short[:, None],
        -1.0 * cut_short,
        # It lasted, but was not held.
        np.minimum(log_duration, math.log(0.4 / _USUAL_S)),
        np.minimum(log_duration - log_frame, 0),
        -np.maximum(log_duration - math.log(1.2 / _USUAL_S), 0),
        # Both eyes could be read, on a head that was neither far round, nor turning, nor lowered.
        -closed[:, [_UNSURE, _HIDDEN]],
        -followed[:, [_UNSURE, _HIDDEN]],
        -np.maximum(face[:, _TURN] - 0.5, 0),
        -np.maximum(-face[:, _TURN] - 0.5, 0),
        -np.ptp(steps[:, _ABOUT_STEPS, _TURNED_BY], axis=1) / np.exp(np.maximum(log_duration, 0)),
        np.minimum(face[:, _PITCH], 0),
        # It was unlike this player's blinks, and like their winks.
        own_blink_short,
        -other_blink_short,
        usual_eye,
        has_wink * np.exp(-np.square(np.array(unlike_wink) / _WINK_SPREAD).sum(axis=0)),
    ]
    return np.column_stack(columns).astype(np.float32)


def wink_probability(closing: Closing, blink: BlinkExample | None, profile: EyeProfile | None) -> float:
    """Several small networks judge side by side, and their log-odds are averaged.

    No weight is negative, so a plainer closing is never less likely a wink, however unlike the training films it is.
    """
    weights, values = _weights(), marks(closing.steps[None], context(closing, blink, profile)[None])
    for name in LAYERS:
        values = values @ weights[f"{name}_weights"] + weights[f"{name}_biases"]
        values = values if name == LAYERS[-1] else np.tanh(values)
    log_odds = values.mean() + _LEANING + _ONE_SIDED_ODDS * closing.one_sidedness
    return min(0.5 + 0.5 * math.tanh(log_odds / 2), _SUREST)


@cache
def _weights() -> dict[str, Floats]:
    path = shipped("models/judge.npz")
    try:
        with np.load(path) as arrays:
            return {name: arrays[name].astype(np.float32) for name in arrays}
    except (OSError, ValueError, EOFError, BadZipFile) as error:
        raise InputError(path, "the wink judge is missing or damaged; install winkcam again") from error
