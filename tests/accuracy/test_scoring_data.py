"""A quick part of the scoring data. The bounds leave a little room for another processor's rounding."""

from collections import Counter

import pytest

from models.footage import read_scene
from tests.accuracy.tally import tally

TALKING = ["four_people", "debate_a", "debate_c", "listener_cup", "news_panel", "talk_show"]
WINKING = ["beard", "blond", "cannot_wink", "collar", "curly", "desk", "glasses_plaid", "selfie", "sepia"]
WINKING += ["grimace", "lace_collar", "ponytail"]
STYLES = ["both_ends-idle13", "both_first-idle01", "flick-idle23", "long-idle29", "squint-idle08", "squint-maroon_tee"]
POOR = [f"{view}-idle01" for view in ("backlit", "bands", "focus", "ghost", "hat", "one_eyed", "screens")]
POOR += ["screens-maroon_tee", "one_eyed-black_sweater"]
ROUGH = ["beard-quick", "collar-dim", "wink01-dim", "wink01-quick", "wink04-far", "wink06-dim", "wink06-quick"]
PEOPLE = ["black_sweater", "maroon_tee", "newsreader", "purple_collar", "red_sweater_2"]
MISHAPS = [f"{mishap}-idle23" for mishap in ("company", "frozen", "narrow", "shaken", "slow8", "slow10", "swapped")]
CLIPS = ["wink01", "wink03", "wink04", "wink06", "wink07", "wink08", "idle04", "idle10", "idle13", "idle23", "idle37"]


@pytest.mark.parametrize(
    ("folder", "names", "found", "false_doubts", "innocent_cleared", "target_first"),
    [
        ("groups", TALKING, 0, 12, 0.35, 0),
        ("talk", PEOPLE, 0, 2, 0.8, 0),
        ("grafts", PEOPLE, 0.9, 3, 0, 0),
        ("phone_mishaps", MISHAPS, 0.85, 3, 0, 0),
        ("winks", WINKING, 1, 2, 0, 0),
        ("styles", STYLES, 0.95, 2, 0, 0),
        ("poor_views", POOR, 0.75, 8, 0, 0),
        ("phones", ["oblong6"], 0.75, 14, 0.6, 0.9),
        ("lifted", ["oblong5"], 0.97, 2, 0.65, 0.85),
        ("rough", ROUGH, 0.9, 5, 0, 0),
        ("clips", CLIPS, 1, 4, 0.6, 0),
        ("tables", ["round5"], 0.97, 2, 0.8, 0.95),
        ("webcam", ["webcam4"], 0.89, 4, 0.4, 0.8),
        ("forms", ["dim", "faults"], 0.9, 4, 0.4, 0.9),
    ],
    ids=[
        "groups",
        "talk",
        "grafts",
        "phone mishaps",
        "real winks",
        "ways of winking",
        "poor views",
        "heads turned far",
        "lifted phones",
        "rough real winks",
        "real clips",
        "table of five",
        "one webcam",
        "forms",
    ],
)
def test_the_figures_hold(scoring_data, folder, names, found, false_doubts, innocent_cleared, target_first):
    counts = sum((tally(read_scene(scoring_data / folder / f"{name}.json")) for name in names), Counter())
    assert (counts["seating errors"], counts["wrongly cleared"], counts["false calls"]) == (0, 0, 0)
    assert counts["found"] >= found * counts["given"]
    assert counts["false doubts"] <= false_doubts
    assert counts["innocent seen"] <= 0.01 * counts["innocent"]
    assert counts["innocent clear"] >= innocent_cleared * counts["innocent"]
    assert counts["target first"] >= target_first * counts["found"]
