"""One detector for each kind of signal."""

from winkcam.vision.signals.base import SignalDetector
from winkcam.vision.signals.brows import Brows
from winkcam.vision.signals.double_blink import DoubleBlink
from winkcam.vision.signals.kiss import Kiss
from winkcam.vision.signals.nod import Nod
from winkcam.vision.signals.wink import Wink

DETECTORS: dict[str, type[SignalDetector]] = {
    "wink": Wink,
    "brows": Brows,
    "kiss": Kiss,
    "nod": Nod,
    "double_blink": DoubleBlink,
}
