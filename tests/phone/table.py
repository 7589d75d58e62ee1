"""A real server on loopback before a real evening, at a table whose camera is a script."""

import threading
import time
from contextlib import ExitStack, closing
from dataclasses import replace

from tests.phone.client import PhoneClient
from tests.scripted import PLAN, ScriptedRig
from winkcam.evening import commands as do
from winkcam.evening.evening import Evening
from winkcam.evening.state import Options
from winkcam.evening.stored import evening_file
from winkcam.game import FORMAT
from winkcam.phone.server import Endpoint, PhoneServer
from winkcam.play.session import LiveSession
from winkcam.store.folders import free_folder
from winkcam.store.resume import find_interrupted
from winkcam.vision.pipeline import Pipeline

LOOPBACK = Endpoint("127.0.0.1", 0)
NAMES = ("Anna", "Ben", "Cleo", "Dev")
HANDS = {"red": (1, 2, 3), "blue": (4, 5, 6), "green": (10, 11, 12), "yellow": (7, 8, 9)}


def until(condition, patience_s=90):
    """For what other threads or a browser bring about. Returns the first true value."""
    deadline_s = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline_s, "it never came about"
        time.sleep(0.02)
    return value


class ServedTable(ExitStack):
    """A thread ticks its evening, as the window would; hold `lock` to touch the evening from a test.

    With `resumes`, it is winkcam started again after a crash in mid-game.
    """

    def __init__(self, rig=None, *, resumes=False, record=False, endpoint=None):
        super().__init__()
        self.rig, self.lock, self.announced = rig or ScriptedRig(), threading.RLock(), []
        interrupted = find_interrupted() if resumes else evening_file().unlink(missing_ok=True)
        self.evening = Evening(Pipeline(self.rig), Options(phones=True, record=record), interrupted)
        self.callback(self.evening.close)
        endpoint = endpoint or (Endpoint("127.0.0.1") if resumes else LOOPBACK)
        self.server = self.enter_context(closing(PhoneServer(self.evening, endpoint, self.announced.append)))
        closed = threading.Event()
        ticker = threading.Thread(target=self._keep_ticking, args=[closed])
        ticker.start()
        self.callback(ticker.join)
        self.callback(closed.set)
        if resumes:
            self.obey(do.Resume())

    def _keep_ticking(self, closed):
        while not closed.wait(0.03):
            with self.lock:
                self.evening.tick()

    @property
    def view(self):
        with self.lock:
            return self.evening.view()

    @property
    def guests(self):
        return self.evening.state.roster.guests

    @property
    def session(self):
        return self.evening.state.game.session

    @property
    def controller(self):
        return self.evening.state.game.controller

    def obey(self, command):
        with self.lock:
            self.evening.obey(command)
            self.evening.settle()

    def settle(self):
        with self.lock:
            self.evening.settle()

    def phone(self, token=None):
        phone = PhoneClient(self.server.url, token)
        self.callback(phone.close)
        return phone

    def seat(self, names=NAMES):
        phones = [self.phone() for _ in names]
        for phone, name in zip(phones, names, strict=True):
            assert phone.join(name).status == 200
        return phones

    def start(self, hands=HANDS, **changes):
        """A game among the first four guests, before the scripted camera. With no hands, it has real cards."""
        players = zip(PLAN.players, self.guests, strict=False)
        seated = tuple(replace(player, colour=guest.colour, name=guest.name) for player, guest in players)
        cards = sum(map(len, (hands or HANDS).values()))
        self.play(replace(PLAN, players=seated, cards=cards, hands=hands, **changes))

    def play(self, plan):
        """That game, in place of any under way."""
        with self.lock:
            if self.evening.state.game:
                self.controller.close()
                self.session.close()
            record = self.evening.state.settings.record
            session = LiveSession.start(self.evening.pipeline, plan, free_folder(), record=record, format=FORMAT)
            self.evening.games.play(session)
            self.evening.settle()

    def moves(self):
        return [type(step.move).__name__ for step in self.session.game.steps]
