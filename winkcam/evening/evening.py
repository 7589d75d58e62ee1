"""The one owner of an evening: it takes commands in, moves the stages on, and gives the views out."""

import logging
import queue
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from winkcam.capture.source import Source
from winkcam.errors import InputError
from winkcam.evening import commands as do
from winkcam.evening import lobby, views
from winkcam.evening.games import Games, close_session
from winkcam.evening.looks import Looks
from winkcam.evening.minute_game import MinuteGame
from winkcam.evening.roster import Guest, Refusal
from winkcam.evening.stages import Stages
from winkcam.evening.state import GameInPlay, Highlights, Options, Purpose, Stage, State
from winkcam.evening.stored import LASTS_S, Answer, EveningWriter, restore
from winkcam.evening.try_out import TryOut
from winkcam.evening.views import EveningView, PhoneView, PublicGuest
from winkcam.evening.warm_up import WarmUp
from winkcam.play.awake import KeepAwake
from winkcam.store import disk
from winkcam.store.resume import Interrupted
from winkcam.vision.pipeline import Pipeline

_AWAKE_AFTER_COMMAND_S = 30 * 60.0
"""Outside a game, the laptop may sleep once nobody has done anything for this long."""

_log = logging.getLogger(__name__)


class ForPhones(NamedTuple):
    """All that the phones' server may give out, at one moment."""

    secret: str = ""
    code: str = ""
    views: Mapping[str, PhoneView] = {}
    """By token hash."""
    sources: Mapping[int, Source] = {}
    """By guest id, the phones whose pictures are read."""
    seats: Sequence[tuple[PublicGuest, bool]] = ()
    """Each with whether its phone is here."""
    game: GameInPlay | None = None
    highlights: bytes | None = None
    told_goodbye: frozenset[str] = frozenset()
    """The token hashes of the evening that has ended."""


