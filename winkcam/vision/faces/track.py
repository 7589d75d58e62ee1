"""One face in one camera: where it is, where it belongs, and the steady portrait that frames it."""

import math
from collections import deque
from statistics import median

from winkcam.capture import unrolled
from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.unrolled import Box
from winkcam.vision.faces.face_reader import CENTRED, FACE_SHARE, FaceReader
from winkcam.vision.faces.finder import in_cut, in_picture, square
from winkcam.vision.faces.mesh import Region
from winkcam.vision.reading import FROZEN_CHANGE, PORTRAIT_PX, Reading, Sighting

_REACH_FACES, _RISE_FACES, _LEAN_ZOOM = 2.0, 1.3, 1.45
"""How far a seated player moves sideways and up or down, in face heights, and how their size changes as they lean."""
_REFRAME_SHIFT = 0.1
_REFRAME_ZOOM = 1.2
_HOME_SAMPLE_S = 0.5
_HOME_SAMPLES = 120
_GLANCE_AWAY_S = 1.0
_LONGEST_FRAME_S = 0.1
_LONGEST_STILL_S = 0.5
_EYELESS, _LONGEST_EYELESS_S = 0.5, 1.0


class Track:
    """Regions are in pixels of the unrolled picture, whose size is `picture`."""

    def __init__(self, camera: int, number: int, lens: Lens, picture: tuple[int, int], home: Region) -> None:
        self.number, self.home, self.region = number, home, home
        self.seen_for_s = 0.0
        self.was_followed = False
        """Whether the face was found in the frame before."""
        self.last_seen_s = self.last_searched_s = self.aimed_s = self._visited_s = self._changed_s = -math.inf
        self._had_eyes_s = -math.inf
        self._camera, self._lens, self._picture = camera, lens, picture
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

    def faces_between(self, one: Region, other: Region) -> float:
        """The distance between two regions, in heights of this face."""
        width = self._picture[0]
        across = self._lens.offset(one.x / width, other.x / width) * width
        return math.hypot(across, other.y - one.y) / self.home.face_size

    def stray(self, region: Region) -> float:
        """How far that face is from this seat, with 1 at the limit. Someone behind it is both higher and smaller."""
        sideways = self.faces_between(self.home, region._replace(y=self.home.y)) / _REACH_FACES
        upward = (self.home.y - region.y) / self.home.face_size / _RISE_FACES
        return math.hypot(sideways, upward, math.log(region.side / self.home.side, _LEAN_ZOOM))

    def could_be_at(self, region: Region) -> bool:
        return self.stray(region) <= 1

    def search_tile(self) -> Box:
        return square(self.home.x, self.home.y, (2 * _REACH_FACES + 1) * self.home.face_size)

    def look_at(self, region: Region) -> None:
        self.region, self._box = region, self._framing(region)
        self._reader.look_at(in_cut(region, self._box, PORTRAIT_PX))

    def read(self, frame: Frame, colour: bool) -> Sighting:
        self._keep_in_frame(frame.t_s)
        cut = (frame, self._box, PORTRAIT_PX, PORTRAIT_PX)
        grey = unrolled.cut_grey(self._lens, *cut)
        portrait = unrolled.cut(self._lens, *cut) if colour else grey
        fields = self._reader.read(frame.t_s, grey, lambda: portrait if colour else unrolled.cut(self._lens, *cut))
        self._refit_if_astray(frame.t_s, fields)
        self.region = region = in_picture(self._reader.region, self._box, PORTRAIT_PX)
        width, height = self._picture
        x = region.x / width % 1 if self._lens.wraps else region.x / width
        place = (x, region.y / height, region.face_size / width, region.face_size)
        return Sighting(Reading(frame.t_s, self._camera, self.number, *place, **fields), portrait)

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
        if not self.found:
            gone = t_s - max(self.last_seen_s, self.aimed_s) > _GLANCE_AWAY_S
            if gone and self._box != self._framing(self.home):
                self.look_at(self.home)
            return
        seen = self._reader.region
        shift = math.hypot(seen.x - CENTRED.x, seen.y - CENTRED.y) / PORTRAIT_PX
        if shift > _REFRAME_SHIFT or not 1 / _REFRAME_ZOOM < seen.side / CENTRED.side < _REFRAME_ZOOM:
            self._box = self._framing(self.region)
            self._reader.reframe(in_cut(self.region, self._box, PORTRAIT_PX))

    def _framing(self, region: Region) -> Box:
        side = min(region.face_size / FACE_SHARE, 3 * max(self._picture))
        return square(region.x, region.y, side, self._lens.stretch(region.x / self._picture[0]))
