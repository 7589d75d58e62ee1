import math
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.readings import PANORAMA, evidence_of, eyes, facing, film, round_table, signals_in
from winkcam.setup.practice import TRACE_S, Practice, thinned, with_threshold
from winkcam.vision.signals.closure import Closure
from winkcam.vision.thresholds import shipped_thresholds

THRESHOLDS = shipped_thresholds()
WINK = film((3, 3.4, eyes(left=0.8)), seconds=8, fps=20, **facing(0))


def dragged_to(closure):
    first, *others = round_table()
    return [replace(first, eyes=with_threshold(None, "left", closure, THRESHOLDS)), *others]


def test_a_wink_shows_with_its_target_and_only_the_last_seconds_are_traced():
    practice = Practice([PANORAMA], THRESHOLDS)
    practice.watch(round_table(), [])
    practice.feed(WINK, now_s=8)
    assert (practice.signals[0].eye, practice.signals[0].targets[0]) == ("left", 2)
    assert practice.traces[0][0].t_s == 8 - TRACE_S
    assert max(closure.left for closure in practice.traces[0]) > 0.7


def test_a_wink_that_a_phone_sends_late_still_shows():
    practice = Practice([PANORAMA], THRESHOLDS, patience_s=[7])
    practice.watch(round_table(), [])
    practice.feed([], now_s=6.5)
    assert len(practice.feed(WINK, now_s=8)) == 1


def test_a_thinned_trace_keeps_a_wink_of_one_frame_and_a_gap():
    trace = [Closure(frame / 30, {20: 0.9, 40: math.nan}.get(frame, 0.0), 0.0) for frame in range(60)]
    kept = [round(closure.t_s * 30) for closure in thinned(trace)]
    assert {0, 19, 20, 21, 39, 40, 41, 59} <= set(kept)
    assert len(kept) < 25


def test_a_threshold_dragged_above_a_wink_makes_it_a_doubt():
    low, high = (signals_in(evidence_of(WINK, dragged_to(closure)))[0].confidence for closure in (0.4, 1))
    assert high < 0.5 < low


@settings(max_examples=15)
@given(st.floats(-1, 2))
def test_no_drag_makes_a_wink_vanish(closure):
    assert len(signals_in(evidence_of(WINK, dragged_to(closure)))) == 1
