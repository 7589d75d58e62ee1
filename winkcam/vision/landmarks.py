"""Head pose, lids and pupils from the mesh's landmarks."""

import math
from typing import NamedTuple

import numpy as np

from winkcam.vision.mesh import Points

# Pairs that mirror each other and hardly move with expression: eye corners, temples, cheeks, sides of the nose.
_RIGHT_SIDE = [33, 133, 127, 234, 93, 21, 54, 116, 129]
_LEFT_SIDE = [263, 362, 356, 454, 323, 251, 284, 345, 358]
_FOREHEAD = [10, 109, 338]
_UNDER_NOSE = [2, 98, 327]


class HeadPose(NamedTuple):
    yaw_deg: float
    pitch_deg: float
    roll_deg: float


class EyeOutline(NamedTuple):
    """Landmark numbers. The corners run toward the picture's right."""

    corners: tuple[int, int]
    upper_lid: list[int]
    lower_lid: list[int]
    pupil: int


LEFT_EYE = EyeOutline((362, 263), [385, 386, 387], [380, 374, 373], 473)
RIGHT_EYE = EyeOutline((33, 133), [158, 159, 160], [153, 145, 144], 468)


def head_pose(points: Points) -> HeadPose:
    x, y, z = (points[_LEFT_SIDE] - points[_RIGHT_SIDE]).sum(axis=0).tolist()
    down_x, down_y, down_z = (points[_UNDER_NOSE] - points[_FOREHEAD]).sum(axis=0).tolist()
    ahead = (down_y * z - down_z * y, down_z * x - down_x * z, down_x * y - down_y * x)
    return HeadPose(
        yaw_deg=math.degrees(math.atan2(ahead[0], -ahead[2])),
        pitch_deg=math.degrees(math.atan2(-ahead[1], math.hypot(ahead[0], ahead[2]))),
        roll_deg=math.degrees(math.atan2(y, x)),
    )


def lid_and_pupil(points: Points, eye: EyeOutline) -> tuple[float, float]:
    """The gap between the lids, and the pupil's offset from the middle of the eye, both in eye widths."""
    start, end = points[eye.corners[0]], points[eye.corners[1]]
    across = end - start
    seen_width = math.hypot(across[0], across[1]) or 1.0
    along = across[:2] / seen_width
    gap = (points[eye.lower_lid, :2] - points[eye.upper_lid, :2]).mean(axis=0)
    # The width in three dimensions does not shrink as the head turns.
    width = float(np.linalg.norm(across)) or 1.0
    lid = float(gap[1] * along[0] - gap[0] * along[1]) / width
    pupil = float((points[eye.pupil, :2] - (start[:2] + end[:2]) / 2) @ along) / width
    return lid, pupil
