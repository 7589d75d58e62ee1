"""A rig that runs in real time: a thread per camera, one that reads faces, and one that ticks."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from winkcam.capture.clock import Clock
from winkcam.capture.devices import ask_permission
from winkcam.capture.layout import Lens
from winkcam.capture.rig.backlog import Backlog
from winkcam.capture.rig.camera import RigCamera
from winkcam.capture.rig.feed import Feed
from winkcam.capture.rig.rig import TICK_S, Rig, Tracker, face_tracker
from winkcam.capture.source import SourceKind

_CLOSE_TIMEOUT_S = 5.0
_log = logging.getLogger(__name__)


class LiveRig(Rig):
    """A camera that fails is opened again until it is back. A file plays once, at its real pace."""

    runs_by_itself = True

    def __init__(self, make_tracker: Callable[[int, Lens], Tracker] = face_tracker) -> None:
        super().__init__(make_tracker)
        self._clock, self._backlog = Clock(), Backlog()
        self._feeds: dict[RigCamera, Feed] = {}
        self._ready_s: float | None = None
        self._closed = threading.Event()
        self._faults: list[Exception] = []
        self._reader = threading.Thread(target=self._read_frames, name="vision", daemon=True)
        self._threads = [threading.Thread(target=self._tick, name="ticks", daemon=True)]
        self._threads[0].start()

    def now_s(self) -> float:
        return self._clock.now_s()

    def close(self) -> None:
        self.set_cameras([])
        self._closed.set()
        self._backlog.close()
        deadline_s = time.monotonic() + _CLOSE_TIMEOUT_S
        for thread in self._threads:
            # Only a camera's driver can hang for good.
            thread.join(None if thread is self._reader else max(0.0, deadline_s - time.monotonic()))
        while self._faults:
            _log.error("winkcam met an internal error while the cameras ran", exc_info=self._faults.pop())

    def _changed(self, added: Sequence[RigCamera], removed: Sequence[RigCamera]) -> None:
        for camera in removed:
            self._feeds.pop(camera).stop()
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if any(camera.source.kind == SourceKind.WEBCAM for camera in added):
            ask_permission()
        if added and self._reader.ident is None:
            self._reader.start()
            self._threads.append(self._reader)
        file_start_s = partial(self._file_start_s, self.now_s())
        for camera in added:
            other_ids = [other.source.id for other in self._cameras if other is not camera]
            self._feeds[camera] = Feed(camera, self._clock, self._backlog.put, file_start_s, other_ids)
            self._threads.append(self._feeds[camera].thread)

    def _file_start_s(self, added_s: float) -> float | None:
        """Files that were added together start together, and not before there is anyone to watch them."""
        return None if self._ready_s is None else max(added_s, self._ready_s)

    def _read_frames(self) -> None:
        with self._surviving():
            self._make_tracker(0, Lens()).close()  # Loads the networks while the cameras open.
        self._ready_s = self.now_s()
        while waiting := self._backlog.take():
            with self._surviving():
                self._read(*waiting)
        self._close_trackers()

    def _tick(self) -> None:
        while not self._closed.wait(TICK_S):
            for ticker in self._tickers:
                with self._surviving():
                    ticker()

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        """A bug costs a frame, not the game. It is reported on closing, since it may have been a wink that hit it."""
        try:
            yield
        except Exception as error:
            self._faults = self._faults or [error]
