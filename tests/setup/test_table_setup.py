from pathlib import Path

import pytest

from tests.scripted import CAMERA
from tests.setup.party import Party
from tests.vision.readings import PANORAMA, SIZE, eyes
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.source import Source
from winkcam.game import Game
from winkcam.setup.table_setup import MatchPolicy, TableSetup
from winkcam.vision.seating import FacePosition

NAMES = ["Ann", "Bo", "Cy", "Di"]
BETWEEN = FacePosition(0, 9, 0.5, 0.4, SIZE)


def wait(setup, seconds, matching=MatchPolicy.ADMIT):
    for _ in range(seconds):
        setup.rig.run_to(setup.rig.now_s() + 1)
        setup.catch_up(matching)


def seated(setup):
    return [(player.name, *sorted(face for _, face in player.keys)) for player in setup.roster.players]


@pytest.fixture
def setup():
    setup = TableSetup(Party(), [CAMERA.source], PANORAMA)
    setup.listen()
    wait(setup, 2)
    return setup


@pytest.fixture
def named(setup):
    for player, name in zip(setup.roster.players, NAMES, strict=True):
        setup.roster.rename(player, name, [])
    return setup


def test_the_faces_found_make_a_game_that_the_rules_accept(setup):
    plan = setup.plan()
    assert [(player.colour, player.seat.places[0].face) for player in plan.players] == [
        *zip(["red", "blue", "green", "yellow"], range(4), strict=True)
    ]
    assert plan.cameras == (CAMERA,)
    assert Game.begin(plan.start()).start.deck_size == 36


def test_a_latecomer_is_put_in_their_place_at_the_table(named):
    named.rig.arrive(BETWEEN)
    wait(named, 3)
    assert seated(named) == [("Ann", 0), ("Bo", 1), ("", 9), ("Cy", 2), ("Di", 3)]


def test_still_faces_are_seated_at_once_and_one_that_never_stirs_is_then_dropped():
    setup = TableSetup(party := Party(), [CAMERA.source], PANORAMA)
    setup.listen()
    for face, start_s in ((0, 1.3), (1, 3), (2, 3)):
        party.act(face, start_s, 0.3, eyes(1, 1))
    wait(setup, 2)
    assert [face for _, face in seated(setup)] == [0, 1, 2, 3]
    wait(setup, 5)
    assert [face for _, face in seated(setup)] == [0, 1, 2]


def test_colours_go_round_the_table_in_order_until_someone_is_named(setup):
    setup.rig.arrive(BETWEEN)
    wait(setup, 4)
    assert [player.colour for player in setup.roster.players] == ["red", "blue", "green", "yellow", "purple"]
    setup.roster.rename(setup.roster.players[4], "Di", [])
    setup.roster.dismiss(setup.roster.players[0])
    wait(setup, 2)
    assert [player.colour for player in setup.roster.players] == ["blue", "green", "yellow", "purple"]


def test_an_order_given_by_hand_stays(named):
    named.roster.move(named.roster.players[3], 0)
    wait(named, 2)
    assert [name for name, _ in seated(named)] == ["Di", "Ann", "Bo", "Cy"]


def test_a_dismissed_face_stays_out_and_is_offered_again(setup):
    setup.roster.dismiss(setup.roster.players[1])
    wait(setup, 2)
    assert [face for _, face in seated(setup)] == [0, 2, 3]
    assert [spare.face for spare in setup.spare_faces] == [1]


def test_someone_who_only_passes_leaves_no_seat_behind(setup):
    setup.rig.arrive(BETWEEN)
    wait(setup, 4)
    setup.rig.leave(9)
    wait(setup, 4)
    assert len(setup.roster.players) == 4


def test_a_player_who_looks_away_keeps_their_seat_and_colour(setup):
    wait(setup, 10)
    before = setup.plan().names
    setup.rig.leave(1)
    wait(setup, 6)
    assert setup.plan().names == before


def test_a_name_follows_a_player_to_a_new_chair_but_only_where_people_can_check(named):
    named.rig.leave(1)
    named.rig.arrive(BETWEEN)
    wait(named, 6, MatchPolicy.NONE)
    assert ("Bo", 1) in seated(named)
    assert not named.faces_were_guessed
    wait(named, 1, MatchPolicy.REPLACE_LOST)
    assert ("Bo", 9) in seated(named)
    assert named.faces_were_guessed


def test_a_name_that_went_to_a_visitor_comes_back_with_its_owner(named):
    named.rig.leave(1, seconds=7)
    named.rig.arrive(BETWEEN)
    wait(named, 6)
    named.rig.leave(9)
    wait(named, 5)
    assert seated(named) == [*zip(NAMES, range(4), strict=True)]


def test_a_player_who_steps_out_does_not_take_a_face_that_was_already_there(setup):
    for player in setup.roster.players[:3]:
        setup.roster.rename(player, "Ann", [])
    wait(setup, 2)
    setup.rig.leave(0)
    wait(setup, 6)
    assert seated(setup) == [("Ann", 0), ("Ann", 1), ("Ann", 2), ("", 3)]


def test_names_outlast_a_change_of_layout(named):
    named.choice.set_lens(CAMERA.source, Lens(Layout.STRIPS))
    named.catch_up()
    assert not named.roster.in_view
    assert not named.seats_were_seen
    wait(named, 2)
    assert seated(named) == [*zip(NAMES, range(4), strict=True)]


def test_a_removed_cameras_last_readings_do_no_harm(named):
    second = Source.of_file(Path("second.mp4"))
    named.choice.use(second)
    named.rig.arrive(FacePosition(1, 0, 0.5, 0.4, SIZE))
    named.rig.run_to(5)
    named.choice.drop(second)
    wait(named, 2)
    assert seated(named) == [*zip(NAMES, range(4), strict=True)]


def test_without_a_camera_four_players_stand_ready_and_give_way_to_faces():
    setup = TableSetup(Party(5))
    setup.listen()
    setup.open_seating()
    setup.referee_only = True
    plan = setup.plan()
    assert (len(plan.players), plan.cameras, plan.referee_only) == (4, (), False)
    setup.choice.use(CAMERA.source)
    setup.choice.set_lens(CAMERA.source, PANORAMA)
    wait(setup, 2)
    assert [face for _, face in seated(setup)] == [0, 1, 2, 3, 4]


def test_a_chosen_deck_deals_evenly_whoever_joins(setup):
    setup.hand_size = 99
    assert setup.plan().cards == 60
    setup.hand_size = 3
    setup.roster.add()
    assert setup.plan().cards == 15


def test_a_resumed_games_plan_can_be_set_up_again(named):
    named.hand_size = 3
    plan = named.plan()
    again = TableSetup(named.rig)
    again.restore(plan)
    again.listen()
    wait(again, 2)
    assert again.plan() == plan
