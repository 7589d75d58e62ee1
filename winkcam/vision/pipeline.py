"""The one way from frames to evidence, for a game, its warm-up, the demo and video files alike.

pipeline = Pipeline(LiveRig(face_tracker))
pipeline.set_cameras([Camera(parse_source("0"))])
...  # Some seconds pass.
watcher = pipeline.watch(pipeline.find_seats())
evidence = watcher.flush(pipeline.rig.now_s())
"""

import heapq
import itertools
import math
import threading
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from winkcam.capture.frame import Frame, Image
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import Rig
from winkcam.capture.source import Camera, Source, numbered
from winkcam.vision.reading import FaceId, Reading, Sighting
from winkcam.vision.scene import is_same_view, scene_of
from winkcam.vision.seating import FacePosition, Seat
from winkcam.vision.signals.history import FaceHistory
from winkcam.vision.signals.watcher import Watcher
from winkcam.vision.table.seat_finder import find_seats, places_of
from winkcam.vision.thresholds import Thresholds, load_thresholds

REMEMBERED_S = 15.0
_OWNER_PLACE_OVER_S = 6.0
"""Short enough to follow someone who is still propping their phone up."""
_AWAITED = FacePosition(camera=0, face=0, x=0.5, y=0.45, size=0.25)


class _CameraMemory:
    """What is known of one camera's faces. Hold `lock` to use it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.recent: deque[Reading] = deque()
        self.portraits: dict[int, Image] = {}
        self.histories: defaultdict[FaceId, FaceHistory] = defaultdict(FaceHistory)
        self.watcher: Watcher | None = None
        self.learned_until_s = self.owner_since_s = -math.inf
        self.frame: Frame | None = None
        self.places: set[FacePosition] = set()
        self.scene: str | None = None
        """What the camera saw when `places` were measured."""
        self.awaits_scene = False
        """After a crash, until the camera shows `scene` again. Its faces may be in each other's places."""

    def forget(self) -> None:
        self.recent.clear()
        self.portraits.clear()
        self.histories.clear()
        self.frame, self.places, self.scene, self.awaits_scene = None, set(), None, False

    def note_places(self, places: set[FacePosition]) -> None:
        """Keep the scene that goes with these places. New ones were measured in the picture as it is."""
        if places != self.places and self.frame:
            self.places, self.scene, self.awaits_scene = places, scene_of(self.frame), False

    def take_in(self, sightings: Sequence[Sighting], frame: Frame, max_hidden: float) -> None:
        self.frame = frame
        if self.awaits_scene and self.scene and self.watcher:
            self.awaits_scene = not is_same_view(self.scene, scene_of(frame))
            sightings = [sighting.as_lost() for sighting in sightings]
        self.recent += (reading for reading, _ in sightings)
        self.portraits = {reading.face: portrait for reading, portrait in sightings}
        while self.recent[0].t_s < frame.t_s - REMEMBERED_S:
            # Learned only now, because a watcher that starts meanwhile learns from all recent readings.
            if (old := self.recent.popleft()).t_s > self.learned_until_s and old.found:
                self.histories[old.face_id].learn(old, max_hidden)
        if self.watcher:
            self.learned_until_s = frame.t_s
            for reading, _ in sightings:
                self.watcher.feed(reading, frame.error_s)


