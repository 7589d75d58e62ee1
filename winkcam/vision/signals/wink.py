"""A wink: one lid shuts and reopens while the other stays clearly more open."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from winkcam.vision.closure import Moment, default_profile
from winkcam.vision.seating import Eye, EyeProfile
from winkcam.vision.signals.base import Gesture, SignalDetector
from winkcam.vision.thresholds import Thresholds

EYES: tuple[Eye, Eye] = ("left", "right")
_NOTICED_SHUT, _NOTICED_GAP, _NOTICED_S = 0.7, 0.5, 0.85
"""These shares of the thresholds are enough for a doubt."""
_SHORTEST_NOTICED_S = 0.06
_REOPENED_SHARE = 0.55
_BEFORE_S, _AFTER_S = 0.4, 0.15
_ONE_EYE_LOG_ODDS = -1.5
"""With the other eye unseen, a wink cannot be told from a blink."""
_SUREST_LOG_ODDS = 5.0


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
    held_s = [c.t_s for c in depths if depths[c] >= depth / 2] or [best[0].t_s]
    return Closing(eye, held_s[0], held_s[-1], fmean(c.of(eye) for c in best), depth if has_gap else math.nan)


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
        gestures = [self._weigh(closing) for closing in closings if closing and self._is_noticed(closing)]
        return max(gestures, key=lambda gesture: gesture.confidence, default=None)

    def _remember(self, moment: Moment) -> None:
        if self._recent and 0 < (step_s := moment.t_s - self._recent[-1].t_s) <= self.thresholds.sight.max_frame_gap_s:
            self._frame_s += 0.2 * (step_s - self._frame_s)
        self._recent.append(moment)
        while self._recent[0].t_s < self.undecided_since(moment.t_s) - _BEFORE_S:
            self._recent.popleft()

    def _between(self, start_s: float, end_s: float) -> list[Moment]:
        return [moment for moment in self._recent if start_s <= moment.t_s <= end_s]

    def _duration_s(self, closing: Closing) -> float:
        return closing.end_s - closing.start_s + self._frame_s

    def _is_noticed(self, closing: Closing) -> bool:
        # Most blinks begin or end with one eye a little ahead, so the briefer a lead, the larger it must be.
        brief = self._duration_s(closing) < _NOTICED_S * self.thresholds.wink.shortest_s
        if brief and (self._duration_s(closing) < _SHORTEST_NOTICED_S or not closing.gap >= 1.5 * self._profile.gap):
            return False
        return not closing.gap < self._noticed_gap

    def _weigh(self, closing: Closing) -> Gesture:
        limits, profile, duration_s = self.thresholds.wink, self._profile, self._duration_s(closing)
        levels = profile.left if closing.eye == "left" else profile.right
        # Thresholds that were lowered for the eye that a player winks with do not hold for the other.
        gap = profile.gap if profile.winks_with in (closing.eye, "either") else max(profile.gap, limits.gap)
        weakest_mark = min(
            _ONE_EYE_LOG_ODDS if math.isnan(closing.gap) else (closing.gap - gap) / 0.06,
            (closing.shut - levels.threshold) / 0.04,
            (duration_s - limits.shortest_s) / 0.02,
            (limits.longest_s - duration_s) / 0.1,
            _SUREST_LOG_ODDS,
        )
        log_odds = weakest_mark - sum(self._other_explanations(closing))
        return Gesture(closing.start_s, closing.end_s, 0.5 + 0.5 * math.tanh(log_odds / 2), closing.eye)

    def _other_explanations(self, closing: Closing) -> Iterable[float]:
        eye, start_s, end_s = closing[:3]
        around = self._between(start_s - self.pause_s, end_s + self.pause_s)
        # A squint, a laugh or lowered eyes: the lid was already down, or stayed down.
        yield 10 * _excess(_least(m.closure.of(eye) for m in self._between(start_s - _BEFORE_S, start_s - 0.05)), 0.3)
        yield 10 * _excess(_least(m.closure.of(eye) for m in self._between(end_s + 0.05, end_s + _AFTER_S)), 0.5)
        # A blink: the other eye shut too, and this one did not outlast it by much.
        other_shut = 1 - _least(1 - (m.closure.of(eye) - m.closure.lead(eye)) for m in around)
        yield 2 * _excess(other_shut, 0.6) / max(self._duration_s(closing), 0.15)
        # A fast turn of the head smears the eyes, and often carries a blink.
        yaws = [moment.reading.yaw_deg for moment in around]
        yield _excess((max(yaws) - min(yaws)) / (end_s - start_s + 2 * self.pause_s), 40) / 20
        # The far eye of a head in near profile is a few pixels beside the nose.
        yield _excess(abs(fmean(yaws)), self.thresholds.sight.max_yaw_deg) / 3


def _excess(value: float, limit: float) -> float:
    """0 where the value is unknown."""
    return value - limit if value > limit else 0.0


def _least(values: Iterable[float]) -> float:
    return min((value for value in values if not math.isnan(value)), default=math.nan)
