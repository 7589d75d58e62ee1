"""Targets from made-up looks, whose truth is known exactly."""

import math
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.readings import PANORAMA, SIZE, facing, film, irises, round_table
from tests.vision.table.test_table_map import seen
from winkcam.capture.layout import Layout, Lens
from winkcam.vision.seating import FacePosition, Facing, Seat
from winkcam.vision.table.aim import Aim, facing_during
from winkcam.vision.table.gaze import GazeSample, Targets
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import shipped_thresholds

OPEN = (0.0, 0.0)
SELFIE = Lens(Layout.SELFIE)
PHONE_BEARINGS = {1: 60.0, 2: 25.0, 3: -5.0, 4: -45.0}


def aim_of(seats, lenses):
    others = [seat.id for seat in seats[1:]]
    return Aim(seats[0], 0, others, TableMap(seats, dict(enumerate(lenses))), shipped_thresholds().aim)


class Player:
    """Feeds an `Aim` one look after another."""

    def __init__(self, seats, lenses):
        self.aim, self.place, self.now_s = aim_of(seats, lenses), seats[0].places[0], 0.0

    def look(self, gaze_deg, seconds=0.9, closures=OPEN, **measures):
        measures = facing(gaze_deg) | measures
        x = self.place.x + 0.3 * self.place.size * math.sin(math.radians(measures["yaw_deg"])) * (self.place.size > 0.2)
        for reading in film(seconds=seconds, fps=10, place=replace(self.place, x=x), **measures):
            self.last = reading._replace(t_s=self.now_s + reading.t_s)
            self.aim.feed(self.last, closures)
        self.now_s += seconds

    def chat(self, gazes_deg, rounds=5):
        for gaze_deg in [*gazes_deg] * rounds:
            self.look(gaze_deg)

    def signal(self, gaze_deg, **how):
        self.look(gaze_deg, **how)
        return self.aim.targets(self.now_s - 0.4, self.now_s)


def phone_owner(introduced=True):
    seats = [Seat(n, (FacePosition(n, 0, 0.5, 0.5, 0.3),)) for n in range(5)]
    if introduced:
        from_x = {seat: 0.5 + 0.09 * math.sin(math.radians(0.6 * deg)) for seat, deg in PHONE_BEARINGS.items()}
        facings = tuple(Facing(0, seat, 0.6 * deg, 0.4 * deg, from_x[seat]) for seat, deg in PHONE_BEARINGS.items())
        seats[0] = replace(seats[0], facings=facings)
    return Player(seats, [SELFIE] * 5)


def test_a_look_straight_at_someone_is_sure_and_one_between_two_is_not():
    player = Player(round_table(6), [PANORAMA])
    assert player.signal(30).seats[0] == 2
    assert player.signal(30).confidence > 0.95
    between = player.signal(13)
    assert sorted(between.seats[:2]) == [2, 3]
    assert between.confidence < 0.8


def test_a_head_that_reads_further_round_than_it_is_convicts_no_neighbour():
    player = Player(round_table(8), [PANORAMA])
    player.chat([1.25 * deg for deg in (22.5, -22.5, 0, -45)], rounds=2)
    assert player.signal(1.25 * 45).seats[0] == 2


def test_a_look_at_a_gap_in_the_table_convicts_nobody():
    player = Player(round_table(6)[:3] + round_table(6)[4:], [PANORAMA])
    assert player.signal(0).confidence < 0.2
    assert player.signal(30).confidence > 0.9


def test_a_known_player_out_of_view_takes_the_looks_at_their_chair_and_is_always_listed():
    seats = round_table(6)
    seats[3] = Seat(3)
    player = Player(seats, [PANORAMA])
    assert player.signal(0).confidence < 0.1
    player.chat([60, 30, 0, -30, -60], rounds=2)
    assert player.signal(-60).seats == (5, 3)


def test_a_look_at_nobody_rules_nobody_out():
    targets = Player(round_table(), [PANORAMA]).signal(0, yaw_deg=0, **irises(170))
    assert (sorted(targets.seats), targets.confidence < 0.05) == ([1, 2, 3], True)


def test_with_both_eyes_shut_the_head_alone_is_unsure():
    targets = Player(round_table(8), [PANORAMA]).signal(0, closures=(1.0, 1.0))
    assert len(targets.seats) >= 3
    assert targets.confidence < 0.8


def test_a_lone_face_may_signal_to_anyone():
    assert Player(round_table(1), [PANORAMA]).signal(0) == Targets((), 0.0)


