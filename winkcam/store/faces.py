"""The faces of a session folder: a folder for each face of each camera, cut into segments of a few seconds.

A segment is a Matroska video and, beside it, the readings, both named by their start.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import av

from winkcam.store import readings
from winkcam.store.disk import GrowingFile
from winkcam.store.face_codec import FPS, KEY_EVERY_S, MILLISECOND, EncodedFace, FaceFrame, decode
from winkcam.store.folders import FACES_NAME
from winkcam.vision.reading import FaceId, Reading, Sighting

SEGMENT_S = 20.0
_LONGEST_S = SEGMENT_S + 2 * KEY_EVERY_S
"""A segment runs on to the next key frame. A reading from later than this is damage, and must not move the clock."""
_NAME = re.compile("[0-9]{9}")
_VIDEO, _READINGS = ".mkv", ".readings"
# The muxer holds a cluster back until it is complete.
_MUXING = {"cluster_time_limit": "400", "flush_packets": "1"}
_MAX_READINGS_BYTES = 20_000_000
_ROUNDING_S = 0.0005


class FaceStore(Protocol):
    """A source of recorded faces. Its methods give what lies from `start_s` to `end_s`, both included, in order."""

    def readings(self, view: FaceId, start_s: float, end_s: float) -> Iterator[Reading]: ...
    def frames(self, view: FaceId, start_s: float, end_s: float) -> Iterator[FaceFrame]: ...


def face_folder(session: Path, view: FaceId) -> Path:
    return session / FACES_NAME / f"camera{view.camera}-face{view.face}"


def clearness(readings: Iterable[Reading]) -> float:
    """Score a view by how long and how well it shows the eyes."""
    # Never 0, so that a view with pictures but no face outranks one with no pictures.
    return sum(1e-6 + each.clearness for each in readings)


class Segment(NamedTuple):
    start_ms: int
    folder: Path

    @property
    def start_s(self) -> float:
        return self.start_ms / 1000

    def path(self, suffix: str) -> Path:
        return self.folder / f"{self.start_ms:09d}{suffix}"

    @property
    def has_video(self) -> bool:
        return self.path(_VIDEO).is_file()

    def readings(self) -> list[Reading]:
        end_s = self.start_s + _LONGEST_S
        try:
            with self.path(_READINGS).open("rb") as file:
                return readings.parse(file.read(_MAX_READINGS_BYTES), self.start_s - 2 * _ROUNDING_S, end_s)
        except OSError:
            return []

    def frames(self, start_s: float, end_s: float) -> Iterator[FaceFrame]:
        """The frames that can be decoded. A crash leaves the last segment without its end."""
        with suppress(av.FFmpegError, OSError):
            path = f"file:{self.path(_VIDEO).absolute()}"
            options = {"analyzeduration": "1", "fpsprobesize": "0"}
            with av.open(path, format="matroska", container_options=options, metadata_errors="replace") as container:
                for stream in container.streams.video[:1]:
                    coded = (
                        EncodedFace((self.start_ms + packet.pts) / 1000, bytes(packet), packet.is_keyframe)
                        for packet in container.demux(stream)
                        if packet.pts is not None and packet.size
                    )
                    yield from decode(stream.codec_context, coded, start_s, end_s) if stream.codec_context else ()


def list_segments(folder: Path) -> list[Segment]:
    """A face's segments, in time order. Other files, such as those that macOS and Windows leave, are ignored."""
    paths = (path for path in folder.glob("*.*") if path.suffix in (_VIDEO, _READINGS))
    return [Segment(start_ms, folder) for start_ms in sorted({int(p.stem) for p in paths if _NAME.fullmatch(p.stem)})]


class SegmentWriter:
    """Writes one segment. On an `OSError` from the disk, what was written until then stays readable."""

    def __init__(self, folder: Path, start_s: float, side_px: int) -> None:
        self._segment = Segment(round(start_s * 1000), folder)
        self.start_s = start_s
        folder.mkdir(parents=True, exist_ok=True)
        self._rows = GrowingFile(self._segment.path(_READINGS))
        try:
            self._rows.write(readings.HEADER)
            self._video = _Sink(GrowingFile(self._segment.path(_VIDEO)))
        except OSError:
            self._rows.close()
            raise
        self._container = av.open(self._video, "w", format="matroska", container_options=_MUXING)
        self._stream = self._container.add_mux_stream("h264", FPS, width=side_px, height=side_px)

    def add(self, row: bytes, coded: EncodedFace) -> None:
        self._rows.write(row)
        packet: av.Packet[Any] = av.Packet(coded.data)
        packet.stream, packet.time_base, packet.is_keyframe = self._stream, MILLISECOND, coded.is_key
        packet.pts = packet.dts = round(coded.t_s * 1000) - self._segment.start_ms
        self._container.mux(packet)
        self._video.raise_fault()

    def sync(self) -> None:
        self._rows.sync()
        self._video.file.sync()

    def close(self) -> None:
        try:
            self._container.close()
            self._video.raise_fault()
            self.sync()
        finally:
            self._rows.close()
            self._video.file.close()


class _Sink:
    """The file that FFmpeg writes to. It holds the disk's errors for `raise_fault`, since PyAV would print them."""

    def __init__(self, file: GrowingFile) -> None:
        self.file = file
        self.seek, self.tell = file.seek, file.tell
        self._fault: OSError | None = None

    def write(self, data: bytes) -> int:
        try:
            if self._fault is None:
                self.file.write(data)
        except OSError as error:
            self._fault = error
        return len(data)

    def raise_fault(self) -> None:
        if self._fault:
            raise self._fault


class StoredFaces:
    """Reads a session's faces. Thread-safe. It lists a folder once, and opens only the segments that are asked for."""

    def __init__(self, session: Path) -> None:
        self._session = session
        self._listed: dict[FaceId, list[Segment]] = {}

    def has_video(self, view: FaceId) -> bool:
        return any(segment.has_video for segment in self._segments(view))

    def end_s(self, view: FaceId) -> float:
        """The time of its last reading."""
        for last in self._segments(view)[-1:]:
            return max([last.start_s, *(reading.t_s for reading in last.readings())])
        return 0.0

    def readings(self, view: FaceId, start_s: float = 0.0, end_s: float = math.inf) -> Iterator[Reading]:
        for segment in self._segments(view, start_s, end_s):
            yield from (reading for reading in segment.readings() if start_s <= reading.t_s <= end_s)

    def frames(self, view: FaceId, start_s: float = 0.0, end_s: float = math.inf) -> Iterator[FaceFrame]:
        """The stored frames, with their times rounded to the millisecond."""
        for segment in self._segments(view, start_s, end_s):
            yield from segment.frames(start_s - _ROUNDING_S, end_s + _ROUNDING_S)

    def sightings(self, view: FaceId) -> Iterator[Sighting]:
        """Each reading whose portrait is there too."""
        for segment in self._segments(view):
            readings = {round(reading.t_s * 1000): reading for reading in segment.readings()}
            for frame in segment.frames(0, math.inf):
                if reading := readings.get(round(frame.t_s * 1000)):
                    yield Sighting(reading, frame.rgb)

    def _segments(self, view: FaceId, start_s: float = 0.0, end_s: float = math.inf) -> list[Segment]:
        if view not in self._listed:
            self._listed[view] = list_segments(face_folder(self._session, view))
        segments = self._listed[view]
        first, last = (bisect_right(segments, t_s, key=lambda each: each.start_s) for t_s in (start_s, end_s + 0.001))
        return segments[max(0, first - 1) : last]
