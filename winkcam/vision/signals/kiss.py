"""A puckered kiss."""

from winkcam.vision.signals.base import Moment
from winkcam.vision.signals.rise import RiseDetector


class Kiss(RiseDetector):
    height = 0.1
    shortest_s = 0.35
    """Longer than an "oo" in speech."""
    resting_quantile = 0.55
    lowest_rest = 0.6
    """On a face that mostly smiles, the end of a smile must not pass for a kiss."""

    def measure(self, moment: Moment) -> float:
        return moment.reading.pucker
