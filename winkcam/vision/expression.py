"""Measures of the brows and lips from the mesh's landmarks."""

import numpy as np

from winkcam.vision.mesh import Points


def _distance(points: Points, first: list[int], second: list[int]) -> float:
    return float(np.linalg.norm((points[first] - points[second]).mean(axis=0)))


def brows_and_pucker(points: Points) -> tuple[float, float]:
    """How high the brows stand and how narrow the mouth is, in widths between the outer eye corners."""
    scale = _distance(points, [33], [263]) or 1.0
    brows = _distance(points, [105, 334, 66, 296], [33, 263, 133, 362]) / scale
    return brows, 1 - _distance(points, [61], [291]) / scale
