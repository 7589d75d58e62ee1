"""Renders takes: one face, in one light, going through what an eye does at a table.

A take holds a frame for each `Act`. Pairs of them teach the closing model, and strung together they make the sequences
that teach the judge, at a small part of the cost of filming each sequence.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from models.eye_set import AROUND_ZOOM, CLOSE_UP_SPAN_M, on_backdrop, true_corners
from models.people import any_light, any_look, plain_look, sometimes
from samples.renderer.head import HeadRenderer, Light, Look, Pose
from samples.renderer.head.surface import Array
from winkcam.vision.faces.eye_patch import cut, patch_to_image
from winkcam.vision.faces.landmarks import LEFT_EYE, RIGHT_EYE, head_pose, lid_and_pupil
from winkcam.vision.faces.mesh import FaceMesh, Region

TAKES_PER_SHARD = 100
AROUND_PX = 104
"""The side of the square that is kept round each eye: brow, cheek, and room to shift and turn a patch."""
_TAKES_PER_LOOK = 2
_CLOSE_UP_PX = 224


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


EYE_FRAME = np.dtype(
    [
        ("around", np.uint8, (AROUND_PX, AROUND_PX)),
        ("gap_mm", np.float32),
        ("shut", np.float32),  # as posed: a laugh or a look down narrows the gap, and leaves this at 0
        ("squeeze", np.float32),
        ("seen", np.float32),
        ("turn_deg", np.float32),  # of the head; positive takes this eye away from the lens
        ("mesh_lid", np.float32),
        ("mesh_turn_deg", np.float32),
        ("mesh_pitch_deg", np.float32),
    ]
)


def around_to_image(points: Array) -> Array:
    """For the left and the right eye, the matrix that takes the pixels of `around` to the picture's."""
    to_image = patch_to_image(points, 1, 1)
    to_image[..., :2] /= AROUND_ZOOM
    to_image[..., 2] -= to_image[..., :2].sum(axis=2) * (AROUND_PX - 1) / 2
    return to_image


def _resting_pose(rng: np.random.Generator) -> Pose:
    side = rng.choice([-1, 1])
    yaw_deg = side * rng.triangular(15, 42, 66) if rng.random() < 0.5 else rng.normal(0, 16)
    from_below, lowered = rng.random() < 0.22, rng.random() < 0.14
    return Pose(
        yaw_deg=yaw_deg,
        pitch_deg=rng.uniform(18, 46) if from_below else rng.uniform(-28, -5) if lowered else rng.normal(0, 10),
        roll_deg=rng.normal(0, 6),
        iris_yaw_deg=float(np.clip(rng.normal(0.25 * yaw_deg, 17), -48, 48)),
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
    ]


def _take(renderer: HeadRenderer, face_mesh: FaceMesh, look: Look, light: Light, rng: np.random.Generator) -> Array:
    """Its frames, as (eye, act). The real mesh places each, as it would in play."""
    take = np.zeros((2, len(Act)), EYE_FRAME)
    distance_m, backdrop_seed = rng.uniform(0.4, 1.5), rng.integers(2**32)
    red, blue = rng.uniform(0.1, 0.55), rng.uniform(0, 0.25)
    for act, pose in enumerate(_poses(rng)):
        shot = renderer.close_up(look, pose, light, _CLOSE_UP_PX, distance_m, CLOSE_UP_SPAN_M)
        picture = on_backdrop(shot.rgba, np.random.default_rng(backdrop_seed))
        x, y, size = (rng.normal((0.5, 0.5, 0.88), 0.015) * _CLOSE_UP_PX).tolist()
        across, down = shot.corners_px[0, 1] - shot.corners_px[1, 1]
        mesh = face_mesh.fit(picture, Region.of_face(x, y, size)._replace(roll_rad=math.atan2(down, across)))
        yaw_deg, pitch_deg, _ = head_pose(mesh.points) if mesh else (math.nan,) * 3
        grey = np.asarray(cv2.transform(picture, np.array([[red, 1 - red - blue, blue]])), np.uint8)
        placed = around_to_image(mesh.points if mesh else true_corners(shot, pose))
        sides = (1, LEFT_EYE, pose.shut_left, pose.squeeze_left), (-1, RIGHT_EYE, pose.shut_right, pose.squeeze_right)
        for eye, (side, outline, shut, squeeze) in enumerate(sides):
            take[eye, act] = (
                cut(grey, placed[eye], AROUND_PX, AROUND_PX),
                1000 * shot.eyes[eye].gap_m,
                shut,
                squeeze + 0.4 * pose.smile,
                shot.seen[eye],
                side * pose.yaw_deg,
                lid_and_pupil(mesh.points, outline)[0] if mesh else math.nan,
                side * yaw_deg,
                pitch_deg,
            )
    return take


def rendered_takes(folder: Path, shards: Iterable[int]) -> Array:
    """As (take, eye, act). A shard's number is its seed, and one already in `folder` is not drawn again."""
    paths = {seed: folder / f"takes-{seed:04}.npy" for seed in shards}
    if missing := [seed for seed, path in paths.items() if not path.exists()]:
        folder.mkdir(parents=True, exist_ok=True)
        renderer, face_mesh = HeadRenderer(), FaceMesh()
        for seed in tqdm(missing, "Rendering", unit="shard"):
            rng, takes = np.random.default_rng([1, seed]), []
            for _ in range(TAKES_PER_SHARD // _TAKES_PER_LOOK):
                look = plain_look(rng) if rng.random() < 0.35 else any_look(rng)
                takes += [_take(renderer, face_mesh, look, any_light(rng), rng) for _ in range(_TAKES_PER_LOOK)]
            unfinished = paths[seed].with_suffix(".part.npy")
            np.save(unfinished, np.array(takes))
            unfinished.replace(paths[seed])
    return np.concatenate([np.load(path) for path in paths.values()])
