"""Makes a training patch from a rendered eye: misplaces it, hides it, and puts it through a poor camera."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from models.eye_set import AROUND_HEIGHT, AROUND_WIDTH, AROUND_ZOOM
from models.sketch import sketch
from samples.renderer.head.surface import Array
from winkcam.vision.faces.eye_patch import PATCH_HEIGHT, PATCH_WIDTH

_SIZE = (PATCH_WIDTH, PATCH_HEIGHT)
_MIDDLE = np.array([PATCH_WIDTH - 1, PATCH_HEIGHT - 1]) / 2
_AROUND_MIDDLE = np.array([AROUND_WIDTH - 1, AROUND_HEIGHT - 1]) / 2
_LEVELS = np.linspace(0, 1, 256)
_ROWS, _COLUMNS = np.indices(_SIZE[::-1], np.float32)
_USUAL_GAP_MM = 7.5


class Truth(NamedTuple):
    shut: float
    hidden: float
    iris_deg: float  # NaN where it is not known


def ramp(value: float, at_zero: float, at_one: float) -> float:
    return min(max((value - at_zero) / (at_one - at_zero), 0.0), 1.0)


def _shut(gap_mm: float, unshut_gap_mm: float) -> float:
    """A narrow eye, a laugh or a look at the cards is less shut than a blink that has left the same gap."""
    return ramp(gap_mm, max(0.5 * (unshut_gap_mm + _USUAL_GAP_MM), 0.85 * unshut_gap_mm), 0)


def hidden_by_pose(seen: float, turn_deg: float) -> float:
    left_by_turn = max(math.cos(math.radians(turn_deg)), 0.3)
    # Past 60 degrees a real far eye is a tuft of lashes, open or shut, whatever sliver of the rendered one shows.
    return max(ramp(seen, 0.29, 0.15), ramp(seen / left_by_turn, 0.45, 0.22), ramp(turn_deg, 58, 68))


def truth_of(eye: np.void) -> Truth:
    hidden = hidden_by_pose(float(eye["seen"]), float(eye["turn_deg"]))
    return Truth(_shut(float(eye["gap_mm"]), float(eye["unshut_gap_mm"])), hidden, float(eye["iris_deg"]))


class Dice:
    """Seeded chance, noise, and things that get in the way."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self._grain = rng.standard_normal((512, 512), np.float32)
        self.clouds = [self._smooth_noise(blur_px) for blur_px in (1.0, 3.0, 9.0)]

    def _smooth_noise(self, blur_px: float) -> Array:
        cloud = cv2.GaussianBlur(self.rng.standard_normal((512, 512), np.float32), (0, 0), blur_px)
        return np.asarray(cloud / cloud.std())

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def piece(self, noise: Array, width: int = PATCH_WIDTH, height: int = PATCH_HEIGHT) -> Array:
        top, left = int(self.between(0, 440)), int(self.between(0, 440))
        return noise[top : top + height, left : left + width]

    def cover(self, patch: Array, x: float, y: float) -> tuple[Array, float]:
        """Something in front of the face: a palm, fingers, a cup, a card. Also gives how surely it hides the eye."""
        mask, shade = np.zeros((2, *patch.shape), np.uint8)
        angle, width = self.between(0, 2 * np.pi), self.between(12, 22)
        along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
        start = (np.array(patch.shape[::-1]) - 1) / 2 + self.rng.normal(0, 13, 2)
        fingers = self.chance(0.4)
        for offset in range(-1, int(self.between(0, 3))) if fingers else [0]:
            tip = start + across * offset * width + along * self.between(-6, 25)
            ends = tip.astype(int).tolist(), (tip - 120 * along).astype(int).tolist()
            thickness = int(width if fingers else width * self.between(2, 5))
            cv2.line(mask, *ends, (255,), thickness, cv2.LINE_AA)
            cv2.line(shade, *ends, (int(self.between(130, 255)),), thickness + 2)
            cv2.line(shade, *ends, (255,), thickness - 4)
        alpha = mask.astype(np.float32) / 255
        level = float(patch.mean()) * self.between(0.7, 1.5) if self.chance(0.7) else self.between(10, 250)
        texture = 1 + 0.14 * self.rng.random() ** 2 * self.piece(self.clouds[1 + self.chance(0.7)], *patch.shape[::-1])
        thing = level * texture * cv2.blur(shade, (3, 3)).astype(np.float32) / 255
        share = float(cv2.getRectSubPix(alpha, (20, 7), (x, y)).mean())
        return patch + alpha * (thing - patch), ramp(share, 0.45, 0.75)


