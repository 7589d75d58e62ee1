from contextlib import ExitStack

import pytest
from PyQt6.QtWidgets import QLabel

from tests.phone.client import PhoneClient
from tests.phone.table import LOOPBACK, NAMES
from tests.scripted import ScriptedRig
from tests.ui.setup.driver import Driver
from tests.ui.table.players import Mouse
from winkcam.capture import devices
from winkcam.phone import lobby
from winkcam.ui.navigation import Navigator, Options
from winkcam.ui.setup import SetupFlow
from winkcam.ui.setup.widgets import MenuButton


class Night(Mouse, ExitStack):
    def __init__(self, qtbot, window):
        Mouse.__init__(self, qtbot, window)
        ExitStack.__init__(self)
        self.announced = []

    def open(self, rig=None, interrupted=None, endpoint=LOOPBACK, **options):
        chosen = Options(endpoint=endpoint, announce=self.announced.append, record=False, **options)
        self.navigator = Navigator(rig or ScriptedRig(), chosen, interrupted)
        self.window.host(self.navigator)

    @property
    def flow(self):
        return self.navigator.findChild(SetupFlow)

    def phone(self, token=None):
        phone = PhoneClient(self.announced[-1], token)
        self.callback(phone.close)
        return phone

    def join(self, *names):
        phones = [self.phone() for _ in names]
        for phone, name in zip(phones, names, strict=True):
            assert phone.join(name).status == 200
        if self.flow.isVisible():
            self.flow.tick()
        return phones

    def shows(self, text):
        labels = lambda: [each.text() for each in self.window.findChildren(QLabel) if each.isVisible()]  # noqa: E731
        self.wait_until(lambda: any(text in label for label in labels()))

    def choose(self, position, entry):
        row = list(self.flow.lobby.view.rows.values())[position]
        Driver(self.flow, self.qtbot).choose(row.findChild(MenuButton), entry)
        self.flow.tick()

    def begin(self):
        self.open(phones=True)
        phones = self.join(*NAMES)
        self.press("Play")
        phones[0].do("begin")
        return phones


@pytest.fixture
def night(qtbot, window, monkeypatch):
    monkeypatch.setattr(devices, "list_webcams", list)
    monkeypatch.setattr(lobby, "AWAY_S", 600)  # These phones call only when a test makes them.
    with Night(qtbot, window) as night:
        yield night
        window.close()
