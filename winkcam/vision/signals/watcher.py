"""The whole table's readings in, the referee's evidence out."""

import itertools
import math
from collections.abc import Iterable, Sequence

from winkcam.capture.layout import Lens
from winkcam.game.events import SeatEvidence, Signal
from winkcam.vision.reading import Reading
from winkcam.vision.seating import Seat
from winkcam.vision.signals.closure import Closure
from winkcam.vision.signals.face_watcher import FaceWatcher
from winkcam.vision.table.aim import Aim
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import Thresholds

_SPAN_EVERY_S = 5.0
_CAMERA_LAG_S = 0.15
"""How far two cameras' clocks may differ on the same moment."""
_LATEST_READING_S = 1.0
"""A camera whose readings are further behind than this has stopped."""
_LEAD_IN_S = 60.0


class _SeatWatcher:
    """Joins the views of one player. Watched time is held back until every signal that began in it is out."""

    def __init__(self, views: list[FaceWatcher]) -> None:
        self.views = views
        self.spans_taken_s = -math.inf

    @property
    def decided_until_s(self) -> float:
        pending = [signal.start_s for view in self.views for signal in view.signals]
        return min([*pending, *(view.decided_until_s for view in self.views)], default=math.inf)

    def take_signals(self) -> list[SeatEvidence]:
        taken: list[SeatEvidence] = []
        while waiting := [(signal, view) for view in self.views for signal in view.signals]:
            first, source = min(waiting, key=lambda pair: pair[0].start_s)
            if any(view.decided_until_s <= first.end_s + _CAMERA_LAG_S for view in self.views if view is not source):
                break
            twins = {view: s for s, view in waiting if view is not source and s.start_s <= first.end_s + _CAMERA_LAG_S}
            twins[source] = first
            for view, signal in twins.items():
                view.signals.remove(signal)
            if joined := self._from_best_view(twins, first.start_s, first.end_s):
                taken.append(joined)
        return taken

    def take_spans(self) -> list[SeatEvidence]:
        self.spans_taken_s = self.decided_until_s
        return [span for view in self.views for span in view.coverage.take(self.spans_taken_s)]

    def _from_best_view(
        self, twins: dict[FaceWatcher, Signal[int]], start_s: float, end_s: float
    ) -> Signal[int] | None:
        ranked = sorted(self.views, key=lambda view: view.quality(start_s, end_s), reverse=True)
        signal = next(twins[view] for view in ranked if view in twins)
        if ranked[0] in twins or not ranked[0].coverage.covers(start_s, end_s):
            return signal
        # The better view saw nothing: that clears up a doubt, and makes a doubt of anything more.
        return signal.as_doubt() if signal.is_sure else None


class Watcher:
    """`seats` are all the players in seating order, those out of view too. Use it from one thread at a time."""

    def __init__(self, seats: Sequence[Seat], lenses: Sequence[Lens], thresholds: Thresholds) -> None:
        table = TableMap(seats, lenses)
        self._seats: dict[int, _SeatWatcher] = {}
        self._views: dict[tuple[int, int], tuple[FaceWatcher, _SeatWatcher]] = {}
        for seat in seats:
            others = [other.id for other in seats if other is not seat]
            self._seats[seat.id] = watcher = _SeatWatcher([])
            for place in seat.places:
                view = FaceWatcher(seat, Aim(seat, place.camera, others, table, thresholds.aim), thresholds)
                watcher.views.append(view)
                self._views[place.camera, place.face] = (view, watcher)

    def learn(self, reading: Reading) -> None:
        """Get to know the players' open eyes from readings that are not to be judged."""
        if known := self._views.get((reading.camera, reading.face)):
            known[0].learn(reading)

    def feed(self, reading: Reading) -> list[SeatEvidence]:
        """A signal as soon as it is over; watched spans every few seconds."""
        if not (known := self._views.get((reading.camera, reading.face))):
            return []
        view, seat = known
        view.feed(reading)
        for other in seat.views:
            other.wait_until(reading.t_s - _LATEST_READING_S)
        evidence = seat.take_signals()
        return evidence + seat.take_spans() if reading.t_s - seat.spans_taken_s >= _SPAN_EVERY_S else evidence

    def flush(self, now_s: float) -> list[SeatEvidence]:
        """All that is decided by now. This also closes the seats of a camera that has stopped."""
        for view, _ in self._views.values():
            view.wait_until(now_s - _LATEST_READING_S)
        return [item for seat in self._seats.values() for item in seat.take_signals() + seat.take_spans()]

    def finish(self) -> list[SeatEvidence]:
        return self.flush(math.inf)

    def decided_until_s(self, seat_id: int) -> float:
        """After a flush, no evidence of this seat that starts before this time is still to come."""
        return self._seats[seat_id].decided_until_s

    def last_readable_s(self, seat_id: int) -> float | None:
        times = (view.last_readable_s for view in self._seats[seat_id].views)
        return max((t_s for t_s in times if t_s is not None), default=None)

    def closure(self, seat_id: int) -> Closure | None:
        """The newest closure, from the better view."""
        shown = [(view, view.closure) for view in self._seats[seat_id].views if view.closure]
        newest_s = max((closure.t_s for _, closure in shown), default=0.0)
        return max(shown, key=lambda pair: pair[0].quality(newest_s - 0.5, newest_s), default=(None, None))[1]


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
