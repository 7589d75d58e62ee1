"""A view is one face as one camera sees it. A player whom several cameras see has several."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from winkcam.store.face_codec import FaceFrame
from winkcam.store.folders import FACES_NAME
from winkcam.vision.reading import Reading
from winkcam.vision.seating import Seat

_SHARP_FACE_PX = 200


class View(NamedTuple):
    camera: int
    face: int

    def folder(self, session: Path) -> Path:
        return session / FACES_NAME / f"camera{self.camera}-face{self.face}"


class FaceStore(Protocol):
    """Each gives what it has from `start_s` to `end_s`, both included, in time order."""

    def readings(self, view: View, start_s: float, end_s: float) -> Iterator[Reading]: ...
    def frames(self, view: View, start_s: float, end_s: float) -> Iterator[FaceFrame]: ...


def views_of(seat: Seat) -> list[View]:
    return [View(place.camera, place.face) for place in seat.places]


def clearness(readings: Iterable[Reading]) -> float:
    """Higher for the view that shows the eyes longer, larger and more from the front."""
    return sum(
        1e-6 + (min(each.face_px, _SHARP_FACE_PX) * math.cos(math.radians(each.yaw_deg)) ** 4 if _posed(each) else 0)
        for each in readings
    )


def _posed(reading: Reading) -> bool:
    return reading.found and math.isfinite(reading.yaw_deg)
