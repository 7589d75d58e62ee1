"""What every rig does: keep a list of cameras, have their frames read, and tell its listeners."""

import itertools
import logging
import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.rig.camera import CameraStatus, MakeTracker, RigCamera, Tracker, TrackerStatus, Tracking
from winkcam.capture.source import Camera, Source, numbered
from winkcam.errors import InputError
from winkcam.libraries import missing_library

TICK_S = 0.1
MOST_CAMERAS = 12
"""A phone for each of eight players, and four more on the table."""
Listener = Callable[[Any, Frame], None]
"""It is given what the tracker made of a frame, and the frame."""
_log = logging.getLogger(__name__)


class Rig(ABC):
    """A set of cameras on one clock, each read by its tracker. Only `close` may block."""

    runs_by_itself: ClassVar[bool]
    """Whether time passes by itself. If not, there is always time for every frame."""

    def __init__(self, make_tracker: MakeTracker) -> None:
        self._make_tracker = make_tracker
        self._lock = threading.Lock()
        self._trackings: defaultdict[tuple[int, Source], Tracking] = defaultdict(Tracking)
        self._cameras: tuple[RigCamera, ...] = ()
        self._listeners: tuple[Listener, ...] = ()
        self._tickers: tuple[Callable[[], None], ...] = ()
        self._places: tuple[Any, ...] | None = None
        self._eyes_only = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def now_s(self) -> float:
        """The clock of all frames and readings."""

    @abstractmethod
    def close(self) -> None: ...

    def set_cameras(self, cameras: Sequence[Camera]) -> None:
        """From now on use just these. Those already open under the same number carry on undisturbed.

        Add a webcam from the main thread, where macOS can ask for permission.
        """
        sources = [camera.source for camera in cameras]
        if len(sources) > MOST_CAMERAS:
            raise InputError(sources[MOST_CAMERAS].name, f"is one camera too many; the most is {MOST_CAMERAS}")
        if twice := [each.source for each in cameras if each.number is None and sources.count(each.source) > 1]:
            raise InputError(twice[0].name, "is given twice")
        with self._lock:
            old, chosen = self._cameras, tuple(itertools.starmap(self._open_or_new, numbered(cameras).items()))
            for before, after in itertools.product(old, chosen):
                if after not in old and before.number == after.number:
                    after.take_over_from(before)
            self._cameras = chosen
            self._changed([each for each in chosen if each not in old], [each for each in old if each not in chosen])

    def cameras(self) -> list[CameraStatus]:
        """The cameras' statuses, in the order in which they were given."""
        now_s = self.now_s()
        return [camera.status(now_s) for camera in self._cameras]

    def hold(self, places: Sequence[Any] | None, *, eyes_only: bool = False) -> None:
        """Follow only the faces at these places, under their numbers; with None, anyone. `eyes_only` is quicker."""
        self._places, self._eyes_only = None if places is None else tuple(places), eyes_only

    def confirm(self, camera: int, face: int) -> None:
        """Tell a tracker that whoever is at that held place belongs there."""
        for each in self._cameras:
            if each.number == camera:
                each.tracking.confirmed.append(face)

    def tracking(self, camera: int) -> TrackerStatus:
        return next((each.tracking.status for each in self._cameras if each.number == camera), TrackerStatus())

    def add_listener(self, listener: Listener) -> None:
        """Call this for each frame that is read: in order for one camera, and on several threads at once."""
        with self._lock:
            self._listeners += (listener,)

    def remove_listener(self, listener: Listener) -> None:
        """Stop calling this. A call that is under way may still arrive."""
        with self._lock:
            self._listeners = tuple(each for each in self._listeners if each != listener)

    def add_ticker(self, ticker: Callable[[], None]) -> None:
        """Call this every `TICK_S` of the rig's clock, whether or not frames come."""
        with self._lock:
            self._tickers += (ticker,)

    def remove_ticker(self, ticker: Callable[[], None]) -> None:
        with self._lock:
            self._tickers = tuple(each for each in self._tickers if each != ticker)

    @abstractmethod
    def _changed(self, added: Sequence[RigCamera], removed: Sequence[RigCamera]) -> None: ...

    def _open_or_new(self, number: int, camera: Camera) -> RigCamera:
        for known in self._cameras:
            # An address that was stored has lost its password, and must not replace the one that was typed.
            is_same = (known.number, known.source) == (number, camera.source)
            if is_same and camera.source.secret_address in (None, known.source.secret_address):
                known.given_lens = camera.lens
                return known
        return RigCamera(camera, number, self._trackings[number, camera.source])

    def _read(self, camera: RigCamera, frame: Frame) -> None:
        """Run a frame through its camera's tracker, and tell the listeners."""
        tracking, lens = camera.tracking, camera.lens or Lens()
        with tracking.lock:
            if tracking.tracker is None or tracking.lens != lens:
                tracking.tracker, tracking.lens = self._start_tracker(camera, lens), lens
            while tracking.confirmed:
                tracking.tracker.confirm(tracking.confirmed.popleft())
            tracking.tracker.hold(self._places, eyes_only=self._eyes_only)
            tracking.tracker.is_hurried = camera.is_behind
            seen = tracking.tracker.read(frame)
        if camera in self._cameras:
            for listener in self._listeners:
                self._attempt(listener, seen, frame)

    def _tick(self) -> None:
        for ticker in self._tickers:
            self._attempt(ticker)

    def _attempt(self, action: Callable[..., object], *arguments: object) -> None:
        """Run an action. A live rig logs an exception and carries on; a stepped one raises it."""
        try:
            action(*arguments)
        except Exception:
            if not self.runs_by_itself:
                raise
            _log.exception("The cameras carry on after an internal error")

    def _start_tracker(self, camera: RigCamera, lens: Lens) -> Tracker:
        try:
            tracker = self._make_tracker(camera.number, lens)
        except Exception as error:  # Told at once: otherwise set-up would wait for faces without a word.
            camera.tracking.fault = missing_library(error) or str(error).partition("\n")[0] or type(error).__name__
            raise
        camera.tracking.fault = None
        return tracker
