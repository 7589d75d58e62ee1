"""Follows the faces before a shared camera, each under a number that stays with its seat."""

import itertools
import math
from collections.abc import Iterable, Sequence

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.threads import parallel_map
from winkcam.capture.unrolled import Box
from winkcam.vision.faces.appearance import Appearance
from winkcam.vision.faces.camera_motion import CameraMotion, Shift
from winkcam.vision.faces.finder import is_a_face
from winkcam.vision.faces.mesh import Region
from winkcam.vision.faces.track import (
    GLANCE_AWAY_S,
    JUST_LOST_S,
    LEAN_ZOOM,
    PART_OF_A_FACE,
    SAME_FACE,
    Track,
)
from winkcam.vision.faces.tracker import FaceTracker
from winkcam.vision.reading import FaceId, Reading, Sighting
from winkcam.vision.seating import FacePosition

MAX_FACES = 16
_FOLLOWED_STRAY = 1.4
"""A face that was never lost is certainly the same, so it may go this much further from its seat."""
_SETTLED_S = 5.0
"""A face that was seen for less, and has been gone for longer, passed by."""
_GLIMPSE_S = 0.5
"""A face seen for less may be a false detection."""
_SEARCH_EVERY_S = 0.2
"""How often a lost face is searched for at its seat."""
_SEARCH_FOR_S = 5.0
"""After this long, a lost face that is no player's is left for the sweep to find."""
_TILES_PER_S = 5.0
"""The pace of the sweep for new faces. A tile costs as much as two fits of the mesh."""
_EAGER_TILES_PER_S = 30.0
"""Its pace for the first `_EAGER_S`, and while there is no face."""
_EAGER_S = 0.7
_LATECOMER_TILES_PER_S = 1.0
"""Its pace once the players are seated."""
_BLURRING_FACES = 0.1
"""A camera that moves this many face heights in one frame smears an eye over its own height."""
_NOTABLE_MOVE_FACES = 0.75
"""The table is told of a move once it has carried a seat this far."""


