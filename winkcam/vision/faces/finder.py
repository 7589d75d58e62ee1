"""Finds faces, and by them which way is up.

The detector sees only 192 pixels across, so a picture is searched in overlapping tiles.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from winkcam.capture.frame import Frame, Image
from winkcam.capture.layout import Lens
from winkcam.capture.unrolled import Box, cut, unrolled_size
from winkcam.vision.faces.eye_model import HIDDEN
from winkcam.vision.faces.eye_patch import cut_eye_patches
from winkcam.vision.faces.mesh import DETECTOR_INPUT_PX, Mesh, Region
from winkcam.vision.faces.workers import DETECTORS, EYE_MODELS, MESHES

_SMALLEST_TILE_PX = 620
"""In a tile this large the detector still finds the smallest face whose eyes can be read."""
_CLOSE_UP_ROOM = (1.3, 2.3)
"""A close-up is found only with room around it: tiles of this many times the picture."""
_TILE_STEP = 0.7
"""The overlap that is left holds any face too small for the next larger tiles."""
_TABLE_BAND_DEG = 90
"""Above and below it, a sphere holds only ceiling and table."""
_SURE_PRESENCE = 0.999

# Which way is up. Of 920 faces, upright ones score 1.15 as a rule, and none scores over 1.03 when it is turned.
_SURELY_UPRIGHT = 1.08
# To turn a picture, another way up must score this much, and `_CLEARLY_BETTER` more than the present one.
_LIKELY_UPRIGHT = 0.8
_CLEARLY_BETTER = 0.05
_SCORE_PER_NINE = 0.05
"""For each nine in the mesh's presence: 0.999 has three. The detector alone may prefer a profile on its side."""
_HIDDEN_EYES_COST = 0.3
"""On a face that is upside down the mesh takes the mouth for eyes, which then read as hidden."""
_REFIT_COST = 5.0
"""And a second fit moves by some 4% of its region."""
_MOST_ROLL_RAD = math.radians(50)
CROP_FACES = 2.6
"""A crop is this many faces wide, which suits the detector."""
_MOST_CROPS = 3
_CHECK_WAIT_S = 0.3
"""Between two checks. Once the faces stand upright there are no more, until half of them are lost."""
_FACELESS_S = 0.5
"""After this long without a face, turned ones are searched for."""
_TURNED_TILES_PER_S = 8.0


def square(x: float, y: float, side: float, stretch: float = 1.0) -> Box:
    """Return the box around a point that looks square once the lens's stretch is undone."""
    width, height = (max(2, 2 * round(length / 2)) for length in (side * stretch, side))
    return Box(2 * round((x - width / 2) / 2), 2 * round((y - height / 2) / 2), width, height)


def tiles(lens: Lens, width: int, height: int) -> list[Box]:
    """Squares that between them hold any face whole, at a size that the detector can find."""
    band = min(height, width * _TABLE_BAND_DEG / 360) if lens.wraps else height
    found = [] if lens.wraps else [square(width / 2, height / 2, room * max(width, height)) for room in _CLOSE_UP_ROOM]
    side = float(min(width, band))
    while True:
        for y in _centres((height - band) / 2, band, side):
            found += [square(x, y, side) for x in _centres(0, width, side, lens.wraps)]
        if side <= _SMALLEST_TILE_PX:
            return found
        side /= 2


def _centres(start: float, length: float, side: float, wraps: bool = False) -> list[float]:
    travel = length if wraps else length - side
    steps = math.ceil(travel / (side * _TILE_STEP))
    return [start + side / 2 + float(at) for at in np.linspace(0, travel, steps + (not wraps), endpoint=not wraps)]


def find_faces(frame: Frame, lens: Lens, tile: Box) -> list[Region]:
    """Return the faces in a tile, in pixels of the unrolled picture."""
    return [in_picture(face, tile, DETECTOR_INPUT_PX) for face in _detect(_cut_tile(frame, lens, tile))]


