"""Measures the four other signals: `python -m tests.vision.signals.figures TRUTH.json…`."""

import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from winkcam.capture.layout import Layout, Lens
from winkcam.game.evidence import Span
from winkcam.game.referee import SURE, WATCH_S, join_spans
from winkcam.vision.detect import detect
from winkcam.vision.evidence import Signal, Watched
from winkcam.vision.thresholds import shipped_thresholds
from winkcam.vision.watcher import judge

KINDS = ("brows", "kiss", "nod", "double_blink")
SLACK_S = 0.25
LONGEST_LABEL_S = 5  # A longer one says only that the face never rests.


class Footage:
    """A video, read once, beside its truth. Seats are found from left to right, which is the truth's order."""

    def __init__(self, truth_file):
        self.truth = json.loads(truth_file.read_text(encoding="utf-8"))
        (video,) = (file for file in truth_file.parent.glob(f"{truth_file.stem}.*") if file != truth_file)
        self.lens = Lens(Layout.PANORAMA if "panorama" in self.truth.get("options", []) else Layout.FLAT)
        self.readings = []
        self.seats = detect(
            [video], self.lens, on_sighting=lambda sighting: self.readings.append(sighting.reading)
        ).seats

    def evidence(self, kind):
        seats = [replace(seat, signal=kind) for seat in self.seats]
        return judge(self.readings, seats, [self.lens], shipped_thresholds())

    def labels(self, kind):
        labels = self.truth.get("other_signals", [])
        return [{"seat": 0, **label} for label in labels if label["kind"].replace("pucker", "kiss") == kind]

    def tally(self, kind):
        evidence, labels, counts = self.evidence(kind), self.labels(kind), Counter()
        for label in labels:
            if label["end"] - label["start"] <= LONGEST_LABEL_S:
                signals = during(evidence, label["seat"], label["start"], label["end"])
                sure = [signal for signal in signals if signal.confidence >= SURE]
                counts["given"] += 1
                counts["found"] += bool(sure)
                counts["target first"] += any(signal.targets[:1] == (label.get("target"),) for signal in sure)
                counts["wrongly cleared"] += cleared(
                    evidence, label["seat"], label.get("target"), label["start"], label["end"]
                )
        true = {signal for label in labels for signal in during(evidence, label["seat"], label["start"], label["end"])}
        counts["false calls"] = sum(isinstance(s, Signal) and s.confidence >= SURE and s not in true for s in evidence)
        counts["face seconds"] = round(self.truth["seconds"] * len(self.seats))
        for seat, seeker, start_s, end_s in self._innocent_stretches(labels):
            counts["innocent"] += 1
            counts["innocent cleared"] += cleared(evidence, seat, seeker, start_s, end_s)
        return counts

    def _innocent_stretches(self, labels):
        """Every five seconds, for each player and each seeker to whom they gave no signal."""
        seats = range(len(self.seats))
        for end_s in range(int(WATCH_S) + 1, int(self.truth["seconds"]), 5):
            recent = [
                label
                for label in labels
                if label["end"] > end_s - WATCH_S - SLACK_S and label["start"] < end_s + SLACK_S
            ]
            for seat in seats:
                for seeker in [other for other in seats if other != seat] if "seats" in self.truth else [None]:
                    if not any((label["seat"], label.get("target")) == (seat, seeker) for label in recent):
                        yield seat, seeker, end_s - WATCH_S, end_s


def during(evidence, seat, start_s, end_s):
    signals = (item for item in evidence if isinstance(item, Signal) and item.seat == seat)
    return [signal for signal in signals if signal.start_s <= end_s + SLACK_S and start_s - SLACK_S <= signal.end_s]


def cleared(evidence, seat, seeker, start_s, end_s):
    """Whether the referee would rule `clear` on that time. A seeker of None stands for anyone."""

    def concerns(item):
        return seeker is None or not item.targets or seeker in item.targets

    spans = [Span(w.start_s, w.end_s) for w in evidence if isinstance(w, Watched) and w.seat == seat and concerns(w)]
    watched = any(span.start_s <= start_s and end_s <= span.end_s for span in join_spans(spans))
    return watched and not any(map(concerns, during(evidence, seat, start_s, end_s)))


if __name__ == "__main__":
    footage = [Footage(Path(name)) for name in sys.argv[1:]]
    for kind in KINDS:
        print(kind, dict(sum((video.tally(kind) for video in footage), Counter())))
