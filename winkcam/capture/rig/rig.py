"""What every rig does: keep a list of cameras, follow the faces in their frames, and tell its listeners."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, Self

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.rig.camera import CameraStatus, RigCamera
from winkcam.errors import InputError
from winkcam.libraries import missing_library
from winkcam.store.plan import Camera
from winkcam.vision.reading import Sighting
from winkcam.vision.seating import MAX_CAMERAS, FacePosition

TICK_S = 0.25
Listener = Callable[[list[Sighting]], None]


class Tracker(Protocol):
    def read(self, frame: Frame) -> list[Sighting]: ...
    def hold(self, places: Sequence[FacePosition] | None) -> None: ...
    def close(self) -> None: ...


def face_tracker(camera: int, lens: Lens) -> Tracker:
    from winkcam.vision.faces.tracker import (
        FaceTracker,  # Here, so that a game without cameras never loads the networks.
    )

    return FaceTracker(camera, lens)


class _Following(NamedTuple):
    number: int
    lens: Lens
    tracker: Tracker


class Rig(ABC):
    """A `LiveRig` runs by itself; a `SteppedRig` plays files as far as it is told to. Only `close` may block."""

    def __init__(self, make_tracker: Callable[[int, Lens], Tracker] = face_tracker) -> None:
        self._make_tracker = make_tracker
        self._lock = threading.Lock()
        self._cameras: tuple[RigCamera, ...] = ()
        self._listeners: tuple[Listener, ...] = ()
        self._tickers: tuple[Callable[[], None], ...] = ()
        self._places: tuple[FacePosition, ...] | None = None
        self._following: dict[RigCamera, _Following] = {}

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

        Call it from the main thread, where macOS can ask for permission.
        """
        sources = [camera.source for camera in cameras]
        if len(sources) > MAX_CAMERAS:
            raise InputError(sources[MAX_CAMERAS].name, f"is one camera too many; the most is {MAX_CAMERAS}")
        if twice := [source for source in sources if sources.count(source) > 1]:
            raise InputError(twice[0].name, "is given twice")
        old, chosen = self._cameras, tuple(self._open_or_new(camera) for camera in cameras)
        self._cameras = chosen
        self._changed([each for each in chosen if each not in old], [each for each in old if each not in chosen])

    def cameras(self) -> list[CameraStatus]:
        """By camera number."""
        now_s = self.now_s()
        return [camera.status(now_s) for camera in self._cameras]

    def hold(self, places: Sequence[FacePosition] | None) -> None:
        """Follow only the faces at these places, under their numbers; with None, anyone."""
        self._places = None if places is None else tuple(places)

    def add_listener(self, listener: Listener) -> None:
        """It gets each frame's sightings, one frame at a time and not on the UI thread. It must be quick."""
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
        """Call from one thread."""
        cameras = self._cameras
        wanted = {each: (number, each.lens or Lens()) for number, each in enumerate(cameras)}
        for each, following in list(self._following.items()):
            if wanted.get(each) != (following.number, following.lens):
                self._following.pop(each).tracker.close()
        if camera not in wanted:
            return
        if camera not in self._following:
            self._following[camera] = _Following(*wanted[camera], self._start_tracker(camera, *wanted[camera]))
        tracker = self._following[camera].tracker
        tracker.hold(self._places)
        sightings = tracker.read(frame)
        camera.note_read(frame)
        if cameras == self._cameras:  # Otherwise the camera's number may now be another's.
            for listener in self._listeners:
                listener(sightings)

    def _start_tracker(self, camera: RigCamera, number: int, lens: Lens) -> Tracker:
        try:
            tracker = self._make_tracker(number, lens)
        except Exception as error:  # Told at once: otherwise set-up would wait for faces without a word.
            camera.tracker_fault = missing_library(error) or str(error).partition("\n")[0] or type(error).__name__
            raise
        camera.tracker_fault = None
        return tracker

    def _close_trackers(self) -> None:
        while self._following:
            self._following.popitem()[1].tracker.close()
