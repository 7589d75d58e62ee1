import pytest

from tests.setup.party import Party
from tests.ui.setup.driver import Driver
from winkcam.capture import devices
from winkcam.setup import previews


@pytest.fixture(autouse=True)
def webcams(monkeypatch):
    """What the system lists, in place of this machine's own cameras."""
    listed = []
    monkeypatch.setattr(devices, "list_webcams", lambda: list(listed))
    return listed


@pytest.fixture(autouse=True)
def preview_rigs(monkeypatch):
    """The rigs made to show the cameras that are not picked, in place of ones that would open real cameras."""
    made = []

    def make(_make_tracker):
        made.append(Party(0))
        return made[-1]

    monkeypatch.setattr(previews, "LiveRig", make)
    return made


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
