"""Whole evenings under seeded mishaps, through the real evening, pipeline, journal and referee.

python -m tests.simulation.evenings --seeds 100

A phone's token is its owner's first name. What each person really did, and was told, is kept apart from the product.
"""

import argparse
import math
import os
import random
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import suppress
from itertools import permutations
from pathlib import Path
from unittest.mock import patch

from tests.evening.night import NAMES, Night
from winkcam.evening import commands as do
from winkcam.evening.roster import Refusal
from winkcam.evening.state import Stage
from winkcam.game import IllegalMove, Verdict
from winkcam.game.referee import Question, examine
from winkcam.play import commands as play
from winkcam.play.recorder_thread import RecorderThread
from winkcam.replay.marks import left_out_of

GAMES = (2, 3)
LATE_S = 11
PATIENCE_STEPS = 400


class DimNight(Night):
    """Its phones film at a dim room's rate, which is also quicker to play."""

    fps, step_s = 10, 0.5


class SimulatedEvening:
    def __init__(self, seed):
        self.rng, self.night = random.Random(seed), DimNight.open()
        self.night.room.background = self.rng.choice([0.0, math.nan])
        self.verdicts, self.log = Counter(), []
        self.chairs, self.turned_deg = [], self.night.turned_deg
        self.names, self.objectors, self.agrees = {}, set(), set()
        self.hands, self.colours = {}, {}
        """By session folder, and then by token."""

    def run(self):
        try:
            for _ in range(self.rng.randint(4, 5)):
                self.arrive()
            for _ in range(self.rng.randint(*GAMES)):
                self.reach_a_game()
                for _ in range(self.rng.randint(1, 3)):
                    self.during_a_game()
                    self.reach_a_game()
                    self.wink_and_judge()
                self.reach_a_game()
                self.night.finish_game()
                self.night.squeezed_in.clear()
                for _ in range(self.rng.randint(0, 3)):
                    self.between_games()
        finally:
            self.night.evening.close()
        return self.verdicts

    def maybe(self, *deeds):
        deed = self.rng.choice(deeds)
        self.log.append(deed.__name__)
        deed()
        self.check()

    def during_a_game(self):
        moves = self.lift, self.lift, self.turn, self.turn_slowly, self.squeeze_in, self.swap_in_the_dark
        self.maybe(*moves, self.stall, self.restart, self.object, self.walk_out)

    def between_games(self):
        if self.night.game and self.rng.random() < 0.4:
            self.night.obey(do.ToLobby())
            self.check()
        self.maybe(
            self.turn, self.turn, self.carry_off, self.arrive, self.go_home, self.rename, self.object, self.restart
        )

    # People

    def guest(self, token):
        return self.night.evening.state.door.guest_of(token)

    def someone(self):
        return self.rng.choice([token for token in self.chairs if not self.guest(token).has_left_game])

    def tells(self, token, command):
        """Whether the phone was told that it is done."""
        with suppress(Refusal):
            self.night.send(token, command)
            return True
        return False

    def sit(self, chairs):
        self.chairs = chairs
        self.night.chairs = [self.names[token] for token in chairs]

    def arrive(self):
        """Someone new, or someone who had gone."""
        if len(self.chairs) < 6:
            token = self.rng.choice([each for each in NAMES[:7] if each not in self.chairs])
            self.night.join(token, films=self.rng.random() < 0.85)
            (self.agrees.add if self.guest(token).films else self.agrees.discard)(token)
            self.names[token], place = token, self.rng.randint(0, len(self.chairs))
            self.sit([*self.chairs[:place], token, *self.chairs[place:]])

    def go_home(self):
        if sum(not self.guest(token).is_leaving for token in self.chairs) > 4:
            self.tells(self.someone(), do.Leave())

    def walk_out(self):
        if sum(not self.guest(token).is_leaving for token in self.chairs) > 4:
            self.night.call_a_card()
            self.night.move(play.LeaveGame(self.guest(self.someone()).colour))

    def rename(self):
        if self.tells(token := self.someone(), do.ChangeName(name := f"{token} {self.rng.randrange(99)}")):
            self.names[token] = name
            self.sit(self.chairs)

    def object(self):
        if self.tells(token := self.someone(), do.AnswerCamera(in_highlights=False)):
            self.objectors.add(token)

    # Phones and chairs

    def switch_off(self, token, seconds):
        for place in self.guest(token).places:
            self.night.room.switch_off(place.camera, seconds)

    def turn(self, token=None):
        """The phone is put down again up to a seat's angle aside, while its camera is off."""
        token = token or self.someone()
        self.switch_off(token, seconds := self.rng.uniform(2.3, 4))
        self.turned_deg[self.guest(token).id] = self.rng.uniform(-30, 30)
        self.night.wait(seconds)

    def lift(self):
        """The phone comes close while it films, and is put back as it stood or aside. The wall may be bare."""
        guest, room = self.guest(self.someone()), self.night.room
        faces = [face for face in guest.face_ids if face in room.faces]
        for face in faces:
            room.act(face, 0, 3, {"size": 0.5, "background": math.nan})
        self.night.wait(3)
        if self.rng.random() < 0.5:
            self.turned_deg[guest.id] = self.rng.uniform(-30, 30)
            for face in faces:
                room.faces[face] = room.faces[face]._replace(background=room.faces[face].background + 1)
        self.chat(self.rng.choice([1, 1, 3, 3, 24]))

    def chat(self, looks):
        for _ in range(looks):
            for token in self.chairs:
                other = self.rng.choice([each for each in self.chairs if each != token])
                self.night.look(self.names[token], self.names[other], 0, 1.5)
            self.night.wait(1.5)

    def turn_slowly(self):
        """The picture does not show it. The phone's motion sensors tell, once it has rested for a second."""
        self.turned_deg[self.guest(token := self.someone()).id] = self.rng.uniform(-30, 30)
        self.night.wait(1)
        self.tells(token, do.AnswerCamera(has_turned=True))

    def squeeze_in(self):
        """In a game, someone who is filmed takes their phone to a place between two others."""
        if (
            not self.night.squeezed_in
            and self.guest(token := self.someone()).id in self.night.evening.for_phones.sources
        ):
            self.night.squeezed_in[self.names[token]] = self.rng.randrange(len(self.chairs))
            self.turn(token)

    def carry_off(self):
        """Between games, someone takes their phone to another place at the table."""
        token = self.someone()
        if self.night.game:
            others, place = [each for each in self.chairs if each != token], self.rng.randrange(len(self.chairs))
            self.sit([*others[:place], token, *others[place:]])
            self.turn(token)

    def swap_in_the_dark(self):
        filming = [token for token in self.chairs if self.guest(token).id in self.night.evening.for_phones.sources]
        if len(filming) >= 2 and not self.night.squeezed_in:
            one, other = self.rng.sample(filming, 2)
            self.sit([{one: other, other: one}.get(token, token) for token in self.chairs])
            self.switch_off(other, 2.3)
            self.turn(one)

    def stall(self):
        self.switch_off(self.someone(), self.rng.uniform(1, 6))

    def restart(self):
        """A kill or a signal. Phones are picked up meanwhile."""
        night, game = self.night, self.night.game
        moves = game.session.game.steps if game and not game.session.game.over else None
        night.kill() if self.rng.random() < 0.5 else night.evening.close()
        self.night = DimNight.open(offers_resume=True)
        self.night.chairs, self.night.turned_deg = night.chairs, self.turned_deg
        self.night.squeezed_in, self.night.room.background = night.squeezed_in, night.room.background
        self.turned_deg[self.rng.randrange(6)] = self.rng.uniform(-30, 30)
        self.night.wait(0.5)
        if moves is not None:
            self.night.obey(do.Resume())
            assert self.night.game.session.game.steps == moves, "a move is lost"

    # Games

    def reach_a_game(self):
        """Take whatever way leads on, now and then skipping a round or crashing in it."""
        for _ in range(PATIENCE_STEPS):
            night = self.night
            stage, offered = night.view.stage, [choice.command for choice in night.view.choices]
            self.check()
            if stage is Stage.GAME and not (do.LookRound() in offered and self.rng.random() < 0.5):
                return
            if stage is not Stage.ROUND:
                night.obey(next(each for each in (do.LookRound(), do.Rematch(), do.Start()) if each in offered))
            elif night.view.slide.title == "Nearly" or self.rng.random() < 0.01:
                night.obey(do.Play())
                night.wait(4)  # A wink that was just asked for still comes.
            elif self.rng.random() < 0.005:
                self.maybe(self.restart)
            else:
                night.wait(1)
        raise AssertionError(f"no game begins: {self.night.view.slide.title}")

    def wink_and_judge(self):
        """Some wink at another, and every player is accused of winking at every other, at once or late."""
        night, session = self.night, self.night.game.session
        with suppress(IllegalMove):
            night.call_a_card()
        playing = [token for token in self.chairs if self.guest(token).colour in session.game.position.playing]
        night.wait(0.5)
        called_s, winks = session.now_s(), {}
        for winker in self.rng.sample(playing, 2):
            winks[winker] = self.rng.choice([each for each in playing if each != winker])
            night.wink(self.names[winker], self.names[winks[winker]], after_s=1.2)
        night.wait(3 + LATE_S * (self.rng.random() < 0.15))
        buzz_s = session.now_s()
        night.wait(1)
        session.has_decided(buzz_s)
        for accused, seeker in permutations(playing, 2):
            question = Question(self.guest(accused).colour, self.guest(seeker).colour, "wink", called_s, buzz_s)
            truth = "guilty" if winks.get(accused) == seeker else "innocent"
            verdict = examine(question, session.game.evidence).verdict
            self.verdicts[truth, verdict] += 1
            assert (truth, verdict) not in (("guilty", "clear"), ("innocent", "seen")), (
                f"{accused} at {seeker}: {verdict}"
            )

    def check(self):
        night, shown = self.night, self.night.evening.for_phones
        self.sit([token for token in self.chairs if self.guest(token)])
        assert {token: view.me.name for token, view in shown.views.items()} == {t: self.names[t] for t in self.chairs}
        assert shown.sources.keys() <= {self.guest(token).id for token in self.agrees & {*self.chairs}}, (
            "filmed unasked"
        )
        for token, view in shown.views.items():
            if view.game:
                folder, hand = night.game.session.folder, night.game.session.game.start.hand_of(view.me.colour)
                assert self.hands.setdefault(folder, {}).setdefault(token, hand) == hand, "a hand changes its owner"
                assert list(self.hands[folder].values()).count(hand) == 1, "two phones see one hand"
                self.colours.setdefault(folder, {})[token] = view.me.colour
        for folder, colours in self.colours.items():
            assert left_out_of(folder) == {colours[token] for token in self.objectors & colours.keys()}, "a no is lost"


