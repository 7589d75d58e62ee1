"""Notices when a camera has been off. A phone that was off may have been moved, and its picture would not show it."""

import math

from winkcam.capture.frame import Frame
from winkcam.vision.reading import Sighting

BREAK_S = 2.0
"""A page that is reloaded or hidden stops its camera for longer. Frames that are only late leave no break."""


class Breaks:
    """A listener for a rig, whose cameras are taken to have been on until `on_until_s`."""

    def __init__(self, on_until_s: float = -math.inf) -> None:
        self._on_until_s = on_until_s
        self._last_s: dict[int, float] = {}
        self._ended_s: dict[int, float] = {}

    def receive(self, sightings: list[Sighting], frame: Frame) -> None:
        for camera in {reading.camera for reading, _ in sightings}:
            if frame.t_s - max(self._last_s.get(camera, -math.inf), self._on_until_s) > BREAK_S:
                self._ended_s[camera] = frame.t_s
            self._last_s[camera] = frame.t_s

    def ended_s(self, camera: int) -> float:
        """Return when that camera last came back from a break."""
        return self._ended_s.get(camera, -math.inf)
