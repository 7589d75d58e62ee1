"""Flat drawings of an eye, with every stroke of random shape and weight.

One mesh has one way of folding, and a network that has seen nothing else takes a thick, dark line for a half-open eye
and a gleam on a painted lid for the white of one. These drawings cost a fortieth of a render and vary far more.
Lengths are a patch's pixels, about millimetres, and y runs down.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from samples.renderer.head.surface import Array
from winkcam.vision.faces.eye_patch import PATCH_HEIGHT, PATCH_WIDTH

_X = (np.arange(PATCH_WIDTH, dtype=np.float32) - (PATCH_WIDTH - 1) / 2)[None, :]
_Y = (np.arange(PATCH_HEIGHT, dtype=np.float32) - (PATCH_HEIGHT - 1) / 2)[:, None]


class Sketch(NamedTuple):
    grey: Array
    gap_mm: float
    unshut_gap_mm: float


def _bell(offset: Array, width: Array | float) -> Array:
    return np.asarray(np.exp(-np.square(offset / width)))


def _inside(depth: Array) -> Array:
    """1 where `depth` is positive, with an edge a pixel wide."""
    return np.asarray(np.minimum(np.maximum(depth + 0.5, 0), 1))


class _Drawing:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._dice: Iterator[float] = iter(rng.random(140).tolist())
        roll = self._roll
        self.unshut_gap = roll(3.8, 12)
        self._shut = self._chance(0.42)
        self.gap = 0.0 if self._shut else self.unshut_gap * (roll(0.1, 1) if self._chance(0.38) else 1)
        self._squeezed = self._chance(0.55 if self._shut else 0.25)
        self._half_width = roll(11, 17.5)
        self._turned = self._chance(0.25)
        self._x = (_X - roll(-3, 3)) * (roll(1.4, 3) if self._turned else 1)
        self._along = self._x / self._half_width
        self._arc = np.maximum(1 - self._along**2, 0) ** roll(0.7, 1.1) * (1 + roll(-0.3, 0.3) * self._along)
        sag = (roll(-3.2, 1.5) if self._squeezed else roll(0.5, 5)) * (1 - self.gap / 16) + 0.22 * self.gap
        self._level = roll(-2.5, 2.5) + 0.35 * self.gap - 0.5 * sag + roll(-2.5, 2.2) * self._along
        self._below = _Y - (self._level + sag * self._arc)
        self._above = -self._below - self.gap * self._arc
        self._span = _bell(self._along**2, 1.15)

    def _roll(self, low: float, high: float) -> float:
        return low + (high - low) * next(self._dice)

    def _chance(self, probability: float) -> bool:
        return next(self._dice) < probability

    def _stripes(self, position: Array) -> Array:
        """Noise from 0 to 1 that changes with each whole step of `position`."""
        return np.asarray(self._rng.random(128, np.float32)[position.astype(np.intp) & 127])

    def _fold(self, height: float, bow: float, depth: float) -> Array:
        """The shading of one crease: a dark line with a lit edge below it."""
        roll = self._roll
        offset, width = _Y - (self._level + height + bow * self._arc + roll(-1, 1) * self._along), roll(0.6, 2)
        length = _bell(self._along - roll(-0.4, 0.4), roll(0.7, 1.6))
        return np.asarray(1 - depth * length * (_bell(offset, width) - 0.3 * _bell(offset - 1.6 * width, width)))

    def skin(self) -> Array:
        roll, painted = self._roll, self._chance(0.3)
        socket = _bell(self._x - roll(-7, 4), roll(12, 24)) * _bell(_Y - roll(-6, 1), roll(6, 13))
        skin = 1 - (roll(0.4, 0.9) if painted else roll(0, 0.5)) * socket
        if self._chance(0.6):  # the lid's dome catches the light
            height = roll(3, 8) if self._shut else roll(2, 5)
            dome = _bell(self._above - height, roll(0.3, 0.6) * height) * _bell(self._x - roll(-6, 6), roll(3, 12))
            skin = skin + roll(0, 0.6 if painted else 0.35) * dome
        lid_height = roll(1.5, 5) if self._squeezed or not self._shut else roll(3, 8)
        skin = skin * self._fold(-lid_height, -0.6 * self.gap - roll(0, 4.5), roll(0, 0.65))
        for _ in range(int(roll(0, 3) + self._squeezed)):
            skin = skin * self._fold(roll(2, 9), roll(-1.5, 4), roll(0.05, 0.4))
        if self._squeezed:
            from_corner = self._x - 0.5 * self._half_width
            rays = self._stripes(roll(4, 9) * (np.arctan2(_Y - self._level, from_corner) + math.pi))
            skin = skin * (1 - roll(0, 0.35) * rays * _inside((from_corner - 7) / 6))
        brow_y = -roll(7, 16) if self._squeezed else -roll(12, 22)
        brow = _bell(_Y - brow_y - roll(0, 4) * (self._along - roll(-0.3, 1)) ** 2, roll(1.8, 4))
        return np.asarray(skin * (1 - roll(0.1, 0.85) * brow))

    def with_eyeball(self, skin: Array) -> Array:
        roll = self._roll
        x = (self._x - self._half_width * 0.8 * roll(-1, 1) * roll(0.2, 1)) * (0.6 if self._turned else 1)
        y = _Y - self._level.mean() + 0.3 * self.gap + roll(-0.8, 2)
        radius, iris_radius = np.hypot(x * roll(1, 1.2), y), roll(5.2, 7.2)
        white = roll(0.5, 1.35) * (2 if self._chance(0.2) else 1) * (1 - roll(0, 0.5) * self._along**2)
        iris = (0.06 + 0.6 * roll(0, 1) ** 2) * (1 - 0.75 * _inside(roll(1.5, 3) - radius))
        ball = white + (iris - white) * _inside(iris_radius - radius)
        ball = ball * (1 - roll(0, 0.7) * _bell(self._above, roll(1, 3.5)))
        if self._chance(0.55):
            ball = ball + roll(0.2, 1.3) * _bell(x - roll(-3, 3), roll(0.6, 1.4)) * _bell(y - roll(-2.5, 1), 0.9)
        opening = np.maximum(_inside(-self._above) + _inside(-self._below) - 1, 0)
        return np.asarray(skin + (ball - skin) * opening)

    def with_lashes(self, grey: Array) -> Array:
        roll = self._roll
        weight = roll(0.6, roll(1.6, 3.4) if self._shut else 2.4) * (1 + roll(-0.2, 0.45) * self._along.clip(-1, 1))
        weight = weight * (0.45 + 0.55 * self._arc)
        line = _bell(self._above - (0 if self._shut else 0.6 * weight), weight) * self._span
        grey = grey * (1 - np.minimum(roll(0.4, 1.4) * line, roll(0.7, 0.96)))
        if self._chance(0.25):  # the lower lid's rim catches the light, also when the lids meet
            rim = _bell(self._below - roll(0.9, 1.8), roll(0.5, 0.9))
            grey = grey + roll(0, 0.4) * rim * self._arc
            grey = grey * (1 - roll(0, 0.55) * _bell(self._below - roll(2.2, 3.3), roll(0.6, 1.2)) * self._span)
        elif not self._shut:
            grey = grey * (1 - roll(0, 0.6) * _bell(self._below - 1, roll(0.5, 1.5)) * self._span)
        if self._chance(0.6):
            hanging = self.gap < 3 and not (self._squeezed and self._chance(0.4))
            out = -self._above if hanging else self._above
            strands = self._stripes(64 + (self._x - out * (roll(0, 0.6) + 0.6 * self._along)) / roll(0.9, 1.6))
            length = roll(1.5, 7 if hanging else 4.5) * (0.4 + 0.6 * self._arc) * (0.6 + 0.4 * strands)
            lashes = _inside(out) * _bell(out, length) * self._span * (0.35 + 0.65 * strands)
            grey = grey * (1 - np.minimum(roll(0.3, 1.3) * lashes, 0.9))
        return np.asarray(grey)

    def with_backdrop(self, grey: Array) -> Array:
        """The far eye of a turned head lies at the edge of the face, in a notch between brow and cheek."""
        if not self._turned:
            return grey
        roll = self._roll
        edge = (
            self._half_width * roll(0.7, 2)
            + roll(0, 14) * (1 - _bell(_Y - roll(-4, 3), roll(5, 10)))
            + roll(-0.4, 0.4) * _Y
        )
        nose = 1 - roll(-0.3, 0.4) * _bell(self._x + self._half_width * roll(1, 1.8) - roll(0, 1) * _Y, roll(4, 12))
        return np.asarray(grey * nose + (roll(0.15, 2) - grey * nose) * _inside((self._x - edge) / 2))


def sketch(rng: np.random.Generator) -> Sketch:
    drawing = _Drawing(rng)
    grey = drawing.with_backdrop(drawing.with_lashes(drawing.with_eyeball(drawing.skin())))
    return Sketch(130 * grey.astype(np.float32), drawing.gap, drawing.unshut_gap)
