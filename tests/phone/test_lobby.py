from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winkcam.game import COLOURS, MAX_PLAYERS
from winkcam.phone.lobby import AWAY_S, Lobby, LobbyError, SavedLobby, WrongSecret
from winkcam.phone.seating import PhoneSeating
from winkcam.setup.profiles import Profile
from winkcam.setup.roster import Roster
from winkcam.store.folders import PHONES_NAME


def lobby_of(*names, **options):
    """Each guest's token is their name."""
    lobby = Lobby(**options)
    for name in names:
        lobby.join(name, lobby.secret, name)
    return lobby


def seats(lobby):
    return [(guest.colour, guest.name) for guest in lobby.guests]


def test_guests_get_colours_as_they_come_and_joining_twice_is_joining_once():
    lobby = lobby_of("Anna", "Ben", "Anna")
    assert seats(lobby) == [("red", "Anna"), ("blue", "Ben")]
    lobby.leave("Anna")
    lobby.join("Cleo", lobby.secret, " Cleo\n\u202e ")
    assert seats(lobby) == [("blue", "Ben"), ("red", "Cleo")]


@pytest.mark.parametrize(("name", "cause"), [(" \n", "Type your name"), ("ANNA ", "at the table already")])
def test_a_name_that_tells_nobody_apart_is_refused(name, cause):
    lobby = lobby_of("Anna")
    with pytest.raises(LobbyError, match=cause):
        lobby.join("other", lobby.secret, name)


def test_a_ninth_is_refused():
    with pytest.raises(LobbyError, match="full"):
        lobby_of(*"ABCDEFGHI")


@pytest.mark.parametrize("secret", ["", "é", "x" * 22])
def test_nothing_opens_without_the_secret(secret):
    lobby = lobby_of("Anna")
    with pytest.raises(WrongSecret):
        lobby.join("other", secret, "Ben")
    with pytest.raises(WrongSecret):
        lobby.ask_for_seat("other", secret, 0)


def test_a_removed_guest_cannot_come_back_with_the_old_code():
    lobby = lobby_of("Anna", "Ben")
    secret = lobby.secret
    lobby.remove([lobby.seat_of("Ben").id])
    assert lobby.seat_of("Ben") is None
    assert lobby.seat_of("Anna").name == "Anna"
    with pytest.raises(WrongSecret):
        lobby.join("Ben", secret, "Ben")


def test_a_seat_with_a_phone_changes_hands_only_when_the_table_allows_it():
    lobby = lobby_of("Anna")
    lobby.ask_for_seat("new", lobby.secret, 0)
    assert lobby.seat_of("new") is None
    with pytest.raises(LobbyError, match="Another phone"):
        lobby.ask_for_seat("third", lobby.secret, 0)
    lobby.answer(0, allow=False)
    assert (lobby.asked_by("new"), lobby.seat_of("Anna").id) == (None, 0)
    lobby.ask_for_seat("new", lobby.secret, 0)
    lobby.answer(0, allow=True)
    assert (lobby.seat_of("Anna"), lobby.seat_of("new").id) == (None, 0)


@pytest.mark.parametrize("is_in_play", [False, True])
def test_a_seat_without_a_phone_is_free_to_take_until_it_has_a_hand(is_in_play):
    lobby = Lobby()
    guest = lobby.add("Anna")
    lobby.in_play = frozenset({"red"} if is_in_play else ())
    lobby.ask_for_seat("new", lobby.secret, guest.id)
    assert (lobby.seat_of("new") is None) == is_in_play


def test_a_player_cannot_drop_out_of_a_game_by_their_phone():
    lobby = lobby_of("Anna")
    lobby.in_play = frozenset({"red"})
    with pytest.raises(LobbyError, match="in a game"):
        lobby.leave("Anna")


def test_a_silent_phone_is_away_until_it_calls_and_a_silent_asker_stops_asking():
    now = [0.0]
    lobby = lobby_of("Anna", now_s=lambda: now[0])
    lobby.ask_for_seat("new", lobby.secret, 0)
    (guest,) = lobby.guests
    assert lobby.is_here(guest) and lobby.is_asked_for(guest)
    now[0] += AWAY_S
    assert not lobby.is_here(guest) and not lobby.is_asked_for(guest)
    lobby.hear_from("Anna")
    assert lobby.is_here(guest)


def test_the_saved_lobby_brings_the_seats_back_and_holds_no_token(tmp_path):
    lobby = Lobby()
    lobby.join("the-token", lobby.secret, "Anna")
    lobby.saved("127.0.0.1", 9465).write(tmp_path)
    assert b"the-token" not in (tmp_path / PHONES_NAME).read_bytes()
    again = Lobby(SavedLobby.read(tmp_path))
    assert (again.secret, again.seat_of("the-token")) == (lobby.secret, lobby.guests[0])
    assert again.add("Ben").id != lobby.guests[0].id


@pytest.mark.parametrize(
    "text",
    [b"", b"\xff\xfe", b"[" * 9999, b'{"format": 2}', b'{"format":1,"secret":"","address":"","port":1,"guests":[]}'],
    ids=["empty", "binary", "deep", "newer", "no secret"],
)
def test_a_damaged_saved_lobby_is_as_good_as_none(tmp_path, text):
    (tmp_path / PHONES_NAME).write_bytes(text)
    assert SavedLobby.read(tmp_path) is None


def test_a_guest_who_has_a_profile_gets_it_and_its_colour(tmp_path):
    lobby, roster = lobby_of("Anna"), Roster()
    profile = Profile("Anna", colour="teal", path=tmp_path / "anna.toml")
    PhoneSeating(lobby, roster).sync([profile])
    assert roster.players[0].profile == profile
    assert seats(lobby) == [("teal", "Anna")]


def test_a_roster_that_was_restored_is_paired_with_the_lobby_and_not_doubled():
    lobby, first, roster = lobby_of("Anna", "Ben"), Roster(), Roster()
    PhoneSeating(lobby, first).sync()
    seating, guests = PhoneSeating(lobby, roster), lobby.guests
    for _ in range(2):
        roster.restore(first.seated_players(), "wink", [])
        seating.sync()
        assert (lobby.guests, len(roster.players)) == (guests, 2)


ACTIONS = ["join", "join", "leave", "remove", "add", "dismiss", "move", "recolour", "sync"]


@given(st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 11)), max_size=60))
def test_whatever_both_sides_do_they_end_with_the_same_seats_and_no_phone_in_anothers(actions):
    lobby, roster = Lobby(), Roster()
    seating = PhoneSeating(lobby, roster)
    for action, number in actions:
        player = roster.players[number % len(roster.players)] if roster.players else None
        with suppress(LobbyError):
            match action:
                case "join":
                    lobby.join(f"Guest {number}", lobby.secret, f"Guest {number}")
                case "leave":
                    lobby.leave(f"Guest {number}")
                case "remove":
                    lobby.remove([number])
                case "add" if not roster.is_full:
                    roster.add()
                case "dismiss" if player:
                    roster.dismiss(player)
                case "move" if player:
                    roster.move(player, number // 2)
                case "recolour" if player:
                    roster.recolour(player, COLOURS[number % MAX_PLAYERS])
                case "sync":
                    seating.sync()
        assert len({guest.colour for guest in lobby.guests}) == len(lobby.guests)
    seating.sync()
    assert seats(lobby) == [(player.colour, roster.label(player)) for player in roster.players]
    assert all(lobby.seat_of(guest.name) == guest for guest in lobby.guests if guest.has_phone)
