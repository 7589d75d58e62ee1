"""The whole table's readings in, the referee's evidence out."""

import math
import threading
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from winkcam.capture.layout import Layout, Lens
from winkcam.game.events import AWAY_S, LONGEST_SIGNAL_S, Away, SeatEvidence, Signal, Watched
from winkcam.vision.reading import FROZEN_CHANGE, FaceId, Reading
from winkcam.vision.seating import Seat
from winkcam.vision.signals.closure import Closure
from winkcam.vision.signals.coverage import Absence
from winkcam.vision.signals.face_watcher import FaceWatcher
from winkcam.vision.signals.history import FaceHistory
from winkcam.vision.table.aim import Aim
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import Thresholds

_CAMERAS_APART_S = 0.15
"""How far two cameras may differ on the same moment."""
_MOST_TWIN_ERROR_S = 0.5
"""Two signals to different players lie further apart than this. With a larger error, one could pass for the other."""
_PATIENCE_S = 1.0
_CHANGING_CHAIRS_S = 4.0
"""Two players who are out of their phones' pictures together for this long may have carried them to other chairs."""


class _Player:
    """One player's views. Hold `lock` to use it."""

    def __init__(self, seat_id: int, views: Sequence[FaceWatcher], start_s: float) -> None:
        self.lock, self.views, self.absence = threading.Lock(), views, Absence(seat_id, start_s)
        self.missing_s = 0.0
        """For how long their cameras have delivered pictures without them."""
        for view in views:
            view.wait_until(start_s)

    @property
    def heard_until_s(self) -> float:
        return min((view.heard_until_s for view in self.views), default=math.inf)

    @property
    def decided_until_s(self) -> float:
        waiting = [signal.earliest_s for view in self.views for signal in view.signals]
        return min([*waiting, *(view.decided_until_s for view in self.views)], default=math.inf)

    def take_signals(self, now_s: float) -> list[Signal[int]]:
        for view in self.views:
            view.wait_until(now_s - view.patience_s)
        return list(_take_signals(self.views))


