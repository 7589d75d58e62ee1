"""A video file as frames with the file's own timestamps."""

import math
import os
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
from av.container import InputContainer
from av.stream import Disposition

from winkcam.capture.clock import Clock
from winkcam.capture.decoding import MAX_PIXELS, first_bytes, is_mirrored, size_fault, to_frame
from winkcam.capture.frame import Frame
from winkcam.errors import InputError

# FFmpeg also "plays" text files, and follows playlists to other files and to the network.
_NOT_VIDEOS = frozenset({"tty", "bin", "xbin", "adf", "idf", "concat", "hls", "dash", "sdp"})
_OPEN_OPTIONS = {"protocol_whitelist": "file", "pattern_type": "none"}
_MISSING_TAIL_S = 0.5
_FALLBACK_FPS = 30
_LONGEST_NAP_S = 0.05
_GIF_TRAILER = b";"
_UNREADABLE_FORMAT = "is in a video format that winkcam cannot decode; convert it to H.264"


class VideoFile:
    """A video file. Iterating gives upright frames, once, in time order from 0.

    A damaged or truncated file gives what it holds, and `warning` then says so.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warning: str | None = None
        self._container = _open(path)
        try:
            self._stream = _video_stream(path, self._container)
        except InputError:
            self.close()
            raise
        self._stream.thread_type = "AUTO"
        # FFmpeg would take more threads than there are cores, which costs a third more and leaves none for the faces.
        self._stream.thread_count = max((os.cpu_count() or 1) // 2, 1)
        self._stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
        self.fps = float(self._stream.average_rate or self._stream.guessed_rate or _FALLBACK_FPS)
        """On average; the timestamps are the truth."""
        duration = self._container.duration
        self.duration_s = duration / av.time_base if duration and duration > 0 else None
        self._format, self._time_base = self._container.format.name, self._stream.time_base  # PyAV makes each anew.
        self._reached_s = 0.0
        self._damaged = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        origin_s, last_s = math.nan, -1 / self.fps
        pixel_aspect = self._stream.sample_aspect_ratio
        mirrored: bool | None = None
        for picture in self._pictures():
            mirrored = is_mirrored(picture) if mirrored is None else mirrored
            stamp_s = self._stamp_s(picture)
            t_s = stamp_s - origin_s
            if not t_s > last_s:  # The first frame, one without a time, or a clock that jumped back.
                t_s = last_s + 1 / self.fps
                origin_s = origin_s if math.isnan(stamp_s) else stamp_s - t_s
            last_s = t_s
            try:
                frame = to_frame(picture, t_s, pixel_aspect, mirrored)
            except av.FFmpegError as error:
                raise InputError(self.path, _UNREADABLE_FORMAT) from error
            yield frame
        if last_s < 0:
            raise InputError(self.path, "holds no picture that can be read; it is damaged or cut off")
        if self.duration_s and self._reached_s < self.duration_s - _MISSING_TAIL_S:
            self.warning = f"{self.path}: is cut off after {last_s:.1f} s of {self.duration_s:.1f} s"
        elif self._damaged or (self._format == "gif" and not _ends_with(self.path, _GIF_TRAILER)):
            self.warning = f"{self.path}: is damaged or cut off; the frames that could not be read are left out"

    def _stamp_s(self, picture: av.VideoFrame) -> float:
        """A picture's time, or NaN. AVI stores only decoding times, and FFmpeg guesses the others out of order."""
        stamp = picture.dts if self._format == "avi" else picture.pts
        return math.nan if stamp is None or not self._time_base else _seconds(stamp, self._time_base)

    def _pictures(self) -> Iterator[av.VideoFrame]:
        # Matroska's duration is its last timestamp, wherever the first lies.
        start_s = 0 if self._format.startswith("matroska") else max(0, (self._container.start_time or 0) / av.time_base)
        try:
            # Every stream counts toward how far the file reaches: sound often outlasts the picture.
            for packet in self._container.demux():
                if packet.size == 0:
                    continue
                if packet.pts is not None and (time_base := packet.time_base):
                    end_s = _seconds(packet.pts + (packet.duration or 0), time_base)
                    self._reached_s = max(self._reached_s, end_s - start_s)
                elif packet.stream_index == self._stream.index:
                    self._reached_s += 1 / self.fps
                if packet.stream_index == self._stream.index:
                    self._damaged |= packet.is_corrupt
                    yield from self._decode(packet)
        except (av.FFmpegError, IndexError):  # PyAV raises the second when a stream appears in mid-file.
            self._damaged = True
        yield from self._decode(None)

    def _decode(self, packet: "av.Packet[Any] | None") -> list[av.VideoFrame]:
        try:
            pictures = self._stream.codec_context.decode(packet)
        except av.FFmpegError:
            self._damaged = True
            return []
        sound = [picture for picture in pictures if not picture.is_corrupt]
        self._damaged |= len(sound) < len(pictures)
        return sound


class PacedFile:
    """A file as a live camera. `start_s` gives the time at which it is to begin, or None while that is not known."""

    def __init__(self, path: Path, start_s: Callable[[], float | None]) -> None:
        self._path, self._start_s = path, start_s

    def frames(self, clock: Clock) -> Generator[Frame | None, None, str | None]:
        with VideoFile(self._path) as video:
            while (start_s := self._start_s()) is None:
                time.sleep(_LONGEST_NAP_S)
                yield None
            for frame in video:
                while (early_s := start_s + frame.t_s - clock.now_s()) > 0:
                    time.sleep(min(early_s, _LONGEST_NAP_S))
                    yield None
                yield replace(frame, t_s=start_s + frame.t_s)
            return video.warning


def _seconds(ticks: int, time_base: Fraction) -> float:
    return ticks * time_base.numerator / time_base.denominator  # Many times as quick as a Fraction's product.


def _ends_with(path: Path, ending: bytes) -> bool:
    with path.open("rb") as file:
        file.seek(-len(ending), os.SEEK_END)
        return file.read() == ending


def _open(path: Path) -> InputContainer:
    start = first_bytes(path, "video")
    try:
        # Without the prefix FFmpeg takes "12:30 game.mp4" for an address.
        return av.open(f"file:{path.absolute()}", container_options=_OPEN_OPTIONS, metadata_errors="replace")
    except av.FFmpegError as error:
        if start[4:8] == b"ftyp":
            raise InputError(path, "is cut off or damaged: its index is missing, so nothing can be read") from error
        raise InputError(path, "is not a video, or is too damaged to open") from error


def _video_stream(path: Path, container: InputContainer) -> av.VideoStream:
    name = container.format.name
    if name in _NOT_VIDEOS:
        raise InputError(path, "is not a video")
    if name == "image2" or name.endswith("_pipe"):
        is_picture = any(stream.codec_context and stream.width for stream in container.streams.video)
        raise InputError(path, "is a photo, not a video; try `winkcam eyes`" if is_picture else "is not a video")
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams:
        raise InputError(path, "holds sound but no video" if container.streams.audio else "holds no video")
    decodable = [stream for stream in streams if stream.codec_context is not None]
    if not decodable:
        raise InputError(path, _UNREADABLE_FORMAT)
    stream = max(decodable, key=lambda stream: stream.width * stream.height)
    if fault := size_fault(stream.width, stream.height):
        raise InputError(path, fault)
    return stream
