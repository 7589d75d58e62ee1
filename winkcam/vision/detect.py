"""The signals in video files, and their published JSON form.

With the whole film at hand, the seats are chosen after it has been read.
"""

import heapq
import itertools
import math
import struct
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import IO, Any

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import TrackerStatus
from winkcam.capture.video_file import VideoFile
from winkcam.errors import InputError
from winkcam.game.events import SeatEvidence, Signal, Watched
from winkcam.libraries import wait_for_a_free_core
from winkcam.vision.faces.tracker import FaceTracker
from winkcam.vision.reading import Reading, Sighting
from winkcam.vision.seating import MAX_CAMERAS, MAX_SEATS, SIGNAL_KINDS, EyeProfile, Seat
from winkcam.vision.signals.watcher import judge
from winkcam.vision.table.introductions import Introduction, introduce
from winkcam.vision.table.seat_finder import find_seats
from winkcam.vision.thresholds import load_thresholds

INTRODUCTION_RANGE_S = (0.5, 60.0)
"""Nobody turns to a face in less, and each introduction is held in memory."""
_PROGRESS_EVERY_S = 0.05
_FRAMES_AHEAD, _DECODER_NICENESS = 4, 6
"""Enough to fill those moments. Much nicer, and other busy programs would starve the decoder."""
_ROW = struct.Struct(f"<dii{len(Reading._fields) - 3}f")


@dataclass(frozen=True, slots=True)
class Detection:
    seats: list[Seat]
    evidence: list[SeatEvidence]
    """Signals and watched spans, by their start."""
    warnings: list[str]
    duration_s: float
    lens: Lens

    @property
    def signals(self) -> list[Signal[int]]:
        return [item for item in self.evidence if isinstance(item, Signal)]

    def watched_share(self, seat: int) -> float:
        """The share of the time in which a signal from that seat to anyone would have been noticed."""
        watched_s = counted_to_s = 0.0
        for item in self.evidence:
            if isinstance(item, Watched) and item.player == seat and item.targets is None:
                watched_s += max(item.end_s - max(item.start_s, counted_to_s), 0.0)
                counted_to_s = max(counted_to_s, item.end_s)
        return watched_s / self.duration_s if self.duration_s else 0.0

    def in_picture(self, seat: Seat) -> tuple[int, float, float]:
        """The first camera that shows a seat, and where, as fractions of its picture.

        The owner of a phone that showed no face is put in the middle of its picture.
        """
        if not seat.places:
            return seat.id, 0.5, 0.5
        place = seat.places[0]
        return place.camera, *self.lens.in_picture(place.x, place.y)

    def as_objects(self) -> Iterator[dict[str, Any]]:
        for seat in self.seats:
            camera, x, y = self.in_picture(seat)
            yield {"type": "seat", "seat": seat.id, "x": round(x, 3), "y": round(y, 3), "camera": camera}
        for item in self.evidence:
            times = {"start": round(item.start_s, 3), "end": round(item.end_s, 3)}
            targets = {} if item.targets is None else {"targets": list(item.targets)}
            if isinstance(item, Signal):
                how = ({"eye": item.eye} if item.eye else {}) | targets
                sureness = {"confidence": item.confidence, "target_confidence": item.target_confidence}
                yield {"type": "signal", "seat": item.player, "kind": item.kind, **times, **how, **sureness}
            else:
                yield {"type": "watched", "seat": item.player, **times, **targets}


def detect(
    videos: Sequence[str | PathLike[str]],
    lens: Lens | None = None,
    signal: str = "wink",
    *,
    introductions_s: float | None = None,
    profiles: Mapping[int, EyeProfile | None] | None = None,
    on_progress: Callable[[float, float | None], None] | None = None,
    on_sighting: Callable[[Sighting], None] | None = None,
) -> Detection:
    """Several videos are cameras at one table, started together. `profiles` are by seat number.

    Selfies are in clockwise order, and may open with everyone looking at each player in turn for `introductions_s`.
    `on_progress` is given the seconds read, and the seconds in all where those are known. `on_sighting` is called by
    one thread at a time, and in time order within each video.
    """
    lens, profiles = lens or Lens(), profiles or {}
    _check(videos, lens, signal, introductions_s)
    lenses, thresholds = [lens] * len(videos), load_thresholds()
    with ExitStack() as stack:
        files = [stack.enter_context(VideoFile(Path(video))) for video in videos]
        readings = _Spools([stack.enter_context(tempfile.TemporaryFile()) for _ in files])
        read_s, noticed = _read_faces(files, lens, signal, readings, on_progress, on_sighting)
        seats, warnings = find_seats(readings, lenses), [file.warning for file in files if file.warning] + noticed
        if not seats:
            raise InputError(", ".join(map(str, videos)), "no face was found in it")
        if lens.layout == Layout.SELFIE:
            seats = _a_seat_for_each_phone(seats, len(videos))
            warnings += [f"{videos[seat.id]}: no face was found in it" for seat in seats if not seat.places]
        if introductions_s is not None:
            if read_s < (len(seats) - 0.5) * introductions_s:
                cause = f"ends at {read_s:.1f} s, before {len(seats)} introductions of {introductions_s:g} s are over"
                raise InputError(videos[0], cause)
            seats, missed, _ = introduce(seats, _introductions(readings, len(seats), introductions_s), in_order=True)
            warnings += [
                f"{videos[seat]}: no look at seat {' or '.join(map(str, sorted(targets)))} was seen in the "
                "introductions, so its targets are less sure"
                for seat, targets in missed.items()
            ]
        if unseated := sorted(profiles.keys() - {seat.id for seat in seats}):
            raise InputError(videos[0], f"has no seat {unseated[0]} for a profile; its last seat is {len(seats) - 1}")
        seats = [replace(seat, signal=signal, eyes=profiles.get(seat.id)) for seat in seats]
        return Detection(seats, judge(readings, seats, lenses, thresholds), warnings, read_s, lens)