@pytest.mark.parametrize("fov_deg", [90, None, 60])
def test_fixations_find_the_players_whatever_field_of_view_was_set(fov_deg):
    """Before a 90° webcam, the others are some 13° apart."""
    spots = [(math.sin(turn), math.cos(turn)) for turn in map(math.radians, (-40, -13, 13, 40))]
    seats = [Seat(n, (seen(0, n, *spot),)) for n, spot in enumerate(spots)]
    true_deg = {n: TableMap(seats, {0: Lens(fov_deg=90)}).bearing_deg(0, 0, n) for n in (1, 2, 3)}
    player = Player(seats, [Lens(fov_deg=fov_deg)])
    assert player.signal(true_deg[2]).confidence < 0.8
    player.chat(true_deg.values(), rounds=10)
    assert [player.signal(deg).seats[0] for deg in true_deg.values()] == [1, 2, 3]


def test_confidence_is_a_probability_on_faces_with_errors_of_their_own():
    chance, right, confidences = random.Random(1), 0, []
    for _ in range(12):
        seats = [replace(s, places=(replace(s.places[0], size=SIZE * chance.gauss(1, 0.07)),)) for s in round_table(8)]
        player, offset_deg, noise_deg = Player(seats, [PANORAMA]), chance.gauss(0, 3), chance.uniform(2, 8)
        for turn in range(24):
            target = chance.randrange(1, 8)
            targets = player.signal(90 - 22.5 * target + chance.gauss(offset_deg, noise_deg))
            if turn >= 12:
                assert target in targets.seats
                right += targets.seats[0] == target
                confidences.append(targets.confidence)
    assert right / len(confidences) == pytest.approx(sum(confidences) / len(confidences), abs=0.06)


def test_a_turned_head_is_watched_toward_those_whom_the_eyes_are_not_on():
    player = Player(round_table(8), [PANORAMA])
    player.look(70, yaw_deg=45)
    assert player.aim.behind(player.last)[-5:] == (3, 4, 5, 6, 7) and 1 not in player.aim.behind(player.last)
    player.look(0, yaw_deg=45, **irises(-25))
    assert 3 not in player.aim.behind(player.last)


def test_a_gaze_that_seems_to_pass_everyone_is_not_watched_toward_the_outermost():
    player = Player(round_table(8), [PANORAMA])
    player.look(115, yaw_deg=60)
    assert 1 not in player.aim.behind(player.last)
    assert 4 in player.aim.behind(player.last)


def test_a_misread_iris_near_profile_is_refused_and_the_head_alone_gives_the_facing():
    def look(yaw_deg, iris_deg):
        return [GazeSample(n / 10, yaw_deg, (iris_deg, iris_deg), 0.5) for n in range(5)]

    seats = [Seat(n, (FacePosition(n, 0, 0.5, 0.5, 0.3),)) for n in range(4)]
    looks = {1: look(69, -30), 2: look(45, 15), 3: look(-30, -5)}
    facings = tuple(facing_during(own, 0, 1, 0, target) for target, own in looks.items())
    assert facings[0].iris_deg > 0
    player = Player([replace(seats[0], facings=facings), *seats[1:]], [SELFIE] * 4)
    player.look(0, yaw_deg=66, **irises(-25))
    assert player.aim.behind(player.last) == (3,)
    assert player.signal(0, yaw_deg=66, **irises(-25)).seats[0] == 1


def test_eyes_that_disagree_make_nobody_sure():
    assert phone_owner().signal(0, yaw_deg=15, **irises(22, -38)).confidence < 0.8


@pytest.mark.parametrize("read_share", [0.46, 0.65, 0.85, 1.0])
def test_the_iris_gain_is_learned_from_introductions_made_mostly_with_the_eyes(read_share):
    bearings_deg = {1: 54, 2: 18, 3: -18, 4: -54}
    seats = [Seat(n, (FacePosition(n, 0, 0.5, 0.5, 0.3),)) for n in range(5)]
    facings = tuple(Facing(0, seat, 0.2 * deg, read_share * 0.8 * deg, 0.5) for seat, deg in bearings_deg.items())
    player = Player([replace(seats[0], facings=facings), *seats[1:]], [SELFIE] * 5)
    for seat, deg in bearings_deg.items():
        iris_deg = read_share * 0.2 * deg
        targets = player.signal(0, seconds=0.65, yaw_deg=0.8 * deg, **irises(iris_deg))
        assert targets.seats[0] == seat


def test_a_wink_into_a_lone_webcam_is_sure_of_nobody():
    sizes = (0.078, 0.079, 0.073, 0.07, 0.075, 0.082, 0.072, 0.075)
    across = (0.38, 0.12, 0.12, 0.38, 0.62, 0.62, 0.88, 0.88)
    player = Player([Seat(n, (FacePosition(0, n, across[n], 0.5, sizes[n]),)) for n in range(8)], [Lens()])
    player.chat([0], rounds=20)
    assert player.signal(0).confidence < 0.8