class Watcher:
    """Judges one seating from `start_s` on. `seats` are all the players in seating order, those out of view too.

    Cameras may feed it side by side; one other thread takes the evidence. `patience_s` says by camera how late a
    reading may come. Watched time is held back until every signal that began in it is out.
    """

    def __init__(
        self,
        seats: Sequence[Seat],
        lenses: Mapping[int, Lens],
        thresholds: Thresholds,
        patience_s: Mapping[int, float] | None = None,
        histories: Mapping[FaceId, FaceHistory] | None = None,
        start_s: float = -math.inf,
    ) -> None:
        self.ignored: Collection[int] = ()
        """The seats whose readings are left out for now, such as those who have left the game."""
        self.reseated: frozenset[int] = frozenset()
        """The seats with phones that may have changed chairs, until `confirm`. A phone does not show where it is."""
        self.unaimed: frozenset[int] = frozenset()
        """The seats whose phones may have been turned, or carried to another chair. The caller keeps it up to date."""
        table, histories = TableMap(seats, lenses), histories or defaultdict(FaceHistory)
        self._players: dict[int, _Player] = {}
        self._faces: dict[FaceId, tuple[FaceWatcher, int]] = {}
        for seat in seats:
            others = [other.id for other in seats if other is not seat]
            for place in seat.places:
                aim = Aim(seat, place.camera, others, table, thresholds.aim)
                late_s = patience_s[place.camera] if patience_s else _PATIENCE_S
                self._faces[place.face_id] = (
                    FaceWatcher(seat, aim, thresholds, late_s, histories[place.face_id]),
                    seat.id,
                )
            self._players[seat.id] = _Player(seat.id, [self._faces[face][0] for face in seat.face_ids], start_s)
        shared = {seat.id for seat in seats for place in seat.places if lenses[place.camera].layout != Layout.SELFIE}
        self._with_phone_only = self._players.keys() - shared
        self._evidence: deque[SeatEvidence] = deque()
        self._newest_s = self._blind_until_s = -math.inf

    def learn(self, reading: Reading) -> None:
        """Get to know a face from a reading that is not judged."""
        if known := self._faces.get(reading.face_id):
            with self._players[known[1]].lock:
                known[0].learn(reading)

    def feed(self, reading: Reading, error_s: float = 0.0) -> None:
        """Judge a reading. `error_s` is how much earlier than its time it may have been taken."""
        if not (known := self._faces.get(reading.face_id)) or known[1] in self.ignored:
            return
        view, player = known[0], self._players[known[1]]
        self._newest_s = max(self._newest_s, reading.t_s)
        with player.lock:
            try:
                view.aim.has_anyone_moved = bool(self.unaimed)
                view.feed(reading, error_s)
                if reading.found and reading.change > FROZEN_CHANGE:
                    player.absence.saw(reading.t_s)
                self._note_missing(player, reading.t_s)
                self._evidence += player.take_signals(reading.t_s)
            except Exception:
                self.distrust()
                raise

    def confirm(self, face: FaceId) -> None:
        """Note that this face's player sits where the seating says."""
        if known := self._faces.get(face):
            self.reseated -= {known[1]}

    def distrust(self) -> None:
        """Leave the time around now unwatched, after an error that may have swallowed a signal."""
        self._blind_until_s = self._newest_s + LONGEST_SIGNAL_S

    def take(self) -> list[SeatEvidence]:
        """Return the signals that have been decided since the last call."""
        taken = [self._evidence.popleft() for _ in range(len(self._evidence))]
        swapped = self.reseated | self._missing_for(AWAY_S)
        if moved := (self.unaimed | swapped if len(swapped) > 1 else self.unaimed):
            taken = [vaguer for item in taken if (vaguer := _widen_targets(item, moved))]
        return [
            replace(item, start_s=max(item.start_s, self._blind_until_s)) if isinstance(item, Watched) else item
            for item in taken
            if not isinstance(item, Watched) or item.end_s > self._blind_until_s
        ]

    def advance(self, now_s: float) -> None:
        """Give up on readings that are overdue, so that the seats of a camera that has stopped are decided too."""
        for player in self._players.values():
            with player.lock:
                try:
                    self._evidence += player.take_signals(now_s)
                except Exception:
                    self.distrust()
                    raise

    def flush(self, now_s: float) -> list[SeatEvidence]:
        """Return all evidence that is decided. A player's watched spans come after their signals and time away."""
        self.advance(now_s)
        for seat_id, player in self._players.items():
            with player.lock:
                heard_s = player.heard_until_s if now_s < math.inf else self._newest_s
                away = player.absence.take(heard_s) if player.views else []
                self._evidence += () if seat_id in self.ignored else away
                until_s = player.decided_until_s
                self._evidence += [span for view in player.views for span in view.coverage.take(until_s)]
        return self.take()

    def finish(self) -> list[SeatEvidence]:
        return self.flush(math.inf)

    def heard_until_s(self, seat_id: int) -> float:
        """Return the time up to which this seat's frames are in, or given up, whatever they show."""
        with self._players[seat_id].lock:
            return self._players[seat_id].heard_until_s

    def decided_until_s(self, seat_id: int) -> float:
        """Return the time before which the next flush completes this seat's evidence."""
        with self._players[seat_id].lock:
            return self._players[seat_id].decided_until_s

    def needs_look(self, seat_id: int) -> bool:
        """Whether that seat's phone was picked up and put down, and nothing vouches for where it points."""
        return any(view.aim.needs_look for view in self._players[seat_id].views)

    def last_found_s(self, seat_id: int) -> float:
        return self._players[seat_id].absence.last_found_s

    def last_readable_s(self, seat_id: int) -> float | None:
        times = (view.last_readable_s for view in self._players[seat_id].views)
        return max((t_s for t_s in times if t_s is not None), default=None)

    def closure(self, seat_id: int) -> Closure | None:
        """Return the newest closure, from the better view."""
        with self._players[seat_id].lock:
            shown = [(view, view.closure) for view in self._players[seat_id].views if view.closure]
            newest_s = max((closure.t_s for _, closure in shown), default=0.0)
            return max(shown, key=lambda pair: pair[0].quality(newest_s - 0.5, newest_s), default=(None, None))[1]

    def _note_missing(self, player: _Player, t_s: float) -> None:
        last_found_s, before_s = player.absence.last_found_s, player.missing_s
        player.missing_s = t_s - last_found_s if last_found_s > -math.inf else 0.0
        if (
            before_s < _CHANGING_CHAIRS_S <= player.missing_s
            and len(together := self._missing_for(_CHANGING_CHAIRS_S)) > 1
        ):
            self.reseated |= together & self._with_phone_only

    def _missing_for(self, least_s: float) -> set[int]:
        players = self._players.items()
        return {seat_id for seat_id, player in players if player.missing_s >= least_s and seat_id not in self.ignored}


def _widen_targets(item: SeatEvidence, moved: frozenset[int]) -> SeatEvidence | None:
    """Return what still holds of that evidence if these seats may be anywhere, and in each other's chairs."""
    if isinstance(item, Away) or not item.targets:
        return item
    if isinstance(item, Watched):
        targets = tuple(seat for seat in item.targets if seat not in moved)
        return replace(item, targets=targets) if targets and item.player not in moved else None
    if item.player in moved:
        return replace(item, targets=(), target_confidence=0.0)
    confidence = (item.target_confidence or 0.0) / (len(moved) if item.targets[0] in moved else 1)
    return replace(item, targets=(*item.targets, *sorted(moved - {*item.targets})), target_confidence=confidence)


def _take_signals(views: Sequence[FaceWatcher]) -> Iterator[Signal[int]]:
    """Yield each of a player's signals once, when every view has passed it."""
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
