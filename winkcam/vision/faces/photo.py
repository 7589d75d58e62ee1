"""Reads the eyes of the largest face in a photo, where there is no history of that face to compare with."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image
from winkcam.vision.faces.eye_model import HIDDEN, SHUT
from winkcam.vision.faces.eye_patch import cut_eye_patches
from winkcam.vision.faces.face_reader import CENTRED
from winkcam.vision.faces.landmarks import LEFT_EYE, RIGHT_EYE, head_pose, lid_and_pupil
from winkcam.vision.faces.mesh import Points
from winkcam.vision.faces.photo_face import Face, largest_face
from winkcam.vision.faces.workers import EYE_MODELS, MESHES

EyeState = Literal["open", "shut", "unseen"]

# The mesh's gap between the lids of an open eye, in eye widths.
_OPEN_LID = 0.26
_SHUT_LID = 0.06
# The weight of the mesh's lids, against the eye model's.
_MESH_SHARE = 0.4
_SHUT_FROM = 0.5
# A wink needs this difference between the eyes, and more where they are hard to read or seen from above.
_WINK_FROM = 0.48
_DOUBT_PER_HIDDEN = 0.6
_DOUBT_PER_DEG_DOWN = 0.005
# Past this turn of the head, as the mesh gives it, a far eye that looks open is not believed.
_FAR_OPEN_LOST_DEG = 52
# One that looks shut is doubted sooner: the lashes show longest, and they look like a shut eye.
_FAR_SHUT_LOST_DEG = 41
_NUDGES_PX = np.array([(0, 0, 0), (1, 1, 0), (-1, -1, 0)], np.float32)


class Eyes(NamedTuple):
    """The person's own left and right."""

    left: EyeState
    right: EyeState


class PhotoMeasures(NamedTuple):
    """Each array holds the left eye and the right."""

    shut: NDArray[np.float64]
    hidden: NDArray[np.float64]
    lid: NDArray[np.float64]
    yaw_deg: float
    pitch_deg: float


def read_eyes(rgb: Image) -> Eyes | None:
    """Read the eyes of the largest face, or return None if the photo shows none."""
    face = largest_face(rgb)
    return face and judge(measure(face))


def measure(face: Face) -> PhotoMeasures:
    """Average the measures of the face and its mirror image, since the mesh is not symmetric."""
    readings, lids, angles = [], [], []
    for portrait, points, handedness in _both_ways(face):
        with EYE_MODELS.lend() as model:
            nudged = model.read(np.stack([cut_eye_patches(portrait, points + nudge) for nudge in _NUDGES_PX]))
        readings.append(nudged.mean(axis=0)[::handedness])
        lids.append([lid_and_pupil(points, eye)[0] for eye in (LEFT_EYE, RIGHT_EYE)[::handedness]])
        pose = head_pose(points)
        angles.append((pose.yaw_deg * handedness, pose.pitch_deg))
    reading = np.mean(readings, axis=0)
    return PhotoMeasures(reading[:, SHUT], reading[:, HIDDEN], np.mean(lids, axis=0), *np.mean(angles, axis=0))


def _both_ways(face: Face) -> Iterator[tuple[Image, Points, int]]:
    yield face.portrait, face.points, 1
    mirrored = np.ascontiguousarray(face.portrait[:, ::-1])
    with MESHES.lend() as face_mesh:
        mesh = face_mesh.fit(mirrored, CENTRED)
    if mesh:
        yield mirrored, mesh.points, -1


def judge(eyes: PhotoMeasures) -> Eyes:
    """Say whether each eye is shut. Two that are much alike get one answer, so narrow eyes make no wink."""
    by_mesh = np.clip((_OPEN_LID - eyes.lid) / (_OPEN_LID - _SHUT_LID), 0, 1)
    closure = _MESH_SHARE * by_mesh + (1 - _MESH_SHARE) * eyes.shut
    lost_deg = np.where(closure >= _SHUT_FROM, _FAR_SHUT_LOST_DEG, _FAR_OPEN_LOST_DEG)
    seen = (eyes.hidden < 0.5) & (np.array([eyes.yaw_deg, -eyes.yaw_deg]) < lost_deg)
    doubt = _DOUBT_PER_HIDDEN * eyes.hidden.max() + _DOUBT_PER_DEG_DOWN * max(-eyes.pitch_deg, 0)
    if not seen.all():
        shut = closure >= _SHUT_FROM
    elif np.ptp(closure) >= _WINK_FROM + doubt:
        shut = closure == closure.max()
    else:
        shut = np.full(2, closure.mean() >= _SHUT_FROM)
    return Eyes(*(_state(*eye) for eye in zip(seen, shut, strict=True)))


def _state(seen: bool, shut: bool) -> EyeState:
    if not seen:
        return "unseen"
    return "shut" if shut else "open"