def _check(videos: Sequence[str | PathLike[str]], lens: Lens, signal: str, introductions_s: float | None) -> None:
    if signal not in SIGNAL_KINDS:
        raise InputError(signal, f"is not one of the signals {', '.join(SIGNAL_KINDS)}")
    if not videos:
        raise InputError("detect", "needs a video")
    most, what = (MAX_SEATS, "players") if lens.layout == Layout.SELFIE else (MAX_CAMERAS, "cameras")
    if len(videos) > most:
        raise InputError(videos[most], f"is one video too many: a table has {most} {what} at most")
    if introductions_s is not None and lens.layout != Layout.SELFIE:
        raise InputError("introductions", "need the layout selfie")
    if introductions_s is not None and not INTRODUCTION_RANGE_S[0] <= introductions_s <= INTRODUCTION_RANGE_S[1]:
        raise InputError("introductions", "must last from {:g} to {:g} seconds each".format(*INTRODUCTION_RANGE_S))


class _Spools:
    """Each camera's readings in a temporary file, so that memory does not grow with the video."""

    def __init__(self, files: Sequence[IO[bytes]]) -> None:
        self._files = files

    def add(self, reading: Reading) -> None:
        self._files[reading.camera].write(_ROW.pack(*reading))

    def __iter__(self) -> Iterator[Reading]:
        """In time order."""
        return heapq.merge(*map(self._stored_in, self._files), key=lambda reading: reading.t_s)

    @staticmethod
    def _stored_in(file: IO[bytes]) -> Iterator[Reading]:
        file.seek(0)
        while rows := file.read(1000 * _ROW.size):
            yield from map(Reading._make, _ROW.iter_unpack(rows))


def _read_faces(
    files: Sequence[VideoFile],
    lens: Lens,
    signal: str,
    readings: _Spools,
    on_progress: Callable[[float, float | None], None] | None,
    on_sighting: Callable[[Sighting], None] | None,
) -> tuple[float, list[str]]:
    """Each video on a thread of its own, to the time of the last frame and warnings. An exception stops them all."""
    noticed_s: list[dict[str, float]] = [{} for _ in files]
    total_s, read_s = max(file.duration_s or 0.0 for file in files) or None, [0.0] * len(files)
    stop, one_at_a_time = threading.Event(), threading.Lock()

    def read(camera: int) -> None:
        tracker = FaceTracker(camera, lens, colour=bool(on_sighting), fixed_seats=True)
        tracker.hold(None, eyes_only=signal == "wink")
        with closing(tracker), closing(_decoded_ahead(files[camera])) as frames:
            for frame in itertools.takewhile(lambda _: not stop.is_set(), frames):
                for sighting in tracker.read(frame):
                    readings.add(sighting.reading)
                    if on_sighting:
                        with one_at_a_time:
                            on_sighting(sighting)
                read_s[camera] = frame.t_s
                for text in _warnings_of(tracker.status):
                    noticed_s[camera].setdefault(text, frame.t_s)

    with ThreadPoolExecutor(len(files), thread_name_prefix="video") as threads:
        running = {threads.submit(read, camera): camera for camera in range(len(files))}
        try:
            while running:
                for finished in wait(running, _PROGRESS_EVERY_S, FIRST_EXCEPTION).done:
                    finished.result()
                    del running[finished]
                if on_progress:
                    on_progress(min((read_s[camera] for camera in running.values()), default=max(read_s)), total_s)
        finally:
            stop.set()
    noticed = zip(files, noticed_s, strict=True)
    return max(read_s), [f"{file.path}: at {t_s:.1f} s {text}" for file, each in noticed for text, t_s in each.items()]


def _warnings_of(status: TrackerStatus) -> Iterator[str]:
    if status.quarter_turns:
        yield f"the picture is {'upside down' if status.quarter_turns == 2 else 'on its side'}, and is read upright"
    if status.moved_s is not None:
        yield "the camera moves or zooms; the seats are followed, and given as they were before"
    if status.changed_faces:
        yield "someone else seems to sit in a seat, which is not watched while they do"


def _decoded_ahead(file: VideoFile) -> Generator[Frame, None, None]:
    """Frames are decoded in the moments when a core waits for the last face of an earlier one."""
    frames = iter(file)
    with ThreadPoolExecutor(1, "decode", wait_for_a_free_core, (_DECODER_NICENESS,)) as decoder:
        coming = deque(decoder.submit(next, frames, None) for _ in range(_FRAMES_AHEAD))
        while frame := coming.popleft().result():
            coming.append(decoder.submit(next, frames, None))
            yield frame


def _a_seat_for_each_phone(found: Sequence[Seat], phones: int) -> list[Seat]:
    """A phone's number is its owner's, also where it showed no face."""
    places = {seat.places[0].camera: seat.places for seat in found}
    return [Seat(camera, places.get(camera, ())) for camera in range(phones)]


def _introductions(readings: Iterable[Reading], players: int, each_s: float) -> list[Introduction]:
    turns = itertools.groupby(readings, key=lambda reading: math.floor(reading.t_s / each_s))
    return [Introduction(seat, list(during)) for seat, during in itertools.takewhile(lambda t: t[0] < players, turns)]
