"""Whose face is whose before a camera that the table shares."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.evening.night import WITH_CAMERA, Night
from tests.scripted import CAMERA
from tests.setup.test_profiles import EYES
from tests.vision.readings import SIZE, eyes
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.source import Source
from winkcam.evening import commands as do
from winkcam.evening.state import Options
from winkcam.setup.profiles import Profile, list_profiles, save_profile
from winkcam.vision.seating import FacePosition

NAMES = ["Ann", "Bo", "Cy", "Di"]
BETWEEN = FacePosition(0, 9, 0.5, 0.4, SIZE)


def seated(night):
    return [(guest.name, *sorted(face for _, face in guest.face_ids)) for guest in night.roster.guests]


def name_all(night, names=NAMES):
    for guest, name in zip(list(night.roster.guests), names, strict=False):
        night.obey(do.Rename(guest.id, name))


@pytest.fixture
def night():
    with Night.open(WITH_CAMERA, faces=4) as night:
        night.wait(2)
        yield night


@pytest.fixture
def named(night):
    name_all(night)
    return night


def test_a_latecomer_is_put_in_their_place_at_the_table(named):
    named.room.arrive(BETWEEN)
    named.wait(2.5)
    assert seated(named) == [("Ann", 0), ("Bo", 1), ("", 9), ("Cy", 2), ("Di", 3)]


def test_still_faces_are_seated_at_once_and_one_that_never_stirs_is_then_dropped(night):
    assert [guest.colour for guest in night.roster.guests] == ["red", "blue", "green", "yellow"]
    for face in range(3):
        night.room.act((0, face), 1, 0.3, eyes(1, 1))
    night.wait(5)
    assert [face for _, face in seated(night)] == [0, 1, 2]


def test_a_dismissed_face_stays_out_until_it_is_tapped(named):
    named.obey(do.Remove(named.guest("Bo").id))
    named.wait(2)
    ((spare, _),) = named.view.cameras.spare_faces
    assert [face for _, face in seated(named)] == [0, 2, 3]
    named.obey(do.AddGuest(face=spare.face_id))
    assert ("", 1) in seated(named)


def test_a_name_follows_its_guest_to_a_new_chair_and_comes_back_from_a_visitor(named):
    named.room.leave((0, 1), seconds=7)
    named.room.arrive(BETWEEN)
    named.wait(6)
    assert ("Bo", 9) in seated(named) and "Check that each has the right name" in named.view.slide.hint
    named.room.leave((0, 9))
    named.wait(5)
    assert seated(named) == [*zip(NAMES, range(4), strict=True)]


def test_names_outlast_a_change_of_layout_and_another_cameras_coming_and_going(named):
    second = Source.of_file(Path("second.mp4"))
    for command in (
        do.SetLens(CAMERA.source, Lens(Layout.STRIPS)),
        *(do.UseCamera(second, on) for on in (True, False)),
    ):
        named.obey(command)
        named.wait(1)
    assert seated(named) == [*zip(NAMES, range(4), strict=True)]


def test_two_cameras_faces_are_joined_and_parted(named):
    named.obey(do.UseCamera(Source.of_file(Path("second.mp4")), is_used=True))
    named.room.arrive(FacePosition(1, 7, 0.5, 0.5, 0.1))
    named.wait(2)
    (twin,) = (guest for guest in named.roster.guests if not guest.name)
    named.obey(do.Merge(twin.id, named.guest("Ann").id))
    assert seated(named)[0] == ("Ann", 0, 7)
    named.obey(do.Split(named.guest("Ann").id))
    assert {("Ann", 0), ("", 7)} <= set(seated(named))


def test_without_a_camera_four_stand_ready_and_give_way_to_faces():
    with Night.open(Options(), faces=5) as night:
        night.wait(1)
        assert (seated(night), night.view.choices[-1].label) == ([("",)] * 4, "Play")
        night.obey(do.UseCamera(CAMERA.source, is_used=True))
        night.wait(2)
        assert [face for _, face in seated(night)] == [0, 1, 2, 3, 4]


def test_with_phones_a_face_is_given_to_a_guest_and_never_becomes_a_second_player():
    with Night.open(replace(WITH_CAMERA, phones=True), faces=2) as night:
        night.join("Anna", films=False)
        night.wait(2)
        night.obey(do.GiveFace(night.guest("Anna").id, night.view.cameras.spare_faces[1][0].face_id))
        night.wait(2)
        assert seated(night) == [("Anna", 1)]


def test_namesakes_go_by_name_and_colour_and_never_share_a_profile():
    saved = save_profile(Profile("Sam", EYES))
    with Night.open(WITH_CAMERA, faces=4) as night:
        night.wait(2)
        name_all(night, ["Sam", " sam\n", "", "Green"])
        night.obey(do.Start())
        night.obey(do.Play())
        plan = night.game.session.plan
    assert list(plan.names.values()) == ["Sam (Red)", "sam (Blue)", "Green", "Green (Yellow)"]
    assert [seat.eyes for seat in plan.seats] == [EYES, None, None, None]
    assert {each.path: each.eyes for each in list_profiles().profiles}[saved.path] == EYES


def test_last_times_friends_are_offered_and_can_be_moved_round_the_faces():
    with Night.open(WITH_CAMERA, faces=4) as night:
        night.wait(2)
        name_all(night)
        for command in (do.Start(), do.Play()):
            night.obey(command)
        night.finish_game()
    with Night.open(WITH_CAMERA, faces=4) as night:
        night.wait(2)
        assert night.view.friends == NAMES
        for _ in range(2):
            night.obey(do.SeatFriends())
        assert night.names == ["Di", "Ann", "Bo", "Cy"]


def test_a_guest_who_has_moved_is_asked_for_their_winks_again(named):
    named.warm_up()
    named.finish_game()
    named.obey(do.ToLobby())
    named.room.arrive(FacePosition(0, 2, 0.72, 0.4, SIZE))
    named.wait(8)
    named.prompts.clear()
    named.warm_up()
    assert len(named.prompts) == 4 and all("Cy" in prompt for prompt in named.prompts)
