"""Make-believe cameras, networks and a laptop, on one queue of events. They know the true time; winkcam does not.

A picture is just which camera took it, and when. Everything from a frame's arrival on is the product's own code.
"""

import heapq
import itertools
import math
import random
from functools import cache, partial
from statistics import fmean
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from tests.vision.readings import LOST, eyes, facing, film, round_table
from winkcam.capture import devices
from winkcam.capture.clock import Clock
from winkcam.capture.frame import Frame
from winkcam.capture.inbox import RemoteTime
from winkcam.capture.rig import LiveRig, TrackerStatus
from winkcam.capture.rig.live import RETRY_S
from winkcam.capture.rig.rig import TICK_S
from winkcam.capture.source import CameraError, Source, SourceKind
from winkcam.capture.stream import StreamClock
from winkcam.capture.webcam import WebcamClock
from winkcam.vision.faces.appearance import Appearance, Snapshot
from winkcam.vision.reading import FROZEN_CHANGE, Sighting

ACCUSED = round_table()[2].places[0]
SET_UP_S = 3.0
"""A stream runs this long before a game, and no link is throttled sooner: see the limits in docs/time.md."""
_BLINK_LEAD_S, _TURN_S = 0.03, 0.5
_BLURRED_FPS = 10
"""At this rate or less a frame is exposed for all of its time, as in a dim room."""


class Picture(NamedTuple):
    camera: int
    taken_s: float
    change: float
    is_someone_else: bool


class World:
    def __init__(self, story):
        self.story, self.rng = story, random.Random(f"world {story.seed}")
        self.now_s, self.rig = -SET_UP_S, None
        self._events, self._order = [], itertools.count()
        self._slept_s = self._wall_error_s = 0.0
        self._read_s = -math.inf
        self.sleeps = []
        self.leaps = 0
        """How often the laptop's clock has stopped, been set or started anew."""
        kinds = {"webcam": Webcam, "mjpeg": Mjpeg, "rtsp": Rtsp, "phone": Phone}
        self.cameras = [kinds[kind](self, number, fps) for number, (kind, fps) in enumerate(story.cameras)]
        self._faults = [fault for fault in story.faults if fault.camera is None]
        for fault in self._faults:
            self.at(fault.start_s, partial(self._befall, fault))

    def at(self, t_s, action):
        heapq.heappush(self._events, (t_s, next(self._order), action))

    def run_to(self, t_s):
        while self._events and self._events[0][0] <= max(t_s, self.now_s):
            due_s, _, action = heapq.heappop(self._events)
            self.now_s = max(self.now_s, due_s)
            action()
        self.now_s = max(self.now_s, t_s)

    def steady_s(self):
        return self.now_s - self._slept_s

    def fault(self, kind):
        return _holding(self._faults, kind, self.now_s)

    def start_winkcam(self):
        self.leaps += 1
        self.rig = SimulatedRig(self, Clock(self.steady_s, lambda: self.now_s + self._wall_error_s))
        self._tick(self.rig)
        return self.rig

    def read_frames(self):
        while self.rig and not self.fault("busy") and not (self.fault("slow") and self.now_s - self._read_s < 0.1):
            for camera in self.cameras:
                camera.draw_on_inbox()
            if not self.rig._backlog._next():
                return
            self.rig._read_next()
            self._read_s = self.now_s

    def _tick(self, rig):
        if rig is self.rig:
            rig._tick()
            self.read_frames()
            self.at(self.now_s + TICK_S, partial(self._tick, rig))

    def _befall(self, fault):
        length_s = fault.end_s - fault.start_s
        self.leaps += fault.kind in ("sleep", "wall clock")
        if fault.kind == "sleep":
            self.sleeps.append((self.now_s, self.now_s + length_s))
            self.now_s, self._slept_s = self.now_s + length_s, self._slept_s + length_s
        elif fault.kind == "wall clock":
            self._wall_error_s += length_s if fault.size < 0.5 else -length_s
        self.at(fault.end_s, self.read_frames)


