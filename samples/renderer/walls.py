"""Paints a living room's four walls as one long picture."""

from collections.abc import Callable

import cv2
import numpy as np

from samples.renderer.space import Pixels

PX_PER_M = 200
WALL_HEIGHT_M = 2.7
BAY_M = 1.5  # Each piece of furniture has a bay of wall to itself.

Colour = tuple[int, int, int]
PAINTS: list[Colour] = [(74, 104, 106), (176, 150, 124), (104, 112, 140), (132, 140, 112)]
ACCENTS: list[Colour] = [(178, 84, 62), (222, 176, 96), (60, 92, 120), (226, 214, 190), (92, 122, 88), (112, 66, 84)]
WOOD, CREAM = (92, 62, 42), (226, 216, 198)


class Walls:
    """The walls unrolled clockwise. Places are metres along the walls and metres above the floor."""

    def __init__(self, length_m: float, posters: dict[float, Pixels], rng: np.random.Generator) -> None:
        self._rng = rng
        self._paint = np.empty((round(WALL_HEIGHT_M * PX_PER_M), round(length_m * PX_PER_M), 3), np.uint8)
        self._paint[:] = PAINTS[rng.integers(len(PAINTS))]
        self._glow = np.zeros(self._paint.shape[:2], np.uint8)
        self._panelling(length_m)
        pieces: list[Callable[[float], None]] = [self._shelves, self._lamp, self._window, self._pictures, self._plant]
        for bay in range(int(length_m / BAY_M)):
            if all(along_m // BAY_M != bay for along_m in posters):
                pieces[bay % len(pieces)]((bay + 0.5) * BAY_M)
        for along_m, picture in posters.items():
            self._poster(along_m, picture)
        self._string_lights(length_m)

    def lit(self) -> Pixels:
        """The walls in lamplight."""
        glow = cv2.blur(cv2.blur(self._glow.astype(np.float32) / 255, (121, 121)), (121, 121))[..., None]
        light = 0.74 + glow * np.array([1.3, 1.0, 0.55])
        return np.asarray(np.clip(self._paint * light, 0, 255), np.uint8)

    def _px(self, along_m: float, height_m: float) -> tuple[int, int]:
        return round(along_m * PX_PER_M), round((WALL_HEIGHT_M - height_m) * PX_PER_M)

    def _box(self, middle_m: float, bottom_m: float, width_m: float, height_m: float, colour: Colour) -> None:
        corners = self._px(middle_m - width_m / 2, bottom_m), self._px(middle_m + width_m / 2, bottom_m + height_m)
        cv2.rectangle(self._paint, *corners, colour, cv2.FILLED)

    def _disc(self, along_m: float, height_m: float, radius_m: float, colour: Colour) -> None:
        cv2.circle(self._paint, self._px(along_m, height_m), round(radius_m * PX_PER_M), colour, -1, cv2.LINE_AA)

    def _shine(self, along_m: float, height_m: float, radius_m: float) -> None:
        cv2.circle(self._glow, self._px(along_m, height_m), round(radius_m * PX_PER_M), (255,), cv2.FILLED)

    def _accent(self) -> Colour:
        return ACCENTS[self._rng.integers(len(ACCENTS))]

    def _panelling(self, length_m: float) -> None:
        self._box(length_m / 2, 0, length_m, 0.8, (204, 194, 176))
        self._box(length_m / 2, 0.78, length_m, 0.05, CREAM)
        self._box(length_m / 2, WALL_HEIGHT_M - 0.1, length_m, 0.1, CREAM)
        for along_m in np.arange(0.25, length_m, 0.5):
            self._box(along_m, 0.18, 0.38, 0.5, (190, 180, 162))

    def _poster(self, middle_m: float, picture: Pixels) -> None:
        self._box(middle_m, 1.07, 0.76, 0.76, CREAM)
        (left, top), (right, bottom) = self._px(middle_m - 0.35, 1.8), self._px(middle_m + 0.35, 1.1)
        self._paint[top:bottom, left:right] = cv2.resize(picture, (right - left, bottom - top))

    def _shelves(self, middle_m: float) -> None:
        self._box(middle_m, 0, 1.1, 2.0, WOOD)
        for shelf_m in np.arange(0.1, 1.8, 0.38):
            self._box(middle_m, shelf_m, 1.02, 0.33, (48, 34, 26))
            along_m, last_m = middle_m - 0.48, middle_m + self._rng.uniform(0.15, 0.47)
            while along_m < last_m:
                self._box(along_m, shelf_m, 0.035, self._rng.uniform(0.2, 0.3), self._accent())
                along_m += 0.048

    def _lamp(self, middle_m: float) -> None:
        self._box(middle_m, 0, 0.025, 1.5, (40, 34, 30))
        shade = [(-0.24, 1.42), (0.24, 1.42), (0.15, 1.76), (-0.15, 1.76)]
        outline = np.array([self._px(middle_m + along_m, height_m) for along_m, height_m in shade])
        cv2.fillConvexPoly(self._paint, outline, (250, 214, 160), cv2.LINE_AA)
        self._shine(middle_m, 1.6, 0.3)

    def _window(self, middle_m: float) -> None:
        self._box(middle_m, 0.9, 1.1, 1.35, CREAM)
        for height_m in np.arange(0.95, 2.19, 0.01):
            red, green, blue = (np.interp(height_m, (1.1, 2.0), dusk) for dusk in ((226, 34), (140, 48), (112, 104)))
            self._box(middle_m, height_m, 1.0, 0.01, (int(red), int(green), int(blue)))
        for along_m in np.arange(-0.44, 0.45, 0.11):
            self._box(middle_m + along_m, 0.95, 0.11, self._rng.uniform(0.1, 0.4), (30, 32, 54))
        self._box(middle_m, 0.9, 0.035, 1.35, CREAM)
        self._box(middle_m, 1.7, 1.1, 0.03, CREAM)
        for fold, out_m in enumerate(np.arange(0.48, 0.72, 0.04)):
            for side in (-1, 1):
                self._box(middle_m + side * out_m, 0.3, 0.04, 2.05, (150, 62, 56) if fold % 2 else (122, 48, 46))

    def _pictures(self, middle_m: float) -> None:
        for along_m, bottom_m in ((middle_m - 0.32, 1.25), (middle_m + 0.32, 1.4)):
            self._box(along_m, bottom_m, 0.5, 0.62, WOOD)
            self._box(along_m, bottom_m + 0.025, 0.45, 0.57, CREAM)
            self._box(along_m, bottom_m + 0.07, 0.36, self._rng.uniform(0.12, 0.24), self._accent())
            self._disc(along_m + self._rng.uniform(-0.08, 0.08), bottom_m + 0.42, 0.08, ACCENTS[0])

    def _plant(self, middle_m: float) -> None:
        self._box(middle_m, 0, 0.03, 1.3, WOOD)
        self._box(middle_m, 0, 0.36, 0.42, ACCENTS[0])
        for _ in range(70):
            leaf = self._px(middle_m + self._rng.normal(0, 0.17), self._rng.uniform(0.7, 1.75))
            green = int(self._rng.integers(70, 135))
            tilt_deg = self._rng.uniform(0, 180)
            cv2.ellipse(self._paint, leaf, (24, 10), tilt_deg, 0, 360, (green // 2, green, green // 2), -1, cv2.LINE_AA)

    def _string_lights(self, length_m: float) -> None:
        for along_m in np.arange(0, length_m, 0.19):
            height_m = 2.15 - 0.2 * abs(np.sin(np.pi * along_m / BAY_M))
            self._disc(along_m, height_m, 0.022, (255, 236, 180))
            self._shine(along_m, height_m, 0.07)
