"""Raised brows."""

from winkcam.vision.closure import Moment
from winkcam.vision.signals.rise import RiseDetector


class Brows(RiseDetector):
    height = 0.037
    noticed_height = 0.018
    shortest_s = 0.2
    resting_quantile = 0.3

    def measure(self, moment: Moment) -> float:
        return moment.reading.brows
