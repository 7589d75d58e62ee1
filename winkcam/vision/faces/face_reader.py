"""Turns one face's portraits into readings.

The eye model reads each frame that changed, and the closing model those in which a lid stirs. The mesh costs several
times as much, so it runs only as often as the face changes, and in between the eyes are followed by their pixels.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image, resized
from winkcam.vision.faces.closing_model import (
    CLOSING,
    COMPARED,
    CUT_HEIGHT,
    CUT_WIDTH,
    EyesLook,
    OpenEyes,
    eye_patch_in,
    is_still,
    with_cheek,
)
from winkcam.vision.faces.eye_model import HIDDEN, SHUT
from winkcam.vision.faces.eye_patch import cut, patch_to_image
from winkcam.vision.faces.landmarks import LEFT_EYE, RIGHT_EYE, brows_and_pucker, head_pose, lid_and_pupil, smirk
from winkcam.vision.faces.mesh import Mesh, Region
from winkcam.vision.faces.workers import CLOSING_MODELS, EYE_MODELS, MESHES
from winkcam.vision.reading import PORTRAIT_PX, Reading, Sighting

FACE_SHARE = 0.56
"""The share of a portrait's height that a face is framed to fill."""
CENTRED = Region.of_face(PORTRAIT_PX / 2, PORTRAIT_PX / 2, FACE_SHARE * PORTRAIT_PX)

_RECENT_MESH_S, _OLDEST_MESH_S, _OLDEST_FOR_EYES_S = 0.09, 0.15, 0.45
"""Only the mesh sees a kiss or a nod, so it may rest for the longest time only where the eyes are all that counts."""
_SMALL_CHANGE, _LARGE_CHANGE = 0.25, 0.45
"""Of the picture around the eyes since the mesh ran, once its drift is taken out, as a share of its contrast."""
_DRIFT_PX = 3
"""How far the eyes are followed without the mesh, in the small portrait. A turn of 7° takes them about so far."""
_LID_MOVE = 0.25
"""By the eye model. The mesh's own opinion of such a lid is worth its cost."""
_LEAD = 0.25
"""By the closing model."""
_NOISE = 2.0
"""Grey levels. Keeps a flat picture's noise from counting as change."""
_EYE_FIELDS = [f"{eye}_{measure}" for eye in ("left", "right") for measure in ("shut", "hidden", "iris_deg")]
_COMPARED_FIELDS = [f"{eye}_{measure}" for eye in ("left", "right") for measure in COMPARED]
_RETRY_S = 0.09
_SMALL_PX = PORTRAIT_PX // 4


_Window = tuple[slice, slice]


class _Eyes(NamedTuple):
    """Both eyes' patches with their cheeks, and the eye model's three measures of the left and then of the right."""

    patches: list[Image]
    measures: list[float]


class _Fit(NamedTuple):
    """What the mesh found when it last ran, and how the eyes looked then."""

    measures: dict[str, float]
    patch_matrices: NDArray[np.float64]
    eyes_window: _Window
    around_eyes: Image
    contrast: float
    eyes: _Eyes


