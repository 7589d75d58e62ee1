"""Follows the faces in one camera's picture, each under a number that stays with its place at the table.

Regions are in pixels of the upright, unrolled picture as it is now. When the camera moves, they move with it.
"""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import median
from typing import TypeVar

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import TrackerStatus
from winkcam.capture.unrolled import Box, cut_grey, unrolled_size
from winkcam.vision.faces.appearance import Appearance, colours_of
from winkcam.vision.faces.camera_motion import CameraMotion, Shift, resize_shift
from winkcam.vision.faces.face_reader import CENTRED, FACE_SHARE, FaceReader
from winkcam.vision.faces.finder import Orientation, find_faces, in_cut, in_picture, is_a_face, square, tiles
from winkcam.vision.faces.mesh import Region
from winkcam.vision.faces.workers import THREADS, start_threads
from winkcam.vision.reading import FROZEN_CHANGE, PORTRAIT_PX, FaceId, Reading, Sighting
from winkcam.vision.seating import FacePosition

MAX_FACES = 16

# Where a face belongs. Distances are in face heights.
_REACH_FACES, _RISE_FACES, _LEAN_ZOOM = 2.0, 1.3, 1.45
"""How far a seated player moves sideways and up or down, and how their size changes as they lean."""
_FOLLOWED_STRAY = 1.4
"""A face that was never lost is certainly the same, so it may go this much further."""
_SAME_FACE = 0.5
"""Two regions nearer than this hold one face."""
_PART_OF_A_FACE = 0.55
"""The mesh can settle on a nose. A region this much smaller than a face, and inside it, has done so."""
_OWNER_FROM = 0.65
"""Before a phone, a face that is smaller than this share of its owner's is someone behind them."""
_HOME_SAMPLE_S, _HOME_SAMPLES = 0.5, 120
_SETTLED_S = 5.0
"""A face that was seen for less, and has been gone for longer, passed by."""
_GLIMPSE_S = 0.5
"""A face seen for less may be a false detection."""

# The portrait.
_REFRAME_SHIFT, _REFRAME_ZOOM = 0.1, 1.2
"""How far off its middle, and how much too large or small, the face gets before the portrait is moved."""
_LARGEST_PORTRAIT = 3
"""In widths of the picture: a mesh that has run away must not exhaust the memory."""

# A lost face.
_JUST_LOST_S = 0.4
"""A hand or a quick turn is past by then. Until then the mesh tries every frame: a gap costs a player their ruling."""
_GLANCE_AWAY_S = 1.0
"""For this long it is awaited where it was last seen, and after that at home."""
_SEARCH_EVERY_S, _SEARCH_FOR_S = 0.2, 5.0
"""After the second, a face that is no player's is left for the sweep to find."""
_EYELESS, _LONGEST_EYELESS_S = 0.5, 1.0
"""A fit in which both eyes are this hidden for this long is started afresh."""

# The sweep for new faces. A tile costs as much as two fits of the mesh.
_EAGER_S, _EAGER_TILES_PER_S = 0.7, 30.0
"""At the start, and while there is no face."""
_SEATING_TILES_PER_S, _SEATED_TILES_PER_S = 5.0, 1.0
"""While people may be sitting down; and before a phone, or once a video's seats have settled."""

