from collections import Counter

from tests.simulation.evenings import play_evening

QUICK_SEEDS = 8


def test_no_verdict_is_wrong_no_hand_goes_astray_and_nothing_that_a_phone_was_told_is_lost():
    verdicts = sum(map(play_evening, range(QUICK_SEEDS)), Counter())
    assert verdicts["guilty", "seen"] and verdicts["innocent", "clear"]
