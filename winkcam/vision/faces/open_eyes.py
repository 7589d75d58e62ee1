"""Picks the reference for the eye model: the face's eyes at their most open, lately and at about the present pose."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from winkcam.capture.frame import Image

_REMEMBERED_S, _REMEMBER_EVERY_S = 3.0, 0.09
# What makes a reference worse, in the units of a shut eye: a wink of 1.5 s must still be set against the eye before it.
_COST_PER_S, _COST_PER_DEG = 0.15, 1 / 75


class _Look(NamedTuple):
    t_s: float
    yaw_deg: float
    pitch_deg: float
    cost: float
    patches: Sequence[Image]


class OpenEyes:
    """One face's last seconds. Both eyes share a reference, so that whatever they do together reads alike."""

    def __init__(self) -> None:
        self._looks: deque[_Look] = deque()

    def reference(self, t_s: float, yaw_deg: float, pitch_deg: float) -> Sequence[Image] | None:
        """Return the left and the right eye's patch. None for a face that has not been seen lately."""
        looks = self._looks
        while looks and not 0 < t_s - looks[0].t_s <= _REMEMBERED_S:
            looks.popleft()
        costs = [
            cost + _COST_PER_DEG * (abs(yaw_deg - yaw) + abs(pitch_deg - pitch) / 2) for _, yaw, pitch, cost, _ in looks
        ]
        return looks[costs.index(min(costs))].patches if looks else None

    def remember(self, t_s: float, yaw_deg: float, pitch_deg: float, patches: Sequence[Image], flaw: float) -> None:
        """`flaw` is how shut or hidden the worse eye is, from 0 to about 1."""
        look = _Look(t_s, yaw_deg, pitch_deg, flaw - _COST_PER_S * t_s, patches)
        if not self._looks or t_s - self._looks[-1].t_s >= _REMEMBER_EVERY_S:
            self._looks.append(look)
