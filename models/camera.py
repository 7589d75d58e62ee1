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


def _ramp(value: float, at_zero: float, at_one: float) -> float:
    return min(max((value - at_zero) / (at_one - at_zero), 0.0), 1.0)


def _shut(gap_mm: float, unshut_gap_mm: float) -> float:
    """A narrow eye, a laugh or a look at the cards is less shut than a blink that has left the same gap."""
    return _ramp(gap_mm, max(0.5 * (unshut_gap_mm + _USUAL_GAP_MM), 0.85 * unshut_gap_mm), 0)


def truth_of(eye: np.void) -> Truth:
    seen, turn_deg = float(eye["seen"]), float(eye["turn_deg"])
    left_by_turn = max(math.cos(math.radians(turn_deg)), 0.3)
    # Past 60 degrees a real far eye is a tuft of lashes, open or shut, whatever sliver of the rendered one shows.
    hidden = max(_ramp(seen, 0.29, 0.15), _ramp(seen / left_by_turn, 0.45, 0.22), _ramp(turn_deg, 58, 68))
    return Truth(_shut(float(eye["gap_mm"]), float(eye["unshut_gap_mm"])), hidden, float(eye["iris_deg"]))


class PoorCamera:
    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._grain = rng.standard_normal((512, 512), np.float32)
        self._clouds = [self._cloud(blur_px) for blur_px in (1.0, 3.0, 9.0)]

    def _cloud(self, blur_px: float) -> Array:
        cloud = cv2.GaussianBlur(self._rng.standard_normal((512, 512), np.float32), (0, 0), blur_px)
        return np.asarray(cloud / cloud.std())

    def _between(self, low: float, high: float) -> float:
        return low + (high - low) * self._rng.random()

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _piece(self, noise: Array, width: int = PATCH_WIDTH, height: int = PATCH_HEIGHT) -> Array:
        top, left = int(self._between(0, 440)), int(self._between(0, 440))
        return noise[top : top + height, left : left + width]

    def shoot(self, eye: np.void) -> tuple[Array, Truth]:
        truth = truth_of(eye)
        patch, (x, y) = self._place(eye)
        astray = max(_ramp(abs(x - _MIDDLE[0]), 16, 23), _ramp(abs(y - _MIDDLE[1]), 11, 16))
        covered = 0.0
        if self._chance(0.1):
            patch, covered = self._cover(patch, x, y)
        patch = self._record(self._relight(patch))
        return patch, truth._replace(hidden=max(truth.hidden, astray, covered))

    def shoot_sketch(self) -> tuple[Array, Truth]:
        grey, gap_mm, unshut_gap_mm = sketch(self._rng)
        bend = self._between(0, 0.9) * self._piece(self._clouds[2]) + 0.2 * self._piece(self._clouds[1])
        grey = cv2.remap(grey, _COLUMNS, _ROWS + bend, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return self._record(self._relight(grey)), Truth(_shut(gap_mm, unshut_gap_mm), 0, math.nan)

    def _place(self, eye: np.void) -> tuple[Array, Array]:
        """The grey patch, and where in it the eye is. A smooth warp gives lids and folds shapes that the mesh lacks."""
        shear_x, shear_y, roll, zoom, aspect, shift_x, shift_y = self._rng.standard_normal(7).tolist()
        axes = np.array(
            [[1 + 0.05 * aspect, 0.06 * shear_x - 0.08 * roll], [0.04 * shear_y + 0.08 * roll, 1 - 0.05 * aspect]]
        )
        axes *= AROUND_ZOOM * np.exp(0.08 * zoom - 0.08)  # The renderer's eyes are a little small for its faces.
        slip_px = 14 if self._chance(0.05) else 3.5 if self._chance(0.15) else 1.3
        origin = _AROUND_MIDDLE + np.clip((slip_px * shift_x, slip_px * shift_y), -26, 26) - axes @ _MIDDLE
        (xx, xy), (yx, yy) = axes.tolist()
        warp_px = self._between(0, 1.1)
        map_x = xx * _COLUMNS + xy * _ROWS + float(origin[0]) + warp_px * self._piece(self._clouds[2])
        map_y = yx * _COLUMNS + yy * _ROWS + float(origin[1]) + warp_px * self._piece(self._clouds[2])
        colour = cv2.remap(eye["around"], map_x, map_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        red, blue = self._between(0.05, 0.6), self._between(0, 0.3)
        grey = colour.astype(np.float32) @ np.array([red, 1 - red - blue, blue], np.float32)
        x, y = (eye["centre_px"] - origin).tolist()
        return grey, np.array([yy * x - xy * y, xx * y - yx * x]) / (xx * yy - xy * yx)

    def _cover(self, patch: Array, x: float, y: float) -> tuple[Array, float]:
        """Something in front of the face: a palm, fingers, a cup, a card. Also gives how surely it hides the eye."""
        mask, shade = np.zeros((2, PATCH_HEIGHT, PATCH_WIDTH), np.uint8)
        angle, width = self._between(0, 2 * np.pi), self._between(12, 22)
        along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
        start = _MIDDLE + self._rng.normal(0, 13, 2)
        fingers = self._chance(0.4)
        for offset in range(-1, int(self._between(0, 3))) if fingers else [0]:
            tip = start + across * offset * width + along * self._between(-6, 25)
            ends = tip.astype(int).tolist(), (tip - 120 * along).astype(int).tolist()
            thickness = int(width if fingers else width * self._between(2, 5))
            cv2.line(mask, *ends, (255,), thickness, cv2.LINE_AA)
            cv2.line(shade, *ends, (int(self._between(130, 255)),), thickness + 2)
            cv2.line(shade, *ends, (255,), thickness - 4)
        alpha = mask.astype(np.float32) / 255
        level = float(patch.mean()) * self._between(0.7, 1.5) if self._chance(0.7) else self._between(10, 250)
        texture = 1 + 0.14 * self._rng.random() ** 2 * self._piece(self._clouds[1 + self._chance(0.7)])
        thing = level * texture * cv2.blur(shade, (3, 3)).astype(np.float32) / 255
        share = float(cv2.getRectSubPix(alpha, (20, 7), (x, y)).mean())
        return patch + alpha * (thing - patch), _ramp(share, 0.45, 0.75)

    def _relight(self, patch: Array) -> Array:
        """Uneven light and skin, a tone curve, and an exposure from dim to burnt out."""
        unevenness = self._between(0, 1.3)
        fine, medium, broad = (unevenness * self._piece(cloud) for cloud in self._clouds)
        patch = patch * (1 + 0.03 * fine + self._between(0, 0.08) * medium + self._between(0, 0.2) * broad)
        if self._chance(0.15):
            patch = patch + self._between(0, 25) * np.maximum(self._piece(self._clouds[1]) + broad, 0)
        if self._chance(0.12):  # glitter, sweat, glints on a wire frame
            patch = patch + self._between(20, 110) * np.maximum(self._piece(self._clouds[0]) + 0.5 * broad - 2, 0)
        patch = cv2.pow(np.maximum(patch, 0) / (float(patch.mean()) + 1), np.exp(self._between(-0.35, 0.65)))
        level = 70 * self._between(0.15, 1) ** 2 if self._chance(0.1) else self._between(45, 200)
        haze = self._between(0, 0.55) if self._chance(0.22) else self._between(-0.1, 0.1)
        return np.asarray(np.clip(level * (patch * (1 - haze) + haze), 0, 255))

    def _record(self, patch: Array) -> Array:
        """Blur, the sensor's pixels and noise, sharpening and compression, and then the enlargement back to a patch."""
        if self._chance(0.25):
            patch = cv2.GaussianBlur(patch, (0, 0), self._between(0.3, 1.7), sigmaY=self._between(0.3, 1.2))
        scale = 1.0 if self._chance(0.35) else self._between(0.3, 1)  # at 0.3 an eye is 8 pixels wide
        width, height = round(PATCH_WIDTH * scale), round(PATCH_HEIGHT * scale)
        patch = cv2.resize(patch, (width, height), interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR)
        if self._chance(0.25):
            patch = patch + self._between(0, 1.3) * (patch - cv2.blur(patch, (3, 3)))
        patch = patch + 6 * self._rng.random() ** 3 * self._piece(self._grain, width, height)
        pixels = patch.clip(0, 255).astype(np.uint8)
        if self._chance(0.45):
            _, jpeg = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, int(self._between(25, 90))))
            pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
        return cv2.resize(pixels, _SIZE)
