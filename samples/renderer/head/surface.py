"""Small tools for meshes of quads."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def smoothstep(start: float, end: float, value: ArrayLike) -> Array:
    """Eases from 0 at `start` to 1 at `end`, which may be the lower of the two."""
    share = np.clip((np.asarray(value) - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-24)[..., None])


def rotation(yaw_deg: float, pitch_deg: float, roll_deg: float = 0.0) -> Array:
    """Turns +z toward the picture's right (yaw) and up (pitch); roll is clockwise."""
    angles = np.radians([yaw_deg, pitch_deg, roll_deg])
    (cy, cp, cr), (sy, sp, sr) = np.cos(angles), np.sin(angles)
    yaw = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    pitch = np.array([[1, 0, 0], [0, cp, sp], [0, -sp, cp]])
    roll = np.array([[cr, sr, 0], [-sr, cr, 0], [0, 0, 1]])
    return np.asarray(yaw @ pitch @ roll)


def point_normals(points: Array, quads: Array) -> Array:
    a, b, c, d = points.take(quads.T, axis=0)
    of_quads = np.cross(c - a, d - b)
    sums = [np.bincount(quads.ravel(), np.repeat(axis, 4), len(points)) for axis in of_quads.T]
    return unit(np.stack(sums, axis=1))


def edges(quads: Array) -> Array:
    """Every edge, once in each direction."""
    pairs = np.stack([quads, np.roll(quads, 1, axis=1)], axis=-1).reshape(-1, 2)
    return np.asarray(np.unique(np.concatenate([pairs, pairs[:, ::-1]]), axis=0))


def triangles(quads: Array) -> Array:
    return quads[:, [0, 1, 2, 0, 2, 3]].astype(np.int32)


def grid_quads(rows: int, columns: int) -> Array:
    index = np.arange(rows * columns).reshape(rows, columns)
    return np.dstack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]]).reshape(-1, 4)


@dataclass(frozen=True)
class Surface:
    """A mesh, and for each point four numbers whose meaning is up to its shader."""

    points: Array
    quads: Array
    paint: Array

    @staticmethod
    def grid(points: Array, *paint: ArrayLike) -> "Surface":
        """From points in rows and columns; each of `paint` is broadcast over them."""
        rows, columns = points.shape[:2]
        values = np.zeros((rows, columns, 4))
        for channel, value in enumerate(paint):
            values[..., channel] = value
        return Surface(points.reshape(-1, 3), grid_quads(rows, columns), values.reshape(-1, 4))

    @staticmethod
    def join(parts: "list[Surface]") -> "Surface":
        starts = np.cumsum([0] + [len(part.points) for part in parts[:-1]])
        return Surface(
            np.concatenate([part.points for part in parts]),
            np.concatenate([part.quads + start for part, start in zip(parts, starts, strict=True)]),
            np.concatenate([part.paint for part in parts]),
        )


def sphere(rows: int, columns: int) -> Array:
    """A grid of unit vectors whose first row is the pole at +z."""
    down, around = np.meshgrid(np.linspace(0, np.pi, rows), np.linspace(0, 2 * np.pi, columns), indexing="ij")
    return np.stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)], axis=-1)
