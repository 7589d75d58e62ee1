"""Runs a `Recorder` beside the cameras, so that neither encoding nor the disk delays the reading of faces."""

import math
import queue
import threading
from contextlib import suppress

from winkcam.session.store.recorder import Recorder
from winkcam.vision.reading import Sighting

_QUEUED_FRAMES = 16
_PATIENCE_S = 0.1
"""The cameras wait this long for room, and shed frames meanwhile. A disk that hangs must not stop them for good."""
_REST_AFTER_S = 0.7


class RecorderThread:
    def __init__(self, recorder: Recorder, *, lossless: bool) -> None:
        self.recorder = recorder
        self.has_failed = False
        self._patience_s = None if lossless else _PATIENCE_S
        self._queue: queue.Queue[list[Sighting] | float | threading.Event] = queue.Queue(_QUEUED_FRAMES)
        self._is_stuck = False
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    def add(self, sightings: list[Sighting]) -> None:
        try:
            self._queue.put(sightings, block=not self._is_stuck, timeout=self._patience_s)
            self._is_stuck = False
        except queue.Full:
            self._is_stuck = True

    def tick(self, now_s: float) -> None:
        with suppress(queue.Full):
            self._queue.put_nowait(now_s - _REST_AFTER_S)

    def wait(self, timeout_s: float) -> None:
        """Until all that was added has been kept."""
        done = threading.Event()
        if self._thread.is_alive():
            with suppress(queue.Full):
                self._queue.put(done, timeout=timeout_s)
                done.wait(timeout_s)

    def close(self) -> None:
        self._queue.put(math.inf)
        self._thread.join()

    def _run(self) -> None:
        while True:
            job = self._queue.get()
            try:
                self._do(job)
            except Exception:  # The game can go on without pictures, and says so.
                self.has_failed = True
            if job == math.inf:
                return

    def _do(self, job: list[Sighting] | float | threading.Event) -> None:
        if isinstance(job, list):
            for sighting in job:
                self.recorder.add(sighting)
        elif isinstance(job, threading.Event):
            job.set()
        else:
            self.recorder.rest(job)
