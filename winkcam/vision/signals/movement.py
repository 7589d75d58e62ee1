"""The signals other than the wink: finds a face's movements, and weighs each against the player's own signal.

People raise their brows, purse their lips, nod and blink twice as they talk. What marks a signal is that it has the
size and length of the player's own, and that the rest of the face keeps still.
"""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from winkcam.game.events import LASTING_DOUBT, LONGEST_SIGNAL_S, SURE
from winkcam.vision.seating import GestureProfile, GestureShape
from winkcam.vision.signals.base import Gesture, SignalDetector
from winkcam.vision.signals.closure import Sample

_LEAD_IN_S = 1.0
"""Talk within this time before a movement counts against it, since people pause for less within a sentence."""
_LIPS_EVERY_S = 0.1
"""The lips' speed is taken in such steps, so that the frame rate does not change it."""
_TALKING_SPEED = 0.15
"""Lips that move faster than this are talking."""
_SIZES = (0.7, 1.6)
"""A sure signal lies between these multiples of the player's usual size."""
_LENGTHS = (0.65, 1.6)
"""And between these of their usual length."""
_RESEMBLING_SIZE = 0.5
"""Of the usual size. In a game people signal more discreetly than when asked to, so from here on a doubt lasts."""
_RESEMBLING_LENGTHS = (0.3, 3.0)
"""Wide, since a signal that is held or cut short is still a signal."""
_LIPS_SLACK = 0.06
"""How much faster than usual the lips may move in a sure signal: about what a smile adds."""
_HEAD_SLACK_DEG = 3.5
"""How much further than usual the head may move in it: about what it drifts while resting on a face."""
_OUTDOES_EVERYDAY_BY = 1.2
"""The warm-up is short, so the player's talk will bring larger movements than it showed."""


class Movement(NamedTuple):
    gesture: Gesture
    """Its confidence is by size and length alone, for anyone."""
    shape: GestureShape
    is_plain: bool
    """Whether nothing in it speaks against a signal, such as talk or a turn of the head."""
    is_alone: bool = True
    """False in a burst of such movements, and in the rest of one that outlasted any signal."""


def has_shape_of(shape: GestureShape, usual: GestureShape) -> bool:
    """Return whether a movement of any size goes the way of the usual signal, for as long and with as still a face."""
    return (
        shape.size * usual.size > 0
        and _LENGTHS[0] * usual.duration_s <= shape.duration_s <= _LENGTHS[1] * usual.duration_s
        and shape.lips_speed <= usual.lips_speed + _LIPS_SLACK
        and shape.head_deg <= usual.head_deg + _HEAD_SLACK_DEG
    )


def as_signal(movement: Movement, own: GestureProfile | None) -> Gesture:
    """Weigh a movement. A profile never makes one sure: it takes away false calls, and makes doubts last."""
    gesture, shape, may_be_sure = movement.gesture, movement.shape, movement.is_plain and movement.is_alone
    if own is None:
        return gesture if may_be_sure else gesture.as_doubt()
    if own.usual is None:
        return gesture.as_doubt()
    size, usual_size, usual_s = abs(shape.size), abs(own.usual.size), own.usual.duration_s
    least_size = max(_SIZES[0] * usual_size, _OUTDOES_EVERYDAY_BY * own.everyday_size)
    is_their_own = has_shape_of(shape, own.usual) and least_size <= size <= _SIZES[1] * usual_size
    if may_be_sure and is_their_own and own.is_distinct and gesture.confidence >= SURE:
        return gesture
    shortest_s, longest_s = (share * usual_s for share in _RESEMBLING_LENGTHS)
    if size >= _RESEMBLING_SIZE * usual_size and shortest_s <= shape.duration_s <= longest_s:
        gesture = gesture._replace(confidence=max(gesture.confidence, LASTING_DOUBT))
    return gesture.as_doubt()