def test_introductions_make_a_phone_sure():
    for seat, deg in PHONE_BEARINGS.items():
        targets = phone_owner().signal(deg)
        assert (targets.seats[0], targets.confidence > 0.9) == (seat, True)


def test_without_introductions_a_phone_is_never_sure_and_rules_nobody_out():
    player = phone_owner(introduced=False)
    player.chat([54, 18, -18, -54], rounds=10)
    for deg in range(-80, 81, 8):
        targets = player.signal(deg)
        assert (sorted(targets.seats), targets.confidence < 0.8) == ([1, 2, 3, 4], True)
        assert player.aim.behind(player.last) == ()


def test_a_shared_camera_is_never_sure_of_a_player_whom_only_a_phone_shows_nor_rules_them_out():
    seats = round_table(4)
    seats[2] = Seat(2, (FacePosition(1, 0, 0.5, 0.5, 0.3),))
    player = Player(seats, [PANORAMA, SELFIE])
    for deg in range(-80, 81, 10):
        targets = player.signal(deg)
        assert 2 in targets.seats and (targets.seats[0] != 2 or targets.confidence < 0.8)


def test_a_webcam_is_sure_only_with_its_field_of_view_or_introductions():
    seats = [Seat(n, (seen(0, n, math.sin(turn), math.cos(turn)),)) for n, turn in enumerate((0.0, -0.6, 0.3, 0.6))]
    true_deg = {n: TableMap(seats, {0: Lens(fov_deg=90)}).bearing_deg(0, 0, n) for n in (1, 2, 3)}
    shown = replace(seats[0], facings=tuple(Facing(0, n, 0.6 * deg, 0.4 * deg) for n, deg in true_deg.items()))

    def is_sure(first, lens):
        player = Player([first, *seats[1:]], [lens])
        player.chat(true_deg.values(), rounds=10)
        return player.signal(true_deg[1]).confidence >= 0.8

    assert (is_sure(seats[0], Lens()), is_sure(seats[0], Lens(fov_deg=90)), is_sure(shown, Lens())) == (
        False,
        True,
        True,
    )


@pytest.mark.parametrize("gaze_shift_deg", [-14, 0], ids=["slid", "turned"])
def test_a_pushed_phone_keeps_its_aim(gaze_shift_deg):
    player = phone_owner()
    player.chat(PHONE_BEARINGS.values(), rounds=2)
    player.place = replace(player.place, x=0.28)
    player.look(25 + gaze_shift_deg)
    assert player.aim.is_steady(player.now_s)
    player.chat([deg + gaze_shift_deg for deg in PHONE_BEARINGS.values()], rounds=3)
    for seat, deg in PHONE_BEARINGS.items():
        targets = player.signal(deg + gaze_shift_deg)
        assert (targets.seats[0], targets.confidence > 0.8) == (seat, True)


def test_a_phone_that_is_picked_up_names_no_target_until_it_is_sure_again():
    player = phone_owner()
    player.chat(PHONE_BEARINGS.values(), rounds=1)
    resting, before_s = player.place, player.now_s
    player.place = replace(resting, y=0.3, size=0.55)
    assert player.signal(0) == Targets()
    player.place = resting
    assert player.signal(25 - 30) == Targets()
    assert (player.aim.is_steady(before_s - 0.1), player.aim.is_steady(player.now_s)) == (True, False)
    player.chat([deg - 30 for deg in PHONE_BEARINGS.values()], rounds=5)
    assert player.aim.is_steady(player.now_s)
    assert player.signal(25 - 30).seats[0] == 2


@pytest.mark.parametrize(("background", "targets"), [(0, (2,)), (1, ()), (math.nan, ())])
def test_a_phone_that_is_put_back_before_the_same_background_is_sure_again_at_once(background, targets):
    player = phone_owner()
    player.look(25, background=0)
    resting, player.place = player.place, replace(player.place, y=0.3, size=0.55)
    player.look(0, seconds=3, background=math.nan)
    player.place = resting
    assert player.signal(25, seconds=1.5, background=background).seats[:1] == targets


_places = st.tuples(st.floats(0, 1), st.floats(0.01, 0.5))


@settings(max_examples=25)
@given(st.lists(_places, min_size=2, max_size=8), st.sampled_from([PANORAMA, Lens()]), st.floats(-120, 120))
def test_any_seating_gives_others_once_each_and_a_probability(places, lens, gaze_deg):
    seats = [Seat(n, (FacePosition(0, n, x, 0.5, size),)) for n, (x, size) in enumerate(places)]
    targets = Player(seats, [lens]).signal(gaze_deg)
    assert 0 < len(targets.seats) == len(set(targets.seats) - {0})
    assert 0 <= targets.confidence <= 1
