"""The four other signals through the whole pipeline, on rendered players."""

from pathlib import Path

import pytest

from tests.vision.signals.figures import KINDS, Footage


@pytest.fixture(scope="module")
def footage():
    return Footage(Path(__file__).parents[2] / "footage" / "signals.json")


@pytest.mark.parametrize("kind", KINDS)
def test_signals_are_found_at_their_targets_and_none_is_cleared(footage, kind):
    counts = footage.tally(kind)
    assert counts["given"] == 4
    assert counts["wrongly cleared"] == 0
    assert counts["target first"] == counts["found"] >= (1 if kind == "brows" else 3)
    assert counts["false calls"] <= 1
    assert counts["innocent cleared"] >= 0.6 * counts["innocent"]
