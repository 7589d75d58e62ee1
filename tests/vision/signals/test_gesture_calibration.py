"""What a warm-up teaches of brows, kisses, nods and double blinks, on made-up readings."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vision.readings import LOST, evidence_of, film, signals_in, sure_signals_in, watched
from tests.vision.signals.test_other_signals import REST, SHUT, dip, each_kind, table
from winkcam.vision.seating import GestureProfile, GestureShape
from winkcam.vision.signals.base import Gesture
from winkcam.vision.signals.movement import Movement, as_signal
from winkcam.vision.thresholds import shipped_thresholds
from winkcam.vision.warm_up import Opening

TURN_S = 4


def signal(kind, at_s, size=1.0, length=1.0):
    """A bold one, unless it is scaled."""
    shut_s = 0.35 * size
    return {
        "brows": [(at_s, at_s + 0.6 * length, {"brows": 0.33 + 0.09 * size})],
        "kiss": [(at_s, at_s + 0.8 * length, {"pucker": 0.62 + 0.25 * size})],
        "nod": dip(at_s, 0.6 * length, 20 * size),
        "double_blink": [(at_s, at_s + shut_s, SHUT), (at_s + shut_s + 0.2, at_s + 2 * shut_s + 0.2, SHUT)],
    }[kind]


def talk(start_s, end_s):
    steps = range(round(5 * start_s), round(5 * end_s))
    return [(step / 5, (step + 1) / 5, {"pucker": 0.62 - 0.05 * (step % 2)}) for step in steps]


def warmed_up(kind, *acts):
    """The findings for seat 0, whose own turn is the first."""
    readings = film(*acts, seconds=4 * TURN_S, **REST)
    return Opening(TURN_S, has_signals=True).learn(table(kind), readings, shipped_thresholds())


def three(kind, **scale):
    return [act for turn in (1, 2, 3) for act in signal(kind, turn * TURN_S + 1.5, **scale)]


def played(findings, *acts):
    return evidence_of(film(*acts, **REST), findings.seats)


@each_kind
def test_a_players_own_signal_is_sure_and_a_smaller_one_a_doubt_that_lasts(kind):
    findings, smaller = warmed_up(kind, *three(kind)), signal(kind, 4, size=0.55)
    assert (findings.missed[0], findings.indistinct) == (set(), set())
    assert len(sure_signals_in(played(findings, *signal(kind, 4)))) == 1
    assert sure_signals_in(evidence_of(film(*smaller, **REST), table(kind)))
    (doubt,) = signals_in(played(findings, *smaller))
    assert 0.3 <= doubt.confidence < 0.5
    assert watched(played(findings), 1, 9)


@pytest.mark.parametrize("kind", ["brows", "kiss", "nod"])
def test_one_of_another_length_is_a_doubt_that_lasts(kind):
    (doubt,) = signals_in(played(warmed_up(kind, *three(kind)), *signal(kind, 4, length=2)))
    assert 0.3 <= doubt.confidence < 0.5


def test_a_lift_of_the_chin_does_not_convict_someone_who_dips_it():
    (doubt,) = signals_in(played(warmed_up("nod", *three("nod")), *signal("nod", 4, size=-1)))
    assert 0.3 <= doubt.confidence < 0.5


@each_kind
def test_a_movement_amid_talk_is_a_doubt_that_lasts_with_or_without_a_profile(kind):
    acts = [*talk(2, 6), *signal(kind, 4)]
    for evidence in (evidence_of(film(*acts, **REST), table(kind)), played(warmed_up(kind, *three(kind)), *acts)):
        assert 0.3 <= max(each.confidence for each in signals_in(evidence)) < 0.5


@each_kind
@pytest.mark.parametrize("trouble", ["does it anyway", "too faint", "none"])
def test_a_signal_that_is_not_distinct_neither_convicts_nor_clears(kind, trouble):
    acts = {"does it anyway": [*signal(kind, 1.5), *three(kind)], "too faint": three(kind, size=0.35), "none": []}
    findings = warmed_up(kind, *acts[trouble])
    assert (findings.indistinct, findings.missed[0]) == ({0}, {1, 2, 3})
    assert not sure_signals_in(played(findings, *signal(kind, 4)))
    assert not watched(played(findings), 1, 9)


def test_one_missed_signal_is_asked_for_again_and_one_repeated_does_no_harm():
    findings = warmed_up("brows", *(act for at_s in (5.2, 7, 13.5) for act in signal("brows", at_s)))
    assert (findings.missed[0], findings.indistinct) == ({2}, set())


def test_a_face_that_was_not_seen_keeps_its_profiles():
    seats = [replace(seat, gestures=(GestureProfile("nod"), GestureProfile("kiss"))) for seat in table("nod")]
    findings = Opening(TURN_S, has_signals=True).learn(seats, film((0, 16, LOST), seconds=16), shipped_thresholds())
    assert (findings.seats, findings.missed[0]) == (seats, {1, 2, 3})


SHAPES = st.builds(GestureShape, st.floats(-2, 2), st.floats(0, 3), st.floats(0, 0.3), st.floats(0, 9))


@given(
    st.builds(Movement, st.builds(Gesture, st.just(0), st.just(1), st.floats(0, 1)), SHAPES, st.booleans()),
    st.builds(GestureProfile, st.just("nod"), st.none() | SHAPES, st.floats(0, 2), st.booleans()),
)
def test_a_profile_convicts_on_nothing_new_and_lets_no_doubt_lapse(movement, own):
    without, with_own = (as_signal(movement, each).confidence for each in (None, own))
    assert with_own < 0.5 or without >= 0.5
    assert with_own >= min(without, 0.3)
