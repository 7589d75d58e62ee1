"""Hair as one ridged shell over the skull, and lashes as ribbons on the lids. A texture of strands frays both."""

from dataclasses import dataclass

import cv2
import numpy as np

from samples.renderer.head.lids import Eye
from samples.renderer.head.look import HairStyle, Look
from samples.renderer.head.surface import Array, Surface, rotation, smoothstep, sphere, unit

_SKULL_CENTRE = np.array([0, 0.02, 0.01])
_AROUND_DEG = np.linspace(-180, 180, 73)  # 0 is the middle of the forehead
_ROWS = 16


@dataclass(frozen=True)
class _Cut:
    """`ends_deg` is how far from the crown the hair reaches at each angle of `_ENDS_AT_DEG`. Past 100 it hangs."""

    ends_deg: tuple[float, ...]
    volume_m: float
    ridges_m: float
    parting_deg: float = 0.0


_ENDS_AT_DEG = (0, 25, 42, 58, 72, 84, 104, 125, 180)
_SHORT = (66, 65, 66, 86, 112, 100, 100, 132, 142)
_CUTS: dict[HairStyle, _Cut] = {
    "crop": _Cut(_SHORT, 0.005, 0.0006),
    "swept": _Cut(_SHORT, 0.017, 0.002, 7),
    "curls": _Cut((64, 64, 68, 88, 110, 104, 106, 132, 142), 0.028, 0.004),
    "bob": _Cut((58, 68, 84, 160, 175, 176, 176, 176, 176), 0.015, 0.0015, 9),
    "long": _Cut((56, 68, 84, 150, 225, 235, 235, 235, 235), 0.014, 0.002, 7),
    "bun": _Cut((60, 63, 72, 90, 106, 100, 102, 130, 138), 0.008, 0.0008),
}


def strand_map() -> Array:
    """Noise drawn out along its columns, from 0 to 255."""
    rng = np.random.default_rng(0)
    layers = [cv2.resize(rng.normal(size=grain), (512, 64)) for grain in ((3, 60), (5, 180), (6, 512))]
    return np.asarray(np.clip(128 + 42 * np.sum(layers, axis=0), 0, 255), np.uint8)


def hair(look: Look, skull: Array) -> Surface | None:
    """Paint: the place on the strand map (two numbers), how solid the hair is, and how much light reaches it."""
    if look.hair_style == "bald":
        return None
    cut, rng = _CUTS[look.hair_style], np.random.default_rng(look.seed)
    ends = np.interp(abs(_AROUND_DEG), _ENDS_AT_DEG, cut.ends_deg)
    ends += cut.parting_deg * rng.choice([-1, 1]) * np.sin(_AROUND_DEG / 16) * (abs(_AROUND_DEG) < 50)
    if look.fringe:
        ends = np.maximum(ends, 68 + 42 * look.fringe + rng.normal(0, 5 * look.fringe**2, len(ends)))
    along = np.linspace(0, 1, _ROWS)[:, None] ** 0.8
    down_deg = along * ends
    down, around = np.radians(np.minimum(down_deg, np.where(ends > 145, 100, 145))), np.radians(_AROUND_DEG)
    outward = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], axis=-1)

    offsets = (skull - _SKULL_CENTRE).astype(np.float32)
    nearness = np.exp(np.maximum(90 * (outward.astype(np.float32) @ unit(offsets).T - 1), -40))
    radius = nearness @ np.linalg.norm(offsets, axis=1) / nearness.sum(axis=-1)
    hanging = smoothstep(110, 160, ends) * (max(cut.ends_deg) > 145)
    taper = np.maximum(smoothstep(0, 26, ends - down_deg) ** 0.6, np.maximum(0.8 * hanging, 0.5 * look.fringe))
    ridges = cv2.resize(rng.normal(size=(_ROWS if look.hair_style == "curls" else 3, len(ends))), radius.shape[::-1])
    ridges[:, -1] = ridges[:, 0]
    fullness = cut.volume_m * (0.65 + 0.35 * np.cos(down)) + cut.ridges_m * ridges * np.minimum(4 * along, 1)
    points = _SKULL_CENTRE + outward * (radius + 0.003 + fullness * taper)[..., None]
    fall_m = np.radians(down_deg - np.degrees(down)) * 0.085
    points[..., 1] -= fall_m
    points[..., ::2] *= (1 + 0.9 * fall_m - 0.14 * hanging * along**8)[..., None]

    solid = np.minimum((ends - down_deg) / (9 + 14 * hanging + 14 * look.fringe), 2)
    curl = 0.03 * rng.normal(size=radius.shape) if look.hair_style == "curls" else 0.004 * np.sin(down_deg / 14)
    shell = Surface.grid(points, _AROUND_DEG / 120 + curl, along, solid, 0.9 + 0.09 * ridges)
    if look.hair_style != "bun":
        return shell
    ball = sphere(8, 15) @ rotation(180, 50).T * 0.042 + (0, 0.112, -0.06)
    return Surface.join([shell, Surface.grid(ball, np.linspace(0, 1, 15), np.linspace(0, 1, 8)[:, None], 2, 0.9)])


def lashes(eye: Eye, look: Look) -> Surface:
    """Painted like hair. The upper ones point forward and curl up on an open eye, and lie down on a shut one."""
    droop = 1 - min(eye.gap_m / 0.009, 1)
    ribbons = []
    for rim, length_m, rise, curl, density in (
        (
            eye.upper_rim,
            0.003 + 0.007 * look.lashes,
            0.1 - (0.6 + 0.5 * look.lashes) * droop,
            0.45,
            min(0.55 + 0.6 * look.lashes, 1.1),
        ),
        (eye.lower_rim, 0.0015 + 0.002 * look.lashes, -0.6, -0.4, 0.2 + 0.3 * look.lashes),
    ):
        across = abs(rim[:, 0] - rim[0, 0]) / abs(rim[-1, 0] - rim[0, 0])
        out = unit((rim - eye.centre) * (0.8, 0, 1))
        reach = (length_m * np.interp(across, (0.05, 0.35, 0.8, 1), (0, 0.75, 1, 0.75)))[:, None]
        along = np.linspace(0, 1, 3)[:, None, None]
        points = rim + 0.0004 * out + reach * along * (out + np.array([0, 1, 0]) * (rise + curl * along))
        ribbons.append(Surface.grid(points, 0.45 * across, 0.3, density * (1 - 0.8 * along[..., 0]), 1))
    return Surface.join(ribbons)
