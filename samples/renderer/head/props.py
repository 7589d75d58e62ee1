"""Things that get in front of an eye: glasses and a hand."""

from functools import cache

import numpy as np

from samples.renderer.head import assets
from samples.renderer.head.look import Look
from samples.renderer.head.surface import Array, Surface, rotation, smoothstep, unit


def _tube(path: Array, radius_m: float) -> Surface:
    ahead = unit(np.gradient(path, axis=0))
    across = unit(np.cross(ahead, (0.3, 0.1, 1)))
    angle = np.linspace(0, 2 * np.pi, 5)[None, :, None]
    ring = np.cos(angle) * across[:, None] + np.sin(angle) * np.cross(across, ahead)[:, None]
    return Surface.grid(path[:, None] + radius_m * ring)


def glasses(look: Look, eye_centre: Array) -> tuple[Surface, Surface]:
    """The frame and the lenses, for a head whose left eye is at `eye_centre`. A lens's paint is the place on it."""
    rng = np.random.default_rng(look.seed)
    half_width, half_height = eye_centre[0] - 0.006, rng.uniform(0.014, 0.021)
    squareness, wire_m = rng.uniform(0.5, 0.95), rng.uniform(0.0007, 0.0023)
    centre = eye_centre + np.array([0.002, rng.uniform(-0.006, -0.001), 0.031])
    angle = np.linspace(0, 2 * np.pi, 25)
    outline = np.column_stack([np.cos(angle), np.sin(angle)])
    outline = np.sign(outline) * abs(outline) ** squareness
    across, up = (outline * (half_width, half_height)).T
    rim = centre + np.column_stack([across + 0.12 * up * (across > 0), up, 0.1 * up - 0.13 * across])
    hinge, inner = rim[1], rim[11]
    arm = np.array([hinge, hinge + np.array([0.009, 0, -0.006]), (0.077, 0.006, 0.04), (0.078, 0.002, -0.005)])
    bridge = np.array([inner, inner * (0.5, 1, 1) + (0, 0.002, 0.001), inner * (0, 1, 1) + (0, 0.0025, 0.002)])
    frames, lenses = [], []
    for mirror in ((1, 1, 1), (-1, 1, 1)):
        frames += [_tube(path * mirror, wire_m) for path in (rim, arm, bridge)]
        disc = np.stack([np.broadcast_to(centre, rim.shape), rim]) * mirror
        lenses.append(Surface.grid(disc, np.outer((0, mirror[0]), outline[:, 0]), np.outer((0, 1), outline[:, 1])))
    return Surface.join(frames), Surface.join(lenses)


@cache
def _left_hand() -> Surface:
    """Hand and forearm, fingers up and together, with the middle of the palm at the origin and facing -z."""
    mesh = assets.base_mesh()
    wrist, knuckle = mesh.centre("joint-l-hand"), mesh.centre("joint-l-finger-3-1")
    up = unit(mesh.centre("joint-l-finger-3-3") - wrist)
    back = unit(np.cross(mesh.centre("joint-l-finger-2-1") - mesh.centre("joint-l-finger-5-1"), up))
    back *= np.sign(back[1])
    quads = mesh.quads["body"]
    quads = quads[mesh.points[quads, 0].min(axis=1) > mesh.centre("joint-l-elbow")[0]]
    kept, quads = np.unique(quads, return_inverse=True)
    points = (mesh.points[kept] - knuckle) @ np.array([np.cross(up, back), up, back]).T
    points[:, 0] *= 1 - 0.36 * smoothstep(-0.01, 0.08, points[:, 1])
    points[:, 2] = np.where(points[:, 2] < 0, 0.02 * np.tanh(points[:, 2] / 0.02), points[:, 2])
    # The figure's wrist is bent; straighten it so that the forearm hangs below the hand.
    arm = points[:, 1] < -0.1
    for axis in (0, 2):
        slope = np.polyfit(points[arm, 1], points[arm, axis], 1)[0]
        points[arm, axis] -= slope * (points[arm, 1] + 0.1)
    points[arm, 1] = -0.1 + 2.2 * (points[arm, 1] + 0.1)
    return Surface(points, quads.reshape(-1, 4), np.zeros((len(points), 4)))


def hand(eye_centre: Array, raised: float) -> Surface:
    """A hand on its way up to the eye at `eye_centre`."""
    left, side = _left_hand(), np.sign(eye_centre[0])
    place = np.array([abs(eye_centre[0]) + 0.014, 0.008, eye_centre[2] + 0.04])
    place += (1 - raised) * np.array([0.06, -0.42, 0.1])
    points = (left.points @ rotation(20, 0, -10).T + place) * (side, 1, 1)
    return Surface(points, left.quads[:, :: int(side)], left.paint)
