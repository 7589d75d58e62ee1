"""Puts a head's parts together, aims the camera and the lamp, and takes the picture."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from samples.renderer.head.body import Body
from samples.renderer.head.canvas import Canvas, Shape
from samples.renderer.head.hair import hair, lashes, strand_map
from samples.renderer.head.lids import Eye
from samples.renderer.head.look import Look
from samples.renderer.head.pose import Light, Pose
from samples.renderer.head.props import glasses, hand
from samples.renderer.head.skin_maps import paint_skin
from samples.renderer.head.surface import Array, Surface, rotation, sphere

SPAN_M = 0.6
"""The width and height of what `HeadRenderer.draw` shows, at the head's distance."""

_SHOULDERS_SHARE = 0.25  # of the head's turn
_SMALLEST_DRAWN_PX = 560  # smaller pictures are drawn larger and shrunk, or a lid's edge would flicker
_EYE_BAND_M2 = 0.02 * 0.008  # as in common.glsl
_BALL = sphere(14, 21)


@dataclass(frozen=True)
class CloseUp:
    """A picture of just the face, with the truth about its left and right eye."""

    rgba: Array
    eyes: list[Eye]
    corners_px: Array  # (eye, nose or temple, x or y)
    seen: Array  # how much of each eye shows, where 1 is all of it from straight ahead


@dataclass(frozen=True)
class _Dressed:
    """What a look fixes."""

    rest: Array
    textures: dict[str, Any]
    uniforms: dict[str, Any]
    worn: list[Shape]


def _camera(centre: Array, span_m: float, distance_m: float) -> Array:
    """A perspective view down the z axis, upside down because OpenGL hands back the bottom row first."""
    zoom = 2 * (distance_m - centre[2]) / span_m
    lens = np.array([[zoom, 0, 0, 0], [0, -zoom, 0, 0], [0, 0, -distance_m, 0], [0, 0, -1, distance_m]])
    lens[:2, 3] = -centre[0] * zoom, centre[1] * zoom
    return lens


