"""The learned judge of a candidate: how likely is it a wink?

It is a logistic regression on a few dozen numbers, none with a negative weight. So a plainer candidate is never less
likely a wink, however unlike the examples it is. models/README.md says how it was fitted and how well it does.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from winkcam.errors import InputError
from winkcam.resources import shipped
from winkcam.vision.seating import EYES, EyeProfile, WinkExample
from winkcam.vision.signals.candidates import WinkCandidate
from winkcam.vision.signals.closure import EyeSample, Sample

BIAS = "bias"
_NEAR_S = 0.15
"""In a blink, the other eye has shut within this time of one lid's lead."""
_BRIEF_S = 0.33
"""A lead that is held for this long is no lid's lag."""
_HELD_S = 0.4
"""A longer lead is no likelier a wink."""
_STEP_S = 0.2
"""A real lid takes up to this long to come down or go up. A quicker step counts for no more: only grafts make one."""
_PLAIN_CHANGE = 0.25
"""Even a small or far eye's pixels change this much as it shuts. More comes of contrast, or of a moving head."""
_WINK_SPREAD = (0.25, 0.3, 0.6, 1.1)
"""How much one player's winks differ from each other: in closing, other eye, squeeze, and the logarithm of length."""
_BLINK_SPREAD = 0.3
"""And their blinks, in how far each eye closes."""
_BLINK_LEAD_S = (0.2, 0.35)
"""One lid often leads for the first time in a blink, and never for the second."""
_LIKE_THEIR_WINK = 3.0
"""The log-odds that a candidate gains for being just like the player's winks in the warm-up."""
_LIKE_THEIR_BLINK = 3.5
"""And that it loses for being just like their blinks instead."""
_SUREST = 0.95
"""It has seen few people, so it claims no more than this."""


class EyeMeasures(NamedTuple):
    """An `EyeSample`'s fields and then that eye's in a `Reading`: each an array over some frames, or its mean."""

    closure: Any
    rise: Any
    narrowing: Any
    shut: Any
    sealed: Any
    lid: Any
    change: Any
    squeeze: Any
    unsure: Any

    @classmethod
    def of(cls, samples: Sequence[Sample], eye: int) -> Self:
        """Collect the measures of one eye, 0 for the left. The eye model's `shut` stands in for those that lack."""
        read = attrgetter(*(f"{EYES[eye]}_{name}" for name in cls._fields[len(EyeSample._fields) :]))
        traces = cls(*np.array([(*sample.eyes[eye], *read(sample.reading)) for sample in samples]).T)
        is_meshed = np.isfinite(traces.narrowing)
        traces = traces._replace(
            narrowing=np.where(is_meshed, traces.narrowing.clip(-0.2, 1), 0.6 * traces.closure),
            lid=np.where(is_meshed, traces.lid.clip(0.02, 0.25), 0.25 - 0.15 * traces.shut),
            sealed=np.where(np.isnan(traces.sealed), traces.shut**8, traces.sealed).clip(0, 1),
        )
        return cls(*np.nan_to_num(traces))

    def averaged(self, frames: NDArray[np.bool_]) -> Self:
        return type(self)(*np.array(self)[:, frames].mean(axis=1).tolist())


class Measures:
    """A candidate's samples as arrays. `owns` is the closing eye in each frame, and `own` its mean while it led."""

    def __init__(self, candidate: WinkCandidate) -> None:
        self.candidate, samples, eye = candidate, candidate.samples, EYES.index(candidate.eye)
        face = [(r.t_s, r.yaw_deg, r.pitch_deg, r.smirk) for r in (each.reading for each in samples)]
        # A positive turn takes the closing eye away from the lens, and a positive smirk lifts the mouth on its side.
        self.t_s, self.turn_deg, self.pitch_deg, self.smirk = (np.nan_to_num(face) * (1, 1 - 2 * eye, 1, 1 - 2 * eye)).T
        self.led = (self.t_s >= candidate.start_s) & (self.t_s <= candidate.end_s)
        self.near = (self.t_s >= candidate.start_s - _NEAR_S) & (self.t_s <= candidate.end_s + _NEAR_S)
        self.owns, self.others = EyeMeasures.of(samples, eye), EyeMeasures.of(samples, 1 - eye)
        self.own, self.other = self.owns.averaged(self.led), self.others.averaged(self.led)
        self.leads = self.owns.closure - self.others.closure
        self.other_rose = float(self.others.rise[self.near].max())
        """How far the other eye closed at most, in the candidate or just before or after."""

    def step(self, values: NDArray[np.float64], later_s: float) -> float:
        """Return the most by which a value near the candidate exceeds the one that much later, or earlier."""
        return float((values[self.near] - np.interp(self.t_s[self.near] + later_s, self.t_s, values)).max())

    def as_example(self) -> WinkExample:
        levels = (min(max(level, 0.0), 1.0) for level in (self.own.closure, self.other.closure, self.own.squeeze))
        return WinkExample(next(levels), next(levels), next(levels), self.candidate.duration_s)


