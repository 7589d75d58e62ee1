"""One player as one camera sees them: readings in, signals and watched time out."""

import math
from collections import deque
from statistics import fmean
from typing import NamedTuple

from winkcam.game.events import LONGEST_SIGNAL_S, Signal
from winkcam.vision.reading import FROZEN_CHANGE, Reading
from winkcam.vision.seating import Seat
from winkcam.vision.signals import GESTURE_DETECTORS
from winkcam.vision.signals.base import Gesture
from winkcam.vision.signals.closure import Closure, Sample
from winkcam.vision.signals.coverage import Coverage, Toward
from winkcam.vision.signals.freeze import FreezeTest
from winkcam.vision.signals.history import FaceHistory
from winkcam.vision.signals.wink import WinkDetector
from winkcam.vision.table.aim import Aim
from winkcam.vision.thresholds import Thresholds

_TURNED_AWAY_DEG = 30.0
"""A head turned this far is signalling to nobody on its other side, whatever becomes of its eyes."""
_LONGEST_TURN_S = 1.0
LOST_S = 0.3
"""Once the face has not been found for this long, whatever it was doing is judged as it stands."""
_CONVICTS_DOWN_TO = 0.8
"""Of the smallest face that counts as watched."""
_ONSET_S = 0.2
"""A signal that is first seen this close to a gap may have begun in it, or be mostly hidden by it."""


class _Frame(NamedTuple):
    t_s: float
    error_s: float
    clearness: float


