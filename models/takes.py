"""Renders takes: one face, in one light, going through what an eye does at a table.

A take holds a frame for each `Act`. Pairs of them teach the eye model.
"""

import math
from dataclasses import replace
from enum import IntEnum
from functools import cache

import cv2
import numpy as np

from models.people import any_light, any_look, plain_look, sometimes
from samples.renderer.head import HeadRenderer, Light, Look, Pose
from samples.renderer.head.renderer import CloseUp
from samples.renderer.head.surface import Array, rotation
from winkcam.capture.frame import Image
from winkcam.vision.faces.eye_patch import cut, patch_to_image
from winkcam.vision.faces.landmarks import LANDMARKS, LEFT_EYE, RIGHT_EYE
from winkcam.vision.faces.mesh import FaceMesh, Points, Region

TAKES_PER_SHARD = 50
AROUND_PX, AROUND_ZOOM = 104, 1.25
"""The square that is kept round each eye, with room to shift and turn a patch. It is finer, as it gets resampled."""
_IN_PATCH_PX = (25, 17)
_TAKES_PER_LOOK = 2
_CLOSE_UP_PX, _CLOSE_UP_SPAN_M = 224, 0.2


class Act(IntEnum):
    REST = 0
    THIRD_SHUT = 1
    MOSTLY_SHUT = 2
    SHUT = 3
    LEFT_WINK = 4
    RIGHT_WINK = 5
    LAUGH = 6
    LOOK_DOWN = 7
    GLANCE = 8
    TURNED = 9
    TURNED_SHUT = 10
    TURNED_HALF_SHUT = 11
    COVERED = 12


EYE_FRAME = np.dtype(
    [
        ("around", np.uint8, (AROUND_PX, AROUND_PX)),
        ("gap_mm", np.float32),
        ("unshut_gap_mm", np.float32),  # had the eye not been shut: a laugh or a look down narrows this too
        ("squeeze", np.float32),
        ("seen", np.float32),
        ("turn_deg", np.float32),  # of the head; positive takes this eye away from the lens
        ("iris_deg", np.float32),  # toward the temple
    ]
)
EyeFrame = tuple[Array, float, float, float, float, float, float]
"""The fields of `EYE_FRAME`."""


def around_to_image(points: Array) -> Array:
    """For the left and the right eye, the matrix that takes the pixels of `around` to the picture's."""
    to_image = patch_to_image(points, (0, 0))
    to_image[..., :2] /= AROUND_ZOOM
    to_image[..., 2] -= to_image[..., :2].sum(axis=2) * (AROUND_PX - 1) / 2
    return to_image


def _resting_pose(rng: np.random.Generator) -> Pose:
    side = rng.choice([-1, 1])
    yaw_deg = side * rng.triangular(15, 44, 70) if rng.random() < 0.5 else rng.normal(0, 16)
    from_below, lowered = rng.random() < 0.33, rng.random() < 0.14
    return Pose(
        yaw_deg=yaw_deg,
        pitch_deg=rng.uniform(14, 46) if from_below else rng.uniform(-28, -5) if lowered else rng.normal(0, 10),
        roll_deg=rng.normal(0, 6),
        iris_yaw_deg=float(np.clip(rng.normal(0.35 * yaw_deg, 19), -56, 56)),
        iris_pitch_deg=rng.uniform(-24, 5) if lowered else rng.normal(0, 7),
        smile=sometimes(rng, 0.45, 0, 0.9),
        jaw=sometimes(rng, 0.3, 0, 0.6),
        brows=sometimes(rng, 0.2, -0.4, 0.8),
    )


def _lids(pose: Pose, shut: float, squeeze: float = 0.0) -> Pose:
    return replace(pose, shut_left=shut, shut_right=shut, squeeze_left=squeeze, squeeze_right=squeeze)


def _wink(rest: Pose, eye: str, rng: np.random.Generator) -> Pose:
    """The other eye often narrows, and the head and the smile often join in."""
    squeeze = sometimes(rng, 0.85, 0.15, 1.3)
    pose = _lids(rest, sometimes(rng, 0.5, 0, 0.4), squeeze * sometimes(rng, 0.6, 0, 0.6))
    pose = replace(
        pose,
        yaw_deg=rest.yaw_deg + rng.normal(0, 2),
        pitch_deg=rest.pitch_deg + rng.normal(-1, 2.5),
        smile=min(rest.smile + sometimes(rng, 0.4, 0, 0.5), 1.1),
    )
    return replace(pose, **{f"shut_{eye}": min(rng.uniform(0.8, 1.6), 1), f"squeeze_{eye}": squeeze})


