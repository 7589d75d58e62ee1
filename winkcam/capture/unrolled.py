"""A `layout` in pixels: guessing it from a frame, and cutting pieces out as if the picture were unrolled."""

from collections.abc import Callable
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Frame, Image, resized
from winkcam.capture.layout import Layout, Lens

_WIDER_THAN_CINEMA = 2.5
_SPHERE_ASPECT = 2.0
_GRID = (480, 240)
_NOISE = 1.0
"""Grey levels that neighbouring lines differ by even where the picture is plain."""


class Box(NamedTuple):
    """A rectangle in the unrolled picture, which may pass its edges. Even numbers keep chroma aligned."""

    left: int
    top: int
    width: int
    height: int


def unrolled_size(lens: Lens, frame: Frame) -> tuple[int, int]:
    if lens.layout == Layout.STRIPS:
        return frame.width * 2, frame.height // 2
    return frame.width, frame.height


def cut(lens: Lens, frame: Frame, box: Box, width: int, height: int) -> Image:
    """That part of the unrolled picture in RGB, scaled to the given size. Past an edge, the edge repeats."""
    return frame.compose([_cut_plane(lens, frame, plane, box) for plane in frame.planes], width, height)


def cut_grey(lens: Lens, frame: Frame, box: Box, side_px: int) -> tuple[Image, Callable[[], Image]]:
    """That part as a grey square; and a way to get it in RGB too, which costs twice as much."""
    luma = resized(_cut_plane(lens, frame, frame.planes[0], box), side_px, side_px)

    def in_colour() -> Image:
        chroma = (_cut_plane(lens, frame, plane, box) for plane in frame.planes[1:])
        return frame.compose([luma, *chroma], side_px, side_px)

    return frame.grey(luma), in_colour


def mean_colour(lens: Lens, frame: Frame, box: Box) -> Image:
    """Return the mean RGB of that part of the unrolled picture."""
    means = [round(cv2.mean(_cut_plane(lens, frame, plane, box))[0]) for plane in frame.planes]
    return cast(Image, frame.compose(list(np.array(means, np.uint8).reshape(3, 1, 1)), 1, 1)[0, 0])


def _cut_plane(lens: Lens, frame: Frame, plane: Image, box: Box) -> Image:
    (whole_rows, whole_columns), (rows, width) = frame.planes[0].shape, plane.shape
    step_x, step_y = round(whole_columns / width), round(whole_rows / rows)
    left, top = box.left // step_x, box.top // step_y
    right, bottom = left + max(1, box.width // step_x), top + max(1, box.height // step_y)
    strips = 2 if lens.layout == Layout.STRIPS else 1
    height = rows // strips
    if left >= 0 and top >= 0 and right <= width and bottom <= height:  # The usual case, and much the quickest.
        return plane[top:bottom, left:right]
    # At least one row and column, to repeat where the box lies wholly outside.
    first_row = min(max(top, 0), height - 1)
    last_row = min(max(bottom, first_row + 1), height)
    lines = [plane[strip * height + first_row : strip * height + last_row] for strip in range(strips)]
    if lens.wraps:
        starts = range(left // width * width, right, width)
        parts = [lines[at // width % strips][:, max(left - at, 0) : right - at] for at in starts]
        inside, before = parts[0] if len(parts) == 1 else np.hstack(parts), 0
    else:
        first = min(max(left, 0), width - 1)
        inside, before = lines[0][:, first : max(right, first + 1)], min(max(-left, 0), right - left - 1)
    above = min(max(-top, 0), bottom - top - 1)
    margins = (above, bottom - top - above - inside.shape[0], before, right - left - before - inside.shape[1])
    return cast(Image, cv2.copyMakeBorder(inside, *margins, cv2.BORDER_REPLICATE)) if any(margins) else inside


def is_blank(frame: Frame) -> bool:
    """Whether the frame shows nothing, as a camera's first frames often do."""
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
    """Whether the picture breaks along its middle line, and below that starts again from the ceiling."""
    top, bottom = np.split(grey, 2)
    step = np.abs(top[-2] - bottom[1])
    usual_step = float(np.abs(grey[3:] - grey[:-3]).mean())
    unlikeness = float(np.abs(top.mean(axis=1) - bottom.mean(axis=1)).mean())
    return float(np.quantile(step, 0.25)) > 2 * usual_step + _NOISE and unlikeness < 0.6 * float(step.mean())
