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
    if aspect < 1.3:
        return Layout.FLAT
    grey = resized(frame.planes[0], *_GRID).astype(np.float32)
    if _has_two_strips(grey):
        return Layout.STRIPS
    is_sphere = abs(aspect - _SPHERE_ASPECT) < 0.02 and _continues(grey[:, -1], grey[:, 0], grey)
    return Layout.PANORAMA if is_sphere else Layout.FLAT


def _has_two_strips(grey: NDArray[np.float32]) -> bool:
    """The picture breaks along nearly all of its middle line, and each half's end runs on into the other half."""
    top, bottom = np.split(grey, 2)
    usual = float(np.abs(grey[3:] - grey[:-3]).mean())
    breaks = float(np.quantile(np.abs(top[-2] - bottom[1]), 0.25)) > 2 * usual + _NOISE
    ends, starts = np.concatenate([top[:, -1], bottom[:, -1]]), np.concatenate([bottom[:, 0], top[:, 0]])
    return breaks and _continues(ends, starts, grey)


def _continues(end: NDArray[np.float32], start: NDArray[np.float32], grey: NDArray[np.float32]) -> bool:
    """Whether two columns differ about as little as neighbours do."""
    steps = np.abs(np.diff(grey, axis=1)).mean(axis=0)
    return float(np.abs(end - start).mean()) <= 2 * float(np.quantile(steps, 0.9)) + _NOISE
