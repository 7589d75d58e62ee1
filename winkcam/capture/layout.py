"""How a camera lays the room out in its picture.

Everything downstream works on the *unrolled* picture, in which stacked strips lie end to end and a panorama's two
edges meet. Positions in it are fractions of its width and height. This is the geometry; `unrolled` has the pixels.
"""

import math
from dataclasses import dataclass
from enum import StrEnum

TYPICAL_WEBCAM_FOV_DEG = 70.0
FOV_RANGE_DEG = (10, 170)


class Layout(StrEnum):
    FLAT = "flat"
    PANORAMA = "panorama"
    """360° across: one strip, or a 2:1 sphere."""
    STRIPS = "strips"
    """Two 180° strips, the first above the second."""
    SELFIE = "selfie"
    """A flat picture from one player's own phone, propped up before them."""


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
