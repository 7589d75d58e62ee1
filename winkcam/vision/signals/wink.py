"""A wink: one lid shuts and reopens while the other stays clearly more open."""

import itertools
import math
from collections import deque
from collections.abc import Sequence

from winkcam.vision.seating import EyeProfile
from winkcam.vision.signals.base import Gesture, SignalDetector, sureness
from winkcam.vision.signals.closing import EYES, Closing, deepest_closing
from winkcam.vision.signals.closure import RestingLevel, Sample, default_profile
from winkcam.vision.signals.wink_odds import BEFORE_S, FAR_EYE_DOUBTFUL_DEG, REOPENED_SHARE, Candidate
from winkcam.vision.thresholds import Thresholds

_NOTICED_SHUT, _NOTICED_GAP = 0.7, 0.5
"""These shares of the thresholds are enough for a doubt."""
_SHORTEST_NOTICED_S = 0.06
_MISSING_FRAME_S = 0.09
_DISMISSED_LOG_ODDS = -5.0


class WinkDetector(SignalDetector):
    pause_s = 0.1

    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        super().__init__(eyes, thresholds)
        self._profile = profile = eyes or default_profile(thresholds)
        self._least_shut = min(profile.left.threshold, profile.right.threshold)
        self._recent: deque[Sample] = deque()
        self._frame_s = 1 / 30
        self._deepest = 0.0
        self._level_pitch = RestingLevel(quantile=0.6, remembered=900)

    def can_see(self, moment: Sample) -> bool:
        """On a head turned far, what looks like a blink may be a wink beside a misread far eye."""
        turned = abs(moment.reading.yaw_deg) > self.thresholds.sight.max_yaw_deg - FAR_EYE_DOUBTFUL_DEG
        return moment.both_eyes_seen and not (turned and min(moment.closure[1:]) >= _NOTICED_SHUT * self._least_shut)

    def stands_out(self, moment: Sample) -> bool:
        self._remember(moment)
        _, left, right = moment.closure
        shut = max((closure for closure in (left, right) if not math.isnan(closure)), default=0.0)
        if moment.both_eyes_seen:
            uneven = shut >= _NOTICED_SHUT * self._least_shut and abs(left - right) >= _NOTICED_GAP * self._profile.gap
        else:
            uneven = shut >= self._least_shut
        # Between two quick winks the lid may come only half way up.
        self._deepest = max(self._deepest, shut) if self._episode else shut
        return uneven and shut >= REOPENED_SHARE * self._deepest

    def judge(self, episode: Sequence[Sample]) -> Gesture | None:
        closings = [deepest_closing(episode, eye, self.thresholds.wink.shortest_s) for eye in EYES]
        gestures = [gesture for closing in closings if closing and (gesture := self._weigh(closing))]
        return max(gestures, key=lambda gesture: gesture.confidence, default=None)

    def _remember(self, moment: Sample) -> None:
        if self._recent and 0 < (step_s := moment.t_s - self._recent[-1].t_s) <= self.thresholds.sight.max_frame_gap_s:
            self._frame_s += 0.2 * (step_s - self._frame_s)
        self._recent.append(moment)
        if moment.reading.mesh_age_s == 0:
            self._level_pitch.add(moment.reading.pitch_deg)
        while self._recent[0].t_s < self.undecided_since(moment.t_s) - BEFORE_S:
            self._recent.popleft()

    def _weigh(self, closing: Closing) -> Gesture | None:
        if closing.gap < _NOTICED_GAP * self._profile.gap:
            return None
        limits = self.thresholds.wink
        candidate = Candidate(closing, closing.end_s - closing.start_s + self._frame_s, self._recent)
        mark = candidate.weakest_mark(self._profile, limits)
        is_held_shut = candidate.duration_s > limits.longest_s or self._overlong
        log_odds = mark - candidate.like_a_blink() - (0.0 if is_held_shut else candidate.like_a_squint())
        log_odds -= candidate.like_a_look_down(self._level_pitch.level(prior=self._recent[0].reading.pitch_deg))
        explained_away = mark < 0 and log_odds < _DISMISSED_LOG_ODDS
        if (explained_away or self._is_a_flicker(candidate)) and not _frames_are_missing(candidate):
            return None
        # A poor view lowers the confidence, but is never a reason to dismiss a wink.
        log_odds += candidate.usual_eye(self._profile) - candidate.poorly_seen(self.thresholds.sight.max_yaw_deg)
        return Gesture(closing.start_s, closing.end_s, sureness(log_odds, 0, 2), closing.eye)

    def _is_a_flicker(self, candidate: Candidate) -> bool:
        """Most blinks begin or end with one eye a little ahead, so a brief lead must be a large one."""
        is_large = candidate.duration_s >= _SHORTEST_NOTICED_S and candidate.closing.gap >= 1.5 * self._profile.gap
        return candidate.duration_s < self.thresholds.wink.shortest_s and not is_large


def _frames_are_missing(candidate: Candidate) -> bool:
    """If so, the closing may have been deeper and longer than it seems."""
    _, start_s, end_s, *_ = candidate.closing
    steps = itertools.pairwise(moment.t_s for moment in candidate.moments)
    return any(b - a > _MISSING_FRAME_S for a, b in steps if b >= start_s and a <= end_s)
