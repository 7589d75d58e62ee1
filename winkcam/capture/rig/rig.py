"""What every rig does: keep a list of cameras, have their frames read, and tell its listeners."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.rig.camera import CameraStatus, MakeTracker, RigCamera, Tracker
from winkcam.capture.source import Camera
from winkcam.errors import InputError
from winkcam.libraries import missing_library

TICK_S = 0.25
MOST_CAMERAS = 12
"""A phone for each of eight players, and four more on the table."""
Listener = Callable[[Any, Frame], None]
"""It is given what the tracker made of a frame, and the frame."""
_log = logging.getLogger(__name__)


class Rig(ABC):
    """A `LiveRig` runs by itself; a `SteppedRig` plays files as far as it is told to. Only `close` may block."""

    def __init__(self, make_tracker: MakeTracker) -> None:
        self._make_tracker = make_tracker
        self._lock, self._telling = threading.Lock(), threading.Lock()
        self._cameras: tuple[RigCamera, ...] = ()
        self._listeners: tuple[Listener, ...] = ()
        self._tickers: tuple[Callable[[], None], ...] = ()
        self._places: tuple[Any, ...] | None = None
        self._eyes_only = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    @abstractmethod
    def runs_by_itself(self) -> bool:
        """If not, nothing changes by waiting, and there is always time for every frame."""

    @abstractmethod
    def now_s(self) -> float:
        """The clock of all frames and readings."""

    @abstractmethod
    def close(self) -> None: ...

    def set_cameras(self, cameras: Sequence[Camera]) -> None:
        """From now on use just these, numbered in this order. Those already open stay open.

        Add a webcam from the main thread, where macOS can ask for permission.
        """
        sources = [camera.source for camera in cameras]
        if len(sources) > MOST_CAMERAS:
            raise InputError(sources[MOST_CAMERAS].name, f"is one camera too many; the most is {MOST_CAMERAS}")
        if twice := [source for source in sources if sources.count(source) > 1]:
            raise InputError(twice[0].name, "is given twice")
        with self._lock:
            old, chosen = self._cameras, tuple(self._open_or_new(camera) for camera in cameras)
            for before, after in zip(old, chosen, strict=False):
                if after not in old:
                    after.take_over_from(before)
            self._cameras = chosen
            self._changed([each for each in chosen if each not in old], [each for each in old if each not in chosen])

    def cameras(self) -> list[CameraStatus]:
        """By camera number."""
        now_s = self.now_s()
        return [camera.status(now_s) for camera in self._cameras]

    def hold(self, places: Sequence[Any] | None, *, eyes_only: bool = False) -> None:
        """Follow only the faces at these places, under their numbers; with None, anyone. `eyes_only` is quicker."""
        self._places, self._eyes_only = None if places is None else tuple(places), eyes_only

    def confirm(self, camera: int, face: int) -> None:
        """Whoever now sits at that held place belongs there."""
        for each in self._cameras[camera : camera + 1]:
            if tracker := each.tracker:
                tracker.confirm(face)

    def add_listener(self, listener: Listener) -> None:
        """It hears of one frame at a time, each camera's in order, and not on the UI thread. It must be quick."""
        with self._lock:
            self._listeners += (listener,)

    def remove_listener(self, listener: Listener) -> None:
        """A call that is under way may still arrive."""
        with self._lock:
            self._listeners = tuple(each for each in self._listeners if each != listener)

    def add_ticker(self, ticker: Callable[[], None]) -> None:
        """It is called every `TICK_S` of the rig's clock, whether or not frames come."""
        with self._lock:
            self._tickers += (ticker,)

    def remove_ticker(self, ticker: Callable[[], None]) -> None:
        with self._lock:
            self._tickers = tuple(each for each in self._tickers if each != ticker)

    @abstractmethod
    def _changed(self, added: Sequence[RigCamera], removed: Sequence[RigCamera]) -> None: ...

    def _open_or_new(self, camera: Camera) -> RigCamera:
        for known in self._cameras:
            # An address that was stored has lost its password, and must not replace the one that was typed.
            if known.source == camera.source and camera.source.secret_address in (None, known.source.secret_address):
                known.given_lens = camera.lens
                return known
        return RigCamera(camera)

    def _read(self, camera: RigCamera, frame: Frame) -> None:
        """Cameras may be read side by side, but each by one thread at a time."""
        cameras = self._cameras
        if camera not in cameras:
            return
        number, lens = cameras.index(camera), camera.lens or Lens()
        if camera.tracker is None or camera.tracked_as != (number, lens):
            self._close_tracker(camera)
            camera.tracker, camera.tracked_as = self._start_tracker(camera, number, lens), (number, lens)
        camera.tracker.hold(self._places, eyes_only=self._eyes_only)
        seen = camera.tracker.read(frame)
        camera.note_read(frame)
        with self._telling:
            if self._cameras[number : number + 1] == (camera,):  # Otherwise its number is now another's.
                for listener in self._listeners:
                    self._attempt(listener, seen, frame)

    def _tick(self) -> None:
        for ticker in self._tickers:
            self._attempt(ticker)

    def _attempt(self, action: Callable[..., object], *arguments: object) -> None:
        """At a table, a bug costs a frame and not the game. Where files are played step by step, it stops them."""
        try:
            action(*arguments)
        except Exception:
            if not self.runs_by_itself:
                raise
            _log.exception("The cameras carry on after an internal error")

    def _start_tracker(self, camera: RigCamera, number: int, lens: Lens) -> Tracker:
        try:
            tracker = self._make_tracker(number, lens)
        except Exception as error:  # Told at once: otherwise set-up would wait for faces without a word.
            camera.tracker_fault = missing_library(error) or str(error).partition("\n")[0] or type(error).__name__
            raise
        camera.tracker_fault = None
        return tracker

    def _close_tracker(self, camera: RigCamera) -> None:
        tracker, camera.tracker = camera.tracker, None
        if tracker:
            tracker.close()
