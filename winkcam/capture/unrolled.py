"""Cutting pieces out of a frame as if its picture were unrolled (see `layout`), without unrolling all of it."""

from typing import NamedTuple, cast

import cv2
import numpy as np

from winkcam.capture.frame import Frame, Image
from winkcam.capture.layout import Layout, Lens


class Box(NamedTuple):
    """Pixels of the unrolled picture. It may reach past the edges. Even numbers keep colour and brightness aligned."""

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


def cut_grey(lens: Lens, frame: Frame, box: Box, width: int, height: int) -> Image:
    return frame.grey(_cut_plane(lens, frame, frame.planes[0], box), width, height)


def _cut_plane(lens: Lens, frame: Frame, plane: Image, box: Box) -> Image:
    step_x, step_y = round(frame.width / plane.shape[1]), round(frame.height / plane.shape[0])
    left, top = box.left // step_x, box.top // step_y
    right, bottom = left + max(1, box.width // step_x), top + max(1, box.height // step_y)
    strips = 2 if lens.layout == Layout.STRIPS else 1
    height, width = plane.shape[0] // strips, plane.shape[1]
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
