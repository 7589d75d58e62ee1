"""The signals in video files. With the whole film at hand, the seats are chosen after it has been read."""

import heapq
import itertools
import struct
import tempfile
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.video_file import VideoFile
from winkcam.errors import InputError
from winkcam.vision.detection import Detection
from winkcam.vision.faces.tracker import FaceTracker
from winkcam.vision.reading import Reading, Sighting
from winkcam.vision.seating import MAX_CAMERAS, SIGNAL_KINDS, EyeProfile
from winkcam.vision.signals.watcher import judge
from winkcam.vision.table.seat_finder import find_seats
from winkcam.vision.thresholds import load_thresholds

_ROW = struct.Struct(f"<dii{len(Reading._fields) - 3}f")


class _Spool:
    """Readings in a temporary file, so that memory does not grow with the video."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def add(self, reading: Reading) -> None:
        self._file.write(_ROW.pack(*reading))

    def __iter__(self) -> Iterator[Reading]:
        self._file.seek(0)
        while rows := self._file.read(1000 * _ROW.size):
            yield from map(Reading._make, _ROW.iter_unpack(rows))


def detect(
    videos: Sequence[str | PathLike[str]],
    lens: Lens | None = None,
    signal: str = "wink",
    *,
    profiles: Mapping[int, EyeProfile | None] | None = None,
    on_progress: Callable[[float, float | None], None] | None = None,
    on_sighting: Callable[[Sighting], None] | None = None,
) -> Detection:
    """Several videos are cameras at one table, started together. `profiles` are by seat number.

    `on_progress` is given the seconds read, and the seconds in all where those are known.
    """
    if signal not in SIGNAL_KINDS:
        raise InputError(signal, f"is not one of the signals {', '.join(SIGNAL_KINDS)}")
    if not videos:
        raise InputError("detect", "needs a video")
    if len(videos) > MAX_CAMERAS:
        raise InputError(videos[MAX_CAMERAS], f"is one video too many: a table has {MAX_CAMERAS} cameras at most")
    lenses, thresholds, profiles = [lens or Lens()] * len(videos), load_thresholds(), profiles or {}
    with ExitStack() as stack:
        files = [stack.enter_context(VideoFile(Path(video))) for video in videos]
        total_s = max(file.duration_s or 0.0 for file in files) or None
        trackers = [
            stack.enter_context(closing(FaceTracker(*camera, colour=bool(on_sighting)))) for camera in enumerate(lenses)
        ]
        readings, read_s = _Spool(stack.enter_context(tempfile.TemporaryFile())), 0.0
        for camera, frame in stack.enter_context(closing(_decoded_ahead(files))):
            for sighting in trackers[camera].read(frame):
                readings.add(sighting.reading)
                if on_sighting:
                    on_sighting(sighting)
            read_s = frame.t_s
            if on_progress:
                on_progress(read_s, total_s)
        seats = [replace(seat, signal=signal, eyes=profiles.get(seat.id)) for seat in find_seats(readings, lenses)]
        if not seats:
            raise InputError(", ".join(map(str, videos)), "no face was found in it")
        if unseated := sorted(profiles.keys() - {seat.id for seat in seats}):
            raise InputError(videos[0], f"has no seat {unseated[0]} for a profile; its last seat is {len(seats) - 1}")
        evidence = judge(readings, seats, lenses, thresholds)
    return Detection(seats, evidence, [file.warning for file in files if file.warning], read_s, lenses[0])


def _decoded_ahead(files: Sequence[VideoFile]) -> Generator[tuple[int, Frame], None, None]:
    """All cameras' frames in time order, each decoded while the one before it is being read."""
    cameras = [zip(itertools.repeat(camera), file, strict=False) for camera, file in enumerate(files)]
    frames = heapq.merge(*cameras, key=lambda numbered: numbered[1].t_s)
    with ThreadPoolExecutor(1, thread_name_prefix="decode") as decoder:
        coming = decoder.submit(next, frames, None)
        while numbered := coming.result():
            coming = decoder.submit(next, frames, None)
            yield numbered
