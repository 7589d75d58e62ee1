from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tests.setup.test_profiles import EYES
from tests.vision.readings import round_table
from winkcam.game import COLOURS
from winkcam.setup.profiles import Profile, list_profiles, save_profile
from winkcam.setup.roster import Roster
from winkcam.vision.seating import FacePosition, Facing


def table(count=4):
    roster = Roster()
    return roster, [roster.add(seat.places, settled=False) for seat in round_table(count)]


def test_players_go_by_name_or_colour_and_namesakes_by_both():
    roster, players = table(5)
    for player, name in zip(players, ["Sam", " sam\n", "", "Green", "<b>"], strict=True):
        roster.rename(player, name, [])
    assert [player.name for player in roster.seated_players()] == [
        "Sam (Red)",
        "sam (Blue)",
        "Green",
        "Green (Yellow)",
        "<b>",
    ]


def test_a_typed_name_brings_its_profile_and_another_name_lets_it_go():
    roster, (first, second, *_) = table()
    profiles = [save_profile(Profile("Sam", EYES, "nod", "teal"))]
    roster.rename(first, "sam", profiles)
    roster.rename(second, "Sam", profiles)
    assert (first.colour, roster.seat(first).eyes, roster.seat(first).signal) == ("teal", EYES, "nod")
    assert second.profile is None
    roster.rename(first, "Ann", profiles)
    assert (roster.seat(first).eyes, roster.seat(first).signal) == (None, "wink")


def test_saving_keeps_named_players_and_never_touches_a_namesakes_profile():
    roster, (first, second, *_) = table()
    profiles = [save_profile(Profile("Sam", EYES))]
    roster.rename(first, "Sam", profiles)
    roster.release_profile(first)
    first.measured_eyes = second.measured_eyes = replace(EYES, gap=0.3)
    assert [(each.path.name, each.eyes.gap) for each in roster.save_profiles()] == [("sam-2.toml", 0.3)]
    assert list_profiles().profiles[0] == profiles[0]
    assert roster.save_profiles() == []


def test_an_unnamed_players_profile_is_filed_under_their_colour_when_asked():
    roster, players = table()
    players[1].measured_eyes = EYES
    assert [(each.name, each.eyes) for each in roster.save_profiles(unnamed_too=True)] == [("Blue", EYES)]


def test_directions_belong_to_one_seating_and_eye_levels_to_the_player():
    roster, (red, blue, green, yellow) = table()
    red.measured_eyes = EYES
    roster.set_facings(red, tuple(Facing(0, target, 10, 5) for target in (1, 2, 3)))
    blue.take_places([replace(blue.places[0], x=blue.places[0].x + 0.01)])
    assert len(roster.seat(red).facings) == 3
    roster.swap_seats(green, yellow)
    assert [facing.target for facing in roster.seat(red).facings] == [blue.id]
    roster.swap_seats(red, blue)
    assert (roster.seat(red).facings, roster.seat(red).eyes) == ((), EYES)
    assert roster.players == [blue, red, yellow, green]


def test_two_cameras_faces_are_joined_and_parted():
    roster, (red, *_) = table()
    side = FacePosition(1, 0, 0.5, 0.5, 0.1)
    roster.join(roster.add([side]), into=red)
    assert (len(roster.players), red.keys) == (4, {(0, 0), (1, 0)})
    roster.part(red)
    assert (red.keys, roster.players[-1].places) == ({(0, 0)}, (side,))


def test_a_restored_seating_is_the_same_seating():
    roster, (red, blue, *_) = table()
    for player in (red, blue):
        roster.rename(player, "Sam", [])
    red.measured_eyes, blue.own_signal = EYES, "kiss"
    roster.set_facings(red, (Facing(0, 1, 10, 5),))
    roster.save_profiles()
    restored = Roster()
    restored.restore(roster.seated_players(), "wink", list_profiles().profiles)
    assert restored.seated_players() == roster.seated_players()
    assert restored.save_profiles() == []
    assert restored.add().id == 4


@given(st.lists(st.tuples(st.sampled_from("adjmcs"), st.integers(0, 7), st.integers(0, 7)), max_size=30))
def test_no_edits_ever_share_a_colour_a_seat_or_a_face(edits):
    roster, _ = table(6)
    for edit, first, second in edits:
        one, other = (roster.players[index % len(roster.players)] for index in (first, second))
        match edit:
            case "a" if not roster.is_full:
                roster.add()
            case "d" if one is not other:
                roster.dismiss(one)
            case "j" if one is not other:
                roster.join(one, other)
            case "m":
                roster.move(one, second)
            case "c":
                roster.recolour(one, COLOURS[second])
            case "s":
                roster.swap_seats(one, other)
        players = roster.players
        for values in ([g.colour for g in players], [g.id for g in players], [key for g in players for key in g.keys]):
            assert len(values) == len(set(values))