class PoorCamera(Dice):
    def shoot(self, eye: np.void) -> tuple[Array, Truth]:
        truth = truth_of(eye)
        patch, (x, y) = self._place(eye)
        astray = max(ramp(abs(x - _MIDDLE[0]), 16, 23), ramp(abs(y - _MIDDLE[1]), 11, 16))
        covered = 0.0
        if self.chance(0.1):
            patch, covered = self.cover(patch, x, y)
        patch = self._record(self._relight(patch))
        return patch, truth._replace(hidden=max(truth.hidden, astray, covered))

    def shoot_sketch(self) -> tuple[Array, Truth]:
        grey, gap_mm, unshut_gap_mm = sketch(self.rng)
        bend = self.between(0, 0.9) * self.piece(self.clouds[2]) + 0.2 * self.piece(self.clouds[1])
        grey = cv2.remap(grey, _COLUMNS, _ROWS + bend, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return self._record(self._relight(grey)), Truth(_shut(gap_mm, unshut_gap_mm), 0, math.nan)

    def _place(self, eye: np.void) -> tuple[Array, Array]:
        """The grey patch, and where in it the eye is. A smooth warp gives lids and folds shapes that the mesh lacks."""
        shear_x, shear_y, roll, zoom, aspect, shift_x, shift_y = self.rng.standard_normal(7).tolist()
        axes = np.array(
            [[1 + 0.05 * aspect, 0.06 * shear_x - 0.08 * roll], [0.04 * shear_y + 0.08 * roll, 1 - 0.05 * aspect]]
        )
        axes *= AROUND_ZOOM * np.exp(0.08 * zoom - 0.08)  # The renderer's eyes are a little small for its faces.
        slip_px = 14 if self.chance(0.05) else 3.5 if self.chance(0.15) else 1.3
        origin = _AROUND_MIDDLE + np.clip((slip_px * shift_x, slip_px * shift_y), -26, 26) - axes @ _MIDDLE
        (xx, xy), (yx, yy) = axes.tolist()
        warp_px = self.between(0, 1.1)
        map_x = xx * _COLUMNS + xy * _ROWS + float(origin[0]) + warp_px * self.piece(self.clouds[2])
        map_y = yx * _COLUMNS + yy * _ROWS + float(origin[1]) + warp_px * self.piece(self.clouds[2])
        colour = cv2.remap(eye["around"], map_x, map_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        red, blue = self.between(0.05, 0.6), self.between(0, 0.3)
        grey = colour.astype(np.float32) @ np.array([red, 1 - red - blue, blue], np.float32)
        x, y = (eye["centre_px"] - origin).tolist()
        return grey, np.array([yy * x - xy * y, xx * y - yx * x]) / (xx * yy - xy * yx)

    def _relight(self, patch: Array) -> Array:
        """Uneven light and skin, a tone curve, and an exposure from dim to burnt out."""
        unevenness = self.between(0, 1.3)
        fine, medium, broad = (unevenness * self.piece(cloud) for cloud in self.clouds)
        patch = patch * (1 + 0.03 * fine + self.between(0, 0.08) * medium + self.between(0, 0.2) * broad)
        if self.chance(0.15):
            patch = patch + self.between(0, 25) * np.maximum(self.piece(self.clouds[1]) + broad, 0)
        if self.chance(0.12):  # glitter, sweat, glints on a wire frame
            patch = patch + self.between(20, 110) * np.maximum(self.piece(self.clouds[0]) + 0.5 * broad - 2, 0)
        patch = cv2.pow(np.maximum(patch, 0) / (float(patch.mean()) + 1), np.exp(self.between(-0.35, 0.65)))
        level = 70 * self.between(0.15, 1) ** 2 if self.chance(0.1) else self.between(45, 200)
        haze = self.between(0, 0.55) if self.chance(0.22) else self.between(-0.1, 0.1)
        return np.asarray(np.clip(level * (patch * (1 - haze) + haze), 0, 255))

    def _record(self, patch: Array) -> Array:
        """Blur, the sensor's pixels and noise, sharpening and compression, and then the enlargement back to a patch."""
        if self.chance(0.25):
            patch = cv2.GaussianBlur(patch, (0, 0), self.between(0.3, 1.7), sigmaY=self.between(0.3, 1.2))
        scale = 1.0 if self.chance(0.35) else self.between(0.3, 1)  # at 0.3 an eye is 8 pixels wide
        width, height = round(PATCH_WIDTH * scale), round(PATCH_HEIGHT * scale)
        patch = cv2.resize(patch, (width, height), interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR)
        if self.chance(0.25):
            patch = patch + self.between(0, 1.3) * (patch - cv2.blur(patch, (3, 3)))
        patch = patch + 6 * self.rng.random() ** 3 * self.piece(self._grain, width, height)
        pixels = patch.clip(0, 255).astype(np.uint8)
        if self.chance(0.45):
            _, jpeg = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, int(self.between(25, 90))))
            pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
        return cv2.resize(pixels, _SIZE)
