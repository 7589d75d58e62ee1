"""The evening's games: dealing one, resuming one, keeping the roster in step with it, and closing it."""

import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import msgspec

from winkcam.errors import InputError
from winkcam.evening import lobby
from winkcam.evening.looks import Looks
from winkcam.evening.settings import Settings
from winkcam.evening.stages import Stages
from winkcam.evening.state import GameInPlay, Stage, State
from winkcam.evening.warm_up import wanted_winks
from winkcam.game import FORMAT, End, Game
from winkcam.play import LiveSession
from winkcam.play.commands import OpenMenu
from winkcam.play.controller import Controller
from winkcam.play.flow import Phase
from winkcam.play.opening import Opened, deal, open_interrupted, open_new
from winkcam.replay.library import delete_session
from winkcam.replay.marks import left_out_of
from winkcam.store.folders import close_for_good, free_folder
from winkcam.store.plan import TablePlan
from winkcam.store.resume import Interrupted

_log = logging.getLogger(__name__)


class Games:
    """Sessions are opened and closed on another thread. `on_change` is called, on any, at each move."""

    def __init__(self, state: State, stages: Stages, on_change: Callable[[], object]) -> None:
        self._state, self._jobs, self._stages, self._on_change = state, state.jobs, stages, on_change
        self._followed_plan: TablePlan | None = None
        self._told_controller: object = None
        self._resumed_at: Game | None = None
        """A resumed game calls for a round of looks by itself, unless a move comes first."""

    # Opening

    def deal(self) -> None:
        state, pipeline, roster, settings = self._state, self._state.pipeline, self._state.roster, self._state.settings
        self._stages.open_lobby()  # If the game cannot start, the seats and the warm-up are kept.
        roster.confirm_all()
        state.cameras.note_breaks()
        is_watched, lenses = bool(roster.in_view), pipeline.lenses
        cameras = tuple(replace(camera, lens=lenses[camera.number or 0]) for camera in pipeline.cameras)
        plan = TablePlan(
            roster.players(settings.signal),
            cameras if is_watched else (),
            settings.deck_size(len(roster.guests)) if settings.is_short or settings.hand_size else None,
            settings.rules,
            settings.signal,
            settings.referee_only and is_watched,
        )
        plan = replace(deal(plan) if settings.deals else plan, cameras=pipeline.with_scenes(plan.cameras, plan.places))

        def open_folder() -> Opened | InputError:
            try:
                return open_new(free_folder(state.options.out), plan, settings.record, 0.0, FORMAT)
            except InputError as error:
                return error

        self._jobs.hold_for(open_folder, self._begin)

    def _begin(self, opened: Opened | InputError) -> None:
        roster = self._state.roster
        if isinstance(opened, InputError):
            self._state.say(f"The game cannot start. {opened}")
            return
        self.play(LiveSession(self._state.pipeline, opened))
        for guest in roster.in_view:  # A table that skips the warm-up is not asked again at the rematch.
            guest.introduced_to |= {other.id for other in roster.guests}
        self._stages.save_profiles()

    def resume(self, interrupted: Interrupted) -> None:
        options = self._state.options

        def open_folder() -> tuple[Opened, frozenset[str]]:
            opened = open_interrupted(interrupted.folder, options.sources, options.record)
            return opened, left_out_of(opened.folder)

        self._jobs.hold_for(open_folder, lambda found: self._go_on(*found))

    def _go_on(self, opened: Opened, left_out: frozenset[str]) -> None:
        state, plan, roster = self._state, opened.plan, self._state.roster
        if any(guest.is_carried_over for guest in roster.guests):
            hand_size = plan.cards and plan.cards // len(plan.players)
            state.settings = Settings(bool(plan.hands), plan.rules, plan.signal, plan.referee_only, False, hand_size)
            if state.has_phones and not any(guest.has_phone for guest in roster.guests if guest.in_game):
                state.say("The list of phones is lost. Choose Menu › Phones, scan again, and tap your name.")
            for guest in roster.guests:
                guest.is_carried_over = False
                guest.in_highlights &= not (guest.in_game and guest.colour in left_out)
        lobby.change_settings(state, msgspec.structs.replace(state.settings, record=opened.record))
        state.interrupted = None
        state.cameras.choice.restore(plan.cameras)
        self._take_over(LiveSession(state.pipeline, opened))
        self._resumed_at = opened.game

    def drop_interrupted(self) -> None:
        """Give that game up for good. Of an earlier evening's guests, only those whose page is still open stay."""
        state, roster = self._state, self._state.roster
        if (interrupted := state.interrupted) is None:
            return
        self._jobs.hold_for(partial(close_for_good, interrupted.folder))
        state.interrupted = None
        roster.end_game(was_played=False)
        if carried_over := [guest for guest in roster.guests if guest.is_carried_over]:
            state.games = []
            for guest in carried_over:
                guest.is_carried_over = guest.has_played = False
                if not state.door.is_here(guest.token_hash):
                    state.door.told_goodbye.add(guest.token_hash or "")
                    roster.remove(guest)
            state.has_phones = False
            if state.options.phones or any(guest.has_phone for guest in roster.guests):
                state.open_to_phones()

    def play(self, session: LiveSession) -> None:
        """Take over a new session on this pipeline, whose seats are numbered by their guests' ids."""
        self._state.add_game(session.folder, session.plan)
        self._take_over(session)

    def _take_over(self, session: LiveSession) -> None:
        state = self._state
        self._stages.enter(Stage.GAME)
        controller = Controller(session, is_first_game=len(state.games) == 1)
        game = state.game = GameInPlay(secrets.token_hex(4), session, controller, state.games[-1])
        game.controller.subscribe(partial(self._note_move, game))
        state.is_game_closed, self._told_controller, self._resumed_at = False, None, None
        self._note_move(game)
        self.follow(game)

    # In play

    def _note_move(self, game: GameInPlay) -> None:
        """Runs on the controller's thread, so that the tally has the result before a screen draws the finale."""
        game.record.note_result(game.controller.table_view().game)
        self._on_change()

    def follow(self, game: GameInPlay) -> None:
        state, view = self._state, game.controller.table_view()
        if game.session.plan is not self._followed_plan:
            self._followed_plan = game.session.plan
            state.roster.follow_plan(game.session.plan, game.record.players)
        for guest in state.roster.players_in_game:
            if guest.has_left_game != (has_left := view.game.position.player(guest.colour).has_left):
                guest.has_left_game = guest.is_leaving = has_left
        if state.round is None:
            self._follow_aims(game)
        if isinstance(state.round, Looks):
            state.round.advance(state.now_s, ())
            if state.round.is_over:
                self.end_looks(game)
        elif self._resumed_at and self._resumed_at.last is game.session.game.last and state.can_look_round:
            self.begin_looks(game)
        elif (stage := Stage.FINALE if view.phase is Phase.OVER else Stage.GAME) is not state.stage:
            self._stages.enter(stage)
            if stage is Stage.FINALE:
                self._begin_finale(game)
        self._tell_controller(game)

    def _follow_aims(self, game: GameInPlay) -> None:
        """Keep the roster and the session agreed on whose phone may point elsewhere than it did."""
        for guest in self._state.roster.players_in_game:
            if guest.needs_looks:
                game.session.doubt_aim(guest.colour)
            elif guest.colour in game.session.unaimed:
                guest.lose_aim()

    def _begin_finale(self, game: GameInPlay) -> None:
        state, doubted = self._state, game.session.reseated
        state.highlights = None
        for guest in state.roster.everyone:
            if guest.in_game and guest.colour in doubted:
                state.roster.forget_looks_at(guest)
            guest.rest_camera()

    def _tell_controller(self, game: GameInPlay) -> None:
        state, door, players = self._state, self._state.door, self._state.roster.players_in_game
        here = {guest.colour for guest in players if door.is_here(guest.token_hash)}
        away = {guest.colour for guest in players if guest.has_phone} - here
        with_camera = [guest for guest in players if state.cameras.phone_of(guest) is not None]
        cameras_off = {guest.colour for guest in with_camera if not guest.films}
        host = door.host.colour if door.host and door.host.in_game else None
        if (here, away, cameras_off, host) != self._told_controller:
            self._told_controller = (here, away, cameras_off, host)
            game.controller.set_remote(here, away)
            game.controller.set_cameras_off(cameras_off)
            game.controller.set_host(host)

    def begin_looks(self, game: GameInPlay) -> None:
        self._resumed_at = None
        self._stages.enter(Stage.ROUND)
        self._state.round = Looks(self._state)
        game.controller.send(OpenMenu(is_open=True))  # The turn timer waits.

    def end_looks(self, game: GameInPlay) -> None:
        """Go back to the game, and give it the seating that the looks showed, if they were finished."""
        state, looks = self._state, self._state.round
        self._stages.enter(Stage.GAME)
        game.controller.send(OpenMenu(is_open=False))
        if not (isinstance(looks, Looks) and looks.lookers and looks.has_ended):
            return
        seated = state.roster.players(state.settings.signal)
        seats = {each.colour: each.seat for each in seated if each.colour in game.record.players}

        def reseat() -> None:
            with suppress(OSError):  # The game tells of the disk, and its aims stay in doubt.
                game.session.reseat(seats, looks.begins_s)

        self._jobs.hold_for(reseat)

    # Closing

    def close(self, game: GameInPlay, then: Callable[[], object] = lambda: None) -> None:
        """Finish writing the session, which waits for the last of its video."""

        def closed(_: None) -> None:
            self.follow(game)  # A phone may have made a move meanwhile.
            self._state.is_game_closed = True
            then()

        self._jobs.hold_for(partial(close_session, game), closed)

    def leave(self, game: GameInPlay, then: Callable[[], object] = lambda: None) -> None:
        """Close the game, and go to the lobby."""
        state = self._state

        def closed() -> None:
            was_played = game.session.game.last is not None
            if not was_played:
                state.games.remove(game.record)
                self._jobs.hold_for(partial(_delete, game))
            elif not game.session.game.over:
                self._jobs.hold_for(partial(close_for_good, game.session.folder))
            state.game = None
            state.roster.end_game(was_played=was_played)
            self._stages.open_lobby()
            state.cameras.open_cameras()
            then()

        self.close(game, closed)

    def rematch(self) -> None:
        """Go on to the next game, unless someone has to decide something in the lobby."""
        state, roster = self._state, self._state.roster
        latecomers = [guest for guest in roster.guests if guest.has_phone and not guest.has_played]
        # A guest whose phone is away may have gone home.
        is_undecided = bool(state.door.away) or any(guest.camera == "unasked" for guest in latecomers)
        if not (state.missing_guests or is_undecided or wanted_winks(roster)):
            self._stages.start()


def close_session(game: GameInPlay) -> None:
    """Close a game's controller and session. One whose last page has been shown is not resumed."""
    session = game.session
    try:
        game.controller.close()
        if session.plan.referee_only and not session.game.over:  # It has no position to come back to.
            session.submit(End(session.now_s()))
        if game.controller.table_view().phase is Phase.OVER and session.game.has_open_dispute:
            close_for_good(session.folder)
        session.close()
    except Exception:  # Nothing that is wrong with the last game may stop the next.
        _log.exception("A session could not be closed")


def _delete(game: GameInPlay) -> None:
    with suppress(InputError):
        delete_session(game.session.folder)
