import pytest

from tests.ui.setup.driver import Driver
from winkcam.capture import devices
from winkcam.ui.setup import chime


@pytest.fixture(autouse=True)
def webcams(monkeypatch):
    """What the system lists, in place of this machine's own cameras."""
    listed = []
    monkeypatch.setattr(devices, "list_webcams", lambda: list(listed))
    return listed


@pytest.fixture(autouse=True)
def chimes(monkeypatch):
    """The notes of each chime, in place of its sound."""
    played = []
    monkeypatch.setattr(chime.Chimes, "play", lambda _, notes_hz: played.append(tuple(notes_hz)))
    return played


@pytest.fixture
def drive(window, qtbot):
    """Hosts a set-up flow, and gives the means to use it."""
    rigs = []

    def host(flow):
        rigs.append(flow.setup.rig)
        window.host(flow)
        return Driver(flow, qtbot)

    yield host
    window.close()
    for rig in rigs:
        rig.close()
