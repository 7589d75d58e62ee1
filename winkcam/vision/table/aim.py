"""Follows one face's gaze, and says at whom a signal was aimed."""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from winkcam.capture.layout import Layout
from winkcam.game.events import LONGEST_SIGNAL_S
from winkcam.vision.reading import Reading
from winkcam.vision.seating import Facing, Seat
from winkcam.vision.table.gaze import PROFILE_DEG, GazeModel, GazeSample, Glance, Targets, glance_in, usual_iris_deg
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import AimErrors

_HYPOTHESES = 2048
# Before a webcam the players lie closer together and more is unknown, so it takes more to find the fit.
_WEBCAM_HYPOTHESES = 8192
# With these odds against the likeliest player, another is listed among a signal's targets.
_LISTED_ODDS = 0.04
# With these, a turned head may be looking at them. In some frame of a signal its target has far better odds.
_LOOKED_AT_ODDS = 0.2
# The highest confidence in a target whose bearing is only a guess. It is too low to convict.
_GUESS_CONFIDENCE = 0.7
# While someone may have sat down between two others, a sure glance lies this close to the introduced look. At a table
# of eight the place between two is 9° from each.
_CLOSE_FIT_DEG = 6.0
# A signal's glance is measured from this long before it. Earlier readings may be stale, since the mesh rests.
_LEAD_IN_S = 0.1
# And until this long after it, when both eyes are open again.
_TRAIL_S = 0.2
# Samples are kept until a signal in them has surely been judged.
_KEPT_S = 2 * LONGEST_SIGNAL_S
# A head that stays put for this long is looking at something.
_FIXATION_S = 0.5
# It stays put while it turns less than this.
_FIXATION_DEG = 5.0
# A lasting closure of both eyes beyond this is a look at the cards.
_LOOKING_DOWN = 0.3
# Where a turned head looks is worked out this often.
_BEHIND_EVERY_S = 0.09
# It goes by the frames of this recent time, back to any turn of `_TURN_DEG`.
_BEHIND_FROM_S = 0.3
_TURN_DEG = 15.0

# How far a face lies before the axis that the head turns on, in its own heights.
_NECK_FACES = 0.3
# A neck that crosses this much of the picture within `_JUMP_S` may be a phone that was pushed. Leaning is slower.
_JUMP_FACES = 0.25
_JUMP_S = 0.4
# A jump this far is a phone in the hand.
_PICKED_UP_FACES = 1.2
# So is a face that grows or shrinks by this factor.
_PICKED_UP_ZOOM = 1.6
# A pushed phone may have turned by this share more or less than its picture shows.
_UNKNOWN_SHARE = 0.3
# A phone that was picked up may point this far from where it did.
_PICKED_UP_DEG = 25.0
# After that, targets are named again once the phone's direction is known this well.
_SURE_AGAIN_DEG = 10.0
# Or else after this long.
_SURE_AGAIN_S = 30.0
# The background of a phone that is put back is recognised within this time, or not at all.
_VOUCHED_WITHIN_S = 2.5
# Enough for a move in every `_JUMP_S` of the time that is learned from before it is judged.
_MAX_STANCES = 24


def facing_during(
    samples: Iterable[GazeSample], start_s: float, end_s: float, camera: int, target: int
) -> Facing | None:
    """Return how a player faced `target` in a signal that they were asked for.

    Near profile the iris is often hidden or misread, and the head alone must do. Otherwise no iris gives None.
    """
    glance = _glance_during(samples, start_s, end_s)
    if glance is None or (math.isnan(glance.iris_deg) and abs(glance.yaw_deg) <= PROFILE_DEG):
        return None
    iris_deg = usual_iris_deg(glance.yaw_deg) if math.isnan(glance.iris_deg) else glance.iris_deg
    return Facing(camera, target, round(glance.yaw_deg, 1), round(iris_deg, 1), round(glance.x, 3))


