"""Reading the faces of a session folder by time."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from winkcam.store.face_codec import FaceFrame
from winkcam.store.segment import Segment, list_segments
from winkcam.store.views import View
from winkcam.vision.reading import Reading, Sighting

_ROUNDING_S = 0.0005


class StoredFaces:
    """Thread-safe. It lists a view's folder once, and opens only the segments that are asked for."""

    def __init__(self, session: Path) -> None:
        self._session = session
        self._listed: dict[View, list[Segment]] = {}

    def has_video(self, view: View) -> bool:
        return any(segment.has_video for segment in self._segments(view))

    def end_s(self, view: View) -> float:
        """The time of its last reading."""
        for last in self._segments(view)[-1:]:
            return max([last.start_s, *(reading.t_s for reading in last.readings())])
        return 0.0

    def readings(self, view: View, start_s: float = 0.0, end_s: float = math.inf) -> Iterator[Reading]:
        for segment in self._segments(view, start_s, end_s):
            yield from (reading for reading in segment.readings() if start_s <= reading.t_s <= end_s)

    def frames(self, view: View, start_s: float = 0.0, end_s: float = math.inf) -> Iterator[FaceFrame]:
        """Their times are rounded to the millisecond."""
        for segment in self._segments(view, start_s, end_s):
            yield from segment.frames(start_s - _ROUNDING_S, end_s + _ROUNDING_S)

    def sightings(self, view: View) -> Iterator[Sighting]:
        """Each reading whose portrait is there too."""
        for segment in self._segments(view):
            readings = {round(reading.t_s * 1000): reading for reading in segment.readings()}
            for frame in segment.frames(0, math.inf):
                if reading := readings.get(round(frame.t_s * 1000)):
                    yield Sighting(reading, frame.rgb)

    def _segments(self, view: View, start_s: float = 0.0, end_s: float = math.inf) -> list[Segment]:
        if view not in self._listed:
            self._listed[view] = list_segments(view.folder(self._session))
        segments = self._listed[view]
        first, last = (bisect_right(segments, t_s, key=lambda each: each.start_s) for t_s in (start_s, end_s + 0.001))
        return segments[max(0, first - 1) : last]
