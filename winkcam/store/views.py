"""A view is one face as one camera sees it. A player whom several cameras see has several."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from winkcam.store.face_codec import FaceFrame
from winkcam.store.folders import FACES_NAME
from winkcam.vision.reading import Reading
from winkcam.vision.seating import Seat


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
    """Higher for the view that shows the eyes longer and better. One with pictures but no face beats one with none."""
    return sum(1e-6 + each.clearness for each in readings)
