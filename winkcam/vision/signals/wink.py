"""A wink: one lid shuts and reopens while the other stays clearly more open."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from winkcam.vision.closure import default_profile
from winkcam.vision.seating import Eye, EyeProfile
from winkcam.vision.signals.base import HIGHEST_DOUBT, Gesture, Moment, SignalDetector, sureness
from winkcam.vision.thresholds import Thresholds

EYES: tuple[Eye, Eye] = ("left", "right")
_NOTICED_SHARE = 0.5
"""This share of the thresholds is enough for a doubt."""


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
    own, other = ((1, 2), (2, 1))[eye == "right"]
    samples = [(m.t_s, m.closure[own], m.closure[own] - m.closure[other]) for m in episode]
    samples = [sample for sample in samples if not math.isnan(sample[1])]
    compared = [sample for sample in samples if not math.isnan(sample[2])]
    if not samples:
        return None
    column = 2 if len(compared) * 3 >= len(samples) else 1
    samples = compared if column == 2 else samples
    windows = [[s for s in samples if abs(s[0] - middle[0]) <= hold_s / 2 + 0.02] for middle in samples]
    best = max(windows, key=lambda window: sum(sample[column] for sample in window))
    peak = fmean(sample[column] for sample in best)
    held = [sample[0] for sample in samples if sample[column] >= peak / 2] or [best[0][0]]
    return Closing(eye, held[0], held[-1], fmean(sample[1] for sample in best), peak if column == 2 else math.nan)


class Wink(SignalDetector):
    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        super().__init__(eyes, thresholds)
        self._profile = profile = eyes or default_profile(thresholds)
        self._noticed_shut = _NOTICED_SHARE * min(profile.left.threshold, profile.right.threshold)
        self._noticed_gap = _NOTICED_SHARE * profile.gap
        self._frame_s = 1 / 30
        self._previous_s = -math.inf

    def stands_out(self, moment: Moment) -> bool:
        if 0 < (step_s := moment.t_s - self._previous_s) <= self.thresholds.sight.max_frame_gap_s:
            self._frame_s += 0.2 * (step_s - self._frame_s)
        self._previous_s = moment.t_s
        _, left, right = moment.closure
        if moment.both_eyes_seen:
            return max(left, right) >= self._noticed_shut and abs(left - right) >= self._noticed_gap
        return left >= 2 * self._noticed_shut or right >= 2 * self._noticed_shut

    def judge(self, episode: Sequence[Moment]) -> Gesture | None:
        closings = [deepest_closing(episode, eye, self.thresholds.wink.shortest_s) for eye in EYES]
        gestures = [self._weigh(closing) for closing in closings if closing]
        return max((gesture for gesture in gestures if gesture), key=lambda gesture: gesture.confidence, default=None)

    def _weigh(self, closing: Closing) -> Gesture | None:
        limits, profile = self.thresholds.wink, self._profile
        duration_s = closing.end_s - closing.start_s + self._frame_s
        if closing.gap < self._noticed_gap or duration_s < 0.08:
            return None
        levels = profile.left if closing.eye == "left" else profile.right
        confidence = min(
            sureness(closing.shut, levels.threshold, 0.12),
            sureness(duration_s, limits.shortest_s, 0.05),
            sureness(-duration_s, -limits.longest_s, 0.4),
            HIGHEST_DOUBT / 2 if math.isnan(closing.gap) else sureness(closing.gap, profile.gap, 0.12),
        )
        return Gesture(closing.start_s, closing.end_s, confidence, closing.eye)
