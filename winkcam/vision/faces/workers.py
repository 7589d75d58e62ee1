"""The networks, lent to one thread at a time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

import cv2

from winkcam.capture.threads import THREADS
from winkcam.vision.faces.eye_model import EyeModel
from winkcam.vision.faces.mesh import FaceDetector, FaceMesh

_Network = TypeVar("_Network")


class Pool(Generic[_Network]):
    """Makes instances as they are needed, up to `most`. After that a thread waits for one."""

    def __init__(self, make: Callable[[], _Network], most: int) -> None:
        self._make, self._room = make, threading.Semaphore(most)
        self._idle: SimpleQueue[_Network] = SimpleQueue()

    @contextmanager
    def lend(self) -> Iterator[_Network]:
        with self._room:
            try:
                network = self._idle.get_nowait()
            except Empty:
                network = self._make()
            try:
                yield network
            finally:
                self._idle.put(network)


MESHES = Pool(FaceMesh, THREADS)
DETECTORS = Pool(FaceDetector, 1)
"""It seldom runs, and each takes 16 MB."""
EYE_MODELS = Pool(EyeModel, THREADS)


def load_networks() -> None:
    """Load one of each, so that the first frame does not wait for them."""
    cv2.setNumThreads(1)  # On pictures this small, OpenCV's own threads only get in the way of ours.
    with MESHES.lend(), DETECTORS.lend(), EYE_MODELS.lend():
        pass