class FaceReader:
    def __init__(self) -> None:
        self.region = CENTRED
        """Where in the portrait the face was last seen."""
        self._fit: _Fit | None = None
        self.meshed_s = -math.inf
        self._previous: Image | None = None
        self._open_eyes = OpenEyes(CLOSING_MODELS.lend)
        self._eyes: _Eyes | None = None
        self._compared: list[float] = []

    @property
    def found(self) -> bool:
        return self._fit is not None

    @property
    def _one_eye_leads(self) -> bool:
        """Whether a wink may be under way. The judge needs fresh readings of that, so nothing is saved on it."""
        closings = self._compared[CLOSING :: len(COMPARED)]
        return bool(closings) and abs(closings[0] - closings[1]) >= _LEAD

    def look_at(self, region: Region) -> None:
        """Drop what is being followed and start again there."""
        self.region, self._fit, self.meshed_s = region, None, -math.inf

    def reframe(self, region: Region) -> None:
        """Fit the mesh there in the next frame. The portrait may have been moved, too."""
        self.region, self.meshed_s, self._previous = region, -math.inf, None

    def read(self, t_s: float, grey: Image, in_colour: Callable[[], Image], eyes_only: bool) -> dict[str, float]:
        """The fields of a `Reading` that come from a portrait's pixels. Only the mesh needs its colours."""
        small = resized(grey, _SMALL_PX, _SMALL_PX)
        rest_s = _RECENT_MESH_S if self._one_eye_leads else _OLDEST_FOR_EYES_S if eyes_only else _OLDEST_MESH_S
        eyes = self._eyes_by_old_fit(t_s, grey, small) if t_s - self.meshed_s < rest_s else None
        if eyes is None and (self._fit or t_s - self.meshed_s > _RETRY_S):
            self._fit, self.meshed_s = self._new_fit(in_colour(), grey, small), t_s
        fields = self._picture_measures(small)
        if self._fit:
            fields.update(self._fit.measures, mesh_age_s=t_s - self.meshed_s)
            patches, measures = eyes = eyes or self._fit.eyes
            if eyes is not self._eyes:
                pose, lids = (fields["yaw_deg"], fields["pitch_deg"]), (fields["left_lid"], fields["right_lid"])
                look = EyesLook(t_s, patches, *pose, measures[SHUT::3], measures[HIDDEN::3], lids)
                self._eyes, self._compared = eyes, self._open_eyes.compare(look).ravel().tolist()
            fields.update(zip(_EYE_FIELDS + _COMPARED_FIELDS, measures + self._compared, strict=True))
        return fields

    def _eyes_by_old_fit(self, t_s: float, grey: Image, small: Image) -> _Eyes | None:
        """None when it is time for the mesh: the head has moved, or a lid has."""
        fit, age_s = self._fit, t_s - self.meshed_s
        if fit is None:
            return None
        drift, changed = _drift(small[fit.eyes_window], fit.around_eyes)
        if changed >= fit.contrast * (_SMALL_CHANGE if age_s >= _RECENT_MESH_S else _LARGE_CHANGE):
            return None
        patches = _cut_eyes(grey, fit.patch_matrices + np.outer(drift, (0, 0, 1)))
        if self._eyes and not self._one_eye_leads and all(map(is_still, patches, self._eyes.patches)):
            return self._eyes
        eyes = _read_eyes(patches)
        shut = zip(eyes.measures[SHUT::3], fit.eyes.measures[SHUT::3], strict=True)
        lids_moved = max(abs(now - then) for now, then in shut)
        return eyes if lids_moved < _LID_MOVE else None

    def _new_fit(self, portrait: Image, grey: Image, small: Image) -> _Fit | None:
        with MESHES.lend() as face_mesh:
            mesh = face_mesh.fit(portrait, self.region)
            if mesh and not self._fit:  # A first fit starts from a rough region, and a second one settles it.
                mesh = face_mesh.fit(portrait, Region.around(mesh.points))
        if mesh is None:
            return None
        self.region = Region.around(mesh.points)
        matrices = with_cheek(patch_to_image(mesh.points))
        rows, columns = _face_part(self.region, half_width=0.36, top=-0.34, bottom=0.0)
        around_eyes, window = small[rows, columns], (_widened(rows), _widened(columns))
        contrast = cv2.meanStdDev(around_eyes)[1].item() + _NOISE
        eyes = _read_eyes(_cut_eyes(grey, matrices))
        return _Fit(_mesh_measures(mesh), matrices, window, around_eyes, contrast, eyes)

    def _picture_measures(self, small: Image) -> dict[str, float]:
        previous, self._previous = self._previous, small
        edge = _SMALL_PX // 8
        return {
            "brightness": cv2.mean(small[_face_part(self.region, half_width=0.25, top=-0.3, bottom=0.3)])[0],
            "backdrop": (cv2.mean(small[:, :edge])[0] + cv2.mean(small[:, -edge:])[0]) / 2,
            "change": 255.0 if previous is None else cv2.norm(small, previous, cv2.NORM_L1) / small.size,
        }


