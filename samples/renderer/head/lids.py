"""Moves the lids to an exact opening on any face.

The stock blink target leaves some faces ajar, drives the lids of others through each other, and always sags. Here
the rim of the lids is put where it should be, and the skin round it follows like a membrane.
"""

from dataclasses import dataclass

import numpy as np

from samples.renderer.head.surface import Array, edges

USUAL_GAP_M = 0.0098
_USUAL_EYEBALL_M = 0.015
_SKIN_REACH_M = 0.026


def _edge_loop(quads: Array, first: int, second: int) -> Array:
    loop = [first, second]
    while loop[-1] != first:
        around = quads[(quads == loop[-1]).any(axis=1)]
        beyond = around[~(around == loop[-2]).any(axis=1)]
        loop.append(int((set(beyond[0]) & set(beyond[1]) - {loop[-1]}).pop()))
    return np.array(loop[:-1])


def _membrane(points: Array, quads: Array, held: Array, free: Array) -> Array:
    """How far each free point follows each held one, while all other points stay."""
    pairs = edges(quads[np.isin(quads, free).any(axis=1)])
    start, end = pairs[np.isin(pairs[:, 0], free)].T
    stiffness = np.zeros((len(free), len(points)))
    stiffness[np.searchsorted(free, start), end] = np.linalg.norm(points[start] - points[end], axis=1) ** -1.3
    return np.linalg.solve(np.diag(stiffness.sum(axis=1)) - stiffness[:, free], stiffness[:, held])


@dataclass(frozen=True)
class LidPose:
    opening: float = 1.0
    shut: float = 0.0
    lift: float = 0.0  # the share of the opening that the lower lid takes, pushed up by the cheek
    meeting: float = 0.1  # where in what remains the lids meet: 0 at the lower lid, 1 at the upper
    gaze_pitch_deg: float = 0.0


@dataclass(frozen=True)
class Eye:
    """One posed eye. Each rim runs from the nose to the temple."""

    centre: Array
    radius_m: float
    upper_rim: Array
    lower_rim: Array
    gap_m: float
    unshut_gap_m: float  # the gap in the same pose, had the person not shut the eye


class Lids:
    """The lids of one eye of the mesh. `side` is 1 for the left eye and -1 for the right."""

    def __init__(self, points: Array, quads: Array, ball: Array, side: int) -> None:
        self._ball, self._side = ball, side
        offsets = (points - points[ball].mean(axis=0)) * (side, 1, 1)
        skin = np.unique(quads)
        on_upper_rim = [(0.0003, 0.0047, 0.0159), (0.0041, 0.0047, 0.0153)]
        first, second = (int(skin[np.linalg.norm(offsets[skin] - at, axis=1).argmin()]) for at in on_upper_rim)
        rim = _edge_loop(quads, first, second)
        self._rim = np.roll(rim, -offsets[rim, 0].argmin())
        temple = int(offsets[self._rim, 0].argmax())
        self._upper, self._lower = np.arange(temple + 1), -np.arange(len(rim) - temple + 1)
        near = skin[np.linalg.norm(offsets[skin] - (0, 0, 0.004), axis=1) < _SKIN_REACH_M]
        self._skin = np.setdiff1d(near, rim)
        self._follow = _membrane(points, quads, self._rim, self._skin)
        pairs = edges(quads)
        beside = np.setdiff1d(pairs[np.isin(pairs[:, 0], rim), 1], rim)
        self.lining = self._behind(pairs, int(beside[np.linalg.norm(offsets[beside], axis=1).argmin()]))
        self._outside = np.setdiff1d(near, self.lining)

    def _behind(self, pairs: Array, start: int) -> Array:
        """The points of the socket: those that cannot be reached from the face without crossing the rim."""
        found = np.array([start])
        while len(more := np.setdiff1d(pairs[np.isin(pairs[:, 0], found), 1], np.append(found, self._rim))):
            found = np.append(found, more)
        return found

    def place(self, points: Array, rest: Array, pose: LidPose) -> Eye:
        """Moves the lids of `points` in place. `rest` is the same face with no expression."""
        centre = rest[self._ball].mean(axis=0)
        rim = rest[self._rim] - centre
        radius_m = min(
            float(np.linalg.norm(rest[self._ball] - centre, axis=1).mean()),
            float(np.linalg.norm(rim, axis=1).min()),
        )
        across = rim[:, 0] * self._side
        top, bottom = (np.interp(across, across[lid], rim[lid, 1]) for lid in (self._upper, self._lower))
        profile = (top - bottom) / (top - bottom).max()
        gap_m = USUAL_GAP_M * pose.opening * (radius_m / _USUAL_EYEBALL_M) ** 0.5
        bottom = bottom + 0.3 * (top - bottom - profile * gap_m) + profile * 0.00004 * pose.gaze_pitch_deg
        gap_m *= float(np.clip(1 + 0.014 * pose.gaze_pitch_deg, 0.3, 1.15))
        bottom += profile * gap_m * pose.lift
        unshut_gap_m = gap_m * (1 - pose.lift)
        bottom += profile * unshut_gap_m * pose.meeting * pose.shut
        gap_m = unshut_gap_m * (1 - pose.shut)

        rim[self._lower, 1] = bottom[self._lower]
        # A little overlap, so that no sliver of the eyeball shows between shut lids.
        rim[self._upper, 1] = (bottom + profile * (gap_m - 0.0003 * pose.shut**4))[self._upper]
        points[self._skin] += self._follow @ (rim + centre - points[self._rim])
        points[self._rim] = rim + centre
        self._drape(points, centre, radius_m + 0.0008)
        rim = points[self._rim]
        return Eye(centre, radius_m, rim[self._upper], rim[self._lower], gap_m, unshut_gap_m)

    def _drape(self, points: Array, centre: Array, radius_m: float) -> None:
        """Brings skin that sank into the eyeball forward, to lie over it."""
        x, y, z = (points[self._outside] - centre).T
        points[self._outside, 2] = centre[2] + np.maximum(z, np.sqrt(np.maximum(radius_m**2 - x * x - y * y, 0)))
