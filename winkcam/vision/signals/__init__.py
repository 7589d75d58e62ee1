"""One detector for each kind of signal.

A new kind is a small class like `BrowsDetector` or `NodDetector`, named here and in `SIGNAL_KINDS`, with its words in
`game/wording.py`. Calibration, targets and watched time need no change.
"""

from winkcam.vision.signals.base import SignalDetector
from winkcam.vision.signals.brows import BrowsDetector
from winkcam.vision.signals.double_blink import DoubleBlinkDetector
from winkcam.vision.signals.kiss import KissDetector
from winkcam.vision.signals.movement import MovementDetector
from winkcam.vision.signals.nod import NodDetector
from winkcam.vision.signals.wink import WinkDetector

GESTURE_DETECTORS: dict[str, type[MovementDetector]] = {
    "brows": BrowsDetector,
    "kiss": KissDetector,
    "nod": NodDetector,
    "double_blink": DoubleBlinkDetector,
}
DETECTORS: dict[str, type[SignalDetector]] = {"wink": WinkDetector, **GESTURE_DETECTORS}
