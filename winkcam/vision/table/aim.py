"""At whom a player signals: one face's readings in, `Targets` out."""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from winkcam.capture.layout import Layout
from winkcam.game.events import LONGEST_SIGNAL_S
from winkcam.vision.reading import Reading
from winkcam.vision.seating import Facing, Seat
from winkcam.vision.table.gaze import GazeModel, GazeSample, Glance, Targets, glance_in
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import AimErrors

_HYPOTHESES, _WEBCAM_HYPOTHESES = 2048, 8192
"""Before a webcam the players lie closer together and more is unknown, so it takes more to find the fit."""
_LEAD_IN_S = 0.25
"""A signal's glance is taken from this long before it, when both eyes were still open."""
_KEPT_S = LONGEST_SIGNAL_S + 3.0
"""Looks are kept until a signal in them has surely been judged."""
_FIXATION_S, _FIXATION_DEG = 0.7, 5.0
"""A head that stays this long within this angle is looking at something."""
_LOOKING_DOWN = 0.3
"""A closure of both eyes that lasts is a look at the cards."""
_EYES_REACH_DEG = 18.0
"""Nobody signals to someone this far back from where they look or, with no iris in sight, where their head points."""
_IRIS_LOOKS, _IRIS_HOLDS_S = 5, 0.5
"""Where someone looks is the median of so many frames, and is taken to hold through a blink."""

_NECK_FACES = 0.3
"""How far a face lies before the axis that the head turns on, in its own heights."""
_NECK_YAW_DEG = 55.0
"""On a head turned further, the mesh's place and size jump by themselves."""
_JUMP_S, _JUMP_FACES = 0.4, 0.25
"""A neck that crosses this much of the picture so quickly may be a phone that was pushed. Leaning is slower."""
_PICKED_UP_FACES, _PICKED_UP_ZOOM = 1.2, 1.6
"""A jump this long, or such a change of size, is a phone in the hand."""
_UNKNOWN_SHARE, _PICKED_UP_DEG = 0.3, 25.0
"""How far the aim may have moved beyond what the picture shows: as a share of a push, and after a pick-up."""
_SURE_AGAIN_DEG, _SURE_AGAIN_S = 7.0, 30.0
"""After a pick-up, time is watched once the aim is known this well. After so long, wide lists of targets must do."""
_MOST_STANCES = 24
"""Enough for the minute that is read ahead in a file."""


def facing_during(looks: Iterable[GazeSample], start_s: float, end_s: float, camera: int, target: int) -> Facing | None:
    """How a player faced `target` in a signal that they were asked for. None if no eye showed its iris."""
    glance = _glance_during(looks, start_s, end_s)
    if glance is None or math.isnan(glance.iris_deg):
        return None
    return Facing(camera, target, round(glance.yaw_deg, 1), round(glance.iris_deg, 1), round(glance.x, 3))


def _glance_during(looks: Iterable[GazeSample], start_s: float, end_s: float) -> Glance | None:
    return glance_in(look for look in looks if start_s - _LEAD_IN_S <= look.t_s <= end_s)


def _neck_x(x: float, size: float, yaw_deg: float) -> float:
    return x - _NECK_FACES * size * math.sin(math.radians(yaw_deg))


class _Neck(NamedTuple):
    """Where the head's axis is in the picture, which a turn of the head leaves alone."""

    t_s: float
    x: float
    y: float
    size: float

    @classmethod
    def of(cls, reading: Reading) -> "_Neck":
        return cls(reading.t_s, _neck_x(reading.x, reading.size, reading.yaw_deg), reading.y, reading.size)

    def faces_from(self, other: "_Neck") -> float:
        return math.hypot(self.x - other.x, self.y - other.y) / other.size

    def is_far_from(self, other: "_Neck") -> bool:
        zoom = max(self.size / other.size, other.size / self.size)
        return self.faces_from(other) > _PICKED_UP_FACES or zoom > _PICKED_UP_ZOOM


class _Stance(NamedTuple):
    """A time in which the camera stood still, and what is known of the player's gaze in it."""

    since_s: float
    model: GazeModel
    picked_up: bool = False
    rests_from_s: float = -math.inf


