"""The project's own scenes. The bounds leave room for another processor's rounding, except on the worst error."""

import pytest

from tests.accuracy.footage import calibrated, judged_for, rendered, warmed_up
from tests.accuracy.other_signals import own_tally, seats_after_warm_up
from tests.accuracy.tally import tally
from winkcam.game.events import Away


@pytest.mark.parametrize(
    ("name", "found", "target_first"),
    [
        ("game", 3, 3),
        ("two_cameras", 8, 8),
        ("back_to_back", 11, 10),
        ("passers", 5, 3),
        ("play", 25, 25),
        ("styles", 11, 11),
    ],
)
def test_winks_are_found_at_the_right_seats(name, found, target_first):
    counts = tally(rendered(name))
    assert (counts["seating errors"], counts["wrongly cleared"]) == (0, 0)
    assert counts["found"] >= found
    assert counts["target first"] >= target_first
    assert counts["false calls"] <= 1
    assert counts["false doubts"] <= 6
    assert counts["innocent seen"] <= 0.01 * counts["innocent"]


def test_a_player_whom_two_cameras_see_is_one_seat():
    assert sorted(len(seat.places) for seat in rendered("two_cameras").detection.seats) == [1, 1, 1, 1, 2]


def test_an_empty_seat_is_not_watched_while_someone_stands_behind_it():
    scene = rendered("passers")
    (seat,) = (seat.id for seat in scene.detection.seats if scene.true_seat(seat) == 3)
    during = [
        item for item in scene.detection.evidence if item.player == seat and item.start_s < 16 and item.end_s > 10.5
    ]
    assert during
    assert all(isinstance(item, Away) for item in during)


def test_calibration_halves_the_errors_on_hard_players():
    before, after = tally(rendered("play")), tally(rendered("play"), calibrated(rendered("play")))
    assert not warmed_up().indistinct
    assert after["missed"] + after["false calls"] <= (before["missed"] + before["false calls"]) / 2
    assert after["target first"] >= 0.95 * after["found"]
    assert after["wrongly cleared"] == 0


@pytest.mark.parametrize(("kind", "found"), [("brows", 2), ("kiss", 3), ("nod", 3), ("double_blink", 3)])
def test_the_other_signals_are_found_at_their_targets(kind, found):
    scene = rendered("signals", "kiss")
    counts = tally(scene, judged_for(scene, kind), kind)
    assert (counts["given"], counts["wrongly cleared"]) == (4, 0)
    assert counts["target first"] == counts["found"] >= found
    assert counts["false calls"] <= 1
    assert counts["innocent clear"] >= 0.6 * counts["innocent"]


@pytest.mark.parametrize(("seat", "found"), [(0, 0), (1, 0), (2, 3), (3, 3)], ids=["brows", "kiss", "nod", "blinks"])
def test_a_player_who_is_calibrated_for_another_signal_is_never_wrongly_judged(seat, found):
    scene = rendered("own_signals", "kiss")
    seats = seats_after_warm_up(scene)
    counts = own_tally(scene, seats, seats[seat])
    assert (counts["given"], counts["wrongly cleared"], counts["false calls"]) == (4, 0, 0)
    assert counts["found"] >= found
