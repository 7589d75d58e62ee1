"""What the detectors of every kind of signal have in common."""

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
    """Watches one face in one camera for one kind of signal."""

    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        self.eyes, self.thresholds = eyes, thresholds

    def learn(self, sample: Sample) -> None:  # noqa: B027
        """Get to know the face without judging it."""

    @abstractmethod
    def feed(self, sample: Sample) -> list[Gesture]:
        """The gestures that this sample, of a face that was found, has decided."""

    @abstractmethod
    def close(self) -> list[Gesture]:
        """The readings have broken off, so whatever was under way is judged as it stands."""

    @abstractmethod
    def undecided_since(self, t_s: float) -> float:
        """The earliest start that a gesture still to come can have, when `t_s` is the newest sample's time."""

    def can_see(self, sample: Sample) -> bool:
        """Whether a signal would show in this sample. A hidden eye suggests a hand before the face."""
        return sample.both_eyes_seen


class EpisodeDetector(SignalDetector):
    """For a signal that is a stretch of samples that stand out, judged once it is over."""

    pause_s = 0.07
    """Samples that stand out belong together unless a longer pause than this parts them."""
    lookback_s = 0.0
    """How long before its first outstanding sample a gesture may turn out to have begun."""

    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        super().__init__(eyes, thresholds)
        self._episode: list[Sample] = []
        self._stood_out_s = -math.inf
        self._overlong = False
        """Whether this episode is the rest of one that outlasted any signal."""

    @abstractmethod
    def stands_out(self, sample: Sample) -> bool:
        """Whether this may be part of a signal. Called once for each sample in order, so it may learn the face."""

    @abstractmethod
    def judge(self, episode: Sequence[Sample]) -> Gesture | None:
        """The gesture in an episode, which begins and ends with a sample that stood out; None if it holds none."""

    def undecided_since(self, t_s: float) -> float:
        return (self._episode[0].t_s if self._episode else t_s) - self.lookback_s

    def feed(self, sample: Sample) -> list[Gesture]:
        stands_out = self.stands_out(sample)
        paused = not stands_out and sample.t_s - self._stood_out_s > self.pause_s
        too_long = bool(self._episode) and sample.t_s - self.undecided_since(sample.t_s) > LONGEST_SIGNAL_S
        gestures = self.close() if paused or too_long else []
        self._overlong |= too_long and not paused
        if stands_out:
            self._stood_out_s = sample.t_s
        if stands_out or self._episode:
            self._episode.append(sample)
        return gestures

    def close(self) -> list[Gesture]:
        episode, self._episode = [sample for sample in self._episode if sample.t_s <= self._stood_out_s], []
        gesture = self.judge(episode) if episode else None
        overlong, self._overlong = self._overlong, False
        return [gesture.as_doubt() if overlong else gesture] if gesture else []


def sureness(value: float, threshold: float, softness: float) -> float:
    """0.5 at the threshold, and about 0.88 or 0.12 at `softness` above or below it."""
    return 0.5 + 0.5 * math.tanh((value - threshold) / softness)
