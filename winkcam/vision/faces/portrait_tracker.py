"""Reads a session's stored portraits again, in the place of the tracker that cut them from a camera's frames."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self, cast

import cv2

from winkcam.capture.frame import Frame, Image, resized
from winkcam.capture.rig import TrackerStatus
from winkcam.capture.threads import parallel_map
from winkcam.vision.faces.face_reader import CENTRED, FaceReader
from winkcam.vision.faces.workers import load_networks
from winkcam.vision.reading import PORTRAIT_PX, Reading, Sighting
from winkcam.vision.seating import FacePosition


@dataclass(frozen=True, slots=True, eq=False)
class StoredFrame(Frame):
    """What a session keeps of a frame: its faces. The first of them stands in for the picture."""

    sightings: Sequence[Sighting] = ()

    @classmethod
    def of(cls, sightings: Sequence[Sighting]) -> Self:
        reading, portrait = sightings[0]
        green = portrait[..., 1]
        return cls(reading.t_s, (green, green, green), sightings=sightings)


class PortraitTracker:
    """Gives today's readings of the faces in `StoredFrame`s."""

    def __init__(self) -> None:
        load_networks()
        self.status, self.is_hurried, self._eyes_only = TrackerStatus(), False, False
        self._readers: defaultdict[int, FaceReader] = defaultdict(FaceReader)

    def hold(self, places: Sequence[FacePosition] | None, *, eyes_only: bool = False) -> None:
        self._eyes_only = eyes_only

    def confirm(self, face: int) -> None:
        """Do nothing: who was before the camera was settled in the game."""

    def read(self, frame: Frame) -> list[Sighting]:
        return parallel_map(self._read_again, cast(StoredFrame, frame).sightings)

    def _read_again(self, stored: Sighting) -> Sighting:
        old, portrait = stored
        reader = self._readers[old.face]
        if not (old.found and reader.found):
            reader.look_at(CENTRED)
        if not old.found:  # It stays lost, since the picture may be of someone else.
            return stored
        grey = resized(cast(Image, cv2.cvtColor(portrait, cv2.COLOR_RGB2GRAY)), PORTRAIT_PX, PORTRAIT_PX)
        fields = reader.read(old.t_s, grey, partial(resized, portrait, PORTRAIT_PX, PORTRAIT_PX), self._eyes_only)
        fields["change"] = old.change  # Compression smooths away the small changes that tell a live picture.
        fields["background"] = old.background  # The portrait shows too little of the room.
        return Sighting(Reading(old.t_s, old.camera, old.face, old.x, old.y, old.size, old.face_px, **fields), portrait)
