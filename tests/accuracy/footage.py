"""The project's own scenes, each read once however many tests look at it, and judged again in other ways."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from models.footage import read_scene
from tests.vision.readings import judge
from winkcam.resources import shipped
from winkcam.vision.thresholds import shipped_thresholds
from winkcam.vision.warm_up import SETTLE_S, Opening, Turn, learn

FOOTAGE = Path(__file__).resolve().parents[1] / "footage"


@cache
def rendered(name, signal="wink"):
    return read_scene(FOOTAGE / f"{name}.json", signal, shipped("samples") if name == "game" else None)


def judged(scene, seats):
    lenses = {place.camera: scene.detection.lens for seat in seats for place in seat.places}
    return judge(scene.readings, seats, lenses, shipped_thresholds())


def judged_again(scene):
    """A scene's readings under today's judge, after the warm-up that it opens with, if any."""
    seats, options = scene.detection.seats, scene.truth.get("options", [])
    if "--warm-up" in options:
        opening = Opening(float(options[options.index("--warm-up") + 1]), has_signals=True)
        seats = opening.learn([replace(seat, eyes=None) for seat in seats], scene.readings, shipped_thresholds()).seats
    return judged(scene, seats)


def judged_for(scene, kind):
    """A scene that was read for any signal but the wink serves them all."""
    return judged(scene, [replace(seat, signal=kind) for seat in scene.detection.seats])


def warmed_up():
    """The findings of the rendered video of a warm-up."""
    scene = rendered("calibration")
    everyone, turns = {seat.id for seat in scene.detection.seats}, []
    for step in (step for step in scene.truth["steps"] if step["kind"] == "wink"):
        readings = [each for each in scene.readings if step["start"] + SETTLE_S <= each.t_s < step["end"]]
        turns.append(Turn(step["target"], everyone - {step["target"]}, readings, SETTLE_S))
    return learn(scene.detection.seats, turns, shipped_thresholds())


def calibrated(play):
    """The evidence in other footage of the same players, judged with their calibrations."""
    pairs = zip(play.detection.seats, warmed_up().seats, strict=True)
    return judged(play, [replace(learned, places=seat.places) for seat, learned in pairs])