class HeadRenderer:
    """Owns an OpenGL context: make one for a process, and use it from one thread."""

    def __init__(self) -> None:
        self._body, self._canvas = Body(), Canvas()
        self._strands = self._canvas.texture(strand_map(), repeat=True)
        self._dressed = lru_cache(maxsize=16)(self._dress)

    def draw(self, look: Look, pose: Pose, light: Light, size_px: int, distance_m: float) -> Array:
        """Head and shoulders as RGBA: a square `SPAN_M` wide, centred on the head's pivot at eye height."""
        shapes, _ = self._shapes(look, pose)
        camera = _camera(np.zeros(3), SPAN_M, distance_m)
        (picture,) = self._shoot(shapes, look, pose, light, camera, max(size_px, _SMALLEST_DRAWN_PX), outputs=1)
        picture = cv2.resize(picture, (size_px, size_px), interpolation=cv2.INTER_AREA)
        return cv2.cvtColor(picture, cv2.COLOR_mRGBA2RGBA)

    def close_up(self, look: Look, pose: Pose, light: Light, size_px: int, distance_m: float, span_m: float) -> CloseUp:
        head = rotation(pose.yaw_deg, pose.pitch_deg, pose.roll_deg)
        shapes, eyes = self._shapes(look, pose)
        camera = _camera(head @ (0, -0.022, 0.07), span_m, distance_m)
        picture, bands = self._shoot(shapes, look, pose, light, camera, size_px, outputs=2)
        corners = np.array([eye.upper_rim[[0, -1]] for eye in eyes]) @ head.T @ camera[:, :3].T + camera[:, 3]
        corners_px = (corners[..., :2] / corners[..., 3:] + 1) * size_px / 2 - 0.5
        seen = np.array(cv2.sumElems(bands)[:2]) / 255 * (span_m / size_px) ** 2 / _EYE_BAND_M2
        return CloseUp(cv2.cvtColor(picture, cv2.COLOR_mRGBA2RGBA), eyes, corners_px, seen)

    def _dress(self, look: Look) -> _Dressed:
        body, rng = self._body, np.random.default_rng(look.seed)
        rest = body.shaped(look)
        eye_centre = body.posed(rest, look, Pose())[1][0].centre
        pigments, relief = map(self._canvas.texture, paint_skin(look, body.seam))
        worn = []
        if locks := hair(look, rest[body.skull]):
            parts = np.outer(np.clip(1.6 + 9 * locks.points[:, 1], 0.4, 1), (0, 0, 0, 1))
            worn.append(Shape("strands", locks, parts, colour=look.hair, shine=0.9, is_eye=False))
        if look.glasses:
            frame, lenses = glasses(look, eye_centre)
            worn.append(Shape("plain", frame, colour=look.glasses, shine=1.5))
            worn.append(Shape("lens", lenses, shadow=False, window_size=rng.uniform(0.15, 0.9, 2)))
        uniforms = {name: getattr(look, name) for name in ("skin", "lips", "hair", "shirt", "iris", "sclera", "shine")}
        uniforms |= {
            "eye_centre": eye_centre,
            "eye_shadow": look.eye_shadow_colour,
            "iris_size": rng.uniform(0.37, 0.43),
            "pupil_size": rng.uniform(0.28, 0.5),
            "sparkle": min(1, 2.2 * look.shine),
        }
        return _Dressed(rest, {"pigments": pigments, "relief": relief, "strands": self._strands}, uniforms, worn)

    def _shapes(self, look: Look, pose: Pose) -> tuple[list[Shape], list[Eye]]:
        body, dressed = self._body, self._dressed(look)
        points, eyes = body.posed(dressed.rest, look, pose)
        skin = Shape(
            "skin",
            Surface(points, body.quads, body.paint),
            body.parts,
            squeeze=tuple(min(1, amount + 0.5 * pose.smile) for amount in (pose.squeeze_left, pose.squeeze_right)),
            lid_open=tuple(0.25 + 0.75 * min(1, eye.gap_m / 0.008) for eye in eyes),
        )
        shapes = [skin, *(_eyeball(eye, pose) for eye in eyes)]
        for eye, raised in zip(eyes, (pose.hand_left, pose.hand_right), strict=True):
            if raised > 0:
                shapes.append(Shape("plain", hand(eye.centre, raised), colour=look.skin, shine=0.2))
        fringes = Surface.join([lashes(eye, look) for eye in eyes])
        colour = 0.05 + 0.22 * np.array(look.hair) * (1.2 - look.liner)
        shapes.append(Shape("strands", fringes, shadow=False, colour=colour, shine=0, is_eye=True))
        return shapes + dressed.worn, eyes

    def _shoot(
        self, shapes: list[Shape], look: Look, pose: Pose, light: Light, camera: Array, size_px: int, outputs: int
    ) -> list[Array]:
        dressed, lamp = self._dressed(look), rotation(light.yaw_deg, light.pitch_deg)
        lamp_view = np.eye(4)
        lamp_view[:3, :3] = np.diag([1 / 0.19, -1 / 0.19, -1 / 0.4]) @ lamp.T
        uniforms = dressed.uniforms | vars(light)
        uniforms |= {
            "head": rotation(pose.yaw_deg, pose.pitch_deg, pose.roll_deg),
            "shoulders": rotation(_SHOULDERS_SHARE * pose.yaw_deg, 0),
            "camera": camera,
            "lamp": lamp[:, 2],
            "lamp_view": lamp_view,
        }
        return self._canvas.draw(shapes, uniforms, dressed.textures, size_px, outputs)


def _eyeball(eye: Eye, pose: Pose) -> Shape:
    points = eye.centre + eye.radius_m * _BALL @ rotation(pose.iris_yaw_deg, pose.iris_pitch_deg).T
    surface = Surface.grid(points, *_BALL.transpose(2, 0, 1))
    x, y, _ = surface.points.T
    below_lid_m = np.interp(abs(x), abs(eye.upper_rim[:, 0]), eye.upper_rim[:, 1]) - y
    return Shape("eyeball", surface, np.outer(below_lid_m, (1, 0, 0, 0)) + np.array([0, 0, 0, 1]), shadow=False)
