"""`python -m tests.accuracy scenes|videos|held-out|fairface`."""

from collections import Counter
from pathlib import Path
from unittest import mock

import click
import numpy as np

from models.fairface import adults, fitted_faces
from models.footage import read_scene
from models.judge import all_examples, fit, scenes_in
from tests.accuracy.footage import calibrated, judged_again, judged_for, rendered
from tests.accuracy.tally import tally, true_among
from winkcam.vision.faces.eye_model import HIDDEN, SHUT, EyeModel
from winkcam.vision.faces.eye_patch import cut_eye_patches
from winkcam.vision.seating import SIGNAL_KINDS

COLUMNS = (
    "given",
    "found",
    "false calls",
    "false doubts",
    "wrongly cleared",
    "cleared late",
    "target first",
    "guilty seen",
    "innocent",
    "innocent clear",
    "innocent seen",
)
FAIRFACE_SHUT, FAIRFACE_LEAD = 0.7, 0.4
CONFIDENCES = ((0.9, 2), (0.5, 0.9), (0.1, 0.5), (0, 0.1))


def row(name, counts):
    click.echo(f"| {name:<18} | " + " | ".join(f"{counts[title]:>{len(title)}}" for title in COLUMNS) + " |")


@click.group()
@click.pass_context
def main(context):
    if context.invoked_subcommand != "fairface":
        row("", {title: title for title in COLUMNS})


@main.command()
def scenes():
    """Count the winks in the project's rendered scenes."""
    for name in ("game", "two_cameras", "back_to_back", "passers", "play"):
        row(name, tally(rendered(name)))
    row("play, calibrated", tally(rendered("play"), calibrated(rendered("play"))))


@main.command()
@click.argument("truths", metavar="TRUTH.json...", nargs=-1, type=click.Path(exists=True, path_type=Path))
def videos(truths):
    """Count every kind of signal in the videos beside these truths."""
    for_winks, for_others = ([read_scene(truth, kind) for truth in truths] for kind in ("wink", "kiss"))
    for kind in SIGNAL_KINDS:
        read = for_winks if kind == "wink" else for_others
        row(kind, sum((tally(scene, judged_for(scene, kind), kind) for scene in read), Counter()))
    for scene in for_winks:
        if "hard" in scene.truth:
            row("wink, calibrated", tally(scene, calibrated(scene)))


@main.command()
@click.argument("footage", type=click.Path(exists=True, path_type=Path))
@click.option("--work", type=Path, default="build/eyes", help="Where `models.build judge` keeps its readings.")
def held_out(footage, work):
    """Judge each person in the scoring footage with a judge that was fitted without them."""
    read = scenes_in(footage, work)
    examples, counts, judgements = all_examples(read), {}, []
    for person in sorted({scene.person for scene in read} - {"gallery"}):
        weights = fit([each for each in examples if each.person.rpartition(" ")[0] != person])
        with mock.patch("winkcam.vision.signals.wink_judge.judge_weights", return_value=weights):
            judgements += [(scene, judged_again(scene)) for scene in read if scene.person == person]
    for scene, evidence in judgements:
        counts[scene.path.parent.name] = counts.get(scene.path.parent.name, Counter()) + tally(scene, evidence)
    for name in sorted(counts):
        row(name, counts[name])
    for low, high in CONFIDENCES:
        true, all_ = map(sum, zip(*(true_among(*each, low, high) for each in judgements), strict=True))
        click.echo(f"winks with a confidence from {low} to {min(high, 1)}: {true} of {all_} are true")


@main.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def fairface(folder):
    """Count the held-out adults of FairFace, who almost never wink, in whom the eye model reads a wink."""
    model, faces = EyeModel(), fitted_faces(adults(folder, "val"))
    eyes = np.array([model.read(cut_eye_patches(*face)) for _, face in faces])
    shut, is_hidden = eyes[..., SHUT], eyes[..., HIDDEN].max(axis=1) >= 0.5
    winks = (shut.max(axis=1) >= FAIRFACE_SHUT) & (np.ptp(shut, axis=1) >= FAIRFACE_LEAD) & ~is_hidden
    click.echo(f"Of {len(eyes)} faces, {winks.mean():.1%} read as a wink and {is_hidden.mean():.1%} have a hidden eye.")


if __name__ == "__main__":
    main()