def is_a_face(frame: Frame, lens: Lens, region: Region) -> bool:
    """Whether the mesh bears out what the detector found."""
    tile = square(region.x, region.y, region.side)
    mesh = _fit(_cut_tile(frame, lens, tile), in_cut(region, tile, DETECTOR_INPUT_PX))
    return mesh is not None and mesh.presence >= _SURE_PRESENCE


def _cut_tile(frame: Frame, lens: Lens, tile: Box) -> Image:
    """Cut a tile for the detector, black past a flat picture's edges: repeated pixels would hide a close-up."""
    if lens.wraps:
        return cut(lens, frame, tile, DETECTOR_INPUT_PX, DETECTOR_INPUT_PX)
    pixels = np.zeros((DETECTOR_INPUT_PX, DETECTOR_INPUT_PX, 3), np.uint8)
    left, top = max(tile.left, 0), max(tile.top, 0)
    right, bottom = min(tile.left + tile.width, frame.width), min(tile.top + tile.height, frame.height)
    x0, x1 = (round((x - tile.left) * DETECTOR_INPUT_PX / tile.width) for x in (left, right))
    y0, y1 = (round((y - tile.top) * DETECTOR_INPUT_PX / tile.height) for y in (top, bottom))
    if x1 > x0 and y1 > y0:
        pixels[y0:y1, x0:x1] = cut(lens, frame, Box(left, top, right - left, bottom - top), x1 - x0, y1 - y0)
    return pixels


def _detect(pixels: Image) -> dict[Region, float]:
    with DETECTORS.lend() as detector:
        return detector.find(pixels)


def _fit(pixels: Image, region: Region) -> Mesh | None:
    with MESHES.lend() as face_mesh:
        return face_mesh.fit(pixels, region)


def quarter_turns_to_upright(pixels: Image, allowed: Sequence[int] = (1, 2, 3)) -> int:
    """Return the anticlockwise quarter turns that make the face in the middle upright; 0 if none clearly does.

    The detector and the mesh both accept many a face that is upside down, but both are surer of it upright.
    """
    as_it_is = _uprightness(pixels)
    if as_it_is >= _SURELY_UPRIGHT:
        return 0
    best, turns = max((_uprightness(np.rot90(pixels, turns)), turns) for turns in allowed)
    return turns if best >= max(_LIKELY_UPRIGHT, as_it_is + _CLEARLY_BETTER) else 0


def _uprightness(pixels: Image) -> float:
    """Score how upright the face in the middle is: by the detector, and by how sure and steady the mesh is."""
    middle, faces = DETECTOR_INPUT_PX / 2, _detect(pixels)
    level = [face for face in faces if abs(face.roll_rad) < _MOST_ROLL_RAD]
    face = min(level, key=lambda face: math.hypot(face.x - middle, face.y - middle), default=None)
    if face is None or max(abs(face.x - middle), abs(face.y - middle)) > face.side / 2:
        return 0.0
    first = _fit(pixels, face)
    second = first and _fit(pixels, Region.around(first.points))
    if not first or not second:
        return 0.0
    with EYE_MODELS.lend() as eye_model:
        hidden = eye_model.read(cut_eye_patches(pixels, second.points)[None])[..., HIDDEN].mean()
    moved = np.linalg.norm((second.points - first.points)[:, :2], axis=1).mean() / face.side
    nines = -math.log10(max(1 - first.presence, 1e-7))
    return float(faces[face] + _SCORE_PER_NINE * nines - _HIDDEN_EYES_COST * hidden - _REFIT_COST * moved)


