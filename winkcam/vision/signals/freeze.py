"""Tells a picture that has frozen from a person who sits still.

A codec makes the two look alike while they last. But stillness begins and ends gently, and a frozen picture jumps.
"""

import math
from collections import deque
from statistics import median

from winkcam.vision.reading import FROZEN_CHANGE, UNKNOWN_CHANGE

# Changes are a `Reading`'s. A face that talks changes by 0.5 to 3 from frame to frame.
_ABRUPT = 0.5
"""Repeated frames that begin or end with this change were a freeze."""
_LONGEST_STILL_S = 0.6
"""No codec repeats a live face for longer."""
_REFINING = 0.2
"""A frozen picture that is encoded again goes on changing by up to this."""
_JUMP = 1.4
"""It ends in a change of at least this."""
_JUMP_RATIO = 1.5
"""That jump is this many times all the change in the `_BEFORE_JUMP_S` before it."""
_BEFORE_JUMP_S = 0.26


class FreezeTest:
    """Follows one face's pictures. A freeze shorter than `max_gap_s` hides nothing, and is let pass."""

    def __init__(self, max_gap_s: float) -> None:
        self._max_gap_s = max_gap_s
        self._recent: deque[tuple[float, float]] = deque()
        self.live_s = -math.inf
        """The time of the last frame that was no repeat."""
        self._live_change = 0.0

    @property
    def suspect_since_s(self) -> float:
        """The earliest time that may yet turn out to have been frozen."""
        if not self._recent or self._recent[-1][1] >= _ABRUPT:
            return math.inf
        t_s = self._recent[-1][0]
        return max(min(self.live_s, t_s - _BEFORE_JUMP_S), t_s - _LONGEST_STILL_S)

    def frozen_since_s(self, t_s: float, change: float) -> float | None:
        """Take in a frame. If the picture has been frozen up to it, since when."""
        recent, live_s = self._recent, self.live_s
        while recent and recent[0][0] < t_s - _BEFORE_JUMP_S:
            recent.popleft()
        since_s = None
        was_repeated = change <= FROZEN_CHANGE or (bool(recent) and recent[-1][0] > live_s)
        if was_repeated and t_s - live_s > self._max_gap_s:
            if max(change, self._live_change) >= _ABRUPT or t_s - live_s > _LONGEST_STILL_S:
                since_s = live_s
        elif _JUMP <= change < UNKNOWN_CHANGE and recent and t_s - recent[0][0] > self._max_gap_s:
            before = [each for _, each in recent]
            if change > _JUMP_RATIO * sum(before) and median(before) < _REFINING:
                since_s = recent[0][0]
        recent.append((t_s, change))
        if change > FROZEN_CHANGE:
            self.live_s, self._live_change = t_s, change
        return since_s