# The picture.
_LONGEST_FRAME_S = 0.1
"""A longer wait between two frames does not count as time seen."""
_LONGEST_STILL_S = 0.5
"""How long a codec may leave a still face untouched."""
_SUDDEN_CHANGE = 15.0
"""A portrait whose brightness changes by this much in one frame may show someone else."""
_BLURRING_FACES = 0.1
"""A camera that moves this far in one frame smears an eye over its own height."""
_NOTABLE_MOVE_FACES = 0.75
"""The table is told of a move once it has carried a seat this far."""

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Track:
    """One face: where it is, where it belongs, and the steady portrait that frames it."""

    def __init__(self, face_id: FaceId, lens: Lens, picture: tuple[int, int], home: Region) -> None:
        self.id, self.home, self.region = face_id, home, home
        self.appearance = Appearance()
        self.seen_for_s = 0.0
        self.was_followed = False
        """Whether the face was found in the frame before."""
        self.last_seen_s = self.last_searched_s = self.aimed_s = -math.inf
        self._visited_s = self._changed_s = self._had_eyes_s = -math.inf
        self._lens, self._picture = lens, picture
        self._reader = FaceReader()
        self._visits: deque[Region] = deque(maxlen=_HOME_SAMPLES)
        self._box = self._framing(home)
        self.look_at(home)

    @property
    def found(self) -> bool:
        return self._reader.found

    @property
    def meshed_s(self) -> float:
        return self._reader.meshed_s

    def pixels_between(self, one: Region, other: Region) -> float:
        width = self._picture[0]
        return math.hypot(self._lens.offset(one.x / width, other.x / width) * width, other.y - one.y)

    def overlaps(self, region: Region) -> bool:
        return self.pixels_between(self.region, region) < _SAME_FACE * max(self.region.face_size, region.face_size)

    def stray(self, region: Region) -> float:
        """How far that face is from this seat, with 1 at the limit. Someone behind it is both higher and smaller."""
        sideways = self.pixels_between(self.home, region._replace(y=self.home.y)) / self.home.face_size / _REACH_FACES
        upward = (self.home.y - region.y) / self.home.face_size / _RISE_FACES
        return math.hypot(sideways, upward, math.log(region.side / self.home.side, _LEAN_ZOOM))

    def could_be_at(self, region: Region) -> bool:
        return self.stray(region) <= 1

    def search_tile(self) -> Box:
        """Its whole seat, or the same room around a face that had left its seat when it was lost."""
        middle = self.home if self.found or self.could_be_at(self.region) else self.region
        return square(middle.x, middle.y, (2 * _REACH_FACES + 1) * middle.face_size)

    def look_at(self, region: Region) -> None:
        self.region, self._box = region, self._framing(region)
        self._reader.look_at(in_cut(region, self._box, PORTRAIT_PX))
        self._reader.reframe(self._reader.region)

    def move_home(self, region: Region) -> None:
        self.home = region
        self._visits.clear()

    def shift(self, shift: Shift, picture: tuple[int, int]) -> None:
        """The camera has moved, or changed its resolution."""
        self._picture, self.home, self.region = picture, shift.of(self.home), shift.of(self.region)
        self._visits = deque(map(shift.of, self._visits), maxlen=_HOME_SAMPLES)
        self._reframe()

    def read(self, frame: Frame, colour: bool, eyes_only: bool) -> Sighting:
        self._keep_in_frame(frame.t_s)
        grey, in_colour = cut_grey(self._lens, frame, self._box, PORTRAIT_PX)
        portrait = in_colour() if colour else grey
        fields = self._reader.read(frame.t_s, grey, portrait.view if colour else in_colour, eyes_only)
        self._refit_if_astray(frame.t_s, fields)
        self.region = region = in_picture(self._reader.region, self._box, PORTRAIT_PX)
        (camera, face), (x, y, size) = self.id, self.place(region, self._picture)
        return Sighting(Reading(frame.t_s, camera, face, x, y, size, region.face_size, **fields), portrait)

    def place(self, region: Region, picture: tuple[int, int]) -> tuple[float, float, float]:
        """A `Reading`'s `x`, `y` and `size`."""
        width, height = picture
        x = region.x / width
        return x % 1 if self._lens.wraps else x, region.y / height, region.face_size / width

    def vouched(self, sighting: Sighting, camera_change: float) -> Sighting:
        """A codec may leave a still face untouched for a while. The other faces show that the picture is live."""
        reading = sighting.reading
        if reading.change > FROZEN_CHANGE:
            self._changed_s = reading.t_s
        elif reading.t_s - self._changed_s <= _LONGEST_STILL_S:
            return Sighting(reading._replace(change=camera_change), sighting.portrait)
        return sighting

    def note(self, t_s: float, may_move_home: bool) -> None:
        """Close this frame. Home is the median of where the face has been for the last minute."""
        self.was_followed = self.found
        if not self.found:
            return
        self.seen_for_s += min(t_s - self.last_seen_s, _LONGEST_FRAME_S)
        self.last_seen_s = t_s
        if may_move_home and t_s - self._visited_s >= _HOME_SAMPLE_S:
            region, width = self.region, self._picture[0]
            x = self.home.x + self._lens.offset(self.home.x / width, region.x / width) * width
            self._visits.append(region._replace(x=x))
            self.home, self._visited_s = Region(*map(median, zip(*self._visits, strict=True))), t_s

    def _refit_if_astray(self, t_s: float, fields: dict[str, float]) -> None:
        """A hand can drag the mesh askew, and each fit starts from the last. Finding no eyes gives that away."""
        if min(fields.get("left_hidden", 0), fields.get("right_hidden", 0)) < _EYELESS:
            self._had_eyes_s = t_s
        elif t_s - self._had_eyes_s > _LONGEST_EYELESS_S:
            self._had_eyes_s = t_s
            self._reader.reframe(CENTRED._replace(side=in_cut(self.home, self._box, PORTRAIT_PX).side))

    def _keep_in_frame(self, t_s: float) -> None:
        """The portrait moves only when it must: a steady one is cheap to record and easy to watch."""
        seen = self._reader.region
        if self.found:
            off_centre = math.hypot(seen.x - CENTRED.x, seen.y - CENTRED.y) / PORTRAIT_PX
            if off_centre > _REFRAME_SHIFT or not 1 / _REFRAME_ZOOM < seen.side / CENTRED.side < _REFRAME_ZOOM:
                self._reframe()
        elif t_s - self.last_seen_s < _JUST_LOST_S:
            self._reader.look_at(seen)
        elif t_s - max(self.last_seen_s, self.aimed_s) > _GLANCE_AWAY_S and self._box != self._framing(self.home):
            self.look_at(self.home)

    def _reframe(self) -> None:
        self._box = self._framing(self.region)
        self._reader.reframe(in_cut(self.region, self._box, PORTRAIT_PX))

    def _framing(self, region: Region) -> Box:
        side = min(region.face_size / FACE_SHARE, _LARGEST_PORTRAIT * max(self._picture))
        return square(region.x, region.y, side, self._lens.stretch(region.x / self._picture[0]))


