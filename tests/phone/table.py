"""A real server on loopback before a real controller, at a table whose camera is a script."""

import time
from contextlib import ExitStack
from dataclasses import replace

from tests.phone.client import PhoneClient
from tests.scripted import PLAN, ScriptedRig
from winkcam.capture.rig import LiveRig
from winkcam.phone.camera_setup import NOT_SEEN, PhoneCameraSetup
from winkcam.phone.cameras import PhoneCameras
from winkcam.phone.lobby import SavedLobby
from winkcam.phone.seating import PhoneSeating
from winkcam.phone.server import Endpoint, PhoneServer
from winkcam.play.controller import Controller
from winkcam.play.session import LiveSession
from winkcam.setup.table_setup import TableSetup
from winkcam.store.folders import free_folder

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
    """With `resumed`, it is winkcam started again on that session folder."""

    def __init__(self, rig=None, resumed=None, record=False):
        super().__init__()
        self.rig = rig or ScriptedRig()
        self.callback(self.rig.close)
        self._game = self.enter_context(ExitStack())
        saved = resumed and SavedLobby.read(resumed)
        self.server = self.enter_context(
            PhoneServer(self.rig.now_s, Endpoint("127.0.0.1") if saved else LOOPBACK, saved)
        )
        self.lobby = self.server.lobby
        self.cameras = PhoneCameras(self.server, self.rig, record=record) if isinstance(self.rig, LiveRig) else None
        if resumed:
            self.play(LiveSession.resume(self.rig, resumed))

    def phone(self, token=None):
        phone = PhoneClient(self.server.url, token)
        self.callback(phone.close)
        return phone

    def seat(self, names=NAMES):
        phones = [self.phone() for _ in names]
        for phone, name in zip(phones, names, strict=True):
            assert phone.join(name).status == 200
        return phones

    def set_up(self):
        """Set-up without its screens. Call `follow_set_up` to give it a turn."""
        self.setup = TableSetup(self.rig)
        self.setup.has_lobby = True
        self._seating = PhoneSeating(self.lobby, self.setup.roster)
        self._phones = PhoneCameraSetup(self.cameras, self._seating, self.setup)
        self.setup.listen()

    def follow_set_up(self):
        """Returns the state of each player's camera, or "green"."""
        self._seating.sync()
        self._phones.sync()
        self.setup.catch_up()
        sight = {player: self._phones.sight.get(player, NOT_SEEN) for player in self.setup.roster.players}
        self._phones.show(sight)
        return ["green" if each.is_green else self._phones.state_of(player) for player, each in sight.items()]

    def start(self, hands=HANDS, **changes):
        """A game among the first four guests. With no hands, it is played with real cards."""
        self._game.close()
        players = zip(PLAN.players, self.lobby.guests, strict=False)
        seated = tuple(replace(player, colour=guest.colour, name=guest.name) for player, guest in players)
        cards = sum(map(len, (hands or HANDS).values()))
        plan = replace(PLAN, players=seated, cards=cards, hands=hands, **changes)
        self.play(LiveSession.start(self.rig, plan, free_folder(), record=False))

    def play(self, session):
        self.session = self._game.enter_context(session)
        self.controller = self._game.enter_context(Controller(session))
        self.server.play(self.controller, session.folder)
        if self.cameras:
            self.cameras.play(session.plan, record=session.is_recorded)

    def moves(self):
        return [type(step.move).__name__ for step in self.session.game.steps]
