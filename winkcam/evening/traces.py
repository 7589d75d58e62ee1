"""The last seconds of each guest's eye closures, and the signals that the referee found in them."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from winkcam.capture.frame import Frame
from winkcam.game.events import Signal
from winkcam.vision.reading import Sighting
from winkcam.vision.seating import Seat
from winkcam.vision.signals.closure import Closure
from winkcam.vision.signals.watcher import Watcher

TRACE_S = 6.0


class Trace(NamedTuple):
    closures: Sequence[Closure]
    signals: Sequence[Signal[int]]


class Traces:
    """Collects the closures. `receive` listens to the rig, so that no frame of a wink is skipped."""

    def __init__(self, watcher: Watcher, seats: Sequence[Seat]) -> None:
        self._watcher = watcher
        self._seat_of = {face: seat.id for seat in seats for face in seat.face_ids}
        self._traces: dict[int, deque[Closure]] = {seat.id: deque() for seat in seats if seat.places}
        self._signals: list[Signal[int]] = []

    def receive(self, sightings: list[Sighting], _: Frame) -> None:
        for seat_id in {self._seat_of[each.face_id] for each, _ in sightings if each.face_id in self._seat_of}:
            trace, closure = self._traces[seat_id], self._watcher.closure(seat_id)
            if closure and (not trace or closure.t_s > trace[-1].t_s):
                trace.append(closure)
                while trace[0].t_s < closure.t_s - TRACE_S:
                    trace.popleft()

    def mark(self, signals: Sequence[Signal[int]]) -> None:
        """Keep these signals, and drop those that have scrolled out of the traces."""
        for signal in signals:
            self._signals = [*(each for each in self._signals if each.end_s > signal.end_s - TRACE_S), signal]

    def by_guest(self) -> dict[int, Trace]:
        return {
            seat_id: Trace(list(closures), [each for each in self._signals if each.player == seat_id])
            for seat_id, closures in self._traces.items()
        }
