from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.readings import LOST, facing, film
from winkcam.vision.seating import FacePosition, Seat
from winkcam.vision.table.introductions import Introduction, introduce


def phones(count):
    return [Seat(n, (FacePosition(n, 0, 0.5, 0.5, 0.3),)) for n in range(count)]


def look_at(target, seats, order, instead=None):
    """Everyone turns to `target` after a second. `instead` has the measures of those who do something else."""
    readings = []
    for seat in seats:
        steps = (order.index(target) - order.index(seat.id)) % len(order)
        aside_deg = 7 * seat.id - 20
        measures = (instead or {}).get(seat.id) or facing(90 - 180 * steps / len(order) + aside_deg)
        readings += [r for place in seat.places for r in film((1, 2, measures), seconds=2, fps=8, place=place)]
    return Introduction(target, readings)


def ids(introduced):
    return [seat.id for seat in introduced.seats]


@settings(max_examples=10)
@given(st.integers(3, 8).flatmap(lambda count: st.permutations(range(1, count))))
def test_the_clockwise_order_is_found_from_introductions_in_any_order(rest):
    order, seats = [0, *rest], phones(len(rest) + 1)
    introduced = introduce(seats, [look_at(seat.id, seats, order) for seat in seats])
    assert (ids(introduced), introduced.missed, introduced.order_is_sure) == (order, {}, True)
    assert [each.target for each in introduced.seats[0].facings] == list(rest)


def test_a_facing_is_where_the_player_looked_once_they_had_turned():
    seats = phones(4)
    first, *_ = introduce(seats, [look_at(1, seats, [0, 1, 2, 3])], in_order=True).seats[0].facings
    assert (first.target, first.yaw_deg, first.iris_deg, first.x) == (1, 15, 10, 0.5)


def test_a_player_without_a_camera_is_placed_by_the_others():
    order, seats = [0, 3, 1, 4, 2], [*phones(4), Seat(4)]
    introduced = introduce(seats, [look_at(target, seats, order) for target in range(5)])
    assert (ids(introduced), introduced.missed) == (order, {})


def test_a_look_elsewhere_or_unseen_is_to_be_repeated_and_the_repeat_counts():
    order, seats = [0, 2, 4, 1, 3, 5], phones(6)
    rounds = [look_at(target, seats, order) for target in range(1, 6)]
    rounds.append(look_at(0, seats, order, instead={2: facing(80), 3: LOST}))
    introduced = introduce(seats, rounds)
    assert (ids(introduced), introduced.missed) == (order, {2: (0,), 3: (0,)})
    assert introduce(seats, [*rounds, look_at(0, seats, order)]).missed == {}


def test_the_order_is_not_sure_when_nobody_turned():
    seats = phones(4)
    staring = dict.fromkeys(range(4), facing(0))
    assert not introduce(seats, [look_at(n, seats, [0, 1, 2, 3], staring) for n in range(4)]).order_is_sure
