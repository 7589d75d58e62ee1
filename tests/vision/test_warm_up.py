from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.readings import LOST, eyes, facing, film, irises
from winkcam.vision.seating import FacePosition, Facing, Seat
from winkcam.vision.thresholds import shipped_thresholds
from winkcam.vision.warm_up import Opening, Turn, learn


def phones(count):
    return [Seat(n, (FacePosition(n, 0, 0.5, 0.5, 0.3),)) for n in range(count)]


def introduce(seats, turns, **options):
    """Each turn is put after the one before."""
    turns = [
        turn._replace(readings=[each._replace(t_s=each.t_s + 3 * number) for each in turn.readings])
        for number, turn in enumerate(turns)
    ]
    return learn(seats, turns, shipped_thresholds(), phones=range(8), **{"has_signals": False} | options)


def unseen(findings):
    """By player with a camera, the others at whom they have no look."""
    lacking = {
        seat.id: tuple(sorted({*ids(findings)} - {seat.id, *(each.target for each in seat.facings)}))
        for seat in findings.seats
        if seat.places
    }
    return {seat: others for seat, others in lacking.items() if others}


def look_at(target, seats, order, instead=None):
    """Everyone turns to `target` after a second. `instead` has the measures of those who do something else."""
    readings = []
    for seat in seats:
        steps = (order.index(target) - order.index(seat.id)) % len(order)
        aside_deg = 7 * seat.id - 20
        measures = (instead or {}).get(seat.id) or facing(90 - 180 * steps / len(order) + aside_deg)
        readings += [r for place in seat.places for r in film((1, 2, measures), seconds=2, fps=8, place=place)]
    return Turn(target, {seat.id for seat in seats} - {target}, readings)


def ids(introduced):
    return [seat.id for seat in introduced.seats]


@settings(max_examples=10)
@given(st.integers(3, 8).flatmap(lambda count: st.permutations(range(1, count))))
def test_the_clockwise_order_is_found_from_introductions_in_any_order(rest):
    order, seats = [0, *rest], phones(len(rest) + 1)
    introduced = introduce(seats, [look_at(seat.id, seats, order) for seat in seats])
    assert (ids(introduced), unseen(introduced), introduced.order_is_sure) == (order, {}, True)
    assert [each.target for each in introduced.seats[0].facings] == list(rest)


def test_a_facing_is_where_the_player_looked_once_they_had_turned():
    seats = phones(4)
    first, *_ = introduce(seats, [look_at(1, seats, [0, 1, 2, 3])], in_order=True).seats[0].facings
    assert (first.target, first.yaw_deg, first.iris_deg, first.x) == (1, 15, 10, 0.5)


def test_a_player_without_a_camera_is_placed_by_the_others():
    order, seats = [0, 3, 1, 4, 2], [*phones(4), Seat(4)]
    introduced = introduce(seats, [look_at(target, seats, order) for target in range(5)])
    assert (ids(introduced), unseen(introduced)) == (order, {})


def test_a_look_elsewhere_or_unseen_is_to_be_repeated_and_the_repeat_counts():
    order, seats = [0, 2, 4, 1, 3, 5], phones(6)
    rounds = [look_at(target, seats, order) for target in range(1, 6)]
    rounds.append(look_at(0, seats, order, instead={2: facing(80), 3: LOST}))
    introduced = introduce(seats, rounds)
    assert (ids(introduced), unseen(introduced)) == (order, {2: (0,), 3: (0,)})
    assert unseen(introduce(seats, [*rounds, look_at(0, seats, order)])) == {}


def test_the_order_is_not_sure_when_nobody_turned():
    seats = phones(4)
    staring = dict.fromkeys(range(4), facing(0))
    assert not introduce(seats, [look_at(n, seats, [0, 1, 2, 3], staring) for n in range(4)]).order_is_sure


