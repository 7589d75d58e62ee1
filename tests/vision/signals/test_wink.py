from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vision.readings import (
    LOST,
    evidence_of,
    eyes,
    facing,
    film,
    round_table,
    signals_in,
    sure_signals_in,
    watched,
)
from winkcam.game.events import LASTING_DOUBT
from winkcam.vision.seating import EyeLevels, EyeProfile
from winkcam.vision.thresholds import shipped_thresholds


@pytest.mark.parametrize("fps", [15, 24, 30, 60])
@pytest.mark.parametrize("eye", ["left", "right"])
def test_a_wink_is_found_at_any_frame_rate(eye, fps):
    (wink,) = signals_in(evidence_of(film((4, 4.35, eyes(**{eye: 1})), fps=fps)))
    assert (wink.kind, wink.eye) == ("wink", eye)
    assert (wink.start_s, wink.end_s) == pytest.approx((4, 4.35), abs=0.08)
    assert wink.confidence > 0.9


def test_the_other_eye_may_half_close():
    assert len(sure_signals_in(evidence_of(film((4, 4.4, eyes(1, 0.4)))))) == 1


def test_a_wink_of_three_frames_is_sure():
    assert len(sure_signals_in(evidence_of(film((4, 4.1, eyes(left=1) | {"left_squeeze": 0.5}))))) == 1


def test_an_eye_that_only_looks_shut_while_its_pixels_stay_is_not_even_a_doubt():
    evidence = evidence_of(film((4, 4.4, {"left_shut": 0.9, "left_lid": 0.15})))
    assert signals_in(evidence) == []
    assert watched(evidence, 1, 9)


def test_the_last_frames_before_a_face_is_lost_convict_nobody():
    assert sure_signals_in(evidence_of(film((4, 4.06, eyes(left=1)), (4.06, 10, LOST)))) == []


@pytest.mark.parametrize("covered", ["left_hidden", "right_hidden"])
def test_an_eye_that_a_cup_may_be_covering_convicts_nobody(covered):
    assert sure_signals_in(evidence_of(film((4, 4.4, eyes(left=1) | {covered: 0.55})))) == []


def test_a_cup_that_is_not_seen_as_one_convicts_nobody():
    passing = {"left_change": 0.75}
    assert sure_signals_in(evidence_of(film((3.7, 3.9, passing), (4, 4.4, eyes(left=1))))) == []


def test_a_long_wink_that_reads_shallower_for_a_moment_counts_once():
    shallower = eyes(left=0.7, right=0.4)
    assert len(signals_in(evidence_of(film((4, 4.8, eyes(left=1)), (4.2, 4.4, shallower))))) == 1


def test_a_closing_is_likelier_a_wink_where_the_other_eyes_pixels_stay():
    def confidence(right_change):
        closing = eyes(left=0.7, right=0.4) | {"left_change": 0.4, "right_change": right_change}
        return signals_in(evidence_of(film((4, 4.25, closing))))[0].confidence

    assert confidence(0.03) > confidence(0.13) + 0.05


def test_a_wry_smile_is_no_wink():
    wry = eyes(left=0.35) | {"left_squeeze": 0.5, "smirk": 0.05}
    assert sure_signals_in(evidence_of(film((4, 4.4, wry)))) == []


def test_blinks_in_play_teach_how_an_eye_reads_when_shut():
    """An eye that reads only 0.6 shut in its owner's blinks is shut when it reads so in a wink."""

    def confidence(blink):
        blinks = [(t_s, t_s + 0.15, blink) for t_s in (1, 2, 3, 4)]
        signals = signals_in(evidence_of(film(*blinks, (8, 8.3, eyes(0.62, 0.2)))))
        return max((signal.confidence for signal in signals if signal.start_s > 7), default=0)

    assert confidence(eyes(0.6, 0.6)) > confidence(eyes(1, 1))


def test_a_blink_is_no_signal_and_no_gap():
    evidence = evidence_of(film((4, 4.2, eyes(1, 1))))
    assert signals_in(evidence) == []
    assert watched(evidence, 1, 9)


def test_a_blink_in_which_one_eye_only_half_shuts_convicts_nobody():
    assert sure_signals_in(evidence_of(film((4, 4.17, eyes(1, 0.58))))) == []


def test_a_lopsided_blink_is_no_signal():
    readings = film((4, 4.03, eyes(0.8, 0.2)), (4.03, 4.15, eyes(1, 0.9)), (4.15, 4.18, eyes(0.2, 0.7)))
    assert signals_in(evidence_of(readings)) == []


