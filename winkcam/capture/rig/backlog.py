"""The frames that wait to be read, and who gives way when the machine cannot keep up."""

import threading
from collections import deque

from winkcam.capture.frame import Frame
from winkcam.capture.rig.camera import RigCamera

FRAMES_PER_CAMERA = 6
"""Enough to ride out a hiccup, and few enough that a wink reaches the journal promptly."""


class Backlog:
    """Cameras take turns, so all lose the same share of frames; a full queue loses its oldest."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queues: dict[RigCamera, deque[Frame]] = {}
        self._closed = False

    def put(self, camera: RigCamera, frame: Frame) -> None:
        with self._changed:
            queue = self._queues.setdefault(camera, deque(maxlen=FRAMES_PER_CAMERA))
            camera.dropped += len(queue) == FRAMES_PER_CAMERA
            queue.append(frame)
            self._changed.notify()

    def take(self) -> tuple[RigCamera, Frame] | None:
        """Waits for a frame; None once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._queues or self._closed)
            if self._closed:
                return None
            camera = next(iter(self._queues))
            queue = self._queues.pop(camera)
            frame = queue.popleft()
            if queue:
                self._queues[camera] = queue
            return camera, frame

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
