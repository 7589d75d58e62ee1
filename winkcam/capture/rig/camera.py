"""One camera in a rig: which of its frames are let in, how they wait to be read, and what is said of it."""

import math
import threading
from collections import deque
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.source import Camera, Source, SourceKind
from winkcam.capture.unrolled import guess_layout, is_blank

STALLED_S = 3.0
FRAMES_PER_CAMERA = 20
"""That may wait to be read. They ride out the start of a review, and are still within any source's patience."""
_DECODED_AHEAD = 6
"""The same for a phone, whose other frames wait still encoded. With this many waiting, any camera is behind."""
GAP_S = 0.35
"""Where frames may be missing, none is let in for this long, so that even the stored readings show a gap."""
_MOST_FPS = 31
"""Faster cameras are thinned to this: it is enough for a wink, and the load and the recording are sized for it."""
_BURST_S = 0.1
"""Frames that come unevenly may make up for this much time before they are thinned."""
_LEAST_STEP_S = 0.002
"""Face video counts in milliseconds."""
_PROMPT_S, _CATCH_UP_S = 1.0, 15.0
"""A camera that has not been read this promptly for this long is not recovering from a burst: the machine is slow.
Nor is one that has fallen a further `_PROMPT_S` behind."""
_SLOW_STEP_S = 0.05
"""Then every other frame of 30 a second is read."""
_STALL_HINTS = {
    SourceKind.WEBCAM: ". Check its cable",
    SourceKind.STREAM: ". Check the Wi-Fi",
    SourceKind.PHONE: ". Check that its page is open, and the Wi-Fi",
}


class TrackerStatus(NamedTuple):
    """What a tracker has noticed about its camera. Nothing in it changes when someone signals."""

    quarter_turns: int = 0
    """Anticlockwise, that put its pictures upright."""
    moved_s: float | None = None
    """When the camera last moved or zoomed."""
    changed_faces: frozenset[int] = frozenset()
    """The held places in which someone else seems to sit. They are not read until `confirm`."""
    owner_since_s: float = -math.inf
    """For a phone. Its readings from before this time may be someone else's."""


class Tracker(Protocol):
    """Reads one camera's frames, in order and one at a time, though not always on the same thread."""

    status: TrackerStatus
    is_hurried: bool
    """Set while frames are piling up, so that it saves work before any is dropped."""

    def read(self, frame: Frame) -> Any: ...
    def hold(self, places: Sequence[Any] | None, *, eyes_only: bool = False) -> None: ...
    def confirm(self, face: int) -> None: ...


MakeTracker = Callable[[int, Lens], Tracker]
"""From a camera's number and lens."""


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
    captured: int
    dropped: int
    """Of those captured, the frames that there was no time to read."""
    tracking: TrackerStatus = TrackerStatus()
    number: int = 0


class Tracking:
    """A camera's tracker. It outlasts the camera, so a phone that is switched off and on still knows its owner."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.tracker: Tracker | None = None
        self.lens: Lens | None = None
        """The lens that the tracker was made for."""
        self.fault: str | None = None
        """Why there is no tracker."""
        self.confirmed: deque[int] = deque()
        """Faces to confirm before the next frame."""

    @property
    def status(self) -> TrackerStatus:
        return self.tracker.status if self.tracker else TrackerStatus()


class RigCamera:
    """The state of one open camera. Each field has one writer at a time, so reading needs no lock."""

    def __init__(self, camera: Camera, number: int, tracking: Tracking) -> None:
        self.source, self.given_lens = camera.source, camera.lens
        self.number, self.tracking = number, tracking
        self.captured = self.dropped = 0
        self.is_behind = False
        self._last_s = self._due_s = -math.inf
        self._guessed_lens: Lens | None = None
        self._guess_is_final = False
        self._state: tuple[CameraState, str | None] = (CameraState.OPENING, None)
        self._preview: Frame | None = None
        self._arrived_s = math.inf

    @property
    def lens(self) -> Lens | None:
        return self.given_lens or self._guessed_lens

    def admit(self, frame: Frame) -> bool:
        """Whether to read this frame. Those let in run forward in time, and never seem closer than they were."""
        if frame.after_gap or frame.t_s < self._last_s:
            self.break_off()
        if frame.t_s < max(self._due_s, self._last_s + _LEAST_STEP_S):
            return False
        self._last_s, self._due_s = frame.t_s, max(self._due_s + 1 / _MOST_FPS, frame.t_s - _BURST_S)
        return True

    def break_off(self) -> None:
        """Leave a gap before the next frame."""
        self._due_s = self._last_s + GAP_S

    def take_over_from(self, other: "RigCamera") -> None:
        self._last_s = max(self._last_s, other._last_s)
        self.break_off()

    def note_captured(self, frame: Frame, now_s: float) -> None:
        if self.given_lens is None and not self._guess_is_final:
            self._guessed_lens, self._guess_is_final = Lens(guess_layout(frame)), not is_blank(frame)
        self._preview, self._arrived_s = frame, now_s
        self._state = (CameraState.RUNNING, None)
        self.captured += 1

    def note_failed(self, problem: str) -> None:
        self._state = (CameraState.FAILED, problem)
        self.break_off()

    def note_ended(self, warning: str | None) -> None:
        self._state = (CameraState.ENDED, warning or f"{self.source.name}: the video has ended")

    def status(self, now_s: float) -> CameraStatus:
        state, problem = self._state
        if state == CameraState.RUNNING and now_s - self._arrived_s > STALLED_S:
            state = CameraState.FAILED
            problem = f"{self.source.name}: has stopped sending pictures{_STALL_HINTS.get(self.source.kind, '')}"
        elif state == CameraState.RUNNING and (fault := self.tracking.fault):
            state, problem = CameraState.FAILED, f"{self.source.name}: its faces cannot be read: {fault}"
        tracking = self.tracking.status
        preview = self._preview and self._preview.turned(tracking.quarter_turns)
        return CameraStatus(
            self.source, self.lens, state, problem, preview, self.captured, self.dropped, tracking, self.number
        )


class _Queue:
    def __init__(self, lock: threading.Lock) -> None:
        self.shrunk = threading.Condition(lock)
        """Its own, so that a frame does not wake every camera's thread."""
        self.frames: deque[Frame] = deque()
        self.is_being_read = False
        self.read_s = -math.inf
        self.prompt_s: float | None = None
        self.least_lag_s = math.inf
        """Since it was last read promptly."""


