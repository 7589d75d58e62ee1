"""A video with its truth, read once however many tests look at it."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from winkcam.capture.layout import Layout, Lens
from winkcam.vision.detect import Detection, detect
from winkcam.vision.signals.calibration import Take, calibrate
from winkcam.vision.signals.watcher import judge
from winkcam.vision.thresholds import shipped_thresholds

FOOTAGE = Path(__file__).resolve().parents[1] / "footage"
SETTLE_S = 1.0


class Scene(NamedTuple):
    truth: dict
    lenses: list
    detection: Detection
    readings: list

    def judged(self, seats):
        return judge(self.readings, seats, self.lenses, shipped_thresholds())

    def judged_for(self, kind):
        """A scene that was read for any signal but the wink serves them all."""
        return self.judged([replace(seat, signal=kind) for seat in self.detection.seats])

    def true_seat(self, seat):
        """The truth's number for a seat that was found. A clip with no seats in its truth has one."""
        camera, x, y = self.detection.in_picture(seat)
        views = [
            ((view["x"] - x) ** 2 + (view["y"] - y) ** 2, number)
            for number, true in enumerate(self.truth.get("seats", []))
            for view in true.get("views", [true])
            if view.get("camera", 0) == camera
        ]
        return min(views, default=(0, 0))[1]


@cache
def read_scene(truth_path, signal="wink"):
    truth = json.loads(truth_path.read_text())
    beside = [path for path in truth_path.parent.glob(f"{truth_path.stem}.*") if path != truth_path]
    videos = [truth_path.parent / name for name in truth.get("videos", [])] or beside
    options = dict(zip(truth.get("options", [])[::2], truth.get("options", [])[1::2], strict=True))
    lens = Lens(Layout(options.get("--layout", "flat")), float(options.get("--fov", 0)) or None)
    readings = []
    detection = detect(videos, lens, signal, on_sighting=lambda sighting: readings.append(sighting.reading))
    readings.sort(key=lambda reading: reading.t_s)
    return Scene(truth, [lens] * len(videos), detection, readings)


def rendered(name, signal="wink"):
    return read_scene(FOOTAGE / f"{name}.json", signal)


def calibrations():
    """By seat, from the rendered video of the guided routine."""
    scene = rendered("calibration")
    takes = [
        Take(
            step["kind"], [r for r in scene.readings if step["start"] + SETTLE_S <= r.t_s < step["end"]], step["target"]
        )
        for step in scene.truth["steps"]
    ]
    return {seat.id: calibrate(seat, takes, shipped_thresholds()) for seat in scene.detection.seats}


def calibrated(play):
    """The evidence in other footage of the same players, judged with their calibrations."""
    results, seats = calibrations(), play.detection.seats
    return play.judged([replace(seat, eyes=results[seat.id].eyes, facings=results[seat.id].facings) for seat in seats])
