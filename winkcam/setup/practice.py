"""The practice round: the game's own watcher, with nothing kept secret."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from winkcam.capture.layout import Lens
from winkcam.game.events import Signal
from winkcam.vision.reading import FaceId, Reading
from winkcam.vision.seating import Eye, EyeProfile, Seat
from winkcam.vision.signals.closure import Closure, default_profile
from winkcam.vision.signals.watcher import Watcher
from winkcam.vision.thresholds import Thresholds

TRACE_S = 6.0
_FAINTEST = 0.15
"""Lopsided blinks leave doubts below this, which would only bewilder."""
_VISIBLE_STEP, _LONGEST_STROKE_S = 0.05, 0.19
_LOWEST_THRESHOLD, _HIGHEST_THRESHOLD = 0.15, 0.95


def with_threshold(eyes: EyeProfile | None, eye: Eye, closure: float, thresholds: Thresholds) -> EyeProfile:
    eyes = eyes or default_profile(thresholds)
    threshold = round(min(max(closure, _LOWEST_THRESHOLD), _HIGHEST_THRESHOLD), 2)
    if eye == "left":
        return replace(eyes, left=replace(eyes.left, threshold=threshold))
    return replace(eyes, right=replace(eyes.right, threshold=threshold))


def thinned(trace: Iterable[Closure]) -> list[Closure]:
    """The same line in fewer points: where it runs level, points between two near ones are left out."""
    kept: list[Closure] = []
    for closure in trace:
        if len(kept) > 1 and closure.t_s - kept[-2].t_s < _LONGEST_STROKE_S and _is_level(*kept[-2:], closure):
            kept.pop()
        kept.append(closure)
    return kept


def _is_level(first: Closure, *later: Closure) -> bool:
    """Never where an eye is unseen, since NaN fails the comparison."""
    steps = [step for each in later for step in (each.left - first.left, each.right - first.right)]
    return all(abs(step) < _VISIBLE_STEP for step in steps)


class Practice:
    """`patience_s` says by camera how late a reading may come, as in a game."""

    def __init__(self, lenses: Sequence[Lens], thresholds: Thresholds, patience_s: Sequence[float] = ()) -> None:
        self.traces: dict[int, deque[Closure]] = {}
        self.signals: dict[int, Signal[int]] = {}
        """Each seat's newest."""
        self._lenses, self._thresholds, self._patience_s = lenses, thresholds, patience_s
        self._watcher = Watcher([], lenses, thresholds)
        self._seat_at: dict[FaceId, int] = {}

    def watch(self, seats: Sequence[Seat], lead_in: Iterable[Reading]) -> None:
        """From now on, with these seats' thresholds. `lead_in` teaches it their open eyes."""
        self._watcher = Watcher(seats, self._lenses, self._thresholds, self._patience_s)
        self._seat_at = {place.face_id: seat.id for seat in seats for place in seat.places}
        self.traces = {seat.id: self.traces.get(seat.id, deque()) for seat in seats}
        for reading in lead_in:
            self._watcher.learn(reading)

    def feed(self, readings: Iterable[Reading], now_s: float) -> list[Signal[int]]:
        """Returns the signals that are new."""
        evidence = []
        for reading in readings:
            if (seat_id := self._seat_at.get(reading.face_id)) is not None:
                evidence += self._watcher.feed(reading)
                trace, closure = self.traces[seat_id], self._watcher.closure(seat_id)
                if closure and (not trace or closure.t_s > trace[-1].t_s):
                    trace.append(closure)
        evidence += self._watcher.flush(now_s)
        signals = [item for item in evidence if isinstance(item, Signal) and item.confidence >= _FAINTEST]
        self.signals |= {signal.player: signal for signal in signals}
        for trace in self.traces.values():
            while trace and trace[0].t_s < now_s - TRACE_S:
                trace.popleft()
        return signals
