"""Turns one face's portraits into readings.

The eye model reads every frame. The mesh costs ten times as much, so it runs only as often as the face changes.
"""

import math
from collections.abc import Iterable, Iterator
from typing import cast

import cv2
import numpy as np

from winkcam.capture.frame import Image, resized
from winkcam.vision.expression import brows_and_pucker
from winkcam.vision.eye_patch import cut_eye_patches
from winkcam.vision.landmarks import LEFT_EYE, RIGHT_EYE, head_pose, lid_and_pupil
from winkcam.vision.mesh import Mesh, Points, Region
from winkcam.vision.reading import PORTRAIT_PX, Reading, Sighting
from winkcam.vision.workers import EYE_MODELS, MESHES

FACE_SHARE = 0.56
"""The share of a portrait's height that a face is framed to fill."""
CENTRED = Region.of_face(PORTRAIT_PX / 2, PORTRAIT_PX / 2, FACE_SHARE * PORTRAIT_PX)

# The mesh runs again once it is this old and the eyes' surroundings have changed by this share of their contrast.
_MESH_DUE = ((0.0, 0.45), (0.06, 0.22), (0.19, 0.0))
_RETRY_S = 0.09
_SMALL_PX = PORTRAIT_PX // 4


class FaceReader:
    def __init__(self, region: Region = CENTRED) -> None:
        self.region = region
        """Where in the portrait the face was last seen."""
        self._mesh: Mesh | None = None
        self._meshed_s = -math.inf
        self._measures: dict[str, float] = {}
        self._meshed_eyes: Image | None = None
        self._previous: Image | None = None

    @property
    def found(self) -> bool:
        return self._mesh is not None

    def look_at(self, region: Region) -> None:
        """Drop what is being followed and start again there."""
        self.region, self._mesh, self._meshed_s = region, None, -math.inf

    def reframe(self, region: Region) -> None:
        """The portrait has been moved, and the face now lies there."""
        self.region, self._meshed_s, self._previous = region, -math.inf, None

    def read(self, t_s: float, portrait: Image) -> dict[str, float]:
        """The fields of a `Reading` that come from the portrait's pixels."""
        grey = cast(Image, cv2.cvtColor(portrait, cv2.COLOR_RGB2GRAY))
        small = resized(grey, _SMALL_PX, _SMALL_PX)
        eyes = self._eyes_at_old_mesh(t_s, grey, small)
        if eyes is None and (self._mesh or t_s - self._meshed_s > _RETRY_S):
            eyes = self._eyes_at_new_mesh(t_s, portrait, grey, small)
        fields = self._picture_measures(small)
        if eyes is None:
            return fields
        with EYE_MODELS.lend() as model:
            left, right = model.read(eyes[np.newaxis])[0].tolist()
        fields.update(self._measures, mesh_age_s=t_s - self._meshed_s)
        fields.update(zip(("left_shut", "left_hidden", "left_iris_deg"), left, strict=True))
        fields.update(zip(("right_shut", "right_hidden", "right_iris_deg"), right, strict=True))
        return fields

    def _eyes_at_old_mesh(self, t_s: float, grey: Image, small: Image) -> Image | None:
        if self._mesh is None or self._meshed_eyes is None or not math.isfinite(self._meshed_s):
            return None
        contrast = cv2.meanStdDev(self._meshed_eyes)[1].item() + 2
        changed = cv2.norm(self._around_eyes(small), self._meshed_eyes, cv2.NORM_L2) / self._meshed_eyes.size**0.5
        if any(t_s - self._meshed_s >= age_s and changed / contrast >= share for age_s, share in _MESH_DUE):
            return None
        return cut_eye_patches(grey, self._mesh.points)

    def _eyes_at_new_mesh(self, t_s: float, portrait: Image, grey: Image, small: Image) -> Image | None:
        with MESHES.lend() as face_mesh:
            mesh = face_mesh.fit(portrait, self.region)
            if mesh and not self._mesh:  # A first fit starts from a rough region, and a second one settles it.
                mesh = face_mesh.fit(portrait, Region.around(mesh.points))
        self._mesh, self._meshed_s = mesh, t_s
        if mesh is None:
            return None
        self.region = Region.around(mesh.points)
        self._measures = _mesh_measures(mesh.points) | {"presence": mesh.presence}
        self._meshed_eyes = self._around_eyes(small)
        return cut_eye_patches(grey, mesh.points)

    def _around_eyes(self, small: Image) -> Image:
        return self._face_part(small, half_width=0.36, top=-0.34, bottom=0.0)

    def _face_part(self, small: Image, half_width: float, top: float, bottom: float) -> Image:
        """A part of the face, measured from its centre in face heights."""
        x, y, size = (v * _SMALL_PX / PORTRAIT_PX for v in (self.region.x, self.region.y, self.region.face_size))
        left, upper = (min(max(round(v), 0), _SMALL_PX - 2) for v in (x - half_width * size, y + top * size))
        right, lower = max(round(x + half_width * size), left + 2), max(round(y + bottom * size), upper + 2)
        return small[upper:lower, left:right]

    def _picture_measures(self, small: Image) -> dict[str, float]:
        previous, self._previous = self._previous, small
        edge = _SMALL_PX // 8
        return {
            "brightness": cv2.mean(self._face_part(small, half_width=0.25, top=-0.3, bottom=0.3))[0],
            "backdrop": (cv2.mean(small[:, :edge])[0] + cv2.mean(small[:, -edge:])[0]) / 2,
            "change": 255.0 if previous is None else cv2.norm(small, previous, cv2.NORM_L1) / small.size,
        }


def _mesh_measures(points: Points) -> dict[str, float]:
    measures = head_pose(points)._asdict()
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
        fields = reader.read(old.t_s, resized(portrait, PORTRAIT_PX, PORTRAIT_PX))
        fields["change"] = old.change  # Compression smooths away the small changes that tell a live picture.
        yield Reading(old.t_s, old.camera, old.face, old.x, old.y, old.size, old.face_px, **fields)
