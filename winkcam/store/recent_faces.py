"""The faces that a dispute may need, in memory: the last minutes, and the moments around signals and accusations."""

import threading
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

import av

from winkcam.store import readings
from winkcam.store.face_codec import Coded, FaceFrame, decode
from winkcam.store.views import View
from winkcam.vision.reading import Reading

KEEP_S = 90.0
"""Long enough to enter an accusation after the buzzer."""
MOST_PINS = 16
"""For each view. A new one replaces the oldest, so memory stays flat all evening."""


class _Entry(NamedTuple):
    row: bytes
    coded: Coded


_Run = list[_Entry]
"""From one key frame to the next."""


class RecentFaces:
    """Thread-safe."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: defaultdict[View, deque[_Run]] = defaultdict(deque)
        self._pinned: defaultdict[View, list[_Run]] = defaultdict(list)
        self._pins: defaultdict[View, deque[tuple[float, float]]] = defaultdict(lambda: deque(maxlen=MOST_PINS))

    def add(self, view: View, row: bytes, coded: Coded) -> None:
        with self._lock:
            runs = self._recent[view]
            if coded.is_key:
                runs.append([])
            runs[-1].append(_Entry(row, coded))
            while runs[0][-1].coded.t_s < coded.t_s - KEEP_S:
                older = [*self._pinned[view], runs.popleft()]
                self._pinned[view] = [run for run in older if any(_touches(run, *pin) for pin in self._pins[view])]

    def pin(self, view: View, start_s: float, end_s: float) -> None:
        """Keep this time after it has grown old."""
        with self._lock:
            self._pins[view].append((start_s, end_s))

    def readings(self, view: View, start_s: float, end_s: float) -> Iterator[Reading]:
        entries = self._entries(view, start_s, end_s)
        return iter(readings.unpack(entry.row for entry in entries if start_s <= entry.coded.t_s <= end_s))

    def frames(self, view: View, start_s: float, end_s: float) -> Iterator[FaceFrame]:
        coded = [entry.coded for entry in self._entries(view, start_s, end_s)]
        return decode(av.CodecContext.create("h264", "r"), coded, start_s, end_s)

    def _entries(self, view: View, start_s: float, end_s: float) -> list[_Entry]:
        with self._lock:
            runs = [*self._pinned[view], *self._recent[view]]
            return [entry for run in runs if _touches(run, start_s, end_s) for entry in run]


def _touches(run: _Run, start_s: float, end_s: float) -> bool:
    return run[0].coded.t_s <= end_s and run[-1].coded.t_s >= start_s
