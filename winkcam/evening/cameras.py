"""The cameras between games: which are open, whose face each shows, and how well."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import CameraStatus
from winkcam.capture.source import Camera, SourceKind
from winkcam.evening.faces import Faces
from winkcam.evening.matching import match_faces
from winkcam.evening.roster import Guest, Roster
from winkcam.play.breaks import Breaks
from winkcam.setup import advice
from winkcam.setup.advice import Guidance
from winkcam.setup.camera_choice import CameraChoice
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.seating import FacePosition, Seat
from winkcam.vision.table.seat_finder import find_seats, places_of
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import Thresholds

_FOLLOW_EVERY_S = 0.5
_PHONE_JUDGED_OVER_S = 2.0
"""The time over which a phone's picture is judged: short enough to follow someone who shifts it about."""
_PLACE_OVER_S = 8.0
_STILL_FACES_COUNT_S = 5.0
"""For this long a face that has not moved is taken for a player, and afterwards for a poster."""
_MOVED_FACES = 1.5
"""A guest who sits this many face heights from where their looks were measured has changed the seating."""


class BlindSpots(NamedTuple):
    """The winks that the shared cameras could miss, and advice on moving them."""

    table: TableMap
    unjudged: set[tuple[int, int]]
    """Pairs of guest ids: the winker, and the target."""
    summary: str
    remedy: str


