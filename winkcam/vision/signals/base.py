"""What the detectors of every kind of signal have in common."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

from winkcam.game.events import HIGHEST_DOUBT
from winkcam.vision.seating import Eye
from winkcam.vision.signals.closure import Sample


class Gesture(NamedTuple):
    start_s: float
    end_s: float
    confidence: float
    eye: Eye | None = None

    def as_doubt(self) -> "Gesture":
        return self._replace(confidence=min(self.confidence, HIGHEST_DOUBT))


class SignalDetector(ABC):
    """Watches one face in one camera for one kind of signal."""

    @abstractmethod
    def feed(self, sample: Sample) -> list[Gesture]:
        """Take a sample of a face that was found, and return the gestures that it decides."""

    @abstractmethod
    def close(self) -> list[Gesture]:
        """Judge whatever is under way as it stands, since the readings have broken off."""

    @abstractmethod
    def undecided_since(self, t_s: float) -> float:
        """Return the earliest start of any gesture still to come. `t_s` is the newest sample's time."""

    def can_see(self, sample: Sample) -> bool:
        """Whether a signal would show in this sample. A hidden eye suggests a hand before the face."""
        return sample.both_eyes_seen


def sureness(value: float, threshold: float, softness: float) -> float:
    """0.5 at the threshold, and about 0.88 or 0.12 at `softness` above or below it."""
    return 0.5 + 0.5 * math.tanh((value - threshold) / softness)
