"""Looks for one player's signal, with the guarantee that no calibration or setting makes one vanish."""

from collections import deque

from winkcam.vision.reading import Reading
from winkcam.vision.seating import EyeProfile, Seat
from winkcam.vision.signals import DETECTORS
from winkcam.vision.signals.base import Gesture
from winkcam.vision.signals.closure import ClosureGauge, Sample
from winkcam.vision.thresholds import Thresholds, shipped_thresholds


class _Opinion:
    """What one set of levels and thresholds makes of a face."""

    def __init__(self, kind: str, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        self.gauge = ClosureGauge(eyes, thresholds)
        self.detector = DETECTORS[kind](eyes, thresholds)
        self.gestures: list[Gesture] = []

    def feed(self, reading: Reading) -> Sample:
        moment = self.gauge.measure(reading)
        if reading.found and (gesture := self.detector.feed(moment)):
            self.gestures.append(gesture)
        return moment

    def break_off(self) -> None:
        if gesture := self.detector.close():
            self.gestures.append(gesture)


class Lookout:
    """The player's own thresholds decide. The shipped ones run beside them, and what only they notice is a doubt."""

    def __init__(self, seat: Seat, thresholds: Thresholds) -> None:
        self._own = _Opinion(seat.signal, seat.eyes, thresholds)
        changed = seat.eyes is not None or thresholds != shipped_thresholds()
        self._opinions = [self._own, *([_Opinion(seat.signal, None, shipped_thresholds())] if changed else [])]
        self._reported: deque[Gesture] = deque(maxlen=16)

    def learn(self, reading: Reading) -> Sample:
        own, *_ = [opinion.gauge.measure(reading) for opinion in self._opinions]
        return own

    def feed(self, reading: Reading) -> Sample:
        own, *_ = [opinion.feed(reading) for opinion in self._opinions]
        return own

    def can_see(self, moment: Sample) -> bool:
        return self._own.detector.can_see(moment)

    def break_off(self) -> None:
        """The readings have stopped, so whatever was under way is judged as it stands."""
        for opinion in self._opinions:
            opinion.break_off()

    def take(self, now_s: float) -> list[Gesture]:
        """The gestures that are decided."""
        taken, self._own.gestures = self._own.gestures, []
        self._reported.extend(taken)
        for second in self._opinions[1:]:
            while second.gestures and second.gestures[0].end_s < self._own.detector.undecided_since(now_s):
                gesture = second.gestures.pop(0)
                if not any(own.start_s <= gesture.end_s and gesture.start_s <= own.end_s for own in self._reported):
                    taken.append(gesture.as_doubt())
        return taken

    def undecided_since(self, now_s: float) -> float:
        waiting = [gesture.start_s for opinion in self._opinions for gesture in opinion.gestures]
        return min(waiting + [opinion.detector.undecided_since(now_s) for opinion in self._opinions])
