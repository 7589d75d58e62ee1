"""The one owner of an evening's flow: lobby, warm-up, game, finale, and round again."""

import logging
import queue
import secrets
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from winkcam.capture import devices
from winkcam.capture.layout import Lens
from winkcam.capture.source import Source, SourceKind
from winkcam.errors import InputError
from winkcam.evening import commands as do
from winkcam.evening import lobby, views
from winkcam.evening.cameras import TableCameras
from winkcam.evening.door import Door
from winkcam.evening.friends import last_friends
from winkcam.evening.minute_game import MinuteGame
from winkcam.evening.roster import Guest, Refusal, Roster
from winkcam.evening.scene import Round
from winkcam.evening.settings import Settings
from winkcam.evening.state import GameInPlay, Purpose, Stage, State
from winkcam.evening.stored import EveningWriter, evening_of_game, restore, snapshot, unfinished_evening
from winkcam.evening.traces import Traces
from winkcam.evening.try_out import TryOut
from winkcam.evening.views import EveningView, PhoneView, PublicGuest
from winkcam.evening.warm_up import WarmUp, wanted_winks
from winkcam.game import FORMAT, End, Signal
from winkcam.play import LiveSession
from winkcam.play.awake import KeepAwake
from winkcam.play.controller import Controller
from winkcam.play.dealing import deal
from winkcam.play.flow import Phase
from winkcam.play.series import GameResult
from winkcam.replay.library import delete_session
from winkcam.setup.camera_choice import CameraChoice, save_cameras
from winkcam.setup.profiles import Profile, list_profiles
from winkcam.setup.routine import load_routine, shipped_routine
from winkcam.store import disk
from winkcam.store.folders import PHONES_NAME, free_folder
from winkcam.store.plan import TablePlan
from winkcam.store.resume import Interrupted
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.signals.watcher import Watcher
from winkcam.vision.thresholds import load_thresholds

_AWAKE_AFTER_COMMAND_S = 30 * 60.0
"""Outside a game, the laptop may sleep once nobody has done anything for this long."""
_TRY_OUT_AFTER_S = 1.0
"""The referee needs this much of a face to know its open eyes."""

T = TypeVar("T")
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Options:
    purpose: Purpose = Purpose.PLAY
    phones: bool = False
    sources: Sequence[Source] = ()
    lens: Lens | None = None
    out: Path | None = None
    record: bool = True


class ForPhones(NamedTuple):
    """All that the phones' server may give out, at one moment."""

    secret: str
    code: str
    views: Mapping[str, PhoneView]
    """By token hash."""
    sources: Mapping[int, Source]
    """By guest id, the phones whose pictures are read."""
    seats: Sequence[tuple[PublicGuest, bool]]
    """Each with whether its phone is here."""
    game: GameInPlay | None
    highlights: bytes | None


