"""One face that a camera follows.

Regions are in pixels of the upright, unrolled picture as it is now. When the camera moves, they move with it.
"""

import math
from collections import deque
from statistics import median

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.unrolled import Box, cut_grey
from winkcam.vision.faces.appearance import Appearance
from winkcam.vision.faces.camera_motion import Shift
from winkcam.vision.faces.face_reader import CENTRED, FACE_SHARE, FaceReader
from winkcam.vision.faces.finder import in_cut, in_picture, square
from winkcam.vision.faces.mesh import Region
from winkcam.vision.reading import FROZEN_CHANGE, PORTRAIT_PX, FaceId, Reading, Sighting

# Distances are in face heights.
_REACH_FACES = 2.0
"""How far a seated player moves sideways."""
_RISE_FACES = 1.3
"""How far they move up or down."""
LEAN_ZOOM = 1.45
"""The factor by which their size changes as they lean."""
SAME_FACE = 0.5
"""Two regions nearer than this hold one face."""
PART_OF_A_FACE = 0.55
"""The mesh can settle on a nose. A region this much smaller than a face, and inside it, has done so."""
_HOME_SAMPLE_S = 0.5
_HOME_SAMPLES = 120

_REFRAME_SHIFT = 0.1
"""The portrait is moved once the face is this share of its width off the middle."""
_REFRAME_ZOOM = 1.2
"""Or too large or too small by this factor."""
_LARGEST_PORTRAIT = 3
"""In widths of the picture: a mesh that has run away must not exhaust the memory."""

JUST_LOST_S = 0.4
"""A hand or a quick turn is past by then. Until then the mesh tries every frame: a gap costs a player their ruling."""
GLANCE_AWAY_S = 1.0
"""For this long a lost face is awaited where it was last seen, and after that at home."""
_EYELESS = 0.5
"""A fit has found no eyes if both read this hidden."""
_LONGEST_EYELESS_S = 1.0
"""After this long it is started afresh."""
_LONGEST_FRAME_S = 0.1
"""A longer wait between two frames does not count as time seen."""
_SLIGHT_CHANGE = 0.4
"""Enough to show that a picture is live, and too little to pass for a jump or a shake."""
_LONGEST_STILL_S = 0.5
"""How long a codec may leave a still face untouched."""
SUDDEN_CHANGE = 15.0
"""A portrait whose brightness changes by this much in one frame may show someone else."""


