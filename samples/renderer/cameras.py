"""Lenses: which ray each pixel sees, and where a point falls in the picture."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from samples.renderer.space import Floats, angles_of, heading, view_axes
from samples.renderer.tables import EYE_HEIGHT_M, Chair

LENS_HEIGHT_M = 0.24
PHONE_LENS_HEIGHT_M = 0.09  # The top of a phone that leans back against a glass.
PHONE_FOV_DEG = 58  # Across a front camera's upright picture.


@dataclass(frozen=True)
class Panorama:
    """A 360° camera's equirectangular strip, with north at its left edge."""

    size_px: tuple[int, int]
    position: tuple[float, float, float] = (0.0, 0.0, LENS_HEIGHT_M)
    horizon: float = 0.44  # As a fraction of the height, from the top.

    @property
    def options(self) -> list[str]:
        """What `winkcam detect` must be told about this camera."""
        return ["--layout", "panorama"]

    @property
    def px_per_rad(self) -> float:
        return self.size_px[0] / (2 * np.pi)

    @property
    def repeats_px(self) -> tuple[int, ...]:
        """Shifts at which a thing shows again, since it may lie across the seam."""
        return (-self.size_px[0], 0, self.size_px[0])

    def rays(self, x: Floats, y: Floats) -> Floats:
        rise_px = self.horizon * self.size_px[1] - y
        return heading(np.degrees(x / self.px_per_rad), np.degrees(rise_px / self.px_per_rad))

    def project(self, points: Floats) -> Floats | None:
        """Pixels of a group of points (N, 3). The others stay beside the first, beyond the seam if need be."""
        bearing, elevation = angles_of(points - self.position)
        bearing = bearing[0] % 360 + (bearing - bearing[0] + 180) % 360 - 180
        x, rise = np.radians(bearing) * self.px_per_rad, np.radians(elevation) * self.px_per_rad
        return np.column_stack([x, self.horizon * self.size_px[1] - rise])


@dataclass(frozen=True)
class Flat:
    """A pinhole camera, such as a webcam."""

    size_px: tuple[int, int]
    fov_deg: float
    bearing_deg: float
    position: tuple[float, float, float] = (0.0, 0.0, LENS_HEIGHT_M)
    elevation_deg: float = 0.0
    repeats_px = (0,)

    @property
    def options(self) -> list[str]:
        """What `winkcam detect` must be told about this camera."""
        return ["--layout", "flat", "--fov", f"{self.fov_deg:g}"]

    @property
    def px_per_rad(self) -> float:
        return float(self.size_px[0] / 2 / np.tan(np.radians(self.fov_deg / 2)))

    def rays(self, x: Floats, y: Floats) -> Floats:
        width, height = self.size_px
        local = np.stack([x - width / 2, height / 2 - y, np.full_like(x, self.px_per_rad)], axis=-1)
        rays: Floats = local / np.linalg.norm(local, axis=-1, keepdims=True) @ self._axes
        return rays

    def project(self, points: Floats) -> Floats | None:
        """Pixels of a group of points (N, 3), or None if any is beside or behind the camera."""
        right, up, forward = self._axes @ (points - self.position).T
        if forward.min() < 0.05:
            return None
        (width, height), scale = self.size_px, self.px_per_rad / forward
        return np.column_stack([width / 2 + right * scale, height / 2 - up * scale])

    @property
    def _axes(self) -> Floats:
        return view_axes(heading(self.bearing_deg, self.elevation_deg))


@dataclass(frozen=True)
class Selfie(Flat):
    """One player's own phone, propped up on the table."""

    @classmethod
    def before(cls, seat: Chair, below_deg: float, aside_deg: float = 0, size_px: tuple[int, int] = (480, 640)) -> Self:
        """It stands `below_deg` under the player's line of sight and `aside_deg` to their right, and faces them."""
        reach_m = (EYE_HEIGHT_M - PHONE_LENS_HEIGHT_M) / np.tan(np.radians(below_deg))
        x, y, _ = seat.eyes + heading(seat.facing_deg + aside_deg) * reach_m
        to_chin_deg = 4  # It is aimed at the middle of the face.
        position = (float(x), float(y), PHONE_LENS_HEIGHT_M)
        return cls(size_px, PHONE_FOV_DEG, seat.facing_deg + aside_deg + 180, position, below_deg - to_chin_deg)

    @property
    def options(self) -> list[str]:
        """What `winkcam detect` must be told about this camera."""
        return ["--layout", "selfie"]


Camera = Panorama | Flat
