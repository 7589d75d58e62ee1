"""What a head is doing in one frame, and how it is lit."""

from dataclasses import dataclass

import numpy as np

Colour = tuple[float, float, float]
"""Red, green and blue from 0 to 1, as a screen shows them."""


@dataclass(frozen=True)
class Pose:
    """Angles are relative to the line from the head to the lens; left and right are the person's own.

    Positive yaw is toward the picture's right, positive pitch is up, and positive roll is clockwise in the picture.
    The other fields run from 0 to 1.
    """

    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    roll_deg: float = 0.0
    iris_yaw_deg: float = 0.0
    iris_pitch_deg: float = 0.0  # the lids follow it, as real ones do
    shut_left: float = 0.0  # at 1 the lids meet, whatever the face and the rest of the pose
    shut_right: float = 0.0
    squeeze_left: float = 0.0  # cheek up, brow down, crow's feet; alone it narrows the eye by a third
    squeeze_right: float = 0.0
    smile: float = 0.0
    jaw: float = 0.0
    brows: float = 0.0
    pucker: float = 0.0
    hand_left: float = 0.0  # the hand comes up from below, and covers the eye from about 0.85
    hand_right: float = 0.0


@dataclass(frozen=True)
class Light:
    """One lamp that casts shadows, a fill from the other side, and the room's glow. Angles are as in `Pose`."""

    yaw_deg: float = -25.0
    pitch_deg: float = 30.0
    key: float = 0.7
    fill: float = 0.2
    ambient: float = 0.35
    tint: Colour = (1.0, 0.98, 0.95)
    softness: float = 0.7
    glare: float = 0.1  # how strongly glasses reflect the lamp


def random_light(rng: np.random.Generator) -> Light:
    """Soft living-room light."""
    warmth = rng.uniform(0, 0.07)
    return Light(
        yaw_deg=rng.uniform(-40, 40),
        pitch_deg=rng.uniform(15, 38),
        key=rng.uniform(0.6, 0.8),
        fill=rng.uniform(0.15, 0.28),
        ambient=rng.uniform(0.3, 0.4),
        tint=(1.0, 1 - 0.45 * warmth, 1 - warmth),
        softness=rng.uniform(0.6, 1),
    )