def _glance_during(samples: Iterable[GazeSample], start_s: float, end_s: float) -> Glance | None:
    return glance_in(sample for sample in samples if start_s - _LEAD_IN_S <= sample.t_s <= end_s + _TRAIL_S)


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
    """Follows the gaze of one player in one camera.

    `closures` are the left and the right eye's, from 0 (open) to 1, and NaN for an unseen one. A stretch of readings
    may be given to `learn` first, and then again to `feed`. Apart from that, no answer depends on later readings.
    """

    def __init__(self, seat: Seat, camera: int, others: Sequence[int], table: TableMap, errors: AimErrors) -> None:
        self.has_anyone_moved = False
        """Whether a player may have gone to another place. Looks at them would draw a neighbour's bearing along."""
        self.needs_look = False
        """Whether the phone has been picked up and put down, and nothing vouches for where it points."""
        self._place = place = next(place for place in seat.places if place.camera == camera)
        self._seat_id, self._others, self._table, self._errors = seat.id, tuple(others), table, errors
        self._lens = table.lens_of[camera]
        self._shown = shown = {
            facing.target: Glance(facing.yaw_deg, facing.iris_deg, place.x if facing.x is None else facing.x)
            for facing in seat.facings
            if facing.camera == camera and facing.target in others
        }
        self._is_phone = self._lens.layout == Layout.SELFIE
        in_view = set() if self._is_phone else table.before_shared_cameras
        self._placed = shown.keys() | in_view
        # A webcam's picture is no measure of angles without its field of view.
        self._measured = self._placed if self._lens.wraps or self._lens.fov_deg else set(shown)
        self._samples: deque[GazeSample] = deque()
        self._fixation: list[GazeSample] = []
        self._lowered_frames = 0
        self._learned_s = -math.inf
        self._behind: tuple[float, tuple[int, ...]] = (-math.inf, ())
        self._necks: deque[_Neck] = deque()
        self._faced_from_x = fmean([_neck_x(each.x, place.size, each.yaw_deg) for each in shown.values()] or [place.x])
        self._before_move: tuple[_Neck, _Stance] | None = None
        self._by_background: dict[float, _Stance] = {}

    def learn(self, reading: Reading, closures: Sequence[float]) -> None:
        """Follow the camera's moves and, while the head is at rest, note where it looks."""
        self._learn(reading, closures, GazeSample.of(reading, closures))

    def feed(self, reading: Reading, closures: Sequence[float]) -> None:
        """Learn from a reading, and keep it for `targets` and `behind`."""
        self._samples.append(sample := GazeSample.of(reading, closures))
        self._learn(reading, closures, sample)
        while self._samples[0].t_s < reading.t_s - _KEPT_S:
            self._samples.popleft()

    def targets(self, start_s: float, end_s: float) -> Targets:
        """Return the players for whom a signal in that recent time may have been."""
        return self._targets_of(_glance_during(self._samples, start_s, end_s), end_s, _LISTED_ODDS)

    def behind(self, reading: Reading) -> tuple[int, ...]:
        """Return the players at whom this one is not looking, and so cannot be signalling."""
        if reading.t_s >= self._behind[0] + _BEHIND_EVERY_S:
            recent = itertools.takewhile(
                lambda sample: (
                    sample.t_s > reading.t_s - _BEHIND_FROM_S and abs(sample.yaw_deg - reading.yaw_deg) < _TURN_DEG
                ),
                reversed(self._samples),
            )
            listed = self._targets_of(glance_in(recent), reading.t_s, _LOOKED_AT_ODDS).seats or self._others
            self._behind = (reading.t_s, tuple(sorted(other for other in self._others if other not in listed)))
        return self._behind[1]

    def is_steady(self, t_s: float) -> bool:
        """Whether it is known which way the camera points, as it is not for a while after a phone is picked up."""
        stance = self._stance_at(t_s)
        if t_s < stance.since_s:  # Its own stance has been forgotten.
            return False
        if not stance.picked_up or t_s > stance.rests_from_s + _SURE_AGAIN_S:
            return True
        return t_s > stance.rests_from_s and stance.model.turn_spread_deg <= _SURE_AGAIN_DEG

    @cached_property
    def _stances(self) -> deque[_Stance]:
        # Made with the first reading, on that camera's thread, as it takes a few milliseconds.
        rng = np.random.default_rng(0)  # The same readings always give the same evidence.
        count = _WEBCAM_HYPOTHESES if self._lens.layout == Layout.FLAT else _HYPOTHESES
        lines = self._table.sightlines(self._place.camera, self._seat_id, self._shown.keys(), count, rng)
        return deque([_Stance(-math.inf, GazeModel(lines, self._shown, self._errors, rng))], maxlen=_MAX_STANCES)

    def _learn(self, reading: Reading, closures: Sequence[float], sample: GazeSample) -> None:
        if reading.t_s <= self._learned_s or not self._stances[-1].model.seats:
            return
        self._learned_s, fixation = reading.t_s, self._fixation
        # Near profile the mesh's place and size jump by themselves.
        is_moving = self._is_phone and abs(reading.yaw_deg) <= PROFILE_DEG and self._follow_phone(_Neck.of(reading))
        if self._before_move is None and not math.isnan(reading.background):
            self._follow_background(reading)
        stance, is_in_hand = self._stances[-1], reading.size > _PICKED_UP_ZOOM * self._place.size
        if stance.picked_up and not is_in_hand and reading.t_s > stance.rests_from_s + _VOUCHED_WITHIN_S:
            self.needs_look |= not self.is_steady(reading.t_s)
        if is_moving or not fixation or abs(reading.yaw_deg - fixation[0].yaw_deg) > _FIXATION_DEG:
            fixation.clear()
            self._lowered_frames = 0
        fixation.append(sample)
        self._lowered_frames += min(closures) > _LOOKING_DOWN
        if reading.t_s - fixation[0].t_s >= _FIXATION_S:
            glance = glance_in(fixation) if self._lowered_frames <= len(fixation) / 2 else None
            if glance and not math.isnan(glance.iris_deg) and not self.has_anyone_moved:
                self._stances[-1].model.learn(glance)
            fixation.clear()

    def _targets_of(self, glance: Glance | None, t_s: float, min_odds: float) -> Targets:
        """Return the model's targets and every unplaced player. One whose bearing is a guess is never sure."""
        model = self._stance_at(t_s).model
        if glance is None or not model.seats or not self.is_steady(t_s):
            return Targets()
        seats, confidence = model.targets(glance, min_odds, has_anyone_moved=self.has_anyone_moved)
        unplaced = (other for other in self._others if other not in self._placed and other not in seats)
        if seats[0] not in self._measured or (self.has_anyone_moved and not self._fits_closely(glance, seats[0])):
            confidence *= _GUESS_CONFIDENCE
        return Targets((*seats, *unplaced), round(confidence, 3))

    def _fits_closely(self, glance: Glance, seat_id: int) -> bool:
        """Whether the glance is like the introduced look at that seat. Fixations may have drawn the model's along."""
        shown = self._shown.get(seat_id)
        miss_deg = glance.yaw_deg + glance.iris_deg - shown.yaw_deg - shown.iris_deg if shown else math.inf
        return abs(miss_deg) <= _CLOSE_FIT_DEG

    def _stance_at(self, t_s: float) -> _Stance:
        return next((stance for stance in reversed(self._stances) if stance.since_s <= t_s), self._stances[0])

    def _follow_background(self, reading: Reading) -> None:
        """Go back to what was known before this background, since the phone stands as it did then."""
        known = self._by_background.setdefault(reading.background, self._stances[-1])
        if known.model is not self._stances[-1].model:
            self._stances.append(known._replace(since_s=reading.t_s))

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
