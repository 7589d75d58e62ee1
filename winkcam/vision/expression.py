"""Measures of the brows and lips from the mesh's landmarks, in widths between the outer eye corners.

They are taken in three dimensions, so they change little as the head turns.
"""

import numpy as np

from winkcam.vision.mesh import Points

_OUTER_EYE_CORNERS = ([33], [263])
_BROWS_AND_EYE_CORNERS = ([105, 334, 66, 296], [33, 263, 133, 362])
_MOUTH_CORNERS = ([61], [291])
_LIPS_OUTSIDE = ([0], [17])
_LIPS_INSIDE = ([13], [14])
_OPEN_MOUTH_WEIGHT = 0.3
"""Saying "oh" narrows the mouth too, but leaves it open."""


def _distance(points: Points, ends: tuple[list[int], list[int]]) -> float:
    return float(np.linalg.norm((points[ends[0]] - points[ends[1]]).mean(axis=0)))


def brows_and_pucker(points: Points) -> tuple[float, float]:
    """How high the brows stand (about 0.33 at rest), and how narrow, full and closed the lips are (about 0.62)."""
    scale = _distance(points, _OUTER_EYE_CORNERS) or 1.0
    opening = _distance(points, _LIPS_INSIDE)
    fullness = _distance(points, _LIPS_OUTSIDE) - opening
    pucker = scale - _distance(points, _MOUTH_CORNERS) + fullness - _OPEN_MOUTH_WEIGHT * opening
    return _distance(points, _BROWS_AND_EYE_CORNERS) / scale, pucker / scale
