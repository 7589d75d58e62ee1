"""From the guided routine's readings to a player's eye levels, thresholds and facings."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Literal, NamedTuple

import numpy as np

from winkcam.vision.reading import Reading
from winkcam.vision.seating import EyeLevels, EyeProfile, FacePosition, Facing, Seat
from winkcam.vision.signals.closing import EYES, Closing, deepest_closing
from winkcam.vision.signals.closure import ClosureGauge, Sample, default_profile
from winkcam.vision.signals.wink_odds import SUSTAINED
from winkcam.vision.table.aim import facing_during
from winkcam.vision.table.gaze import Look
from winkcam.vision.thresholds import Thresholds

_LEAST_FOUND_SHARE = 0.5
_LEAST_BLINK = 0.3
"""The rise in the eye model's reading that shows that an eye closed."""
_LEAST_WINK_SHUT, _LEAST_WINK_GAP = 0.4, 0.2
_MARGIN = 0.08
"""How far a wink's gap must exceed that of the same player's blinks."""
_SHARE_OF_WEAK_WINK = 0.7
_FRAME_S = 1 / 30
_LEAST_THRESHOLD = 0.3
_LASTING_S = 0.21
_USUAL_EYE_SHARE = 0.75


class Take(NamedTuple):
    """The readings, of any faces, during one prompt. `target` is the seat that everyone was to wink at."""

    step: Literal["ahead", "blink", "cards", "wink"]
    readings: Sequence[Reading]
    target: int | None = None


class Calibration(NamedTuple):
    eyes: EyeProfile | None
    facings: tuple[Facing, ...]
    missed: tuple[int, ...]
    """The takes that this player should repeat."""
    wink_is_distinct: bool


def calibrate(seat: Seat, takes: Sequence[Take], thresholds: Thresholds) -> Calibration:
    """A player whose signal is not the wink only has to face each target."""
    own = {number: take for number, take in enumerate(takes) if take.target != seat.id}
    if not seat.places:
        return Calibration(None, (), (), wink_is_distinct=True)
    eyes = _levels(seat, list(own.values()), thresholds)
    views = [_View(place, own, eyes, thresholds) for place in seat.places]
    hold_s = thresholds.wink.shortest_s
    winks: list[Closing] = []
    facings: list[Facing] = []
    missed: list[int] = []
    for number, take in own.items():
        seen = [view.moments[number] for view in views if view.saw(number)]
        if not seen or (take.step == "blink" and not any(map(_holds_a_closure, seen))):
            missed.append(number)
        elif take.target is not None:
            wink = _clearest_wink(seen, hold_s) if seat.signal == "wink" else None
            winks += [wink] if wink else []
            facings += [facing for moments in seen if (facing := _facing(moments, take.target, wink))]
            # Where no camera had both eyes, a repeat would go no better.
            if seat.signal == "wink" and not wink and any(map(_shows_both_eyes, seen)):
                missed.append(number)
    attempts = len(winks) + sum(own[number].step == "wink" for number in missed)
    if eyes is None or seat.signal != "wink" or not attempts:
        return Calibration(eyes, tuple(facings), tuple(missed), wink_is_distinct=True)
    idle = [view.moments[number] for view in views for number, take in own.items() if take.step != "wink"]
    blink_gap = _widest_gap(idle, hold_s)
    distinct = [wink for wink in winks if _reach(wink, hold_s) >= blink_gap + _MARGIN]
    if len(distinct) < attempts / 2:
        return Calibration(eyes, tuple(facings), tuple(missed), wink_is_distinct=False)
    return Calibration(_fitted(eyes, distinct, blink_gap, hold_s), tuple(facings), tuple(missed), wink_is_distinct=True)


def _fitted(eyes: EyeProfile, distinct: list[Closing], blink_gap: float, shortest_s: float) -> EyeProfile:
    """Thresholds between the player's blinks and their weaker winks.

    People wink more plainly when asked to than in a game, so only lopsided blinks make them stricter than the defaults.
    """
    reaches = [_reach(wink, shortest_s) for wink in distinct]
    weak_gap, weak_shut = (float(np.quantile(values, 0.25)) for values in (reaches, [wink.shut for wink in distinct]))
    threshold = min(max(_SHARE_OF_WEAK_WINK * weak_shut, _LEAST_THRESHOLD), eyes.left.threshold)
    above_blinks = min(blink_gap + _MARGIN, (blink_gap + weak_gap) / 2)
    gap = max(min(_SHARE_OF_WEAK_WINK * weak_gap, eyes.gap), above_blinks, _LEAST_WINK_GAP)
    usual_eye, times = Counter(wink.eye for wink in distinct).most_common(1)[0]
    left, right = (replace(levels, threshold=round(threshold, 3)) for levels in (eyes.left, eyes.right))
    return EyeProfile(left, right, round(gap, 3), usual_eye if times >= _USUAL_EYE_SHARE * len(distinct) else "either")


