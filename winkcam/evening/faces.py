"""When each face was in view, and the few pictures of it that the rounds before a game show again."""

import math
from collections import deque
from collections.abc import Collection, Iterable
from typing import NamedTuple

from winkcam.capture.frame import Frame, Image
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.reading import FaceId, Sighting
from winkcam.vision.seating import FacePosition

_AWAY_S = 3.0
_KEPT_PICTURES = 150
"""30 MB: five seconds of one face, or the last few winks of eight."""
_LOPSIDED = 0.3
"""A picture in which one eye has closed this much more than the other may be of a wink."""


class Presence(NamedTuple):
    """When a face was first and last found."""

    first_s: float = -math.inf
    last_s: float = -math.inf


class Faces:
    """Keeps each face's presence and a few of its pictures. The rig's threads write them, and one other reads."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.keeps_winks = self.keeps_everything = False
        self._pipeline = pipeline
        self._presences: dict[FaceId, Presence] = {}
        self._kept: deque[Sighting] = deque(maxlen=_KEPT_PICTURES)
        pipeline.rig.add_listener(self._receive)

    def _receive(self, sightings: list[Sighting], _: Frame) -> None:
        for sighting in sightings:
            if (reading := sighting.reading).found:
                known = self._presences.get(reading.face_id)
                self._presences[reading.face_id] = Presence(known.first_s if known else reading.t_s, reading.t_s)
                is_lopsided = abs(reading.left_closing - reading.right_closing) > _LOPSIDED
                if self.keeps_everything or (self.keeps_winks and is_lopsided):
                    self._kept.append(sighting)

    def forget_cameras(self, cameras: Collection[int]) -> None:
        self._presences = {face: each for face, each in self._presences.copy().items() if face.camera not in cameras}

    def forget_pictures(self) -> None:
        self.keeps_winks = self.keeps_everything = False
        self._kept.clear()

    @property
    def watched_for_s(self) -> float:
        """How long ago the first face was found."""
        now_s = self._pipeline.rig.now_s()
        return now_s - min((each.first_s for each in self._presences.copy().values()), default=now_s)

    def presence(self, face: FaceId) -> Presence:
        return self._presences.get(face, Presence())

    def is_present(self, place: FacePosition) -> bool:
        return self.presence(place.face_id).last_s >= self._pipeline.rig.now_s() - _AWAY_S

    def portrait(self, places: Iterable[FacePosition]) -> Image | None:
        """Return the newest picture from the first of these places that has a face in it."""
        return next((self._pipeline.portrait(place.face_id) for place in places if self.is_present(place)), None)

    def film(self, faces: Collection[FaceId], start_s: float, end_s: float) -> list[Sighting]:
        """Return the pictures that were kept of that time, all from one of these faces."""
        kept = [each for each in self._kept.copy() if each.reading.face_id in faces]
        kept = [each for each in kept if start_s <= each.reading.t_s <= end_s]
        return [each for each in kept if each.reading.face_id == kept[0].reading.face_id]