class SharedCameraTracker(FaceTracker):
    """Looks for anyone until places are held, and then follows only those seats.

    While they are held, positions are those before any move of the camera, and a seat in which someone else seems to
    sit reads as empty. With `is_recording` that is so from the first frame, as nobody is still setting the camera up;
    and other faces are still followed, since a player may sit down late.
    """

    def __init__(self, camera: int, lens: Lens, colour: bool = True, *, is_recording: bool = False) -> None:
        super().__init__(camera, lens, colour)
        self._is_recording = is_recording
        self._motion: CameraMotion | None = None
        self._next_number = 0
        self._first_picture = (0, 0)
        self._since_first = self._since_told = Shift()
        self._held: tuple[FacePosition, ...] | None = None
        self._last_held: set[FacePosition] = set()
        self._confirmed: set[int] = set()
        self._started_s = -math.inf

    def confirm(self, face: int) -> None:
        self._confirmed.add(face)
        for track in self._tracks:
            if track.id.face == face:
                track.appearance.confirm()

    @property
    def _seats_are_fixed(self) -> bool:
        return self._is_recording or self._held is not None

    def _is_held(self, track: Track) -> bool:
        return any(place.face == track.id.face for place in self._held or ())

    def _may_roam(self, track: Track) -> bool:
        """Whether its home follows the face. A recording of one person may be hand-held, and have cuts."""
        return not self._is_held(track) or (self._is_recording and len(self._held or ()) == 1)

    def _read_upright(self, frame: Frame) -> list[Sighting]:
        if self._wanted != self._held:
            self._held = self._wanted
            if self._held is None:
                self._swept_s = -math.inf
            else:
                self._seat(self._held)
        is_sharp = self._follow_camera(frame)
        sightings = self._read_all(frame, self._tracks)
        for region in self._faces_in(frame, self._searches_due(frame.t_s) + self._sweep_due(frame.t_s)):
            self._claim(frame, region)
        if aimed := [track for track in self._tracks if track.aimed_s == frame.t_s]:
            sightings |= self._read_all(frame, aimed)
        return self._settle(frame, sightings, is_sharp)

    def _read_all(self, frame: Frame, tracks: Iterable[Track]) -> dict[Track, Sighting]:
        # Those who are due for the mesh take longest, so they go first.
        by_need = sorted(tracks, key=lambda track: track.meshed_s)
        sightings = parallel_map(lambda track: track.read(frame, self._colour, self._eyes_only), by_need)
        self._drop_intruders(frame.t_s)
        return dict(zip(by_need, sightings, strict=True))

    # The seats, and moves of the camera.

    def _resized(self, shift: Shift) -> None:
        self._motion = None
        if self._tracks:
            self._shift(shift)
        else:
            self._first_picture, self._since_first = self._picture, Shift()

    def _seat(self, places: Sequence[FacePosition]) -> None:
        """Keep these faces' tracks. New places were measured in the picture as it is; a rematch has the old."""
        if set(places) != self._last_held and not self._is_recording:
            self._first_picture, self._since_first = self._picture, Shift()
        known, self._last_held = {track.id: track for track in self._tracks}, set(places)
        (width, height), self._tracks = self._first_picture, []
        for place in places:
            home = self._since_first.of(Region.of_face(place.x * width, place.y * height, place.size * width))
            if not (track := known.pop(place.face_id, None)):  # After a crash, anyone may have sat down there.
                track = Track(place.face_id, self._lens, self._picture, home)
                track.appearance = Appearance(is_known=place.face in self._confirmed)
            track.move_home(home)
            self._tracks.append(track)
            self._next_number = max(self._next_number, place.face + 1)
        self._tracks += known.values() if self._is_recording else ()

    def _follow_camera(self, frame: Frame) -> bool:
        """Move the seats with the camera. Returns False if the frame is smeared, or the seats cannot be placed."""
        seated = [track for track in self._tracks if track.seen_for_s]
        if len(seated) < 2:  # One face that moves tells nothing about the camera.
            self._motion = None
            return True
        self._motion = self._motion or CameraMotion(self._lens, self._picture)
        in_place = sum(track.seen_for_s for track in seated if track.found and not track.appearance.is_doubted)
        shift = self._motion.follow(frame, 2 * in_place > sum(track.seen_for_s for track in seated))
        if shift is None:
            return not self._motion.is_shaking
        step_faces = _carried_faces(shift, seated)
        self._shift(shift)
        self._since_told = self._since_told.then(shift)
        if _carried_faces(self._since_told.inverse(), seated) > _NOTABLE_MOVE_FACES:
            self.status, self._since_told = self.status._replace(moved_s=frame.t_s), Shift()
        return step_faces < _BLURRING_FACES

    def _shift(self, shift: Shift) -> None:
        self._since_first = self._since_first.then(shift)
        for track in self._tracks:
            track.shift(shift, self._picture)

    # Finding faces, and giving each to its track.

    def _sweep_due(self, t_s: float) -> list[Box]:
        if self._held is not None and not self._is_recording:
            return []
        if self._swept_s == -math.inf and self._held is None:
            self._started_s = t_s
        is_eager = t_s - self._started_s < _EAGER_S or not any(track.found for track in self._tracks)
        steady_rate = _TILES_PER_S if self._held is None else _LATECOMER_TILES_PER_S
        return self._next_tiles(t_s, _EAGER_TILES_PER_S if is_eager else steady_rate)

    def _searches_due(self, t_s: float) -> list[Box]:
        """Return the tiles to search in this frame: round lost faces, and at seats that were left."""
        due = []
        for track in self._tracks:
            wanted = self._is_held(track) or t_s - track.last_seen_s < _SEARCH_FOR_S
            just_lost = track.was_followed and not track.found
            is_away = not (track.found and track.could_be_at(track.region))
            if wanted and is_away and (just_lost or t_s - track.last_searched_s >= _SEARCH_EVERY_S):
                track.last_searched_s = t_s
                due.append(track.search_tile())
        return due

    def _claim(self, frame: Frame, region: Region) -> None:
        """Give a face that the detector found to the track that it belongs to, or to a new one."""
        busy = [track for track in self._tracks if track.found or track.aimed_s == frame.t_s]
        owner = next((track for track in busy if track.overlaps(region)), None)
        if owner:
            if owner.region.side > PART_OF_A_FACE * region.side or not is_a_face(frame, self._lens, region):
                return
        else:
            owner = self._owner_by_seat(region, busy) or self._owner_who_roamed(region, frame.t_s, busy)
        if owner := owner or self._new_track(region):
            if self._may_roam(owner) and not owner.could_be_at(region):
                owner.move_home(region)
            owner.look_at(region)
            owner.aimed_s = frame.t_s

    def _owner_by_seat(self, region: Region, busy: Sequence[Track]) -> Track | None:
        seats = [track for track in self._tracks if track.could_be_at(region)]
        owner = min(seats, key=lambda track: track.pixels_between(track.home, region), default=None)
        return None if owner and owner in busy and owner.could_be_at(owner.region) else owner

    def _owner_who_roamed(self, region: Region, t_s: float, busy: Sequence[Track]) -> Track | None:
        """Return the track that was just lost there. A lone face may jump in size, and at a cut in place."""
        seated = [track for track in self._tracks if track.seen_for_s >= _GLIMPSE_S or self._is_held(track)]
        for track in (track for track in seated if track not in busy and self._may_roam(track)):
            just_there = t_s - track.last_seen_s < GLANCE_AWAY_S and track.overlaps(region)
            same_size = 1 / LEAN_ZOOM < region.side / track.region.side < LEAN_ZOOM
            if just_there and (same_size or (len(seated) == 1 and region.side > track.region.side)):
                return track
            if self._is_held(track) and region.side > track.home.side / LEAN_ZOOM:
                return track
        return None

    def _new_track(self, region: Region) -> Track | None:
        if self._held is not None and not self._is_recording:
            return None
        if len(self._tracks) >= MAX_FACES:
            absent = [each for each in self._tracks if each.seen_for_s and not (each.found or self._is_held(each))]
            if not absent:
                return None
            self._tracks.remove(min(absent, key=lambda track: track.seen_for_s))
        self._tracks.append(Track(FaceId(self._camera, self._next_number), self._lens, self._picture, region))
        self._next_number += 1
        return self._tracks[-1]

    def _drop_intruders(self, t_s: float) -> None:
        """Send a track home that has slid onto a neighbour's face, or in a game out of its seat."""
        found = [track for track in self._tracks if track.found]
        for one, other in itertools.combinations(found, 2):
            if one.overlaps(other.region) and one.found and other.found:
                intruder = _intruder(one, other)
                intruder.look_at(intruder.home)
        for track in found:
            # A face that was never lost is the same person, and in a video it may roam with the camera.
            is_known = t_s - track.last_seen_s < JUST_LOST_S or not track.seen_for_s
            limit = math.inf if self._may_roam(track) and is_known else _FOLLOWED_STRAY if track.was_followed else 1
            if track.stray(track.region) > limit:
                track.look_at(track.home)

    # Closing the frame.

    def _settle(self, frame: Frame, sightings: dict[Track, Sighting], is_sharp: bool) -> list[Sighting]:
        t_s, settled, kept = frame.t_s, [], []
        change = max((reading.change for reading, _ in sightings.values() if reading.found), default=0.0)
        for track in self._tracks:
            sighting = self._before_any_move(track, sightings[track])
            if not is_sharp:  # A jump of the picture can put another face where this one was.
                track.appearance.suspect()
            is_theirs = track.found and is_sharp and self._is_in_own_seat(frame, track, sighting.reading)
            track.note(t_s, may_move_home=self._may_roam(track) and not track.appearance.is_doubted)
            passed_by = track.seen_for_s < _SETTLED_S and t_s - track.last_seen_s > _SETTLED_S
            if self._is_held(track) or not passed_by:
                kept.append(track)
                settled.append(track.with_camera_change(sighting, change) if is_theirs else sighting.as_lost())
        self._tracks = kept
        changed = frozenset(track.id.face for track in kept if self._seats_are_fixed and track.appearance.has_changed)
        self.status = self.status._replace(changed_faces=changed)
        return settled

    def _before_any_move(self, track: Track, sighting: Sighting) -> Sighting:
        if not self._seats_are_fixed or self._since_first == Shift():
            return sighting
        x, y, size = track.place(self._since_first.inverse().of(track.region), self._first_picture)
        return Sighting(sighting.reading._replace(x=x, y=y, size=size), sighting.portrait)

    def _is_in_own_seat(self, frame: Frame, track: Track, reading: Reading) -> bool:
        if not self._seats_are_fixed:
            return True
        others = [other.appearance for other in self._tracks if other is not track and other.seen_for_s >= _GLIMPSE_S]
        if not others and self._may_roam(track):
            return True
        return self._is_same(frame, track, reading, others)


def _carried_faces(shift: Shift, tracks: Iterable[Track]) -> float:
    """Return how far a move carries the seats, at the most, in face heights."""
    return max(track.pixels_between(track.home, shift.of(track.home)) / track.home.face_size for track in tracks)


def _intruder(one: Track, other: Track) -> Track:
    """Return which of two tracks on one face must go: one on only a part of it, far from home, or newer."""
    smaller, larger = sorted((one, other), key=lambda track: track.region.side)
    if smaller.region.side < PART_OF_A_FACE * larger.region.side:
        return smaller
    strayed = [track.pixels_between(track.home, track.region) / track.home.face_size for track in (one, other)]
    return one if strayed[0] > strayed[1] + SAME_FACE else other
