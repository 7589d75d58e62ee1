"""What every kind of signal has in common: a stretch of moments that stands out, judged once it is over."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from winkcam.game.events import HIGHEST_DOUBT, LONGEST_SIGNAL_S
from winkcam.vision.seating import Eye, EyeProfile
from winkcam.vision.signals.closure import Sample
from winkcam.vision.thresholds import Thresholds


class Gesture(NamedTuple):
    start_s: float
    end_s: float
    confidence: float
    eye: Eye | None = None

    def as_doubt(self) -> "Gesture":
        return self._replace(confidence=min(self.confidence, HIGHEST_DOUBT))


class SignalDetector(ABC):
    """Watches one face in one camera for one kind of signal. A kind defines `stands_out` and `judge`."""

    pause_s = 0.07
    """Moments that stand out belong together unless a longer pause than this parts them."""
    lookback_s = 0.0
    """How long before its first outstanding moment a gesture may turn out to have begun."""

    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        self.eyes, self.thresholds = eyes, thresholds
        self._episode: list[Sample] = []
        self._stood_out_s = -math.inf
        self._overlong = False
        """Whether this episode is the rest of one that outlasted any signal."""

    @abstractmethod
    def stands_out(self, moment: Sample) -> bool:
        """Whether this may be part of a signal. Called once for each moment in order, so it may learn the face."""

    @abstractmethod
    def judge(self, episode: Sequence[Sample]) -> Gesture | None:
        """The gesture in an episode, which begins and ends with a moment that stood out; None if it holds none."""

    def can_see(self, moment: Sample) -> bool:
        """Whether a signal would show in this moment. A hidden eye suggests a hand before the face."""
        return moment.both_eyes_seen

    def undecided_since(self, t_s: float) -> float:
        """The earliest start that a gesture still to come can have, when `t_s` is the newest moment's time."""
        return (self._episode[0].t_s if self._episode else t_s) - self.lookback_s

    def feed(self, moment: Sample) -> Gesture | None:
        stands_out = self.stands_out(moment)
        paused = not stands_out and moment.t_s - self._stood_out_s > self.pause_s
        too_long = bool(self._episode) and moment.t_s - self.undecided_since(moment.t_s) > LONGEST_SIGNAL_S
        gesture = self.close() if paused or too_long else None
        self._overlong |= too_long and not paused
        if stands_out:
            self._stood_out_s = moment.t_s
        if stands_out or self._episode:
            self._episode.append(moment)
        return gesture

    def close(self) -> Gesture | None:
        """Judge what there is: the episode is over, or the readings have broken off."""
        episode, self._episode = [moment for moment in self._episode if moment.t_s <= self._stood_out_s], []
        gesture = self.judge(episode) if episode else None
        overlong, self._overlong = self._overlong, False
        return gesture.as_doubt() if gesture and overlong else gesture


def sureness(value: float, threshold: float, softness: float) -> float:
    """0.5 at the threshold, and about 0.88 or 0.12 at `softness` above or below it."""
    return 0.5 + 0.5 * math.tanh((value - threshold) / softness)
