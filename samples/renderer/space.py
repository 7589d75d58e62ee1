"""The world's axes, in metres: x east, y north, z up, from the middle of the table's top.

A bearing is clockwise from north, so it grows toward the right of any picture.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Pixels = NDArray[np.uint8]

UP = np.array([0.0, 0.0, 1.0])


def heading(bearing_deg: ArrayLike, elevation_deg: ArrayLike = 0.0) -> Floats:
    """Unit vectors, along a new last axis."""
    bearing, elevation = np.broadcast_arrays(np.radians(bearing_deg), np.radians(elevation_deg))
    level = np.cos(elevation)
    return np.stack([np.sin(bearing) * level, np.cos(bearing) * level, np.sin(elevation)], axis=-1)


def angles_of(direction: Floats) -> tuple[Floats, Floats]:
    """Bearing and elevation in degrees: the inverse of `heading`."""
    east, north, up = np.moveaxis(direction, -1, 0)
    return np.degrees(np.arctan2(east, north)), np.degrees(np.arctan2(up, np.hypot(east, north)))


def shortest_turn(turn_deg: ArrayLike) -> Floats:
    """The same turn, between -180 and 180 degrees."""
    return (np.asarray(turn_deg, dtype=np.float64) + 180) % 360 - 180


def view_axes(direction: Floats) -> Floats:
    """Right, up and forward, as rows, for someone upright who looks along `direction`."""
    bearing, elevation = angles_of(direction)
    return np.stack([heading(bearing + 90), heading(bearing, elevation + 90), heading(bearing, elevation)])
