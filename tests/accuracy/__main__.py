"""`python -m tests.accuracy [TRUTH.json…]`."""

from collections import Counter
from pathlib import Path

import click

from tests.accuracy.footage import calibrated, read_scene, rendered
from tests.accuracy.tally import tally, true_among
from winkcam.vision.seating import SIGNAL_KINDS

COLUMNS = ("given", "found", "false calls", "false doubts", "wrongly cleared", "target first", "guilty seen")
COLUMNS += ("innocent", "innocent clear", "innocent seen")
CONFIDENCES = ((0.9, 2), (0.5, 0.9), (0.1, 0.5), (0, 0.1))


def row(name, counts):
    click.echo(f"| {name:<18} | " + " | ".join(f"{counts[title]:>{len(title)}}" for title in COLUMNS) + " |")


@click.command()
@click.argument("truths", metavar="[TRUTH.json]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(truths):
    """Count winks in the project's rendered scenes, or every kind of signal in the videos beside these truths."""
    row("", {title: title for title in COLUMNS})
    if not truths:
        for name in ("two_cameras", "back_to_back", "passers", "play"):
            row(name, tally(rendered(name)))
        row("play, calibrated", tally(rendered("play"), calibrated(rendered("play"))))
        return
    scenes = [read_scene(truth) for truth in truths]
    for kind in SIGNAL_KINDS:
        read = scenes if kind == "wink" else [read_scene(truth, "kiss") for truth in truths]
        row(kind, sum((tally(scene, scene.judged_for(kind), kind) for scene in read), Counter()))
    for scene in scenes:
        if "hard" in scene.truth:
            row("wink, calibrated", tally(scene, calibrated(scene)))
    for low, high in CONFIDENCES:
        true, all_ = map(sum, zip(*(true_among(scene, low, high) for scene in scenes), strict=True))
        click.echo(f"winks with a confidence from {low} to {min(high, 1)}: {true} of {all_} are true")


main()