def play_evening(seed):
    """Returns the count of verdicts by truth, or raises with the deeds that led to a broken invariant."""
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, WINKCAM_HOME=str(Path(home, "home"))):
        evening = SimulatedEvening(seed)
        try:
            # No check looks at a picture, or cuts the power.
            with patch.object(RecorderThread, "add", lambda *_: None), patch.object(os, "fsync", lambda _: None):
                return evening.run()
        except Exception as error:
            error.add_note(f"seed {seed}: {', '.join(evening.log)}")
            raise


def main():
    parser = argparse.ArgumentParser(description="Play seeded evenings. Exits with 1 if an invariant is broken.")
    parser.add_argument("--seeds", type=int, default=100, help="how many")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options, verdicts, outcomes = parser.parse_args(), Counter(), Counter()
    with suppress(KeyboardInterrupt):
        for seed in range(options.first, options.first + options.seeds):
            try:
                verdicts += play_evening(seed)
                outcomes["sound"] += 1
            except Exception:
                traceback.print_exc(limit=-3)
                outcomes["broken"] += 1
    for truth in ("guilty", "innocent"):
        print(f"{truth:10}", *(f"{verdict}: {verdicts[truth, verdict]:<8}" for verdict in Verdict))
    print(f"{outcomes.total():,} evenings, {outcomes['broken']} broken")
    return bool(outcomes["broken"])


if __name__ == "__main__":
    sys.exit(main())
