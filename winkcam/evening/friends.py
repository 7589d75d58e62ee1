"""Who played last time. It is read from the last session, so deleting that forgets them."""

from collections.abc import Sequence
from typing import NamedTuple

from winkcam.errors import InputError
from winkcam.evening.roster import Roster, typed_name
from winkcam.store.folders import last_session
from winkcam.store.plan import read_plan


class Friend(NamedTuple):
    name: str
    """Empty for a player who went by their colour."""
    colour: str


def last_friends() -> list[Friend]:
    """Return the last session's players in seating order, or none if nobody had a name or it cannot be read."""
    try:
        players = read_plan(folder).plan.players if (folder := last_session()) else ()
    except (InputError, OSError):
        return []
    friends = [Friend(typed_name(player), player.colour) for player in players]
    return friends if any(friend.name for friend in friends) else []


def seat_friends(roster: Roster, friends: Sequence[Friend]) -> None:
    """Give the guests these names in order, and add more if need be. Nothing here knows whose face is whose."""
    for guest in roster.guests:
        roster.rename(guest, "")
    while len(roster.guests) < len(friends):
        roster.add()
    for guest, friend in zip(roster.guests, friends, strict=False):
        roster.rename(guest, friend.name)
    for guest, friend in zip(roster.guests, friends, strict=False):
        roster.recolour(guest, friend.colour)
