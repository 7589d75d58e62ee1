import math
from collections import Counter

import pytest

from tests.simulation.evenings import play_evening
from winkcam.play import breaks

QUICK_SEEDS = 8


def test_no_verdict_is_wrong_no_hand_goes_astray_and_nothing_that_a_phone_was_told_is_lost():
    verdicts = sum(map(play_evening, range(QUICK_SEEDS)), Counter())
    assert verdicts["guilty", "seen"] and verdicts["innocent", "clear"]


def test_a_wink_at_a_guest_who_has_sat_down_between_two_others_convicts_for_neither():
    """In this evening the winker's stare has drawn a neighbour's bearing to the very place where that guest sits."""
    assert not play_evening(3818)["innocent", "seen"]


def test_without_the_doubt_about_a_phone_that_was_off_a_verdict_is_wrong(monkeypatch):
    monkeypatch.setattr(breaks, "BREAK_S", math.inf)
    with pytest.raises(AssertionError, match=r": (clear|seen)"):
        for seed in range(100):
            play_evening(seed)
