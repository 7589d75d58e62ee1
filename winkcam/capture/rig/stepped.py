"""A rig whose cameras are files and whose clock moves only when told: for the demo and for tests."""

import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from winkcam.capture.frame import Frame
from winkcam.capture.rig.camera import MakeTracker, RigCamera
from winkcam.capture.rig.rig import TICK_S, Rig
from winkcam.capture.source import SourceKind
from winkcam.capture.video_file import VideoFile
from winkcam.errors import InputError


class _Playing:
    """A file that began at `start_s` on the rig's clock. `upcoming` is None once it has no more to give."""

    def __init__(self, camera: RigCamera, start_s: float) -> None:
        self.camera, self._start_s = camera, start_s
        self.upcoming: Frame | None = None
        self._video: VideoFile | None = None
        self.move_on()

    def move_on(self) -> None:
        self.upcoming = None
        try:
            if self._video is None:
                if self.camera.source.kind != SourceKind.FILE:
                    raise InputError(self.camera.source.name, "is not a file, so it cannot be played step by step")
                self._video = VideoFile(Path(self.camera.source.id))
                self._frames = iter(self._video)
            frame = next(self._frames)
            self.upcoming = replace(frame, t_s=self._start_s + frame.t_s)
        except InputError as error:
            self.camera.note_failed(str(error))
        except StopIteration:
            self.camera.note_ended(self._video.warning if self._video else None)

    def close(self) -> None:
        if self._video:
            self._frames = iter(())
            self._video.close()


class SteppedRig(Rig):
    """It drops no frame. A file starts when it is added, so with files added at once the clock is their own."""

    runs_by_itself = False

    def __init__(self, make_tracker: MakeTracker) -> None:
        super().__init__(make_tracker)
        self._now_s, self._next_tick_s = 0.0, TICK_S
        self._stepping = threading.Lock()
        self._added_s: dict[RigCamera, float] = {}
        self._playing: dict[RigCamera, _Playing] = {}

    def now_s(self) -> float:
        return self._now_s

    def advance_to(self, t_s: float) -> None:
        """Read every frame up to this time, on the calling thread. The clock goes on after the files have ended."""
        with self._stepping:
            while self._step(t_s):
                pass
            self._now_s = max(self._now_s, t_s)

    def close(self) -> None:
        self.set_cameras([])
        with self._stepping:
            self._follow_changes()

    def _changed(self, added: Sequence[RigCamera], removed: Sequence[RigCamera]) -> None:
        self._added_s |= dict.fromkeys(added, self._now_s)

    def _follow_changes(self) -> None:
        with self._lock:
            added_s, self._added_s = self._added_s, {}
        self._playing |= {camera: _Playing(camera, start_s) for camera, start_s in added_s.items()}
        for camera in self._playing.keys() - set(self._cameras):
            self._playing.pop(camera).close()
            self._close_tracker(camera)

    def _step(self, until_s: float) -> bool:
        """The next frame or tick, if one is due."""
        self._follow_changes()
        files = self._playing.values()
        file = min(files, key=lambda file: file.upcoming.t_s if file.upcoming else math.inf, default=None)
        if file and (frame := file.upcoming) and frame.t_s <= min(until_s, self._next_tick_s):
            self._now_s = max(self._now_s, frame.t_s)
            file.camera.note_captured(frame, self._now_s)
            self._read(file.camera, frame)
            file.move_on()
        elif self._next_tick_s <= until_s:
            self._now_s = self._next_tick_s
            self._next_tick_s += TICK_S
            self._tick()
        else:
            return False
        return True