class FaceWatcher:
    """`patience_s` is how far behind the clock its camera's readings may be."""

    def __init__(self, seat: Seat, aim: Aim, thresholds: Thresholds, patience_s: float, history: FaceHistory) -> None:
        self.patience_s = patience_s
        self.coverage = Coverage(seat.id, thresholds.sight.max_frame_gap_s)
        self.signals: list[Signal[int]] = []
        """Those that are decided and not yet taken."""
        self.taken: deque[Signal[int]] = deque(maxlen=8)
        self.closure: Closure | None = None
        self.last_readable_s: float | None = None
        self._seat, self.aim, self._limits = seat, aim, thresholds.sight
        self._history, self._freeze = history, FreezeTest(thresholds.sight.max_frame_gap_s)
        if seat.eyes:
            self._history.expect(seat.eyes)
        gesture_detector = GESTURE_DETECTORS.get(seat.signal)
        self._detector = gesture_detector(seat.gesture) if gesture_detector else WinkDetector(seat.eyes, thresholds)
        self._last_found: Reading | None = None
        self._now_s = -math.inf
        self._frames: deque[_Frame] = deque()
        self._is_flowing, self._may_be_cleared = False, seat.is_distinct

    def learn(self, reading: Reading) -> None:
        """Learn the face from a reading that is not judged."""
        if reading.found and reading.change > FROZEN_CHANGE:
            sample = self._history.learn(reading, self._limits.max_hidden)
            self.aim.learn(reading, sample.closure[1:])

    def feed(self, reading: Reading, error_s: float) -> None:
        """Judge a reading. One for a time that is already decided is left out, and that time stays a gap."""
        if reading.t_s < self._now_s:
            return
        self.wait_until(reading.t_s)
        is_repeat = reading.change <= FROZEN_CHANGE
        if (frozen_s := self._freeze.frozen_since_s(reading.t_s, reading.change)) is not None:
            self._cut_short(frozen_s)
            if is_repeat:
                self.closure = Closure(reading.t_s, math.nan, math.nan)
                return
        self._note_frame(reading, error_s)
        sample = self._history.learn(reading, self._limits.max_hidden)
        self.closure = sample.closure
        if reading.found:
            self._last_found = reading
            self.aim.feed(reading, sample.closure[1:])
            self.signals += () if is_repeat else map(self._as_signal, self._detector.feed(sample))
        toward = self._toward(sample)
        if toward != () and self._may_be_cleared:
            self.coverage.saw(reading.t_s, error_s, toward)
        if toward is None:
            self.last_readable_s = reading.t_s

    def wait_until(self, t_s: float) -> None:
        """Take it that no reading before `t_s` is still to come, and close whatever that cuts off."""
        self._now_s = max(self._now_s, t_s)
        if self._is_flowing and t_s - self._frames[-1].t_s > self._limits.max_frame_gap_s:
            self._is_flowing = False
            self._cut_short(min(self._frames[-1].t_s, self._freeze.live_s))
        if self._last_found and t_s - self._last_found.t_s > LOST_S:
            if abs(self._last_found.yaw_deg) < _TURNED_AWAY_DEG:
                self._cut_short(self._last_found.t_s)
            self.signals += map(self._as_signal, self._detector.close())

    @property
    def heard_until_s(self) -> float:
        """All frames from before this time have come, or been given up. It does not depend on what they show."""
        return self._earliest_s(self._now_s)

    @property
    def decided_until_s(self) -> float:
        """No signal that began before this time is still to be found."""
        suspect_s = self._freeze.suspect_since_s if self._is_flowing else math.inf
        return self._undecided_s(min(self._now_s, suspect_s))

    def quality(self, start_s: float, end_s: float) -> float:
        """Return how clearly this camera saw the face in that recent time, from 0 to 1."""
        return fmean([frame.clearness for frame in self._frames if start_s <= frame.t_s <= end_s] or [0.0])

    def _earliest_s(self, t_s: float) -> float:
        """Return the earliest time at which the frame dated `t_s` can have been taken."""
        return t_s - next((frame.error_s for frame in reversed(self._frames) if frame.t_s <= t_s), 0.0)

    def _before_s(self, t_s: float) -> float:
        """Return the earliest start of an event that is first visible at `t_s`: the frame before."""
        before_s = next((frame.t_s for frame in reversed(self._frames) if frame.t_s < t_s), t_s)
        return self._earliest_s(before_s)

    def _undecided_s(self, t_s: float) -> float:
        """Return the earliest start of any signal that the frames up to `t_s` leave undecided."""
        since_s = self._detector.undecided_since(math.nextafter(t_s, math.inf))
        return (
            self._before_s(since_s) if self._frames and since_s <= self._frames[-1].t_s else self._earliest_s(since_s)
        )

    def _cut_short(self, t_s: float) -> None:
        """Begin a gap shortly before `t_s`, since a signal that had only just begun may have been missed."""
        self.coverage.break_off(max(self._undecided_s(t_s), self._before_s(t_s - _ONSET_S)))

    def _toward(self, sample: Sample) -> Toward:
        reading, limits, last = sample.reading, self._limits, self._last_found
        if reading.face_px < limits.min_face_px or reading.brightness < limits.min_brightness:
            return ()
        if reading.found and abs(reading.yaw_deg) <= limits.max_yaw_deg and self._detector.can_see(sample):
            return None
        # The mesh loses a head that turns on into profile.
        if last and abs(last.yaw_deg) >= _TURNED_AWAY_DEG and reading.t_s - last.t_s < _LONGEST_TURN_S:
            return self.aim.behind(last)
        return ()

    def _note_frame(self, reading: Reading, error_s: float) -> None:
        self._is_flowing = True
        self._frames.append(_Frame(reading.t_s, error_s, reading.clearness))
        while self._frames[0].t_s < reading.t_s - 3 * LONGEST_SIGNAL_S - self.patience_s:
            self._frames.popleft()

    def _start_error_s(self, start_s: float, end_s: float) -> float:
        """Return how much earlier a signal may have begun. One that comes out of a gap may have begun in it."""
        earliest_s = min(self._before_s(start_s), self.coverage.unwatched_since(start_s - _ONSET_S, start_s))
        return round(start_s - max(earliest_s, self._earliest_s(start_s) + end_s - start_s - LONGEST_SIGNAL_S), 3)

    def _as_signal(self, gesture: Gesture) -> Signal[int]:
        too_small = self._last_found and self._last_found.face_px < _CONVICTS_DOWN_TO * self._limits.min_face_px
        start_s, end_s, confidence, eye = gesture.as_doubt() if too_small else gesture
        targets, sureness = self.aim.targets(start_s, end_s)
        seat, confidence = self._seat, round(confidence, 3)
        error_s = self._start_error_s(start_s, end_s)
        return Signal(end_s, seat.id, seat.signal, start_s, end_s, confidence, targets, eye, sureness, error_s)
