"""How a camera lays the room out in its picture.

Everything downstream works on the *unrolled* picture, in which stacked strips lie end to end and a panorama's two
edges meet. Positions in it are fractions of its width and height.
"""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, cast

import cv2
import numpy as np

from winkcam.capture.frame import Frame, Image

TYPICAL_WEBCAM_FOV_DEG = 70.0
FOV_RANGE_DEG = (10.0, 170.0)


class Layout(StrEnum):
    FLAT = "flat"
    PANORAMA = "panorama"
    """360° across: one strip, or a 2:1 sphere."""
    STRIPS = "strips"
    """Two 180° strips, the first above the second."""
    SELFIE = "selfie"
    """A flat picture from one player's own phone, propped up before them."""


class Box(NamedTuple):
    """Pixels of the unrolled picture. It may reach past the edges. Even numbers keep colour and brightness aligned."""

    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Lens:
    """A camera's layout, and a flat one's horizontal field of view where it is known."""

    layout: Layout = Layout.FLAT
    fov_deg: float | None = None

    @property
    def wraps(self) -> bool:
        return self.layout in (Layout.PANORAMA, Layout.STRIPS)

    @property
    def span_deg(self) -> float:
        return 360.0 if self.wraps else self.fov_deg or TYPICAL_WEBCAM_FOV_DEG

    def unrolled_size(self, frame: Frame) -> tuple[int, int]:
        if self.layout == Layout.STRIPS:
            return frame.width * 2, frame.height // 2
        return frame.width, frame.height

    def in_picture(self, x: float, y: float) -> tuple[float, float]:
        """A position in the unrolled picture, as fractions of the picture that the camera delivers."""
        if self.layout == Layout.STRIPS:
            strip, along = divmod(2 * (x % 1), 1)
            return along, (strip + y) / 2
        return (x % 1 if self.wraps else x), y

    def offset(self, from_x: float, to_x: float) -> float:
        """How far right of `from_x` `to_x` lies, the short way round."""
        return (to_x - from_x + 0.5) % 1 - 0.5 if self.wraps else to_x - from_x

    def azimuth_deg(self, x: float) -> float:
        """The direction of a column, positive to the right of the lens's axis."""
        if self.wraps:
            return (x - 0.5) * 360
        return math.degrees(math.atan((2 * x - 1) * math.tan(math.radians(self.span_deg / 2))))

    def angular_size_rad(self, x: float, size: float) -> float:
        """The angle under which the lens sees an upright thing at `x` that is `size` picture widths tall."""
        if self.wraps:
            return size * math.tau
        return size * 2 * math.tan(math.radians(self.span_deg / 2)) * math.cos(math.radians(self.azimuth_deg(x)))

    def stretch(self, x: float) -> float:
        """How much wider than life things look at `x`: a wide flat lens stretches its sides."""
        if self.wraps or self.fov_deg is None:
            return 1.0
        return 1 / math.cos(math.radians(self.azimuth_deg(min(max(x, 0), 1))))

    def cut(self, frame: Frame, box: Box, width: int, height: int) -> Image:
        """That part of the unrolled picture in RGB, scaled to the given size. Past an edge, the edge repeats."""
        return frame.compose([self._cut_plane(frame, plane, box) for plane in frame.planes], width, height)

    def cut_grey(self, frame: Frame, box: Box, width: int, height: int) -> Image:
        return frame.grey(self._cut_plane(frame, frame.planes[0], box), width, height)

    def _cut_plane(self, frame: Frame, plane: Image, box: Box) -> Image:
        step_x, step_y = round(frame.width / plane.shape[1]), round(frame.height / plane.shape[0])
        left, top = box.left // step_x, box.top // step_y
        right, bottom = left + max(1, box.width // step_x), top + max(1, box.height // step_y)
        strips = 2 if self.layout == Layout.STRIPS else 1
        height, width = plane.shape[0] // strips, plane.shape[1]
        # At least one row and column, to repeat where the box lies wholly outside.
        first_row = min(max(top, 0), height - 1)
        last_row = min(max(bottom, first_row + 1), height)
        lines = [plane[strip * height + first_row : strip * height + last_row] for strip in range(strips)]
        if self.wraps:
            starts = range(left // width * width, right, width)
            parts = [lines[at // width % strips][:, max(left - at, 0) : right - at] for at in starts]
            inside, before = parts[0] if len(parts) == 1 else np.hstack(parts), 0
        else:
            first = min(max(left, 0), width - 1)
            inside, before = lines[0][:, first : max(right, first + 1)], min(max(-left, 0), right - left - 1)
        above = min(max(-top, 0), bottom - top - 1)
        margins = (above, bottom - top - above - inside.shape[0], before, right - left - before - inside.shape[1])
        return cast(Image, cv2.copyMakeBorder(inside, *margins, cv2.BORDER_REPLICATE)) if any(margins) else inside
