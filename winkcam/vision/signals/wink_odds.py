"""How likely a closing is to be a wink, in log-odds: its weakest mark, less each sign that it was something else.

A divisor here is how much of a measure is worth one unit of log-odds. They were tuned on real and rendered
footage; docs/accuracy.md shows how often each level of confidence is right.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from winkcam.vision.seating import EyeProfile
from winkcam.vision.signals.closing import Closing
from winkcam.vision.signals.closure import Sample
from winkcam.vision.thresholds import WinkLimits

BEFORE_S, AFTER_S = 0.4, 0.15
REOPENED_SHARE = 0.55
SUSTAINED = 2.2
"""Gap times duration must reach this multiple of the least gap times the shortest wink: a brief wink must be plain."""
FAR_EYE_DOUBTFUL_DEG = 10.0
"""From this near the limit of yaw, the far eye may be misread either way."""
_MARGIN_S = 0.1
_LONGEST_BLINK_S = 0.2
_SUREST = 5.0
_DOUBT = -1.5
"""For an eye that is held shut, and for one that closes while the other is unseen."""


@dataclass(frozen=True, slots=True)
class Candidate:
    closing: Closing
    duration_s: float
    moments: Sequence[Sample]
    """From at least `BEFORE_S` before the closing, to now."""

    def between(self, before_s: float, after_s: float) -> list[Sample]:
        return [m for m in self.moments if self.closing.start_s - before_s <= m.t_s <= self.closing.end_s + after_s]

    def weakest_mark(self, profile: EyeProfile, limits: WinkLimits) -> float:
        """A wink is shut enough, one-sided enough, and neither too quick nor too slow."""
        eye, _, _, shut, gap = self.closing
        levels = profile.left if eye == "left" else profile.right
        # A gap that was lowered for the eye that a player winks with does not hold for the other.
        least_gap = profile.gap if profile.winks_with in (eye, "either") else max(profile.gap, limits.gap)
        sustained = gap * self.duration_s - SUSTAINED * least_gap * limits.shortest_s
        return min(
            (shut - levels.threshold) / 0.04,
            _DOUBT if math.isnan(gap) else min((gap - least_gap) / 0.06, sustained / 0.018),
            (self.duration_s - limits.shortest_s) / 0.015,
            max((limits.longest_s - self.duration_s) / 0.1, _DOUBT),
            _SUREST,
        )

    def usual_eye(self, profile: EyeProfile) -> float:
        """Knowing which eye a player winks with doubles the odds for that eye. The other is still taken seriously."""
        return math.log(2) if profile.winks_with == self.closing.eye else 0.0

    def like_a_squint(self) -> float:
        """In a squint or a laugh the lid was already down, or stays down."""
        eye, start_s, end_s, shut, _ = self.closing
        nearby = self.between(BEFORE_S, AFTER_S)
        before = _least(m.closure.of(eye) for m in nearby if m.t_s <= start_s - _MARGIN_S / 2)
        after = _least(m.closure.of(eye) for m in nearby if m.t_s >= end_s + _MARGIN_S / 2 and m.both_eyes_seen)
        return _excess(before, 0.3) / 0.1 + _excess(after, REOPENED_SHARE * shut) / 0.07

    def like_a_blink(self) -> float:
        """The other eye shut too, and this one did not outlast it by much."""
        around = self.between(_MARGIN_S, _MARGIN_S)
        other_open = _least(1 - m.closure.of("right" if self.closing.eye == "left" else "left") for m in around)
        return _excess(1 - other_open, 0.6) / (max(self.duration_s, 0.15) / 2)

    def like_a_look_down(self, level_pitch_deg: float) -> float:
        """Lids that are lowered to the cards are seldom lowered evenly."""
        pitch_deg = fmean(moment.reading.pitch_deg for moment in self.between(_MARGIN_S, _MARGIN_S))
        return _excess(level_pitch_deg - pitch_deg, 8) / 2

    def poorly_seen(self, max_yaw_deg: float) -> float:
        eye, start_s, end_s, *_ = self.closing
        yaws = [moment.reading.yaw_deg for moment in self.between(_MARGIN_S, _MARGIN_S)]
        turn_deg, is_far_eye = abs(fmean(yaws)), (eye == "left") == (fmean(yaws) > 0)
        may_be_half_a_blink = not is_far_eye and end_s - start_s < _LONGEST_BLINK_S
        unsure = median(max(m.reading.left_hidden, m.reading.right_hidden) for m in self.between(BEFORE_S, AFTER_S))
        return (
            # A fast turn of the head smears the eyes, and often carries a blink.
            _excess((max(yaws) - min(yaws)) / (end_s - start_s + 2 * _MARGIN_S), 40) / 20
            # In near profile the far eye is a few pixels beside the nose.
            + _excess(turn_deg, max_yaw_deg - 3 * is_far_eye) / 1.5
            # Its blink is easily missed there, which leaves a brief closing of the near eye.
            + may_be_half_a_blink * _excess(turn_deg, max_yaw_deg - FAR_EYE_DOUBTFUL_DEG - 3) / 2
            # The eye model says when it is guessing.
            + _excess(unsure, 0.15) / 0.05
        )


def _excess(value: float, limit: float) -> float:
    """0 where the value is unknown."""
    return value - limit if value > limit else 0.0


def _least(values: Iterable[float]) -> float:
    return min((value for value in values if not math.isnan(value)), default=math.nan)