class Pipeline:
    """Keeps what is learned of each camera and face for an evening, and judges one seating at a time.

    One thread at a time gives it orders; any may ask. Times are on the rig's clock.
    """

    def __init__(self, rig: Rig) -> None:
        self.rig, self.thresholds = rig, load_thresholds()
        self.cameras: tuple[Camera, ...] = ()
        self._known: dict[int, Camera] = {}
        self._memories: defaultdict[int, _CameraMemory] = defaultdict(_CameraMemory)
        self._seat_of: dict[FaceId, int] = {}
        self._places: list[FacePosition] | None = None
        self._eyes_only = True
        rig.hold(None, eyes_only=True)
        rig.add_listener(self._take_in)

    def close(self) -> None:
        """Stop listening to the rig, which stays open."""
        self.rig.remove_listener(self._take_in)

    # Cameras

    def set_cameras(self, cameras: Sequence[Camera]) -> tuple[Camera, ...]:
        """Use just these from now on. A source keeps its number, and its faces, whatever other cameras come and go."""
        numbers: dict[Source, int] = {camera.source: number for number, camera in self._known.items()}
        brought = {camera.number for camera in cameras}
        unused = (number for number in itertools.count() if number not in self._known and number not in brought)
        chosen = {}
        for camera in cameras:
            number = camera.number
            if number is None and ((number := numbers.get(camera.source)) is None or number in brought):
                number = next(unused)
            chosen[number] = replace(camera, number=number)
        before = {status.number: status.lens for status in self.rig.cameras()}
        self.rig.set_cameras(list(chosen.values()))
        for number, camera in chosen.items():
            old, memory = self._known.get(number, camera), self._memories[number]
            if old.source != camera.source or camera.lens not in (old.lens, before.get(number)):
                with memory.lock:  # Its tracker starts afresh, with other face numbers.
                    memory.forget()
        self._known |= chosen
        self.cameras = tuple(chosen.values())
        return self.cameras

    def with_scenes(self, cameras: Sequence[Camera], places: Sequence[FacePosition]) -> tuple[Camera, ...]:
        """Return the cameras for storing, each shared one with the view in which these places were measured."""
        described = []
        for number, camera in numbered(cameras).items():
            memory = self._memories[number]
            with memory.lock:
                memory.note_places({place for place in places if place.camera == number})
            described.append(replace(camera, scene=None if camera.lens == Lens(Layout.SELFIE) else memory.scene))
        return tuple(described)

    def await_scenes(self, cameras: Sequence[Camera], places: Sequence[FacePosition]) -> None:
        """Count nothing in these places until each camera shows the scene that was stored with it."""
        for number, camera in numbered(cameras).items():
            memory = self._memories[number]
            with memory.lock:
                if camera.scene and camera.scene != memory.scene:
                    memory.places = {place for place in places if place.camera == number}
                    memory.scene, memory.awaits_scene = camera.scene, True

    def moved_cameras(self) -> list[Source]:
        """Return the cameras whose view differs from before a crash. They are not used until they are put back."""
        cameras = ((status.source, self._memories[status.number]) for status in self.rig.cameras())
        return [source for source, memory in cameras if memory.awaits_scene and memory.frame]

    @property
    def lenses(self) -> dict[int, Lens]:
        """The lenses by camera number, as given or as guessed."""
        return {status.number: status.lens or Lens() for status in self.rig.cameras()}

    # Faces

    def readings(self, since_s: float = -math.inf) -> list[Reading]:
        """Return all cameras' readings of the last `REMEMBERED_S`, in time order."""
        each_camera = [self.readings_of(status.number, since_s) for status in self.rig.cameras()]
        return list(heapq.merge(*each_camera, key=lambda reading: reading.t_s))

    def readings_of(self, camera: int, since_s: float = -math.inf) -> list[Reading]:
        memory, since_s = self._memories[camera], max(since_s, self.rig.now_s() - REMEMBERED_S)
        with memory.lock:
            return list(itertools.takewhile(lambda reading: reading.t_s >= since_s, reversed(memory.recent)))[::-1]

    def portrait(self, face: FaceId) -> Image | None:
        """Return the newest picture of that face's place."""
        return self._memories[face.camera].portraits.get(face.face)

    def find_seats(self, *, still_too: bool = False) -> list[Seat]:
        """Return the players that the recent readings show, in seating order."""
        return find_seats(self.readings(), self.lenses, still_too=still_too)

    def owner_place(self, camera: int) -> FacePosition:
        """Return where a phone has lately seen its owner, or else the middle of its picture."""
        readings = self.readings_of(camera, self.rig.now_s() - _OWNER_PLACE_OVER_S)
        return next(iter(places_of(readings, {camera: Lens(Layout.SELFIE)})), replace(_AWAITED, camera=camera))

    @property
    def doubted(self) -> frozenset[FaceId]:
        """The places in which someone else may be. Nothing counts there until the player is back, or is confirmed."""
        cameras = self.rig.cameras()
        return frozenset(FaceId(each.number, face) for each in cameras for face in each.tracking.changed_faces)

    def confirm(self, face: FaceId) -> None:
        """Take whoever is in that place now, or comes next, for its player."""
        self.rig.confirm(*face)
        if watcher := self._memories[face.camera].watcher:
            watcher.confirm(face)

    # Judging

    def expect(self, signals: Iterable[str]) -> None:
        """Measure what these kinds of signal need. Winks alone need the mesh least, which is much quicker."""
        self._eyes_only = set(signals) <= {"wink"}
        self.rig.hold(self._places, eyes_only=self._eyes_only)

    def watch(
        self, seats: Sequence[Seat], thresholds: Thresholds | None = None, *, start_s: float | None = None
    ) -> Watcher:
        """Follow and judge these seats in place of any before, from `start_s` or from now.

        The watcher starts with all that is known of each face. Readings that have already come are not fed to it.
        """
        self.stop_watching(keep_seats=True)
        self._places = [place for seat in seats for place in seat.places]
        self.expect(seat.signal for seat in seats)
        cameras = {place.camera: self._known[place.camera] for place in self._places}  # Some may be switched off.
        watcher = Watcher(
            seats,
            {number: camera.lens or Lens() for number, camera in cameras.items()} | self.lenses,
            thresholds or self.thresholds,
            {number: camera.source.patience_s for number, camera in cameras.items()},
            {face: self._history_of(face, seat.id) for seat in seats for face in seat.face_ids},
            self.rig.now_s() if start_s is None else start_s,
        )
        for camera in cameras:
            memory = self._memories[camera]
            with memory.lock:
                memory.note_places({place for place in self._places if place.camera == camera})
                for reading in memory.recent:
                    watcher.learn(reading)
                    memory.learned_until_s = reading.t_s
                memory.watcher = watcher
        return watcher

    def stop_watching(self, *, keep_seats: bool = False) -> None:
        """Stop feeding the watcher. Unless the seats are kept, shared cameras look for anyone again."""
        for memory in list(self._memories.values()):
            with memory.lock:
                memory.watcher = None
        if not keep_seats:
            self._places = None
            self.rig.hold(None, eyes_only=self._eyes_only)

    def _history_of(self, face: FaceId, seat_id: int) -> FaceHistory:
        """Return a face's history, which starts afresh if another player has taken that chair."""
        memory, is_phone = self._memories[face.camera], self._known[face.camera].lens == Lens(Layout.SELFIE)
        with memory.lock:
            if self._seat_of.get(face, seat_id) != seat_id and not is_phone:
                memory.histories.pop(face, None)
                memory.recent = deque(reading for reading in memory.recent if reading.face != face.face)
            self._seat_of[face] = seat_id
            return memory.histories[face]

    def _take_in(self, sightings: list[Sighting], frame: Frame) -> None:
        if not sightings:
            return
        camera = sightings[0].reading.camera
        memory, owner_since_s = self._memories[camera], self.rig.tracking(camera).owner_since_s
        with memory.lock:
            if owner_since_s > memory.owner_since_s:
                memory.owner_since_s = owner_since_s
                memory.forget()
            memory.take_in(sightings, frame, self.thresholds.sight.max_hidden)
