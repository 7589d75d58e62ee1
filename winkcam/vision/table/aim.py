"""At whom a player signals."""

import math
from collections import deque
from collections.abc import Iterable, Sequence

from winkcam.game.events import LONGEST_SIGNAL_S
from winkcam.vision.seating import Seat
from winkcam.vision.signals.closure import Sample
from winkcam.vision.table.gaze import GazeFit, Glance, glance_in
from winkcam.vision.table.table_map import Bearing, TableMap
from winkcam.vision.thresholds import AimErrors

_LEAD_IN_S = 0.25
_FIXATION_S, _FIXATION_DEG = 0.7, 5.0
_LOOKING_DOWN = 0.3
"""A closure that lasts is a look at the cards."""
_EYES_REACH_DEG = 18.0
"""Nobody signals to someone this far back from where their head points."""


def glance_during(moments: Iterable[Sample], start_s: float, end_s: float) -> Glance | None:
    """From just before a signal, when both eyes were still open, to its end."""
    return glance_in(moment for moment in moments if start_s - _LEAD_IN_S <= moment.t_s <= end_s)


class Aim:
    """One player in one camera."""

    def __init__(self, seat: Seat, camera: int, others: Sequence[int], table: TableMap, errors: AimErrors) -> None:
        self._others = tuple(others)
        self._bearings: dict[int, Bearing] = {}
        shown = {
            f.target: Glance(f.yaw_deg, f.iris_deg) for f in seat.facings if f.camera == camera and f.target in others
        }
        for other in others:
            if other in shown:
                self._bearings[other] = Bearing(shown[other].yaw_deg + shown[other].iris_deg, 0.0)
            elif bearing := table.bearing(camera, seat.id, other):
                self._bearings[other] = bearing
        self._fit = GazeFit(self._bearings, shown, errors)
        self._moments: deque[Sample] = deque()
        self._steady: list[Sample] = []
        self._learned_s = -math.inf

    def learn(self, moment: Sample) -> None:
        """While the head is at rest, note where it looks."""
        if moment.t_s <= self._learned_s or not self._bearings:
            return
        self._learned_s, steady = moment.t_s, self._steady
        if steady and abs(moment.reading.yaw_deg - steady[0].reading.yaw_deg) > _FIXATION_DEG:
            steady.clear()
        steady.append(moment)
        if moment.t_s - steady[0].t_s >= _FIXATION_S:
            looking_down = sum(min(each.closure[1:]) > _LOOKING_DOWN for each in steady) > len(steady) / 2
            if not looking_down and (glance := glance_in(steady)) and not math.isnan(glance.iris_deg):
                self._fit.learn(glance)
            steady.clear()

    def feed(self, moment: Sample) -> None:
        self.learn(moment)
        self._moments.append(moment)
        while self._moments[0].t_s < moment.t_s - LONGEST_SIGNAL_S - 1:
            self._moments.popleft()

    def targets(self, start_s: float, end_s: float) -> tuple[int, ...]:
        """Whom a signal in that time may have been for, likeliest first. Empty where it could be anyone."""
        glance = glance_during(self._moments, start_s, end_s)
        if glance is None or not self._bearings:
            return ()
        return (*self._fit.candidates(glance), *(seat for seat in self._others if seat not in self._bearings))

    def behind(self, yaw_deg: float) -> tuple[int, ...]:
        """The players to whom a head turned this far cannot be signalling."""
        side, reach_deg = math.copysign(1, yaw_deg), abs(yaw_deg) - _EYES_REACH_DEG
        return tuple(seat for seat, (deg, error_deg) in self._bearings.items() if side * deg + error_deg < reach_deg)
