"""Plays recordings through the pipeline as fast as they can be read, and collects the evidence."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from winkcam.capture.frame import Frame
from winkcam.capture.rig import CameraState, SteppedRig
from winkcam.capture.source import Camera
from winkcam.game.events import LONGEST_SIGNAL_S, SeatEvidence, Signal
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.reading import Sighting
from winkcam.vision.seating import Seat
from winkcam.vision.signals.watcher import Watcher

OPENING_S = 10.0
"""A recording has no warm-up, so each face is learned from this much of it before any of it is judged."""
_HANDOVER_S = LONGEST_SIGNAL_S + 1
"""A new seating is judged from this long before, so that it sees all of a closing that was under way."""
_STEP_S = 0.5


class Playback:
    """Steps a rig through its recordings. After each step, `on_step` is given the seconds read."""

    def __init__(self, rig: SteppedRig, cameras: Sequence[Camera], on_step: Callable[[float], None]) -> None:
        self.pipeline = Pipeline(rig)
        self.showed_a_face: set[int] = set()
        """The numbers of the cameras that have."""
        self.read_s, self.has_ended = 0.0, False
        self._rig, self._on_step = rig, on_step
        self._watcher: Watcher | None = None
        self._evidence: list[SeatEvidence] = []
        self.pipeline.set_cameras(cameras)
        rig.add_listener(self._note_faces)

    def watch(self, seats: Sequence[Seat]) -> None:
        """Judge these seats from the start, or in place of those before without a break."""
        start_s = self._rig.now_s() - _HANDOVER_S if self._watcher else 0.0
        self._watcher = self.pipeline.watch(seats, start_s=start_s)
        for reading in self.pipeline.readings():
            self._watcher.feed(reading)
        known = [item for item in self._evidence if isinstance(item, Signal) and item.end_s >= start_s]
        self._evidence += [new for new in self._watcher.take() if not any(_overlap(new, old) for old in known)]

    def play_opening(self) -> None:
        """Play `OPENING_S` from the first face on, so that titles or a covered lens cost nothing."""
        start_s = 0.0
        while not (self.showed_a_face or self.has_ended):
            start_s = self._rig.now_s()
            self.play_until(start_s + _STEP_S)
        self.play_until(start_s + OPENING_S)

    def play_until(self, t_s: float) -> None:
        rig = self._rig
        while rig.now_s() < t_s and not self.has_ended:
            rig.advance_to(min(rig.now_s() + _STEP_S, t_s))
            cameras = rig.cameras()
            self.read_s = max(camera.preview.t_s if camera.preview else 0.0 for camera in cameras)
            self.has_ended = all(camera.state is CameraState.ENDED for camera in cameras)
            if self._watcher:
                self._evidence += self._watcher.flush(self.read_s)
            self._on_step(self.read_s)

    def finish(self) -> list[SeatEvidence]:
        """Return all the evidence, by its start."""
        return _joined(self._evidence + (self._watcher.finish() if self._watcher else []))

    def _note_faces(self, sightings: list[Sighting], _: Frame) -> None:
        if any(reading.found for reading, _ in sightings):
            self.showed_a_face.add(sightings[0].reading.camera)


def _overlap(one: SeatEvidence, other: SeatEvidence) -> bool:
    return one.player == other.player and one.start_s <= other.end_s and other.start_s <= one.end_s


def _joined(evidence: Iterable[SeatEvidence]) -> list[SeatEvidence]:
    """Sort the evidence by its start, and join spans of one kind that touch."""
    joined: list[SeatEvidence] = []
    last: dict[object, int] = {}
    for item in sorted(evidence, key=lambda item: (item.start_s, item.player)):
        kind = (type(item), item.player, item.targets)
        if not isinstance(item, Signal) and kind in last and (before := joined[last[kind]]).end_s >= item.start_s:
            joined[last[kind]] = replace(before, t=max(before.t, item.t), end_s=max(before.end_s, item.end_s))
        else:
            last[kind] = len(joined)
            joined.append(item)
    return joined
