"""A quick part of the scoring data, held to the project's targets."""

from collections import Counter

import pytest

from tests.accuracy.footage import read_scene
from tests.accuracy.tally import tally

REAL = ["gallery", "wink01", "wink03", "wink04", "idle04", "idle10", "idle11", "idle13", "idle23", "idle43", "signal03"]


@pytest.mark.parametrize(
    ("folder", "names", "found", "innocent_cleared", "target_first"),
    [
        ("clips", REAL, 0.95, 0.5, 0),
        ("tables", ["round8"], 0.97, 0.65, 0.9),
        ("webcam", ["webcam4"], 0.75, 0.25, 0.6),
        ("forms", ["dim", "faults", "strips"], 0.9, 0.4, 0.9),
    ],
    ids=["real clips", "table of eight", "one webcam", "forms"],
)
def test_the_figures_hold(scoring_data, folder, names, found, innocent_cleared, target_first):
    counts = sum((tally(read_scene(scoring_data / folder / f"{name}.json")) for name in names), Counter())
    assert (counts["seating errors"], counts["wrongly cleared"]) == (0, 0)
    assert counts["found"] >= found * counts["given"]
    assert counts["false calls"] <= 2
    assert counts["innocent clear"] >= innocent_cleared * counts["innocent"]
    assert counts["target first"] >= target_first * counts["found"]
