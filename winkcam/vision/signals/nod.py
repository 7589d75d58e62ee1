"""A nod: the chin dips or lifts, and comes straight back."""

from winkcam.vision.signals.base import Gesture, sureness
from winkcam.vision.signals.closure import Sample
from winkcam.vision.signals.swing import Swing, SwingDetector

_DEPTH_DEG = 8.0
_LONGEST_S = 1.3
"""Slower than this is more likely a look at the cards."""


class NodDetector(SwingDetector):
    window_s = lookback_s = 1.8
    directions = (-1, 1)
    noticed_depth = 4.0

    def measure(self, sample: Sample) -> float:
        return sample.reading.pitch_deg

    def can_see(self, sample: Sample) -> bool:
        return True  # The mesh follows a head whose eyes are hidden.

    def weigh(self, swing: Swing) -> Gesture:
        yaws_deg = [sample.reading.yaw_deg for sample in swing.samples]
        confidence = min(
            sureness(swing.depth, _DEPTH_DEG, 2.0),
            sureness(_LONGEST_S, swing.end_s - swing.start_s, 0.3),
            # A head that turns or shakes also bobs.
            sureness(swing.depth, 1.5 * (max(yaws_deg) - min(yaws_deg)), 3.0),
        )
        return Gesture(swing.start_s, swing.end_s, confidence)
