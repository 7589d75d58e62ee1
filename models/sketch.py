"""Takes that are flat drawings of an eye, with every stroke of random shape and weight.

One mesh has one way of folding, and a network that has seen nothing else takes a thick, dark line for a half-open eye
and a gleam on a lid for the white of one. These drawings cost a tenth of a render and vary far more.
Lengths are millimetres, and y runs down.
"""

import math
from collections.abc import Iterator

import numpy as np

from models.people import sometimes
from models.takes import AROUND_PX, AROUND_ZOOM, EYE_FRAME, TAKES_PER_SHARD, Act, EyeFrame
from samples.renderer.head.surface import Array

_X = ((np.arange(AROUND_PX, dtype=np.float32) - (AROUND_PX - 1) / 2) / AROUND_ZOOM * 1.08)[None, :]
_Y = _X.T


def _bell(offset: Array, width: Array | float) -> Array:
    return np.asarray(np.exp(-np.minimum(np.square(offset / width), 30)))


def _inside(depth: Array) -> Array:
    """1 where `depth` is positive, with an edge a pixel wide."""
    return np.asarray(np.minimum(np.maximum(depth + 0.5, 0), 1))


class _Drawing:
    """One seed is one eye: the same rolls, in the same order, whatever it is doing."""

    def __init__(self, seed: int, shut: float, squeeze: float, gaze: tuple[float, float]) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._rolls: Iterator[float] = iter(rng.random(140).tolist())
        self._shut, self._squeeze, self._gaze, roll = shut, min(squeeze, 1), gaze, self._roll
        widest = roll(4, 12)
        self.unshut_gap = widest * (1 - 0.35 * self._squeeze) * (1 - 0.55 * max(gaze[1], 0))
        self.gap = self.unshut_gap * (1 - shut)
        self._half_width, self._is_turned = roll(11, 17.5), self._chance(0.25)
        self._x = (_X - roll(-2, 2)) * (1 + self._is_turned * roll(0.4, 2))
        self._along = self._x / self._half_width
        self._arc = np.maximum(1 - self._along**2, 0) ** roll(0.7, 1.1) * (1 + roll(-0.3, 0.3) * self._along)
        sag = widest * (roll(0, 0.5) - roll(0, 0.2) * shut - roll(0.2, 0.6) * self._squeeze * (0.6 + 0.4 * shut))
        self._level, self._widest = roll(-1.5, 1.5) + roll(-2.5, 2.2) * self._along, widest
        self._below = _Y - (self._level + sag * self._arc)
        self._above = -self._below - self.gap * self._arc
        self._span = _bell(self._along**2, 1.15)

    def _roll(self, low: float, high: float) -> float:
        return low + (high - low) * next(self._rolls)

    def _chance(self, probability: float) -> bool:
        return next(self._rolls) < probability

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
        roll, shut, squeeze, is_painted = self._roll, self._shut, self._squeeze, self._chance(0.3)
        socket = _bell(self._x - roll(-7, 4), roll(12, 24)) * _bell(_Y - roll(-6, 1), roll(6, 13))
        skin = 1 - (roll(0.4, 0.9) if is_painted else roll(0, 0.5)) * socket
        if self._chance(0.7):  # the lid's dome catches the light
            height = roll(1.5, 4) + shut * roll(0.5, 4)
            dome = _bell(self._above - height, roll(0.25, 0.6) * height) * _bell(self._x - roll(-6, 6), roll(3, 12))
            skin = skin + roll(0, 1) ** 2 * (0.5 + 0.5 * shut) * dome
        crease = -roll(1.5, 5) * (1 - 0.5 * squeeze), -(0.6 * self._widest + roll(0, 4)) * (1 - shut * roll(0, 0.4))
        skin = skin * self._fold(*crease, roll(0, 0.65) * (1 - shut * roll(0, 0.8)))
        for _ in range(int(roll(1, 4))):
            skin = skin * self._fold(roll(3, 9) - 2 * squeeze, roll(0, 4) - squeeze, roll(0, 0.25) * (1 + squeeze))
        from_corner = self._x - 0.5 * self._half_width
        rays = self._stripes(roll(4, 9) * (np.arctan2(_Y - self._level, from_corner) + math.pi))
        skin = skin * (1 - roll(0, 0.35) * squeeze * rays * _inside((from_corner - 7) / 6))
        brow_y = squeeze * roll(1, 5) - roll(11, 22) + 3 * min(self._gaze[1], 0)
        brow = _bell(_Y - brow_y - roll(0, 4) * (self._along - roll(-0.3, 1)) ** 2, roll(1.8, 4))
        return np.asarray(skin * (1 - roll(0.1, 0.85) * brow * _bell(_X, 35)))

    def with_eyeball(self, skin: Array) -> Array:
        roll = self._roll
        x = (self._x - self._half_width * 0.8 * self._gaze[0]) * (0.6 if self._is_turned else 1)
        y = _Y - self._level.mean() + roll(0, 3) - 3 * self._gaze[1]
        radius, iris_radius = np.hypot(x * roll(1, 1.2), y), roll(5.2, 7.2)
        white = roll(0.4, 1.35) * (2 if self._chance(0.2) else 1) * np.maximum(1 - roll(0, 0.5) * self._along**2, 0)
        iris = (0.06 + 0.6 * roll(0, 1) ** 2) * (1 - 0.75 * _inside(roll(1.5, 3) - radius))
        ball = white + (iris - white) * _inside(iris_radius - radius)
        ball = ball * (1 - roll(0, 0.7) * _bell(self._above, roll(1, 3.5)))
        if self._chance(0.55):
            ball = ball + roll(0.2, 1.3) * _bell(x - roll(-3, 3), roll(0.6, 1.4)) * _bell(y - roll(-2.5, 1), 0.9)
        opening = np.maximum(_inside(-self._above) + _inside(-self._below) - 1, 0)
        return np.asarray(skin + (ball - skin) * opening)

    def with_lashes(self, grey: Array) -> Array:
        roll, lowered = self._roll, self._shut**2
        weight = roll(0.6, 2.4) * (1 + lowered * roll(-0.2, 0.6)) * (1 + roll(-0.2, 0.45) * self._along.clip(-1, 1))
        weight = weight * (0.45 + 0.55 * self._arc)
        line = _bell(self._above - 0.6 * weight * (1 - lowered), weight) * self._span
        grey = grey * (1 - np.minimum(roll(0.4, 1.4) * line, roll(0.7, 0.96)))
        if self._chance(0.25):  # the lower lid's rim catches the light, also when the lids meet
            rim = _bell(self._below - roll(0.9, 1.8), roll(0.5, 0.9))
            grey = grey + roll(0, 0.4) * rim * self._arc
            grey = grey * (1 - roll(0, 0.55) * _bell(self._below - roll(2.2, 3.3), roll(0.6, 1.2)) * self._span)
        else:
            grey = grey * (1 - roll(0, 0.6) * (1 - lowered) * _bell(self._below - 1, roll(0.5, 1.5)) * self._span)
        if self._chance(0.6):
            hanging = not self._chance(0.4 * self._squeeze) and self.gap < 2.5 and self._shut > 0.5
            out = -self._above if hanging else self._above
            strands = self._stripes(64 + (self._x - out * (roll(0, 0.6) + 0.6 * self._along)) / roll(0.9, 1.6))
            length = roll(1.5, 7 if hanging else 4.5) * (0.4 + 0.6 * self._arc) * (0.6 + 0.4 * strands)
            lashes = _inside(out) * _bell(out, length) * self._span * (0.35 + 0.65 * strands)
            grey = grey * (1 - np.minimum(roll(0.3, 1.3) * lashes, 0.9))
        return np.asarray(grey)

    def with_backdrop(self, grey: Array) -> Array:
        """The far eye of a turned head lies at the edge of the face, in a notch between brow and cheek."""
        if not self._is_turned:
            return grey
        roll = self._roll
        notch = roll(0, 14) * (1 - _bell(_Y - roll(-4, 3), roll(5, 10)))
        edge = self._half_width * roll(0.7, 2) + notch + roll(-0.4, 0.4) * _Y
        nose = 1 - roll(-0.3, 0.4) * _bell(self._x + self._half_width * roll(1, 1.8) - roll(0, 1) * _Y, roll(4, 12))
        return np.asarray(grey * nose + (roll(0.15, 2) - grey * nose) * _inside((self._x - edge) / 2))


