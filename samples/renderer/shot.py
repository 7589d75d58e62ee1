"""One camera's pictures of a scene: each person is a drawing stood upright in the room, facing the lens."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from samples.renderer.cameras import Camera
from samples.renderer.head import SPAN_M, HeadRenderer, Light, Look, Pose
from samples.renderer.performance import Performance
from samples.renderer.room import Backdrop
from samples.renderer.space import Floats, Pixels, view_axes

GRID_PX = 16  # Rays are cast this far apart, and interpolated between.
TALLEST_HAIR_M = 0.21  # Above the eyes.
OUTLINE_M = np.array([(x, y) for x in (0, -SPAN_M / 2, SPAN_M / 2) for y in (0, TALLEST_HAIR_M)])


class CameraRenderer:
    def __init__(
        self, camera: Camera, backdrop: Backdrop, cast: Sequence[Performance], light: Light, heads: HeadRenderer
    ) -> None:
        self._camera, self._backdrop, self._cast, self._light, self._heads = camera, backdrop, cast, light, heads
        self._lens = np.array(camera.position)
        # Drawing is most of the cost, and a head holds its pose in most frames.
        self._drawing = lru_cache(maxsize=200)(self._draw)
        self._below_table_px = int(np.flatnonzero(backdrop.table_cover.min(axis=1) < 255)[-1]) + 1

    def picture(self, frame: int) -> Pixels:
        picture = self._backdrop.picture.copy()
        for person in sorted(self._cast, key=lambda person: -self._distance_m(person, frame)):
            self._add(picture, person, frame)
        return picture

    def _distance_m(self, person: Performance, frame: int) -> float:
        return float(np.linalg.norm(person.actor.position[frame] - self._lens))

    def _draw(self, look: Look, pose: Pose, distance_m: float) -> Pixels:
        size_px = 16 * int(np.ceil(SPAN_M / distance_m * self._camera.px_per_rad / 16))
        drawing = self._heads.draw(look, pose, self._light, size_px, distance_m).copy()
        # Sampling repeats the border: the bottom row becomes the body, and the other three must be empty.
        drawing[0, :, 3] = drawing[:, 0, 3] = drawing[:, -3:, 3] = 0
        return drawing

    def _add(self, picture: Pixels, person: Performance, frame: int) -> None:
        eyes = person.actor.position[frame]
        axes = view_axes(eyes - self._lens)
        outline = self._camera.project(eyes + OUTLINE_M @ axes[:2])
        if outline is None:
            return
        (left, top), right = np.floor(outline.min(axis=0)).astype(int), int(outline[:, 0].max())
        top, bottom = max(top, 0), self._below_table_px
        for shift in self._camera.repeats_px:
            first, last = max(left + shift - GRID_PX, 0), min(right + shift + GRID_PX, picture.shape[1])
            if first < last and top < bottom:
                window = np.s_[top:bottom, first:last]
                self._blend(picture[window], self._cutout(person, frame, axes, window), window)

    def _cutout(self, person: Performance, frame: int, axes: Floats, window: tuple[slice, slice]) -> Pixels:
        """The person's drawing as it falls on that part of the picture."""
        distance_m = self._distance_m(person, frame)
        drawing = self._drawing(person.actor.look, person.pose(frame, self._lens), round(distance_m * 20) / 20)
        rows, columns = window
        # One cell more on each side, since enlarging does not interpolate the outer half cells.
        y, x = (np.arange(part.start - GRID_PX, part.stop + 2 * GRID_PX, GRID_PX) + GRID_PX / 2 for part in window)
        local = self._camera.rays(*np.meshgrid(x, y)) @ axes.T
        place_m = local[..., :2] / np.maximum(local[..., 2:], 0.05) * distance_m - person.sway_m[frame]
        sin, cos = np.sin(np.radians(person.sway_deg[frame])), np.cos(np.radians(person.sway_deg[frame]))
        place_px = (place_m @ np.array([[cos, -sin], [-sin, -cos]]) / SPAN_M + 0.5) * len(drawing) - 0.5
        place_px = place_px.clip(0, len(drawing) - 2.1)  # `remap` is much faster away from the border.
        places = cv2.resize(place_px.astype(np.float32), None, None, GRID_PX, GRID_PX, cv2.INTER_LINEAR)
        places = places[GRID_PX:, GRID_PX:][: rows.stop - rows.start, : columns.stop - columns.start]
        return np.asarray(cv2.remap(drawing, places, None, cv2.INTER_LINEAR))  # type: ignore[call-overload]

    def _blend(self, under: Pixels, cutout: Pixels, window: tuple[slice, slice]) -> None:
        cover = cv2.multiply(cutout[..., 3], 255 - self._backdrop.table_cover[window], None, 1 / 255**2, cv2.CV_32F)
        under[:] = cv2.blendLinear(cv2.cvtColor(cutout, cv2.COLOR_RGBA2RGB), under, cover, 1 - cover)
