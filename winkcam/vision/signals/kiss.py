"""A puckered kiss."""

from winkcam.vision.signals.closure import Sample
from winkcam.vision.signals.rise import RiseDetector


class KissDetector(RiseDetector):
    moves_lips = True
    height = 0.1
    noticed_height = 0.055
    shortest_s = 0.4
    """Longer than an "oo" in speech."""
    everyday_size = 0.11
    """People purse their lips about this far between two sentences."""
    resting_quantile = 0.35
    lowest_rest = 0.58
    """On a face that mostly smiles, the end of a smile must not pass for a kiss."""

    def measure(self, sample: Sample) -> float:
        return sample.reading.pucker
