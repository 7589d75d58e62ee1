"""At whom a player is looking."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from winkcam.vision.evidence import LONGEST_SIGNAL_S
from winkcam.vision.seating import Seat
from winkcam.vision.signals.base import Moment
from winkcam.vision.table_map import Bearing, TableMap
from winkcam.vision.thresholds import AimErrors

_YAW_GAIN = 1.1
_IRIS_GAIN = 1.0
_OPEN_ENOUGH = 0.5
_LEAD_IN_S = 0.15
_LISTED_WITHIN = 6.0
"""A target is listed unless the likeliest beats it by this much log-likelihood."""
_WILD_SIGMAS = 4.0
_EYES_REACH_DEG = 20.0
"""Nobody signals to someone this far back from where their head points."""


class Glance(NamedTuple):
    yaw_deg: float
    iris_deg: float

    @property
    def gaze_deg(self) -> float:
        return _YAW_GAIN * self.yaw_deg + _IRIS_GAIN * self.iris_deg


def glance_during(moments: Iterable[Moment], start_s: float, end_s: float) -> Glance | None:
    """Head and eyes from just before a signal to its end. Only an open eye shows its iris."""
    yaws, irises = [], []
    for reading, closure in moments:
        if start_s - _LEAD_IN_S <= reading.t_s <= end_s:
            yaws.append(reading.yaw_deg)
            eyes = ((closure.left, reading.left_iris_deg), (closure.right, reading.right_iris_deg))
            irises += [iris_deg for shut, iris_deg in eyes if shut < _OPEN_ENOUGH]
    if not yaws:
        return None
    return Glance(median(yaws), median(irises) if irises else math.nan)


class Aim:
    """One player in one camera."""

    def __init__(self, seat: Seat, camera: int, others: Sequence[int], table: TableMap, errors: AimErrors) -> None:
        self._others = tuple(others)
        self._bearings: dict[int, Bearing] = {}
        shown = {f.target: Glance(f.yaw_deg, f.iris_deg) for f in seat.facings if f.camera == camera}
        for other in others:
            if other in shown:
                self._bearings[other] = Bearing(shown[other].gaze_deg, errors.calibrated_error_deg)
            elif bearing := table.bearing(camera, seat.id, other):
                self._bearings[other] = Bearing(bearing.deg, math.hypot(bearing.error_deg, errors.error_deg))
        self._moments: deque[Moment] = deque()

    def feed(self, moment: Moment) -> None:
        self._moments.append(moment)
        while self._moments[0].t_s < moment.t_s - LONGEST_SIGNAL_S - 1:
            self._moments.popleft()

    def targets(self, start_s: float, end_s: float) -> tuple[int, ...]:
        """Whom a signal in that time may have been for, likeliest first. Empty where it could be anyone."""
        glance = glance_during(self._moments, start_s, end_s)
        if glance is None or not self._bearings:
            return ()
        gaze_deg, widen = glance.gaze_deg, 1.0
        if math.isnan(gaze_deg):
            gaze_deg, widen = glance.yaw_deg / 0.6, 2.0
        # Past the outermost player there is nobody else whom a look could mean.
        angles = [bearing.deg for bearing in self._bearings.values()]
        gaze_deg = min(max(gaze_deg, min(angles)), max(angles))
        costs = {
            seat: ((gaze_deg - deg) / (widen * error_deg)) ** 2 / 2 for seat, (deg, error_deg) in self._bearings.items()
        }
        likely = sorted(costs, key=costs.__getitem__)
        listed = [seat for seat in likely if costs[seat] <= costs[likely[0]] + _LISTED_WITHIN]
        return (*listed, *(seat for seat in self._others if seat not in costs))

    def behind(self, yaw_deg: float) -> tuple[int, ...]:
        """The players to whom a head turned this far cannot be signalling."""
        side = math.copysign(1, yaw_deg)
        return tuple(
            seat
            for seat, (deg, error_deg) in self._bearings.items()
            if side * deg + error_deg < abs(yaw_deg) - _EYES_REACH_DEG + 10
        )
