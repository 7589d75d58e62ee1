"""One detector for each kind of signal.

A new kind is a small class like `BrowsDetector` or `NodDetector`, named here and in `SIGNAL_KINDS`, with its words in
`game/wording.py`. Calibration, targets and watched time need no change.
"""

from winkcam.vision.signals.movement import MovementDetector
from winkcam.vision.signals.rise import BrowsDetector, KissDetector
from winkcam.vision.signals.swing import DoubleBlinkDetector, NodDetector

GESTURE_DETECTORS: dict[str, type[MovementDetector]] = {
    "brows": BrowsDetector,
    "kiss": KissDetector,
    "nod": NodDetector,
    "double_blink": DoubleBlinkDetector,
}
