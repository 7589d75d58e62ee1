"""A wink: the judge weighs each candidate, and a few rules of safety bound what it may claim."""

import math

from winkcam.game.events import LASTING_DOUBT
from winkcam.vision.reading import GUESSING
from winkcam.vision.seating import EYES, EyeProfile
from winkcam.vision.signals.base import Gesture, SignalDetector
from winkcam.vision.signals.candidates import CandidateFinder, WinkCandidate
from winkcam.vision.signals.closure import Sample, default_profile
from winkcam.vision.signals.wink_judge import Measures, wink_probability
from winkcam.vision.thresholds import Thresholds

LEAST_LISTED = 0.1
"""A candidate that is less likely a wink than this is not listed even as a doubt."""
_HELD_S = 0.25
_HELD_CLOSURE = 0.7
_HELD_LEAD = 0.3
"""An eye that is this shut for this long, and this far ahead by the eye model and the mesh, leaves a lasting doubt."""
_FAINT = 0.01
"""Then a candidate is a doubt from this probability on."""
_TOO_UNSURE = 0.35
"""From this `unsure` on, it convicts nobody."""
_BLINK_S = 0.21
"""How long one lid leads in a lopsided blink."""
_LONGEST_BLINK_S = 0.45
_LONGEST_LAG_S = 0.06
"""How far one lid may be ahead of the other in an even blink."""
_OTHER_SHUTS = 0.5
_OTHER_STIRS = 0.3
_CHEEK_RISES = 0.15
_LOOKS_SHUT = 0.88
_LEAST_CHANGE = 0.06
_OPEN = 0.15
_PASSING_CHANGE = 0.55
"""How much more one open eye's pixels change than the other's while a cup passes before it."""
_NEAR_PROFILE_DEG = 50.0


def as_wink(candidate: WinkCandidate, profile: EyeProfile | None, thresholds: Thresholds) -> Gesture | None:
    """Judge a candidate under the rules of safety. No rule makes a wink sure, and a wink that one demotes lasts."""
    # An eye that was out of sight for this long has made a gap, which already keeps its owner from being cleared.
    is_a_gap = candidate.end_s - candidate.start_s > thresholds.sight.max_frame_gap_s
    if is_a_gap and all(math.isnan(sample.closure.of(candidate.eye)) for sample in candidate.during):
        return None
    measures = Measures(candidate)
    probability = _at_least_a_doubt(measures, wink_probability(measures, profile))
    if probability < LEAST_LISTED:
        return None
    wink, profile = (
        Gesture(candidate.start_s, candidate.end_s, probability, candidate.eye),
        profile or default_profile(thresholds),
    )
    is_barred = (
        _may_be_misread(measures) or _may_be_a_blink(measures, profile) or not _is_within(measures, profile, thresholds)
    )
    return wink.as_doubt() if is_barred else wink


def _at_least_a_doubt(measures: Measures, probability: float) -> float:
    """Raise the probability where the judge's "no" cannot be trusted to clear a player."""
    own, other = measures.own, measures.other
    lead = min(own.closure - other.closure, own.narrowing - other.narrowing)
    if measures.candidate.duration_s >= _HELD_S and own.closure >= _HELD_CLOSURE and lead >= _HELD_LEAD:
        return max(probability, LASTING_DOUBT)
    if max(own.unsure, other.unsure) >= GUESSING and probability >= _FAINT:
        return max(probability, LEAST_LISTED)
    return probability


def _may_be_misread(measures: Measures) -> bool:
    """Whether the eyes may not have done what they seemed to."""
    candidate, own, other, owns = measures.candidate, measures.own, measures.other, measures.owns
    return bool(
        # An eye that is out of sight can read as anything.
        2 * sum(sample.both_eyes_seen for sample in candidate.during) <= len(candidate.during)
        or max(own.unsure, other.unsure) >= _TOO_UNSURE
        # An eye that only looks shut has kept its pixels.
        or own.change < _LEAST_CHANGE
        # Near profile the far eye is a tuft of lashes, which looks shut for as long as the head stays turned.
        or (candidate.duration_s > _LONGEST_BLINK_S and measures.turn_deg[measures.led][0] >= _NEAR_PROFILE_DEG)
        # Something passed before this eye alone: for a moment it was open, and yet looked all different.
        or ((owns.closure < _OPEN) & (owns.change - measures.others.change >= _PASSING_CHANGE)).any()
    )


def _may_be_a_blink(measures: Measures, profile: EyeProfile) -> bool:
    """Whether a blink of this player's could look so."""
    candidate, own, other_rose = measures.candidate, measures.own, measures.others.rise[measures.near].max()
    closings, eye = candidate.samples[0].blinks.closings, EYES.index(candidate.eye)
    never_shut = closings[1 - eye] == 0 and other_rose < _OTHER_STIRS
    is_brief = candidate.duration_s < _LONGEST_BLINK_S
    return bool(
        # One lid's lag, with no frame after it.
        (candidate.end_s - candidate.start_s < _LONGEST_LAG_S and candidate.samples[-1].t_s <= candidate.end_s)
        or (candidate.duration_s < _BLINK_S and other_rose >= _OTHER_SHUTS)
        # An eye that never opens, or never shuts, makes a wink of every blink.
        or measures.other.shut >= _LOOKS_SHUT
        or (never_shut and is_brief and closings[eye] > 1 and own.squeeze < _CHEEK_RISES)
        or (not profile.is_distinct and (is_brief or never_shut))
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
        super().__init__(eyes, thresholds)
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
        return [wink for candidate in candidates if (wink := as_wink(candidate, self.eyes, self.thresholds))]