class Evening:
    """Its owner calls `tick` many times a second. Other threads may use only `send`, `hear_from` and `for_phones`.

    It owns the pipeline's rig, and closes it. With `interrupted`, the table is first asked whether to resume that game.
    """

    def __init__(self, pipeline: Pipeline, options: Options, interrupted: Interrupted | None = None) -> None:
        self.pipeline, self._rig = pipeline, pipeline.rig
        self.on_change: Callable[[], object] = lambda: None
        """Called, on any thread, when what a phone is shown may have changed."""
        self.for_phones = ForPhones()
        state = self.state = State(pipeline, options)
        self._inbox: queue.SimpleQueue[tuple[do.Command, str | None, Future[None] | None]] = queue.SimpleQueue()
        self.stages = Stages(state, deal=lambda: self.games.deal())
        self.games: Games = Games(state, self.stages, self._note_move)
        self._commanded_s, self._active_at = state.now_s, time.time()
        self._awake = KeepAwake(self._must_stay_awake)
        if options.purpose is Purpose.PLAY:
            restore(state, interrupted)
        if interrupted:
            state.interrupt(interrupted)
        else:
            state.roster.end_game(was_played=True)
            self.stages.open_lobby()
        self._writer = EveningWriter(state)
        self.tick()

    def view(self) -> EveningView:
        fault = self._writer.fault if self.state.stage is not Stage.GAME else None  # A game tells of the disk itself.
        unsaved = f"The seats are not being saved: {disk.describe(fault)}." if fault else ""
        return views.evening_view(self.state, self.state.notice or unsaved)

    def obey(self, command: do.Command) -> None:
        """Carry out a command of the table's. If it is refused, the view says why."""
        self._inbox.put((command, None, None))
        self.tick()

    def send(self, command: do.Command, token_hash: str | None = None) -> Future[None]:
        """Queue a phone's command. The future is done once the result is stored and shown, or raises a `Refusal`."""
        future: Future[None] = Future()
        future.set_running_or_notify_cancel()  # A phone that goes away does not take its command back.
        self._inbox.put((command, token_hash, future))
        return future

    def hear_from(self, token_hash: str) -> None:
        """Note that this phone has just called."""
        if token_hash in self.for_phones.views:
            self.state.door.heard_s[token_hash] = self._rig.now_s()

    def offer_highlights(self, folder: Path, video: bytes | None) -> None:
        """Let the players of the game in that folder save this video, or no longer."""
        state = self.state
        game = next((each for each in state.games if each.folder == str(folder.absolute())), None)
        if game and video:
            state.highlights = Highlights(game, video)
        elif state.highlights and state.highlights.game is game:
            state.highlights = None

    def tick(self) -> None:
        state, jobs, answers = self.state, self.state.jobs, list[Answer]()
        state.now_s = self._rig.now_s()
        for guest in state.roster.guests:
            guest.camera_fault = state.camera_fault(guest.id) if guest.films else None
        try:
            jobs.take_results()
            if not jobs.is_holding and time.time() - self._active_at > LASTS_S:
                self._end_idle_evening()
            while not (jobs.is_holding or self._inbox.empty()):
                command, token_hash, future = self._inbox.get()
                refusal = self._attempt(command, token_hash)
                if future:
                    answers.append(Answer(future, refusal, getattr(command, "in_highlights", None) is False))
                elif refusal:
                    state.say(str(refusal))
            if state.game and not jobs.is_holding:
                self.games.follow(state.game)
            elif state.stage in (Stage.LOBBY, Stage.ROUND) and not jobs.is_holding:
                self.stages.follow()
            self._publish()
        finally:
            self._writer.write(answers)

    def settle(self) -> None:
        """Wait until the work on other threads is done, and shown."""
        self.tick()
        while self.state.jobs.is_busy:
            self.state.jobs.wait()
            self.tick()
        if self.state.game and not self.state.is_game_closed:
            self.state.game.controller.settle()
            self.tick()
        self._writer.wait()
        self._publish()

    def close(self) -> None:
        """Close the cameras and any game. The evening stays stored, with its guests and its unfinished game."""
        self.state.jobs.finish_holding()
        if not self.state.game:
            self.stages.save_profiles()
            self.state.jobs.finish_holding()
        self.state.jobs.close()
        self._awake.close()
        if self.state.game:
            close_session(self.state.game)
        self._writer.close()
        self.pipeline.close()
        self._rig.close()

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
        self._commanded_s, self._active_at = self.state.now_s, time.time()
        return None

    def _carry_out(self, command: do.Command, token_hash: str | None) -> None:
        state = self.state
        guest = state.door.guest_of(token_hash) if token_hash else None
        if isinstance(command, do.OwnCommand):
            lobby.obey_phone(state, command, token_hash or "")
        elif token_hash and (guest not in state.roster.guests or not isinstance(command, do.PhoneCommand)):
            raise Refusal("That can only be done on the table’s screen.")
        elif isinstance(command, do.Step | do.Switch | do.SignalCommand):
            self._take_choice(command, guest)
        elif isinstance(command, do.DoorCommand):
            lobby.obey_table(state, command)
        elif state.stage is not Stage.LOBBY:
            raise Refusal("That can only be changed in the lobby.")
        elif isinstance(command, do.LookForWebcams):
            self.stages.list_webcams()
        elif isinstance(command, do.ShowTraces):
            self.stages.watch(is_on=command.is_on, traced=command.is_on)
        else:
            lobby.edit(state, command)
            if state.traces and isinstance(command, do.SetEyes):
                self.stages.watch(is_on=True, traced=True)

    def _take_choice(self, command: do.Step | do.Switch | do.SignalCommand, guest: Guest | None) -> None:
        state, games = self.state, self.games
        offered = [choice.command for choice in views.choices(state, guest)]
        if isinstance(command, do.Switch) and type(command) in map(type, offered):
            lobby.switch(state, command)
        elif command not in offered:
            raise Refusal("That cannot be done just now.")
        elif isinstance(command, do.SignalCommand):
            assert guest  # Only a phone is offered these.
            self.stages.change_signal(guest, command)
        elif isinstance(command, do.Repeat) and isinstance(state.round, Looks):
            state.round.begin()
        elif (game := state.game) is None:
            self._step(command)
        elif isinstance(command, do.LookRound):
            games.begin_looks(game)
        elif isinstance(command, do.Play):
            games.end_looks(game)
        elif isinstance(command, do.CloseGame):
            games.close(game)
        elif isinstance(command, do.Rematch):
            games.leave(game, then=games.rematch)
        elif isinstance(command, do.PlayMinute):
            games.leave(game, then=self.stages.start_minute_game)
        else:
            games.leave(game)

    def _step(self, command: do.Step | do.Switch) -> None:
        state, stages, round_ = self.state, self.stages, self.state.round
        match command:
            case do.Start() | do.Repeat() if round_ is None:
                stages.start(afresh=isinstance(command, do.Repeat) or state.purpose is Purpose.CALIBRATE)
            case do.Start():
                stages.leave_try_out()
            case do.Play():
                stages.play_on()
            case do.Repeat() if isinstance(round_, WarmUp):
                stages.end_practices()
                round_.repeat()
            case do.Repeat() if isinstance(round_, TryOut):
                stages.open_lobby()
            case do.PlayMinute() | do.Repeat():
                stages.start_minute_game()
            case do.Catch() if isinstance(round_, MinuteGame):
                round_.accuse(command.guest)
            case do.SendHome():
                state.roster.remove(state.roster.guest(command.guest))
            case do.ToLobby():
                self.games.drop_interrupted()
                stages.open_lobby()
            case do.Resume() if state.interrupted:
                self.games.resume(state.interrupted)
            case do.Finish():
                stages.enter(Stage.OVER)

    def _end_idle_evening(self) -> None:
        """End an evening that has been left for hours between games. An unfinished game keeps it going."""
        state, self._active_at = self.state, time.time()
        if state.game and state.stage is Stage.FINALE:
            self.games.leave(state.game, state.end_evening)
        elif not (state.game or state.interrupted) and state.stage is not Stage.OVER:
            self.stages.open_lobby()
            state.end_evening()

    def _note_move(self) -> None:
        if self.state.stage is Stage.GAME:
            self._active_at = time.time()
        self.on_change()

    def _must_stay_awake(self) -> bool:
        return self.state.stage is Stage.GAME or self._rig.now_s() < self._commanded_s + _AWAKE_AFTER_COMMAND_S

    def _publish(self) -> None:
        state, door, before = self.state, self.state.door, self.for_phones
        door.open_requests()
        phone_views = views.phone_views(state, {face.camera for face in self.pipeline.doubted})
        sources = {
            guest.id: guest.source
            for guest in state.roster.guests
            if guest.films and (camera := phone_views[guest.token_hash or ""].camera) and camera.is_wanted
            if state.cameras.phone_of(guest) is not None
        }
        seats = [(views.public_guest(state, each), door.is_here(each.token_hash)) for each in state.roster.everyone]
        video, goodbyes = state.highlights.video if state.highlights else None, frozenset(door.told_goodbye)
        self.for_phones = ForPhones(door.secret, door.code, phone_views, sources, seats, state.game, video, goodbyes)
        if (phone_views, door.secret) != (before.views, before.secret):
            self.on_change()
