"""Runs the network that reads an eye's pixels. models/README.md says how it was made and how well it does.

One picture of a narrow, turned or bespectacled eye can look shut. So the network is also shown a reference, an earlier
picture of the same eye, and says what has changed since.
"""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image
from winkcam.errors import InputError
from winkcam.resources import shipped
from winkcam.vision.faces.eye_patch import HEIGHT, MARGIN, WIDTH

OUTPUTS = ("shut", "hidden", "iris_deg", "closing", "squeeze", "unsure", "sealed")
"""`Reading` says what each means."""
SHUT, HIDDEN, IRIS_DEG, CLOSING, SQUEEZE, UNSURE, SEALED = range(len(OUTPUTS))
IRIS_UNIT_DEG = 20.0
_CONTRAST_FLOOR = 3.0
"""Grey levels. Keeps the noise of a blank patch from being stretched into something that looks like an eye."""


def network_input(pairs: Any) -> Any:
    """Return each aligned pair as the eye and its difference from the reference, levelled for light and contrast.

    It takes floats, in NumPy or in PyTorch.
    """
    pixels = pairs - pairs.mean(axis=(2, 3), keepdims=True)
    pixels /= (pixels * pixels).mean(axis=(1, 2, 3), keepdims=True) ** 0.5 + _CONTRAST_FLOOR
    pixels[:, 1] = 2 * (pixels[:, 0] - pixels[:, 1])
    return pixels


class EyeModel:
    """Use an instance from one thread at a time."""

    def __init__(self, weights: Path | None = None) -> None:
        path = weights or shipped("models/eye.onnx")
        try:
            # From bytes, since OpenCV on Windows cannot open a path with accents in it.
            self._net = cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
        except (OSError, cv2.error) as error:
            raise InputError(path, "the eye model is missing or damaged; install winkcam again") from error

    def compare(self, pairs: Image) -> NDArray[np.float32]:
        """Reads `aligned` pairs into (pairs, `OUTPUTS`). The iris's turn is toward the temple."""
        self._net.setInput(network_input(pairs.astype(np.float32)))
        outputs = self._net.forward()
        readings = np.asarray(0.5 + 0.5 * np.tanh(outputs / 2), np.float32)
        readings[:, IRIS_DEG] = IRIS_UNIT_DEG * outputs[:, IRIS_DEG]
        return readings

    def read(self, patches: Image) -> NDArray[np.float32]:
        """Reads patches that have no earlier picture, (..., height, width), into (..., `OUTPUTS`)."""
        alone = patches[..., MARGIN:-MARGIN, MARGIN:-MARGIN].reshape(-1, 1, HEIGHT, WIDTH)
        return self.compare(alone.repeat(2, axis=1)).reshape(*patches.shape[:-2], len(OUTPUTS))