def _eye(rng: np.random.Generator) -> list[EyeFrame]:
    seed, ahead, aside = int(rng.integers(2**32)), (rng.normal(0, 0.35), 0.0), (rng.uniform(-1, 1), rng.normal(0, 0.2))

    def frame(shut: float = 0, squeeze: float = 0, gaze: tuple[float, float] = ahead) -> EyeFrame:
        drawing = _Drawing(seed, shut, squeeze, gaze)
        grey = drawing.with_backdrop(drawing.with_lashes(drawing.with_eyeball(drawing.skin())))
        return ((130 * grey).clip(0, 255), drawing.gap, drawing.unshut_gap, squeeze, 1, 0, np.nan)

    frames = {
        Act.REST: frame(),
        Act.THIRD_SHUT: frame(rng.uniform(0.15, 0.5)),
        Act.MOSTLY_SHUT: frame(rng.uniform(0.5, 0.85)),
        Act.SHUT: frame(1),
        Act.LEFT_WINK: frame(1, rng.uniform(0.2, 1.2)),
        Act.RIGHT_WINK: frame(sometimes(rng, 0.5, 0, 0.5), rng.uniform(0, 0.6)),
        Act.LAUGH: frame(0, rng.uniform(0.3, 1.2)),
        Act.LOOK_DOWN: frame(gaze=(aside[0] / 2, rng.uniform(0.3, 1))),
        Act.GLANCE: frame(gaze=(rng.uniform(-1, 1), rng.uniform(-0.6, 0.1))),
        Act.TURNED: frame(gaze=aside),
        Act.TURNED_SHUT: frame(1, sometimes(rng, 0.4, 0.2, 1.2), aside),
        Act.TURNED_HALF_SHUT: frame(rng.uniform(0.25, 0.8), gaze=aside),
    }
    return [frames.get(act, frames[Act.REST]) for act in Act]


def sketched_takes(seed: int) -> Array:
    """One shard, as `rendered_takes` gives it. The two eyes of a take have nothing in common."""
    rng = np.random.default_rng([3, seed])
    return np.array([[_eye(rng), _eye(rng)] for _ in range(TAKES_PER_SHARD)], EYE_FRAME)
