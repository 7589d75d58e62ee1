"""Finds faces. The detector sees only 192 pixels across, so a picture is searched in overlapping tiles."""

import math

import numpy as np

from winkcam.capture import unrolled
from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.unrolled import Box, unrolled_size
from winkcam.vision.faces.mesh import DETECTOR_INPUT_PX, Region
from winkcam.vision.faces.workers import DETECTORS

# In a tile this large the detector still finds the smallest face whose eyes can be read.
_SMALLEST_TILE_PX = 620
_CLOSE_UP_ROOM = (1.3, 2.3)
_TILE_STEP = 0.7
_TABLE_BAND_DEG = 90


def square(x: float, y: float, side: float, stretch: float = 1.0) -> Box:
    """The box around a point that looks square once the lens's stretch is undone."""
    width, height = (max(2, 2 * round(length / 2)) for length in (side * stretch, side))
    return Box(2 * round((x - width / 2) / 2), 2 * round((y - height / 2) / 2), width, height)


def tiles(lens: Lens, width: int, height: int) -> list[Box]:
    """Squares that between them hold any face whole, at a size that the detector can find."""
    # A sphere's top and bottom hold only ceiling and table.
    band = min(height, width * _TABLE_BAND_DEG / 360) if lens.wraps else height
    # A close-up is found only with room around it.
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
    """The faces in a tile, in pixels of the unrolled picture."""
    pixels = unrolled.cut(lens, frame, tile, DETECTOR_INPUT_PX, DETECTOR_INPUT_PX)
    if not lens.wraps:  # A close-up's edges, repeated into the margin, hide the face from the detector.
        corner, opposite = (
            in_cut(Region(x, y, 0), tile, DETECTOR_INPUT_PX) for x, y in ((0, 0), unrolled_size(lens, frame))
        )
        pixels[: max(int(corner.y), 0)] = pixels[max(math.ceil(opposite.y), 0) :] = 0
        pixels[:, : max(int(corner.x), 0)] = pixels[:, max(math.ceil(opposite.x), 0) :] = 0
    with DETECTORS.lend() as detector:
        faces = detector.find(pixels)
    return [in_picture(face, tile, DETECTOR_INPUT_PX) for face in faces]


def in_picture(region: Region, box: Box, cut_px: int) -> Region:
    """A region of a box that was cut `cut_px` square, in pixels of the unrolled picture."""
    across, down = box.width / cut_px, box.height / cut_px
    return Region(box.left + region.x * across, box.top + region.y * down, region.side * down, region.roll_rad)


def in_cut(region: Region, box: Box, cut_px: int) -> Region:
    """The inverse of `in_picture`."""
    across, down = cut_px / box.width, cut_px / box.height
    return Region((region.x - box.left) * across, (region.y - box.top) * down, region.side * down, region.roll_rad)
