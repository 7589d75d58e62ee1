"""Measures of the brows and lips from the mesh's landmarks, in widths between the outer eye corners.

They are taken in three dimensions, so they change little as the head turns.
"""

import numpy as np

from winkcam.vision.faces.landmarks import differences
from winkcam.vision.faces.mesh import Points

_SPANS = differences(
    ([33], [263]),  # the outer eye corners
    ([105, 334, 66, 296], [33, 263, 133, 362]),  # the brows, from the eye corners
    ([61], [291]),  # the corners of the mouth
    ([0], [17]),  # the outer edges of the lips
    ([13], [14]),  # their inner edges
)
_OPEN_MOUTH_WEIGHT = 0.3
"""Saying "oh" narrows the mouth too, but leaves it open."""


def brows_and_pucker(points: Points) -> tuple[float, float]:
    """How high the brows stand (about 0.33 at rest), and how narrow, full and closed the lips are (about 0.62)."""
    scale, *spans = np.linalg.norm(_SPANS @ points, axis=1).tolist()
    brows, mouth_width, lips_height, opening = (span / (scale or 1.0) for span in spans)
    return brows, 1 - mouth_width + (lips_height - opening) - _OPEN_MOUTH_WEIGHT * opening
