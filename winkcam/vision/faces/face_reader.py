"""Turns one face's portraits into readings.

The eye model reads the frames in which the lids' pixels change. The mesh costs several times as much, so it runs only
as often as the head moves, and in between the eyes are followed by their pixels.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image, resized
from winkcam.vision.faces.eye_model import CLOSING, HIDDEN, IRIS_DEG, OUTPUTS, SHUT
from winkcam.vision.faces.eye_patch import LIDS, MARGIN, aligned, cut, patch_to_image
from winkcam.vision.faces.landmarks import LEFT_EYE, RIGHT_EYE, brows_and_pucker, head_pose, lid_and_pupil, smirk
from winkcam.vision.faces.mesh import Mesh, Region
from winkcam.vision.faces.open_eyes import OpenEyes
from winkcam.vision.faces.workers import EYE_MODELS, MESHES
from winkcam.vision.reading import PORTRAIT_PX, UNKNOWN_CHANGE

FACE_SHARE = 0.56
"""The share of a portrait's height that a face is framed to fill."""
CENTRED = Region.of_face(PORTRAIT_PX / 2, PORTRAIT_PX / 2, FACE_SHARE * PORTRAIT_PX)

_RECENT_MESH_S = 0.12
"""For this long after the mesh has run, only a large change runs it again."""
_OLDEST_MESH_S = 0.15
"""It runs at least this often, since only the mesh sees a kiss or a nod."""
_OLDEST_FOR_EYES_S = 0.6
"""And at least this often where the eyes are all that counts."""
_SMALL_CHANGE = 0.38
"""The mesh runs again once the picture round the eyes has changed by this share of its contrast, drift aside."""
_LARGE_CHANGE = 0.6
"""It takes this much while the mesh is recent, or frames are waiting."""
_DRIFT_PX = 4
"""How far the eyes are followed without the mesh, in the small portrait. A turn of 9° takes them about so far."""
_RETRY_S = 0.09
_SMALL_PX = PORTRAIT_PX // 4
_MIDDLE = np.s_[80:192:2, 80:176:2]
"""Of a portrait: from the brows to the mouth."""
_SIDES = np.tile(np.array([1, 0, 0, 0, 0, 0, 0, 1], np.uint8).repeat(_SMALL_PX // 8), (_SMALL_PX, 1))
"""A mask of the small portrait's outer eighths, for the backdrop."""
_NOISE = 2.0
"""Grey levels. Keeps a flat picture's noise from counting as change."""

_STILL = 0.22
"""Lids whose pixels change by less than this share of their contrast are not read again. Any wink passes it at once."""
_STIRRED = 0.5
"""Lids that change by more than this are read at once."""
_READ_EVERY_S = 0.055
"""Between those two, open eyes are read in every other frame of 30 a second."""
_BRIEF_S = 0.5
"""Every frame is read for this long once an eye has closed."""
_CLOSED = 0.35
"""A wink may be under way while an eye reads this shut."""
_LEAD = 0.15
"""An eye leads while it reads this much more shut than the other."""
_NEXT_OPINION_S = 0.06
"""The mesh gives a second opinion on closed eyes: at once if one leads, and after this long if both stay closed."""
_OPINION_SHARE = 0.4
"""It is asked again after this share of the time that the closing has lasted, as on some faces it lasts long."""
_EYE_FIELDS = [f"{eye}_{measure}" for eye in ("left", "right") for measure in (*OUTPUTS, "change")]

_Window = tuple[slice, slice]
_Closed = Literal["left", "right", "both"] | None


class _Fit(NamedTuple):
    """What the mesh found when it last ran, and how the face looked around the eyes then."""

    measures: dict[str, float]
    patch_matrices: NDArray[np.float64]
    eyes_window: _Window
    around_eyes: Image
    contrast: float


class _Eyes(NamedTuple):
    """Both eyes when the eye model last read them."""

    t_s: float
    lids: list[Image]
    lid_norms: list[float]
    """What a change as large as each one's contrast would measure."""
    measures: dict[str, float]
    closed: _Closed
    closed_s: float
    """Since when the eyes have been closed in that way; infinity while they are open."""


class FaceReader:
    def __init__(self) -> None:
        self.region = CENTRED
        """Where in the portrait the face was last seen."""
        self.meshed_s = -math.inf
        self.is_hurried = False
        """While frames are waiting, the mesh runs only where the eyes would be lost without it."""
        self._fit: _Fit | None = None
        self._eyes: _Eyes | None = None
        self._previous: Image | None = None
        self._open_eyes = OpenEyes()

    @property
    def found(self) -> bool:
        return self._fit is not None

    def look_at(self, region: Region) -> None:
        """Drop what is being followed and start again there."""
        self.region, self._fit, self._eyes, self.meshed_s = region, None, None, -math.inf

    def reframe(self, region: Region) -> None:
        """Fit the mesh there in the next frame. The portrait may have been moved, too."""
        self.region, self.meshed_s, self._previous = region, -math.inf, None

    def read(self, t_s: float, grey: Image, in_colour: Callable[[], Image], eyes_only: bool) -> dict[str, float]:
        """Measure a portrait, and return the fields of its `Reading`. Only the mesh needs its colours."""
        small = resized(grey, _SMALL_PX, _SMALL_PX)
        drift = self._drift_since_fit(t_s, small, eyes_only)
        if drift is None and (self._fit or t_s - self.meshed_s > _RETRY_S):
            self._fit, self.meshed_s = self._new_fit(in_colour(), small), t_s
        if fit := self._fit:
            matrices = fit.patch_matrices.copy()
            matrices[..., 2] += drift or 0
            patches = [cut(grey, matrix) for matrix in matrices]
            if self._eyes is None or _needs_reading(self._eyes, t_s, patches):
                self._eyes = self._read_eyes(t_s, patches, fit.measures["yaw_deg"], fit.measures["pitch_deg"])
            if self._wants_second_opinion(t_s, self._eyes):
                self._fit, self.meshed_s = self._new_fit(in_colour(), small), t_s
        fields = self._picture_measures(grey, small)
        if self._fit and self._eyes:
            fields |= self._fit.measures | self._eyes.measures | {"mesh_age_s": t_s - self.meshed_s}
        return fields

    def _drift_since_fit(self, t_s: float, small: Image, eyes_only: bool) -> tuple[float, float] | None:
        """Return how far the eyes have slid since the mesh ran, or None if it must run again."""
        fit, age_s = self._fit, t_s - self.meshed_s
        if fit is None or age_s >= (_OLDEST_FOR_EYES_S if eyes_only else _OLDEST_MESH_S):
            return None
        drift, changed = _drift(small[fit.eyes_window], fit.around_eyes)
        is_due = age_s >= _RECENT_MESH_S and not self.is_hurried
        return drift if changed < fit.contrast * (_SMALL_CHANGE if is_due else _LARGE_CHANGE) else None

    def _wants_second_opinion(self, t_s: float, eyes: _Eyes) -> bool:
        first_s = eyes.closed_s + _NEXT_OPINION_S * (eyes.closed == "both")
        if t_s < first_s or (self.is_hurried and self.meshed_s >= eyes.closed_s):
            return False
        return t_s - self.meshed_s >= max(_NEXT_OPINION_S, _OPINION_SHARE * (t_s - first_s))

    def _new_fit(self, portrait: Image, small: Image) -> _Fit | None:
        with MESHES.lend() as face_mesh:
            mesh = face_mesh.fit(portrait, self.region)
            if mesh and not self._fit:  # A first fit starts from a rough region, and a second one settles it.
                mesh = face_mesh.fit(portrait, Region.around(mesh.points))
        if mesh is None:
            return None
        self.region = Region.around(mesh.points)
        rows, columns = _face_part(self.region, half_width=0.36, top=-0.34, bottom=0.0)
        around_eyes, window = small[rows, columns], (_widened(rows), _widened(columns))
        contrast = cv2.meanStdDev(around_eyes)[1].item() + _NOISE
        return _Fit(_mesh_measures(mesh), patch_to_image(mesh.points), window, around_eyes, contrast)

    def _read_eyes(self, t_s: float, patches: Sequence[Image], yaw_deg: float, pitch_deg: float) -> _Eyes:
        references = self._open_eyes.reference(t_s, yaw_deg, pitch_deg) or patches
        pairs = np.array([aligned(*pair) for pair in zip(patches, references, strict=True)])
        with EYE_MODELS.lend() as model:
            left, right = model.compare(pairs).tolist()
        right[IRIS_DEG] *= -1  # The right eye's patch is mirrored.
        levels = [(eye[SHUT] + eye[CLOSING]) / 2 for eye in (left, right)]
        self._open_eyes.remember(t_s, yaw_deg, pitch_deg, patches, max(levels) + max(left[HIDDEN], right[HIDDEN]) / 2)
        lids, before = [pair[0][LIDS] for pair in pairs], [pair[1][LIDS] for pair in pairs]
        (left_change, right_change), contrasts = zip(*map(_change_and_contrast, lids, before), strict=True)
        measures = [*left, left_change, *right, right_change]
        norms = [contrast * lids[0].size ** 0.5 for contrast in contrasts]
        closed = _closed(*levels)
        closed_s = self._eyes.closed_s if self._eyes and self._eyes.closed == closed else t_s if closed else math.inf
        return _Eyes(t_s, lids, norms, dict(zip(_EYE_FIELDS, measures, strict=True)), closed, closed_s)

    def _picture_measures(self, grey: Image, small: Image) -> dict[str, float]:
        previous, self._previous = self._previous, small
        brightness = cv2.mean(small[_face_part(self.region, half_width=0.25, top=-0.3, bottom=0.3)])[0]
        middle = np.ascontiguousarray(grey[_MIDDLE])
        detail = cv2.norm(middle[1:], middle[:-1]) * cv2.norm(middle[:, 1:], middle[:, :-1]) / middle.size
        return {
            "brightness": brightness,
            "sharpness": detail**0.5 / (brightness + _NOISE),
            "backdrop": cv2.mean(small, _SIDES)[0],
            "change": UNKNOWN_CHANGE if previous is None else cv2.norm(small, previous, cv2.NORM_L1) / small.size,
        }


@lru_cache(maxsize=64)
def _face_part(region: Region, half_width: float, top: float, bottom: float) -> _Window:
    """Return the small portrait's window for a part of the face, given in face heights from its centre."""
    x, y, size = (v * _SMALL_PX / PORTRAIT_PX for v in (region.x, region.y, region.face_size))
    return _span(y + top * size, y + bottom * size), _span(x - half_width * size, x + half_width * size)


def _span(start: float, stop: float) -> slice:
    """Return a slice of at least two pixels, with room on both sides to look for a drift."""
    first = min(max(round(start), _DRIFT_PX), _SMALL_PX - _DRIFT_PX - 2)
    return slice(first, min(max(round(stop), first + 2), _SMALL_PX - _DRIFT_PX))


def _widened(span: slice) -> slice:
    return slice(span.start - _DRIFT_PX, span.stop + _DRIFT_PX)


def _drift(window: Image, before: Image) -> tuple[tuple[float, float], float]:
    """Return how far `before` has slid from the window's middle, in portrait pixels, and the change that is left."""
    misfits = cv2.matchTemplate(window, before, cv2.TM_SQDIFF)
    y, x = divmod(int(misfits.argmin()), misfits.shape[1])
    least = misfits.item(y, x)
    if max(abs(x - _DRIFT_PX), abs(y - _DRIFT_PX)) == _DRIFT_PX:
        return (0.0, 0.0), math.inf
    drift = []
    for at, (low, middle, high) in ((x, misfits[y, x - 1 : x + 2].tolist()), (y, misfits[y - 1 : y + 2, x].tolist())):
        # The bottom of the parabola through three misfits.
        between = (low - high) / (2 * (low - 2 * middle + high) or 1.0)
        drift.append((at + between - _DRIFT_PX) * PORTRAIT_PX / _SMALL_PX)
        least -= (low - high) * between / 4
    return (drift[0], drift[1]), math.sqrt(max(least, 0.0) / before.size)


def _closed(left: float, right: float) -> _Closed:
    if max(left, right) < _CLOSED:
        return None
    return "both" if abs(left - right) < _LEAD else "left" if left > right else "right"


def _needs_reading(last: _Eyes, t_s: float, patches: Sequence[Image]) -> bool:
    if 0 < t_s - last.closed_s < _BRIEF_S:
        return True
    limit = _STILL if t_s - last.t_s >= _READ_EVERY_S else _STIRRED
    return any(
        cv2.norm(patch[MARGIN:, MARGIN:][LIDS], lid) > limit * norm
        for patch, lid, norm in zip(patches, last.lids, last.lid_norms, strict=True)
    )


def _change_and_contrast(lid: Image, before: Image) -> tuple[float, float]:
    """Return 1 less the correlation of two pictures of the lids, by their distance, and the first one's contrast."""
    (mean, spread), (old_mean, old_spread) = ([each.item() for each in cv2.meanStdDev(lids)] for lids in (lid, before))
    variance = cv2.norm(lid, before, cv2.NORM_L2SQR) / lid.size - (mean - old_mean) ** 2
    change = (variance - (spread - old_spread) ** 2) / (2 * spread * old_spread) if spread and old_spread else 1.0
    return change, spread


def _mesh_measures(mesh: Mesh) -> dict[str, float]:
    points = mesh.points
    measures = head_pose(points)._asdict() | {"presence": mesh.presence, "smirk": smirk(points)}
    measures["left_lid"], measures["left_pupil"] = lid_and_pupil(points, LEFT_EYE)
    measures["right_lid"], measures["right_pupil"] = lid_and_pupil(points, RIGHT_EYE)
    measures["brows"], measures["pucker"] = brows_and_pucker(points)
    return measures
