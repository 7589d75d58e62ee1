import pytest

from tests.replay.party import filmed_party, party
from tests.ui.replay.driving import User

__all__ = ["filmed_party", "party"]


@pytest.fixture
def user(qtbot, window):
    return User(qtbot, window)