def test_a_faint_wink_is_a_doubt():
    (doubt,) = signals_in(evidence_of(film((4, 4.4, eyes(0.7, 0.48)))))
    assert doubt.confidence < 0.5


@pytest.mark.parametrize("when", [(0, 0.3), (1.7, 2)])
def test_a_wink_at_the_very_start_or_end_counts(when):
    assert len(sure_signals_in(evidence_of(film((*when, eyes(right=1)), seconds=2)))) == 1


def test_an_eye_held_shut_is_a_run_of_doubts_of_three_seconds_at_most():
    signals = signals_in(evidence_of(film((10, 17.5, eyes(left=1)), seconds=40)))
    assert signals[0].start_s == pytest.approx(10)
    assert signals[-1].end_s == pytest.approx(17.5, abs=0.1)
    assert all(signal.end_s - signal.start_s <= 3 and signal.confidence < 0.5 for signal in signals)


def test_a_hidden_eye_is_not_a_shut_one():
    evidence = evidence_of(film((4, 5, eyes(left=1) | {"left_hidden": 0.9, "left_unsure": 0.9})))
    assert signals_in(evidence) == []
    assert not watched(evidence, 4, 5)


def test_a_drooping_lid_is_learned_while_watching():
    evidence = evidence_of(film((6, 6.4, eyes(0.45, 1)), **eyes(left=0.45)))
    assert [(wink.eye, wink.confidence > 0.5) for wink in signals_in(evidence)] == [("right", True)]


def test_the_blink_of_someone_with_an_eye_that_does_not_open_convicts_nobody():
    evidence = evidence_of(film((6, 6.2, eyes(1, 1)), **eyes(left=1)))
    assert sure_signals_in(evidence) == []


@given(*[st.floats(0, 1)] * 4, st.sampled_from(["left", "right", "either"]))
def test_no_profile_or_setting_makes_a_plain_wink_vanish(low, high, threshold, gap, winks_with):
    levels = EyeLevels(min(low, high), max(low, high), threshold)
    seats = round_table()
    seats[0] = replace(seats[0], eyes=EyeProfile(levels, levels, gap, winks_with))
    shipped = shipped_thresholds()
    strict = replace(shipped, wink=replace(shipped.wink, shut=1, gap=1, shortest_s=0.5))
    evidence = evidence_of(film((2, 2.2, eyes(0.7, 0.3)), seconds=3), seats, thresholds=strict)
    assert any(signal.start_s <= 2.1 <= signal.end_s for signal in signals_in(evidence))


@given(st.lists(st.floats(0, 1), min_size=5, max_size=15))
def test_a_wink_is_never_cleared_however_its_eye_flickers_in_and_out_of_sight(hidden):
    flicker = [(4 + n / 30, 4 + (n + 1) / 30, {"left_hidden": value}) for n, value in enumerate(hidden)]
    end_s = 4 + len(hidden) / 30
    evidence = evidence_of(film((4, end_s, eyes(left=1)), *flicker, seconds=6))
    assert signals_in(evidence) or not watched(evidence, 4, end_s)


@pytest.mark.parametrize("rest", [(0.55, 0.55), (0.4, 0.65)])
def test_heavy_lids_are_watched_like_any_others(rest):
    at_rest = eyes(*rest) | {"left_change": 0.02, "right_change": 0.02}
    wink = eyes(1, rest[1]) | {"right_change": 0.02}
    evidence = evidence_of(film((3, 3.2, eyes(1, 1)), (6, 6.3, wink), **at_rest))
    assert [(round(signal.start_s), signal.is_sure) for signal in signals_in(evidence)] == [(6, True)]
    assert watched(evidence, 1, 9)


@pytest.mark.parametrize("fps", [7.5, 10])
def test_one_lopsided_frame_of_a_blink_convicts_nobody_on_a_slow_camera(fps):
    readings = film((4, 4.01, eyes(left=1)), (4.01, 4.15, eyes(1, 1)), fps=fps)
    assert sure_signals_in(evidence_of(readings)) == []


@pytest.mark.parametrize("fps", [7.5, 10])
@pytest.mark.parametrize("share", [0.5, 1])
def test_a_tenth_of_a_second_s_wink_is_not_cleared_on_a_slow_camera(fps, share):
    """A long exposure shows it as a lid that is partly down, in one frame or in two."""
    frames = 2 - int(share)
    assert signals_in(evidence_of(film((3.99, 3.99 + frames / fps, eyes(left=share * fps / 10 + 0.1)), fps=fps)))


