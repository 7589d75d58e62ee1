"""Raised brows."""

from winkcam.vision.signals.closure import Sample
from winkcam.vision.signals.rise import RiseDetector


class BrowsDetector(RiseDetector):
    height = 0.037
    noticed_height = 0.018
    shortest_s = 0.2
    resting_quantile = 0.3

    def measure(self, sample: Sample) -> float:
        return sample.reading.brows
