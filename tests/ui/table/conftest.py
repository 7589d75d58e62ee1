from dataclasses import replace

import pytest
from PyQt6.QtWidgets import QWidget

from tests.scripted import PLAN, ScriptedRig
from tests.ui.table.players import Keyboard
from winkcam.play import LiveSession
from winkcam.ui.table.screen import TableScreen


@pytest.fixture
def sit_down(window):
    """Starts a game of four in the window, before a scripted camera, and gives the rig and the session."""
    sessions = []

    def start(acts=(), **options):
        rig = ScriptedRig(acts)
        sessions.append(session := LiveSession.start(rig, replace(PLAN, **options)))
        window.host(table := TableScreen(session))
        table.handle_key("Enter")  # The hands are dealt.
        rig.run_to(6)
        return rig, session

    yield start
    window.host(QWidget())
    for session in sessions:
        session.close()


@pytest.fixture
def keys(qtbot, window):
    return Keyboard(qtbot, window)


@pytest.fixture
def caught(sit_down, keys):
    """Red calls the 12 at 6 s; at 16 s Blue accuses Green, who has it."""

    def play(acts=()):
        rig, session = sit_down(acts)
        keys.card(12)
        rig.run_to(16)
        keys.accuse("blue", "green", 12)
        keys.press("I have it")
        rig.run_to(18)
        return session

    return play
