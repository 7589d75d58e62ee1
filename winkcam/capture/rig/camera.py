"""What a rig knows of one camera."""

import math
from collections import deque
from enum import StrEnum
from typing import NamedTuple

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.layout_guess import guess_layout, is_blank
from winkcam.capture.source import Source, SourceKind
from winkcam.store.plan import Camera

STALLED_S = 3.0
_RATE_FRAMES = 60


class CameraState(StrEnum):
    OPENING = "opening"
    RUNNING = "running"
    FAILED = "failed"
    """Unplugged, busy, forbidden or stalled. The rig keeps trying."""
    ENDED = "ended"
    """A file that has been played to its end."""


class CameraStatus(NamedTuple):
    source: Source
    lens: Lens | None
    """As given, or as guessed once there is a picture."""
    state: CameraState
    problem: str | None
    """For a camera that has failed or ended: `NAME: what is wrong. What to do`."""
    preview: Frame | None
    fps: float
    """Frames read for faces, lately."""
    captured: int
    dropped: int
    """Of those captured, the frames that there was no time to read."""


class RigCamera:
    """Each field is written by one thread only, so others may read it without a lock."""

    def __init__(self, camera: Camera) -> None:
        self.source, self.given_lens = camera.source, camera.lens
        self.captured = self.dropped = 0
        self.tracker_fault: str | None = None
        """Why nothing looks for faces in its pictures."""
        self._guessed_lens: Lens | None = None
        self._guess_is_final = False
        self._state: tuple[CameraState, str | None] = (CameraState.OPENING, None)
        self._preview: Frame | None = None
        self._arrived_s = math.inf
        self._read_times_s: deque[float] = deque(maxlen=_RATE_FRAMES)

    @property
    def lens(self) -> Lens | None:
        return self.given_lens or self._guessed_lens

    def note_captured(self, frame: Frame, now_s: float) -> None:
        if self.given_lens is None and not self._guess_is_final:
            self._guessed_lens, self._guess_is_final = Lens(guess_layout(frame)), not is_blank(frame)
        self._preview, self._arrived_s = frame, now_s
        self._state = (CameraState.RUNNING, None)
        self.captured += 1

    def note_read(self, frame: Frame) -> None:
        self._read_times_s.append(frame.t_s)

    def note_failed(self, problem: str) -> None:
        self._state = (CameraState.FAILED, problem)

    def note_ended(self, warning: str | None) -> None:
        self._state = (CameraState.ENDED, warning or f"{self.source.name}: the video has ended")

    def status(self, now_s: float) -> CameraStatus:
        state, problem = self._state
        if state == CameraState.RUNNING and now_s - self._arrived_s > STALLED_S:
            hint = {SourceKind.WEBCAM: ". Check its cable", SourceKind.STREAM: ". Check the Wi-Fi"}
            state = CameraState.FAILED
            problem = f"{self.source.name}: has stopped sending pictures{hint.get(self.source.kind, '')}"
        elif state == CameraState.RUNNING and (fault := self.tracker_fault):
            state, problem = CameraState.FAILED, f"{self.source.name}: its faces cannot be read: {fault}"
        times_s = tuple(self._read_times_s)
        is_flowing = state == CameraState.RUNNING and len(times_s) > 1 and times_s[-1] > times_s[0]
        fps = (len(times_s) - 1) / (times_s[-1] - times_s[0]) if is_flowing else 0.0
        return CameraStatus(self.source, self.lens, state, problem, self._preview, fps, self.captured, self.dropped)
