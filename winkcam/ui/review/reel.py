"""Which moment of an excerpt is on screen: all of it at real speed, then its heart slowed, over and over."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from winkcam.game import Span

SLOW = 0.25
_LONGEST_SLOW_S = 3.0
_SLOW_MARGIN_S = 0.15
_FRAME_LASTS_S = 0.2  # any longer, and frames are missing


class Shot(NamedTuple):
    t_s: float
    frame: int | None  # None where the camera gave none
    speed: float  # 0 for a still


class Reel:
    def __init__(self, times_s: Sequence[float], moment: Span) -> None:
        self._times_s = times_s
        self._real_s = times_s[-1] - times_s[0]
        self._slow_from_s = max(times_s[0], moment.start_s - _SLOW_MARGIN_S)
        length_s = max(min(times_s[-1], moment.end_s + _SLOW_MARGIN_S) - self._slow_from_s, _SLOW_MARGIN_S)
        self._speed = SLOW if length_s / SLOW <= _LONGEST_SLOW_S else 2 * SLOW
        self._slow_s = length_s / self._speed

    @property
    def first_run_s(self) -> float:
        """How long it takes to see it once at each speed."""
        return self._real_s + self._slow_s

    def at(self, elapsed_s: float) -> Shot:
        if elapsed_s < self._real_s:
            return self._shot(self._times_s[0] + elapsed_s, 1)
        return self._shot(self._slow_from_s + (elapsed_s - self._real_s) % self._slow_s * self._speed, self._speed)

    def step(self, shot: Shot, frames: int) -> Shot:
        index = min(max(self._index(shot.t_s) + frames, 0), len(self._times_s) - 1)
        return Shot(self._times_s[index], index, 0)

    def _index(self, t_s: float) -> int:
        return max(bisect_right(self._times_s, t_s) - 1, 0)

    def _shot(self, t_s: float, speed: float) -> Shot:
        index = self._index(t_s)
        return Shot(t_s, index if t_s - self._times_s[index] <= _FRAME_LASTS_S else None, speed)
