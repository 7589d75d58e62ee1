"""A double blink: between two closings, both eyes open only for an instant."""

import math

from winkcam.vision.signals.base import Gesture, sureness
from winkcam.vision.signals.closure import Sample
from winkcam.vision.signals.swing import Swing, SwingDetector

_DEPTH = 0.45
_LONGEST_OPEN_S = 0.4
_CLOSING_S = 0.1
"""The swing runs from one shut sample to the next, and the lids take about this long to get there."""


class DoubleBlinkDetector(SwingDetector):
    window_s = 1.0
    lookback_s = window_s + _CLOSING_S
    directions = (-1,)
    noticed_depth = 0.25

    def measure(self, sample: Sample) -> float:
        """The closure of the more open eye, so that two winks do not count; of the one seen, if only one is."""
        _, left, right = sample.closure
        return min((closure for closure in (left, right) if not math.isnan(closure)), default=math.nan)

    def weigh(self, swing: Swing) -> Gesture:
        confidence = min(
            sureness(swing.depth, _DEPTH, 0.12), sureness(_LONGEST_OPEN_S, swing.end_s - swing.start_s, 0.1)
        )
        return Gesture(max(swing.start_s - _CLOSING_S, 0), swing.end_s + _CLOSING_S, confidence)
