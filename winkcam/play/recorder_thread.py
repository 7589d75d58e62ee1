"""Runs a `Recorder` on a thread of its own, so that neither encoding nor the disk delays the reading of faces."""

import logging
import math
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from winkcam.libraries import wait_for_a_free_core
from winkcam.store.recorder import Recorder
from winkcam.vision.reading import Sighting

_BATCH_SIGHTINGS = 64
"""Eight faces fill a batch in a quarter of a second. It takes 13 MB."""
_QUEUED_BATCHES = 3
_ROOM_WAIT_S = 0.1
"""The cameras wait this long for room, and shed frames meanwhile. A disk that hangs must not stop them for good."""
_CATCH_UP_WAIT_S = 2.0
_IDLE_CHECK_S = 0.9

_log = logging.getLogger(__name__)


class RecorderThread:
    """Thread-safe. If `lossless`, callers wait for as long as it takes.

    It encodes in batches, face by face, which keeps each encoder in the processor's cache.
    """

    def __init__(self, recorder: Recorder, *, lossless: bool) -> None:
        self.recorder = recorder
        self.has_failed = False
        self._room_wait_s = None if lossless else _ROOM_WAIT_S
        self._catch_up_wait_s = None if lossless else _CATCH_UP_WAIT_S
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue(_QUEUED_BATCHES)
        self._batch: list[Sighting] = []
        self._batch_lock, self._closing = threading.Lock(), threading.Lock()
        self._is_stuck = False
        self._checked_s = -math.inf
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    def add(self, sightings: list[Sighting]) -> None:
        with self._batch_lock:
            self._batch += sightings
        if len(self._batch) >= _BATCH_SIGHTINGS:
            self._hand_over()

    def tick(self, now_s: float) -> None:
        """Call it a few times a second: what was added since the last call is not yet safe from a crash."""
        self._hand_over()
        if now_s - self._checked_s >= _IDLE_CHECK_S:
            with suppress(queue.Full):
                self._jobs.put_nowait(self.recorder.finish_idle)
                self._checked_s = now_s

    def catch_up(self) -> None:
        """Wait until all that was added has been kept."""
        done = threading.Event()
        with self._closing, suppress(queue.Full):
            if self._thread.is_alive():
                self._hand_over()
                self._jobs.put(done.set, timeout=self._catch_up_wait_s)
                done.wait(self._catch_up_wait_s)

    def close(self) -> None:
        with self._closing:
            self._room_wait_s, self._is_stuck = None, False
            self._hand_over()
            self._jobs.put(self.recorder.close)
            self._jobs.put(None)
            self._thread.join()

    def _hand_over(self) -> None:
        with self._batch_lock:
            batch, self._batch = self._batch, []
            if not (batch and self._thread.is_alive()):
                return
            try:
                self._jobs.put(partial(self._keep, batch), block=not self._is_stuck, timeout=self._room_wait_s)
                self._is_stuck = False
            except queue.Full:
                self._is_stuck = True

    def _keep(self, batch: list[Sighting]) -> None:
        for sighting in sorted(batch, key=lambda each: each.reading.face_id):
            self._attempt(partial(self.recorder.add, sighting))

    def _run(self) -> None:
        wait_for_a_free_core()
        while job := self._jobs.get():
            self._attempt(job)

    def _attempt(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Exception:  # The game can go on without pictures, and says so.
            if not self.has_failed:  # It may fail again at every frame.
                _log.exception("Faces could not be recorded")
            self.has_failed = True