def test_a_shaken_picture_is_a_gap():
    evidence = evidence_of(film((4, 4.5, {"change": 10.0, "sharpness": 0.05}), sharpness=0.1))
    assert not watched(evidence, 4, 4.5)
    assert watched(evidence, 5, 9)


BLINK, WINK = eyes(1, 1), eyes(1, 0.2)
STYLES = {
    "both shut first": [(4, 4.15, BLINK), (4.15, 4.6, WINK)],
    "both shut at either end": [(4, 4.15, BLINK), (4.15, 4.6, WINK), (4.6, 4.75, BLINK)],
    "the other eye a slit": [(4, 4.6, eyes(1, 0.6))],
    "one lid early, and then the other a slit": [(4, 4.03, eyes(left=1)), (4.03, 4.6, eyes(1, 0.6))],
    "the other eye blinks meanwhile": [(4, 5.2, WINK), (4.5, 4.65, BLINK)],
    "held for nearly three seconds": [(4, 6.9, WINK)],
}


@pytest.mark.parametrize("fps", [15, 30])
@pytest.mark.parametrize("style", STYLES)
def test_each_way_that_real_people_wink_is_one_sure_wink(style, fps):
    (wink,) = signals_in(evidence_of(film(*STYLES[style], fps=fps)))
    assert (wink.is_sure, wink.eye) == (True, "left")
    assert wink.end_s - wink.start_s > 0.3


@given(st.floats(0.3, 2.5), st.floats(0, 0.6), st.floats(0, 0.3), st.floats(0, 0.3), st.sampled_from([10, 15, 30]))
def test_a_held_wink_is_a_lasting_doubt_at_least_whatever_comes_round_it(held_s, other, before_s, after_s, fps):
    acts = (2 - before_s, 2 + held_s + after_s, BLINK), (2, 2 + held_s, eyes(1, other))
    assert any(each.confidence >= LASTING_DOUBT for each in signals_in(evidence_of(film(*acts, seconds=6, fps=fps))))


def test_a_wink_at_a_neighbour_does_not_pass_for_a_blink_where_the_far_eye_always_looks_shut():
    turned = facing(70) | eyes(left=0.9) | {"left_unsure": 0.7, "left_change": 0.02}
    near_eye_shut = {name: value for name, value in BLINK.items() if name.startswith("right")}
    evidence = evidence_of(film((3, 6, turned), (4, 4.3, near_eye_shut)))
    assert not watched(evidence, 4, 4.3, toward=1)
    assert watched(evidence, 4, 4.3, toward=3)


def test_an_eye_that_cannot_be_read_is_a_gap_and_convicts_nobody():
    evidence = evidence_of(film((3, 6, {"right_unsure": 0.7}), (4, 4.4, WINK)))
    assert watched(evidence, 0, 3) and watched(evidence, 6.3, 9.9)
    assert not any(watched(evidence, t_s, t_s + 0.01) for t_s in (3.5, 4.2, 5.8))
    assert sure_signals_in(evidence) == []


def test_a_blink_that_smears_for_a_frame_or_two_is_no_gap():
    assert watched(evidence_of(film((4, 4.2, BLINK), (4, 4.06, {"left_unsure": 0.9}))), 1, 9)


def test_the_blinks_of_someone_with_an_eye_that_never_shuts_are_lasting_doubts():
    signals = signals_in(evidence_of(film(*[(t_s, t_s + 0.2, eyes(right=1)) for t_s in (2, 6, 12, 16)], seconds=20)))
    assert [LASTING_DOUBT <= signal.confidence < 0.5 for signal in signals] == [True] * 4


def test_quick_winks_with_one_eye_are_sure_once_the_other_has_been_seen_to_blink():
    winks = [(t_s, t_s + 0.2, eyes(right=1)) for t_s in (2, 6, 12, 16)]
    assert len(sure_signals_in(evidence_of(film((4, 4.2, BLINK), *winks, seconds=20)))) == 4


@pytest.mark.parametrize(("other", "doubts"), [(0.55, 1), (0.9, 0)])
def test_a_poor_view_makes_a_doubt_of_a_faint_lead_unless_both_eyes_shut(other, doubts):
    poor = {"left_unsure": 0.18, "right_unsure": 0.18}
    signals = signals_in(evidence_of(film((0, 10, poor), (6, 6.2, eyes(other + 0.25, other)))))
    assert [signal.confidence < 0.5 for signal in signals] == [True] * doubts
