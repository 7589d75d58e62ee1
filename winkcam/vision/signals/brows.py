"""Raised brows."""

from winkcam.vision.signals.base import Moment
from winkcam.vision.signals.rise import RiseDetector


class Brows(RiseDetector):
    height = 0.04
    shortest_s = 0.2
    resting_quantile = 0.4

    def measure(self, moment: Moment) -> float:
        return moment.reading.brows
