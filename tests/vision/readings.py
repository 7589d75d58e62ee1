"""Made-up readings of a round table, for testing what is judged from them."""

import math

from winkcam.capture.layout import Layout, Lens
from winkcam.game.events import Signal, Watched
from winkcam.vision.playback import OPENING_S
from winkcam.vision.reading import Reading
from winkcam.vision.seating import FacePosition, Seat
from winkcam.vision.signals.watcher import Watcher
from winkcam.vision.table.gaze import PUPIL_DEG
from winkcam.vision.thresholds import shipped_thresholds

PANORAMA = Lens(Layout.PANORAMA)
SIZE = 0.04
OPEN, SHUT = 0.05, 0.97


def round_table(count=4):
    return [Seat(n, (FacePosition(0, n, (n + 0.5) / count, 0.4, SIZE),)) for n in range(count)]


def eyes(left=0.0, right=0.0):
    """The measures of two eyes, each from 0 (open) to 1 (shut)."""
    measures = {}
    for side, closure in (("left", left), ("right", right)):
        measures[f"{side}_shut"] = OPEN + closure * (SHUT - OPEN)
        measures[f"{side}_lid"] = 0.28 * (1 - 0.8 * closure)
        measures[f"{side}_closing"] = closure
        measures[f"{side}_sealed"] = closure**8
        measures[f"{side}_change"] = 0.02 + 0.25 * closure
    return measures


def facing(bearing_deg):
    """Head and eyes share the turn."""
    return {"yaw_deg": 0.6 * bearing_deg} | irises(0.4 * bearing_deg)


def irises(left_deg, right_deg=None):
    """The eye model and the mesh agree on them."""
    turns_deg = {"left": left_deg, "right": left_deg if right_deg is None else right_deg}
    return {f"{eye}_iris_deg": deg for eye, deg in turns_deg.items()} | {
        f"{eye}_pupil": deg / PUPIL_DEG for eye, deg in turns_deg.items()
    }


LOST = dict.fromkeys(Reading._field_defaults, math.nan) | {"presence": 0.0}
_AT_REST = dict.fromkeys(Reading._field_defaults, 0.0) | {"presence": 1.0, "background": math.nan} | eyes()


def film(*acts, seconds=10.0, fps=30.0, place=None, **always):
    """One face's readings. An act is (start_s, end_s, measures); with measures of None its frames are dropped."""
    place = place or round_table()[0].places[0]
    rest = Reading(0, place.camera, place.face, place.x, place.y, place.size, 150, 120, 120, 1.0, **_AT_REST)
    readings = []
    for frame in range(round(seconds * fps)):
        t_s = frame / fps
        now = [measures for start_s, end_s, measures in acts if start_s <= t_s < end_s]
        if None not in now:
            readings.append(rest._replace(t_s=t_s, **always | {k: v for measures in now for k, v in measures.items()}))
    return readings


def judge(readings, seats, lenses, thresholds):
    """The evidence in readings that are in time order. The watcher learns from their opening first, as in `detect`."""
    flushed_s = readings[0].t_s if readings else 0.0
    watcher, evidence = Watcher(seats, lenses, thresholds, start_s=flushed_s), []
    for reading in readings:
        watcher.learn(reading)
        if reading.t_s - flushed_s > OPENING_S:
            break
    for reading in readings:
        watcher.feed(reading)
        if reading.t_s - flushed_s >= 5:
            evidence += watcher.flush(flushed_s := reading.t_s)
    return sorted(evidence + watcher.finish(), key=lambda item: item.start_s)


def evidence_of(readings, seats=None, lenses=(PANORAMA,), thresholds=None):
    in_order = sorted(readings, key=lambda reading: reading.t_s)
    return judge(in_order, seats or round_table(), dict(enumerate(lenses)), thresholds or shipped_thresholds())


def signals_in(evidence):
    return [item for item in evidence if isinstance(item, Signal)]


def sure_signals_in(evidence):
    return [signal for signal in signals_in(evidence) if signal.confidence >= 0.5]


def watched(evidence, start_s, end_s, seat=0, toward=None):
    """Whether spans, joined as the referee joins them, hold that time. `toward` None asks for everyone."""
    reached_s = start_s
    for span in sorted((e for e in evidence if isinstance(e, Watched) and e.player == seat), key=lambda e: e.start_s):
        if (span.targets is None or toward in span.targets) and span.start_s - reached_s < 0.1:
            reached_s = max(reached_s, span.end_s)
    return reached_s >= end_s
