import numpy as np
import pytest

from tests.scripted import CAMERA
from tests.vision.readings import LOST, PANORAMA, film, round_table
from winkcam.capture.frame import Frame
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import CameraState, CameraStatus
from winkcam.setup.advice import advise, advise_phone, unjudged_pairs, what_to_move
from winkcam.vision.seating import FacePosition, Seat
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import shipped_thresholds

STATUS = CameraStatus(CAMERA.source, Lens(), CameraState.RUNNING, None, None, captured=100, dropped=0)
LIMITS = shipped_thresholds().sight
SEAT = round_table()[0]


def advice_on(status=STATUS, **measures):
    return advise(SEAT, film(seconds=4, **measures), [status], LIMITS)


@pytest.mark.parametrize(
    ("measures", "problem", "blinds"),
    [
        ({"face_px": 0.9 * LIMITS.min_face_px}, "Too far.", True),
        ({"face_px": 1.1 * LIMITS.min_face_px}, "A little far.", False),
        ({"brightness": 8, "backdrop": 10}, "Too dark.", True),
        ({"brightness": 8, "backdrop": 10, **LOST}, "Too dark.", True),
        ({"brightness": 60, "backdrop": 240}, "Lit from behind.", False),
        ({"left_hidden": 0.9}, "Glare on glasses, or hair, hides an eye.", True),
        ({"left_unsure": 0.6, "sharpness": 0.12}, "Your eyes are hard to read.", True),
        ({"right_unsure": 0.25, "sharpness": 0.12}, "Your eyes are hard to read.", False),
        ({"left_unsure": 0.6, "sharpness": 0.03}, "The picture is hazy.", True),
        ({"fps": 6}, "Too few frames a second (6).", True),
        ({"x": 0.01}, "At the picture’s edge.", False),
        (LOST, "We cannot see your face.", True),
    ],
)
def test_each_problem_is_named(measures, problem, blinds):
    assert [(each.problem, each.blinds) for each in advice_on(**measures)] == [(problem, blinds)]


def test_a_lamp_s_bands_are_named():
    readings = [each._replace(brightness=120 + 4 * (n % 2)) for n, each in enumerate(film(seconds=4))]
    assert [each.problem for each in advise(SEAT, readings, [STATUS], LIMITS)] == ["The light flickers."]


@pytest.mark.parametrize(
    "measures", [{}, {"fps": 15}, {"brightness": 55, "backdrop": 190}, {"yaw_deg": 50, "left_hidden": 0.9}]
)
def test_no_fault_is_found_with_15_fps_a_dark_face_before_a_pale_wall_or_a_turned_head(measures):
    assert advice_on(**measures) == []


def guidance_on(picture=(512, 384), **measures):
    preview = Frame(0.0, (np.zeros(picture, np.uint8),) * 3, full_range=False)
    phone = STATUS._replace(lens=Lens(Layout.SELFIE), preview=preview)
    return advise_phone(film(seconds=2, **{"x": 0.5, "y": 0.45, "size": 0.55} | measures), phone, LIMITS)


@pytest.mark.parametrize(
    ("measures", "words"),
    [
        ({"x": 0.2}, "Move to your left"),
        ({"x": 0.8}, "Move to your right"),
        ({"y": 0.15}, "further back"),
        ({"y": 0.85}, "more upright"),
        ({"picture": (384, 512), "size": 0.4, "y": 0.25}, "further back"),
        ({"size": 0.95}, "Too near"),
        ({"fps": 8}, "Low Power Mode"),
        ({"fps": 10}, "Too few frames"),
        ({"brightness": 20, "backdrop": 20}, "Too dark"),
        ({"brightness": 20, "backdrop": 230}, "Lit from behind"),
        ({"brightness": 60, "backdrop": 240, "y": 0.85}, "more upright"),
        (LOST, "Prop the phone"),
    ],
)
def test_a_phone_is_not_green_until_the_referee_can_rule_and_says_which_way_to_move(measures, words):
    guidance = guidance_on(**measures)
    assert words in guidance.text
    assert not guidance.is_green


@pytest.mark.parametrize("measures", [{}, {"fps": 15}, {"y": 0.25}, {"brightness": 60, "backdrop": 240}])
def test_a_phone_that_sees_well_enough_is_green(measures):
    assert guidance_on(**measures).is_green


def test_a_slow_computer_is_told_from_a_slow_camera():
    assert "light" in advice_on(fps=6)[0].remedy
    assert "programs" in advice_on(STATUS._replace(dropped=50), fps=6)[0].remedy


def test_a_fast_camera_that_halts_is_not_called_slow():
    readings = [reading for reading in film(seconds=4) if not 2 < reading.t_s < 2.5]
    assert [each.problem for each in advise(SEAT, readings, [STATUS], LIMITS)] == ["The picture stutters."]


def test_the_better_of_two_views_counts():
    side = FacePosition(1, 0, 0.5, 0.4, 0.1)
    readings = film(face_px=30) + film(place=side)
    assert advise(Seat(0, (*SEAT.places, side)), readings, [STATUS] * 2, LIMITS) == []


def judged(seats, lenses, blind=frozenset()):
    pairs = unjudged_pairs(seats, TableMap(seats, dict(enumerate(lenses))), blind)
    return pairs, what_to_move(seats, lenses, pairs, blind)


def test_a_round_table_is_judged_whole_but_for_those_who_cannot_be_read():
    assert judged(round_table(6), [PANORAMA]) == (set(), "Nothing to move.")
    pairs, remedy = judged(round_table(), [PANORAMA], {2})
    assert pairs == {(2, 0), (2, 1), (2, 3)}
    assert "advice beside each face" in remedy


def test_six_in_a_row_before_a_laptop_are_told_to_add_a_phone():
    pairs, remedy = judged(round_table(6), [Lens()])
    assert (2, 3) in pairs
    assert "Add a phone" in remedy


def test_a_player_out_of_view_cannot_be_judged():
    pairs, remedy = judged([*round_table(3), Seat(3)], [PANORAMA], {3})
    assert {(3, 0), (3, 1), (3, 2)} <= pairs
    assert "everyone is in a picture" in remedy