class Aim:
    """One player in one camera.

    `closures` are the left and the right eye's, from 0 (open) to 1, and NaN for an unseen one. A stretch of readings
    may be given to `learn` first, and then again to `feed`.
    """

    def __init__(self, seat: Seat, camera: int, others: Sequence[int], table: TableMap, errors: AimErrors) -> None:
        self._place = place = next(place for place in seat.places if place.camera == camera)
        self._seat_id, self._others, self._table, self._errors = seat.id, tuple(others), table, errors
        self._lens = table.lenses[camera]
        self._shown = shown = {
            facing.target: Glance(facing.yaw_deg, facing.iris_deg, place.x if facing.x is None else facing.x)
            for facing in seat.facings
            if facing.camera == camera and facing.target in others
        }
        self._looks: deque[GazeSample] = deque()
        self._fixation: list[GazeSample] = []
        self._lowered = 0
        """The frames of the fixation in which both lids were low."""
        self._learned_s = -math.inf
        self._necks: deque[_Neck] = deque()
        self._faced_from_x = fmean([_neck_x(each.x, place.size, each.yaw_deg) for each in shown.values()] or [place.x])
        self._before_move: tuple[_Neck, _Stance] | None = None

    def learn(self, reading: Reading, closures: Sequence[float]) -> None:
        """Follow the camera's moves and, while the head is at rest, note where it looks."""
        if reading.t_s <= self._learned_s or not self._stances[-1].model.seats:
            return
        self._learned_s, fixation = reading.t_s, self._fixation
        shows_neck = self._lens.layout == Layout.SELFIE and abs(reading.yaw_deg) <= _NECK_YAW_DEG
        is_moving = shows_neck and self._follow_phone(_Neck.of(reading))
        if is_moving or not fixation or abs(reading.yaw_deg - fixation[0].yaw_deg) > _FIXATION_DEG:
            fixation.clear()
            self._lowered = 0
        fixation.append(GazeSample.of(reading, closures))
        self._lowered += min(closures) > _LOOKING_DOWN
        if reading.t_s - fixation[0].t_s >= _FIXATION_S:
            glance = glance_in(fixation) if self._lowered <= len(fixation) / 2 else None
            if glance and not math.isnan(glance.iris_deg):
                self._stances[-1].model.learn(glance)
            fixation.clear()

    def feed(self, reading: Reading, closures: Sequence[float]) -> None:
        self.learn(reading, closures)
        self._looks.append(GazeSample.of(reading, closures))
        while self._looks[0].t_s < reading.t_s - _KEPT_S:
            self._looks.popleft()

    def targets(self, start_s: float, end_s: float) -> Targets:
        """Whom a signal in that recent time may have been for.

        A player who is out of view is never ruled out, nor is one whom a phone's owner was not introduced to.
        """
        glance, model = _glance_during(self._looks, start_s, end_s), self._stance_at(end_s).model
        if glance is None or not model.seats or not self.is_steady(end_s):
            return Targets()
        seats, confidence = model.targets(glance)
        placed = self._shown if self._lens.layout == Layout.SELFIE else model.seats
        unplaced = (other for other in self._others if other not in placed and other not in seats)
        return Targets((*seats, *unplaced), round(confidence, 3))

    def behind(self, reading: Reading) -> tuple[int, ...]:
        """The players to whom this one cannot be signalling in the newest reading, whose head is turned far."""
        model = self._stance_at(reading.t_s).model
        side, near_eye = math.copysign(1, reading.yaw_deg), int(reading.yaw_deg > 0)
        recent = itertools.takewhile(lambda look: look.t_s >= reading.t_s - _IRIS_HOLDS_S, reversed(self._looks))
        gazes = [look.yaw_deg + look.iris_deg[near_eye] for look in recent if not math.isnan(look.iris_deg[near_eye])]
        bearings = sorted(zip(model.seats, model.bearings_deg(reading.x), strict=True))
        at_most_deg = {seat: side * deg + 2 * spread_deg for seat, (deg, spread_deg) in bearings}
        # Near profile the gaze is read worst, so one that seems to pass the outermost player may be on them.
        gaze_deg = min(side * median(gazes[:_IRIS_LOOKS] or [reading.yaw_deg]), max(at_most_deg.values(), default=0.0))
        # So may one whose head is no further round than when it faced someone, whatever the iris read then.
        faced = {
            seat for seat, shown in self._shown.items() if side * (reading.yaw_deg - shown.yaw_deg) < _FIXATION_DEG
        }
        reach_deg = gaze_deg - _EYES_REACH_DEG
        return tuple(seat for seat, deg in at_most_deg.items() if deg < reach_deg and seat not in faced)

    def is_steady(self, t_s: float) -> bool:
        """False from when a phone is picked up until it is known again which way it points."""
        stance = self._stance_at(t_s)
        if t_s < stance.since_s:  # Its own stance has been forgotten.
            return False
        if not stance.picked_up or t_s > stance.rests_from_s + _SURE_AGAIN_S:
            return True
        return t_s > stance.rests_from_s and stance.model.turn_spread_deg <= _SURE_AGAIN_DEG

    @cached_property
    def _stances(self) -> deque[_Stance]:
        """Made with the first reading, as it takes some milliseconds."""
        chance = np.random.default_rng(0)  # The same readings always give the same evidence.
        count = _WEBCAM_HYPOTHESES if self._lens.layout == Layout.FLAT else _HYPOTHESES
        lines = self._table.sightlines(self._place.camera, self._seat_id, self._shown.keys(), count, chance)
        model = GazeModel(lines, self._shown, self._errors, chance)
        return deque([_Stance(-math.inf, model)], maxlen=_MOST_STANCES)

    def _stance_at(self, t_s: float) -> _Stance:
        return next((stance for stance in reversed(self._stances) if stance.since_s <= t_s), self._stances[0])

    def _follow_phone(self, neck: _Neck) -> bool:
        """Whether the face is jumping across the picture. Each jump begins a stance, which it shapes until it ends."""
        necks = self._necks
        if not necks:  # The phone may have been moved since the introductions.
            necks.append(neck._replace(t_s=-math.inf, x=self._faced_from_x))
        necks.append(neck)
        while necks[1].t_s <= neck.t_s - _JUMP_S:
            necks.popleft()
        # A face that was lost is compared with where it last was, however long ago.
        if neck.faces_from(necks[0]) < _JUMP_FACES and not neck.is_far_from(necks[0]):
            self._before_move = None
            return False
        if self._before_move is None:
            self._before_move = (necks[0], self._stances[-1])
            self._stances.append(self._stances[-1]._replace(since_s=neck.t_s))
        start, before = self._before_move
        stance = self._stances[-1]
        was_lifted = stance.picked_up and stance.rests_from_s >= stance.since_s
        if was_lifted or neck.is_far_from(start):
            model = before.model.after_a_move(0.0, _PICKED_UP_DEG)
            self._stances[-1] = _Stance(stance.since_s, model, picked_up=True, rests_from_s=neck.t_s + _JUMP_S)
        else:
            shift_deg = self._lens.azimuth_deg(neck.x) - self._lens.azimuth_deg(start.x)
            model = before.model.after_a_move(shift_deg, _UNKNOWN_SHARE * abs(shift_deg))
            self._stances[-1] = stance._replace(model=model)
        return True
