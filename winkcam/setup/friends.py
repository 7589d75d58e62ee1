"""Who played last time. It is read from the last session, so deleting that forgets them."""

from collections.abc import Sequence
from typing import NamedTuple

from winkcam.errors import InputError
from winkcam.setup.profiles import Profile
from winkcam.setup.roster import Roster, typed_name
from winkcam.store.folders import list_sessions
from winkcam.store.plan import read_plan


class Friend(NamedTuple):
    name: str
    """Empty for one who went by their colour."""
    colour: str


def last_friends() -> list[Friend]:
    """In seating order. None if nobody had a name, or if the session cannot be read: its replay says why."""
    try:
        players = [player for folder in list_sessions()[:1] for player in read_plan(folder).plan.players]
    except (InputError, OSError):
        return []
    friends = [Friend(typed_name(player), player.colour) for player in players]
    return friends if any(friend.name for friend in friends) else []


def seat_friends(roster: Roster, friends: Sequence[Friend], profiles: Sequence[Profile]) -> None:
    """The players take these names in order, and more are added if need be. Nothing here knows whose face is whose."""
    for player in roster.players:
        roster.rename(player, "", profiles)
    while len(roster.players) < len(friends):
        roster.add()
    for player, friend in zip(roster.players, friends, strict=False):
        roster.rename(player, friend.name, profiles)
    for player, friend in zip(roster.players, friends, strict=False):
        roster.recolour(player, friend.colour)
