from dataclasses import replace

import pytest

from tests.vision.readings import LOST, OPEN, SHUT, evidence_of, eyes, facing, film, round_table, sure_signals_in
from winkcam.vision.seating import BlinkExample, Trial
from winkcam.vision.signals.calibration import Take, calibrate
from winkcam.vision.thresholds import shipped_thresholds

SEAT = round_table()[0]
BLINK = eyes(1, 1)
BEARINGS_DEG = {0: 0, 1: 45, 2: 0, 3: -45}


def routine(wink, blink=BLINK, **always):
    """Takes 0 to 2 are ahead, blink and cards; 3 to 6 are the winks at seats 0 to 3."""
    takes = [
        Take("ahead", film(seconds=3, **always)),
        Take("blink", film((1, 1.2, blink), (2, 2.2, blink), seconds=3, **always)),
        Take("cards", film((0, 3, eyes(0.5, 0.5) | {"pitch_deg": -25.0}), seconds=3)),
    ]
    for target, bearing_deg in BEARINGS_DEG.items():
        takes.append(Take("wink", film((1, 1.4, wink), seconds=3, **always | facing(bearing_deg)), target))
    return takes


def calibrated(takes, seat=SEAT):
    return calibrate(seat, takes, shipped_thresholds())


def test_it_learns_levels_the_winking_eye_and_facings():
    result = calibrated(routine(eyes(0.3, 1), **eyes(left=0.3)))
    assert (result.missed, result.wink_is_distinct, result.eyes.winks_with) == ((), True, "right")
    assert (result.eyes.right.open, result.eyes.right.shut) == pytest.approx((OPEN, SHUT))
    assert result.eyes.left.open == pytest.approx(eyes(left=0.3)["left_shut"])
    assert [(each.target, each.yaw_deg, each.iris_deg) for each in result.facings] == [
        (1, 27, 18),
        (2, 0, 0),
        (3, -27, -18),
    ]


def test_a_faint_winker_is_seen_once_calibrated():
    faint = eyes(1, 0.68)
    evening, seats = film((4, 4.4, faint)), round_table()
    assert sure_signals_in(evidence_of(evening, seats)) == []
    seats[0] = replace(SEAT, eyes=calibrated(routine(faint)).eyes)
    assert len(sure_signals_in(evidence_of(evening, seats))) == 1


def test_only_the_missed_steps_are_asked_for_again():
    takes = routine(eyes(left=1))
    takes[1] = Take("blink", film(seconds=3))
    takes[4] = Take("wink", film((0, 3, LOST), seconds=3), 1)
    takes[6] = Take("wink", film(seconds=3), 3)
    assert calibrated(takes).missed == (1, 4, 6)


@pytest.mark.parametrize(("wink", "blink"), [(eyes(1, 0.95), BLINK), (eyes(1, 0.6), eyes(1, 0.6))])
def test_a_wink_that_looks_like_the_player_s_blink_is_reported(wink, blink):
    assert not calibrated(routine(wink, blink)).wink_is_distinct


def test_a_player_with_another_signal_only_has_to_face_the_others():
    result = calibrated(routine(BLINK), replace(SEAT, signal="nod"))
    assert (result.missed, result.wink_is_distinct, len(result.facings)) == ((), True, 3)


def test_the_examples_are_a_few_numbers_and_the_trial_counts_what_was_asked_for():
    profile = calibrated(routine(eyes(0.3, 1))).eyes
    assert (profile.wink.closing, profile.wink.other, profile.wink.duration_s) == pytest.approx((1, 0.3, 0.4), abs=0.04)
    assert profile.blink == BlinkExample(1, 1)
    assert profile.trial == Trial(winks=3, winks_seen=3, blinks=2, false_calls=0)


def test_the_trial_owns_up_to_a_missed_wink_and_a_false_call():
    takes = routine(eyes(left=1))
    takes[1] = Take("blink", film((1, 1.2, BLINK), (2, 2.4, eyes(left=1)), seconds=3))
    takes[6] = Take("wink", film(seconds=3), 3)
    trial = calibrated(takes).eyes.trial
    assert (trial.winks, trial.winks_seen, trial.false_calls) == (3, 2, 1)