def _holding(faults, kind, t_s):
    for fault in faults:
        if fault.kind == kind and fault.start_s <= t_s < fault.end_s:
            return fault
    return None


class SimulatedRig(LiveRig):
    """The live rig, with the world's events in place of its threads."""

    def __init__(self, world, clock):
        self._world = world
        super().__init__(lambda number, lens: StoryTracker(world, number), clock)

    def clock_reading(self):
        return self.now_s(), self._clock.jumped_s

    def _spawn(self, name, work):
        return SimpleNamespace(is_alive=lambda: False, join=lambda timeout_s=None: None)

    def _changed(self, added, removed):
        super()._changed(added, removed)
        for slot in added:
            for camera in self._world.cameras:
                camera.offer(self, slot)


class StoryTracker:
    """Reads the story where the real one reads pixels. Like the real one, it loses a face while its camera moves.

    Whether a face is the player's is left to the real `Appearance`, which is given a made-up look of each person.
    """

    status = TrackerStatus()

    def __init__(self, world, number):
        self._world, self._number, self._last = world, number, None
        self._appearance = Appearance()

    def read(self, frame):
        world, picture = self._world, frame.planes
        if world.fault("tracker bug"):
            raise RuntimeError("a bug in the tracker")
        last, self._last = self._last or picture, picture
        is_cut = picture.is_someone_else != last.is_someone_else
        is_player = self._appearance.is_same(frame.t_s, partial(_look, picture.is_someone_else), is_cut)
        camera = world.cameras[picture.camera]
        if camera.fault("moved", picture.taken_s) or not is_player:
            reading = _reading(self._number, None)
        else:
            moments_s = [picture.taken_s - n * camera.exposure_s / 10 for n in range(10 if camera.exposure_s else 1)]
            poses = [self._pose(picture, t_s) for t_s in moments_s]
            reading = _reading(self._number, tuple(map(fmean, zip(*poses, strict=True))))
        change = 0.0 if picture is not last and picture == last else picture.change
        return [Sighting(reading._replace(t_s=frame.t_s, change=change), None)]

    def hold(self, places, eyes_only=False):
        pass

    def _pose(self, picture, t_s):
        """How shut the left and the right eye are, and where the face is turned."""
        story = self._world.story
        if picture.camera not in story.showing or picture.is_someone_else:
            winks = any(act.kind == "wink" for act in story.acts)
            return not winks and t_s % 1.5 < 0.3, 0, 0
        for kind, start_s, end_s in story.acts:
            if start_s <= t_s < end_s:
                return 1, kind == "blink" and t_s >= start_s + _BLINK_LEAD_S, 45 * (kind == "wink aside")
            if kind == "wink aside" and start_s - _TURN_S <= t_s < end_s + _TURN_S / 2:
                return 0, 0, 45
        return 0, 0, 0


@cache
def _reading(camera, pose):
    measures = eyes(*pose[:2]) | facing(pose[2]) if pose else LOST
    return film(seconds=1, fps=1, place=ACCUSED, **measures)[0]._replace(camera=camera)


def _look(person):
    return Snapshot(np.zeros((4, 3), np.float32), np.float32([0.92, 0.39] if person else [0, 1]))


@cache
def _scene(is_turned):
    return random.Random(is_turned).randbytes(256).hex()


def scene_of(frame):
    """A shared camera that shows someone else has been turned."""
    return _scene(frame.planes.is_someone_else)