class Track:
    """One face: where it is, where it belongs, and the steady portrait that frames it."""

    def __init__(self, face_id: FaceId, lens: Lens, picture: tuple[int, int], home: Region) -> None:
        self.id, self.home, self.region = face_id, home, home
        self.appearance = Appearance()
        self.seen_for_s = 0.0
        self.is_hurried = False
        """Set while its camera's frames are waiting, to spend less on the mesh."""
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
        return self.pixels_between(self.region, region) < SAME_FACE * max(self.region.face_size, region.face_size)

    def stray(self, region: Region) -> float:
        """Return a face's distance from this seat, with 1 at the limit. Someone behind it is higher and smaller."""
        sideways = self.pixels_between(self.home, region._replace(y=self.home.y)) / self.home.face_size / _REACH_FACES
        upward = (self.home.y - region.y) / self.home.face_size / _RISE_FACES
        return math.hypot(sideways, upward, math.log(region.side / self.home.side, LEAN_ZOOM))

    def could_be_at(self, region: Region) -> bool:
        return self.stray(region) <= 1

    def search_tile(self) -> Box:
        """Return the box to search: the seat, or as much room round a face that was lost away from it."""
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
        """Follow a move of the camera, or a change of its resolution."""
        self._picture, self.home, self.region = picture, shift.of(self.home), shift.of(self.region)
        self._visits = deque(map(shift.of, self._visits), maxlen=_HOME_SAMPLES)
        self._reframe()

    def read(self, frame: Frame, colour: bool, eyes_only: bool) -> Sighting:
        self._keep_in_frame(frame.t_s)
        self._reader.is_hurried = self.is_hurried
        grey, in_colour = cut_grey(self._lens, frame, self._box, PORTRAIT_PX)
        portrait = in_colour() if colour else grey
        fields = self._reader.read(frame.t_s, grey, portrait.view if colour else in_colour, eyes_only)
        self._refit_if_astray(frame.t_s, fields)
        self.region = region = in_picture(self._reader.region, self._box, PORTRAIT_PX)
        (camera, face), (x, y, size) = self.id, self.place(region, self._picture)
        return Sighting(Reading(frame.t_s, camera, face, x, y, size, region.face_size, **fields), portrait)

    def place(self, region: Region, picture: tuple[int, int]) -> tuple[float, float, float]:
        """Return a `Reading`'s `x`, `y` and `size`."""
        width, height = picture
        x = region.x / width
        return x % 1 if self._lens.wraps else x, region.y / height, region.face_size / width

    def with_camera_change(self, sighting: Sighting, camera_change: float) -> Sighting:
        """Keep a still face from counting as frozen while the camera's other faces show that it is live."""
        reading = sighting.reading
        if reading.change > FROZEN_CHANGE:
            self._changed_s = reading.t_s
        camera_change = min(camera_change, _SLIGHT_CHANGE)
        if reading.change < camera_change and reading.t_s - self._changed_s <= _LONGEST_STILL_S:
            return Sighting(reading._replace(change=camera_change), sighting.portrait)
        return sighting

    def note(self, t_s: float, may_move_home: bool) -> None:
        """Close this frame. Home is the median of where the face has been for the last minute."""
        self.was_followed = self.found
        if not self.found:
            return
        if not self.appearance.is_doubted:
            self.seen_for_s += min(t_s - self.last_seen_s, _LONGEST_FRAME_S)
        self.last_seen_s = t_s
        if may_move_home and t_s - self._visited_s >= _HOME_SAMPLE_S:
            region, width = self.region, self._picture[0]
            x = self.home.x + self._lens.offset(self.home.x / width, region.x / width) * width
            self._visits.append(region._replace(x=x))
            self.home, self._visited_s = Region(*map(median, zip(*self._visits, strict=True))), t_s

    def _refit_if_astray(self, t_s: float, fields: dict[str, float]) -> None:
        """Fit the mesh afresh if it has found no eyes for a while. A hand can drag it askew."""
        if min(fields.get("left_hidden", 0), fields.get("right_hidden", 0)) < _EYELESS:
            self._had_eyes_s = t_s
        elif t_s - self._had_eyes_s > _LONGEST_EYELESS_S:
            self._had_eyes_s = t_s
            self._reader.reframe(CENTRED._replace(side=in_cut(self.home, self._box, PORTRAIT_PX).side))

    def _keep_in_frame(self, t_s: float) -> None:
        """Move the portrait only when it must. A steady one is cheap to record and easy to watch."""
        seen = self._reader.region
        if self.found:
            off_centre = math.hypot(seen.x - CENTRED.x, seen.y - CENTRED.y) / PORTRAIT_PX
            if off_centre > _REFRAME_SHIFT or not 1 / _REFRAME_ZOOM < seen.side / CENTRED.side < _REFRAME_ZOOM:
                self._reframe()
        elif t_s - self.last_seen_s < JUST_LOST_S:
            self._reader.look_at(seen)
        elif t_s - max(self.last_seen_s, self.aimed_s) > GLANCE_AWAY_S and self._box != self._framing(self.home):
            self.look_at(self.home)

    def _reframe(self) -> None:
        self._box = self._framing(self.region)
        self._reader.reframe(in_cut(self.region, self._box, PORTRAIT_PX))

    def _framing(self, region: Region) -> Box:
        side = min(region.face_size / FACE_SHARE, _LARGEST_PORTRAIT * max(self._picture))
        return square(region.x, region.y, side, self._lens.stretch(region.x / self._picture[0]))
