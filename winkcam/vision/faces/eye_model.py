"""Runs the network that reads an eye's pixels. models/README.md says how it was made and how well it does."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image
from winkcam.vision.faces.eye_patch import PATCH_HEIGHT, PATCH_WIDTH
from winkcam.vision.faces.onnx import Network, probability

SHUT, HIDDEN, IRIS_YAW_DEG = range(3)
"""The columns of a reading."""

IRIS_UNIT_DEG = 20.0
# Keeps the noise of a blank patch from being stretched into something that looks like an eye.
_CONTRAST_FLOOR = 3.0
# With less contrast than this there is nothing to read, whatever the network makes of it.
_BLANK_CONTRAST = 1.5


def network_input(patches: Image) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Patches with their brightness and contrast levelled, as (patches, 1, height, width); and the contrast of each."""
    pixels = patches.reshape(-1, PATCH_HEIGHT * PATCH_WIDTH).astype(np.float32)
    pixels -= pixels.mean(axis=1, keepdims=True)
    contrasts = np.sqrt(np.square(pixels).mean(axis=1, keepdims=True))
    pixels /= contrasts + _CONTRAST_FLOOR
    return pixels.reshape(-1, 1, PATCH_HEIGHT, PATCH_WIDTH), contrasts


class EyeModel(Network):
    def __init__(self, weights: Path | None = None) -> None:
        super().__init__("eye", weights)

    def read(self, patches: Image) -> NDArray[np.float32]:
        """Reads (faces, 2, height, width) from `cut_eye_patches` into (faces, 2, 3).

        `SHUT` runs from 0 (open) to 1 (the lids meet). `HIDDEN` is the probability that this cannot be seen, in which
        case the other two mean nothing. `IRIS_YAW_DEG` is the eye's turn in the head, toward the picture's right.
        """
        if not len(patches):
            return np.empty((0, 2, 3), np.float32)
        levelled, contrasts = network_input(patches)
        readings = self.run(levelled).reshape(-1, 2, 3)
        readings[..., [SHUT, HIDDEN]] = probability(readings[..., [SHUT, HIDDEN]])
        readings[contrasts.reshape(-1, 2) < _BLANK_CONTRAST, HIDDEN] = 1
        readings[..., IRIS_YAW_DEG] *= (IRIS_UNIT_DEG, -IRIS_UNIT_DEG)  # The right eye's patch is mirrored.
        return readings
