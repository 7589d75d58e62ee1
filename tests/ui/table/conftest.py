import time
from dataclasses import replace

import pytest
from PyQt6.QtWidgets import QWidget

from tests.scripted import PLAN, ScriptedRig
from tests.ui.table.players import Keyboard
from winkcam.game import FORMAT
from winkcam.play import LiveSession
from winkcam.play.controller import Controller
from winkcam.ui.table.screen import TableScreen
from winkcam.vision.pipeline import Pipeline


@pytest.fixture
def sit_down(window, keys):
    """Starts a game of four in the window, before a scripted camera, and gives the rig and the session."""
    opened = []

    def start(acts=(), phones=(), clock=time.monotonic, is_dealt=True, format=FORMAT, **options):
        rig = ScriptedRig(acts)
        session = LiveSession.start(Pipeline(rig), replace(PLAN, **options), format=format)
        opened.extend([controller := Controller(session, clock), session])
        controller.set_remote(phones)
        window.host(TableScreen(controller))
        if is_dealt:
            keys.type("Enter")
        rig.run_to(6)
        return rig, session

    yield start
    window.host(QWidget())
    for each in opened:
        each.close()


@pytest.fixture
def keys(qtbot, window):
    return Keyboard(qtbot, window)


@pytest.fixture
def caught(sit_down, keys):
    """Red calls the 12 at 6 s; at 16 s Blue accuses Green, who has it."""

    def play(acts=(), answer="I have it", **options):
        rig, session = sit_down(acts, **options)
        keys.card(12)
        rig.run_to(16)
        keys.accuse("blue", "green", 12)
        keys.press(answer)
        rig.run_to(18)
        return session

    return play