class Evening:
    """Its owner calls `tick` many times a second. Other threads may use only `send`, `hear_from` and `for_phones`.

    It owns the pipeline's rig, and closes it. With `interrupted`, the table is first asked whether to resume that game.
    """

    def __init__(self, pipeline: Pipeline, options: Options, interrupted: Interrupted | None = None) -> None:
        self.pipeline, self._options, self._rig = pipeline, options, pipeline.rig
        self.address: tuple[str, int] | None = None
        """Where phones are served. The server sets it, and after a crash finds it here again."""
        self.on_change: Callable[[], object] = lambda: None
        """Called, on any thread, when what a phone is shown may have changed."""
        self.saved_profiles: dict[Path | None, Profile] = {}
        thresholds, (profiles, broken_profiles) = load_thresholds(), list_profiles()
        roster = Roster(profiles)
        cameras = TableCameras(pipeline, roster, CameraChoice(options.sources, options.lens), thresholds)
        settings = Settings(deals=options.phones, record=options.record and options.purpose is Purpose.PLAY)
        door = Door(roster, self._rig.now_s)
        self.state = State(options.purpose, roster, door, cameras, thresholds, settings, self._rig.now_s())
        self.state.has_phones, self.state.friends = options.phones, last_friends()
        try:
            self._routine = load_routine()
        except InputError as error:
            self._routine, broken_profiles = shipped_routine(), [error]
        for broken in broken_profiles[:1]:
            self.state.say(f"{InputError(Path(broken.source).name, broken.cause, broken.line)}. It is passed over.")

        self._inbox: queue.SimpleQueue[tuple[do.Command, str | None, Future[None]]] = queue.SimpleQueue()
        self._workers = ThreadPoolExecutor(2, thread_name_prefix="winkcam-evening")
        self._jobs: dict[Future[Any], Callable[[Any], object]] = {}
        self._watcher: Watcher | None = None
        self._followed_plan: TablePlan | None = None
        self._told_controller: object = None
        self._after_closing: Callable[[], object] | None = None
        self._is_listing_webcams = False
        self._commanded_s = self.state.now_s
        self._writer = EveningWriter() if options.purpose is Purpose.PLAY else None
        self._awake = KeepAwake(self._must_stay_awake)
        self.for_phones = ForPhones("", "", {}, {}, (), None, None)
        self._open(interrupted)
        self.tick()

    def view(self) -> EveningView:
        fault = self._writer.fault if self._writer and not self.state.game else None  # A game tells of the disk itself.
        unsaved = f"The seats are not being saved: {disk.describe(fault)}." if fault else ""
        return views.evening_view(self.state, self.state.notice or unsaved)

    def obey(self, command: do.Command) -> None:
        """Carry out a command of the table's. If it is refused, the view says why."""
        if refusal := self._attempt(command, None):
            self.state.say(str(refusal))
        self.tick()

    def send(self, command: do.Command, token_hash: str | None = None) -> Future[None]:
        """Queue a phone's command. The future is done once the result is stored and shown, or raises a `Refusal`."""
        future: Future[None] = Future()
        future.set_running_or_notify_cancel()  # A phone that goes away does not take its command back.
        self._inbox.put((command, token_hash, future))
        return future

    def hear_from(self, token_hash: str) -> None:
        """Note a sign of life."""
        if token_hash in self.for_phones.views:
            self.state.door.heard_s[token_hash] = self._rig.now_s()

    def offer_highlights(self, video: bytes | None) -> None:
        """Let those who played the last game save this video, or none."""
        self.state.highlights = video

    def tick(self) -> None:
        state, answers = self.state, []
        state.now_s = self._rig.now_s()
        while not self._inbox.empty():
            command, token_hash, future = self._inbox.get()
            answers.append((future, self._attempt(command, token_hash)))
        try:
            for job in [job for job in self._jobs if job.done()]:
                self._jobs.pop(job)(job.result())
            if state.game:
                self._follow_game(state.game)
            elif state.stage in (Stage.LOBBY, Stage.ROUND):
                self._follow_table()
            self._publish()
        finally:
            for future, refusal in answers:
                if refusal:
                    future.set_exception(refusal)
                else:
                    future.set_result(None)

    def settle(self) -> None:
        """Wait until the work on other threads is done, and shown."""
        self.tick()
        while self._jobs:
            wait(self._jobs)
            self.tick()
        if self.state.game and not self.state.is_game_closed:
            self.state.game.controller.settle()
            self.tick()

    def close(self) -> None:
        """A game that is not over can be resumed, with its guests. Otherwise the evening is over."""
        state, game = self.state, self.state.game
        self._workers.shutdown()
        self._awake.close()
        if game:
            game.controller.close()
            if game.session.plan.referee_only and not game.session.game.over:  # It has no position to come back to.
                game.session.submit(End(game.session.now_s()))
            game.session.close()
        else:
            self._save_profiles()
        if self._writer:
            # Back to the first screen may have been a slip, so the guests keep their seats then too.
            is_unfinished = state.stage in (Stage.INTERRUPTED, Stage.OVER) or bool(game and not game.session.game.over)
            self._writer.close(is_over=not is_unfinished)
        self.pipeline.close()
        self._rig.close()

    # Opening

    def _open(self, interrupted: Interrupted | None) -> None:
        state, options = self.state, self._options
        tonight = unfinished_evening(options.out) if options.purpose is Purpose.PLAY else None
        if tonight and tonight.has_phones and not (options.phones or options.sources or interrupted):
            tonight = None  # The table has chosen to play without them.
        stored = evening_of_game(interrupted.folder) if interrupted and interrupted.plan else tonight
        self._is_same_evening = bool(stored and tonight and stored.secret == tonight.secret)
        if stored:
            restore(state, stored)
            state.has_phones |= options.phones
            state.settings = msgspec.structs.replace(state.settings, record=state.settings.record and options.record)
            self.pipeline.set_cameras(stored.cameras)  # So that each phone has the number that its facings name.
            self.address = (stored.address, stored.port) if stored.address else None
        for guest in state.roster.everyone:
            if guest.camera == "on" and not self._is_same_evening:  # A yes holds for one evening.
                guest.camera = "unasked"
        if interrupted:
            state.interrupted, state.stage = interrupted, Stage.INTERRUPTED
            for guest in state.roster.guests:
                guest.in_game = interrupted.plan is not None and guest.colour in interrupted.plan.names
        else:
            state.roster.end_game(was_played=True)
            self._open_lobby()

    def _open_lobby(self) -> None:
        self._enter(Stage.LOBBY)
        choice, guests = self.state.cameras.choice, self.state.roster.guests
        plays_unfilmed = bool(guests) and not any(guest.had_face for guest in guests)
        if not (self.state.has_phones or plays_unfilmed or choice.cameras or choice.has_looked):
            self._list_webcams(then_use_usual=True)

    def _list_webcams(self, *, then_use_usual: bool = False) -> None:
        def listed(webcams: list[devices.Webcam]) -> None:
            state, self._is_listing_webcams = self.state, False
            state.cameras.choice.found_webcams(webcams)
            if then_use_usual and not (state.cameras.choice.cameras or state.has_phones):
                lobby.use_usual_cameras(state)

        if not self._is_listing_webcams:
            self._is_listing_webcams = True
            self._submit(_list_webcams, listed)

    # Commands

    def _attempt(self, command: do.Command, token_hash: str | None) -> Refusal | None:
        try:
            self._carry_out(command, token_hash)
        except Refusal as refusal:
            return refusal
        except InputError as error:
            return Refusal(str(error))
        except Exception:
            _log.exception("The evening could not carry out a command")
            return Refusal("Something went wrong on the laptop.")
        self._commanded_s = self.state.now_s
        return None

    def _carry_out(self, command: do.Command, token_hash: str | None) -> None:
        state = self.state
        guest = state.door.guest_of(token_hash) if token_hash else None
        if isinstance(command, do.OwnCommand):
            lobby.obey_phone(state, command, token_hash or "")
            if guest and isinstance(command, do.AnswerCamera) and command.is_me:
                self._confirm_owner(guest)
        elif token_hash and (guest not in state.roster.guests or not isinstance(command, do.PhoneCommand)):
            raise Refusal("That can only be done on the table’s screen.")
        elif isinstance(command, do.Step | do.Switch):
            self._take_choice(command, guest)
        elif isinstance(command, do.DoorCommand):
            lobby.obey_table(state, command)
        elif state.stage is Stage.LOBBY:
            self._edit(command)
        else:
            raise Refusal("That can only be changed in the lobby.")

    def _confirm_owner(self, guest: Guest) -> None:
        number = self.state.cameras.phone_of(guest)
        for face in (face for face in guest.face_ids if face.camera == number):
            self.pipeline.confirm(face)

    def _edit(self, command: do.GuestEdit | do.FaceEdit | do.TableEdit) -> None:
        state = self.state
        if isinstance(command, do.GuestEdit):
            lobby.edit_guest(state, command)
        elif isinstance(command, do.FaceEdit):
            lobby.edit_faces(state, command)
        elif isinstance(command, do.LookForWebcams):
            self._list_webcams()
        elif isinstance(command, do.ShowTraces):
            self._watch(is_on=command.is_on, traced=command.is_on)
        else:
            lobby.edit_table(state, command)
        if state.traces and isinstance(command, do.SetEyes):
            self._watch(is_on=True, traced=True)

    def _take_choice(self, command: do.Step | do.Switch, guest: Guest | None) -> None:
        state = self.state
        offered = [choice.command for choice in views.choices(state, guest)]
        if isinstance(command, do.Switch) and type(command) in map(type, offered):
            lobby.switch(state, command)
        elif command not in offered:
            raise Refusal("That cannot be done just now.")
        elif state.game:
            self._leave_game(state.game, command)
        else:
            self._step(command)

    def _step(self, command: do.Step | do.Switch) -> None:
        state, round_ = self.state, self.state.round
        match command:
            case do.Start() | do.Repeat() if round_ is None:
                self._start(afresh=isinstance(command, do.Repeat) or state.purpose is Purpose.CALIBRATE)
            case do.Start():
                self._leave_try_out()
            case do.Play():
                self._deal()
            case do.Repeat() if isinstance(round_, WarmUp):
                round_.repeat()
            case do.Repeat() if isinstance(round_, TryOut):
                self._open_lobby()
            case do.PlayMinute() | do.Repeat():
                self._begin_round(lambda: MinuteGame(state.roster, state.now_s))
            case do.Catch() if isinstance(round_, MinuteGame):
                round_.accuse(command.guest)
            case do.ToLobby():
                self._drop_interrupted_game()
                self._open_lobby()
            case do.Resume() if state.interrupted:
                self._resume(state.interrupted)
            case do.Finish():
                self._enter(Stage.OVER)

    # Stages

    def _enter(self, stage: Stage) -> None:
        state = self.state
        if isinstance(state.round, WarmUp):
            self._save_profiles()
        state.stage, state.stage_began_s, state.round = stage, state.now_s, None
        state.cameras.has_guessed_faces = False
        state.cameras.faces.forget_pictures()
        if self._watcher:
            self._watch(is_on=False)

    def _watch(self, *, is_on: bool, traced: bool = False) -> None:
        state, seats = self.state, self.state.roster.seats(self.state.settings.signal)
        if state.traces:
            self._rig.remove_listener(state.traces.receive)
        self._watcher = self.pipeline.watch(seats, state.thresholds) if is_on else None
        state.traces = Traces(self._watcher, seats) if self._watcher and traced else None
        if state.traces:
            self._rig.add_listener(state.traces.receive)
        if not is_on:
            self.pipeline.stop_watching()

    def _begin_round(self, make_round: Callable[[], Round]) -> None:
        self._enter(Stage.ROUND)
        self.state.roster.confirm_all()
        self._watch(is_on=True)
        for guest in self.state.roster.guests:
            self._confirm_owner(guest)
        self.state.round = make_round()

    def _leave_try_out(self) -> None:
        """Go on to the calibration, by way of the lobby if the profile still needs a name."""
        self.state.purpose = Purpose.CALIBRATE
        self._open_lobby()
        if self.state.roster.in_view and all(guest.name for guest in self.state.roster.in_view):
            self._start(afresh=True)

    def _start(self, *, afresh: bool) -> None:
        state, roster = self.state, self.state.roster
        state.cameras.forget_moved_guests()
        for guest in roster.guests if afresh else ():
            roster.forget_looks(guest)
        if not wanted_winks(roster):
            self._deal()
            return
        self._begin_round(
            lambda: WarmUp(
                self.pipeline,
                roster,
                state.cameras.faces,
                self._submit,
                routine=self._routine,
                thresholds=state.thresholds,
                signal=state.settings.signal,
                leads_to_game=state.purpose is Purpose.PLAY,
            )
        )

    def _follow_table(self) -> None:
        state, watcher = self.state, self._watcher
        state.cameras.open_cameras()
        evidence = watcher.flush(state.now_s) if watcher else []
        if state.round:
            state.round.advance(state.now_s, [each for each in evidence if isinstance(each, Signal)])
            if isinstance(state.round, WarmUp) and state.round.wants_to_play:
                go_on = self._open_lobby if wanted_winks(state.roster) else self._deal  # Someone may have come since.
                go_on()
        elif not watcher:
            self.pipeline.expect(seat.signal for seat in state.roster.seats(state.settings.signal))
            state.cameras.look(state.settings.signal, admit=not state.has_phones)
            if state.purpose is Purpose.TRY_OUT:
                self._begin_try_out()

    def _begin_try_out(self) -> None:
        """It is for the largest face that has been in view for a moment."""
        state, faces = self.state, self.state.cameras.faces
        seen = [
            (place.size, guest)
            for guest in state.roster.guests
            for place in guest.places
            if faces.is_present(place) and faces.presence(place.face_id).first_s <= state.now_s - _TRY_OUT_AFTER_S
            if guest.films or not state.has_phones
        ]
        if seen:
            _, guest = max(seen, key=lambda pair: pair[0])
            self._begin_round(lambda: TryOut(guest, faces, state.now_s))

    def _save_profiles(self) -> None:
        state = self.state
        try:
            saved = state.roster.save_profiles(unnamed_too=state.purpose is not Purpose.PLAY)
            self.saved_profiles |= {profile.path: profile for profile in saved}
            if state.cameras.choice.problem is None:
                save_cameras(state.cameras.choice.cameras)
        except InputError as error:
            state.say(str(error))

    # Games

    def _deal(self) -> None:
        state, roster, settings = self.state, self.state.roster, self.state.settings
        self._open_lobby()  # If the game cannot start, the seats and the warm-up are kept.
        roster.confirm_all()
        is_watched, lenses = bool(roster.in_view), self.pipeline.lenses
        cameras = tuple(replace(camera, lens=lenses[camera.number or 0]) for camera in self.pipeline.cameras)
        plan = TablePlan(
            roster.players(settings.signal),
            cameras if is_watched else (),
            settings.deck_size(len(roster.guests)) if settings.is_short or settings.hand_size else None,
            settings.rules,
            settings.signal,
            settings.referee_only and is_watched,
        )
        try:
            folder, plan = free_folder(self._options.out), deal(plan) if settings.deals else plan
            self.play(LiveSession.start(self.pipeline, plan, folder, record=settings.record, format=FORMAT))
        except InputError as error:
            state.say(f"The game cannot start. {error}")
            return
        for guest in roster.in_view:  # A table that skips the warm-up is not asked again at the rematch.
            guest.introduced_to |= {other.id for other in roster.guests}
        self._save_profiles()

    def _resume(self, interrupted: Interrupted) -> None:
        state, options = self.state, self._options
        session = LiveSession.resume(self.pipeline, interrupted.folder, options.sources, record=options.record)
        plan, stored = session.plan, evening_of_game(interrupted.folder)
        if stored is None:
            has_phone_cameras = any(camera.source.kind == SourceKind.PHONE for camera in plan.cameras)
            state.has_phones |= has_phone_cameras or (session.folder / PHONES_NAME).exists() or bool(plan.hands)
            if state.has_phones:
                state.say("The list of phones is lost. Choose Menu › Phones, scan again, and tap your name.")
        if stored is None or stored.settings is None:
            hand_size = plan.cards and plan.cards // len(plan.players)
            state.settings = Settings(bool(plan.hands), plan.rules, plan.signal, plan.referee_only, False, hand_size)
        lobby.change_settings(state, msgspec.structs.replace(state.settings, record=session.is_recorded))
        state.interrupted = None
        state.cameras.choice.restore(plan.cameras)
        self.play(session)

    def _drop_interrupted_game(self) -> None:
        """Of an earlier evening's guests, only those whose page is still open are here for a new game."""
        state = self.state
        if state.interrupted:
            state.interrupted = None
            state.roster.end_game(was_played=False)
            for guest in state.roster.everyone:
                if not (self._is_same_evening or state.door.is_here(guest.token_hash)):
                    state.roster.remove(guest)

    def play(self, session: LiveSession) -> None:
        """Take over a session that has been opened on this pipeline. Each guest gets the player of their colour."""
        state = self.state
        self._enter(Stage.GAME)
        state.game = GameInPlay(secrets.token_hex(4), session, Controller(session))
        state.game.controller.subscribe(partial(self._note_game_change, state.game))
        state.highlights, state.is_game_closed, self._told_controller = None, False, None
        self._follow_game(state.game)
        state.left_out = frozenset(
            each.colour for each in state.roster.guests if each.in_game and not each.in_highlights
        )

    def _note_game_change(self, game: GameInPlay) -> None:
        """On the controller's thread, so that the tally has the result before a screen draws the finale."""
        view = game.controller.table_view().game
        result = GameResult(dict(game.controller.names), view.scores, view.credited_winners)
        self.state.series.record(str(game.session.folder), result)
        self.on_change()

    def _follow_game(self, game: GameInPlay) -> None:
        state, door, view = self.state, self.state.door, game.controller.table_view()
        if game.session.plan is not self._followed_plan:
            self._followed_plan = game.session.plan
            state.roster.follow_plan(game.session.plan)
        players = [guest for guest in state.roster.guests if guest.in_game]
        for guest in players:
            guest.has_left_game = view.game.position.player(guest.colour).has_left
            if guest.has_changed_phones and state.stage is Stage.GAME:
                with suppress(OSError):  # Until the disk takes it, the new phone does not film.
                    if state.cameras.phone_of(guest) is not None:
                        game.session.forget_facings(guest.colour)
                    guest.has_changed_phones = False
        stage = Stage.FINALE if view.phase is Phase.OVER else Stage.GAME
        if stage is not state.stage:
            self._enter(stage)

        here = {guest.colour for guest in players if door.is_here(guest.token_hash)}
        cameras_off = {each.colour for each in players if not each.films and state.cameras.phone_of(each) is not None}
        host = door.host.colour if door.host and door.host.in_game else None
        if (here, cameras_off, host) != self._told_controller:
            self._told_controller = (here, cameras_off, host)
            game.controller.set_remote(here)
            game.controller.set_cameras_off(cameras_off)
            game.controller.set_host(host)

    def _leave_game(self, game: GameInPlay, command: do.Step | do.Switch) -> None:
        """The session is closed on another thread, since it waits for the last of its video to be written."""

        def close() -> None:
            try:
                game.controller.close()
                game.session.close()
            except Exception:  # Nothing that is wrong with the last game may stop the next.
                _log.exception("A session could not be closed")

        def go_on(_: None) -> None:
            self._follow_game(game)  # A phone may have made a move meanwhile.
            self.state.is_game_closed, then, self._after_closing = True, self._after_closing, None
            if then:
                then()

        is_closing = self._after_closing is not None
        is_staying = isinstance(command, do.CloseGame)
        self._after_closing = (lambda: None) if is_staying else partial(self._end_game, game, command)
        if not is_closing:
            self._submit(close, go_on)

    def _end_game(self, game: GameInPlay, command: do.Step | do.Switch) -> None:
        state, was_played = self.state, game.session.game.last is not None
        if not was_played:
            with suppress(InputError):
                delete_session(game.session.folder)
        state.game = None
        state.roster.end_game(was_played=was_played)
        self._open_lobby()
        state.cameras.open_cameras()
        latecomers = [guest for guest in state.roster.guests if guest.has_phone and not guest.played_colour]
        # A guest whose phone is away may have gone home.
        is_undecided = bool(state.door.away) or any(guest.camera == "unasked" for guest in latecomers)
        if isinstance(command, do.Rematch) and not (state.missing_guests or is_undecided or wanted_winks(state.roster)):
            self._deal()

    # Storing and showing

    def _submit(self, work: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> Future[T]:
        job = self._workers.submit(work)
        self._jobs[job] = done
        return job

    def _must_stay_awake(self) -> bool:
        return self.state.stage is Stage.GAME or self._rig.now_s() < self._commanded_s + _AWAKE_AFTER_COMMAND_S

    def _publish(self) -> None:
        state, door = self.state, self.state.door
        if self._writer and state.stage is not Stage.INTERRUPTED:
            self._writer.write(snapshot(state, self.pipeline.cameras, self.address, self._options.out), state.now_s)
        door.open_requests()
        phone_views = views.phone_views(state, {face.camera for face in self.pipeline.doubted})
        sources = {
            guest.id: guest.source
            for guest in state.roster.guests
            if guest.films and (camera := phone_views[guest.token_hash or ""].camera) and camera.is_wanted
            if state.cameras.phone_of(guest) is not None
        }
        seats = [(views.public_guest(state, each), door.is_here(each.token_hash)) for each in state.roster.everyone]
        before = self.for_phones
        self.for_phones = ForPhones(door.secret, door.code, phone_views, sources, seats, state.game, state.highlights)
        if (phone_views, door.secret) != (before.views, before.secret):
            self.on_change()


def _list_webcams() -> list[devices.Webcam]:
    try:
        return devices.list_webcams()
    except Exception:  # Drivers fail in any way.
        _log.exception("The cameras cannot be listed")
        return []
