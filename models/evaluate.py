"""Scores the eye model on rendered eyes that it never trained on. Run it as `python -m models.evaluate`."""

from pathlib import Path

import click
import numpy as np

from models.camera import PoorCamera
from models.eye_set import rendered_eyes
from samples.renderer.head.surface import Array
from winkcam.vision.faces.eye_model import HIDDEN, IRIS_YAW_DEG, SHUT, EyeModel

_HELD_OUT_SHARDS = range(9000, 9002)
_CAMERAS_PER_EYE = 4


def _row(name: str, read: Array, truth: Array) -> str:
    in_view = truth[:, HIDDEN] == 0
    answered = in_view & (read[:, HIDDEN] < 0.5)
    is_open, is_shut = answered & (truth[:, SHUT] <= 0.25), answered & (truth[:, SHUT] >= 0.9)
    error = abs(read - truth)
    cells = [
        name,
        f"{in_view.sum()}",
        f"{1 - answered.sum() / in_view.sum():.1%}",
        f"{np.mean(read[is_shut, SHUT] < 0.5):.1%}",
        f"{np.mean(read[is_open, SHUT] >= 0.5):.1%}",
        f"{error[answered, SHUT].mean():.2f}",
        f"{error[is_open, IRIS_YAW_DEG].mean():.1f}°",
    ]
    return f"| {' | '.join(cells)} |"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--work", type=Path, default="build/eyes", help="Where renders are kept.")
@click.option("--weights", type=Path, default="models/eye.onnx", help="The model to score.")
def main(work: Path, weights: Path) -> None:
    eyes = rendered_eyes(work, _HELD_OUT_SHARDS).repeat(_CAMERAS_PER_EYE)
    camera, model = PoorCamera(seed=_HELD_OUT_SHARDS.start), EyeModel(weights)
    patches, truths = zip(*(camera.shoot(eye) for eye in eyes), strict=True)
    # Every patch is stored as a left eye.
    read = np.array([model.read(np.array([[patch, patch]]))[0, 0] for patch in patches])
    truth, turn_deg = np.array(truths), eyes["turn_deg"]
    groups = {
        "within 30°, no glasses": (abs(turn_deg) < 30) & ~eyes["glasses"],
        "within 30°, glasses": (abs(turn_deg) < 30) & eyes["glasses"],
        "near eye, 30° to 85°": turn_deg <= -30,
        "far eye, 30° to 45°": (turn_deg >= 30) & (turn_deg < 45),
        "far eye, 45° to 55°": (turn_deg >= 45) & (turn_deg < 55),
        "far eye, past 55°": turn_deg >= 55,
    }
    click.echo("| head turn | patches | declined | shut read open | open read shut | `shut` error | iris error |")
    click.echo("|---" * 7 + "|")
    for name, members in groups.items():
        click.echo(_row(name, read[members], truth[members]))
    hidden = truth[:, HIDDEN] == 1
    click.echo(f"\nOf {hidden.sum()} hidden eyes, {np.mean(read[hidden, HIDDEN] >= 0.5):.1%} are read as hidden.")


if __name__ == "__main__":
    main()
