"""What a camera sees when nobody is there, found by casting a ray from each pixel."""

from dataclasses import dataclass

import cv2
import numpy as np

from samples.renderer.cameras import Camera
from samples.renderer.space import Floats, Pixels, heading
from samples.renderer.tables import Table
from samples.renderer.walls import PX_PER_M, WALL_HEIGHT_M, Walls

HALF_SIDE_M = 2.25  # The room is square.
TABLE_HEIGHT_M = 0.76
OUT_OF_FOCUS_RAD = 0.0025
FLOOR, CEILING, TABLE_TOP = (84, 60, 46), (168, 156, 140), (146, 98, 60)


@dataclass(frozen=True)
class Backdrop:
    picture: Pixels
    table_cover: Pixels  # 255 where the table hides whoever is behind it.


class Room:
    def __init__(self, table: Table, posters: dict[float, Pixels], rng: np.random.Generator) -> None:
        """`posters` are square pictures, by their bearing from the table."""
        self._table = table
        hung = {float(_meet_walls(np.zeros(3), heading(bearing))[0]): picture for bearing, picture in posters.items()}
        self._painted_walls = Walls(8 * HALF_SIDE_M, hung, rng).lit()

    def seen_by(self, camera: Camera) -> Backdrop:
        width, height = camera.size_px
        x, y = np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)
        lens, rays = np.array(camera.position), camera.rays(x, y)
        walls = cv2.GaussianBlur(self._walls(lens, rays), (0, 0), OUT_OF_FOCUS_RAD * camera.px_per_rad)
        top, cover = self._table_top(lens, rays)
        picture = walls + (top - walls) * cover[..., None]
        return Backdrop(picture.astype(np.uint8), (cover * 255).astype(np.uint8))

    def _walls(self, lens: Floats, rays: Floats) -> Pixels:
        along_m, above_table_m = _meet_walls(lens, rays)
        height_m = above_table_m + TABLE_HEIGHT_M
        places = (np.stack([along_m, WALL_HEIGHT_M - height_m], axis=-1) * PX_PER_M).astype(np.float32)
        picture = cv2.remap(
            self._painted_walls, places[..., 0], places[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_WRAP
        )
        picture[height_m < 0] = FLOOR
        picture[height_m > WALL_HEIGHT_M] = CEILING
        return np.asarray(picture, np.uint8)

    def _table_top(self, lens: Floats, rays: Floats) -> tuple[Floats, Floats]:
        """The wood's colour at each pixel, and how much of the pixel it covers."""
        reach_m = lens[2] / np.maximum(-rays[..., 2], 1e-3)
        x, y = lens[0] + rays[..., 0] * reach_m, lens[1] + rays[..., 1] * reach_m
        inside_m = self._table.inside_m(x, y)
        grain = 0.035 * np.sin(150 * y + 3 * np.sin(7 * x)) + 0.05 * np.sin(31 * y + np.sin(3 * x))
        rim = np.interp(inside_m, (0, 0.012, 0.02), (1.25, 0.8, 1.0))
        return ((1 + grain) * rim)[..., None] * TABLE_TOP, np.clip(inside_m / 0.004, 0, 1)


def _meet_walls(start: Floats, rays: Floats) -> tuple[Floats, Floats]:
    """Where rays meet the walls: metres clockwise from the north-west corner, and metres above the table."""
    level = np.where(np.abs(rays[..., :2]) < 1e-9, 1e-9, rays[..., :2])
    reach_m = ((np.sign(level) * HALF_SIDE_M - start[:2]) / level).min(axis=-1)
    x, y, z = np.moveaxis(start + rays * reach_m[..., None], -1, 0)
    on_north_or_east = x + y > 0
    along_m = np.where(on_north_or_east, 2 * HALF_SIDE_M + x - y, 6 * HALF_SIDE_M - x + y)
    return along_m, z
