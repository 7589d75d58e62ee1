"""One game, live."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from winkcam.capture.frame import Frame
from winkcam.capture.rig import Rig
from winkcam.capture.source import Source
from winkcam.game import Accuse, Event, Game, Move, Review, Signal, Undo, Verdict
from winkcam.game.events import LONGEST_SIGNAL_S, SeatEvidence, Watched, by_colour
from winkcam.game.referee import WATCH_S
from winkcam.play.excerpt import LEAD_IN_S, Excerpt, cut_excerpt
from winkcam.play.health import CameraHealth, HealthNotice, NoticeKind
from winkcam.play.opening import Opened, open_interrupted, open_new
from winkcam.play.recorder_thread import RecorderThread
from winkcam.store import disk
from winkcam.store.faces import FaceStore, StoredFaces
from winkcam.store.folders import free_folder
from winkcam.store.plan import TablePlan, read_plan, write_plan
from winkcam.store.recorder import Recorder
from winkcam.vision.reading import FaceId, Sighting
from winkcam.vision.signals.watcher import Watcher

_SAVE_EVERY_S = 2.0
_POLL_S = 0.1
_AFTERMATH_S = 2.0
_IN_PICTURE_S = 2.0  # longer than a hand takes to pass a face


class LiveSession:
    """Thread-safe. Times are seconds since the session began. Closing it leaves the rig open for the next game.

    Of what it offers, `game` and `excerpt` hold secrets. Nothing else changes when someone signals.
    """

    def __init__(self, rig: Rig, opened: Opened) -> None:
        """Use `start` or `resume`."""
        self.folder, self.plan, self.thresholds = opened.folder, opened.plan, opened.thresholds
        self.game: Game = opened.game
        """Immutable; it is replaced as moves and evidence come in."""
        self.is_recorded = opened.record
        self.ruling_wait_s = 0.8
        """The longest that `wait_caught_up` takes once the frames are in. It must not depend on what they show."""
        self._rig, self._opened, self._journal = rig, opened, opened.journal
        self._watch_seats()
        recorder = Recorder(self.folder if opened.record else None, len(self.plan.places))
        self._recorder = RecorderThread(recorder, lossless=not rig.runs_by_itself)
        self._lock = threading.RLock()
        self._is_closed = False
        self._journal_fault: OSError | None = None
        self._blind_until_s = -math.inf
        self._has_unsaved_moves = False
        self._ended_s = -math.inf if self.game.over else math.inf
        self._found_s: dict[FaceId, float] = {}
        rig.set_cameras(self.plan.cameras)
        rig.hold(self.plan.places, eyes_only=all(player.seat.signal == "wink" for player in self.plan.players))
        self._offset_s = opened.clock_s - rig.now_s()
        self._saved_s = opened.clock_s
        self._health = CameraHealth(opened.clock_s, rig.cameras(), self.plan.players)
        for text in opened.notices:
            self._health.mention(text, opened.clock_s)
        rig.add_listener(self._see)
        rig.add_ticker(self._tick)

    @classmethod
    def start(
        cls, rig: Rig, plan: TablePlan, folder: Path | None = None, *, record: bool = True, clock_s: float = 0.0
    ) -> Self:
        """A new game, by default in a new folder of the user's. Its clock now reads `clock_s`."""
        return cls(rig, open_new(folder or free_folder(), plan, record, clock_s))

    @classmethod
    def resume(cls, rig: Rig, folder: Path, sources: Sequence[Source] = (), *, record: bool = True) -> Self:
        """An interrupted game, before its own cameras or else `sources`. One that was not recorded still is not."""
        return cls(rig, open_interrupted(folder, sources, record))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now_s(self) -> float:
        return round(self._rig.now_s() + self._offset_s, 3)

    def submit(self, move: Move | Undo, *, save: bool = True) -> Game:
        """Make a move, or raise its `IllegalMove`. It outlasts a crash, and with `save` a power cut too.

        A dispute or review without a verdict gets the referee's; call `wait_caught_up` first.
        """
        with self._lock:
            self._flush()
            self._play([self.game.with_verdict(move)])
        if isinstance(move, Accuse | Review):
            self._pin(move.accused, move.t - WATCH_S, move.t)
        self._has_unsaved_moves = True
        if save:
            self.save_moves()
        return self.game

    def save_moves(self) -> None:
        if self._has_unsaved_moves:
            self._has_unsaved_moves = False
            self._save()

    def overrule(self, verdict: Verdict) -> Game:
        """The table replaces the verdict that was just given."""
        with self._lock:
            self._play(self.game.overrule(self.now_s(), verdict))
        self._save()
        return self.game

    def wait_caught_up(self, t_s: float, player: str | None = None) -> bool:
        """Block until `game` holds that colour's evidence, or everyone's, from before that time.

        If it returns False, the rest counts as unwatched. Late frames are waited for as long as their camera's patience
        lasts. The whole of `ruling_wait_s` then follows, so that the delay says nothing of what they showed.
        """
        seats = [seat for seat, colour in self._colours.items() if player in (None, colour)]

        def has_reached(until_s: Callable[[int], float]) -> bool:
            with self._lock:
                self._flush()
                return all(until_s(seat) >= t_s for seat in seats)

        was_late = False
        if self._rig.runs_by_itself:
            while not (self._is_closed or has_reached(self._watcher.heard_until_s)):
                time.sleep(_POLL_S)
                was_late = True
            deadline_s = self.now_s() + self.ruling_wait_s
            while self.now_s() < deadline_s and (was_late or not has_reached(self._watcher.decided_until_s)):
                time.sleep(_POLL_S)
        return has_reached(self._watcher.decided_until_s)

    def excerpt(self, player: str, start_s: float, end_s: float) -> Excerpt:
        """That colour's face and eyes. It decodes video, so keep it off the UI thread.

        Without a recording there are the last 90 s, and the seconds around accusations and around sure signals.
        """
        self._recorder.wait_for(end_s)
        stores: list[FaceStore] = [self._recorder.recorder.recent, StoredFaces(self.folder)]
        return cut_excerpt(stores, self.plan.player(player), start_s, end_s, self.thresholds)

    def notices(self) -> list[HealthNotice]:
        """What is wrong just now, in whole sentences. It is cheap to poll."""
        return [*self._disk_notices(), *self._health.notices(self.now_s(), self._rig.cameras())]

    def unseen(self) -> tuple[str, ...]:
        """The colours in view of a camera whose eyes have not been readable for a good while."""
        return self._health.unseen

    def in_picture(self) -> tuple[str, ...]:
        """The colours whose face a camera has just found, whatever their eyes were doing."""
        since_s = self.now_s() - _IN_PICTURE_S
        return tuple(
            player.colour
            for player in self.plan.players
            if any(self._found_s.get(face_id, -math.inf) >= since_s for face_id in player.seat.face_ids)
        )

    def confirm_chair(self, player: str) -> None:
        """The table says that whoever sits in that colour's chair is that player."""
        for face_id in self.plan.seat_of(player).face_ids:
            self._rig.confirm(*face_id)

    def swap_chairs(self, player: str, other: str) -> None:
        """From now on each of these colours sits in the other's chair. Everyone is unwatched for a moment."""
        with self._lock:
            plan = self.plan.with_chairs_swapped((player, other), self.now_s())
            # First, and it may raise: a game resumed under the old seating would give winks to the wrong players.
            write_plan(self.folder, plan, recorded=self.is_recorded, started=read_plan(self.folder).started)
            self._note(self._watcher.finish)
            self.plan, self._health.players = plan, plan.players
            self._watch_seats()
        for colour in (player, other):
            self.confirm_chair(colour)

    def close(self) -> None:
        self._rig.remove_listener(self._see)
        self._rig.remove_ticker(self._tick)
        with self._lock:
            if self._is_closed:
                return
            self._note(self._watcher.finish)
            self._is_closed = True
            self._journal.close()
        self._recorder.close()
        self._rig.hold(None)
        self._opened.lock.release()

    def _watch_seats(self) -> None:
        self._colours = {player.seat.id: player.colour for player in self.plan.players}
        patience_s = [camera.source.patience_s for camera in self.plan.cameras]
        self._watcher = Watcher(self.plan.seats, self.plan.lenses, self.thresholds, patience_s)

    def _play(self, events: Sequence[Event]) -> None:
        if self._is_closed:
            raise ValueError("the session is closed")
        game = self.game
        for event in events:
            game = game.apply(event)
        self._journal.append(events)
        self.game = game
        self._ended_s = min(self._ended_s, self.now_s()) if game.over else math.inf

    def _see(self, sightings: list[Sighting], frame: Frame) -> None:
        if not sightings or (t_s := sightings[0].reading.t_s + self._offset_s) < self._opened.clock_s:
            return  # From before the game, when faces may have had other numbers.
        if t_s > self._ended_s + LONGEST_SIGNAL_S:  # Until then, a signal from before the end may be under way.
            return
        filmed = {face for colour in self.game.position.playing for face in self.plan.seat_of(colour).face_ids}
        seated = [
            Sighting(reading._replace(t_s=t_s), portrait)
            for reading, portrait in sightings
            if reading.face_id in filmed
        ]
        with self._lock:
            if self._is_closed:
                return
            feed = self._watcher.feed
            self._note(lambda: [evidence for each in seated for evidence in feed(each.reading, frame.error_s)])
        self._found_s.update({each.reading.face_id: t_s for each in seated if each.reading.found})
        if t_s <= self._ended_s:
            self._recorder.add(seated)

    def _flush(self) -> None:
        self._note(lambda: self._watcher.flush(self.now_s()))

    def _note(self, ask_watcher: Callable[[], Sequence[SeatEvidence]]) -> None:
        """Call it under the lock. An error may have swallowed a signal, so the time around it is left unwatched."""
        try:
            if not self._is_closed and (evidence := ask_watcher()):
                self._write(evidence)
        except Exception:
            self._blind_until_s = self.now_s() + LONGEST_SIGNAL_S
            raise

    def _write(self, evidence: Sequence[SeatEvidence]) -> None:
        now_s, blind_until_s = self.now_s(), self._blind_until_s
        signals = [each for each in evidence if isinstance(each, Signal)]
        spans = [
            replace(each, start_s=max(each.start_s, blind_until_s))
            for each in evidence
            if isinstance(each, Watched) and each.end_s > blind_until_s
        ]
        # Signals go first: a crash between two lines must never leave a span without the signal that lies in it.
        ordered: list[SeatEvidence] = [*signals, *spans]
        for event in self._journal.append([by_colour(each, self._colours, now_s) for each in ordered]):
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
            if is_due:
                self._flush()
            in_view = (player for player in self.plan.players if player.seat.places)
            last_readable_s = {player.colour: self._watcher.last_readable_s(player.seat.id) for player in in_view}
        self._health.tick(now_s, last_readable_s, self._rig.cameras())
        self._recorder.tick(now_s)
        if is_due:
            self._saved_s = now_s
            self._save()

    def _save(self) -> None:
        self._journal.sync()
        # Noted here and not as it happens, since it may be a signal's line that the disk refuses first.
        self._journal_fault = self._journal.fault

    def _disk_notices(self) -> list[HealthNotice]:
        if fault := self._journal_fault:
            text = f"The game is not being saved: {disk.describe(fault)}. Until that is mended, no one can be cleared"
        elif fault := self._recorder.recorder.fault:
            text = f"Faces are not being recorded: {disk.describe(fault)}. The referee still watches"
        elif self._recorder.has_failed:
            text = "Some pictures could not be kept, so a dispute may have none to show. The referee still watches"
        else:
            return []
        return [HealthNotice(NoticeKind.DISK, f"{text}.")]