@lru_cache(maxsize=64)
def _face_part(region: Region, half_width: float, top: float, bottom: float) -> _Window:
    """Where a part of the face lies in the small portrait. It is measured from the face's centre, in face heights."""
    x, y, size = (v * _SMALL_PX / PORTRAIT_PX for v in (region.x, region.y, region.face_size))
    return _span(y + top * size, y + bottom * size), _span(x - half_width * size, x + half_width * size)


def _span(start: float, stop: float) -> slice:
    """At least two pixels, with room on both sides to look for a drift."""
    first = min(max(round(start), _DRIFT_PX), _SMALL_PX - _DRIFT_PX - 2)
    return slice(first, min(max(round(stop), first + 2), _SMALL_PX - _DRIFT_PX))


def _widened(span: slice) -> slice:
    return slice(span.start - _DRIFT_PX, span.stop + _DRIFT_PX)


def _drift(window: Image, before: Image) -> tuple[tuple[float, float], float]:
    """How far that picture has slid from the window's middle, in the portrait's pixels; and what change is left."""
    misfits = cv2.matchTemplate(window, before, cv2.TM_SQDIFF)
    least, _, (x, y), _ = cv2.minMaxLoc(misfits)
    if max(abs(x - _DRIFT_PX), abs(y - _DRIFT_PX)) == _DRIFT_PX:
        return (0.0, 0.0), math.inf
    drift = []
    for at, (low, middle, high) in ((x, misfits[y, x - 1 : x + 2].tolist()), (y, misfits[y - 1 : y + 2, x].tolist())):
        # The bottom of the parabola through three misfits.
        between = (low - high) / (2 * (low - 2 * middle + high) or 1.0)
        drift.append((at + between - _DRIFT_PX) * PORTRAIT_PX / _SMALL_PX)
        least -= (low - high) * between / 4
    return (drift[0], drift[1]), math.sqrt(max(least, 0.0) / before.size)


def _cut_eyes(grey: Image, patch_matrices: NDArray[np.float64]) -> list[Image]:
    return [cut(grey, matrix, CUT_WIDTH, CUT_HEIGHT) for matrix in patch_matrices]


def _read_eyes(patches: list[Image]) -> _Eyes:
    with EYE_MODELS.lend() as model:
        return _Eyes(patches, model.read(np.array([[eye_patch_in(patch) for patch in patches]])).ravel().tolist())


def _mesh_measures(mesh: Mesh) -> dict[str, float]:
    points = mesh.points
    measures = head_pose(points)._asdict() | {"presence": mesh.presence, "smirk": smirk(points)}
    measures["left_lid"], measures["left_pupil"] = lid_and_pupil(points, LEFT_EYE)
    measures["right_lid"], measures["right_pupil"] = lid_and_pupil(points, RIGHT_EYE)
    measures["brows"], measures["pucker"] = brows_and_pucker(points)
    return measures


def reread(stored: Iterable[Sighting]) -> Iterator[Reading]:
    """One face's stored portraits through today's mesh and eye model."""
    reader = FaceReader()
    for old, portrait in stored:
        if not reader.found:
            reader.region = CENTRED
        rgb = resized(portrait, PORTRAIT_PX, PORTRAIT_PX)
        fields = reader.read(old.t_s, cast(Image, cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)), rgb.view, False)
        fields["change"] = old.change  # Compression smooths away the small changes that tell a live picture.
        yield Reading(old.t_s, old.camera, old.face, old.x, old.y, old.size, old.face_px, **fields)
