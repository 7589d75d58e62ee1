from dataclasses import replace

import pytest

from tests.vision.readings import LOST, OPEN, SHUT, evidence_of, eyes, facing, film, round_table, signals_in
from winkcam.vision.seating import Trial
from winkcam.vision.signals.calibration import calibrate
from winkcam.vision.thresholds import shipped_thresholds

SEAT = round_table()[0]
BLINK = eyes(1, 1)
BEARINGS_DEG = (45, 0, -45)


def take(number, *acts, **always):
    """Four seconds in which the player faces one of the three others."""
    readings = film(*acts, seconds=4, **always | facing(BEARINGS_DEG[number]))
    return [each._replace(t_s=each.t_s + 4 * number) for each in readings]


def warm_up(wink, blink=BLINK, **always):
    """A wink at each of the others, and a blink after each."""
    return [take(number, (1, 1.4, wink), (3, 3.2, blink), **always) for number in range(3)]


def calibrated(takes, seat=SEAT):
    return calibrate(seat, takes, shipped_thresholds())


def test_it_learns_levels_the_winking_eye_and_when_each_wink_came():
    result = calibrated(warm_up(eyes(0.3, 1), **eyes(left=0.3)))
    assert (result.missed, result.eyes.is_distinct, result.eyes.winks_with) == ((), True, "right")
    assert (result.eyes.right.open, result.eyes.right.shut) == pytest.approx((OPEN, SHUT), abs=0.04)
    assert result.eyes.left.open == pytest.approx(0.3, abs=0.04)
    assert [round(start_s, 1) for start_s, _ in result.spans_s.values()] == [1, 5, 9]


def test_a_faint_winker_is_likelier_seen_once_calibrated():
    faint, seats = eyes(1, 0.68), round_table()
    (before,) = signals_in(evidence_of(film((4, 4.4, faint)), seats))
    seats[0] = replace(SEAT, eyes=calibrated(warm_up(faint)).eyes)
    (after,) = signals_in(evidence_of(film((4, 4.4, faint)), seats))
    assert after.confidence > before.confidence + 0.05


def test_only_the_missed_winks_are_asked_for_again():
    takes = warm_up(eyes(left=1))
    takes[0], takes[2] = take(0, (0, 4, LOST)), take(2)
    assert calibrated(takes).missed == (0, 2)


def test_a_wink_that_looks_like_a_blink_is_reported():
    assert not calibrated(warm_up(eyes(1, 0.95))).eyes.is_distinct


def test_the_examples_are_a_few_numbers_and_the_trial_counts_what_was_asked_for():
    profile = calibrated(warm_up(eyes(0.3, 1))).eyes
    assert (profile.wink.closing, profile.wink.other, profile.wink.duration_s) == pytest.approx((1, 0.3, 0.4), abs=0.04)
    assert profile.trial == Trial(winks=3, winks_seen=3, blinks=3, false_calls=0)


def test_the_trial_owns_up_to_winks_that_were_missed_or_out_of_sight():
    takes = warm_up(eyes(left=1))
    takes[0], takes[2] = take(0, (0, 4, LOST)), take(2)
    trial = calibrated(takes).eyes.trial
    assert (trial.winks, trial.winks_seen) == (3, 1)