class SimulatedCamera:
    """Takes frames at a steady rate, and sends them down a link that keeps their order."""

    latency_s = (0.03, 0.3)

    def __init__(self, world, number, fps):
        self.world, self.number, self._step_s, self.rng = world, number, 1 / fps, world.rng
        self.exposure_s = 1 / fps if fps <= _BLURRED_FPS else 0
        self._faults = [fault for fault in world.story.faults if fault.camera == number]
        self._latency_s, self._clock_s = self.rng.uniform(*self.latency_s), self.rng.uniform(0, 1e4)
        self.source, self._rig, self._slot, self._connection = self.address(), None, None, None
        for fault in self._faults:
            if fault.kind in ("reconnect", "swap"):
                world.at(fault.start_s, partial(self._hang_up, RuntimeError("the driver failed"), fault.end_s))

    def fault(self, kind, t_s):
        return _holding(self._faults, kind, t_s)

    def clock_steps(self, t_s):
        """By how much its own clock has been set so far."""
        steps = (fault for fault in self._faults if fault.kind == "camera clock" and fault.start_s <= t_s)
        return sum((fault.end_s - fault.start_s) * (1 if fault.size < 0.5 else -1) for fault in steps)

    def offer(self, rig, slot):
        if slot.source == self.source:
            self._attach(rig, slot)

    def draw_on_inbox(self):
        pass

    def _attach(self, rig, slot):
        """Frames that are nobody's concern are not worth the time to simulate."""
        if rig._cameras.index(slot) in self.world.story.showing:
            self._rig, self._slot, self._opened_s = rig, slot, self.world.now_s
            self.open()
            self._connect(rig)

    def open(self):
        pass

    def _connect(self, rig):
        now_s = self.world.now_s
        if rig is not self.world.rig:
            return
        self._connection, self._shown_s = object(), now_s
        self._connected_s = self._arrived_s = now_s
        self._behind_s, self._lags = 0.0, [f for f in self._faults if f.kind == "lag" and f.start_s > now_s + 1]
        self.connected()
        self._send(self._connection, now_s + self.rng.random() * self._step_s)

    def _hang_up(self, error, until_s):
        if self._connection and self._rig is self.world.rig:
            self._connection = None
            self._rig._note_fault(self._slot, error)
            self.world.at(until_s, partial(self._connect, self._rig))

    def _send(self, connection, taken_s):
        while self._is_lost(taken_s):
            taken_s += self._step_s
        due_s = self.sent_s(taken_s) + self._latency_s + self._behind_s + self.rng.random() * 0.02
        due_s = max(due_s, self._arrived_s + 0.001)
        if self._faults:
            due_s = self._held_up(due_s)
        self.world.at(due_s, partial(self._arrive, connection, taken_s))

    def _is_lost(self, taken_s):
        if not self._faults:
            return False
        flicker = self.fault("flicker", taken_s)
        return self.fault("loss", taken_s) or (flicker and self.rng.random() < 0.7 * flicker.size)

    def _held_up(self, due_s):
        if (throttle := self.fault("throttle", due_s)) and due_s > self._opened_s + SET_UP_S:
            due_s = max(due_s, self._arrived_s + self._step_s / (0.3 + 0.6 * throttle.size))
        for lag in [lag for lag in self._lags if lag.start_s <= due_s]:  # It stays behind until it connects again.
            self._lags.remove(lag)
            self._behind_s += lag.end_s - lag.start_s
            due_s += lag.end_s - lag.start_s
        while burst := self.fault("burst", due_s):
            due_s = burst.end_s
        return due_s

    def sent_s(self, taken_s):
        return taken_s

    def _arrive(self, connection, taken_s):
        if connection is not self._connection or self._rig is not self.world.rig:
            return
        self._arrived_s = self.world.now_s
        still = self.fault("encoded still", taken_s)
        if not (still or self.fault("freeze", taken_s)):
            self._shown_s = taken_s
        # An encoder at a constant bit rate goes on refining a picture that stands still.
        change = FROZEN_CHANGE * self.rng.random() if still else 1.0
        frame = Frame(0.0, Picture(self.number, self._shown_s, change, bool(self.fault("someone else", self._shown_s))))
        try:
            for _ in range(2 if self.fault("duplicates", taken_s) and self.repeats else 1):
                self.receive(frame, taken_s)
        except CameraError as error:
            self._hang_up(error, self.world.now_s + RETRY_S)
            return
        self.world.read_frames()
        self._send(connection, taken_s + self._step_s)

    repeats = True

    def _take_in(self, frame, timing):
        if timing:
            self._rig._take_in(self._slot, frame.dated(*timing))


