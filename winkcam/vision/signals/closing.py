"""The part of a stretch of frames in which one eye was most clearly more closed than the other."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from winkcam.vision.seating import Eye
from winkcam.vision.signals.closure import Sample

EYES: tuple[Eye, Eye] = ("left", "right")
_LONGEST_BREAK_S = 0.3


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


def deepest_closing(moments: Sequence[Sample], eye: Eye, hold_s: float) -> Closing | None:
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
    leading_s = [sample.t_s for sample in samples if sample.depth >= depth / 2]
    peak_s = max(best, key=lambda sample: sample.depth).t_s
    start_s = _reach(peak_s, (t_s for t_s in reversed(leading_s) if t_s < peak_s))
    end_s = _reach(peak_s, (t_s for t_s in leading_s if t_s > peak_s))
    return Closing(eye, start_s, end_s, shut, depth if has_gap else math.nan)


def _reach(from_s: float, times_s: Iterable[float]) -> float:
    """The last of these times before the first long break."""
    for t_s in times_s:
        if abs(t_s - from_s) > _LONGEST_BREAK_S:
            break
        from_s = t_s
    return from_s
