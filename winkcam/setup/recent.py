"""What the cameras have shown in the last few seconds."""

import math
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from winkcam.capture.frame import Frame, Image
from winkcam.vision.reading import FaceId, Reading, Sighting
from winkcam.vision.seating import FacePosition

REMEMBERED_S = 15.0
_AWAY_S = 3.0
_MAX_WAITING = 20_000


class Presence(NamedTuple):
    """When a face was first and last found."""

    first_s: float
    last_s: float


class RecentFaces:
    """`receive` is a listener for a rig, and may run on any thread. The rest is for one other thread."""

    def __init__(self) -> None:
        self._waiting: deque[Reading] = deque(maxlen=_MAX_WAITING)
        self._readings: deque[Reading] = deque()
        self._portraits: dict[FaceId, Image] = {}
        self._presences: dict[FaceId, Presence] = {}
        self._now_s = -math.inf

    def receive(self, sightings: list[Sighting], _: Frame) -> None:
        for reading, portrait in sightings:
            self._portraits[reading.face_id] = portrait
            self._waiting.append(reading)

    def catch_up(self, now_s: float) -> list[Reading]:
        """Take in what has arrived since the last call, and return it."""
        fresh = [self._waiting.popleft() for _ in range(len(self._waiting))]
        self._now_s = now_s
        self._readings += fresh
        for reading in fresh:
            if reading.found:
                key = reading.face_id
                self._presences[key] = Presence(
                    self._presences[key].first_s if key in self._presences else reading.t_s, reading.t_s
                )
        while self._readings and self._readings[0].t_s < now_s - REMEMBERED_S:
            self._readings.popleft()
        for key in list(self._portraits):
            if self.presence(key).last_s < now_s - REMEMBERED_S:
                del self._portraits[key]
        return fresh

    def forget(self, cameras: Iterable[int]) -> None:
        """These cameras' face numbers have lost their meaning."""
        gone = set(cameras)
        self.catch_up(self._now_s)
        self._readings = deque(reading for reading in self._readings if reading.camera not in gone)
        self._presences = {key: presence for key, presence in self._presences.items() if key[0] not in gone}

    @property
    def watched_for_s(self) -> float:
        """How long ago the first face was found."""
        return self._now_s - min((presence.first_s for presence in self._presences.values()), default=self._now_s)

    def readings(self, last_s: float = REMEMBERED_S) -> list[Reading]:
        return [reading for reading in self._readings if reading.t_s >= self._now_s - last_s]

    def presence(self, key: FaceId) -> Presence:
        return self._presences.get(key, Presence(-math.inf, -math.inf))

    def is_present(self, place: FacePosition) -> bool:
        return self.presence(place.face_id).last_s >= self._now_s - _AWAY_S

    def portrait(self, places: Iterable[FacePosition]) -> Image | None:
        """The newest picture from the first of these places that has a face in it."""
        return next((self._portraits.get(place.face_id) for place in places if self.is_present(place)), None)