class TableCameras:
    def __init__(self, pipeline: Pipeline, roster: Roster, choice: CameraChoice, thresholds: Thresholds) -> None:
        self.choice, self.faces = choice, Faces(pipeline)
        self.guidance: dict[Guest, Guidance] = {}
        """Advice on the picture, for each guest whom a camera should see."""
        self.spare_faces: list[FacePosition] = []
        """The faces in the shared cameras that belong to no guest."""
        self.coverage: BlindSpots | None = None
        self.has_guessed_faces = False
        self._pipeline, self._roster, self._thresholds = pipeline, roster, thresholds
        self._lenses: dict[int, Lens | None] = {}
        self._followed_s = -math.inf
        self._breaks = Breaks()
        pipeline.rig.add_listener(self._breaks.receive)

    @property
    def shared(self) -> list[CameraStatus]:
        return [status for status in self._pipeline.rig.cameras() if status.source.kind != SourceKind.PHONE]

    def phone_of(self, guest: Guest) -> int | None:
        """Return the camera number of the guest's phone, or None if it is not open."""
        source = guest.source
        return next((camera.number for camera in self._pipeline.cameras if camera.source == source), None)

    def phones_of(self, guests: Iterable[Guest]) -> set[int]:
        return {number for number in map(self.phone_of, guests) if number is not None}

    def open_cameras(self) -> None:
        """Open the chosen cameras and the phones whose owners agree, and close all others."""
        phones = [Camera(guest.source, Lens(Layout.SELFIE)) for guest in self._roster.guests if guest.films]
        wanted = [*self.choice.cameras, *phones]
        if set(map(_identity, wanted)) != set(map(_identity, self._pipeline.cameras)):
            self._pipeline.set_cameras(wanted)
            self._followed_s = -math.inf
        # A camera whose lens has changed numbers its faces afresh.
        before, self._lenses = self._lenses, {status.number: status.lens for status in self._pipeline.rig.cameras()}
        changed = {number for number, lens in before.items() if self._lenses.get(number, False) != lens}
        self.faces.forget_cameras(changed)
        self._roster.dismissed_faces -= {face for face in self._roster.dismissed_faces if face.camera in changed}
        for guest in self._roster.guests:
            guest.places = tuple(place for place in guest.places if place.camera in self._lenses.keys() - changed)
            number = self.phone_of(guest)
            if number is not None and all(place.camera != number for place in guest.places):
                self._find_owner(guest, number)

    def note_breaks(self) -> None:
        """Drop the looks of each guest whose phone has been off since they were measured."""
        for guest in self._roster.guests:
            number = self.phone_of(guest)
            if number is not None and guest.facings and self._breaks.ended_s(number) > guest.measured_s:
                guest.lose_aim()

    def confirm_owner(self, guest: Guest) -> None:
        """Accept the face that is now before the guest's phone as theirs."""
        for face in (face for face in guest.face_ids if face.camera == self.phone_of(guest)):
            self._pipeline.confirm(face)

    def follow_faces(self, signal: str, *, admit: bool) -> None:
        """Follow the faces, and renew the advice. With `admit`, a new face in a shared camera becomes a guest."""
        now_s = self._pipeline.rig.now_s()
        if now_s - self._followed_s < _FOLLOW_EVERY_S:
            return
        self._followed_s, self.spare_faces = now_s, []
        for guest in self._roster.guests:
            if (number := self.phone_of(guest)) is not None:
                self._find_owner(guest, number)
        if self.shared:
            self._follow_shared_cameras(now_s, admit)
        else:
            self._roster.guests = [guest for guest in self._roster.guests if guest.is_confirmed or not guest.had_face]
        self._advise(self._roster.seats(signal), now_s)

    def forget_moved_guests(self) -> None:
        """Drop the looks of whoever no longer sits where theirs were measured."""
        for guest in self._roster.guests:
            pairs = ((now, then) for now in guest.places for then in guest.facings_from if now.camera == then.camera)
            if not guest.needs_looks and any(
                abs((now.x - then.x + 0.5) % 1 - 0.5) > _MOVED_FACES * then.size for now, then in pairs
            ):
                self._roster.forget_looks(guest)

    def _find_owner(self, guest: Guest, phone: int) -> None:
        is_mirrored = any(place.mirrored for place in guest.facings_from if place.camera == phone)
        guest.take_places([replace(self._pipeline.owner_place(phone), mirrored=is_mirrored)])

    def _follow_shared_cameras(self, now_s: float, admit: bool) -> None:
        roster, lenses, shared = self._roster, self._pipeline.lenses, {status.number for status in self.shared}
        readings = self._pipeline.readings()
        wanted = [reading for reading in readings if reading.face_id not in roster.dismissed_faces]
        found = find_seats(wanted, lenses, still_too=admit and self.faces.watched_for_s < _STILL_FACES_COUNT_S)
        self.has_guessed_faces |= match_faces(roster, self.faces, found, admit=admit)
        recent = [each for each in readings if each.camera in shared and each.t_s >= now_s - _PLACE_OVER_S]
        places = {place.face_id: place for place in places_of(recent, lenses)}
        for guest in roster.guests:
            own = [old for old in guest.places if old.face_id in places]
            guest.take_places([replace(places.pop(old.face_id), mirrored=old.mirrored) for old in own])
        self.spare_faces = [place for place in places.values() if self.faces.is_present(place)]

    def _advise(self, seats: Sequence[Seat], now_s: float) -> None:
        pipeline, limits = self._pipeline, self._thresholds.sight
        statuses = {status.number: status for status in pipeline.rig.cameras()}
        readings = pipeline.readings(now_s - advice.JUDGED_OVER_S) if self.shared else []
        self.guidance, blind = {}, set()
        for guest, seat in zip(self._roster.guests, seats, strict=True):
            if (number := self.phone_of(guest)) is not None:
                # Over its newest readings, since a phone's pictures may come late.
                until_s = max(self.faces.presence(face).last_s for face in guest.face_ids)
                since_s = (until_s if until_s > now_s - advice.JUDGED_OVER_S else now_s) - _PHONE_JUDGED_OVER_S
                own = pipeline.readings_of(number, since_s)
                self.guidance[guest] = advice.advise_phone(own, statuses[number], limits)
            elif seat.places:
                worst = next(iter(advice.advise(seat, readings, statuses, limits)), None)
                text = f"{worst.problem} {worst.remedy}" if worst else ""
                self.guidance[guest] = Guidance(text, is_green=not (worst and worst.costs_rulings))
                blind |= {seat.id} if worst and worst.blinds else set()
        self.coverage = None
        if self.shared and self._roster.in_view:
            table = TableMap(seats, pipeline.lenses)
            unjudged = advice.unjudged_pairs(seats, table, blind)
            summary = advice.describe_missed(advice.missed_share(seats, unjudged))
            remedy = advice.what_to_move(seats, list(pipeline.lenses.values()), unjudged, blind)
            self.coverage = BlindSpots(table, unjudged, summary, remedy)


def _identity(camera: Camera) -> object:
    return camera.source, camera.source.secret_address, camera.lens
