"""Picks the reference for the eye model: the face's eyes at their most open, lately and at about the present pose."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from winkcam.capture.frame import Image

_REMEMBERED_S = 3.0
_REMEMBER_EVERY_S = 0.09
_COST_PER_S = 0.15
"""How much worse a reference gets with age, where a shut eye costs 1. A long wink must not become its own reference."""
_COST_PER_DEG = 1 / 75
"""And with the turn of the head since."""


class _Reference(NamedTuple):
    t_s: float
    yaw_deg: float
    pitch_deg: float
    cost: float
    patches: Sequence[Image]


class OpenEyes:
    """One face's last seconds. Both eyes share a reference, so that whatever they do together reads alike."""

    def __init__(self) -> None:
        self._references: deque[_Reference] = deque()

    def reference(self, t_s: float, yaw_deg: float, pitch_deg: float) -> Sequence[Image] | None:
        """Return the left and the right eye's patch. None for a face that has not been seen lately."""
        references = self._references
        while references and not 0 < t_s - references[0].t_s <= _REMEMBERED_S:
            references.popleft()
        costs = [
            cost + _COST_PER_DEG * (abs(yaw_deg - yaw) + abs(pitch_deg - pitch) / 2)
            for _, yaw, pitch, cost, _ in references
        ]
        return references[costs.index(min(costs))].patches if references else None

    def remember(self, t_s: float, yaw_deg: float, pitch_deg: float, patches: Sequence[Image], flaw: float) -> None:
        """`flaw` is how shut or hidden the worse eye is, from 0 to about 1."""
        new = _Reference(t_s, yaw_deg, pitch_deg, flaw - _COST_PER_S * t_s, patches)
        if not self._references or t_s - self._references[-1].t_s >= _REMEMBER_EVERY_S:
            self._references.append(new)
