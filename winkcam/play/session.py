"""One game, live."""

import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Layout
from winkcam.capture.source import Source
from winkcam.game import FORMAT, FORMATS, Accuse, Dispute, Event, Game, Move, Poll, Review, Signal, Undo, Verdict, Vote
from winkcam.game.events import LONGEST_SIGNAL_S, SeatEvidence, Watched, by_colour
from winkcam.game.referee import WATCH_S
from winkcam.play.breaks import Breaks
from winkcam.play.excerpt import LEAD_IN_S, Excerpt, cut_excerpt, frames_of
from winkcam.play.health import CameraHealth, HealthNotice, NoticeKind
from winkcam.play.opening import Opened, open_interrupted, open_new, write_anew
from winkcam.play.recorder_thread import RecorderThread
from winkcam.store import disk
from winkcam.store.face_codec import FaceFrame
from winkcam.store.faces import FaceStore, StoredFaces
from winkcam.store.folders import free_folder
from winkcam.store.plan import TablePlan, write_plan
from winkcam.store.recorder import Recorder
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.reading import FaceId, Sighting
from winkcam.vision.seating import Seat

_SAVE_EVERY_S = 2.0
_AFTERMATH_S = 2.0
_IN_PICTURE_S = 2.0  # longer than a hand takes to pass a face
_MOVED = "{} shows another view than before, so the referee is not using it. Put it back, or set up a new game."
_RESEATED = "{} may have changed chairs."


