"""Renders the training set: each eye with its surroundings, placed by the real face mesh, and the truth about it."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from models.people import any_light, any_look, any_pose, aside_pose, plain_look
from samples.renderer.head import HeadRenderer, Pose
from samples.renderer.head.renderer import CloseUp
from samples.renderer.head.surface import Array, rotation
from winkcam.capture.frame import Image
from winkcam.vision.faces.eye_patch import cut, patch_to_image
from winkcam.vision.faces.landmarks import LEFT_EYE, RIGHT_EYE
from winkcam.vision.faces.mesh import FaceMesh, Points, Region

FACES_PER_SHARD = 500
FIRST_ASIDE_SHARD = 100
"""This shard and the next 99 hold only people who look aside."""
# The surroundings leave room to shift and turn a patch. They are kept finer than it, since they get resampled again.
AROUND_WIDTH, AROUND_HEIGHT, AROUND_ZOOM = 104, 80, 1.25
EYE = np.dtype(
    [
        ("around", np.uint8, (AROUND_HEIGHT, AROUND_WIDTH, 3)),
        ("centre_px", np.float32, 2),  # where in `around` the eye really is
        ("gap_mm", np.float32),
        ("unshut_gap_mm", np.float32),
        ("seen", np.float32),
        ("turn_deg", np.float32),  # of the head; positive takes this eye away from the lens
        ("iris_deg", np.float32),  # toward the temple
        ("glasses", bool),
    ]
)

_POSES_PER_LOOK = 5
_SIZE_PX, CLOSE_UP_SPAN_M = 272, 0.2


def on_backdrop(rgba: Array, rng: np.random.Generator) -> Image:
    blotches = rng.uniform(0, 255) + rng.normal(0, rng.uniform(0, 60), (*rng.integers(2, 24, 2), 1)).repeat(3, axis=2)
    backdrop = cv2.resize(blotches.clip(0, 255).astype(np.uint8), rgba.shape[:2])
    alpha = rgba[..., 3].astype(np.float32) / 255
    return np.asarray(cv2.blendLinear(np.ascontiguousarray(rgba[..., :3]), backdrop, alpha, 1 - alpha), np.uint8)


def true_corners(shot: CloseUp, pose: Pose) -> Points:
    """Stands in for a mesh that found no face. In play the last good mesh does that."""
    points = np.zeros((478, 3), np.float32)
    head = rotation(pose.yaw_deg, pose.pitch_deg, pose.roll_deg)
    for marks, eye, corners_px in zip(
        (LEFT_EYE.corners, RIGHT_EYE.corners[::-1]), shot.eyes, shot.corners_px, strict=True
    ):
        points[list(marks)] = np.column_stack(
            [corners_px, eye.upper_rim[[0, -1]] @ head[2] * _SIZE_PX / CLOSE_UP_SPAN_M]
        )
    return points


def _eyes(renderer: HeadRenderer, face_mesh: FaceMesh, seed: int) -> Iterator[tuple[object, ...]]:
    rng = np.random.default_rng(seed)
    new_look, new_pose = (plain_look, aside_pose) if seed // FIRST_ASIDE_SHARD == 1 else (any_look, any_pose)
    for _ in range(FACES_PER_SHARD // _POSES_PER_LOOK):
        look = new_look(rng)
        for _ in range(_POSES_PER_LOOK):
            pose = new_pose(rng)
            shot = renderer.close_up(look, pose, any_light(rng), _SIZE_PX, rng.uniform(0.45, 1.5), CLOSE_UP_SPAN_M)
            picture = on_backdrop(shot.rgba, rng)
            x, y, size = (rng.normal((0.5, 0.5, 0.88), 0.025) * _SIZE_PX).tolist()
            across, down = shot.corners_px[0, 1] - shot.corners_px[1, 1]
            mesh = face_mesh.fit(picture, Region.of_face(x, y, size)._replace(roll_rad=math.atan2(down, across)))
            placed = patch_to_image(mesh.points if mesh else true_corners(shot, pose), 1, 1)
            for index, side in enumerate((1, -1)):
                to_picture, eye = placed[index], shot.eyes[index]
                to_picture[:, :2] /= AROUND_ZOOM
                to_picture[:, 2] -= to_picture[:, :2] @ ((AROUND_WIDTH - 1) / 2, (AROUND_HEIGHT - 1) / 2)
                yield (
                    cut(picture, to_picture, AROUND_WIDTH, AROUND_HEIGHT),
                    cv2.invertAffineTransform(to_picture) @ (*shot.corners_px[index].mean(axis=0), 1),
                    1000 * eye.gap_m,
                    1000 * eye.unshut_gap_m,
                    shot.seen[index],
                    side * pose.yaw_deg,
                    side * pose.iris_yaw_deg,
                    look.glasses is not None,
                )


def rendered_eyes(folder: Path, shards: Iterable[int]) -> Array:
    """The eyes of those shards. A shard's number is its seed, and one already in `folder` is not drawn again."""
    paths = {seed: folder / f"eyes-{seed:04}.npy" for seed in shards}
    if missing := [seed for seed, path in paths.items() if not path.exists()]:
        folder.mkdir(parents=True, exist_ok=True)
        renderer, face_mesh = HeadRenderer(), FaceMesh()
        for seed in tqdm(missing, "Rendering", unit="shard"):
            unfinished = paths[seed].with_suffix(".part.npy")
            np.save(unfinished, np.array(list(_eyes(renderer, face_mesh, seed)), EYE))
            unfinished.replace(paths[seed])
    return np.concatenate([np.load(path) for path in paths.values()])
