"""A wink: the judge weighs each candidate, and a few rules of safety bound what it may claim."""

import math

import numpy as np

from winkcam.game.events import LASTING_DOUBT, LASTING_GAP_S
from winkcam.vision.seating import EYES, EyeProfile
from winkcam.vision.signals.base import Gesture, SignalDetector
from winkcam.vision.signals.candidates import CandidateFinder, WinkCandidate
from winkcam.vision.signals.closure import Sample, default_profile
from winkcam.vision.signals.wink_judge import Measures, wink_probability
from winkcam.vision.thresholds import Thresholds

LEAST_LISTED = 0.25
"""A candidate that is less likely a wink than this is not listed even as a doubt."""
_HELD_S = 0.25
"""An eye that is held shut for this long is never passed over, whatever the judge makes of the rest of the face."""
_HELD_CLOSURE = 0.8
"""It counts as shut from this closure on."""
_HELD_LEAD = 0.3
"""This far ahead, by the eye model and by the mesh, it leaves a lasting doubt."""
_PLAIN_LEAD = 0.65
"""And this far ahead it is a wink. No face that only talks has come near it."""
_PLAIN_WINK = 0.9
_BOTH_SHUT_CONVICTS_FROM = 0.7
"""Lowered eyes often read unevenly, so where both eyes closed, even odds do not convict."""
_PLAIN_VIEW = 0.08
"""Up to this `unsure` the judge's odds are taken as they are."""
_ERROR_PER_UNSURE = 18.0
"""Beyond it they may be this many times too low for each unit of `unsure`."""
_OTHER_RISES = (0.2, 0.6, 0.9)
_ERRORS_BY_OTHER_RISE = (8.0, 3.0, 0.3)
"""And so many times more where the other eye rose that far. A poor view makes a wink shallow, but shuts no open eye."""
_LEAST_NARROWING = 0.1
"""Neither allowance is made for an eye that the mesh saw narrow by less than this."""
_NEW_FACE = 30.0
"""They may be this many times too low for a face whose open eyes it hardly knows yet."""
_KNOWN_S = 3.0
_OTHER_SHUTS = 0.5
"""In a blink the other eye rises at least this far."""
_OTHER_HALF_SHUT = 0.4
"""It stays this closed while one lid leads in a lopsided blink."""
_LOPSIDED_S = 0.21
"""How long that lead lasts at most."""
_LAG_S = 0.07
"""How long one lid may be ahead of the other in an even blink."""
_LONGEST_BLINK_S = 0.45
_CHEEK_RISES = 0.15
"""No blink squeezes the cheek this much."""
_LOOKS_SHUT = 0.88
"""An eye that reads this shut throughout may never open."""
_OWN_TOO_UNSURE = 0.3
"""From this `unsure` of the closing eye on, a candidate convicts nobody."""
_OTHER_TOO_UNSURE = 0.65
"""The same for the other eye. It is higher, since an eye that is hard to read errs toward looking shut."""
_LEAST_CHANGE = 0.06
"""An eye whose pixels never change this much only looks shut."""
_OPEN = 0.15
"""An eye that is closed less than this is plainly open."""
_PASSING_CHANGE = 0.55
"""How much more one open eye's pixels change than the other's while a cup passes before it."""
_GLINT_S = 0.11
"""A glint on a pair of glasses changes them as much, but for no longer than this."""
_NEAR_PROFILE_DEG = 50.0
"""From this turn on the far eye is a tuft of lashes, which looks shut for as long as the head stays turned."""


def as_wink(candidate: WinkCandidate, profile: EyeProfile | None, thresholds: Thresholds) -> Gesture | None:
    """Judge a candidate under the rules of safety. A wink that a rule demotes is a doubt that lasts."""
    # An eye that was out of sight for this long has made a gap, which already keeps its owner from being cleared.
    is_a_gap = candidate.end_s - candidate.start_s > thresholds.sight.max_frame_gap_s
    if is_a_gap and all(math.isnan(sample.closure.of(candidate.eye)) for sample in candidate.during):
        return None
    measures = Measures(candidate)
    probability = wink_probability(measures, profile)
    if not _began_in_a_lasting_gap(candidate):
        probability = _raised(measures, probability)
    if probability < LEAST_LISTED:
        return None
    wink = Gesture(candidate.start_s, candidate.end_s, probability, candidate.eye)
    profile = profile or default_profile(thresholds)
    is_sure = (
        (measures.other_rose < _OTHER_SHUTS or probability >= _BOTH_SHUT_CONVICTS_FROM)
        and not _may_be_misread(measures)
        and not _may_be_a_blink(measures, profile)
        and _is_within(measures, profile, thresholds)
    )
    return wink if is_sure else wink.as_doubt()