def _poses(rng: np.random.Generator) -> list[Pose]:
    """In the order of `Act`."""
    rest = _resting_pose(rng)
    turn_deg = rng.choice([-1, 1]) * rng.uniform(4, 22)
    turned = replace(
        rest,
        yaw_deg=rest.yaw_deg + turn_deg,
        pitch_deg=rest.pitch_deg + rng.normal(0, 6),
        iris_yaw_deg=float(np.clip(rest.iris_yaw_deg + rng.normal(0, 16), -48, 48)),
    )
    laugh = _lids(rest, 0, rng.uniform(0.2, 1.2))
    return [
        rest,
        _lids(rest, rng.uniform(0.2, 0.5)),
        _lids(rest, rng.uniform(0.55, 0.85), sometimes(rng, 0.25, 0, 0.8)),
        _lids(rest, 1),
        _wink(rest, "left", rng),
        _wink(rest, "right", rng),
        replace(
            laugh, smile=rng.uniform(0.6, 1.2), jaw=sometimes(rng, 0.6), pitch_deg=rest.pitch_deg + rng.normal(0, 5)
        ),
        replace(
            rest,
            pitch_deg=rest.pitch_deg - rng.uniform(0, 15),
            iris_pitch_deg=rng.uniform(-42, -18),
            iris_yaw_deg=rng.normal(0, 12),
        ),
        replace(
            rest,
            iris_yaw_deg=rng.uniform(-48, 48),
            iris_pitch_deg=rng.normal(3, 7),
            brows=sometimes(rng, 0.5, -0.5, 1.1),
        ),
        turned,
        _lids(turned, 1, sometimes(rng, 0.4, 0.2, 1.2)),
        _lids(turned, rng.uniform(0.25, 0.8), sometimes(rng, 0.3, 0, 1)),
        replace(rest, hand_left=sometimes(rng, 0.7, 0.6, 1.05), hand_right=sometimes(rng, 0.7, 0.6, 1.05)),
    ]


def _on_backdrop(rgba: Array, rng: np.random.Generator) -> Image:
    blotches = rng.uniform(0, 255) + rng.normal(0, rng.uniform(0, 60), (*rng.integers(2, 24, 2), 1)).repeat(3, axis=2)
    backdrop = cv2.resize(blotches.clip(0, 255).astype(np.uint8), rgba.shape[:2])
    alpha = rgba[..., 3].astype(np.float32) / 255
    return np.asarray(cv2.blendLinear(np.ascontiguousarray(rgba[..., :3]), backdrop, alpha, 1 - alpha), np.uint8)


def _true_corners(shot: CloseUp, pose: Pose) -> Points:
    """Stands in for a mesh that found no face. In play the last good mesh does that."""
    points = np.zeros((LANDMARKS, 3), np.float32)
    head = rotation(pose.yaw_deg, pose.pitch_deg, pose.roll_deg)
    for landmarks, eye, corners_px in zip(
        (LEFT_EYE.corners, RIGHT_EYE.corners[::-1]), shot.eyes, shot.corners_px, strict=True
    ):
        depths_px = eye.upper_rim[[0, -1]] @ head[2] * _CLOSE_UP_PX / _CLOSE_UP_SPAN_M
        points[list(landmarks)] = np.column_stack([corners_px, depths_px])
    return points


def _take(renderer: HeadRenderer, face_mesh: FaceMesh, look: Look, light: Light, rng: np.random.Generator) -> Array:
    """Its frames, as (eye, act). The real mesh places each, as it would in play."""
    take = np.zeros((2, len(Act)), EYE_FRAME)
    distance_m, backdrop_seed = rng.uniform(0.4, 1.5), rng.integers(2**32)
    red, blue = rng.uniform(0.1, 0.55), rng.uniform(0, 0.25)
    for act, pose in enumerate(_poses(rng)):
        shot = renderer.close_up(look, pose, light, _CLOSE_UP_PX, distance_m, _CLOSE_UP_SPAN_M)
        picture = _on_backdrop(shot.rgba, np.random.default_rng(backdrop_seed))
        x, y, size = (rng.normal((0.5, 0.5, 0.88), 0.015) * _CLOSE_UP_PX).tolist()
        across, down = shot.corners_px[0, 1] - shot.corners_px[1, 1]
        mesh = face_mesh.fit(picture, Region.of_face(x, y, size)._replace(roll_rad=math.atan2(down, across)))
        grey = np.asarray(cv2.transform(picture, np.array([[red, 1 - red - blue, blue]])), np.uint8)
        placed = around_to_image(mesh.points if mesh else _true_corners(shot, pose))
        for eye, (side, squeeze) in enumerate([(1, pose.squeeze_left), (-1, pose.squeeze_right)]):
            astray_px = cv2.invertAffineTransform(placed[eye]) @ (*shot.corners_px[eye].mean(axis=0), 1) - AROUND_PX / 2
            take[eye, act] = (
                cut(grey, placed[eye], AROUND_PX, AROUND_PX),
                1000 * shot.eyes[eye].gap_m,
                1000 * shot.eyes[eye].unshut_gap_m,
                squeeze + 0.4 * pose.smile,
                shot.seen[eye] * (abs(astray_px) < _IN_PATCH_PX).all(),
                side * pose.yaw_deg,
                side * pose.iris_yaw_deg,
            )
    return take


@cache
def _studio() -> tuple[HeadRenderer, FaceMesh]:
    return HeadRenderer(), FaceMesh()


def rendered_takes(seed: int) -> Array:
    """One shard of takes, as (take, eye, act)."""
    rng, takes = np.random.default_rng([1, seed]), []
    for _ in range(TAKES_PER_SHARD // _TAKES_PER_LOOK):
        look = plain_look(rng) if rng.random() < 0.35 else any_look(rng)
        takes += [_take(*_studio(), look, any_light(rng), rng) for _ in range(_TAKES_PER_LOOK)]
    return np.array(takes)