class FaceTracker:
    """Feed it from one thread. Without `colour` its portraits are grey, which is quicker where nobody looks at them.

    The seats are fixed while places are held, and in a finished video with `fixed_seats`. Positions are then those
    before any move of the camera, and a seat in which someone else seems to sit reads as empty.
    """

    def __init__(self, camera: int, lens: Lens, colour: bool = True, *, fixed_seats: bool = False) -> None:
        self.status = TrackerStatus()
        """Read it from any thread."""
        self._camera, self._lens, self._colour, self._always_fixed = camera, lens, colour, fixed_seats
        self._is_selfie = lens.layout == Layout.SELFIE
        self._threads = start_threads()
        self._orientation = Orientation(lens)
        self._motion: CameraMotion | None = None
        self._tracks: list[Track] = []
        self._next_number = 0
        self._picture = self._first_picture = (0, 0)
        self._since_first = self._since_told = Shift()
        self._held: tuple[FacePosition, ...] | None = None
        self._wanted: tuple[FacePosition, ...] | None = None
        self._eyes_only = False
        self._appearances: dict[FacePosition, Appearance] = {}
        self._tiles: list[Box] = []
        self._sweep: Iterator[Box] = iter(())
        self._started_s = self._swept_s = -math.inf

    def hold(self, places: Sequence[FacePosition] | None, *, eyes_only: bool = False) -> None:
        """From the next frame on, follow only the faces at these places; with None, anyone. Call from any thread.

        With `eyes_only`, brows, lips and the head's pose are measured less often, which is much quicker.
        """
        self._eyes_only = eyes_only
        self._wanted = None if places is None else tuple(place for place in places if place.camera == self._camera)

    def confirm(self, face: int) -> None:
        """Whoever is in that seat now belongs there. Call from any thread."""
        for track in self._tracks:
            if track.id.face == face:
                track.appearance.confirm()

    def close(self) -> None:
        self._threads.shutdown()

    def read(self, frame: Frame) -> list[Sighting]:
        """A sighting of each face that is followed, also of those that cannot be found in this frame."""
        faces = [track.region for track in self._tracks if track.found and not track.appearance.is_doubted]
        frame = self._orientation.upright(frame, faces)
        self._arrange(frame)
        is_sharp = self._follow_camera(frame)
        swept = self._threads.map(lambda tile: find_faces(frame, self._lens, tile), self._sweep_due(frame.t_s))
        sightings = self._read_all(frame, self._tracks)
        searched = self._each(lambda tile: find_faces(frame, self._lens, tile), self._searches_due(frame.t_s))
        for region in itertools.chain(*searched, *swept):
            self._claim(frame, region)
        if aimed := [track for track in self._tracks if track.aimed_s == frame.t_s]:
            sightings |= self._read_all(frame, aimed)
        return self._settle(frame, sightings, is_sharp)

    @property
    def _seats_are_fixed(self) -> bool:
        return self._always_fixed or self._held is not None

    @property
    def _may_roam(self) -> bool:
        """Whether homes follow their faces. In a game only a phone's does, since phones get pushed about."""
        return self._held is None or self._is_selfie

    def _each(self, work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
        """This thread and a few others draw on one queue: waking a thread for each face costs more."""
        results: dict[int, _Result] = {}
        waiting = iter(list(enumerate(items)))

        def work_off() -> None:
            for number, item in waiting:
                results[number] = work(item)

        helpers = [self._threads.submit(work_off) for _ in range(min(len(items), THREADS) - 1)]
        try:
            work_off()
        finally:
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
        return [results[number] for number in range(len(items))]

    def _read_all(self, frame: Frame, tracks: Iterable[Track]) -> dict[Track, Sighting]:
        # Those who are due for the mesh take longest, so they go first.
        by_need = sorted(tracks, key=lambda track: track.meshed_s)
        sightings = self._each(lambda track: track.read(frame, self._colour, self._eyes_only), by_need)
        self._drop_intruders(frame.t_s)
        return dict(zip(by_need, sightings, strict=True))

    # The picture: its size, which way is up, and moves of the camera.

    def _arrange(self, frame: Frame) -> None:
        picture, wanted = unrolled_size(self._lens, frame), self._wanted
        turned = self._orientation.quarter_turns != self.status.quarter_turns
        if picture == self._picture and wanted == self._held and not turned:
            return
        self._started_s, self._swept_s = frame.t_s, -math.inf
        if turned:
            self.status = self.status._replace(quarter_turns=self._orientation.quarter_turns)
            for track in self._tracks:
                track.look_at(track.home)
        if picture != self._picture:
            self._resize(picture)
        if wanted != self._held:
            self._held = wanted
            if wanted is not None:
                self._seat(wanted)

    def _resize(self, picture: tuple[int, int]) -> None:
        old, self._picture = self._picture, picture
        self._tiles, self._motion = tiles(self._lens, *picture), None
        self._sweep = itertools.cycle(self._tiles)
        if self._tracks:
            self._shift(resize_shift(old, picture, self._lens))
        else:
            self._first_picture, self._since_first = picture, Shift()

    def _seat(self, places: Sequence[FacePosition]) -> None:
        """New places were measured in the picture as it is. A rematch keeps the old ones, and who belongs in them."""
        if set(places) != self._appearances.keys():
            self._appearances = {place: Appearance() for place in places}
            self._first_picture, self._since_first = self._picture, Shift()
        (width, height), self._tracks = self._first_picture, []
        for place in places:
            home = self._since_first.of(Region.of_face(place.x * width, place.y * height, place.size * width))
            self._tracks.append(Track(place.face_id, self._lens, self._picture, home))
            self._tracks[-1].appearance = self._appearances[place]
            self._next_number = max(self._next_number, place.face + 1)

    def _follow_camera(self, frame: Frame) -> bool:
        """False if the frame is smeared by a move, or its seats cannot be placed."""
        seated = [track for track in self._tracks if track.seen_for_s]
        if self._is_selfie or len(seated) < 2:  # One face that moves tells nothing about the camera.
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
        """Until the seats are held, the whole picture in turn. A phone's owner may turn up anywhere in it, too."""
        anyone = any(track.found for track in self._tracks)
        if not self._may_roam or (self._held is not None and (anyone or not self._held)):
            return []
        is_eager = t_s - self._started_s < _EAGER_S or not anyone
        is_seated = self._is_selfie or (self._seats_are_fixed and t_s - self._started_s > _SETTLED_S)
        tiles_per_s = _EAGER_TILES_PER_S if is_eager else _SEATED_TILES_PER_S if is_seated else _SEATING_TILES_PER_S
        owed = (t_s - self._swept_s) * tiles_per_s
        if owed < 1:
            return []
        self._swept_s = t_s
        return list(itertools.islice(self._sweep, int(min(owed, len(self._tiles)))))

    def _searches_due(self, t_s: float) -> list[Box]:
        """Around faces that are not there, from the very frame in which each is lost; and at seats that were left."""
        due = []
        for track in self._tracks:
            wanted = self._held is not None or t_s - track.last_seen_s < _SEARCH_FOR_S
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
            if owner.region.side > _PART_OF_A_FACE * region.side or not is_a_face(frame, self._lens, region):
                return
        else:
            owner = self._owner_by_seat(region, busy) or self._owner_who_roamed(region, frame.t_s, busy)
        if owner := owner or self._new_track(region):
            if self._may_roam and not owner.could_be_at(region):
                owner.move_home(region)
            owner.look_at(region)
            owner.aimed_s = frame.t_s

    def _owner_by_seat(self, region: Region, busy: Sequence[Track]) -> Track | None:
        seats = [track for track in self._tracks if track.could_be_at(region)]
        owner = min(seats, key=lambda track: track.pixels_between(track.home, region), default=None)
        return None if owner and owner in busy and owner.could_be_at(owner.region) else owner

    def _owner_who_roamed(self, region: Region, t_s: float, busy: Sequence[Track]) -> Track | None:
        """One who was just lost there. A face alone in its picture may jump in size, and on a phone in place."""
        if not self._may_roam:
            return None
        seated = [track for track in self._tracks if track.seen_for_s >= _GLIMPSE_S or self._held]
        for track in (track for track in seated if track not in busy):
            just_there = t_s - track.last_seen_s < _GLANCE_AWAY_S and track.overlaps(region)
            same_size = 1 / _LEAN_ZOOM < region.side / track.region.side < _LEAN_ZOOM
            if just_there and (same_size or (len(seated) == 1 and region.side > track.region.side)):
                return track
            is_owner = self._is_selfie and track is max(seated, key=lambda each: each.seen_for_s * each.home.side)
            if is_owner and region.side > _OWNER_FROM * track.home.side:
                return track
        return None

    def _new_track(self, region: Region) -> Track | None:
        if self._held is not None:
            return None
        if len(self._tracks) >= MAX_FACES:
            absent = [track for track in self._tracks if not track.found and track.seen_for_s]
            if not absent:
                return None
            self._tracks.remove(min(absent, key=lambda track: track.seen_for_s))
        self._tracks.append(Track(FaceId(self._camera, self._next_number), self._lens, self._picture, region))
        self._next_number += 1
        return self._tracks[-1]

    def _drop_intruders(self, t_s: float) -> None:
        """A track that has slid onto a neighbour's face, or in a game out of its seat, starts again at home."""
        found = [track for track in self._tracks if track.found]
        for one, other in itertools.combinations(found, 2):
            if one.overlaps(other.region) and one.found and other.found:
                intruder = _intruder(one, other)
                intruder.look_at(intruder.home)
        for track in found:
            # A face that was never lost is the same person, and in a video it may roam with the camera.
            is_known = t_s - track.last_seen_s < _JUST_LOST_S or not track.seen_for_s
            limit = math.inf if self._may_roam and is_known else _FOLLOWED_STRAY if track.was_followed else 1
            if track.stray(track.region) > limit:
                track.look_at(track.home)

    # Closing the frame.

    def _settle(self, frame: Frame, sightings: dict[Track, Sighting], is_sharp: bool) -> list[Sighting]:
        t_s, settled, kept = frame.t_s, [], []
        change = max((reading.change for reading, _ in sightings.values() if reading.found), default=0.0)
        for track in self._tracks:
            sighting = self._before_any_move(track, sightings[track])
            is_theirs = track.found and is_sharp and self._is_in_own_seat(frame, track, sighting.reading)
            track.note(t_s, may_move_home=self._may_roam and not track.appearance.is_doubted)
            passed_by = track.seen_for_s < _SETTLED_S and t_s - track.last_seen_s > _SETTLED_S
            if self._held is not None or not passed_by:
                kept.append(track)
                settled.append(track.vouched(sighting, change) if is_theirs else sighting.as_lost())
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
        if not others and self._held is None and not self._is_selfie:
            return True  # A video of one person, which may have cuts.
        broke_off = not track.was_followed or reading.change > _SUDDEN_CHANGE
        return track.appearance.is_same(
            frame.t_s, lambda: colours_of(frame, self._lens, track.region), broke_off, others
        )


def _carried_faces(shift: Shift, tracks: Iterable[Track]) -> float:
    """How far a move carries the seats, at the most, in face heights."""
    return max(track.pixels_between(track.home, shift.of(track.home)) / track.home.face_size for track in tracks)


def _intruder(one: Track, other: Track) -> Track:
    """Of two tracks on one face, the one that holds only a part of it; else the one far from home; else the newer."""
    smaller, larger = sorted((one, other), key=lambda track: track.region.side)
    if smaller.region.side < _PART_OF_A_FACE * larger.region.side:
        return smaller
    strayed = [track.pixels_between(track.home, track.region) / track.home.face_size for track in (one, other)]
    return one if strayed[0] > strayed[1] + _SAME_FACE else other
