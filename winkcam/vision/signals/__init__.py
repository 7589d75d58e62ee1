"""One detector for each kind of signal."""

from winkcam.vision.signals.base import SignalDetector
from winkcam.vision.signals.wink import Wink

DETECTORS: dict[str, type[SignalDetector]] = {"wink": Wink}
