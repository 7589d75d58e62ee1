"""A wink: one lid shuts and reopens while the other stays clearly more open."""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Sequence
from statistics import fmean, median
from typing import NamedTuple

from winkcam.vision.closure import Moment, RestingLevel, default_profile
from winkcam.vision.seating import Eye, EyeProfile
from winkcam.vision.signals.base import Gesture, SignalDetector
from winkcam.vision.thresholds import Thresholds

EYES: tuple[Eye, Eye] = ("left", "right")
_NOTICED_SHUT, _NOTICED_GAP, _NOTICED_S = 0.7, 0.5, 1.05
"""These shares of the thresholds are enough for a doubt."""
_SHORTEST_NOTICED_S = 0.06
_REOPENED_SHARE = 0.55
SUSTAINED = 2.2
"""Gap times duration must reach this multiple of the least gap times the shortest wink: a brief wink must be plain."""
_FAR_EYE_DOUBTFUL_DEG = 10.0
"""This near the limit of yaw, an open far eye may read as shut."""
_BEFORE_S, _AFTER_S = 0.4, 0.15
_DOUBT_LOG_ODDS = -1.5
"""For an eye that is held shut, and for one that closes while the other is unseen."""
_SUREST_LOG_ODDS, _DISMISSED_LOG_ODDS = 5.0, -5.0
_LONGEST_BLINK_S = 0.2
_MISSING_FRAME_S = 0.09


class Closing(NamedTuple):
    """One eye during the most wink-like part of an episode."""

    eye: Eye
    start_s: float
    end_s: float
    shut: float
    gap: float
    """How much more closed it was than the other eye; NaN if that one was unseen."""


def deepest_closing(episode: Sequence[Moment], eye: Eye, hold_s: float) -> Closing | None:
    """Where `eye` led the other most, on average over `hold_s`. A lopsided blink's lead is gone in a frame or two."""
    seen = [moment.closure for moment in episode if not math.isnan(moment.closure.of(eye))]
    compared = [closure for closure in seen if not math.isnan(closure.lead(eye))]
    if not seen:
        return None
    has_gap = 3 * len(compared) >= len(seen)
    depths = {c: c.lead(eye) for c in compared} if has_gap else {c: c.of(eye) for c in seen}
    windows = [[c for c in depths if abs(c.t_s - middle.t_s) <= hold_s / 2] for middle in depths]
    best = max(windows, key=lambda window: sum(depths[c] for c in window))
    depth = fmean(depths[c] for c in best)
    leading_s = [c.t_s for c in depths if depths[c] >= depth / 2] or [best[0].t_s]
    return Closing(eye, leading_s[0], leading_s[-1], fmean(c.of(eye) for c in best), depth if has_gap else math.nan)


