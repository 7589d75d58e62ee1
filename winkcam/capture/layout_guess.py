"""Guessing a camera's layout from one picture."""

import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Frame, resized
from winkcam.capture.layout import Layout

_WIDER_THAN_CINEMA = 2.5
_SPHERE_ASPECT = 2.0
_GRID = (480, 240)
_NOISE = 1.0
"""Grey levels that neighbouring lines differ by even where the picture is plain."""


def is_blank(frame: Frame) -> bool:
    """Cameras often start with black frames, which say nothing of their layout."""
    return bool(frame.planes[0][::16, ::16].std() < 3)


def guess_layout(frame: Frame) -> Layout:
    aspect = frame.width / frame.height
    if aspect >= _WIDER_THAN_CINEMA:
        return Layout.PANORAMA
    if aspect > 1 and _has_two_strips(resized(frame.planes[0], *_GRID).astype(np.float32)):
        return Layout.STRIPS
    # Hardly any flat camera has this shape, and a sphere's two edges often do not match well enough to go by.
    return Layout.PANORAMA if abs(aspect - _SPHERE_ASPECT) < 0.02 else Layout.FLAT


def _has_two_strips(grey: NDArray[np.float32]) -> bool:
    """The picture breaks along most of its middle line, and below that it starts again from the ceiling."""
    top, bottom = np.split(grey, 2)
    step = np.abs(top[-2] - bottom[1])
    usual_step = float(np.abs(grey[3:] - grey[:-3]).mean())
    unlikeness = float(np.abs(top.mean(axis=1) - bottom.mean(axis=1)).mean())
    return float(np.quantile(step, 0.25)) > 2 * usual_step + _NOISE and unlikeness < 0.6 * float(step.mean())
