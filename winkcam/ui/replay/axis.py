"""Which stretch of a session the lanes show, and where their ruler's marks go."""

import math
from dataclasses import dataclass, replace
from typing import Self

SHORTEST_S = 4.0
_OPENING_S = 150.0
_TICK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_LOOK_BACK = 0.1  # of the stretch, kept behind the playhead when the page turns


@dataclass(frozen=True, slots=True)
class Axis:
    duration_s: float
    start_s: float
    length_s: float

    @classmethod
    def opening(cls, duration_s: float) -> Self:
        return cls(duration_s, 0.0, min(duration_s, _OPENING_S))

    @property
    def end_s(self) -> float:
        return self.start_s + self.length_s

    def share(self, t_s: float) -> float:
        """From 0 at the left edge to 1 at the right."""
        return (t_s - self.start_s) / self.length_s

    def time(self, share: float) -> float:
        return self.start_s + share * self.length_s

    def starting(self, start_s: float) -> Self:
        return replace(self, start_s=max(0.0, min(start_s, self.duration_s - self.length_s)))

    def zoomed(self, factor: float, about_s: float) -> Self:
        """Closer by `factor`, with that time staying where it is."""
        length_s = min(max(self.length_s / factor, SHORTEST_S), self.duration_s)
        return replace(self, length_s=length_s).starting(about_s - self.share(about_s) * length_s)

    def showing(self, t_s: float) -> Self:
        """The page turns when the playhead leaves it: lanes that crawl are hard to read and to click."""
        if self.start_s <= t_s <= self.end_s:
            return self
        return self.starting(t_s - self.length_s * (_LOOK_BACK if t_s > self.end_s else 0.5))

    def ticks(self, most: int) -> list[float]:
        least_s = self.length_s / most
        step_s = next((step for step in _TICK_STEPS_S if step >= least_s), 3600 * math.ceil(least_s / 3600))
        first = math.ceil(self.start_s / step_s)
        return [t_s for number in range(first, first + most + 1) if (t_s := number * step_s) <= self.end_s]
