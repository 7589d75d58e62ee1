"""The thread that keeps one live camera open, and takes its frames as they come."""

import math
import threading
from collections.abc import Callable, Collection, Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from winkcam.capture.clock import Clock
from winkcam.capture.frame import Frame
from winkcam.capture.rig.camera import RigCamera
from winkcam.capture.source import SourceKind
from winkcam.capture.stream import stream_frames
from winkcam.capture.video_file import VideoFile
from winkcam.capture.webcam import WebcamReader
from winkcam.errors import InputError

RETRY_S = 1.0
_MOST_FPS = 31
"""Faster cameras are thinned to this: it is enough for a wink, and the load and the recording are sized for it."""
_BURST_S = 0.1
_LEAST_STEP_S = 0.002
"""Face video counts in milliseconds."""


class Feed:
    """`file_start_s` gives the time at which a file is to begin, or None while that is not yet known."""

    def __init__(
        self,
        camera: RigCamera,
        clock: Clock,
        deliver: Callable[[RigCamera, Frame], None],
        file_start_s: Callable[[], float | None],
        other_ids: Collection[str],
    ) -> None:
        self._camera, self._clock, self._deliver, self._file_start_s = camera, clock, deliver, file_start_s
        self._webcam = WebcamReader(camera.source, other_ids)
        self._last_s = self._due_s = -math.inf
        self._stopped = threading.Event()
        # A daemon, since a driver that hangs must not keep the program from ending.
        self.thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        is_file = self._camera.source.kind == SourceKind.FILE
        while True:
            try:
                self._take_frames()
            except InputError as error:
                self._camera.note_failed(str(error))
            except Exception as error:  # Drivers fail in any way. The message is left out: it may hold an address.
                self._camera.note_failed(f"{self._camera.source.name}: has failed ({type(error).__name__})")
            if is_file or self._stopped.wait(RETRY_S):
                return

    def _take_frames(self) -> None:
        with closing(self._frames()) as frames:
            for frame in frames:
                if self._stopped.is_set():
                    return
                if frame.t_s >= max(self._due_s, self._last_s + _LEAST_STEP_S):
                    self._last_s, self._due_s = frame.t_s, max(self._due_s + 1 / _MOST_FPS, frame.t_s - _BURST_S)
                    self._camera.note_captured(frame, self._clock.now_s())
                    self._deliver(self._camera, frame)

    def _frames(self) -> Generator[Frame, None, None]:
        match self._camera.source.kind:
            case SourceKind.WEBCAM:
                yield from self._webcam.frames(self._clock)
            case SourceKind.STREAM:
                yield from stream_frames(self._camera.source, self._clock)
            case SourceKind.FILE:
                yield from self._paced_frames()

    def _paced_frames(self) -> Generator[Frame, None, None]:
        with VideoFile(Path(self._camera.source.id)) as video:
            while (start_s := self._file_start_s()) is None:
                if self._stopped.wait(0.02):
                    return
            for frame in video:
                self._stopped.wait(start_s + frame.t_s - self._clock.now_s())
                yield replace(frame, t_s=start_s + frame.t_s)
            self._camera.note_ended(video.warning)
