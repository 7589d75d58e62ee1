"""Finds the seating order from how each player faces each other player.

It is how a table of phones is measured: each phone sees one face, so nothing else says where anybody sits.
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from winkcam.vision.seating import FacePosition, Facing, Seat

# Two looks that differ by this much say which of the two targets sits further left.
_APART_DEG = 6.0
# Costs of an order, in pairs of looks that go against it: of taking a picture to be mirrored, and of a sure lead.
_MIRROR_COST = _SURE_MARGIN = 1.0


def fit_to_order(seats: Sequence[Seat]) -> list[Seat]:
    """Drop the facings that go against this clockwise order, and mark a picture whose looks all do as mirrored."""
    fitted = []
    for n, seat in enumerate(seats):
        others = [other.id for other in (*seats[n + 1 :], *seats[:n])]
        views = [_fitted_view(place, seat.facings, others) for place in seat.places]
        kept = tuple(facing for _, own in views for facing in own)
        fitted.append(replace(seat, places=tuple(place for place, _ in views), facings=kept))
    return fitted


def _misfit(earlier: Facing, later: Facing, mirrored: bool) -> float:
    """Return how far two looks go against the order, from 0 to 1. Clockwise, each lies further left."""
    rise_deg = later.yaw_deg + later.iris_deg - earlier.yaw_deg - earlier.iris_deg
    return min(max((-rise_deg if mirrored else rise_deg) / _APART_DEG, 0.0), 1.0)


def clockwise(seats: list[Seat]) -> tuple[list[Seat], bool]:
    """Return the order, from the first seat, that the fewest pairs of looks go against, and whether it is sure.

    A player without a camera is placed by the others' looks. Every order is tried; eight players have 5,040.
    """
    if len(seats) < 3:
        return seats, True
    chairs = np.array([(0, *rest) for rest in itertools.permutations(range(1, len(seats)))])
    chair_of = {seat.id: chairs[:, n] for n, seat in enumerate(seats)}
    costs = np.zeros(len(chairs))
    for seat in seats:
        steps = {other: (chair - chair_of[seat.id]) % len(seats) for other, chair in chair_of.items()}
        for place in seat.places:
            as_known, flipped = np.zeros(len(chairs)), np.full(len(chairs), _MIRROR_COST)
            for one, other in itertools.permutations((f for f in seat.facings if f.camera == place.camera), 2):
                is_earlier = steps[one.target] < steps[other.target]
                as_known += is_earlier * _misfit(one, other, place.mirrored)
                flipped += is_earlier * _misfit(one, other, not place.mirrored)
            costs += np.minimum(as_known, flipped)
    best, second = np.argsort(costs, kind="stable")[:2]
    return [seats[n] for n in np.argsort(chairs[best])], bool(costs[second] - costs[best] >= _SURE_MARGIN)


def _fitted_view(
    place: FacePosition, facings: Sequence[Facing], others: list[int]
) -> tuple[FacePosition, list[Facing]]:
    """Return the place, mirrored if its looks say so, and those of its facings that fit the order of `others`."""
    own = sorted((facing for facing in facings if facing.camera == place.camera), key=lambda f: others.index(f.target))
    as_known, flipped = _in_order(own, place.mirrored), _in_order(own, not place.mirrored)
    # Any two looks are in order one way round or the other, so it takes three.
    if len(flipped) > max(len(as_known), 2):
        return replace(place, mirrored=not place.mirrored), flipped
    return place, as_known


def _in_order(facings: list[Facing], mirrored: bool) -> list[Facing]:
    """Drop the facings that plainly go against the order: the player was looking at something else."""
    while clashes := [pair for pair in itertools.combinations(facings, 2) if _misfit(*pair, mirrored) >= 1]:
        # Of two that clash only with each other, either may be the wrong one.
        counts = {facing: sum(facing in pair for pair in clashes) for facing in facings}
        facings = [facing for facing in facings if counts[facing] < max(counts.values())]
    return facings
