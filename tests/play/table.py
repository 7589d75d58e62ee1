"""A controller before a scripted camera, on a clock that the test moves."""

from dataclasses import replace

from tests.scripted import PLAN, ScriptedRig
from tests.vision.readings import eyes, facing
from winkcam.game import FORMAT
from winkcam.play import LiveSession
from winkcam.play import commands as do
from winkcam.play.controller import Controller
from winkcam.play.machine import REVEAL_S, STAMP_S
from winkcam.store.resume import find_interrupted
from winkcam.vision.pipeline import Pipeline

HANDS = {"red": (1, 2, 3), "blue": (4, 5, 6), "green": (10, 11, 12), "yellow": (7, 8, 9)}
DEALT = {"cards": 12, "hands": HANDS}
HIDDEN = [(2, 9, 11, {"left_hidden": 1.0, "right_hidden": 1.0})]
"""Green's eyes, for two seconds."""
FAINT = [(2, 9, 9.4, eyes(left=0.7, right=0.48) | facing(0))]
EVERYONE = tuple(PLAN.names)


class ScriptedTable:
    def __init__(self, acts=(), *, phones=(), is_first_game=False, session=None, rig=None, format=FORMAT, **options):
        self.rig, self.clock_s = rig or ScriptedRig(acts), 0.0
        self.session = session or LiveSession.start(Pipeline(self.rig), replace(PLAN, **options), format=format)
        self.controller = Controller(self.session, lambda: self.clock_s, is_first_game=is_first_game)
        self.controller.set_remote(phones)
        self.controller.settle()

    def close(self):
        self.controller.close()
        self.session.close()

    @property
    def view(self):
        return self.controller.table_view()

    @property
    def moves(self):
        return [step.move for step in self.session.game.steps]

    def offered(self, kind, viewer=None):
        view = self.controller.player_view(viewer) if viewer else self.view
        return [choice.command for choice in view.choices if isinstance(choice.command, kind)]

    def send(self, command, sender=None, **options):
        self.controller.send(command, sender, **options).result(60)
        self.controller.settle()

    def wait(self, seconds):
        """Time passes for the show, and not for the cameras."""
        self.clock_s += seconds
        self.controller.settle()

    def call(self, *cards):
        for card in cards:
            self.send(do.CallCard(card), self.view.actor)

    def crash_and_resume(self):
        """Returns the options for `sit`. Closing writes no move, so it leaves what a kill does."""
        self.close()
        (rig := ScriptedRig()).run_to(1)
        session = LiveSession.resume(Pipeline(rig), find_interrupted().folder)
        return {"session": session, "rig": rig, "phones": self.view.remote}

    def accuse(self, accuser, accused, card):
        self.send(do.Buzz(), accuser)
        self.wait(0.3)
        self.send(do.ChooseAccused(accused), accuser)
        self.send(do.ChooseCard(card), accuser)
        self.wait(REVEAL_S + 0.1)

    def catch_green(self, holds=True):
        """Red calls the 12 at 6 s; at 16 s Blue accuses Green."""
        self.send(do.BeginPlay())
        self.rig.run_to(6)
        self.send(do.CallCard(12), "red")
        self.rig.run_to(16)
        self.accuse("blue", "green", 12)
        if not self.view.has_hands:
            self.send(do.ShowCard(holds), "green")
        self.rig.run_to(18)
        return self

    def dispute(self):
        """Green disputes, and the footage, the stamp and the score run their course."""
        self.send(do.DisputeResult(), "green")
        self.wait(11)
        self.wait(STAMP_S)
        return self

    def name_green(self):
        """Red calls the 12 at 6 s, and names Green at 10 s."""
        self.send(do.BeginPlay())
        self.rig.run_to(6)
        self.call(12, 1, 2, 3)
        self.rig.run_to(10)
        self.send(do.NameHolder("green"), "red")
        return self
