"""Brows, kiss, nod and double blink, on made-up readings."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.readings import (
    PANORAMA,
    evidence_of,
    eyes,
    facing,
    film,
    round_table,
    signals_in,
    sure_signals_in,
    watched,
)
from winkcam.game.events import LONGEST_SIGNAL_S, Signal, Watched
from winkcam.vision.seating import SIGNAL_KINDS
from winkcam.vision.signals import GESTURE_DETECTORS
from winkcam.vision.signals.watcher import Watcher
from winkcam.vision.thresholds import shipped_thresholds

REST = {"brows": 0.33, "pucker": 0.62}
SHUT = eyes(1, 1)


def dip(start_s, length_s, depth_deg):
    steps = np.linspace(0, 1, 13)
    return [
        (start_s + length_s * a, start_s + length_s * b, {"pitch_deg": -depth_deg * math.sin(math.pi * (a + b) / 2)})
        for a, b in pairwise(steps)
    ]


PLAIN = {
    "brows": [(4, 4.6, {"brows": 0.39})],
    "kiss": [(4, 4.7, {"pucker": 0.8})],
    "nod": dip(4, 0.7, 13),
    "double_blink": [(4, 4.15, SHUT), (4.35, 4.5, SHUT)],
}
FAINT = {
    "brows": [(4, 4.6, {"brows": 0.352})],
    "kiss": [(4, 4.2, {"pucker": 0.69})],
    "nod": dip(4, 0.7, 5),
    "double_blink": [(4, 4.15, eyes(0.35, 0.35)), (4.35, 4.5, SHUT)],
}
each_kind = pytest.mark.parametrize("kind", PLAIN)


def table(kind):
    return [replace(seat, signal=kind) for seat in round_table()]


def judged(kind, *acts, **options):
    return evidence_of(film(*acts, **REST | options), table(kind))


def test_every_kind_has_a_detector():
    assert {"wink", *GESTURE_DETECTORS} == set(SIGNAL_KINDS)


@each_kind
@pytest.mark.parametrize("fps", [15, 30, 60])
def test_a_signal_is_found_with_its_time_and_target(kind, fps):
    (signal,) = signals_in(judged(kind, (3, 6, facing(45)), *PLAIN[kind], fps=fps))
    assert (signal.kind, signal.targets[0], signal.eye) == (kind, 1, None)
    assert (signal.start_s, signal.end_s) == pytest.approx((4, 4.6), abs=0.2)
    assert signal.confidence > 0.8


@each_kind
def test_a_faint_signal_is_a_doubt(kind):
    (signal,) = signals_in(judged(kind, *FAINT[kind]))
    assert signal.confidence < 0.5


@each_kind
def test_blinks_winks_and_the_other_signals_leave_a_player_clear(kind):
    others = [act for other, acts in PLAIN.items() if other != kind for act in acts]
    evidence = judged(kind, (2, 2.2, SHUT), (6, 6.2, eyes(left=1)), (6.4, 6.6, eyes(left=1)), *others)
    assert signals_in(evidence) == []
    assert watched(evidence, 1, 9)


@pytest.mark.parametrize("kind", ["brows", "kiss"])
def test_a_face_is_not_watched_until_its_rest_is_known(kind):
    assert not watched(judged(kind), 0.2, 1)


@pytest.mark.parametrize("kind", ["brows", "kiss"])
def test_a_signal_held_long_is_still_noticed(kind):
    ((_, _, raised),) = PLAIN[kind]
    assert signals_in(judged(kind, (4, 9, raised)))[0].start_s == pytest.approx(4, abs=0.1)


def test_brows_are_judged_against_their_rest_at_that_pose():
    # The mesh reads brows lower on this turned head, so their raise only reaches the level of the face ahead.
    turned = facing(45) | {"brows": 0.29}
    evidence = judged("brows", (2, 6, turned), (12, 15, turned), (13, 13.6, {"brows": 0.34}), seconds=16)
    assert [signal.targets[0] for signal in sure_signals_in(evidence) if signal.start_s > 12] == [1]


def test_the_end_of_a_long_smile_is_no_kiss():
    assert signals_in(judged("kiss", (0, 7, {"pucker": 0.4}))) == []


def test_a_chin_lift_is_a_nod():
    assert len(sure_signals_in(judged("nod", *dip(4, 0.7, -13)))) == 1


def test_a_look_at_the_cards_is_no_nod():
    assert signals_in(judged("nod", (4, 6.5, {"pitch_deg": -20}))) == []


def test_a_head_that_dips_as_it_turns_is_only_a_doubt():
    (signal,) = signals_in(judged("nod", *dip(4, 0.7, 13), (4.3, 10, facing(45))))
    assert signal.confidence < 0.5


def test_a_nod_shows_with_a_hand_over_an_eye():
    evidence = judged("nod", *PLAIN["nod"], left_hidden=1.0)
    assert len(sure_signals_in(evidence)) == 1
    assert watched(evidence, 1, 9)


def test_a_double_blink_in_a_burst_of_blinks_is_only_a_doubt():
    signals = signals_in(judged("double_blink", (2.5, 2.65, SHUT), (3.25, 3.4, SHUT), *PLAIN["double_blink"]))
    assert signals[-1].end_s == pytest.approx(4.5, abs=0.1)
    assert all(signal.confidence < 0.5 for signal in signals)


MEASURES = st.one_of(
    st.builds(dict, brows=st.floats(0.25, 0.45), pucker=st.floats(0.3, 0.9), pitch_deg=st.floats(-25, 25)),
    st.builds(eyes, st.floats(0, 1), st.floats(0, 1)),
    st.sampled_from([None, {"left_hidden": 1.0, "right_hidden": 1.0}]),
)


@each_kind
@settings(max_examples=20)
@given(st.lists(st.tuples(st.floats(0, 8), st.floats(0.05, 5), MEASURES), max_size=12))
def test_time_is_never_declared_watched_before_its_signals_are_out(kind, acts):
    watcher, declared_s = Watcher(table(kind), {0: PANORAMA}, shipped_thresholds()), 0.0
    for reading in film(
        *((start_s, start_s + length_s, measures) for start_s, length_s, measures in acts), fps=15, **REST
    ):
        watcher.feed(reading)
        for item in watcher.flush(reading.t_s):
            if isinstance(item, Watched):
                declared_s = max(declared_s, item.end_s)
            elif isinstance(item, Signal):
                assert declared_s - 1e-9 <= item.start_s <= item.end_s <= item.start_s + LONGEST_SIGNAL_S
                assert 0 <= item.confidence <= 1
