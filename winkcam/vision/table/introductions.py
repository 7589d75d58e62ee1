"""A round of "everyone look at Anna", turned into the seating order and each player's facings.

It is how a table of phones is measured: each phone sees one face, so nothing else says where anybody sits.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from winkcam.vision.reading import Reading
from winkcam.vision.seating import FacePosition, Facing, Seat
from winkcam.vision.table.aim import facing_during
from winkcam.vision.table.gaze import GazeSample

_REACTION_SHARE = 0.55
"""People take about a second to find a face and turn to it, so of an introduction only the rest is used."""
_HIDDEN = 0.5
_LEAST_LOOKS = 3
_APART_DEG = 6.0
"""Two looks of one player that differ by this much say which of the two targets sits further left."""
_SURE_MARGIN = 1.0
"""An order is sure when every other one goes against this many more such pairs of looks."""


class Introduction(NamedTuple):
    """The readings, of any faces, from when everyone was asked to look at the seat `target` until the next request."""

    target: int
    readings: Sequence[Reading]


class Introduced(NamedTuple):
    seats: list[Seat]
    """Clockwise, from the one that was given first, each with their facings."""
    missed: dict[int, tuple[int, ...]]
    """For each seat with a camera, the introductions to repeat: no look was seen, or it does not fit the order."""
    order_is_sure: bool


def introduce(seats: Sequence[Seat], introductions: Sequence[Introduction], *, in_order: bool = False) -> Introduced:
    """Seats and introductions come in any order, unless the seats are `in_order`; a repeat replaces the earlier one.

    A player without a camera is placed by the others' looks. Pictures are taken to be unmirrored.
    """
    latest = {introduction.target: introduction for introduction in introductions}
    facings = {
        seat.id: [
            facing
            for place, introduction in itertools.product(seat.places, latest.values())
            if introduction.target != seat.id and (facing := _facing(place, introduction))
        ]
        for seat in seats
    }
    by_id = {seat.id: seat for seat in seats}
    order, is_sure = (list(by_id), True) if in_order else _clockwise(facings)
    seated, missed = [], {}
    for n, seat_id in enumerate(order):
        others = order[n + 1 :] + order[:n]
        kept = _fitting(facings[seat_id], others)
        seated.append(replace(by_id[seat_id], facings=tuple(kept)))
        lacking = tuple(other for other in others if other not in {facing.target for facing in kept})
        if lacking and by_id[seat_id].places:
            missed[seat_id] = lacking
    return Introduced(seated, missed, is_sure)


def _facing(place: FacePosition, introduction: Introduction) -> Facing | None:
    own = [r for r in introduction.readings if (r.camera, r.face) == (place.camera, place.face)]
    if not own:
        return None
    start_s, end_s = own[0].t_s + _REACTION_SHARE * (own[-1].t_s - own[0].t_s), own[-1].t_s
    looks = [GazeSample.of(reading, _closures(reading)) for reading in own if reading.found and reading.t_s >= start_s]
    return (
        facing_during(looks, start_s, end_s, place.camera, introduction.target) if len(looks) >= _LEAST_LOOKS else None
    )


def _closures(reading: Reading) -> list[float]:
    """The eye model's own opinion, as this face's open eyes are not known yet."""
    eyes = ((reading.left_shut, reading.left_hidden), (reading.right_shut, reading.right_hidden))
    return [shut if hidden < _HIDDEN else math.nan for shut, hidden in eyes]


def _misfit(earlier: Facing, later: Facing) -> float:
    """From 0 to 1. Going clockwise from a player, each look lies further to the left of their picture than the last."""
    if earlier.camera != later.camera:
        return 0.0
    rise_deg = later.yaw_deg + later.iris_deg - earlier.yaw_deg - earlier.iris_deg
    return min(max(rise_deg / _APART_DEG, 0.0), 1.0)


def _clockwise(facings: Mapping[int, Sequence[Facing]]) -> tuple[list[int], bool]:
    """The order that the fewest pairs of looks go against. Eight players have only 5,040."""
    if len(facings) < 3:
        return list(facings), True
    misfits = {seat: dict.fromkeys(itertools.permutations(facings, 2), 0.0) for seat in facings}
    for seat, own in facings.items():
        for one, other in itertools.permutations(own, 2):
            misfits[seat][one.target, other.target] = _misfit(one, other)

    def cost(order: list[int]) -> float:
        pairs = (itertools.combinations(order[n + 1 :] + order[:n], 2) for n in range(len(order)))
        return sum(sum(map(misfits[seat].__getitem__, own)) for seat, own in zip(order, pairs, strict=True))

    first, *rest = facings
    best, second, *_ = sorted(([first, *order] for order in itertools.permutations(rest)), key=cost)
    return best, cost(second) - cost(best) >= _SURE_MARGIN


def _fitting(facings: Sequence[Facing], others: list[int]) -> list[Facing]:
    """Without those that plainly go against the seating order: the player was looking at something else."""
    kept = sorted((facing for facing in facings if facing.target in others), key=lambda f: others.index(f.target))
    while clashes := [pair for pair in itertools.combinations(kept, 2) if _misfit(*pair) >= 1]:
        # Of two that clash only with each other, either may be the wrong one.
        counts = {facing: sum(facing in pair for pair in clashes) for facing in kept}
        kept = [facing for facing in kept if counts[facing] < max(counts.values())]
    return kept
