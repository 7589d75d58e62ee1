"""Follows the faces in one camera's picture, each under a number that stays with its place at the table."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.unrolled import Box, unrolled_size
from winkcam.vision.faces.finder import find_faces, tiles
from winkcam.vision.faces.mesh import Region
from winkcam.vision.faces.track import Track
from winkcam.vision.faces.workers import start_threads
from winkcam.vision.reading import Sighting
from winkcam.vision.seating import FacePosition

MAX_FACES = 16
_SAME_FACE = 0.5
"""Two regions nearer than this many face heights hold one face."""
_FOLLOWED_STRAY = 1.4
_SEARCH_EVERY_S = 0.2
_SEARCH_FOR_S = 5.0
"""After this long, a face that is no player's is left for the sweep to find."""
_SETTLED_S = 5.0
_EAGER_S = 1.5
_EAGER_TILES_PER_S = 30.0
_IDLE_TILES_PER_S = 5.0


class FaceTracker:
    """Feed it from one thread. Without `colour` its portraits are grey, which is quicker where nobody looks at them."""

    def __init__(self, camera: int, lens: Lens, colour: bool = True) -> None:
        self._camera, self._lens, self._colour = camera, lens, colour
        self._threads = start_threads()
        self._tracks: list[Track] = []
        self._next_number = 0
        self._picture = (0, 0)
        self._held: tuple[FacePosition, ...] | None = None
        self._wanted: tuple[FacePosition, ...] | None = None
        self._tiles: list[Box] = []
        self._sweep: Iterator[Box] = iter(())
        self._started_s = self._swept_s = -math.inf

    def hold(self, places: Sequence[FacePosition] | None) -> None:
        """From the next frame on, follow only the faces at these places; with None, anyone. Call from any thread."""
        self._wanted = None if places is None else tuple(place for place in places if place.camera == self._camera)

    def close(self) -> None:
        self._threads.shutdown()

    def read(self, frame: Frame) -> list[Sighting]:
        """A sighting of each face that is followed, also of those that cannot be found in this frame."""
        self._arrange(frame)
        searches = self._threads.map(lambda tile: find_faces(frame, self._lens, tile), self._tiles_due(frame.t_s))
        detected = itertools.chain.from_iterable(searches)
        if not any(track.found for track in self._tracks):  # So that a video's very first frame is read.
            self._claim_all(detected, frame.t_s)
        # Those who are due for the mesh take longest, so they go first.
        by_need = sorted(self._tracks, key=lambda track: track.meshed_s)
        reads = {track: self._threads.submit(track.read, frame, self._colour) for track in by_need}
        sightings = [reads[track].result() for track in self._tracks]
        self._drop_intruders()
        sightings = self._settle(frame.t_s, sightings)
        self._claim_all(detected, frame.t_s)
        return sightings

    def _arrange(self, frame: Frame) -> None:
        picture, wanted = unrolled_size(self._lens, frame), self._wanted
        if picture == self._picture and wanted == self._held:
            return
        if picture != self._picture:
            self._tracks, self._tiles = [], tiles(self._lens, *picture)
            self._sweep = itertools.cycle(self._tiles)
        self._picture, self._held = picture, wanted
        self._started_s, self._swept_s = frame.t_s, -math.inf
        if wanted is not None:
            width, height = picture
            homes = {
                place.face: Region.of_face(place.x * width, place.y * height, place.size * width) for place in wanted
            }
            self._tracks = [Track(self._camera, face, self._lens, picture, home) for face, home in homes.items()]
            self._next_number = max([self._next_number, *(face + 1 for face in homes)])

    def _tiles_due(self, t_s: float) -> list[Box]:
        """Around the homes of faces that are not there and, until the seats are fixed, a slow sweep of the picture."""
        due = []
        for track in self._tracks:
            wanted = self._held is not None or t_s - track.last_seen_s < _SEARCH_FOR_S
            if wanted and t_s - track.last_searched_s >= _SEARCH_EVERY_S:
                track.last_searched_s = t_s
                due += [] if track.found and track.could_be_at(track.region) else [track.search_tile()]
        if self._held is None:
            eager = t_s - self._started_s < _EAGER_S or not any(track.found for track in self._tracks)
            owed = (t_s - self._swept_s) * (_EAGER_TILES_PER_S if eager else _IDLE_TILES_PER_S)
            if owed >= 1:
                due += itertools.islice(self._sweep, int(min(owed, len(self._tiles))))
                self._swept_s = t_s
        return due

    def _claim_all(self, regions: Iterable[Region], t_s: float) -> None:
        for region in regions:
            self._claim(region, t_s)

    def _claim(self, region: Region, t_s: float) -> None:
        """Give a face that the detector found to the track whose seat it is in, or to a new one."""
        busy = [track for track in self._tracks if track.found or track.aimed_s == t_s]
        if any(track.faces_between(track.region, region) < _SAME_FACE for track in busy):
            return
        seats = [track for track in self._tracks if track.could_be_at(region)]
        owner = min(seats, key=lambda track: track.faces_between(track.home, region), default=None)
        if owner is None or (owner in busy and owner.could_be_at(owner.region)):
            if self._held is not None or not self._make_room():
                return
            owner = Track(self._camera, self._next_number, self._lens, self._picture, region)
            self._tracks.append(owner)
            self._next_number += 1
        owner.look_at(region)
        owner.aimed_s = t_s

    def _make_room(self) -> bool:
        absent = [track for track in self._tracks if not track.found and track.seen_for_s]
        if len(self._tracks) >= MAX_FACES and absent:
            self._tracks.remove(min(absent, key=lambda track: track.seen_for_s))
        return len(self._tracks) < MAX_FACES

    def _drop_intruders(self) -> None:
        """A track that has slid onto a neighbour's face, or in a game out of its seat, starts again at home."""
        found = [track for track in self._tracks if track.found]
        for one, other in itertools.combinations(found, 2):
            if one.found and other.found and one.faces_between(one.region, other.region) < _SAME_FACE:
                # Of two tracks that are both at home on this face, the older keeps it.
                strayed = [track.faces_between(track.home, track.region) for track in (one, other)]
                intruder = one if strayed[0] > strayed[1] + _SAME_FACE else other
                intruder.look_at(intruder.home)
        for track in found:
            # A face that was never lost is the same person, and in a video it may roam with the camera.
            may_roam = self._held is None and (track.was_followed or not track.seen_for_s)
            if not may_roam and track.stray(track.region) > (_FOLLOWED_STRAY if track.was_followed else 1):
                track.look_at(track.home)

    def _settle(self, t_s: float, sightings: list[Sighting]) -> list[Sighting]:
        kept = []
        change = max((reading.change for reading, _ in sightings if reading.found), default=0.0)
        for track, sighting in zip(self._tracks, sightings, strict=True):
            track.note(t_s, may_move_home=self._held is None)
            passed_by = track.seen_for_s < _SETTLED_S and t_s - track.last_seen_s > _SETTLED_S
            if self._held is not None or not passed_by:
                kept.append((track, track.vouched(sighting, change) if track.found else sighting.as_lost()))
        self._tracks = [track for track, _ in kept]
        return [sighting for _, sighting in kept]
