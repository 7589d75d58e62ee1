"""A nod: the chin dips or lifts, and comes straight back."""

from winkcam.vision.signals.base import Gesture, sureness
from winkcam.vision.signals.closure import Sample
from winkcam.vision.signals.movement import Movement
from winkcam.vision.signals.swing import Swing, SwingDetector

_DEPTH_DEG = 8.0
_LONGEST_S = 1.3
"""Slower than this is more likely a look at the cards."""
_SHORTEST_S = 0.15
"""No head is as quick as this, but the mesh of a face that was just found is."""
_OUTDOES_TURN_BY = 1.5
"""A head that turns or shakes also bobs."""


class NodDetector(SwingDetector):
    moves_head = True
    window_s = lookback_s = 1.8
    directions = (-1, 1)
    noticed_depth = 4.0
    everyday_size = 8.0
    """People who listen nod about this far."""

    def measure(self, sample: Sample) -> float:
        return sample.reading.pitch_deg

    def can_see(self, sample: Sample) -> bool:
        return True  # The mesh follows a head whose eyes are hidden.

    def weigh(self, swing: Swing) -> Movement:
        confidence = min(sureness(swing.depth, _DEPTH_DEG, 2.0), sureness(_LONGEST_S, swing.end_s - swing.start_s, 0.3))
        nod = self.measured(Gesture(swing.start_s, swing.end_s, confidence), swing.direction * swing.depth)
        is_a_nod = swing.depth >= _OUTDOES_TURN_BY * nod.shape.head_deg and nod.shape.duration_s >= _SHORTEST_S
        return nod._replace(is_plain=nod.is_plain and is_a_nod)