@pytest.mark.parametrize("count", [4, 5, 8])
@pytest.mark.parametrize("in_order", [False, True])
def test_one_mirrored_phone_keeps_its_looks_and_the_order(count, in_order):
    def mirrored(r):
        return r._replace(yaw_deg=-r.yaw_deg, **irises(-r.right_iris_deg))

    seats, order = phones(count), list(range(count))
    rounds = [look_at(target, seats, order) for target in order]
    rounds = [turn._replace(readings=[mirrored(r) if r.camera == 2 else r for r in turn.readings]) for turn in rounds]
    introduced = introduce(seats if in_order else seats[:1] + seats[:0:-1], rounds, in_order=in_order)
    assert (ids(introduced), unseen(introduced), introduced.order_is_sure) == (order, {}, True)
    assert [seat.id for seat in introduced.seats if seat.places[0].mirrored] == [2]


@pytest.fixture(params=[True, False], ids=["warm-up", "introductions"])
def facing_in(request):
    def facing_in(*acts, **always):
        seats = phones(2)
        readings = film(*acts, seconds=3, fps=15, place=seats[0].places[0], **always)
        (found,) = introduce(seats, [Turn(1, {0}, readings)], has_signals=request.param).seats[0].facings
        return found.yaw_deg, found.iris_deg

    return facing_in


def test_a_look_with_a_wink_is_taken_at_the_wink_though_the_player_then_looks_away(facing_in):
    assert facing_in((0.8, 1.7, facing(50)), (1.2, 1.6, eyes(left=1) | {"left_iris_deg": -40})) == (30, 20)


def test_a_late_wink_at_the_player_before_is_not_taken(facing_in):
    assert facing_in((0, 0.9, facing(-50)), (0.4, 0.8, eyes(left=1)), (1.2, 3, facing(50))) == (30, 20)
    late = (0, 0.9, facing(-50)), (0, 0.4, eyes(left=1))
    assert facing_in(*late, (1.2, 3, facing(50)), (2, 2.4, eyes(1, 0.3))) == (30, 20)


def test_heavy_lids_are_introduced_like_any_others(facing_in):
    assert facing_in((1, 3, facing(50)), left_shut=0.57, right_shut=0.84) == (30, 20)


def test_a_latecomer_and_a_changed_chair_need_only_their_own_looks():
    order, seats = [0, 1, 2, 3], phones(5)
    seated = introduce(seats[:4], [look_at(target, seats[:4], order) for target in order]).seats
    for moved, order in ((4, [0, 1, 4, 2, 3]), (1, [0, 4, 2, 1, 3])):
        seated = [
            replace(seat, facings=tuple(each for each in seat.facings if moved not in (seat.id, each.target)))
            for seat in [*seated, *seats[len(seated) :]]
        ]
        own = [look_at(target, [seats[moved]], order) for target in order if target != moved]
        assert unseen(introduce(seated, own)) == {other: (moved,) for other in order if other != moved}
        introduced = introduce(seated, [*own, look_at(moved, seats, order)])
        assert (ids(introduced), unseen(introduced)) == (order, {})
        seated = introduced.seats


def test_facings_toward_a_player_who_has_left_are_dropped():
    seats = [replace(seat, facings=(Facing(seat.id, 7, 10, 5),)) for seat in phones(4)]
    assert not any(seat.facings for seat in introduce(seats, []).seats)


@pytest.mark.parametrize(
    ("players", "targets"), [(1, [-1, -2, -3]), (2, [0, 1, -1, -2]), (3, [0, 1, 2, -1]), (5, [0, 1, 2, 3, 4])]
)
def test_turns_at_the_camera_follow_until_everyone_has_had_three(players, targets):
    assert Opening(3, has_signals=True).targets(players) == targets


def test_an_opening_teaches_from_winks_that_come_early_in_their_turns_and_owns_up_to_a_missing_one():
    (seat,) = phones(1)
    readings = film((0.3, 0.7, eyes(right=1)), (6.3, 6.7, eyes(right=1)), place=seat.places[0])
    findings = Opening(3, has_signals=True).learn([seat], readings, shipped_thresholds())
    assert (findings.seats[0].eyes.winks_with, findings.missed, findings.indistinct) == ("right", {0: {-2}}, set())
    assert Opening(3, has_signals=False).learn([seat], readings, shipped_thresholds()).seats == [seat]
