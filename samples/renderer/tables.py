"""Tables, and the seats round them in clockwise order."""

from dataclasses import dataclass

import numpy as np

from samples.renderer.space import Floats, heading

EYE_HEIGHT_M = 0.31
EYES_BEHIND_EDGE_M = 0.14


@dataclass(frozen=True)
class Chair:
    """Where a player's eyes rest, and the bearing that their body faces."""

    x: float
    y: float
    facing_deg: float

    @property
    def eyes(self) -> Floats:
        return np.array([self.x, self.y, EYE_HEIGHT_M])

    def on_table(self, inward_m: float) -> Floats:
        """The spot on the table's top that far before the player."""
        return np.add((self.x, self.y, 0.0), heading(self.facing_deg) * inward_m)


@dataclass(frozen=True)
class Table:
    """A rectangle with rounded corners, which is a circle when they are fully rounded."""

    half_length_m: float
    half_width_m: float
    corner_m: float
    seats: tuple[Chair, ...]

    def inside_m(self, x: Floats, y: Floats) -> Floats:
        """How far each point is from the edge: positive on the table."""
        over_x = np.abs(x) - self.half_length_m + self.corner_m
        over_y = np.abs(y) - self.half_width_m + self.corner_m
        from_core = np.hypot(np.maximum(over_x, 0), np.maximum(over_y, 0)) + np.minimum(np.maximum(over_x, over_y), 0)
        inside: Floats = self.corner_m - from_core
        return inside


def round_table(players: int, radius_m: float = 0.54) -> Table:
    """Evenly spaced seats, none on a panorama's seam."""
    return _circle(radius_m, (np.arange(players) + 0.5) * 360 / players)


def horseshoe(players: int, radius_m: float = 0.6, arc_deg: float = 150) -> Table:
    """Seats on the north side of a round table, to leave the south side to a camera."""
    return _circle(radius_m, np.linspace(-arc_deg / 2, arc_deg / 2, players))


def oblong_table(per_side: int, length_m: float, width_m: float, at_ends: bool = False) -> Table:
    """Seats along the north side, then the south side, and with `at_ends` one at each end."""
    along = ((np.arange(per_side) + 0.5) / per_side - 0.5) * length_m
    side_m, end_m = width_m / 2 + EYES_BEHIND_EDGE_M, length_m / 2 + EYES_BEHIND_EDGE_M
    half = [(x, side_m) for x in along] + [(end_m, 0)] * at_ends
    places = [*half, *((-x, -y) for x, y in half)]
    return Table(length_m / 2, width_m / 2, 0.1, tuple(_facing_the_middle(x, y) for x, y in places))


def _circle(radius_m: float, bearings_deg: Floats) -> Table:
    places = heading(bearings_deg) * (radius_m + EYES_BEHIND_EDGE_M)
    return Table(radius_m, radius_m, radius_m, tuple(_facing_the_middle(x, y) for x, y, _ in places))


def _facing_the_middle(x: float, y: float) -> Chair:
    return Chair(x, y, float(np.degrees(np.arctan2(x, y))) + 180)
