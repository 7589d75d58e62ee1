"""Follows the owner of a phone, and nobody else."""

import math
from enum import Enum, auto

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.unrolled import Box
from winkcam.vision.faces.appearance import Appearance, snapshot_of
from winkcam.vision.faces.background import Backgrounds
from winkcam.vision.faces.camera_motion import Shift
from winkcam.vision.faces.finder import is_a_face
from winkcam.vision.faces.mesh import Region
from winkcam.vision.faces.track import GLANCE_AWAY_S, PART_OF_A_FACE, Track
from winkcam.vision.faces.tracker import FaceTracker
from winkcam.vision.reading import FaceId, Sighting

_STEADY_S = 2.0
"""A face that has been followed for this long can become the owner. A larger one must stay as long to replace it."""
_LARGER = 1.15
_JUST_LOST_TILES_PER_S = 30.0
"""The pace of the search for an owner who was just lost. Each moment without them is a gap."""
_LOST_TILES_PER_S = 8.0
_RIVAL_TILES_PER_S = 2.0
"""The pace of the search for a likelier face, while one is followed."""


class _Owner(Enum):
    OPEN = auto()
    """Until the phone is first held, the largest steady face is followed."""
    CHOOSING = auto()
    """The same, but only until that face has been steady for `_STEADY_S`."""
    FIXED = auto()


class PhoneTracker(FaceTracker):
    """Gives one sighting a frame, of face 0, which is lost unless it is the owner's.

    The owner is the face that was there when the phone was first held, or that has been confirmed since. The detector
    runs only while the owner is missing or not yet fixed.
    """

    def __init__(self, camera: int, lens: Lens, colour: bool = True) -> None:
        super().__init__(camera, lens, colour)
        self._owner, self._backgrounds = _Owner.OPEN, Backgrounds()
        self._rival_since_s = self._rival_seen_s = -math.inf

    def confirm(self, face: int) -> None:
        self._owner = _Owner.CHOOSING
        for track in self._tracks:
            track.appearance.confirm()

    def _resized(self, shift: Shift) -> None:
        width, height = self._picture
        if self._tracks:
            self._tracks[0].shift(shift, self._picture)
        else:
            self._start_track(Region.of_face(width / 2, height / 2, min(width, height) / 3), -math.inf)

    def _start_track(self, region: Region, t_s: float) -> Track:
        self.status = self.status._replace(owner_since_s=t_s)
        self._tracks = [Track(FaceId(self._camera, 0), self._lens, self._picture, region)]
        return self._tracks[0]

    def _read_upright(self, frame: Frame) -> list[Sighting]:
        t_s = frame.t_s
        track = self._settle_owner(self._tracks[0], t_s)
        is_new = not track.seen_for_s and self._swept_s == -math.inf  # The detector goes first, to find the largest.
        sighting = None if is_new else track.read(frame, self._colour, self._eyes_only)
        if face := self._likelier_face(frame, track):
            track = self._turn_to(face, track, t_s)
        if face or sighting is None:
            sighting = track.read(frame, self._colour, self._eyes_only)
        counts = track.found and (self._is_same(frame, track, sighting.reading) or self._owner is _Owner.OPEN)
        track.note(t_s, may_move_home=not track.appearance.is_doubted)
        asks = self._owner is _Owner.FIXED and track.appearance.has_changed
        if asks != bool(self.status.changed_faces):
            self.status = self.status._replace(changed_faces=frozenset({0} if asks else ()))
        if not counts:
            return [sighting.as_lost()]
        background = self._backgrounds.number_in(frame, sighting.reading)
        return [Sighting(sighting.reading._replace(background=background), sighting.portrait)]

    def _settle_owner(self, track: Track, t_s: float) -> Track:
        if self._owner is _Owner.OPEN and self._wanted:
            self._owner = _Owner.FIXED
            if not track.seen_for_s:
                track.appearance = Appearance(is_known=False)
            elif track.appearance.is_doubted:
                return self._start_track(track.region, t_s)
        elif self._owner is not _Owner.FIXED and track.appearance.has_changed:
            return self._start_track(track.region, t_s)
        elif self._owner is _Owner.CHOOSING and track.seen_for_s >= _STEADY_S:
            self._owner = _Owner.FIXED
        return track

    def _tiles_due(self, track: Track, t_s: float) -> list[Box]:
        if track.found:
            is_settled = self._owner is _Owner.FIXED and not track.appearance.is_doubted
            return [] if is_settled else self._next_tiles(t_s, _RIVAL_TILES_PER_S)
        if track.was_followed:
            self._swept_s = t_s
            return [track.search_tile()]
        is_just_lost = t_s - track.last_seen_s < GLANCE_AWAY_S
        return self._next_tiles(t_s, _JUST_LOST_TILES_PER_S if is_just_lost else _LOST_TILES_PER_S)

    def _likelier_face(self, frame: Frame, track: Track) -> Region | None:
        """Return a face in this frame that is likelier to be the owner's than the one that is followed, if one is."""
        faces = self._faces_in(frame, self._tiles_due(track, frame.t_s))
        if track.found:
            around = (face for face in faces if track.overlaps(face) and track.region.side < PART_OF_A_FACE * face.side)
            if whole := next((face for face in around if is_a_face(frame, self._lens, face)), None):
                return whole
            faces = [face for face in faces if not track.overlaps(face)]
        if not faces:
            return None
        faces.sort(key=lambda face: -face.side)
        if track.found and self._owner is not _Owner.FIXED:
            return faces[0] if self._has_outstayed(faces[0], track, frame.t_s) else None
        followed = [track.region] if track.found else []
        best = min(
            followed + faces, key=lambda face: track.appearance.distance_to(snapshot_of(frame, self._lens, face))
        )
        return None if best in followed else best

    def _has_outstayed(self, rival: Region, track: Track, t_s: float) -> bool:
        """Whether another face has been the larger one for long enough to replace the one that is followed."""
        if rival.side < _LARGER * track.region.side:
            return False
        if t_s - self._rival_seen_s > _STEADY_S:
            self._rival_since_s = t_s
        self._rival_seen_s = t_s
        return t_s - self._rival_since_s >= min(track.seen_for_s, _STEADY_S)

    def _turn_to(self, face: Region, track: Track, t_s: float) -> Track:
        if not track.overlaps(face):
            if self._owner is not _Owner.FIXED and (track.found or track.seen_for_s < GLANCE_AWAY_S):
                track = self._start_track(face, t_s)
            track.appearance.suspect()
        if not track.could_be_at(face):
            track.move_home(face)
        track.look_at(face)
        track.aimed_s = t_s
        return track