class Orientation:
    """Which way is up in one camera's frames. It goes by the faces, and looks for turned ones while there are none."""

    def __init__(self, lens: Lens) -> None:
        self.quarter_turns = 0
        self._lens = lens
        self._had_faces_s = self._searched_s = self._checked_s = -math.inf
        self._wait_s = _CHECK_WAIT_S
        self._searches = self._face_count = 0
        self._is_proven = False
        self._suspected = 0

    def check_again(self) -> None:
        self._wait_s = _CHECK_WAIT_S

    def upright(self, frame: Frame, faces: Sequence[Region]) -> Frame:
        """Turn a frame upright. `faces` are those that were found in the frame that this last returned."""
        turned, t_s = frame.turned(self.quarter_turns), frame.t_s
        if 2 * len(faces) <= self._face_count:
            self.check_again()
        self._face_count = len(faces)
        if faces:
            self._had_faces_s = t_s
            is_due = t_s - self._checked_s >= self._wait_s
            crops = self._crops(turned, faces) if is_due else ()
        else:
            crops = self._search(turned) if t_s - self._had_faces_s > _FACELESS_S else ()
        turns = self._agreed(crops, turned)
        if turns is None:
            return turned
        self._checked_s, self._wait_s = t_s, math.inf if faces and not turns else _CHECK_WAIT_S
        # Once faces have stood upright, one odd crop is not enough to overturn the picture.
        if turns and (not self._is_proven or turns == self._suspected):
            self.quarter_turns, self._suspected = (self.quarter_turns + turns) % 4, 0
            return frame.turned(self.quarter_turns)
        self._is_proven, self._suspected = self._is_proven or (bool(faces) and not turns), turns
        return turned

    def _agreed(self, crops: Iterable[Image], frame: Frame) -> int | None:
        """Return the turn that all crops ask for, or None without any. One face may be a picture on the table."""
        agreed = None
        for crop in crops:
            turns = quarter_turns_to_upright(crop, self._allowed(frame))
            if turns == 0 or agreed not in (None, turns):
                return 0
            agreed = turns
        return agreed

    def _allowed(self, frame: Frame) -> tuple[int, ...]:
        if not self._lens.wraps:
            return (1, 2, 3)
        return (2,) if frame.width >= frame.height else (1, 3)

    def _crops(self, frame: Frame, faces: Iterable[Region]) -> Iterator[Image]:
        for face in sorted(faces, key=lambda face: -face.side)[:_MOST_CROPS]:
            yield _cut_tile(frame, self._lens, square(face.x, face.y, CROP_FACES * face.face_size))

    def _search(self, frame: Frame) -> Iterator[Image]:
        """Yield crops of the first faces found in any orientation. The first frame is searched whole."""
        owed = (frame.t_s - self._searched_s) * _TURNED_TILES_PER_S
        if owed < 1:
            return
        is_first, self._searched_s = owed == math.inf, frame.t_s
        lens = self._lens if frame.width >= frame.height else Lens()
        ways = [0, *self._allowed(frame)] if is_first else self._allowed(frame)
        views = list(itertools.product(ways, tiles(lens, *unrolled_size(lens, frame))))
        self._searches += not self._suspected
        for turns, tile in views if is_first else [views[self._searches % len(views)]]:
            faces = list(_detect(np.rot90(_cut_tile(frame, lens, tile), turns)))
            for _ in range(turns):
                faces = [face._replace(x=DETECTOR_INPUT_PX - face.y, y=face.x) for face in faces]
            if faces:
                yield from self._crops(frame, [in_picture(face, tile, DETECTOR_INPUT_PX) for face in faces])
                return


def in_picture(region: Region, box: Box, cut_px: int) -> Region:
    """Convert a region from a box that was cut `cut_px` square to pixels of the unrolled picture."""
    across, down = box.width / cut_px, box.height / cut_px
    return Region(box.left + region.x * across, box.top + region.y * down, region.side * down, region.roll_rad)


def in_cut(region: Region, box: Box, cut_px: int) -> Region:
    """Convert a region the other way than `in_picture` does."""
    across, down = cut_px / box.width, cut_px / box.height
    return Region((region.x - box.left) * across, (region.y - box.top) * down, region.side * down, region.roll_rad)
