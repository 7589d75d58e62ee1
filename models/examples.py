"""The judge's examples: the candidates that winkcam itself finds in a face's readings, and which of them were winks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from winkcam.vision.playback import OPENING_S
from winkcam.vision.reading import FROZEN_CHANGE, Reading
from winkcam.vision.seating import EYES, Eye
from winkcam.vision.signals.candidates import CandidateFinder, WinkCandidate
from winkcam.vision.signals.face_watcher import LOST_S
from winkcam.vision.signals.history import FaceHistory
from winkcam.vision.thresholds import shipped_thresholds

_SLACK_S, _UNCLEAR_SLACK_S = 0.05, 0.25
_LID_MEASURES = ("shut", "closing", "change", "lid", "sealed")
_BENDS = np.array([1, 1, 0.7, 1, 5])
"""The power of a lid's travel by which each measure moves. Lids meet only at its very end."""
_MOST_NARROWED = 0.55
_LEAST_HELD_S = 0.35


class TrueWink(NamedTuple):
    eye: Eye
    start_s: float
    end_s: float
    plainness: float
    """1 where anyone would call it a wink, and less where it is faint or the other eye nearly shuts too."""


def labelled_candidates(
    readings: Sequence[Reading], winks: Sequence[TrueWink], unclear: Sequence[Sequence[float]] = ()
) -> list[tuple[WinkCandidate, float]]:
    """Each with its plainness, or 0. A wink is its plainest candidate, and its other scraps are left out."""
    candidates = _candidates([each for each in readings if each.found and each.change > FROZEN_CHANGE])
    # The rules of safety, and not the judge, deal with an eye that is out of sight.
    candidates = [each for each in candidates if any(sample.both_eyes_seen for sample in each.during)]
    truths = [
        math.nan if any(_overlaps(candidate, start_s, end_s, _UNCLEAR_SLACK_S) for start_s, end_s in unclear) else 0.0
        for candidate in candidates
    ]
    for eye, start_s, end_s, plainness in winks:
        parts = [
            n for n, each in enumerate(candidates) if each.eye == eye and _overlaps(each, start_s, end_s, _SLACK_S)
        ]
        for number in parts:
            truths[number] = plainness if number == max(parts, key=lambda n: _lead(candidates[n])) else math.nan
    return [(candidate, truth) for candidate, truth in zip(candidates, truths, strict=True) if not math.isnan(truth)]


def restyled(readings: Sequence[Reading], winks: Sequence[TrueWink], rng: np.random.Generator) -> list[Reading]:
    """Give grafted winks the ways of real ones, in which lids take time to move and the other eye joins in."""
    t_s = np.array([reading.t_s for reading in readings])
    traces = {
        eye: np.array([[getattr(reading, f"{eye}_{name}") for name in _LID_MEASURES] for reading in readings])
        for eye in EYES
    }
    for eye, start_s, end_s, _ in winks:
        own, other = traces[eye], traces["left" if eye == "right" else "right"]
        during, before = (start_s <= t_s) & (t_s <= end_s), np.searchsorted(t_s, start_s - _SLACK_S) - 1
        if not during.any() or before < 0:
            continue
        shut, length_s = np.median(own[during], axis=0), end_s - start_s
        follows = during * rng.uniform(0, _MOST_NARROWED) * (other[during, 0].mean() < _MOST_NARROWED / 2)
        # The other eye shuts too as the wink begins or ends, unless that would leave a blink.
        for edge_s in (start_s, end_s) if length_s >= _LEAST_HELD_S else ():
            if rng.random() < 0.5:
                pulse = np.interp(abs(t_s - edge_s), (0.04, 0.1), (rng.uniform(0.5, 1), 0))
                follows = np.maximum(follows, pulse)
        closes = np.interp(
            t_s, (start_s - rng.uniform(0.04, 0.15), start_s, end_s, end_s + rng.uniform(0.05, 0.25)), (0, 1, 1, 0)
        )
        for trace, share in (own, ~during * np.maximum(closes, follows)), (other, follows):
            trace += share[:, None] ** _BENDS * (shut - trace)
    names = [f"{eye}_{name}" for eye in EYES for name in _LID_MEASURES]
    rows = np.hstack([*traces.values()]).tolist()
    return [reading._replace(**dict(zip(names, row, strict=True))) for reading, row in zip(readings, rows, strict=True)]


def _candidates(readings: Sequence[Reading]) -> list[WinkCandidate]:
    history, finder, found = FaceHistory(), CandidateFinder(), []
    max_hidden = shipped_thresholds().sight.max_hidden
    for reading in readings:
        if reading.t_s < readings[0].t_s + OPENING_S:
            history.learn(reading, max_hidden)
    for before, reading in zip([*readings[:1], *readings], readings, strict=False):
        found += finder.close() if reading.t_s - before.t_s > LOST_S else []
        found += finder.feed(history.learn(reading, max_hidden))
    return found + finder.close()


def _overlaps(candidate: WinkCandidate, start_s: float, end_s: float, slack_s: float) -> bool:
    return candidate.start_s <= end_s + slack_s and start_s - slack_s <= candidate.end_s


def _lead(candidate: WinkCandidate) -> float:
    own = EYES.index(candidate.eye)
    return sum(sample.eyes[own].closure - sample.eyes[1 - own].closure for sample in candidate.during)