class LiveSession:
    """A game with its journal, evidence and recording. It is thread-safe; times are seconds since it began.

    Of what it offers, `game`, `excerpt` and `frames` hold secrets. Nothing else changes when someone signals.
    """

    def __init__(self, pipeline: Pipeline, opened: Opened) -> None:
        """Play a folder that has been opened. `start` and `resume` do both, and so wait for the disk."""
        self.folder, self.plan, self.thresholds = opened.folder, opened.plan, opened.thresholds
        self.game: Game = opened.game
        """Immutable; it is replaced as moves and evidence come in."""
        self.is_recorded = opened.record
        self.pipeline, rig = pipeline, pipeline.rig
        self._rig, self._opened, self._journal = rig, opened, opened.journal
        recorder = Recorder(self.folder if opened.record else None, len(self.plan.places))
        self._recorder = RecorderThread(recorder, lossless=not rig.runs_by_itself)
        self._lock = threading.RLock()
        self._is_closed = False
        self._journal_fault: OSError | None = None
        self._has_unsaved_moves = False
        self._ended_s = -math.inf if self.game.over else math.inf
        self._colours = {player.seat.id: player.colour for player in self.plan.players}
        pipeline.set_cameras(self.plan.cameras)
        pipeline.await_scenes(self.plan.cameras, self.plan.places)
        self._offset_s = opened.clock_s - (start_s := rig.now_s())
        self._watcher = self.pipeline.watch(self.plan.seats, self.thresholds, start_s=start_s)
        self._breaks = Breaks(start_s)
        self._phones = {number for number, lens in self.plan.lenses.items() if lens.layout is Layout.SELFIE}
        self._aimed_s = {
            player.colour: -math.inf if opened.is_resumed else start_s
            for player in self.plan.players
            if any(place.camera in self._phones for place in player.seat.places)
        }
        """By colour of a player with a phone, when it was last known where that points."""
        self._ignore_those_done()
        self._saved_s = opened.clock_s
        self._health = CameraHealth(opened.clock_s, rig.cameras(), self.plan.players)
        for text in opened.notices:
            self._health.mention(text, opened.clock_s)
        rig.add_listener(self._breaks.receive)
        rig.add_listener(self._record)
        rig.add_ticker(self._tick)

    @classmethod
    def start(
        cls,
        pipeline: Pipeline,
        plan: TablePlan,
        folder: Path | None = None,
        *,
        record: bool = True,
        clock_s: float = 0.0,
        format: int = FORMAT,
    ) -> Self:
        """Start a game, by default in a new folder of the user's. Its clock now reads `clock_s`."""
        plan = replace(plan, cameras=pipeline.with_scenes(plan.cameras, plan.places))
        return cls(pipeline, open_new(folder or free_folder(), plan, record, clock_s, format))

    @classmethod
    def resume(cls, pipeline: Pipeline, folder: Path, sources: Sequence[Source] = (), *, record: bool = True) -> Self:
        """Resume a game with its own cameras, or else `sources`. One that was not recorded still is not."""
        return cls(pipeline, open_interrupted(folder, sources, record))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now_s(self) -> float:
        return round(self._rig.now_s() + self._offset_s, 3)

    def submit(self, move: Move | Undo, *, save: bool = True) -> Game:
        """Make a move, or raise its `IllegalMove`. It outlasts a crash, and with `save` a power cut too.

        A dispute or review without a verdict gets the referee's; wait for `has_decided` first.
        A dispute that ends in `cannot tell` opens a poll in the same write, so that no crash loses its vote.
        """
        with self._lock:
            self._flush()
            move = self.game.with_verdict(move)
            is_undecided = isinstance(move, Dispute) and move.verdict is Verdict.CANNOT_TELL
            self._play([move, Poll(self.now_s(), is_open=True)] if is_undecided else [move])
        if isinstance(move, Accuse | Review):
            self._pin(move.accused, move.t - WATCH_S, move.t)
        self._has_unsaved_moves = True
        if save:
            self.save_moves()
        return self.game

    def note_voting(self, line: Poll | Vote) -> None:
        with self._lock:
            self._play([line])
        self._has_unsaved_moves = True

    def save_moves(self) -> None:
        if self._has_unsaved_moves:
            self._has_unsaved_moves = False
            self._save()

    def overrule(self, verdict: Verdict) -> Game:
        """Replace the verdict that was just given with the table's."""
        with self._lock:
            self._play(self.game.overrule(self.now_s(), verdict))
        self._save()
        return self.game

    def has_heard(self, t_s: float, player: str | None = None) -> bool:
        """Whether that colour's frames, or everyone's, are in up to that time, or have been given up.

        It does not depend on what they show.
        """
        return self._has_reached(t_s, player, self._watcher.heard_until_s)

    def has_decided(self, t_s: float, player: str | None = None) -> bool:
        """Whether `game` holds all of that colour's evidence, or everyone's, from before that time."""
        with self._lock:
            if is_decided := self._has_reached(t_s, player, self._watcher.decided_until_s):
                self._flush()
            return is_decided

    def excerpt(self, player: str, start_s: float, end_s: float) -> Excerpt:
        """Return that colour's face and eyes. It decodes video, so keep it off the UI thread.

        Without a recording there are the last 90 s, and the seconds around accusations and around sure signals.
        """
        return cut_excerpt(self._stores(), self.plan.player(player), start_s, end_s, self.thresholds)

    def frames(self, player: str, start_s: float, end_s: float) -> Iterator[FaceFrame]:
        """Yield the frames of an `excerpt` one by one."""
        return frames_of(self._stores(), self.plan.player(player), start_s, end_s)

    def _stores(self) -> list[FaceStore]:
        self._recorder.catch_up()
        return [self._recorder.recorder.recent, StoredFaces(self.folder)]

    def notices(self) -> list[HealthNotice]:
        """Return the current warnings, in whole sentences. It is cheap to poll."""
        notices = [*self._disk_notices(), *self._health.notices(self.now_s(), self._rig.cameras())]
        notices += (HealthNotice(NoticeKind.CAMERA, _MOVED.format(each.name)) for each in self.pipeline.moved_cameras())
        doubted = {notice.player for notice in notices if notice.kind is NoticeKind.CHAIR}
        for colour in sorted(self.reseated - doubted):
            notices.append(HealthNotice(NoticeKind.CHAIR, _RESEATED.format(self.plan.names[colour]), colour))
        return notices

    def unseen(self) -> tuple[str, ...]:
        """Return the colours in view of a camera whose eyes have not been readable for a good while."""
        return self._health.unseen

    def in_picture(self) -> tuple[str, ...]:
        """Return the colours whose face a camera has just found, whatever their eyes were doing."""
        since_s = self._rig.now_s() - _IN_PICTURE_S
        return tuple(colour for seat, colour in self._colours.items() if self._watcher.last_found_s(seat) >= since_s)

    def confirm_chair(self, player: str) -> None:
        """Take whoever sits in that colour's chair, and before their phone, for that player."""
        for face_id in self.plan.seat_of(player).face_ids:
            self.pipeline.confirm(face_id)

    def swap_chairs(self, player: str, other: str) -> None:
        """Seat each of these colours in the other's chair. Everyone is unwatched for a moment."""
        with self._lock:
            plan = self.plan.with_chairs_swapped((player, other), self.now_s())
            self._reseat(plan)
            self._watcher.reseated -= {plan.seat_of(player).id, plan.seat_of(other).id}
        for face in (*plan.seat_of(player).face_ids, *plan.seat_of(other).face_ids):
            if face.camera not in self._phones:  # A phone that was left behind keeps its owner.
                self.pipeline.confirm(face)

    def reseat(self, seats: Mapping[str, Seat], measured_s: float) -> None:
        """Take these seats, by colour and clockwise, whose looks were measured from that time on the rig's clock."""
        with self._lock:
            players = tuple(replace(self.plan.player(colour), seat=seat) for colour, seat in seats.items())
            self._reseat(replace(self.plan, players=players))
            self._watcher.reseated = frozenset()
            self._aimed_s = dict.fromkeys(self._aimed_s, measured_s)

    def doubt_aim(self, player: str) -> None:
        """Give that colour's signals no target from now on, since their phone may point elsewhere. See `reseat`."""
        if player in self._aimed_s:
            self._aimed_s[player] = -math.inf

    @property
    def unaimed(self) -> frozenset[str]:
        """The colours whose phone has been off, put down elsewhere, or in doubt since their looks were measured."""
        return frozenset(
            player.colour
            for player in self.plan.players
            if player.colour in self._aimed_s and player.seat.facings
            if self._watcher.needs_look(player.seat.id) or self._was_off(player.seat, self._aimed_s[player.colour])
        )

    @property
    def reseated(self) -> frozenset[str]:
        """The colours that may have changed chairs."""
        return frozenset(self._colours[seat] for seat in self._watcher.reseated)

    def close(self) -> None:
        self._rig.remove_listener(self._breaks.receive)
        self._rig.remove_listener(self._record)
        self._rig.remove_ticker(self._tick)
        with self._lock:
            if self._is_closed:
                return
            self.pipeline.stop_watching()
            self._note(self._watcher.finish)
            self._is_closed = True
            self._journal.close()
        self._recorder.close()
        self._opened.lock.release()

    def _reseat(self, plan: TablePlan) -> None:
        # First, and it may raise: a game resumed under the old seating would give winks to the wrong players.
        write_plan(self.folder, plan, recorded=self.is_recorded, started=self._opened.started)
        self.pipeline.stop_watching(keep_seats=True)
        self._note(self._watcher.finish)
        self.plan, self._health.players, reseated = plan, plan.players, self._watcher.reseated
        self._watcher = self.pipeline.watch(plan.seats, self.thresholds)
        self._watcher.reseated = reseated
        self._ignore_those_done()

    def _was_off(self, seat: Seat, since_s: float) -> bool:
        phones = (place.camera for place in seat.places if place.camera in self._phones)
        return any(self._breaks.ended_s(phone) >= since_s for phone in phones)

    def _has_reached(self, t_s: float, player: str | None, until_s: Callable[[int], float]) -> bool:
        if self._is_closed or not self._rig.runs_by_itself:
            return True
        self._watcher.advance(self._rig.now_s())
        seats = (seat for seat, colour in self._colours.items() if player in (None, colour))
        return all(until_s(seat) + self._offset_s >= t_s for seat in seats)

    def _ignore_those_done(self) -> None:
        """Stop judging and recording those who have left. Judge nobody once the game's last signal must be over."""
        playing = self.game.position.playing
        judged = playing if self.now_s() <= self._ended_s + LONGEST_SIGNAL_S else ()
        self._watcher.ignored = {seat for seat, colour in self._colours.items() if colour not in judged}
        self._filmed = {face for each in self.plan.players if each.colour in playing for face in each.seat.face_ids}

    def _play(self, events: Sequence[Event]) -> None:
        if self._is_closed:
            raise ValueError("the session is closed")
        game = self.game
        for event in events:
            game = game.apply(event)
        self._journal.append([event for event in events if not isinstance(event, FORMATS[game.start.format].lacks)])
        self.game = game
        self._ended_s = min(self._ended_s, self.now_s()) if game.over else math.inf
        self._ignore_those_done()

    def _record(self, sightings: list[Sighting], frame: Frame) -> None:
        if self._opened.clock_s <= (t_s := frame.t_s + self._offset_s) <= self._ended_s:
            seated = (sighting for sighting in sightings if self._is_a_player(sighting.reading.face_id))
            self._recorder.add([Sighting(reading._replace(t_s=t_s), portrait) for reading, portrait in seated])

    def _is_a_player(self, face: FaceId) -> bool:
        """Nobody else has agreed to be recorded."""
        return face in self._filmed and face.face not in self._rig.tracking(face.camera).changed_faces

    def _flush(self) -> None:
        self._note(lambda: self._watcher.flush(self._rig.now_s()))

    def _note(self, ask_watcher: Callable[[], Sequence[SeatEvidence]]) -> None:
        """Write the watcher's evidence to the journal. Call it under the lock."""
        try:
            self._watcher.unaimed = frozenset(self.plan.seat_of(colour).id for colour in self.unaimed)
            if not self._is_closed and (evidence := ask_watcher()):
                self._write(evidence)
        except Exception:
            self._watcher.distrust()
            raise

    def _write(self, evidence: Sequence[SeatEvidence]) -> None:
        now_s, offset_s = self.now_s(), self._offset_s
        # Spans go last: a crash between two lines must never leave a span without the signal that lies in it.
        lines = [
            by_colour(replace(item, start_s=item.start_s + offset_s, end_s=item.end_s + offset_s), self._colours, now_s)
            for item in sorted(evidence, key=lambda item: isinstance(item, Watched))
        ]
        for event in self._journal.append(lines):
            self.game = self.game.apply(event)
            if isinstance(event, Signal) and event.is_sure:
                self._pin(event.player, event.start_s, event.end_s)

    def _pin(self, player: str, start_s: float, end_s: float) -> None:
        for view in self.plan.seat_of(player).face_ids:
            self._recorder.recorder.recent.pin(view, start_s - LEAD_IN_S, end_s + _AFTERMATH_S)

    def _tick(self) -> None:
        now_s = self.now_s()
        is_due = now_s - self._saved_s >= _SAVE_EVERY_S
        with self._lock:
            if self._is_closed:
                return
            self._ignore_those_done()
            if is_due:
                self._flush()
            else:
                self._note(self._watcher.take)
        in_view = (player for player in self.plan.players if player.seat.places)
        last_readable_s = {player.colour: self._watcher.last_readable_s(player.seat.id) for player in in_view}
        self._health.tick(now_s, last_readable_s, self._rig.cameras())
        self._recorder.tick(now_s)
        if is_due:
            self._saved_s = now_s
            self._save()

    def _save(self) -> None:
        self._journal.sync()
        try:
            if not self._journal.path.exists():
                with self._lock:
                    if not (self._is_closed or self._journal.path.exists()):
                        write_anew(self._opened, self.plan)
        except OSError as error:
            self._journal_fault = error
        else:
            # Noted here and not as it happens, since it may be a signal's line that the disk refuses first.
            self._journal_fault = self._journal.fault

    def _disk_notices(self) -> list[HealthNotice]:
        if fault := self._journal_fault:
            text = f"The game is not being saved: {disk.describe(fault)}"
            text += ". Until that is mended, no one can be cleared" if self._journal.fault else ""
        elif fault := self._recorder.recorder.fault:
            text = f"Faces are not being recorded: {disk.describe(fault)}. The referee still watches"
        elif self._recorder.has_failed:
            text = "Some pictures could not be kept, so a dispute may have none to show. The referee still watches"
        else:
            return []
        return [HealthNotice(NoticeKind.DISK, f"{text}.")]
