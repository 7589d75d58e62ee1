"""The whole table's readings in, the referee's evidence out."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

from winkcam.capture.layout import Lens
from winkcam.game.events import SeatEvidence, Signal
from winkcam.vision.reading import FaceId, Reading
from winkcam.vision.seating import Seat
from winkcam.vision.signals.closure import Closure
from winkcam.vision.signals.face_watcher import FaceWatcher
from winkcam.vision.table.aim import Aim
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import Thresholds

_SPAN_EVERY_S = 5.0
_CAMERAS_APART_S = 0.15
"""How far two cameras may differ on the same moment."""
_MOST_TWIN_ERROR_S = 0.5
"""Two signals to different players lie further apart than this. With a larger error, one could pass for the other."""
_PATIENCE_S = 1.0
"""Where none is given."""
_LEAD_IN_S = 60.0


class Watcher:
    """`seats` are all the players in seating order, those out of view too. Use it from one thread at a time.

    `patience_s` says by camera how late a reading may come. A player's watched time is held back until every signal
    that began in it is out.
    """

    def __init__(
        self, seats: Sequence[Seat], lenses: Sequence[Lens], thresholds: Thresholds, patience_s: Sequence[float] = ()
    ) -> None:
        table = TableMap(seats, lenses)
        self._views: dict[int, list[FaceWatcher]] = {seat.id: [] for seat in seats}
        self._faces: dict[FaceId, tuple[FaceWatcher, int]] = {}
        self._spans_taken_s = dict.fromkeys(self._views, -math.inf)
        for seat in seats:
            others = [other.id for other in seats if other is not seat]
            for place in seat.places:
                aim = Aim(seat, place.camera, others, table, thresholds.aim)
                view = FaceWatcher(seat, aim, thresholds, patience_s[place.camera] if patience_s else _PATIENCE_S)
                self._views[seat.id].append(view)
                self._faces[place.face_id] = (view, seat.id)

    def learn(self, reading: Reading) -> None:
        """Get to know the players' open eyes from readings that are not to be judged."""
        if known := self._faces.get(reading.face_id):
            known[0].learn(reading)

    def feed(self, reading: Reading, error_s: float = 0.0) -> list[SeatEvidence]:
        """A signal as soon as it is decided; watched spans every few seconds. `error_s` is that of the frame's time."""
        if not (known := self._faces.get(reading.face_id)):
            return []
        view, seat_id = known
        view.feed(reading, error_s)
        return self._take(seat_id, reading.t_s, spans=reading.t_s - self._spans_taken_s[seat_id] >= _SPAN_EVERY_S)

    def flush(self, now_s: float) -> list[SeatEvidence]:
        """All that is decided by now. This also closes the seats of a camera that has stopped."""
        return [item for seat_id in self._views for item in self._take(seat_id, now_s, spans=True)]

    def finish(self) -> list[SeatEvidence]:
        return self.flush(math.inf)

    def heard_until_s(self, seat_id: int) -> float:
        """After a flush, this seat's cameras have nothing to add from before this time. It betrays no signal."""
        return min((view.heard_until_s for view in self._views[seat_id]), default=math.inf)

    def decided_until_s(self, seat_id: int) -> float:
        """After a flush, no evidence of this seat that starts before this time is still to come."""
        views = self._views[seat_id]
        waiting = [signal.earliest_s for view in views for signal in view.signals]
        return min([*waiting, *(view.decided_until_s for view in views)], default=math.inf)

    def last_readable_s(self, seat_id: int) -> float | None:
        times = (view.last_readable_s for view in self._views[seat_id])
        return max((t_s for t_s in times if t_s is not None), default=None)

    def closure(self, seat_id: int) -> Closure | None:
        """The newest closure, from the better view."""
        shown = [(view, view.closure) for view in self._views[seat_id] if view.closure]
        newest_s = max((closure.t_s for _, closure in shown), default=0.0)
        return max(shown, key=lambda pair: pair[0].quality(newest_s - 0.5, newest_s), default=(None, None))[1]

    def _take(self, seat_id: int, now_s: float, *, spans: bool) -> list[SeatEvidence]:
        views = self._views[seat_id]
        for view in views:
            view.wait_until(now_s - view.patience_s)
        evidence: list[SeatEvidence] = [*_take_signals(views)]
        if spans:
            self._spans_taken_s[seat_id], until_s = now_s, self.decided_until_s(seat_id)
            evidence += [span for view in views for span in view.coverage.take(until_s)]
        return evidence


def _take_signals(views: Sequence[FaceWatcher]) -> Iterator[Signal[int]]:
    """Of one player's signals, those that every view has had its say on, once each."""
    while waiting := [(signal, view) for view in views for signal in view.signals]:
        first, source = min(waiting, key=lambda pair: pair[0].start_s)
        if any(view.decided_until_s <= first.end_s + _CAMERAS_APART_S for view in views if view is not source):
            return
        twins = {view: signal for signal, view in reversed(waiting) if _are_twins(first, signal)} | {source: first}
        for view, signal in twins.items():
            view.signals.remove(signal)
            view.taken.append(signal)
        ranked = sorted(views, key=lambda view: view.quality(first.start_s, first.end_s), reverse=True)
        signal = next(twins[view] for view in ranked if view in twins)
        if ranked[0] in twins or not _saw_nothing(ranked[0], signal):
            yield signal
        elif signal.is_sure:  # The better view clears up a doubt, and makes a doubt of anything more.
            yield signal.as_doubt()


def _are_twins(first: Signal[int], later: Signal[int]) -> bool:
    return later.start_s <= first.end_s + _CAMERAS_APART_S and max(first.error_s, later.error_s) <= _MOST_TWIN_ERROR_S


def _saw_nothing(view: FaceWatcher, signal: Signal[int]) -> bool:
    start_s, end_s = signal.earliest_s, signal.end_s
    saw_something = any(own.earliest_s <= end_s and start_s <= own.end_s for own in (*view.signals, *view.taken))
    return view.coverage.covers(start_s, end_s) and not saw_something


def judge(
    readings: Iterable[Reading], seats: Sequence[Seat], lenses: Sequence[Lens], thresholds: Thresholds
) -> list[SeatEvidence]:
    """The evidence in stored readings, which are in time order. A look ahead lets a signal at the very start count."""
    watcher, stream = Watcher(seats, lenses, thresholds), iter(readings)
    lead_in: list[Reading] = []
    for reading in stream:
        lead_in.append(reading)
        watcher.learn(reading)
        if reading.t_s - lead_in[0].t_s > _LEAD_IN_S:
            break
    evidence = [item for reading in itertools.chain(lead_in, stream) for item in watcher.feed(reading)]
    return sorted(evidence + watcher.finish(), key=lambda item: item.start_s)