class Backlog:
    """The frames that wait to be read. Cameras take turns, so on a slow machine all lose the same share.

    Several cameras may be read at once, but each by one reader at a time: from `take` until `done`.
    """

    def __init__(self, now_s: Callable[[], float]) -> None:
        self._now_s = now_s
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._queues: dict[RigCamera, _Queue] = {}
        self._is_closed = False

    def add(self, camera: RigCamera) -> None:
        with self._changed:
            self._queues[camera] = _Queue(self._lock)

    def remove(self, camera: RigCamera) -> None:
        with self._changed:
            queue = self._queues.pop(camera)
            queue.frames.clear()
            queue.shrunk.notify_all()

    def has_room(self, camera: RigCamera, timeout_s: float | None = None) -> bool:
        """Wait until a phone may decode another frame. A camera that was removed need not wait."""
        with self._changed:
            queue = self._queues.get(camera) or _Queue(self._lock)
            return queue.shrunk.wait_for(lambda: len(queue.frames) < _DECODED_AHEAD, timeout_s)

    def put(self, camera: RigCamera, frame: Frame) -> None:
        """Queue a frame. A full queue drops its oldest."""
        with self._changed:
            if queue := self._queues.get(camera):
                if len(queue.frames) == FRAMES_PER_CAMERA:
                    queue.frames.popleft()
                    camera.dropped += 1
                queue.frames.append(frame)
                self._changed.notify()

    def take(self, timeout_s: float | None = None) -> tuple[RigCamera, Frame] | None:
        """Wait for the next camera with a frame to read. Returns None after the timeout, or once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._next() or self._is_closed, timeout_s)
            if (camera := self._next()) is None:
                return None
            queue = self._queues.pop(camera)
            queue.shrunk.notify_all()
            self._queues[camera], queue.is_being_read = queue, True
            camera.is_behind = len(queue.frames) >= _DECODED_AHEAD
            return camera, self._worth_reading(camera, queue)

    def done(self, camera: RigCamera) -> None:
        """End a camera's turn. Nobody is woken, as the caller takes the next one."""
        with self._changed:
            if queue := self._queues.get(camera):
                queue.is_being_read = False

    def close(self) -> None:
        """Release the readers. Remove the cameras first."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _next(self) -> RigCamera | None:
        for camera, queue in self._queues.items():
            if queue.frames and not queue.is_being_read:
                return camera
        return None

    def _worth_reading(self, camera: RigCamera, queue: _Queue) -> Frame:
        now_s = self._now_s()
        while True:
            frame = queue.frames.popleft()
            lag_s = now_s - frame.t_s
            if queue.prompt_s is None or lag_s < _PROMPT_S:
                queue.prompt_s, queue.least_lag_s = now_s, math.inf
            else:
                queue.least_lag_s = min(queue.least_lag_s, lag_s)
            is_too_late = lag_s > camera.source.patience_s
            is_slow = now_s - queue.prompt_s > _CATCH_UP_S or lag_s > queue.least_lag_s + _PROMPT_S
            is_shed = is_slow and frame.t_s - queue.read_s < _SLOW_STEP_S
            if not (queue.frames and (is_too_late or is_shed)):
                queue.read_s = frame.t_s
                return frame
            camera.dropped += 1
