"""Guests join, leave, change phones and switch cameras, and the laptop is killed, all at any moment."""

import os
import tempfile
from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.evening.night import NAMES, Night
from winkcam.evening import commands as do
from winkcam.evening.roster import Refusal
from winkcam.evening.state import Stage
from winkcam.game import MAX_PLAYERS, IllegalMove
from winkcam.play import commands as play

tokens = st.sampled_from([*NAMES, "Ida", "Jo", "spare", "stranger"])
IN_GAME = (Stage.GAME, Stage.FINALE)
picks = st.integers(0, 9)


class AnyEvening(RuleBasedStateMachine):
    """The model is what each person has said and been told, kept apart from the roster."""

    def __init__(self):
        super().__init__()
        self._home = tempfile.TemporaryDirectory()
        os.environ["WINKCAM_HOME"] = self._home.name
        self.night = Night.open()
        self.seat_of, self.agrees, self.shut_out, self.gone = {}, set(), set(), set()
        self.played, self.ever_played, self.game_id, self.last_phone = set(), set(), None, {}

    def teardown(self):
        self.night.evening.close()
        self._home.cleanup()

    def accepts(self, token, command):
        try:
            self.night.send(token, command)
        except Refusal:
            return False
        return True

    def pick(self, number):
        everyone = self.night.roster.everyone
        return everyone[number % len(everyone)]

    def unseat(self, guest_id):
        for token in [token for token, seat in self.seat_of.items() if seat == guest_id]:
            del self.seat_of[token]
            self.agrees.discard(token)

    def seat(self, token, guest_id):
        self.unseat(guest_id)
        self.seat_of[token] = guest_id
        self.shut_out.discard(token)
        self.gone.discard(guest_id)
        self.last_phone[guest_id] = token

    @initialize(count=st.integers(3, MAX_PLAYERS))
    def gather(self, count):
        for token in NAMES[:count]:
            self.join(token)
            self.answer_camera(token, films=token < "D")

    @rule(token=tokens)
    def join(self, token):
        is_new = token not in self.seat_of
        if self.accepts(token, do.Join(self.night.view.secret, token)) and is_new:
            assert token not in self.shut_out
            guest_id = self.night.phone(token).me.id
            assert guest_id not in self.gone or self.last_phone[guest_id] == token, "a stranger gets a leaver's id"
            self.seat(token, guest_id)

    @rule(token=tokens, films=st.booleans())
    def answer_camera(self, token, films):
        if self.accepts(token, do.AnswerCamera(films=films)):
            (self.agrees.add if films else self.agrees.discard)(token)

    @rule(token=tokens, command=st.sampled_from([do.Leave(), do.WrongSeat()]))
    def leave(self, token, command):
        if self.accepts(token, command) and (seat := self.seat_of.get(token)) is not None:
            if command == do.Leave() and self.night.game and seat in self.played:
                return  # They go when the game is closed.
            self.unseat(seat)
            self.gone |= {seat} if command == do.Leave() else set()

    @precondition(lambda self: self.night.roster.guests)
    @rule(token=tokens, number=picks, allow=st.sampled_from([True, False, None]))
    def ask_for_seat(self, token, number, allow):
        guest = self.pick(number)
        is_free = not (guest.has_phone or guest.in_game or guest.id in self.ever_played or token in self.shut_out)
        if token in self.seat_of or not self.accepts(token, do.AskForSeat(self.night.view.secret, guest.id)):
            return
        if not is_free and allow is not None:
            self.night.obey(do.AnswerRequest(int(self.night.phone(token).title), allow))
        if is_free or allow:
            self.seat(token, guest.id)

    @precondition(lambda self: self.night.roster.guests)
    @rule(number=picks, kind=st.sampled_from([do.Remove, do.ShutOut]))
    def turn_out(self, number, kind):
        guest = self.pick(number)
        token = guest.token_hash
        if self.accepts(None, kind(guest.id)):
            self.unseat(guest.id)
            self.shut_out |= {token} - {None} if kind is do.ShutOut else set()
            self.gone |= {guest.id} if kind is do.Remove else set()

    @rule(number=picks, token=st.none() | tokens)
    def take_a_step(self, number, token):
        night = self.night
        offered = (night.phone(token).choices if night.phone(token) else ()) if token else night.view.choices
        if steps := [each.command for each in offered if each.command != do.Finish()]:
            self.step(token, steps[number % len(steps)])

    @rule()
    def go_on_to_a_game(self):
        for command in (do.Rematch(), do.Start(), do.Play()):
            self.step(None, command)

    def step(self, token, command):
        night = self.night
        game, leavers = night.game, {guest.id for guest in night.roster.guests if guest.is_leaving}
        if isinstance(command, do.AnswerCamera | do.Leave | do.Stay):
            self.accepts(token, command)
        elif self.accepts(token, command) and isinstance(command, do.SendHome):
            self.let_go({command.guest})
        if game and night.game is not game:
            self.let_go(leavers)
        self.note_game()

    def let_go(self, leavers):
        self.gone |= leavers
        for guest_id in leavers:
            self.unseat(guest_id)

    def note_game(self):
        night = self.night
        if night.game and night.game.id != self.game_id:
            seats = [seat.id for seat in night.game.session.plan.seats]
            assert not set(seats) & self.gone, "a leaver is dealt in"
            assert set(seats) == {guest.id for guest in night.roster.guests}, "a guest is left out"
            self.played, self.game_id = set(seats), night.game.id
            self.ever_played |= self.played
            night.evening.offer_highlights(night.game.session.folder, b"a film")

    @precondition(lambda self: self.night.view.stage is Stage.GAME)
    @rule(number=picks, deed=st.sampled_from(["call", "leave", "end"]))
    def play_on(self, number, deed):
        night, colours = self.night, list(self.night.game.controller.names)
        with suppress(IllegalMove):
            night.call_a_card()
            if deed != "call":
                night.move(play.EndGame() if deed == "end" else play.LeaveGame(colours[number % len(colours)]))

    @rule(seconds=st.sampled_from([1, 7]), token=tokens)
    def wait(self, seconds, token):
        self.night.asleep = {token}
        self.night.wait(seconds)
        self.note_game()

    @rule(resumes=st.booleans())
    def kill(self, resumes):
        before = self.night
        secret, was_in_game = before.view.secret, bool(before.game) and before.view.stage is not Stage.FINALE
        leavers = {guest.id for guest in before.roster.guests if guest.is_leaving}
        before.kill()
        night = self.night = Night.open(offers_resume=was_in_game)
        assert night.view.secret == secret
        if was_in_game:
            night.obey(do.Resume() if resumes else do.ToLobby())
        if was_in_game and resumes:
            self.game_id = night.game.id
        else:
            self.let_go(leavers)
        assert bool(night.game) == (was_in_game and resumes)

    @invariant()
    def the_roster_is_true(self):
        roster = self.night.roster
        assert {guest.token_hash: guest.id for guest in roster.everyone if guest.has_phone} == self.seat_of
        assert not self.gone & {guest.id for guest in roster.everyone}
        assert len({guest.colour for guest in roster.guests}) == len(roster.guests) <= MAX_PLAYERS
        assert len({guest.name for guest in roster.everyone}) == len(roster.everyone)
        assert roster.is_full or not roster.queue

    @invariant()
    def each_phone_sees_its_own_seat_and_only_players_see_the_game(self):
        night = self.night
        seated = {token: view for token, view in night.evening.for_phones.views.items() if view.stage != "asking"}
        assert {token: view.me.id for token, view in seated.items()} == self.seat_of
        for view in seated.values():
            assert (view.stage == "game") == (night.view.stage in IN_GAME and view.me.id in self.played)
            assert view.me.id in self.played or not view.has_highlights

    @invariant()
    def a_phone_films_only_while_its_owner_agrees_and_plays(self):
        night, agreed = self.night, {self.seat_of[token] for token in self.agrees}
        filmed = night.evening.for_phones.sources.keys()
        assert filmed <= agreed
        assert not any(night.roster.guest(each).has_left_game for each in filmed)
        assert not (filmed and night.view.stage is Stage.FINALE)
        for token, view in night.evening.for_phones.views.items():
            assert not view.camera or (view.camera.choice == "on") == (token in self.agrees)


TestAnyEvening = AnyEvening.TestCase
TestAnyEvening.settings = settings(settings.default, max_examples=30, stateful_step_count=30)
