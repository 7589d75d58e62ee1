from dataclasses import replace

import pytest

from tests.vision.readings import (
    LOST,
    OPEN,
    SHUT,
    evidence_of,
    eyes,
    facing,
    film,
    round_table,
    signals_in,
    sure_signals_in,
    watched,
)
from winkcam.game.events import Watched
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


def evidence_after(takes, *acts):
    return evidence_of(film(*acts), [replace(SEAT, eyes=calibrated(takes).eyes), *round_table()[1:]])


def test_a_sloppy_wink_is_only_sure_once_the_warm_up_has_shown_it():
    sloppy = eyes(0.85, 0.62)
    assert sure_signals_in(evidence_of(film((4, 4.4, sloppy)))) == []
    assert len(sure_signals_in(evidence_after(warm_up(sloppy), (4, 4.4, sloppy)))) == 1


def test_someone_s_usual_lopsided_blink_is_no_longer_doubted():
    lopsided = eyes(1, 0.55)
    assert signals_in(evidence_of(film((4, 4.2, lopsided))))
    evidence = evidence_after(warm_up(eyes(right=1), lopsided), (4, 4.2, lopsided))
    assert signals_in(evidence) == [] and watched(evidence, 1, 9)


@pytest.mark.parametrize(
    ("wink", "blink"),
    [(eyes(0.8, 0.8), BLINK), (eyes(right=1), eyes(right=1))],
    ids=["a squint of both eyes", "an eye that never shuts"],
)
def test_a_player_whose_wink_is_like_their_blink_is_neither_cleared_nor_convicted(wink, blink):
    takes = warm_up(wink, blink)
    evidence = evidence_after(takes, (4, 4.4, wink), (7, 7.2, blink))
    assert not calibrated(takes).eyes.is_distinct
    assert sure_signals_in(evidence) == []
    assert not any(isinstance(item, Watched) and item.player == SEAT.id for item in evidence)


def test_such_a_player_is_still_seen_in_a_wink_that_no_blink_explains():
    assert len(sure_signals_in(evidence_after(warm_up(BLINK), (2, 2.2, BLINK), (4, 4.8, eyes(left=1))))) == 1


def test_quick_winks_and_never_a_blink_in_the_warm_up_are_distinct():
    assert calibrated([take(number, (1, 1.2, eyes(left=1))) for number in range(3)]).eyes.is_distinct


def test_a_second_wink_that_begins_with_both_eyes_is_no_mistaken_blink():
    def wink(start_s):
        return (start_s, start_s + 0.9, eyes(left=1)), (start_s, start_s + 0.2, BLINK)

    profile = calibrated([take(number, *wink(0.8), *wink(2.5)) for number in range(3)]).eyes
    assert (profile.is_distinct, profile.trial) == (True, Trial(winks=3, winks_seen=3, blinks=0, false_calls=0))


def test_a_bold_wink_in_the_warm_up_hides_no_sly_one_in_the_game():
    assert len(sure_signals_in(evidence_after(warm_up(eyes(left=1)), (4, 4.15, eyes(right=1))))) == 1
