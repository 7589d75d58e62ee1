"""Head pose, lids, pupils, brows and lips from the mesh's landmarks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winkcam.vision.faces.mesh import Points

LANDMARKS = 478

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
    upper_lid: tuple[int, ...]
    lower_lid: tuple[int, ...]
    pupil: int


LEFT_EYE = EyeOutline((362, 263), (385, 386, 387), (380, 374, 373), 473)
RIGHT_EYE = EyeOutline((33, 133), (158, 159, 160), (153, 145, 144), 468)


def differences(*pairs: tuple[Sequence[int], Sequence[int]]) -> NDArray[np.float32]:
    """Return a matrix whose rows each subtract the mean of some landmarks from the mean of others."""
    matrix = np.zeros((len(pairs), LANDMARKS), np.float32)
    for row, (plus, minus) in zip(matrix, pairs, strict=True):
        row[list(plus)] += 1 / len(plus)
        row[list(minus)] -= 1 / len(minus)
    return matrix


_HEAD_AXES = differences((_LEFT_SIDE, _RIGHT_SIDE), (_UNDER_NOSE, _FOREHEAD))
_EYE_AXES = {
    eye: differences((eye.corners[1:], eye.corners[:1]), (eye.lower_lid, eye.upper_lid), ([eye.pupil], eye.corners))
    for eye in (LEFT_EYE, RIGHT_EYE)
}
_EXPRESSION_SPANS = differences(
    ([33], [263]),  # the outer eye corners
    ([105, 334, 66, 296], [33, 263, 133, 362]),  # the brows, from the eye corners
    ([61], [291]),  # the corners of the mouth
    ([0], [17]),  # the outer edges of the lips
    ([13], [14]),  # their inner edges
)
_MOUTH_AND_EYES = differences(([291], [61]), ([263], [33]))
_OPEN_MOUTH_WEIGHT = 0.3
"""Saying "oh" narrows the mouth too, but leaves it open."""


def head_pose(points: Points) -> HeadPose:
    (x, y, z), (down_x, down_y, down_z) = (_HEAD_AXES @ points).tolist()
    ahead = (down_y * z - down_z * y, down_z * x - down_x * z, down_x * y - down_y * x)
    return HeadPose(
        yaw_deg=math.degrees(math.atan2(ahead[0], -ahead[2])),
        pitch_deg=math.degrees(math.atan2(-ahead[1], math.hypot(ahead[0], ahead[2]))),
        roll_deg=math.degrees(math.atan2(y, x)),
    )


def lid_and_pupil(points: Points, eye: EyeOutline) -> tuple[float, float]:
    """Return the gap between the lids, and the pupil's offset from the middle of the eye, both in eye widths."""
    (x, y, z), (gap_x, gap_y, _), (pupil_x, pupil_y, _) = (_EYE_AXES[eye] @ points).tolist()
    # The width in three dimensions does not shrink as the head turns.
    scale = math.hypot(x, y) * math.hypot(x, y, z) or 1.0
    return (gap_y * x - gap_x * y) / scale, (pupil_x * x + pupil_y * y) / scale


def brows_and_pucker(points: Points) -> tuple[float, float]:
    """Return the brows' height (about 0.33 at rest), and how narrow, full and closed the lips are (about 0.62).

    Both are in widths between the outer eye corners and in three dimensions, so they change little as the head turns.
    """
    scale, *spans = np.linalg.norm(_EXPRESSION_SPANS @ points, axis=1).tolist()
    brows, mouth_width, lips_height, opening = (span / (scale or 1.0) for span in spans)
    return brows, 1 - mouth_width + (lips_height - opening) - _OPEN_MOUTH_WEIGHT * opening


def smirk(points: Points) -> float:
    """Return the height of the mouth's left corner over its right, in widths between the outer eye corners."""
    (mouth_x, mouth_y, _), (x, y, z) = (_MOUTH_AND_EYES @ points).tolist()
    return float((mouth_x * y - mouth_y * x) / (math.hypot(x, y) * math.hypot(x, y, z) or 1.0))
