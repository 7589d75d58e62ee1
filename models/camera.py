"""Films a take's frames through one poor camera: misplaces them, relights them, and puts things in the way."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.takes import AROUND_PX, AROUND_ZOOM
from samples.renderer.head.surface import Array
from winkcam.vision.faces.eye_patch import EYE_IN_PATCH, PATCH_HEIGHT, PATCH_WIDTH

_ROWS, _COLUMNS = np.indices((PATCH_HEIGHT, PATCH_WIDTH), np.float32)
_X, _Y = _COLUMNS - EYE_IN_PATCH[0], _ROWS - EYE_IN_PATCH[1]
_ROUND_THE_EYE = np.exp(-((_Y / 8) ** 2) - (_X / 26) ** 4)
_CLOUD_PX = 512
_POOR_VIEW_CHANCE = 0.18
"""Such views range from a nuisance to unreadable, so that the network learns where the limit lies."""


def ramp(value: float, at_zero: float, at_one: float) -> float:
    return min(max((value - at_zero) / (at_one - at_zero), 0.0), 1.0)


def _hidden_by_pose(frame: np.void) -> float:
    seen, turn_deg = float(frame["seen"]), float(frame["turn_deg"])
    left_by_turn = max(math.cos(math.radians(turn_deg)), 0.3)
    # Past 60 degrees a real far eye is a tuft of lashes, open or shut, whatever sliver of the rendered one shows.
    return max(ramp(seen, 0.25, 0.12), ramp(seen / left_by_turn, 0.42, 0.2), ramp(turn_deg, 58, 68))


class Dice:
    """Seeded random numbers, drawn one at a time."""

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability


class Optics(NamedTuple):
    """What stays the same while one face is filmed."""

    scale: float
    """The sensor's pixels to a patch's; at 0.3 an eye is 8 pixels wide."""
    blur_px: float
    noise: float
    level: float
    gamma: float
    haze: float
    sharpening: float
    jpeg_quality: int
    jitter: float
    """How unsteadily the mesh places a patch."""
    flattening: float
    """The eye is this many times less high than it was drawn, as under heavy lids."""


class PoorCamera(Dice):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        noise = self.rng.standard_normal((3, _CLOUD_PX, _CLOUD_PX), np.float32)
        clouds = [cv2.GaussianBlur(plane, (0, 0), blur_px) for plane, blur_px in zip(noise, (1, 3, 9), strict=True)]
        self._clouds = [cloud / cloud.std() for cloud in clouds]

    def optics(self) -> Optics:
        between, chance = self.between, self.chance
        return Optics(
            scale=1.0 if chance(0.4) else between(0.3, 0.95),
            blur_px=between(0.3, 1.6) if chance(0.2) else 0,
            noise=7 * between(0, 1) ** 3,
            level=between(14, 55) if chance(0.18) else between(55, 170),
            gamma=math.exp(between(-0.45, 0.65)),
            haze=between(0, 0.6) if chance(0.25) else between(-0.1, 0.1),
            sharpening=between(0, 1.3) if chance(0.25) else 0,
            jpeg_quality=int(between(30, 92)) if chance(0.55) else 0,
            jitter=between(0.1, 1.5),
            flattening=between(1.1, 1.9) if chance(0.13) else between(0.8, 1.1),
        )

    def film(self, frames: Sequence[np.void], optics: Optics, cover_chance: float) -> tuple[Array, Array]:
        """Patches of these frames of one eye, and how surely each is hidden. Nothing is put before the first."""
        patches = self._place(frames, optics)
        if self.chance(0.2):
            self._add_gleam(patches, frames)
        if self.chance(0.25):
            self._add_strokes(patches)
        patches = self._relight(patches, optics)
        if self.chance(_POOR_VIEW_CHANCE):
            spoilers = self._add_reflection, self._add_shadow, self._add_flare, self._defocus
            spoilers[self.rng.integers(len(spoilers))](patches)
        hidden = np.array([_hidden_by_pose(frame) for frame in frames])
        for number in range(1, len(frames)):
            if self.chance(cover_chance):
                hidden[number] = max(hidden[number], self._cover(patches[number]))
            if self.chance(0.1):  # a moving head
                blur_px = self.between(0.5, 2.6), self.between(0.4, 1.3)
                patches[number] = cv2.GaussianBlur(patches[number], (0, 0), blur_px[0], sigmaY=blur_px[1])
        return self._record(patches, optics), hidden

    def _cloud(self, coarseness: int) -> Array:
        top, left = (int(self.between(0, _CLOUD_PX - PATCH_WIDTH)) for _ in range(2))
        return np.asarray(self._clouds[coarseness][top : top + PATCH_HEIGHT, left : left + PATCH_WIDTH])

    def _place(self, frames: Sequence[np.void], optics: Optics) -> Array:
        """One smooth warp gives the face a shape that the mesh lacks; then each frame is misplaced a little."""
        shear, roll, zoom, aspect, shift_x, shift_y = self.rng.standard_normal(6).tolist()
        # The renderer's eyes are a little small for its faces.
        warp_px, scale = self.between(0, 1.3), AROUND_ZOOM * math.exp(0.09 * zoom - 0.08)
        down = _Y * (1 + (optics.flattening - 1) * _ROUND_THE_EYE)
        x = scale * ((1 + 0.05 * aspect) * _X + (0.06 * shear - 0.08 * roll) * down + 1.5 * shift_x)
        y = scale * (0.08 * roll * _X + (1 - 0.08 * aspect) * down + 1.3 * shift_y)
        x, y = x + warp_px * self._cloud(2), y + warp_px * self._cloud(2)
        patches = np.empty((len(frames), PATCH_HEIGHT, PATCH_WIDTH), np.float32)
        for patch, frame, (right, lower, grow, tilt) in zip(
            patches, frames, (optics.jitter * self.rng.standard_normal((len(frames), 4))).tolist(), strict=True
        ):
            slip_px, middle = 3.5 if self.chance(0.1) else 1.2, (AROUND_PX - 1) / 2
            map_x = (1 + 0.02 * grow) * x - 0.025 * tilt * y + (middle + slip_px * right)
            map_y = (1 + 0.02 * grow) * y + 0.025 * tilt * x + (middle + slip_px * lower)
            patch[:] = cv2.remap(frame["around"], map_x, map_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return patches

    def _add_gleam(self, patches: Array, frames: Sequence[np.void]) -> None:
        """A lowered lid can shine like the white of an eye, on dark skin most of all."""
        across = np.exp(-(((_X - self.between(-6, 6)) / self.between(3, 10)) ** 2))
        strength, above, width = self.between(0.2, 1.2), self.between(2, 5), self.between(1, 2.5)
        for patch, frame in zip(patches, frames, strict=True):
            gap_mm = float(frame["gap_mm"])
            dome = across * np.exp(-np.minimum(((_Y + above + 0.7 * gap_mm) / width) ** 2, 30))
            patch *= 1 + strength * (0.35 + 0.65 * ramp(gap_mm, 7, 1)) * dome

    def _add_strokes(self, patches: Array) -> None:
        """Rims of glasses and strands of hair, which slide over the eye as the head moves and do not hide it."""
        between, sheet = self.between, np.zeros((3 * PATCH_HEIGHT, 3 * PATCH_WIDTH), np.uint8)
        middle = np.array([PATCH_WIDTH, PATCH_HEIGHT]) + EYE_IN_PATCH
        if self.chance(0.7):
            centre = (middle + self.rng.normal((0, 2), (9, 6))).astype(int).tolist()
            axes = int(between(14, 30)), int(between(10, 20))
            cv2.ellipse(sheet, centre, axes, between(-12, 12), 0, 360, (255,), int(between(1, 4)), cv2.LINE_AA)
        else:
            for x, lean, end in self.rng.normal((0, 0, 5), (16, 8, 14), (int(between(2, 9)), 3)).tolist():
                ends = (middle + np.array([(x + lean, -40), (x, end)])).astype(int).tolist()
                cv2.line(sheet, ends[0], ends[1], (int(between(90, 255)),), 1, cv2.LINE_AA)
        level, opacity, sway_px = float(patches.mean()) * between(0.1, 1.4) ** 2, between(0.5, 1) / 255, between(0, 2.5)
        for patch, (x, y) in zip(patches, self.rng.normal(0, sway_px, (len(patches), 2)).tolist(), strict=True):
            centre = (1.5 * PATCH_WIDTH + x, 1.5 * PATCH_HEIGHT + y)
            alpha = cv2.getRectSubPix(sheet, (PATCH_WIDTH, PATCH_HEIGHT), centre, patchType=cv2.CV_32F)
            patch += opacity * alpha * (level - patch)

    def _relight(self, patches: Array, optics: Optics) -> Array:
        between, chance, cloud = self.between, self.chance, self._cloud
        skin = 1 + between(0, 0.04) * cloud(0) + between(0, 0.08) * cloud(1) + between(0, 0.22) * cloud(2)
        if chance(0.4):  # a deep socket under a ceiling lamp, or make-up
            skin *= 1 - between(0.1, 0.7) * np.exp(-((_X / between(12, 24)) ** 2) - ((_Y + 2) / between(5, 12)) ** 2)
        patches *= skin
        if chance(0.18):  # reflections in glasses, which come and go
            glare, strength = np.maximum(cloud(1) + cloud(2), 0), between(0, 25)
            for patch in patches:
                patch += strength * (glare if chance(0.6) else np.maximum(cloud(1) + cloud(2), 0))
        if chance(0.12):  # glitter, sweat, glints on a wire frame
            patches += between(20, 110) * np.maximum(cloud(0) + 0.5 * cloud(2) - 2, 0)
        flicker = between(0, 1) ** 2
        for patch in patches:  # the light shifts on skin that moves
            patch *= 1 + self.rng.normal(0, 0.04) + flicker * (0.08 * cloud(2) + 0.03 * cloud(1))
        strip = cv2.pow(np.maximum(patches, 0).reshape(-1, PATCH_WIDTH) / (float(patches.mean()) + 1), optics.gamma)
        return np.asarray(np.clip(optics.level * (strip * (1 - optics.haze) + optics.haze), 0, 255)).reshape(
            patches.shape
        )

    def _add_reflection(self, patches: Array) -> None:
        """Mirror a lit screen or a lamp in the lens of a pair of glasses. It slides as the head moves."""
        between = self.between
        half_width, half_height, edge_px = between(3, 18), between(3, 16), between(0.5, 4)
        level, opacity, roundness = between(110, 255), between(0.1, 0.95), between(2, 8)
        centres = self.rng.normal(0, (8, 6)) + self.rng.normal(0, between(0, 4), (len(patches), 2))
        for patch, (x, y) in zip(patches, centres.tolist(), strict=True):
            reach = (abs((_X - x) / half_width) ** roundness + abs((_Y - y) / half_height) ** roundness) ** (
                1 / roundness
            )
            alpha = np.clip((1 - reach) * min(half_width, half_height) / edge_px + 0.5, 0, 1)
            patch += opacity * alpha * np.maximum(level - patch, 0)

    def _add_shadow(self, patches: Array) -> None:
        """Lay dark bands across the face: a brim's shadow, which stays, or a dimmed lamp's, which roll."""
        between = self.between
        period_px, depth, hardness = between(30, 200), between(0.3, 0.9), between(1, 6)
        phases = between(0, math.tau) + self.rng.normal(0, 3 if self.chance(0.6) else 0.05, len(patches))
        wave = math.tau / period_px * (_Y + self.rng.normal(0, 0.2) * _X)
        for patch, phase in zip(patches, phases.tolist(), strict=True):
            patch *= 1 - depth * (0.5 + 0.5 * np.tanh(hardness * np.sin(wave + phase)))

    def _add_flare(self, patches: Array) -> None:
        """Veil the face in light from a window behind it."""
        glow = np.exp((_X * self.rng.normal(0, 1) + _Y * self.rng.normal(0, 0.6)) / 90)
        patches[:] = np.minimum(patches * self.between(0.08, 0.5) + self.between(30, 130) * glow, 255)

    def _defocus(self, patches: Array) -> None:
        """Blur the frames alike, or each by its own amount, as a focus that hunts does."""
        most_px, least_share = self.between(1.5, 6), self.between(0, 1)
        for patch in patches:
            patch[:] = cv2.GaussianBlur(patch, (0, 0), most_px * self.between(least_share, 1) + 0.1)

    def _cover(self, patch: Array) -> float:
        """Puts a palm, fingers, a cup or a card before the face. Returns how surely it hides the eye."""
        mask, shade = np.zeros((2, *patch.shape), np.uint8)
        angle, width = self.between(0, 2 * np.pi), self.between(12, 22)
        along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
        start, fingers = self.rng.normal(EYE_IN_PATCH, 14), self.chance(0.4)
        for offset in range(-1, int(self.between(0, 3))) if fingers else [0]:
            tip = start + across * offset * width + along * self.between(-25, 25)
            ends = tip.astype(int).tolist(), (tip - 120 * along).astype(int).tolist()
            thickness = int(width if fingers else width * self.between(2, 5))
            cv2.line(mask, *ends, (255,), thickness, cv2.LINE_AA)
            cv2.line(shade, *ends, (int(self.between(130, 255)),), thickness + 2)
            cv2.line(shade, *ends, (255,), thickness - 4)
        alpha = cv2.blur(mask, (int(self.between(1, 5)),) * 2).astype(np.float32) / 255
        level = float(patch.mean()) * self.between(0.7, 1.5) if self.chance(0.7) else self.between(10, 250)
        texture = 1 + 0.16 * self.rng.random() ** 2 * self._cloud(1 + self.chance(0.7))
        patch += alpha * (level * texture * cv2.blur(shade, (3, 3)).astype(np.float32) / 255 - patch)
        return ramp(float(cv2.getRectSubPix(alpha, (20, 7), EYE_IN_PATCH).mean()), 0.45, 0.75)

    def _record(self, patches: Array, optics: Optics) -> Array:
        """Blur, the sensor's pixels and noise, sharpening and compression: all frames at once, as one tall strip."""
        strip = patches.reshape(-1, PATCH_WIDTH)
        if optics.blur_px:
            strip = cv2.GaussianBlur(strip, (0, 0), optics.blur_px)
        width, height = round(PATCH_WIDTH * optics.scale), round(len(strip) * optics.scale)
        strip = cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA)
        if optics.sharpening:
            strip = strip + optics.sharpening * (strip - cv2.blur(strip, (3, 3)))
        strip = strip + optics.noise * self.rng.standard_normal(strip.shape, np.float32)
        pixels = strip.clip(0, 255).astype(np.uint8)
        if optics.jpeg_quality:
            _, jpeg = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, optics.jpeg_quality))
            pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
        return cv2.resize(pixels, (PATCH_WIDTH, PATCH_HEIGHT * len(patches))).reshape(patches.shape)
