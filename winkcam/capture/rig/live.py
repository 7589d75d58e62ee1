"""A rig that runs in real time: a thread takes each camera's frames, a few read them, and one ticks."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from winkcam.capture.clock import Clock
from winkcam.capture.devices import ask_permission
from winkcam.capture.frame import Frame
from winkcam.capture.inbox import Inbox
from winkcam.capture.layout import Lens
from winkcam.capture.rig.camera import Backlog, MakeTracker, RigCamera
from winkcam.capture.rig.rig import TICK_S, Rig
from winkcam.capture.source import FrameSource, Source, SourceKind
from winkcam.capture.stream import StreamReader
from winkcam.capture.threads import THREADS
from winkcam.capture.video_file import PacedFile
from winkcam.capture.webcam import WebcamReader
from winkcam.errors import InputError
from winkcam.libraries import wait_for_a_free_core

RETRY_S = 1.0
_SWITCH_INTERVAL_S = 0.0005
"""Reading a face takes the GIL dozens of times. With Python's 5 ms, each can wait that long for a painting thread."""
_CLOSE_TIMEOUT_S = 5.0
_log = logging.getLogger(__name__)


class LiveRig(Rig):
    """Runs cameras in real time. One that fails is opened again until it is back; a file plays once."""

    runs_by_itself = True

    def __init__(self, make_tracker: MakeTracker, clock: Clock | None = None) -> None:
        super().__init__(make_tracker)
        sys.setswitchinterval(_SWITCH_INTERVAL_S)
        self._clock = clock or Clock()
        self._backlog = Backlog(self.now_s)
        self._inboxes: dict[Source, Inbox] = {}
        self._stops: dict[RigCamera, threading.Event] = {}
        self._ready_s: float | None = None
        self._closed = threading.Event()
        self._readers: list[threading.Thread] = []
        self._others = [self._spawn("ticks", self._keep_ticking)]

    def now_s(self) -> float:
        return self._clock.now_s()

    def inbox(self, phone: Source) -> Inbox:
        """Where that phone's frames go in. They are read while it is among the cameras, before or after this call."""
        return self._inboxes.setdefault(phone, Inbox(self._clock))

    def close(self) -> None:
        self.set_cameras([])
        self._closed.set()
        self._backlog.close()
        for thread in self._readers:
            thread.join()
        deadline_s = time.monotonic() + _CLOSE_TIMEOUT_S  # A camera's driver can hang for good.
        for thread in self._others:
            thread.join(max(0.0, deadline_s - time.monotonic()))

    def _spawn(self, name: str, work: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=work, name=name, daemon=True)
        thread.start()
        return thread

    def _changed(self, added: Sequence[RigCamera], removed: Sequence[RigCamera]) -> None:
        for camera in removed:
            self._stops.pop(camera).set()
            self._backlog.remove(camera)
        self._others = [thread for thread in self._others if thread.is_alive()]
        if any(camera.source.kind == SourceKind.WEBCAM for camera in added):
            ask_permission()
        file_start_s = partial(self._file_start_s, self.now_s())
        for camera in added:
            self._stops[camera] = stop = threading.Event()
            self._backlog.add(camera)
            source = self._open(camera.source, file_start_s)
            self._others.append(self._spawn("camera", partial(self._keep_open, camera, source, stop)))
        while len(self._readers) < min(len(self._cameras), THREADS):
            self._readers.append(self._spawn("vision", partial(self._keep_reading, is_first=not self._readers)))

    def _open(self, source: Source, file_start_s: Callable[[], float | None]) -> FrameSource:
        match source.kind:
            case SourceKind.WEBCAM:
                return WebcamReader(source, [other.source.id for other in self._cameras if other.source != source])
            case SourceKind.STREAM:
                return StreamReader(source)
            case SourceKind.FILE:
                return PacedFile(Path(source.id), file_start_s)
            case SourceKind.PHONE:
                return self.inbox(source)

    def _file_start_s(self, added_s: float) -> float | None:
        """When a file starts: with those added at the same time, and not before the networks are loaded."""
        return None if self._ready_s is None else max(added_s, self._ready_s)

    def _keep_open(self, camera: RigCamera, source: FrameSource, stop: threading.Event) -> None:
        if camera.source.kind == SourceKind.PHONE:  # The others date frames by their arrival, so they must be prompt.
            wait_for_a_free_core()
        while True:
            try:
                with closing(source.frames(self._clock)) as frames:
                    while not stop.is_set():
                        if frame := next(frames):
                            self._take_in(camera, frame)
                        if camera.source.kind == SourceKind.PHONE:  # Its burst waits in the inbox, and is not lost.
                            self._backlog.has_room(camera)
                return
            except StopIteration as end:
                camera.note_ended(end.value)
                return
            except Exception as error:
                self._note_fault(camera, error)
            if camera.source.kind == SourceKind.FILE or stop.wait(RETRY_S):
                return

    def _note_fault(self, camera: RigCamera, error: Exception) -> None:
        if isinstance(error, InputError):
            _log.warning("A %s gives no pictures: it %s", camera.source.kind, error.cause)
            camera.note_failed(str(error))
        else:  # Drivers fail in any way. The message is not shown: it may hold an address.
            _log.error("A %s has failed", camera.source.kind, exc_info=error)
            camera.note_failed(f"{camera.source.name}: has failed ({type(error).__name__})")

    def _take_in(self, camera: RigCamera, frame: Frame) -> None:
        if camera.admit(frame):
            camera.note_captured(frame, self.now_s())
            self._backlog.put(camera, frame)

    def _keep_reading(self, is_first: bool) -> None:
        wait_for_a_free_core()
        if is_first:  # Loads the networks while the cameras open.
            self._attempt(self._make_tracker, 0, Lens())
            self._ready_s = self.now_s()
        while self._read_next():
            pass

    def _read_next(self) -> bool:
        if (turn := self._backlog.take()) is None:
            return False
        camera, frame = turn
        self._attempt(self._read, camera, frame)
        self._backlog.done(camera)
        return True

    def _keep_ticking(self) -> None:
        while not self._closed.wait(TICK_S):
            self._tick()