class Wink(SignalDetector):
    """Confidence is built in log-odds: the weakest of a wink's marks, less each sign that it was something else."""

    pause_s = 0.1

    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        super().__init__(eyes, thresholds)
        self._profile = profile = eyes or default_profile(thresholds)
        self._noticed_shut = _NOTICED_SHUT * min(profile.left.threshold, profile.right.threshold)
        self._noticed_gap = _NOTICED_GAP * profile.gap
        self._recent: deque[Moment] = deque()
        self._frame_s = 1 / 30
        self._deepest = 0.0
        self._level_pitch = RestingLevel(quantile=0.6, remembered=900)

    def can_see(self, moment: Moment) -> bool:
        turned = abs(moment.reading.yaw_deg) > self.thresholds.sight.max_yaw_deg - _FAR_EYE_DOUBTFUL_DEG
        return moment.both_eyes_seen and not (turned and min(moment.closure[1:]) >= self._noticed_shut)

    def stands_out(self, moment: Moment) -> bool:
        self._remember(moment)
        _, left, right = moment.closure
        shut = max((closure for closure in (left, right) if not math.isnan(closure)), default=0.0)
        if moment.both_eyes_seen:
            uneven = shut >= self._noticed_shut and abs(left - right) >= self._noticed_gap
        else:
            uneven = shut >= self._noticed_shut / _NOTICED_SHUT
        # Between two quick winks the lid may come only half way up.
        self._deepest = max(self._deepest, shut) if self.undecided_since(moment.t_s) < moment.t_s else shut
        return uneven and shut >= _REOPENED_SHARE * self._deepest

    def judge(self, episode: Sequence[Moment]) -> Gesture | None:
        closings = [deepest_closing(episode, eye, self.thresholds.wink.shortest_s) for eye in EYES]
        gestures = [gesture for closing in closings if closing and (gesture := self._weigh(closing))]
        return max(gestures, key=lambda gesture: gesture.confidence, default=None)

    def _remember(self, moment: Moment) -> None:
        if self._recent and 0 < (step_s := moment.t_s - self._recent[-1].t_s) <= self.thresholds.sight.max_frame_gap_s:
            self._frame_s += 0.2 * (step_s - self._frame_s)
        self._recent.append(moment)
        if moment.reading.mesh_age_s == 0:
            self._level_pitch.add(moment.reading.pitch_deg)
        while self._recent[0].t_s < self.undecided_since(moment.t_s) - _BEFORE_S:
            self._recent.popleft()

    def _between(self, start_s: float, end_s: float) -> list[Moment]:
        return [moment for moment in self._recent if start_s <= moment.t_s <= end_s]

    def _weigh(self, closing: Closing) -> Gesture | None:
        eye, start_s, end_s = closing[:3]
        duration_s = end_s - start_s + self._frame_s
        around = self._between(start_s - self.pause_s, end_s + self.pause_s)
        looks_like_it = self._weakest_mark(closing, duration_s) - sum(
            self._other_explanations(closing, duration_s, around)
        )
        if not self._is_noticed(closing, duration_s) or (
            looks_like_it < _DISMISSED_LOG_ODDS and not self._frames_are_missing(closing)
        ):
            return None
        # A poor view lowers the confidence, but is never a reason to dismiss a wink.
        log_odds = looks_like_it - sum(self._poor_view(closing, around))
        return Gesture(start_s, end_s, 0.5 + 0.5 * math.tanh(log_odds / 2), eye)

    def _is_noticed(self, closing: Closing, duration_s: float) -> bool:
        # Most blinks begin or end with one eye a little ahead, so a brief lead must be a large one.
        brief = duration_s < _NOTICED_S * self.thresholds.wink.shortest_s and not self._frames_are_missing(closing)
        if brief and (duration_s < _SHORTEST_NOTICED_S or not closing.gap >= 1.5 * self._profile.gap):
            return False
        return not closing.gap < self._noticed_gap

    def _frames_are_missing(self, closing: Closing) -> bool:
        """If so, the closing may have lasted longer than it seems."""
        times_s = [moment.t_s for moment in self._between(closing.start_s - _BEFORE_S, closing.end_s + _BEFORE_S)]
        steps = (
            pair for pair in itertools.pairwise(times_s) if pair[1] >= closing.start_s and pair[0] <= closing.end_s
        )
        return any(later - earlier > _MISSING_FRAME_S for earlier, later in steps)

    def _weakest_mark(self, closing: Closing, duration_s: float) -> float:
        limits, profile = self.thresholds.wink, self._profile
        levels = profile.left if closing.eye == "left" else profile.right
        # A gap that was lowered for the eye that a player winks with does not hold for the other.
        gap = profile.gap if profile.winks_with in (closing.eye, "either") else max(profile.gap, limits.gap)
        sustained = closing.gap * duration_s - SUSTAINED * gap * limits.shortest_s
        return min(
            _DOUBT_LOG_ODDS if math.isnan(closing.gap) else min((closing.gap - gap) / 0.06, sustained / 0.018),
            (closing.shut - levels.threshold) / 0.04,
            (duration_s - limits.shortest_s) / 0.015,
            max((limits.longest_s - duration_s) / 0.1, _DOUBT_LOG_ODDS),
            _SUREST_LOG_ODDS,
        )

    def _other_explanations(self, closing: Closing, duration_s: float, around: list[Moment]) -> Iterable[float]:
        eye, start_s, end_s = closing[:3]
        # A squint, a laugh or lowered eyes: the lid was already down, or stayed down. So does one that is held shut.
        if duration_s <= self.thresholds.wink.longest_s and not self._overlong:
            before = _least(m.closure.of(eye) for m in self._between(start_s - _BEFORE_S, start_s - 0.05))
            after = _least(m.closure.of(eye) for m in self._between(end_s + 0.05, end_s + _AFTER_S) if m.both_eyes_seen)
            yield 10 * _excess(before, 0.3) + 14 * _excess(after, _REOPENED_SHARE * closing.shut)
        # A blink: the other eye shut too, and this one did not outlast it by much.
        other_shut = 1 - _least(1 - (m.closure.of(eye) - m.closure.lead(eye)) for m in around)
        yield 2 * _excess(other_shut, 0.6) / max(duration_s, 0.15)

    def _poor_view(self, closing: Closing, around: list[Moment]) -> Iterable[float]:
        eye, start_s, end_s = closing[:3]
        # A fast turn of the head smears the eyes, and often carries a blink.
        yaws = [moment.reading.yaw_deg for moment in around]
        yield _excess((max(yaws) - min(yaws)) / (end_s - start_s + 2 * self.pause_s), 40) / 20
        # Nobody is looking at someone who winks at their cards, and lowered lids are hard to read.
        pitch_deg = fmean(moment.reading.pitch_deg for moment in around)
        yield _excess(self._level_pitch.level(prior=pitch_deg) - pitch_deg, 8) / 2
        # The far eye of a head in near profile is a few pixels beside the nose.
        is_far_eye = (eye == "left") == (fmean(yaws) > 0)
        limit_deg = self.thresholds.sight.max_yaw_deg
        yield _excess(abs(fmean(yaws)), limit_deg - 3 if is_far_eye else limit_deg) / 1.5
        # A blink of the far eye is easily missed, which leaves a brief closing of the near one.
        if not is_far_eye and end_s - start_s < _LONGEST_BLINK_S:
            yield _excess(abs(fmean(yaws)), limit_deg - _FAR_EYE_DOUBTFUL_DEG - 3) / 2
        # The eye model was unsure of what it saw.
        nearby = self._between(start_s - _BEFORE_S, end_s + _AFTER_S)
        yield 20 * _excess(median(max(m.reading.left_hidden, m.reading.right_hidden) for m in nearby), 0.15)


def _excess(value: float, limit: float) -> float:
    """0 where the value is unknown."""
    return value - limit if value > limit else 0.0


def _least(values: Iterable[float]) -> float:
    return min((value for value in values if not math.isnan(value)), default=math.nan)
