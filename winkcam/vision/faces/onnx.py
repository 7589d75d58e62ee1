"""Runs a shipped network in OpenCV."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.errors import InputError
from winkcam.resources import shipped


class Network:
    """Use an instance from one thread at a time."""

    def __init__(self, name: str, weights: Path | None = None) -> None:
        path = weights or shipped(f"models/{name}.onnx")
        try:
            # From bytes, since OpenCV on Windows cannot open a path with accents in it.
            self._net = cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
        except (OSError, cv2.error) as error:
            raise InputError(path, f"the {name} model is missing or damaged; install winkcam again") from error

    def run(self, batch: NDArray[np.float32]) -> NDArray[np.float32]:
        self._net.setInput(batch)
        return np.array(self._net.forward(), np.float32)


def probability(log_odds: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
