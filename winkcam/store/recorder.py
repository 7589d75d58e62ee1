"""Compresses sightings, and keeps them: the recent ones in memory, and all of them on disk if there is a folder."""

import errno
import math
import os
import threading
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import av

from winkcam.game.events import MAX_PLAYERS
from winkcam.store import disk, readings
from winkcam.store.face_codec import KEY_EVERY_S, EncodedFace, FaceEncoder, FaceFrame, bits_per_s, decode
from winkcam.store.faces import SEGMENT_S, SegmentWriter, face_folder
from winkcam.vision.reading import FaceId, Reading, Sighting

KEEP_S = 90.0
"""Long enough to enter an accusation after the buzzer."""
KEEP_SAVED_S = SEGMENT_S + 2 * KEY_EVERY_S
"""By then a picture's segment has been finished, and is read from the disk."""
MOST_PINS = 16
"""For each view. A new one replaces the oldest, so memory stays flat all evening."""
RESERVE_BYTES = 200_000_000
"""Video stops short of filling the disk, which leaves room for the journal and for other programs."""
_SYNC_EVERY_S = 1.0
_RETRY_S = 5.0


class _Buffered(NamedTuple):
    row: bytes
    coded: EncodedFace
    is_saved: bool


_Run = list[_Buffered]
"""From one key frame to the next."""


class FaceBuffer:
    """The recent faces, in memory, and the pinned times that are not on disk. Thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: defaultdict[FaceId, deque[_Run]] = defaultdict(deque)
        self._pinned: defaultdict[FaceId, list[_Run]] = defaultdict(list)
        self._pins: defaultdict[FaceId, deque[tuple[float, float]]] = defaultdict(lambda: deque(maxlen=MOST_PINS))

    def add(self, view: FaceId, row: bytes, coded: EncodedFace, *, is_saved: bool = False) -> None:
        with self._lock:
            if coded.is_key:
                self._forget_old(view, coded.t_s)
                self._recent[view].append([])
            self._recent[view][-1].append(_Buffered(row, coded, is_saved))

    def pin(self, view: FaceId, start_s: float, end_s: float) -> None:
        """Keep this time for longer than `KEEP_S`, unless it is on disk."""
        with self._lock:
            self._pins[view].append((start_s, end_s))

    def readings(self, view: FaceId, start_s: float, end_s: float) -> Iterator[Reading]:
        entries = self._entries(view, start_s, end_s)
        return iter(readings.unpack(entry.row for entry in entries if start_s <= entry.coded.t_s <= end_s))

    def frames(self, view: FaceId, start_s: float, end_s: float) -> Iterator[FaceFrame]:
        coded = [entry.coded for entry in self._entries(view, start_s, end_s)]
        return decode(av.CodecContext.create("h264", "r"), coded, start_s, end_s)

    def _forget_old(self, view: FaceId, now_s: float) -> None:
        runs = self._recent[view]
        while runs:
            is_saved = all(entry.is_saved for entry in runs[0])
            if runs[0][-1].coded.t_s >= now_s - (KEEP_SAVED_S if is_saved else KEEP_S):
                return
            run = runs.popleft()
            older = self._pinned[view] if is_saved else [*self._pinned[view], run]
            self._pinned[view] = [run for run in older if any(_touches(run, *pin) for pin in self._pins[view])]

    def _entries(self, view: FaceId, start_s: float, end_s: float) -> list[_Buffered]:
        with self._lock:
            runs = [*self._pinned[view], *self._recent[view]]
            return [entry for run in runs if _touches(run, start_s, end_s) for entry in run]


def _touches(run: _Run, start_s: float, end_s: float) -> bool:
    return run[0].coded.t_s <= end_s and run[-1].coded.t_s >= start_s


class _FaceRecording:
    """One view's encoder, and its open segment."""

    def __init__(self, side_px: int) -> None:
        self.side_px = side_px
        self.encoder: FaceEncoder | None = None
        """It takes 4 MB, so there is none while the camera rests."""
        self.segment: SegmentWriter | None = None
        self.last_s = self.last_checked_s = self.key_s = self.synced_s = -math.inf


class Recorder:
    """Records faces. Use it from one thread. While the disk refuses, `fault` says why; it tries again shortly."""

    def __init__(self, folder: Path | None, view_count: int = MAX_PLAYERS) -> None:
        self.recent = FaceBuffer()
        self.fault: OSError | None = None
        self._folder, self._bits_per_s = folder, bits_per_s(view_count)
        self._tracks: dict[FaceId, _FaceRecording] = {}
        self._retry_s = -math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, sighting: Sighting) -> None:
        """Record one sighting. A view's sightings must come in time order, with portraits of one even size."""
        reading, portrait = sighting.reading, sighting.portrait
        view, t_s = reading.face_id, reading.t_s
        if view not in self._tracks:
            self._tracks[view] = _FaceRecording(len(portrait))
        track = self._tracks[view]
        if t_s < 0 or round(t_s, 3) <= round(track.last_s, 3):
            return
        track.encoder = track.encoder or FaceEncoder(track.side_px, self._bits_per_s)
        as_key = t_s - track.key_s >= KEY_EVERY_S
        coded, row = track.encoder.encode(t_s, portrait, as_key=as_key), readings.pack(reading)
        track.last_s, track.key_s = t_s, t_s if coded.is_key else track.key_s
        if self._folder:
            try:
                self._store(self._folder, view, track, row, coded)
            except OSError as error:
                self._fail(error, t_s)
        self.recent.add(view, row, coded, is_saved=track.segment is not None)

    def finish_idle(self) -> None:
        """Finish the segments of views that have had no sighting since the last call, so that their ends are safe."""
        for track in self._tracks.values():
            if track.last_s == track.last_checked_s:
                track.encoder, track.key_s = None, -math.inf  # A segment begins with a key frame.
                self._finish_or_fail(track)
            track.last_checked_s = track.last_s

    def close(self) -> None:
        for track in self._tracks.values():
            self._finish_or_fail(track)
        self._tracks.clear()

    def _store(self, session: Path, view: FaceId, track: _FaceRecording, row: bytes, coded: EncodedFace) -> None:
        if coded.is_key and track.segment and coded.t_s - track.segment.start_s >= SEGMENT_S:
            self._finish(track)
        if coded.is_key and not track.segment and coded.t_s >= self._retry_s:
            if disk.free_bytes(session) < RESERVE_BYTES:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            track.segment = SegmentWriter(face_folder(session, view), coded.t_s, track.side_px)
            track.synced_s = coded.t_s
        if track.segment:
            track.segment.add(row, coded)
            if coded.t_s - track.synced_s >= _SYNC_EVERY_S:
                track.segment.sync()
                track.synced_s, self.fault = coded.t_s, None

    def _finish(self, track: _FaceRecording) -> None:
        segment, track.segment = track.segment, None
        if segment:
            segment.close()

    def _finish_or_fail(self, track: _FaceRecording) -> None:
        try:
            self._finish(track)
        except OSError as error:
            self._fail(error, track.last_s)

    def _fail(self, error: OSError, t_s: float) -> None:
        self.fault, self._retry_s = error, t_s + _RETRY_S
        for track in self._tracks.values():
            with suppress(OSError):
                self._finish(track)
