"""Turns an actor's glances and expressions into the pose that one camera sees in each frame."""

import numpy as np

from samples.renderer.actor import Actor, LookAt
from samples.renderer.curves import drift, follow
from samples.renderer.head import Pose
from samples.renderer.space import Floats, angles_of, heading, shortest_turn, view_axes

SACCADE_S = 0.07
WIDEST_IRIS_DEG = 34  # Beyond this the head turns, whatever the person's habit.
RESTING_SMILE = 0.3
# Poses are rounded to these steps, too fine to see, so that a drawing serves for many frames.
ANGLE_STEP_DEG, SHAPE_STEP = 0.5, 0.05


class Performance:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        times_s, rng = actor.times_s, actor.rng
        eye_goals, head_goals = [], []
        for glance in sorted(actor.glances, key=lambda glance: glance.start_s):
            gaze, head = self._aim(glance)
            eye_goals.append((glance.start_s, SACCADE_S, gaze))
            head_goals.append((glance.start_s, rng.uniform(0.35, 0.5), np.append(head, rng.normal(0, 2.5))))
        self._gaze_deg = follow(times_s, eye_goals)  # Turn from the body, and elevation.
        self._head_deg = follow(times_s, head_goals)  # The same, and roll.
        self._head_deg[:, 1] += actor.nod_deg
        # The sway is too small to change the view of the head, so it only moves the finished drawing.
        self.sway_m = np.stack([0.006 * drift(times_s, rng), 0.003 * drift(times_s, rng)], axis=-1)
        self.sway_deg = 0.9 * drift(times_s, rng)

    def pose(self, frame: int, lens: Floats) -> Pose:
        """Angles are from the line to the lens, as the renderer of heads wants them."""
        actor = self.actor
        axes = view_axes(actor.position[frame] - lens)
        body_deg = actor.seat.facing_deg + actor.turn_deg[frame]
        yaw, pitch = _as_seen(heading(body_deg + self._head_deg[frame, 0], self._head_deg[frame, 1]), axes)
        gaze_yaw, gaze_pitch = _as_seen(heading(body_deg + self._gaze_deg[frame, 0], self._gaze_deg[frame, 1]), axes)
        angles = {
            "yaw_deg": yaw,
            "pitch_deg": pitch,
            "roll_deg": self._head_deg[frame, 2],
            "iris_yaw_deg": np.clip(shortest_turn(gaze_yaw - yaw), -WIDEST_IRIS_DEG, WIDEST_IRIS_DEG),
            "iris_pitch_deg": np.clip(gaze_pitch - pitch, -25, 20),
        }
        shapes = {part: curve[frame] for part, curve in actor.face.items()}
        shapes["smile"] = max(shapes.get("smile", 0), RESTING_SMILE * (1 - shapes.get("pucker", 0)))
        return Pose(
            **{name: round(angle / ANGLE_STEP_DEG) * ANGLE_STEP_DEG for name, angle in angles.items()},
            **{name: round(amount / SHAPE_STEP) * SHAPE_STEP for name, amount in shapes.items()},
        )

    def _aim(self, glance: LookAt) -> tuple[Floats, Floats]:
        """The turn and elevation of the gaze, and the head's part of them."""
        if glance.point is None:
            return np.zeros(2), np.zeros(2)
        actor = self.actor
        settled = min(int(np.searchsorted(actor.times_s, glance.start_s + 0.7)), len(actor.times_s) - 1)
        bearing, elevation = angles_of(glance.point - actor.position[settled])
        turn = float(shortest_turn(bearing - actor.seat.facing_deg))
        head_turn = np.clip(turn * glance.head_share, turn - WIDEST_IRIS_DEG, turn + WIDEST_IRIS_DEG)
        return np.array([turn, elevation]), np.array([head_turn, elevation * glance.head_share])


def _as_seen(direction: Floats, axes: Floats) -> tuple[float, float]:
    right, up, away = axes @ direction
    return float(np.degrees(np.arctan2(right, -away))), float(np.degrees(np.arcsin(up)))
