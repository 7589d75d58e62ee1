"""Keeps the roster in step with the faces that the shared cameras find, without undoing what people have chosen."""

import math
from collections.abc import Sequence, Set
from dataclasses import replace

from winkcam.evening.faces import Faces
from winkcam.evening.roster import Guest, Roster
from winkcam.game import COLOURS
from winkcam.vision.reading import FaceId
from winkcam.vision.seating import FacePosition, Seat

_PASSING_S = 10.0
_HANDOVER_S = 1.0
"""A face that was found this long before another was lost is someone else."""


def match_faces(roster: Roster, faces: Faces, found: Sequence[Seat], *, admit: bool) -> bool:
    """Give the seats found to the guests, and with `admit` make guests of the rest.

    Returns whether a guest was given a new face, which is a guess that people should check.
    """
    present = [seat for seat in found if any(map(faces.is_present, seat.places))]
    ranks = {place.face_id: seat.id for seat in found for place in seat.places}
    for guest in list(roster.guests):
        if not (guest.is_confirmed or _stays(guest, faces, ranks.keys())):
            guest.places = ()
            roster.remove(guest)
    has_guessed = _return_lost_faces(roster, faces, present)
    for seat in present:
        _claim(roster, seat, admit)
    _note_mirrors(roster, found)
    if admit and not roster.is_order_fixed:
        _order_by_faces(roster, ranks)
    return has_guessed


def _order_by_faces(roster: Roster, ranks: dict[FaceId, int]) -> None:
    seen = {guest: guest.face_ids & ranks.keys() for guest in roster.guests}
    in_order = iter(sorted(filter(seen.get, seen), key=lambda guest: min(ranks[face] for face in seen[guest])))
    roster.guests = [next(in_order) if seen[guest] else guest for guest in roster.guests]
    if not any(guest.is_confirmed for guest in roster.guests):  # After that, no colour changes unasked.
        for guest, colour in zip(roster.guests, COLOURS, strict=False):
            guest.colour = colour


def _note_mirrors(roster: Roster, found: Sequence[Seat]) -> None:
    """Mark the cameras that mirror their picture, which shows only in a player whom two cameras see."""
    mirrored = {place.camera: place.mirrored for seat in found if len(seat.places) > 1 for place in seat.places}
    for guest in roster.guests:
        guest.take_places([replace(old, mirrored=mirrored.get(old.camera, old.mirrored)) for old in guest.places])


def _stays(guest: Guest, faces: Faces, seated: Set[FaceId]) -> bool:
    """Return whether an unconfirmed guest stays: a stand-in until a face is seated, a face while it is not passing."""
    if not guest.had_face:
        return not seated
    stays = [faces.presence(face) for face in guest.face_ids & seated]
    has_sat = any(presence.last_s - presence.first_s >= _PASSING_S for presence in stays)
    return bool(stays) and (has_sat or any(map(faces.is_present, guest.places)))


def _owners(roster: Roster, places: Sequence[FacePosition]) -> list[Guest]:
    face_ids = {place.face_id for place in places}
    return [guest for guest in roster.guests if guest.face_ids & face_ids]


def _return_lost_faces(roster: Roster, faces: Faces, found: Sequence[Seat]) -> bool:
    """Give new faces to the guests who lost theirs, if the counts match. Return whether any was given."""
    known = [guest for guest in roster.guests if guest.is_confirmed and guest.had_face and not guest.films]
    lost = [guest for guest in known if not any(map(faces.is_present, guest.places))]
    vanished_s = min((faces.presence(face).last_s for guest in lost for face in guest.face_ids), default=-math.inf)
    free = [seat for seat in found if not any(owner.is_confirmed for owner in _owners(roster, seat.places))]
    since_s = vanished_s - _HANDOVER_S
    new = [seat for seat in free if all(faces.presence(place.face_id).first_s >= since_s for place in seat.places)]
    back = [(guest, seat) for guest in lost for seat in free if seat.places[0].face_id in guest.former_faces]
    pairs = back[:1] or (list(zip(lost, new, strict=True)) if len(new) == len(lost) else [])
    for guest, seat in pairs:
        for stand_in in _owners(roster, seat.places):
            roster.guests.remove(stand_in)
        guest.former_faces |= guest.face_ids
        guest.places = seat.places
    return bool(pairs)


def _claim(roster: Roster, seat: Seat, admit: bool) -> None:
    """Seat a new face. One that the seat finder has joined with a guest's becomes their second view."""
    places = [place for place in seat.places if place.face_id not in roster.separate_faces]
    owners = sorted(_owners(roster, places), key=lambda guest: (not guest.name, not guest.is_confirmed))
    if not owners:
        if places and admit and not roster.is_full:
            roster.add(places=places).is_confirmed = False
        return
    keeper = owners[0]
    for place in places:
        if place.camera in {own.camera for own in keeper.places}:
            continue
        holder = next(iter(_owners(roster, [place])), None)
        if holder is None:
            keeper.take_places([place])
        elif not (holder.name or holder.eyes) and len(holder.places) == 1:
            was_confirmed = keeper.is_confirmed
            roster.merge(holder, keeper)
            keeper.is_confirmed = was_confirmed
