"""Learns each player's signal, their facings and the seating order from the turns of a warm-up.

In each turn the players look at one of them, and give their signal. A game's warm-up, `detect` and the demo differ
only in how they collect the turns' readings.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from winkcam.vision.reading import Reading
from winkcam.vision.seating import FacePosition, Facing, Seat
from winkcam.vision.signals.calibration import calibrate, sure_winks
from winkcam.vision.signals.gesture_calibration import calibrate_gesture
from winkcam.vision.signals.history import eye_traces
from winkcam.vision.table.aim import facing_during
from winkcam.vision.table.gaze import GazeSample
from winkcam.vision.table.seat_order import clockwise, fit_to_order
from winkcam.vision.thresholds import Thresholds

LEAST_SIGNALS = 3
"""Each player is asked for this many, so that a median of them outvotes one that was botched."""
SETTLE_S = 1.0
"""People take this long to hear a prompt and turn, so an earlier signal may be a late one at the player before."""
_REACTION_SHARE = 0.55
"""People take about a second to find a face, so a look without a signal is read from this share of its turn on."""
_LEAST_FRAMES = 3
"""A median of fewer follows one misread frame."""


class Turn(NamedTuple):
    """The readings, of any faces, while `players` were asked to look at the seat `target`."""

    target: int
    """Negative for a turn at the camera."""
    players: Collection[int]
    readings: Sequence[Reading]
    skipped_s: float = 0.0
    """How long after the prompt the readings begin."""

    @property
    def settled_s(self) -> float:
        return min(each.t_s for each in self.readings) + (SETTLE_S - self.skipped_s)


class Findings(NamedTuple):
    seats: list[Seat]
    """Clockwise, from the one that was given first, with all that was learned."""
    order_is_sure: bool
    missed: dict[int, set[int]]
    """For each player who was asked for signals, the targets of the turns that they should repeat."""
    indistinct: set[int]
    """The players whose signal cannot be told from what their face does anyway."""


class Opening(NamedTuple):
    """Turns of one length with which the videos of a table of phones begin."""

    turn_s: float
    has_signals: bool
    """False for introductions, in which the players need only look."""

    def targets(self, players: int) -> list[int]:
        return turn_targets(range(players)) if self.has_signals else list(range(players))

    def learn(self, seats: Sequence[Seat], readings: Sequence[Reading], thresholds: Thresholds) -> Findings:
        """Learn from the turns in `readings`. Seats are numbered clockwise from 0, and each has that camera."""
        numbers = range(len(seats))
        turns = [
            Turn(target, {*numbers} - {target}, [each for each in readings if each.t_s // self.turn_s == number])
            for number, target in enumerate(self.targets(len(seats)))
        ]
        return learn(seats, turns, thresholds, phones=numbers, in_order=True, has_signals=self.has_signals)


def turn_targets(seat_ids: Sequence[int]) -> list[int]:
    """Return the targets of a whole warm-up: each player, then the camera until everyone has had `LEAST_SIGNALS`."""
    at_camera = [-1 - number for number in range(LEAST_SIGNALS - (len(seat_ids) - 1))]
    return [*seat_ids, *at_camera] if len(seat_ids) > 1 else at_camera


def learn(
    seats: Sequence[Seat],
    turns: Sequence[Turn],
    thresholds: Thresholds,
    *,
    phones: Collection[int] = (),
    in_order: bool = False,
    has_signals: bool = True,
) -> Findings:
    """Calibrate each player by their latest turn for each target, and add those looks to their facings.

    `phones` are the cameras that show one player each. Their looks give the order, unless the seats are `in_order`.
    """
    learned, missed, indistinct = [], {}, set()
    for seat in seats:
        asked = {turn.target: turn for turn in turns if seat.id in turn.players}
        takes = [_own_readings(seat, turn) for turn in asked.values()]
        if has_signals and asked:
            unasked = {turn.target: _own_readings(seat, turn) for turn in turns if turn.target not in asked}
            result = _calibrated(seat, takes, [each for own in unasked.values() for each in own], thresholds)
            missed[seat.id] = {target for number, target in enumerate(asked) if number in result.missed}
        else:  # People wink in introductions too, and then look away.
            result = _Calibrated(seat, sure_winks(seat, takes, thresholds))
        if not result.seat.is_distinct:
            indistinct.add(seat.id)
        spans_s = _settled(result.spans_s, [*asked.values()])
        looks = [each for place in seat.places for each in _facings(place, [*asked], takes, spans_s, thresholds)]
        others = {other.id for other in seats} - {seat.id}
        latest = {(look.camera, look.target): look for look in (*seat.facings, *looks) if look.target in others}
        learned.append(replace(result.seat, facings=tuple(latest.values())))
    return Findings(*_seated_by_phones(learned, phones, in_order=in_order), missed, indistinct)


class _Calibrated(NamedTuple):
    """What the calibrations of all kinds of signal have in common."""

    seat: Seat
    spans_s: Mapping[int, tuple[float, float]] = {}
    missed: tuple[int, ...] = ()


def _own_readings(seat: Seat, turn: Turn) -> list[Reading]:
    faces = set(seat.face_ids)
    return [each for each in turn.readings if each.face_id in faces]


def _calibrated(
    seat: Seat, takes: Sequence[Sequence[Reading]], unasked: Sequence[Reading], thresholds: Thresholds
) -> _Calibrated:
    """Calibrate a player for their signal. The one turn at a latecomer must not replace what a whole round taught."""
    is_whole_round = len(takes) >= LEAST_SIGNALS
    if seat.signal == "wink":
        wink = calibrate(seat, takes, thresholds)
        eyes = (wink.eyes or seat.eyes) if is_whole_round else (seat.eyes or wink.eyes)
        return _Calibrated(replace(seat, eyes=eyes), wink.spans_s, wink.missed)
    profile, spans_s, missed = calibrate_gesture(seat, takes, unasked, thresholds)
    if profile and is_whole_round:
        seat = replace(seat, gestures=(*(each for each in seat.gestures if each.kind != seat.signal), profile))
    return _Calibrated(seat, spans_s, missed)


def _settled(spans_s: Mapping[int, tuple[float, float]], turns: Sequence[Turn]) -> dict[int, tuple[float, float]]:
    """Return the spans of the signals that began once the player had had time to turn."""
    return {number: span for number, span in spans_s.items() if span[0] >= turns[number].settled_s}


def _facings(
    place: FacePosition,
    targets: Sequence[int],
    takes: Sequence[Sequence[Reading]],
    spans_s: Mapping[int, tuple[float, float]],
    thresholds: Thresholds,
) -> list[Facing]:
    """Return how one face looked in each take: in its signal, as it may look away after that, or once it had turned."""
    takes = [[each for each in take if each.face_id == place.face_id] for take in takes]
    found = sorted(each for take in takes for each in take if each.found)
    closures = {closure.t_s: closure[1:] for closure in eye_traces(found, None, thresholds)}
    facings = []
    for number, (target, take) in enumerate(zip(targets, takes, strict=True)):
        looks = [GazeSample.of(each, closures[each.t_s]) for each in take if each.found]
        if looks and number not in spans_s:
            turned_s = take[0].t_s + _REACTION_SHARE * (take[-1].t_s - take[0].t_s)
            looks = [look for look in looks if look.t_s >= turned_s]
        if len(looks) >= _LEAST_FRAMES:
            start_s, end_s = spans_s.get(number, (looks[0].t_s, looks[-1].t_s))
            facings.append(facing_during(looks, start_s, end_s, place.camera, target))
    return [facing for facing in facings if facing]


def _seated_by_phones(seats: list[Seat], phones: Collection[int], *, in_order: bool) -> tuple[list[Seat], bool]:
    """Order the seats by the looks in their phones, and say whether that is sure. Shared cameras' looks are kept."""
    on_phones = [
        replace(
            seat,
            places=tuple(place for place in seat.places if place.camera in phones),
            facings=tuple(facing for facing in seat.facings if facing.camera in phones),
        )
        for seat in seats
    ]
    ordered, is_sure = clockwise(on_phones) if phones and not in_order else (on_phones, True)
    whole, seated = {seat.id: seat for seat in seats}, []
    for seat in fit_to_order(ordered):
        places = {place.camera: place for place in (*whole[seat.id].places, *seat.places)}
        shared = (facing for facing in whole[seat.id].facings if facing.camera not in phones)
        seated.append(replace(seat, places=tuple(places.values()), facings=(*shared, *seat.facings)))
    return seated, is_sure
