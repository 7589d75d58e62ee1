"""Keeps the roster in step with the faces that the cameras find, without undoing what people have chosen."""

import math
from collections.abc import Collection, Sequence, Set

from winkcam.capture.layout import Lens
from winkcam.setup.recent import FaceKey, RecentFaces, face_key
from winkcam.setup.roster import Guest, Roster
from winkcam.vision.seating import FacePosition, Seat
from winkcam.vision.table.seat_finder import find_seats, places_of

_PLACE_OVER_S = 8.0
_PASSING_S = 10.0
_FIRST_LOOK_S = 5.0
"""Until then a player who has not stirred cannot be told from a poster, and is the likelier."""
_HANDOVER_S = 1.0
"""A face that was found this long before another was lost is someone else."""


def refresh_places(roster: Roster, recent: RecentFaces, lenses: Sequence[Lens]) -> list[FacePosition]:
    """Move each player's places to where their face now is. Returns the faces in view that are nobody's."""
    places = {face_key(place): place for place in places_of(recent.readings(_PLACE_OVER_S), lenses)}
    for guest in roster.guests:
        guest.take_places([places.pop(key) for key in guest.keys if key in places])
    return [place for place in places.values() if recent.is_present(place)]


def forget_cameras(roster: Roster, recent: RecentFaces, cameras: Collection[int]) -> None:
    """These cameras have been changed, and number their faces afresh."""
    recent.forget(cameras)
    roster.dismissed = {key for key in roster.dismissed if key[0] not in cameras}
    roster.told_apart = {key for key in roster.told_apart if key[0] not in cameras}
    for guest in roster.guests:
        guest.places = tuple(place for place in guest.places if place.camera not in cameras)
        guest.former_keys = set()
        guest.facings = tuple(facing for facing in guest.facings if facing.camera not in cameras)
    roster.guests = [guest for guest in roster.guests if guest.places or guest.is_settled]


def match_faces(roster: Roster, recent: RecentFaces, lenses: Sequence[Lens], *, admit: bool) -> bool:
    """Give the faces found to the players, and with `admit` make players of the rest.

    Returns whether a player was given a new face, which is a guess that people should check.
    """
    readings = [reading for reading in recent.readings() if face_key(reading) not in roster.dismissed]
    found = find_seats(readings, lenses, still_too=admit and recent.watched_for_s < _FIRST_LOOK_S)
    present = [seat for seat in found if any(map(recent.is_present, seat.places))]
    ranks = {face_key(place): seat.id for seat in found for place in seat.places}
    roster.guests = [g for g in roster.guests if g.is_settled or _stays(g, recent, ranks.keys())]
    guessed = _return_lost_faces(roster, recent, present)
    for seat in present:
        _claim(roster, seat, admit)
    if admit and not roster.is_ordered_by_hand:
        rank_of = {g: min(ranks[key] for key in seen) for g in roster.guests if (seen := g.keys & ranks.keys())}
        in_order = iter(sorted(rank_of, key=rank_of.__getitem__))
        roster.guests = [next(in_order) if guest in rank_of else guest for guest in roster.guests]
        roster.colour_in_order()
    return guessed


def _stays(guest: Guest, recent: RecentFaces, seated: Set[FaceKey]) -> bool:
    """A stand-in gives way to the first face. A face may look away for a while, once it has sat for a while."""
    if not guest.had_face:
        return not seated
    stays = [recent.stay(key) for key in guest.keys & seated]
    has_sat = any(stay.last_s - stay.first_s >= _PASSING_S for stay in stays)
    return bool(stays) and (has_sat or any(map(recent.is_present, guest.places)))


def _owners(roster: Roster, places: Sequence[FacePosition]) -> list[Guest]:
    keys = {face_key(place) for place in places}
    return [guest for guest in roster.guests if guest.keys & keys]


def _return_lost_faces(roster: Roster, recent: RecentFaces, found: Sequence[Seat]) -> bool:
    """When as many faces have appeared as players have vanished, a camera or a chair was moved."""
    lost = [g for g in roster.guests if g.is_settled and g.had_face and not any(map(recent.is_present, g.places))]
    vanished_s = min((recent.stay(key).last_s for guest in lost for key in guest.keys), default=-math.inf)
    free = [seat for seat in found if not any(owner.is_settled for owner in _owners(roster, seat.places))]
    since_s = vanished_s - _HANDOVER_S
    new = [seat for seat in free if all(recent.stay(face_key(place)).first_s >= since_s for place in seat.places)]
    back = [(guest, seat) for guest in lost for seat in free if face_key(seat.places[0]) in guest.former_keys]
    pairs = back[:1] or (list(zip(lost, new, strict=True)) if len(new) == len(lost) else [])
    for guest, seat in pairs:
        for stand_in in _owners(roster, seat.places):
            roster.guests.remove(stand_in)
        guest.former_keys |= guest.keys
        guest.places = seat.places
    return bool(pairs)


def _claim(roster: Roster, seat: Seat, admit: bool) -> None:
    """A face that the census has joined with a player's becomes their second view."""
    places = [place for place in seat.places if face_key(place) not in roster.told_apart]
    owners = sorted(_owners(roster, places), key=lambda guest: (not guest.name, not guest.is_settled))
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
