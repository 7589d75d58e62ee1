"""Smooth curves over a scene's frames, from which all movement is built."""

from collections.abc import Sequence

import numpy as np

from samples.renderer.space import Floats


def ease(times_s: Floats, start_s: float, length_s: float) -> Floats:
    """Rises from 0 to 1, gently at both ends."""
    part = np.clip((times_s - start_s) / length_s, 0, 1)
    return np.asarray(part * part * (3 - 2 * part))


def pulse(times_s: Floats, start_s: float, end_s: float, rise_s: float, fall_s: float) -> Floats:
    """Rises from 0 at the start, holds at 1, and is back at 0 by the end."""
    return np.minimum(ease(times_s, start_s, rise_s), 1 - ease(times_s, end_s - fall_s, fall_s))


def follow(times_s: Floats, goals: Sequence[tuple[float, float, Floats]]) -> Floats:
    """Moves to each goal (start, time taken, vector) in turn, having begun at the first. One row a frame."""
    path = np.tile(goals[0][2], (len(times_s), 1))
    for start_s, length_s, goal in goals[1:]:
        part = ease(times_s, start_s, length_s)[:, None]
        path = path * (1 - part) + goal * part
    return path


def drift(times_s: Floats, rng: np.random.Generator) -> Floats:
    """Wanders between about -1 and 1, as a body does that is trying to keep still."""
    waves = [np.sin(2 * np.pi * (rng.uniform(0.8, 1.2) * hz * times_s + rng.random())) for hz in (0.11, 0.27, 0.6)]
    wander: Floats = np.array([0.55, 0.35, 0.15]) @ waves
    return wander