class Webcam(SimulatedCamera):
    """All are of one make. After a "swap" the system lists them the other way round."""

    latency_s = (0.03, 0.1)

    def address(self):
        self._is_stamped = self.rng.random() < 0.5
        return Source(SourceKind.WEBCAM, f"usb-{self.number}", "Desk Cam")

    def connected(self):
        self._clock, cameras = WebcamClock(), [each for each in self.world.cameras if isinstance(each, Webcam)]
        is_swapped = any(f.kind == "swap" and f.start_s <= self.world.now_s for f in self._faults)
        listed = cameras[::-1] if is_swapped else cameras
        webcams = [devices.Webcam(number, each.source, "") for number, each in enumerate(listed)]
        if is_swapped:
            self.number = listed[devices.find_webcam(self.source, webcams).number].number

    def receive(self, frame, taken_s):
        """A driver with stamps holds four frames while nobody reads; one without, only its newest."""
        world, waited_s = self.world, self.world.now_s - taken_s - self._latency_s
        if any(start_s <= taken_s < end_s for start_s, end_s in world.sleeps):
            return
        self._waiting = self._waiting + 1 if waited_s > 0.03 else 0
        if self._waiting <= (4 if self._is_stamped else 0):
            driver_s = taken_s - sum(end_s - start_s for start_s, end_s in world.sleeps if start_s < taken_s)
            self._take_in(frame, self._clock.date(driver_s if self._is_stamped else None, *self._rig.clock_reading()))

    _waiting = 0


class Rtsp(SimulatedCamera):
    scheme = "rtsp"

    def address(self, host="phone"):
        return Source.of_stream(f"{self.scheme}://{host}{self.number}.invalid:{8080 + self.number}/video")

    def open(self):
        self._clock = StreamClock(self.source)

    def connected(self):
        self._clock.connect()

    def receive(self, frame, taken_s):
        camera_s = self._clock_s + 0.9999 * taken_s + self.clock_steps(taken_s)
        self._take_in(frame, self._clock.date(camera_s, *self._rig.clock_reading()))


class Mjpeg(Rtsp):
    scheme, repeats = "http", False

    def receive(self, frame, taken_s):
        self._take_in(frame, self._clock.date(None, *self._rig.clock_reading()))


class Phone(SimulatedCamera):
    """It posts ten times a second, and matches the clocks every second and whenever its own has been set."""

    latency_s = (0.01, 0.1)

    def address(self):
        return Source.of_phone(f"seat{self.number}", "A phone")

    def open(self):
        self._inbox, self._matches = self._rig.inbox(self.source), []
        self._match(self._rig)

    def connected(self):
        pass

    def sent_s(self, taken_s):
        return math.ceil(taken_s * 10) / 10

    def _match(self, rig):
        now_s = self.world.now_s
        if rig is self.world.rig:
            if not (self._matches and self.fault("burst", now_s)):
                error_s = self.rng.uniform(0.01, 0.5 if self.fault("vague match", now_s) else 0.05)
                offset_s = rig.now_s() - self._own_s(now_s) + self.rng.uniform(-error_s, error_s)
                self._matches.append((now_s, (offset_s, error_s, rig.now_s())))
            self.world.at(now_s + 1, partial(self._match, rig))

    def _own_s(self, t_s):
        return self._clock_s + t_s + self.clock_steps(t_s)

    def receive(self, frame, taken_s):
        matched_s, match = next(each for each in reversed(self._matches) if each[0] <= taken_s)
        if self.clock_steps(matched_s) == self.clock_steps(taken_s):
            self._inbox.push(RemoteTime(self._own_s(taken_s), *match), lambda: frame)

    def draw_on_inbox(self):
        rig = self._rig
        while rig is self.world.rig and self._inbox._waiting and rig._backlog.has_room(self._slot, 0):
            if frame := self._inbox.take():
                rig._take_in(self._slot, frame)
