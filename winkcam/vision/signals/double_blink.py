"""A double blink: between two closings, both eyes open only for an instant."""

import math
from itertools import takewhile

from winkcam.vision.signals.base import Gesture, sureness
from winkcam.vision.signals.closure import Sample
from winkcam.vision.signals.movement import Movement
from winkcam.vision.signals.swing import Swing, SwingDetector

_DEPTH = 0.45
_LONGEST_OPEN_S = 0.4
_CLOSING_S = 0.1
"""The swing runs from one shut sample to the next, and the lids take about this long to get there."""
_SHUT = 0.7
"""The closure from which the lids count as held shut."""


class DoubleBlinkDetector(SwingDetector):
    window_s = 1.0
    lookback_s = window_s + _CLOSING_S
    directions = (-1,)
    noticed_depth = 0.25
    everyday_size = 0.16
    """The size is the seconds for which the first blink is held. Nothing else tells it from two blinks by chance."""

    def measure(self, sample: Sample) -> float:
        """Return the closure of the more open visible eye, so that two winks do not count."""
        _, left, right = sample.closure
        return min((closure for closure in (left, right) if not math.isnan(closure)), default=math.nan)

    def can_see(self, sample: Sample) -> bool:
        return sample.is_readable

    def weigh(self, swing: Swing) -> Movement:
        confidence = min(
            sureness(swing.depth, _DEPTH, 0.12), sureness(_LONGEST_OPEN_S, swing.end_s - swing.start_s, 0.1)
        )
        gesture = Gesture(max(swing.start_s - _CLOSING_S, 0), swing.end_s + _CLOSING_S, confidence)
        before = (sample for sample in reversed(self.trail) if sample.t_s < swing.start_s)
        shut_s = [sample.t_s for sample in takewhile(lambda sample: self.measure(sample) >= _SHUT, before)]
        return self.measured(gesture, swing.start_s - min(shut_s, default=swing.start_s))
