"""Finds the largest face in a photo, however large, small or tilted, and cuts it out as at the table."""

import math
from collections.abc import Iterator
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image
from winkcam.vision.faces.face_reader import CENTRED
from winkcam.vision.faces.finder import CROP_FACES, quarter_turns_to_upright
from winkcam.vision.faces.mesh import DETECTOR_INPUT_PX, Points, Region
from winkcam.vision.faces.workers import DETECTORS, MESHES
from winkcam.vision.reading import PORTRAIT_PX

_SURE_PRESENCE = 1.0
"""On a clear face the mesh's presence rounds to 1, and the search ends there."""
_LIKELY_PRESENCE = 0.99
"""A face that is this likely does not give way to a smaller one."""
_CLEARLY_SMALLER = 0.7
_MARGINS = (1, 1.5, 2.3)
"""The whole photo with this much room around it: the detector needs some to find a close-up."""
_ROLLS_DEG = (60, -60, 120, -120, 180)
"""The detector finds a face that leans by up to half of this step."""
_SMALLEST_TILE_PX = 200
"""A face that is too small for such a tile has no eyes to read."""
_MOST_TILES_ACROSS = 8
"""A face that needs more is not what the photo is of."""
_PIXELS_A_SAMPLE = 1.3
"""A large photo is sampled about this finely and then averaged, so that lashes do not alias."""
_MOST_SAMPLES = 4


class Face(NamedTuple):
    """An upright portrait, and the mesh in it."""

    portrait: Image
    points: Points
    presence: float
    region: Region  # in the photo

    @property
    def size_px(self) -> float:
        return self.region.face_size


def largest_face(rgb: Image) -> Face | None:
    best = None
    for windows in _searches(rgb.shape[1], rgb.shape[0]):
        regions = [region for window in windows for region in _detect(rgb, window)]
        for region in sorted(regions, key=lambda region: -region.side):
            face = _upright_fit(rgb, region)
            if face and (best is None or _is_better(face, best)):
                best = face
            if best and best.presence >= _SURE_PRESENCE:
                return best
    return best


def _is_better(face: Face, best: Face) -> bool:
    """Whether a fit beats the best: it is surer of the same face, or the best may be no face at all."""
    smaller = face.size_px < _CLEARLY_SMALLER * best.size_px
    return face.presence > best.presence and not (smaller and best.presence >= _LIKELY_PRESENCE)


def _searches(width: int, height: int) -> Iterator[list[Region]]:
    """Sets of squares to show the detector, from the likeliest on. It sees faces from a tenth to half a square wide."""
    whole = Region(width / 2, height / 2, max(width, height))
    views = [whole._replace(side=whole.side * margin) for margin in _MARGINS]
    yield views
    yield [view._replace(roll_rad=math.radians(roll_deg)) for view in views[:2] for roll_deg in _ROLLS_DEG]
    side = whole.side / 2
    while side >= max(_SMALLEST_TILE_PX, whole.side / _MOST_TILES_ACROSS):
        across, down = (np.arange(side / 3, length + 1, 2 * side / 3).tolist() or [0] for length in (width, height))
        yield [Region(x, y, side) for y in down for x in across]
        side /= 2


def _view(rgb: Image, window: Region, size_px: int) -> tuple[Image, NDArray[np.float64]]:
    """Cut a square, black past the photo's edges. Also returns the matrix from its pixels to the photo's."""
    scale, middle = window.side / size_px, size_px / 2
    to_photo = np.array(cv2.getRotationMatrix2D((middle, middle), -math.degrees(window.roll_rad), scale), np.float64)
    to_photo[:, 2] += (window.x - middle, window.y - middle)
    finer = min(math.ceil(scale / _PIXELS_A_SAMPLE), _MOST_SAMPLES)
    fine = cv2.warpAffine(
        rgb, to_photo / (finer, finer, 1), (finer * size_px,) * 2, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )
    return cast(Image, cv2.resize(fine, (size_px, size_px), interpolation=cv2.INTER_AREA)), to_photo


def _in_photo(region: Region, window: Region, to_photo: NDArray[np.float64]) -> Region:
    x, y = (to_photo @ (region.x, region.y, 1)).tolist()
    return Region(x, y, region.side * math.hypot(*to_photo[0, :2]), region.roll_rad + window.roll_rad)


def _detect(rgb: Image, window: Region) -> list[Region]:
    picture, to_photo = _view(rgb, window, DETECTOR_INPUT_PX)
    with DETECTORS.lend() as detector:
        return [_in_photo(region, window, to_photo) for region in detector.find(picture)]


def _upright_fit(rgb: Image, region: Region) -> Face | None:
    """Fit the mesh the right way up. It also fits a face upside down, and takes the nostrils for eyes."""
    face = _fit(rgb, region)
    if face is None:
        return None
    window = face.region._replace(side=CROP_FACES * face.region.face_size)
    turns = quarter_turns_to_upright(_view(rgb, window, DETECTOR_INPUT_PX)[0])
    turned = _fit(rgb, face.region._replace(roll_rad=window.roll_rad + turns * math.pi / 2)) if turns else None
    return turned or face


def _fit(rgb: Image, region: Region) -> Face | None:
    """Fit the mesh twice: first for the face's size and tilt, and then on a portrait cut to those."""
    with MESHES.lend() as face_mesh:
        for _ in range(2):
            window = region._replace(side=region.side * PORTRAIT_PX / CENTRED.side)
            portrait, to_photo = _view(rgb, window, PORTRAIT_PX)
            mesh = face_mesh.fit(portrait, CENTRED)
            if mesh is None:
                return None
            region = _in_photo(Region.around(mesh.points), window, to_photo)
    assert mesh is not None
    return Face(portrait, *mesh, region)
