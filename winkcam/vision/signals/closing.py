"""The part of a stretch of frames in which one eye was most clearly more closed than the other."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from winkcam.vision.closure import Moment
from winkcam.vision.seating import Eye

EYES: tuple[Eye, Eye] = ("left", "right")


class Closing(NamedTuple):
    eye: Eye
    start_s: float
    end_s: float
    shut: float
    gap: float
    """How much more closed it was than the other eye; NaN if that one was unseen."""


class _Sample(NamedTuple):
    t_s: float
    shut: float
    depth: float


def deepest_closing(moments: Sequence[Moment], eye: Eye, hold_s: float) -> Closing | None:
    """Depth is averaged over `hold_s`, since a lopsided blink's lead is gone in a frame or two."""
    seen = [moment.closure for moment in moments if not math.isnan(moment.closure.of(eye))]
    compared = [closure for closure in seen if not math.isnan(closure.lead(eye))]
    if not seen:
        return None
    has_gap = 3 * len(compared) >= len(seen)
    samples = [
        _Sample(c.t_s, c.of(eye), c.lead(eye) if has_gap else c.of(eye)) for c in (compared if has_gap else seen)
    ]
    windows = ([sample for sample in samples if abs(sample.t_s - middle.t_s) <= hold_s / 2] for middle in samples)
    best = max(windows, key=lambda window: sum(sample.depth for sample in window))
    shut, depth = fmean(sample.shut for sample in best), fmean(sample.depth for sample in best)
    leading = [sample for sample in samples if sample.depth >= depth / 2] or best
    return Closing(eye, leading[0].t_s, leading[-1].t_s, shut, depth if has_gap else math.nan)
