"""Learns how a player raises their brows, blows a kiss, nods or blinks twice, from the warm-up's readings."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from statistics import median_low
from typing import NamedTuple

from winkcam.game.events import SURE
from winkcam.vision.reading import FROZEN_CHANGE, Reading
from winkcam.vision.seating import GestureProfile, GestureShape, Seat
from winkcam.vision.signals import GESTURE_DETECTORS
from winkcam.vision.signals.history import FaceHistory
from winkcam.vision.signals.movement import Movement, as_signal, has_shape_of
from winkcam.vision.thresholds import Thresholds

_LEAST_EXAMPLES = 2
"""One signal may be chance."""
_LEAST_FOUND_SHARE = 0.5
"""Of a take's frames. With fewer, it says nothing that no signal was found."""
_DIGITS = 3
"""As many as a profile stores."""


class GestureCalibration(NamedTuple):
    profile: GestureProfile | None
    """None where the face was hardly seen."""
    spans_s: Mapping[int, tuple[float, float]]
    """When the signal began and ended, for each take in which one was found."""
    missed: tuple[int, ...]
    """The takes that this player should repeat."""


def calibrate_gesture(
    seat: Seat, takes: Sequence[Sequence[Reading]], unasked: Sequence[Reading], thresholds: Thresholds
) -> GestureCalibration:
    """Learn a player's signal from `takes`, in each of which they were asked for one, and from the time `unasked`."""
    readings = sorted(each for take in (*takes, unasked) for each in take if each.found)
    views = [[each for each in readings if each.face_id == face] for face in seat.face_ids]
    view = max(views, key=lambda view: sum(each.clearness for each in view), default=[])
    movements, signals, repeats, seen = movements_in(view, seat.signal, thresholds), {}, [], 0
    for number, take in enumerate(takes):
        own = [each for each in take if view and each.face_id == view[0].face_id]
        if sum(each.found for each in own) <= _LEAST_FOUND_SHARE * len(own):
            continue
        seen += 1
        during = [each for each in movements if own[0].t_s <= each.gesture.start_s <= own[-1].t_s]
        ranked = sorted(during, key=lambda each: (_is_clean(each), each.gesture.confidence), reverse=True)
        if ranked:
            signals[number] = ranked[0]
            repeats += ranked[1:2]  # People who are not sure that it was seen give it again.
    everyday = [each for each in movements if each not in (*signals.values(), *repeats)]
    profile = profile_of(seat.signal, list(signals.values()), everyday)
    spans_s = {n: each.gesture[:2] for n, each in signals.items()}
    missed = tuple(n for n in range(len(takes)) if n not in signals or not _is_sure(signals[n], profile))
    return GestureCalibration(profile if seen >= _LEAST_EXAMPLES else None, spans_s, missed)


def movements_in(readings: Sequence[Reading], kind: str, thresholds: Thresholds) -> list[Movement]:
    """Return the movements of that kind in one face's readings, with its eyes learned from all of them first."""
    history, max_hidden = FaceHistory(), thresholds.sight.max_hidden
    detector = GESTURE_DETECTORS[kind](None)
    fresh = [each for each in readings if each.found and each.change > FROZEN_CHANGE]
    for reading in fresh:
        history.learn(reading, max_hidden)
    return [each for reading in fresh for each in detector.follow(history.learn(reading, max_hidden))] + detector.end()


def profile_of(kind: str, signals: Sequence[Movement], everyday: Sequence[Movement]) -> GestureProfile:
    """Return the profile of a player who gave these signals, and made the `everyday` movements unasked.

    It is distinct if it would convict on most of the signals. Each measure is a median, so a botched one is outvoted.
    """
    if len(signals) < _LEAST_EXAMPLES:
        return GestureProfile(kind)
    measures = zip(*(astuple(each.shape) for each in signals), strict=True)
    usual = GestureShape(*(round(median_low(each), _DIGITS) for each in measures))
    alike = [abs(each.shape.size) for each in everyday if each.is_plain and has_shape_of(each.shape, usual)]
    everyday_size = round(max([GESTURE_DETECTORS[kind].everyday_size, *alike]), _DIGITS)
    profile = GestureProfile(kind, usual, everyday_size, is_distinct=True)
    return replace(profile, is_distinct=2 * sum(_is_sure(each, profile) for each in signals) > len(signals))


def _is_clean(movement: Movement) -> bool:
    return movement.is_plain and movement.gesture.confidence >= SURE


def _is_sure(signal: Movement, profile: GestureProfile) -> bool:
    """Whether the signal would convict, leaving aside the burst that the warm-up's own pace makes."""
    return as_signal(signal._replace(is_alone=True), profile).confidence >= SURE
