"""Compresses sightings, and keeps them: the recent ones in memory, and all of them on disk if there is a folder."""

import errno
import math
import os
from contextlib import suppress
from pathlib import Path
from typing import Self

from winkcam.store import disk, readings
from winkcam.store.face_codec import KEY_EVERY_S, Coded, FaceEncoder, bits_per_s
from winkcam.store.recent_faces import RecentFaces
from winkcam.store.segment import SEGMENT_S, SegmentWriter
from winkcam.store.views import View
from winkcam.vision.reading import Sighting
from winkcam.vision.seating import MAX_SEATS

RESERVE_BYTES = 200_000_000
"""Video stops short of filling the disk, which leaves room for the journal and for other programs."""
_SYNC_EVERY_S = 1.0
_RETRY_S = 5.0


class _Track:
    """One view's encoder, and its open segment."""

    def __init__(self, side_px: int, most_bits_per_s: int) -> None:
        self.side_px, self.encoder = side_px, FaceEncoder(side_px, most_bits_per_s)
        self.segment: SegmentWriter | None = None
        self.last_s = self.last_at_rest_s = self.key_s = self.synced_s = -math.inf


class Recorder:
    """Use it from one thread. While the disk refuses, `fault` says why; it tries again every few seconds."""

    def __init__(self, folder: Path | None, view_count: int = MAX_SEATS) -> None:
        self.recent = RecentFaces()
        self.fault: OSError | None = None
        self._folder, self._bits_per_s = folder, bits_per_s(view_count)
        self._tracks: dict[View, _Track] = {}
        self._retry_s = -math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, sighting: Sighting) -> None:
        """A view's sightings come in time order, with portraits of one even size."""
        reading, portrait = sighting.reading, sighting.portrait
        view, t_s = View(reading.camera, reading.face), reading.t_s
        if view not in self._tracks:
            self._tracks[view] = _Track(len(portrait), self._bits_per_s)
        track = self._tracks[view]
        if t_s < 0 or round(t_s, 3) <= round(track.last_s, 3):
            return
        as_key = t_s - track.key_s >= KEY_EVERY_S
        coded, row = track.encoder.encode(t_s, portrait, as_key=as_key), readings.pack(reading)
        track.last_s, track.key_s = t_s, t_s if coded.is_key else track.key_s
        self.recent.add(view, row, coded)
        if self._folder:
            try:
                self._store(view.folder(self._folder), self._folder, track, row, coded)
            except OSError as error:
                self._fail(error, t_s)

    def rest(self) -> None:
        """Finish the segments of views that have had no sighting since the last call, so that their ends are safe."""
        for track in self._tracks.values():
            if track.last_s == track.last_at_rest_s:
                track.key_s = -math.inf  # A segment begins with a key frame.
                self._finish_or_fail(track)
            track.last_at_rest_s = track.last_s

    def close(self) -> None:
        for track in self._tracks.values():
            self._finish_or_fail(track)
        self._tracks.clear()

    def _store(self, view_folder: Path, session: Path, track: _Track, row: bytes, coded: Coded) -> None:
        if coded.is_key and track.segment and coded.t_s - track.segment.start_s >= SEGMENT_S:
            self._finish(track)
        if coded.is_key and not track.segment and coded.t_s >= self._retry_s:
            if disk.free_bytes(session) < RESERVE_BYTES:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            track.segment = SegmentWriter(view_folder, coded.t_s, track.side_px, self._bits_per_s)
            track.synced_s = coded.t_s
        if track.segment:
            track.segment.add(row, coded)
            if coded.t_s - track.synced_s >= _SYNC_EVERY_S:
                track.segment.sync()
                track.synced_s, self.fault = coded.t_s, None

    def _finish(self, track: _Track) -> None:
        segment, track.segment = track.segment, None
        if segment:
            segment.close()

    def _finish_or_fail(self, track: _Track) -> None:
        try:
            self._finish(track)
        except OSError as error:
            self._fail(error, track.last_s)

    def _fail(self, error: OSError, t_s: float) -> None:
        self.fault, self._retry_s = error, t_s + _RETRY_S
        for track in self._tracks.values():
            with suppress(OSError):
                self._finish(track)