class MovementDetector(SignalDetector):
    """For a signal that is a stretch of samples that stand out, judged once it is over.

    `own` is how this player gives it.
    """

    pause_s = 0.07
    """Samples that stand out belong together unless a longer pause than this parts them."""
    lookback_s = 0.0
    """How long before its first outstanding sample a gesture may turn out to have begun."""
    everyday_size = 0.0
    """What anyone's face does unasked, where the confidence does not allow for it. A player's own must outdo it."""
    moves_lips = moves_head = False
    """Whether the signal itself does, so that this cannot count against it."""

    def __init__(self, own: GestureProfile | None) -> None:
        self._own = own
        self._episode: list[Sample] = []
        self.trail: deque[Sample] = deque()
        """The samples of what is undecided, and of `_LEAD_IN_S` before."""
        self._stood_out_s = -math.inf
        self._overlong = False
        """Whether this episode is the rest of one that outlasted any signal."""

    @abstractmethod
    def stands_out(self, sample: Sample) -> bool:
        """Whether this may be part of a signal. Called once for each sample in order, so it may learn the face."""

    @abstractmethod
    def judge(self, episode: Sequence[Sample]) -> Movement | None:
        """Return the movement in an episode, or None. Its first and last samples stood out."""

    def undecided_since(self, t_s: float) -> float:
        return (self._episode[0].t_s if self._episode else t_s) - self.lookback_s

    def feed(self, sample: Sample) -> list[Gesture]:
        return [as_signal(movement, self._own) for movement in self.follow(sample)]

    def close(self) -> list[Gesture]:
        return [as_signal(movement, self._own) for movement in self.end()]

    def follow(self, sample: Sample) -> list[Movement]:
        """Return the movements that this sample has decided."""
        self.trail.append(sample)
        stands_out = self.stands_out(sample)
        paused = not stands_out and sample.t_s - self._stood_out_s > self.pause_s
        too_long = bool(self._episode) and sample.t_s - self.undecided_since(sample.t_s) > LONGEST_SIGNAL_S
        movements = self.end() if paused or too_long else []
        self._overlong |= too_long and not paused
        if stands_out:
            self._stood_out_s = sample.t_s
        if stands_out or self._episode:
            self._episode.append(sample)
        while self.trail[0].t_s < self.undecided_since(sample.t_s) - _LEAD_IN_S:
            self.trail.popleft()
        return movements

    def end(self) -> list[Movement]:
        """Return the movement that was under way, as it stands."""
        episode, self._episode = [sample for sample in self._episode if sample.t_s <= self._stood_out_s], []
        movement = self.judge(episode) if episode else None
        overlong, self._overlong = self._overlong, False
        return [movement._replace(is_alone=movement.is_alone and not overlong)] if movement else []

    def measured(self, gesture: Gesture, size: float) -> Movement:
        """Return a recent gesture of that size, with what the lips and the head did meanwhile."""
        start_s, end_s = gesture.start_s, gesture.end_s
        readings = (sample.reading for sample in self.trail)
        t_s, lips, yaw_deg, pitch_deg = np.array([(r.t_s, r.pucker, r.yaw_deg, r.pitch_deg) for r in readings]).T
        lips_until_s = start_s - 2 * _LIPS_EVERY_S if self.moves_lips else end_s  # They set off before they stand out.
        steps_s = np.arange(start_s - _LEAD_IN_S, lips_until_s, _LIPS_EVERY_S)
        lips_speed = float(np.abs(np.diff(np.interp(steps_s, t_s, lips))).mean()) / _LIPS_EVERY_S
        during = np.linspace(start_s, end_s)
        turn_deg, bob_deg = (float(np.ptp(np.interp(during, t_s, angle))) for angle in (yaw_deg, pitch_deg))
        head_deg = turn_deg if self.moves_head else math.hypot(turn_deg, bob_deg)
        shape = GestureShape(size, end_s - start_s, lips_speed, head_deg)
        return Movement(gesture, shape, is_plain=lips_speed <= _TALKING_SPEED)
