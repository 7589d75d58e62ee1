"""Keeps the roster in step with the faces that the cameras find, without undoing what people have chosen."""

import math
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import replace
from typing import TypeVar

from winkcam.capture.layout import Lens
from winkcam.setup.recent import RecentFaces
from winkcam.setup.roster import Participant, Roster
from winkcam.vision.reading import FaceId
from winkcam.vision.seating import FacePosition, Facing, Seat
from winkcam.vision.table.seat_finder import find_seats, places_of

_PLACE_OVER_S = 8.0
_PASSING_S = 10.0
_FIRST_LOOK_S = 5.0
"""Until then a player who has not stirred cannot be told from a poster, and is the likelier."""
_HANDOVER_S = 1.0
"""A face that was found this long before another was lost is someone else."""

_InCamera = TypeVar("_InCamera", FacePosition, Facing)


def refresh_places(roster: Roster, recent: RecentFaces, lenses: Sequence[Lens]) -> list[FacePosition]:
    """Move each player's places to where their face now is. Returns the faces in view that are nobody's."""
    places = {place.face_id: place for place in places_of(recent.readings(_PLACE_OVER_S), lenses)}
    for player in roster.players:
        own = [old for old in player.places if old.face_id in places]
        player.take_places([replace(places.pop(old.face_id), mirrored=old.mirrored) for old in own])
    return [place for place in places.values() if recent.is_present(place)]


def forget_cameras(
    roster: Roster, recent: RecentFaces, cameras: Collection[int], phones: Mapping[int, int | None] | None = None
) -> None:
    """These cameras have been changed, and number their faces afresh.

    `phones` has the new number of each phone, or None if it has gone. A phone shows its owner under any number, so the
    introductions hold when another camera comes or goes.
    """
    numbers = dict.fromkeys(cameras) | dict(phones or {})
    recent.forget(cameras)
    roster.dismissed = {key for key in roster.dismissed if key[0] not in cameras}
    roster.told_apart = {key for key in roster.told_apart if key[0] not in cameras}
    for player in roster.players:
        player.places = _renumbered(player.places, numbers)
        player.former_keys = set()
        player.facings = _renumbered(player.facings, numbers)
        player.faced_in = {seat: _renumbered(places, phones or {}) for seat, places in player.faced_in.items()}
    roster.players = [player for player in roster.players if player.places or player.is_settled]


def _renumbered(items: Sequence[_InCamera], numbers: Mapping[int, int | None]) -> tuple[_InCamera, ...]:
    pairs = ((each, numbers.get(each.camera, each.camera)) for each in items)
    return tuple(replace(each, camera=number) for each, number in pairs if number is not None)


def match_faces(roster: Roster, recent: RecentFaces, lenses: Sequence[Lens], *, admit: bool) -> bool:
    """Give the faces found to the players, and with `admit` make players of the rest.

    Returns whether a player was given a new face, which is a guess that people should check.
    """
    readings = [reading for reading in recent.readings() if reading.face_id not in roster.dismissed]
    found = find_seats(readings, lenses, still_too=admit and recent.watched_for_s < _FIRST_LOOK_S)
    present = [seat for seat in found if any(map(recent.is_present, seat.places))]
    ranks = {place.face_id: seat.id for seat in found for place in seat.places}
    roster.players = [g for g in roster.players if g.is_settled or _stays(g, recent, ranks.keys())]
    guessed = _return_lost_faces(roster, recent, present)
    for seat in present:
        _claim(roster, seat, admit)
    _note_mirrors(roster, found)
    if admit and not roster.is_ordered_by_hand:
        rank_of = {g: min(ranks[key] for key in seen) for g in roster.players if (seen := g.keys & ranks.keys())}
        in_order = iter(sorted(rank_of, key=rank_of.__getitem__))
        roster.players = [next(in_order) if player in rank_of else player for player in roster.players]
        roster.colour_in_order()
    return guessed


def _note_mirrors(roster: Roster, found: Sequence[Seat]) -> None:
    """Only a player whom two cameras see shows that one of them mirrors its picture."""
    mirrored = {place.camera: place.mirrored for seat in found if len(seat.places) > 1 for place in seat.places}
    for player in roster.players:
        player.take_places([replace(old, mirrored=mirrored.get(old.camera, old.mirrored)) for old in player.places])


def _stays(player: Participant, recent: RecentFaces, seated: Set[FaceId]) -> bool:
    """A stand-in gives way to the first face. A face may look away for a while, once it has sat for a while."""
    if not player.had_face:
        return not seated
    stays = [recent.presence(key) for key in player.keys & seated]
    has_sat = any(presence.last_s - presence.first_s >= _PASSING_S for presence in stays)
    return bool(stays) and (has_sat or any(map(recent.is_present, player.places)))


def _owners(roster: Roster, places: Sequence[FacePosition]) -> list[Participant]:
    keys = {place.face_id for place in places}
    return [player for player in roster.players if player.keys & keys]


def _return_lost_faces(roster: Roster, recent: RecentFaces, found: Sequence[Seat]) -> bool:
    """When as many faces have appeared as players have vanished, a camera or a chair was moved."""
    lost = [g for g in roster.players if g.is_settled and g.had_face and not any(map(recent.is_present, g.places))]
    vanished_s = min((recent.presence(key).last_s for player in lost for key in player.keys), default=-math.inf)
    free = [seat for seat in found if not any(owner.is_settled for owner in _owners(roster, seat.places))]
    since_s = vanished_s - _HANDOVER_S
    new = [seat for seat in free if all(recent.presence(place.face_id).first_s >= since_s for place in seat.places)]
    back = [(player, seat) for player in lost for seat in free if seat.places[0].face_id in player.former_keys]
    pairs = back[:1] or (list(zip(lost, new, strict=True)) if len(new) == len(lost) else [])
    for player, seat in pairs:
        for stand_in in _owners(roster, seat.places):
            roster.players.remove(stand_in)
        player.former_keys |= player.keys
        player.places = seat.places
    return bool(pairs)


def _claim(roster: Roster, seat: Seat, admit: bool) -> None:
    """A face that the seat finder has joined with a player's becomes their second view."""
    places = [place for place in seat.places if place.face_id not in roster.told_apart]
    owners = sorted(_owners(roster, places), key=lambda player: (not player.name, not player.is_settled))
    if not owners:
        if places and admit and not roster.is_full:
            roster.add(places, settled=False)
        return
    keeper = owners[0]
    for place in places:
        if place.camera in {own.camera for own in keeper.places}:
            continue
        holder = next(iter(_owners(roster, [place])), None)
        if holder is None:
            keeper.take_places([place])
        elif not (holder.name or holder.eyes) and len(holder.places) == 1:
            roster.join(holder, keeper)
