"""Films a take's frames through one poor camera, and pairs them for the closing model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.camera import Dice, hidden_by_pose, ramp
from models.eye_set import AROUND_ZOOM
from models.takes import AROUND_PX, Act
from samples.renderer.head.surface import Array
from winkcam.vision.faces.closing_model import CUT_HEIGHT, CUT_WIDTH, EYE_IN_CUT, aligned

_ROWS, _COLUMNS = np.indices((CUT_HEIGHT, CUT_WIDTH), np.float32)
_X, _Y = _COLUMNS - EYE_IN_CUT[0], _ROWS - EYE_IN_CUT[1]
_NARROWEST_OPEN_MM = 3.5
"""A reference that is narrower than this is itself partly shut."""
_REFERENCES = [Act.REST] * 5 + [Act.GLANCE, Act.GLANCE, Act.TURNED, Act.TURNED, Act.LAUGH, Act.LOOK_DOWN]
_COMPARED = [*Act, Act.REST, Act.TURNED, Act.SHUT, Act.LEFT_WINK, Act.RIGHT_WINK]
_PAIRS_PER_FILM = 6
_POOL = 12_000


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


class TakeCamera(Dice):
    def optics(self) -> Optics:
        between, chance = self.between, self.chance
        return Optics(
            scale=1.0 if chance(0.2) else between(0.32, 0.95),
            blur_px=between(0.3, 1.4) if chance(0.25) else 0,
            noise=7 * between(0, 1) ** 3,
            level=between(20, 60) if chance(0.1) else between(55, 180),
            gamma=float(np.exp(between(-0.35, 0.65))),
            haze=between(0, 0.55) if chance(0.22) else between(-0.1, 0.1),
            sharpening=between(0, 1.3) if chance(0.25) else 0,
            jpeg_quality=int(between(35, 92)) if chance(0.5) else 0,
            jitter=between(0.1, 1.3),
        )

    def film(self, frames: Sequence[np.void], optics: Optics, cover_chance: float) -> tuple[Array, Array]:
        """Patches of these frames of one eye, and how surely each is hidden. Nothing covers the first."""
        patches = self._relight(self._place(frames, optics.jitter), optics)
        hidden = np.array([hidden_by_pose(float(frame["seen"]), float(frame["turn_deg"])) for frame in frames])
        for number in range(1, len(frames)):
            if self.chance(cover_chance):
                patches[number], covered = self.cover(patches[number], *EYE_IN_CUT)
                hidden[number] = max(hidden[number], covered)
            if self.chance(0.09):  # a moving head
                patches[number] = cv2.GaussianBlur(patches[number], (0, 0), self.between(0.5, 2.4), sigmaY=0.5)
        return self._record(patches, optics), hidden

    def _cloud(self, coarseness: int) -> Array:
        return self.piece(self.clouds[coarseness], CUT_WIDTH, CUT_HEIGHT)

    def _place(self, frames: Sequence[np.void], jitter: float) -> Array:
        """One smooth warp gives the face a shape that the mesh lacks; then each frame is misplaced a little."""
        shear, roll, zoom, aspect, shift_x, shift_y = self.rng.standard_normal(6).tolist()
        warp_px, scale = self.between(0, 1.3), AROUND_ZOOM * float(np.exp(0.08 * zoom - 0.08))
        x = scale * ((1 + 0.05 * aspect) * _X + (0.06 * shear - 0.07 * roll) * _Y + 1.5 * shift_x)
        y = scale * (0.07 * roll * _X + (1 - 0.08 * aspect) * _Y + 1.5 * shift_y)
        x, y = x + warp_px * self._cloud(2), y + warp_px * self._cloud(2)
        patches = np.empty((len(frames), CUT_HEIGHT, CUT_WIDTH), np.float32)
        for patch, frame, (right, down, grow, tilt) in zip(
            patches, frames, (jitter * self.rng.standard_normal((len(frames), 4))).tolist(), strict=True
        ):
            slip_px, middle = 4 if self.chance(0.08) else 1.2, (AROUND_PX - 1) / 2
            map_x = (1 + 0.02 * grow) * x - 0.02 * tilt * y + (middle + slip_px * right)
            map_y = (1 + 0.02 * grow) * y + 0.02 * tilt * x + (middle + slip_px * down)
            patch[:] = cv2.remap(frame["around"], map_x, map_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return patches

    def _relight(self, patches: Array, optics: Optics) -> Array:
        between, chance = self.between, self.chance
        skin = (
            1 + between(0, 0.04) * self._cloud(0) + between(0, 0.08) * self._cloud(1) + between(0, 0.2) * self._cloud(2)
        )
        if chance(0.4):  # a deep socket under a ceiling lamp, or make-up
            skin *= 1 - between(0.1, 0.7) * np.exp(-((_X / between(12, 24)) ** 2) - ((_Y + 2) / between(5, 12)) ** 2)
        patches *= skin
        if chance(0.15):  # reflections in glasses, which come and go
            glare, strength = np.maximum(self._cloud(1) + self._cloud(2), 0), between(0, 25)
            for patch in patches:
                patch += strength * (glare if chance(0.6) else np.maximum(self._cloud(1) + self._cloud(2), 0))
        if chance(0.12):  # glitter, sweat, glints on a wire frame
            patches += between(20, 110) * np.maximum(self._cloud(0) + 0.5 * self._cloud(2) - 2, 0)
        patches *= 1 + self.rng.normal(0, 0.03, (len(patches), 1, 1)).astype(np.float32)
        strip = cv2.pow(np.maximum(patches, 0).reshape(-1, CUT_WIDTH) / (float(patches.mean()) + 1), optics.gamma)
        return np.asarray(np.clip(optics.level * (strip * (1 - optics.haze) + optics.haze), 0, 255)).reshape(
            patches.shape
        )

    def _record(self, patches: Array, optics: Optics) -> Array:
        """All frames at once, as one tall strip."""
        strip = patches.reshape(-1, CUT_WIDTH)
        if optics.blur_px:
            strip = cv2.GaussianBlur(strip, (0, 0), optics.blur_px)
        width, height = round(CUT_WIDTH * optics.scale), round(len(strip) * optics.scale)
        strip = cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA)
        if optics.sharpening:
            strip = strip + optics.sharpening * (strip - cv2.blur(strip, (3, 3)))
        strip = strip + optics.noise * self.rng.standard_normal(strip.shape, np.float32)
        pixels = strip.clip(0, 255).astype(np.uint8)
        if optics.jpeg_quality:
            _, jpeg = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, optics.jpeg_quality))
            pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
        return cv2.resize(pixels, (CUT_WIDTH, CUT_HEIGHT * len(patches))).reshape(patches.shape)


def true_closing(frame: np.void, reference: np.void) -> float:
    return ramp(float(frame["gap_mm"]), max(float(reference["gap_mm"]), _NARROWEST_OPEN_MM), 0)


def _pairs(eye: Array, camera: TakeCamera) -> Iterator[tuple[Array, tuple[float, float, float]]]:
    """Aligned pairs of one eye's frames, with the truth of each: closing, squeeze and hidden."""
    rng = camera.rng
    # In play the reference is the best recent picture, which now and then is a poor one.
    reference = eye[rng.integers(len(Act)) if camera.chance(0.08) else _REFERENCES[rng.integers(len(_REFERENCES))]]
    frames = [eye[_COMPARED[pick]] for pick in rng.choice(len(_COMPARED), _PAIRS_PER_FILM, replace=False)]
    patches, hidden = camera.film([reference, *frames], camera.optics(), cover_chance=0.08)
    for frame, patch, frame_hidden in zip(frames, patches[1:], hidden[1:], strict=True):
        squeeze = ramp(float(frame["squeeze"] - reference["squeeze"]), 0, 1)
        yield aligned(patch, patches[0]), (true_closing(frame, reference), squeeze, frame_hidden)


def pair_batches(sets: Sequence[Array], shares: Sequence[float], size: int, seed: int) -> Iterator[tuple[Array, Array]]:
    """Without end, from sets of takes in those shares. A pool parts the pairs of one film."""
    camera = TakeCamera(seed)

    def fresh() -> Iterator[tuple[Array, tuple[float, float, float]]]:
        while True:
            takes = sets[camera.rng.choice(len(sets), p=shares)]
            yield from _pairs(takes[camera.rng.integers(len(takes)), camera.rng.integers(2)], camera)

    stream = fresh()
    pairs, truth = (np.array(column) for column in zip(*(next(stream) for _ in range(_POOL)), strict=True))
    while True:
        places = camera.rng.choice(_POOL, size, replace=False)
        yield pairs[places], truth[places].astype(np.float32)
        for place in places[: size // 2]:  # Each serves twice, on average.
            pairs[place], truth[place] = next(stream)