class _View:
    """One camera's moments of the player, take by take."""

    def __init__(
        self, place: FacePosition, takes: dict[int, Take], eyes: EyeProfile | None, thresholds: Thresholds
    ) -> None:
        self._readings = {number: _readings_at(place, take) for number, take in takes.items()}
        gauge = ClosureGauge(eyes, thresholds)
        for readings in self._readings.values():
            for reading in readings:
                gauge.measure(reading)
        self.moments = {
            number: [gauge.measure(reading) for reading in readings if reading.found]
            for number, readings in self._readings.items()
        }

    def saw(self, take: int) -> bool:
        return len(self.moments[take]) > _LEAST_FOUND_SHARE * len(self._readings[take])


def _readings_at(place: FacePosition, take: Take) -> list[Reading]:
    return [reading for reading in take.readings if (reading.camera, reading.face) == (place.camera, place.face)]


def _levels(seat: Seat, takes: Sequence[Take], thresholds: Thresholds) -> EyeProfile | None:
    """Open is the eye at rest, looking ahead; shut is the most that it closed in the blinks and winks."""
    levels = []
    for eye in EYES:
        seen = [
            (take.step, getattr(reading, f"{eye}_shut"))
            for take in takes
            for place in seat.places
            for reading in _readings_at(place, take)
            if getattr(reading, f"{eye}_hidden") < thresholds.sight.max_hidden
        ]
        ahead = [shut for step, shut in seen if step == "ahead"]
        closing = sorted(shut for step, shut in seen if step in ("blink", "wink"))
        if not ahead or not closing:
            return None
        levels.append(EyeLevels(round(median(ahead), 3), round(median(closing[-3:]), 3), thresholds.wink.shut))
    closed = [eye.shut - eye.open >= _LEAST_BLINK for eye in levels]
    if not any(closed):
        return None
    # An eye that was not seen to close is taken to close like most, unless it is one that does not open.
    typical = default_profile(thresholds)
    left, right = (
        eye if did else replace(eye, open=min(eye.open, typical.left.shut - 0.01), shut=typical.left.shut)
        for eye, did in zip(levels, closed, strict=True)
    )
    return replace(typical, left=left, right=right)


def _holds_a_closure(moments: Sequence[Sample]) -> bool:
    return any(closure >= _LEAST_WINK_SHUT for moment in moments for closure in moment.closure[1:])


def _shows_both_eyes(moments: Sequence[Sample]) -> bool:
    return sum(moment.both_eyes_seen for moment in moments) > 0.8 * len(moments)


def _closings(views: Sequence[Sequence[Sample]], hold_s: float) -> list[Closing]:
    """Each eye's most lasting closing in each view, measured as the detector measures it."""
    closings = []
    for moments, eye in itertools.product(views, EYES):
        if lasting := deepest_closing(moments, eye, _LASTING_S):
            closings.append(
                deepest_closing([m for m in moments if lasting.start_s <= m.t_s <= lasting.end_s], eye, hold_s)
            )
    return [closing for closing in closings if closing and not math.isnan(closing.gap)]


def _reach(closing: Closing, shortest_s: float) -> float:
    """The highest gap threshold that this closing would pass. The detector asks more of brief ones."""
    return closing.gap * min(1.0, (closing.end_s - closing.start_s + _FRAME_S) / (SUSTAINED * shortest_s))


def _clearest_wink(views: Sequence[Sequence[Sample]], hold_s: float) -> Closing | None:
    winks = [c for c in _closings(views, hold_s) if c.shut >= _LEAST_WINK_SHUT and c.gap >= _LEAST_WINK_GAP]
    return max(winks, key=lambda wink: _reach(wink, hold_s), default=None)


def _widest_gap(takes: Sequence[Sequence[Sample]], hold_s: float) -> float:
    """How near the player's eyes come to a wink when they give none."""
    return max((_reach(closing, hold_s) for closing in _closings(takes, hold_s)), default=0.0)


def _facing(moments: Sequence[Sample], target: int, wink: Closing | None) -> Facing | None:
    start_s, end_s = (wink.start_s, wink.end_s) if wink else (moments[0].t_s, moments[-1].t_s)
    looks = [Look.of(moment.reading, moment.closure[1:]) for moment in moments]
    return facing_during(looks, start_s, end_s, moments[0].reading.camera, target)
