"""A rig whose cameras are files and whose clock moves only when told: for `detect`, the demo and tests."""

import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from winkcam.capture.frame import Frame
from winkcam.capture.rig.camera import MakeTracker, RigCamera
from winkcam.capture.rig.rig import TICK_S, Rig
from winkcam.capture.source import SourceKind
from winkcam.capture.threads import THREADS, parallel_map
from winkcam.capture.video_file import VideoFile
from winkcam.errors import InputError
from winkcam.libraries import wait_for_a_free_core

_LONGEST_STEP_S = 0.5
"""Files are read side by side, and drift this far apart at most. It must be less than a file's `patience_s`."""
_FRAMES_AHEAD, _DECODER_NICENESS = 4, 6
"""Much nicer, and other busy programs would starve the decoder."""


class _Playing:
    """A file that began at `start_s` on the rig's clock. `upcoming` is None once it has no more to give."""

    def __init__(
        self, camera: RigCamera, start_s: float, has_a_spare_core: bool, stored: Iterable[Frame] | None
    ) -> None:
        self.camera, self.start_s = camera, start_s
        self.error: InputError | None = None
        self.damage: str | None = None
        self.frames = self._play(has_a_spare_core) if stored is None else self._play_stored(stored)
        self.upcoming = next(self.frames, None)

    def _play_stored(self, frames: Iterable[Frame]) -> Generator[Frame, None, None]:
        yield from frames
        self.camera.note_ended(None)

    def _play(self, has_a_spare_core: bool) -> Generator[Frame, None, None]:
        source = self.camera.source
        try:
            if source.kind != SourceKind.FILE:
                raise InputError(source.name, "is not a file, so it cannot be played step by step")
            with VideoFile(Path(source.id)) as video:
                with closing(_decoded_ahead(iter(video)) if has_a_spare_core else (f for f in video)) as frames:
                    for frame in frames:
                        yield frame.dated(self.start_s + frame.t_s, 0.0, after_gap=False)
                self.damage = video.warning and video.warning.removeprefix(f"{video.path}: ")
                self.camera.note_ended(video.warning)
        except InputError as error:
            self.error = error
            self.camera.note_failed(str(error))


class SteppedRig(Rig):
    """Plays files as far as it is told to. A file starts when it is added, and no frame is dropped.

    `stored` has frames by camera number, which are played in the place of that camera's source.
    """

    runs_by_itself = False

    def __init__(self, make_tracker: MakeTracker, stored: Mapping[int, Iterable[Frame]] | None = None) -> None:
        super().__init__(make_tracker)
        self._stored = stored or {}
        self._now_s, self._ticks = 0.0, 0
        self._stepping = threading.Lock()
        self._added_s: dict[RigCamera, float] = {}
        self._playing: dict[RigCamera, _Playing] = {}

    def now_s(self) -> float:
        return self._now_s

    def advance_to(self, t_s: float) -> None:
        """Read every frame up to this time. The clock goes on after the files have ended."""
        with self._stepping:
            while True:
                self._follow_changes()
                tick_s = round((self._ticks + 1) * TICK_S, 6)
                until_s = min(t_s, tick_s if self._tickers else self._now_s + _LONGEST_STEP_S)
                parallel_map(partial(self._play, until_s), list(self._playing.values()))
                self._now_s = max(self._now_s, until_s)
                if self._now_s >= tick_s:
                    self._ticks = int(round(self._now_s / TICK_S, 6))
                    self._tick()
                if until_s == t_s:
                    return

    def errors(self) -> dict[int, InputError]:
        """Why files have failed, by camera number."""
        return {camera.number: file.error for camera, file in self._playing.items() if file.error}

    def damage(self) -> dict[int, str]:
        """What was wrong with files that could still be played to their end, by camera number."""
        return {camera.number: file.damage for camera, file in self._playing.items() if file.damage}

    def close(self) -> None:
        self.set_cameras([])
        with self._stepping:
            self._follow_changes()

    def _changed(self, added: Sequence[RigCamera], removed: Sequence[RigCamera]) -> None:
        self._added_s |= dict.fromkeys(added, self._now_s)

    def _follow_changes(self) -> None:
        with self._lock:
            added_s, self._added_s = self._added_s, {}
        has_a_spare_core = len(self._cameras) < THREADS
        for camera, start_s in added_s.items():
            self._playing[camera] = _Playing(camera, start_s, has_a_spare_core, self._stored.get(camera.number))
        for camera in self._playing.keys() - set(self._cameras):
            self._playing.pop(camera).frames.close()

    def _play(self, until_s: float, file: _Playing) -> None:
        while (frame := file.upcoming) and frame.t_s <= until_s:
            if file.camera.admit(frame):
                file.camera.note_captured(frame, frame.t_s)
                self._read(file.camera, frame)
            file.upcoming = next(file.frames, None)


def _decoded_ahead(frames: Iterator[Frame]) -> Generator[Frame, None, None]:
    """Decode on a thread of low priority, in the moments when a core waits for a frame's last face."""
    with ThreadPoolExecutor(1, "decode", wait_for_a_free_core, (_DECODER_NICENESS,)) as decoder:
        coming = deque(decoder.submit(next, frames, None) for _ in range(_FRAMES_AHEAD))
        while frame := coming.popleft().result():
            coming.append(decoder.submit(next, frames, None))
            yield frame