def features(measures: Measures) -> dict[str, float]:
    """Measure what the judge weighs. Each is signed so that more is more like a wink."""
    m, own, other, duration_s = measures, measures.own, measures.other, measures.candidate.duration_s
    brevity, held = max(1 - duration_s / _BRIEF_S, 0), min(duration_s / _HELD_S, 1)
    after = m.t_s > m.candidate.end_s + _NEAR_S / 2
    found: dict[str, Any] = {
        # This eye shut.
        "closure": min(own.closure, 1),
        "rise": own.rise,
        "deepest": m.owns.shut[m.led].max(),
        "narrowed in the mesh": own.narrowing,
        "pixels changed": math.log(min(own.change, _PLAIN_CHANGE) + 0.02),
        # The other did not, though it may have narrowed.
        "lead": own.rise - other.rise,
        "lead in plain view": (own.closure - other.closure) * max(1 - 4 * max(own.unsure, other.unsure), 0),
        "lead in the mesh": own.narrowing - other.narrowing,
        "other's lids apart": -_log_odds(other.sealed),
        "other's lids apart in the mesh": other.lid,
        # The difference was held, where a blink never stops moving.
        "held": math.log(held),
        "held lead in the mesh": held * (own.narrowing - other.narrowing),
        "frames": math.log(min(m.led.sum(), 5)),
        "few frames to be had": np.clip(math.log(30 * m.candidate.frame_s), 0, 1.5),
        # Only a brief wink needs the other eye to stay open before and after.
        "brief, and other never rose": -brevity * m.other_rose,
        "brief, and other's lids never met": -brevity * m.others.sealed[m.near].max(),
        "brief, and other's pixels stayed": -brevity * min(other.change, _PLAIN_CHANGE),
        "unlike their blink": -_like_their_blink(m),
        # It came and went, where a misreading drifts.
        "led quickly": m.step(m.leads, -_STEP_S) + m.step(m.leads, _STEP_S),
        "opened quickly": m.step(m.owns.rise, _STEP_S),
        "even afterwards": -max(m.leads[after].mean(), 0) if after.any() else 0,
        "pixels came back": np.clip(own.change - min(m.owns.change[after], default=0), -_PLAIN_CHANGE, _PLAIN_CHANGE),
        # The rest of the face joined in.
        "cheek rose": own.squeeze - other.squeeze,
        "mouth rose": np.clip(m.smirk[m.led].mean() - m.smirk[0], -0.04, 0.04),
        # The eye could be read.
        "readable": -own.unsure,
        "not turning": -min(np.ptp(m.turn_deg[m.near]), 30),
        "not looking down": -max(-m.pitch_deg[m.led].mean() - 5, 0),
    }
    return {name: float(value) for name, value in found.items()}


def wink_probability(measures: Measures, profile: EyeProfile | None = None) -> float:
    """Weigh a candidate, and then set it beside the player's own wink and blink if the warm-up has shown those."""
    weights = judge_weights()
    log_odds = weights[BIAS] + sum(weights[name] * value for name, value in features(measures).items())
    if profile and profile.wink:
        is_their_eye = profile.winks_with in (measures.candidate.eye, "either")
        like_wink = is_their_eye * _likeness(measures.as_example(), profile.wink)
        log_odds += _LIKE_THEIR_WINK * like_wink - _LIKE_THEIR_BLINK * (1 - like_wink) * _like_their_blink(measures)
    return min(0.5 + 0.5 * math.tanh(log_odds / 2), _SUREST)


def _log_odds(probability: float) -> float:
    """Return the log-odds, kept within about 4 of even."""
    return math.log((probability + 0.02) / (1.02 - probability))


def _likeness(one: WinkExample, other: WinkExample) -> float:
    longer = math.log(one.duration_s / other.duration_s)
    differences = one.closing - other.closing, one.other - other.other, one.squeeze - other.squeeze, longer
    return math.exp(-np.square(np.divide(differences, _WINK_SPREAD)).sum())


def _like_their_blink(measures: Measures) -> float:
    """Return how like the face's usual blink a candidate is, from 0 to 1."""
    candidate, usual = measures.candidate, measures.candidate.samples[0].blinks.usual
    own, other = (usual.left, usual.right) if candidate.eye == "left" else (usual.right, usual.left)
    distance = math.hypot(measures.own.rise - own, measures.other.rise - other) / _BLINK_SPREAD
    return math.exp(-(distance**2)) * float(np.interp(candidate.duration_s, _BLINK_LEAD_S, (1, 0)))


@cache
def judge_weights() -> dict[str, float]:
    path = shipped("models/judge.json")
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise InputError(path, "the wink judge is missing or damaged; install winkcam again") from error
