"""Signals in which a measure rises above that face's resting level, and is held there."""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from statistics import fmean

from winkcam.vision.seating import EyeProfile
from winkcam.vision.signals.base import Gesture, Moment, SignalDetector, sureness
from winkcam.vision.thresholds import Thresholds

_REMEMBERED_S = 10.0
_LEARNING_S = 0.5
_HELD_S = 2.5
"""The resting level stands still during a rise, unless that lasts longer than this."""
_ONSET_S = 0.6
"""A signal reaches its height within this time. A slower rise is a change of pose or of mood."""


class RiseDetector(SignalDetector):
    """A kind defines `measure`, and how high and how long a signal is."""

    pause_s = 0.1
    height: float
    """The rise at which a signal is as likely as not. Half of it makes a doubt."""
    shortest_s: float
    resting_quantile: float
    lowest_rest = -math.inf

    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        super().__init__(eyes, thresholds)
        self._recent: deque[tuple[float, float]] = deque()
        self._rest = math.nan

    @abstractmethod
    def measure(self, moment: Moment) -> float: ...

    def can_see(self, moment: Moment) -> bool:
        return not math.isnan(self._rest) and super().can_see(moment)

    def stands_out(self, moment: Moment) -> bool:
        value = self.measure(moment)
        self._recent.append((moment.t_s, value))
        while self._recent[0][0] < moment.t_s - _REMEMBERED_S:
            self._recent.popleft()
        learned = moment.t_s - self._recent[0][0] >= _LEARNING_S
        if learned and (not self._episode or moment.t_s - self._episode[0].t_s > _HELD_S):
            values = sorted(value for _, value in self._recent)
            self._rest = max(values[int(self.resting_quantile * len(values))], self.lowest_rest)
        return value - self._rest >= self.height / 2

    def judge(self, episode: Sequence[Moment]) -> Gesture | None:
        values = [self.measure(moment) for moment in episode]
        # Only the upper part counts, so that a signal on top of a changed pose keeps its own time and target.
        high_from = min(fmean([max(values), self._rest, self._rest + self.height / 2]), max(values))
        high = [(moment.t_s, value) for moment, value in zip(episode, values, strict=True) if value >= high_from]
        start_s, end_s = high[0][0], high[-1][0]
        if episode[-1].t_s - episode[0].t_s < self.shortest_s / 3:
            return None
        before = min((value for t_s, value in self._recent if start_s - _ONSET_S <= t_s <= start_s), default=self._rest)
        rise = fmean(value for _, value in high) - max(before, self._rest)
        confidence = min(
            sureness(rise, self.height, self.height / 3),
            sureness(end_s - start_s, self.shortest_s, self.shortest_s / 2),
        )
        return Gesture(start_s, end_s, confidence)