def _raised(measures: Measures, probability: float) -> float:
    """Raise the probability of a held wink, and of a candidate that the judge may underrate."""
    own, other = measures.own, measures.other
    lead = min(own.closure - other.closure, own.narrowing - other.narrowing)
    if measures.candidate.duration_s >= _HELD_S and own.closure >= _HELD_CLOSURE and lead >= _HELD_LEAD:
        return max(probability, _PLAIN_WINK if lead >= _PLAIN_LEAD else LASTING_DOUBT)
    return max(probability, min(_possible_error(measures) * probability, LASTING_DOUBT))


def _possible_error(measures: Measures) -> float:
    """Return how many times too low the judge's odds may be for this candidate."""
    own, other = measures.own, measures.other
    by_view = 1 + _ERROR_PER_UNSURE * max(own.unsure - _PLAIN_VIEW, other.unsure - _PLAIN_VIEW, 0)
    by_other_eye = math.exp(np.interp(measures.other_rose, _OTHER_RISES, np.log(_ERRORS_BY_OTHER_RISE)))
    is_new = measures.candidate.samples[-1].known_s < _KNOWN_S
    return max(by_view * by_other_eye * (own.narrowing >= _LEAST_NARROWING), _NEW_FACE * is_new)


def _began_in_a_lasting_gap(candidate: WinkCandidate) -> bool:
    """Whether it began while the eyes were unreadable for so long that this alone prevents `clear`."""
    readable_s = [sample.t_s for sample in candidate.samples if sample.is_readable]
    since_s = max((t_s for t_s in readable_s if t_s <= candidate.start_s), default=candidate.samples[0].t_s)
    until_s = min((t_s for t_s in readable_s if t_s >= candidate.start_s), default=candidate.samples[-1].t_s)
    return until_s - since_s > LASTING_GAP_S


def _may_be_misread(measures: Measures) -> bool:
    """Whether the eyes may not have done what they seemed to."""
    candidate, owns = measures.candidate, measures.owns
    changed_alone = (owns.change - measures.others.change)[owns.closure < _OPEN]
    return bool(
        # An eye that is out of sight can read as anything.
        2 * sum(sample.both_eyes_seen for sample in candidate.during) <= len(candidate.during)
        or measures.own.unsure >= _OWN_TOO_UNSURE
        or measures.other.unsure >= _OTHER_TOO_UNSURE
        or owns.change.max() < _LEAST_CHANGE
        or (candidate.duration_s > _LONGEST_BLINK_S and measures.turn_deg[measures.led][0] >= _NEAR_PROFILE_DEG)
        # Something passed before this eye alone: for more than a glint it was open, and yet looked all different.
        or (changed_alone >= _PASSING_CHANGE).sum() * candidate.frame_s > _GLINT_S
    )


def _may_be_a_blink(measures: Measures, profile: EyeProfile) -> bool:
    """Whether a blink of this player's could look so."""
    candidate, other, duration_s = measures.candidate, measures.other, measures.candidate.duration_s
    closings, eye = candidate.samples[0].blinks.closings, EYES.index(candidate.eye)
    other_shut = measures.other_rose >= _OTHER_SHUTS
    other_never_shuts = closings[1 - eye] == 0 and not other_shut
    is_brief = duration_s < _LONGEST_BLINK_S
    return bool(
        (candidate.end_s - candidate.start_s < _LAG_S and (other_shut or candidate.samples[-1].t_s <= candidate.end_s))
        or (duration_s < _LOPSIDED_S and other_shut and other.closure >= _OTHER_HALF_SHUT)
        # An eye that never opens, or never shuts, makes a wink of every blink.
        or other.shut >= _LOOKS_SHUT
        or (other_never_shuts and is_brief and closings[eye] > 1 and measures.own.squeeze < _CHEEK_RISES)
        or (not profile.is_distinct and (is_brief or other_never_shuts))
    )


def _is_within(measures: Measures, profile: EyeProfile, thresholds: Thresholds) -> bool:
    """Whether a candidate meets the table's and the player's own settings. A threshold of 1 lets no wink be sure."""
    candidate, owns, led = measures.candidate, measures.owns, measures.led
    return bool(
        min(owns.closure[led].max(), 1) > (profile.left if candidate.eye == "left" else profile.right).threshold
        and measures.leads[led].max() >= profile.gap
        and thresholds.wink.shortest_s <= candidate.duration_s <= thresholds.wink.longest_s
        and not candidate.is_overlong
    )


class WinkDetector(SignalDetector):
    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        self._eyes, self._thresholds = eyes, thresholds
        self._finder = CandidateFinder()

    def undecided_since(self, t_s: float) -> float:
        return self._finder.undecided_since(t_s)

    def can_see(self, sample: Sample) -> bool:
        return sample.is_readable

    def feed(self, sample: Sample) -> list[Gesture]:
        return self._judged(self._finder.feed(sample))

    def close(self) -> list[Gesture]:
        return self._judged(self._finder.close())

    def _judged(self, candidates: list[WinkCandidate]) -> list[Gesture]:
        return [wink for candidate in candidates if (wink := as_wink(candidate, self._eyes, self._thresholds))]
