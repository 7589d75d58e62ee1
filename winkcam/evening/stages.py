"""The evening between games: the lobby, and the rounds that are played without cards."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from winkcam.capture import devices
from winkcam.evening import commands as do
from winkcam.evening import lobby
from winkcam.evening.looks import Looks
from winkcam.evening.minute_game import LEAST_WINKERS, MinuteGame
from winkcam.evening.practice import Practice
from winkcam.evening.roster import Guest
from winkcam.evening.round import Round
from winkcam.evening.state import Purpose, Stage, State
from winkcam.evening.traces import Traces
from winkcam.evening.try_out import TryOut
from winkcam.evening.warm_up import WarmUp, wanted_winks
from winkcam.game import Signal
from winkcam.game.wording import signal_words
from winkcam.setup.camera_choice import save_cameras
from winkcam.setup.profiles import Profile
from winkcam.vision.signals.watcher import Watcher

_TRY_OUT_AFTER_S = 1.0
"""The referee needs this much of a face to know its open eyes."""

_log = logging.getLogger(__name__)


class Stages:
    """Moves the evening from stage to stage. `deal` is called when the guests are ready for a game."""

    def __init__(self, state: State, deal: Callable[[], object]) -> None:
        self.saved_profiles: dict[Path | None, Profile] = {}
        self._state, self._pipeline, self._jobs, self._deal = state, state.pipeline, state.jobs, deal
        self._watcher: Watcher | None = None
        self._is_listing_webcams = self._looks_lead_to_minute = False

    def enter(self, stage: Stage) -> None:
        state, self._looks_lead_to_minute = self._state, False
        self.end_practices()
        for guest in state.roster.guests if stage is Stage.GAME else ():
            guest.is_picking_signal = False
        if isinstance(state.round, WarmUp):
            self.save_profiles()
        state.stage, state.stage_began_s, state.round = stage, state.now_s, None
        state.cameras.has_guessed_faces = False
        state.cameras.faces.forget_pictures()
        if self._watcher:
            self.watch(is_on=False)

    def follow(self) -> None:
        """Follow the faces in the lobby, or move the round on."""
        state, watcher = self._state, self._watcher
        state.cameras.open_cameras()
        self._pipeline.expect(map(state.signal_of, state.roster.guests))
        self._follow_practices()
        signals = [each for each in watcher.flush(state.now_s) if isinstance(each, Signal)] if watcher else []
        if state.traces:
            state.traces.mark(signals)
        if state.round:
            state.round.advance(state.now_s, signals)
            if isinstance(state.round, Looks) and state.round.is_over:
                self._after_looks()
            elif isinstance(state.round, WarmUp) and state.round.wants_to_play:
                go_on = self.open_lobby if wanted_winks(state.roster) else self.start  # Someone may have come since.
                go_on()
        elif not watcher:
            state.cameras.follow_faces(state.settings.signal, admit=not state.has_phones)
            if state.purpose is Purpose.TRY_OUT:
                self._begin_try_out()

    # The lobby

    def open_lobby(self) -> None:
        self.enter(Stage.LOBBY)
        choice, guests = self._state.cameras.choice, self._state.roster.guests
        plays_unfilmed = bool(guests) and not any(guest.had_face for guest in guests)
        if not (self._state.has_phones or plays_unfilmed or choice.cameras or choice.has_looked):
            self.list_webcams(then_use_usual=True)

    def list_webcams(self, *, then_use_usual: bool = False) -> None:
        def listed(webcams: list[devices.Webcam]) -> None:
            state, self._is_listing_webcams = self._state, False
            state.cameras.choice.found_webcams(webcams)
            if then_use_usual and not (state.cameras.choice.cameras or state.has_phones):
                lobby.use_usual_cameras(state)

        if not self._is_listing_webcams:
            self._is_listing_webcams = True
            self._jobs.submit(_list_webcams, listed)

    def watch(self, *, is_on: bool, traced: bool = False) -> None:
        """Start or stop judging the guests' eyes."""
        state, pipeline = self._state, self._pipeline
        seats = state.roster.seats(state.settings.signal)
        if state.traces:
            pipeline.rig.remove_listener(state.traces.receive)
        self._watcher = pipeline.watch(seats, state.thresholds) if is_on else None
        state.traces = Traces(self._watcher, seats) if self._watcher and traced else None
        if state.traces:
            pipeline.rig.add_listener(state.traces.receive)
        if not is_on:
            pipeline.stop_watching()

    def save_profiles(self) -> None:
        """Save what is new about the guests, and the choice of cameras."""
        state, choice = self._state, self._state.cameras.choice

        def save() -> None:
            saved = state.roster.save_profiles(unnamed_too=state.purpose is not Purpose.PLAY)
            self.saved_profiles = self.saved_profiles | {profile.path: profile for profile in saved}
            if choice.problem is None:
                save_cameras(choice.cameras)

        self._jobs.hold_for(save)

    # A guest's own signal

    def change_signal(self, guest: Guest, command: do.SignalCommand) -> None:
        """Open or close the guest's list of signals, or take one up. Before their phone, it is then practised."""
        state, phone = self._state, self._state.cameras.phone_of(guest)
        state.practices.pop(guest, None)
        guest.is_picking_signal = isinstance(command, do.AskForSignals)
        if isinstance(command, do.PickSignal):
            guest.own_signal = None if command.kind == state.settings.signal else command.kind
            state.say(f"{state.roster.short_label(guest)} will {signal_words(command.kind).verb}.")
            if phone is not None and not guest.camera_fault and command.kind != "wink":
                read, submit = partial(self._pipeline.readings_of, phone), self._jobs.submit
                state.practices[guest] = Practice(guest, command.kind, state.now_s, read, submit, state.thresholds)
                guest.is_picking_signal = True
                if guest.facings:  # They may well take the phone in their hand for this.
                    guest.lose_aim()
        if not guest.is_picking_signal:
            guest.take_up_signal(state.signal_of(guest))

    def end_practices(self) -> None:
        """Stop every practice. The next warm-up asks for a signal that is not learned yet."""
        for guest in list(self._state.practices):
            self.change_signal(guest, do.KeepSignal())

    def _follow_practices(self) -> None:
        for guest, practice in list(self._state.practices.items()):
            practice.advance(self._state.now_s)
            if practice.is_over:
                self.change_signal(guest, do.KeepSignal())

    # Rounds

    def start(self, *, afresh: bool = False) -> None:
        """Begin the next thing that a game needs: a round of looks, the warm-up, or the deal."""
        state, roster = self._state, self._state.roster
        self.end_practices()
        self._doubt_aims()
        state.cameras.forget_moved_guests()
        for guest in roster.guests if afresh else ():
            roster.forget_looks(guest)
        if roster.needs_looks:
            self._begin_round(Looks)
        else:
            self._warm_up_or_deal()

    def _doubt_aims(self) -> None:
        """Drop the looks of phones that were off, and after the lobby of all: there nothing notices one being moved."""
        state = self._state
        state.cameras.note_breaks()
        for guest in state.roster.guests:
            if state.stage is Stage.LOBBY and guest.films and guest.facings:
                guest.lose_aim()

    def _after_looks(self) -> None:
        if self._looks_lead_to_minute:
            self._begin_round(MinuteGame)
        elif any(guest.is_picking_signal for guest in self._state.roster.guests):
            self.open_lobby()
        else:
            self._warm_up_or_deal()

    def _warm_up_or_deal(self) -> None:
        if wanted_winks(self._state.roster):
            self._begin_round(WarmUp)
        else:
            self._deal()

    def play_on(self) -> None:
        """Leave a round for the game that it leads to."""
        if self._looks_lead_to_minute:
            self._begin_round(MinuteGame)
        else:
            self._deal()

    def start_minute_game(self) -> None:
        """Begin the one-minute game, after a round of looks if it has targets and a phone may have moved."""
        roster = self._state.roster
        self._doubt_aims()
        if roster.needs_looks and len(roster.guests) > LEAST_WINKERS:
            self._begin_round(Looks)
            self._looks_lead_to_minute = True
        elif len(roster.in_view) >= LEAST_WINKERS:
            self._begin_round(MinuteGame)

    def leave_try_out(self) -> None:
        """Go on to the calibration, by way of the lobby if the profile still needs a name."""
        state = self._state
        state.purpose = Purpose.CALIBRATE
        self.open_lobby()
        if state.roster.in_view and all(guest.name for guest in state.roster.in_view):
            self.start(afresh=True)

    def _begin_round(self, make_round: Callable[[State], Round]) -> None:
        state = self._state
        self.enter(Stage.ROUND)
        state.roster.confirm_all()
        self.watch(is_on=True)
        for guest in state.roster.guests:
            state.cameras.confirm_owner(guest)
        state.round = make_round(state)

    def _begin_try_out(self) -> None:
        """Start the try-out with the largest face that has been visible for a second."""
        state, faces = self._state, self._state.cameras.faces
        seen = [
            (place.size, guest)
            for guest in state.roster.guests
            for place in guest.places
            if faces.is_present(place) and faces.presence(place.face_id).first_s <= state.now_s - _TRY_OUT_AFTER_S
            if guest.films or not state.has_phones
        ]
        if seen:
            _, guest = max(seen, key=lambda pair: pair[0])
            self._begin_round(partial(TryOut, guest))


def _list_webcams() -> list[devices.Webcam]:
    try:
        return devices.list_webcams()
    except Exception:  # Drivers fail in any way.
        _log.exception("The cameras cannot be listed")
        return []
