"""Rebuilds the models from seeds, each from those before it. Run it as `python -m models.build eye|closing|judge`."""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from models.camera import PoorCamera
from models.closings import proposed_closings
from models.eye_set import FIRST_ASIDE_SHARD, rendered_eyes
from models.painted import painted_takes
from models.pairs import pair_batches
from models.sequences import read_faces
from models.takes import rendered_takes
from samples.renderer.head.surface import Array

_SHARDS = [*range(34), *range(FIRST_ASIDE_SHARD, FIRST_ASIDE_SHARD + 12)]
# Longer training gains a little on renders and loses a little on real winks.
_STEPS = 14_000
_BATCH = 128
_POOL = 8192
_SKETCHED = 0.28

_TAKE_SHARDS = range(14)
_CLOSING_STEPS, _CLOSING_BATCH = 9000, 96
_PAINTED = 0.28
"""The share of real faces in a batch. They are only 15 people."""

_EVERY_NTH_PAINTED = 4
_FILMS, _JUDGE_STEPS = 2500, 3000

_WORK = click.option("--work", type=Path, default="build/eyes", help="Where renders are kept between runs.")
_PHOTOS = click.option(
    "--photos", type=click.Path(exists=True, path_type=Path), required=True, help="The Pointing '04 head poses."
)


def eye_batches(eyes: Array, seed: int) -> Iterator[tuple[Array, Array]]:
    """Patches and their truth without end. A patch costs as much to make as to learn from, so each serves twice."""
    camera, rng = PoorCamera(seed), np.random.default_rng(seed)

    def fresh(count: int) -> tuple[Array, Array]:
        picks = rng.integers(len(eyes), size=round(count * (1 - _SKETCHED)))
        shots = [camera.shoot(eyes[index]) for index in picks]
        patches, truth = zip(*shots, *(camera.shoot_sketch() for _ in range(count - len(picks))), strict=True)
        return np.array(patches), np.array(truth, np.float32)

    waiting_patches, waiting_truth = fresh(_POOL)
    while True:
        places = rng.choice(_POOL, _BATCH // 2, replace=False)
        patches, truth = fresh(len(places))
        yield np.concatenate([patches, waiting_patches[places]]), np.concatenate([truth, waiting_truth[places]])
        waiting_patches[places], waiting_truth[places] = patches, truth


@click.group(help=__doc__, context_settings={"show_default": True})
def main() -> None:
    pass


@main.command(help="The eye model, which reads one picture of an eye.")
@_WORK
def eye(work: Path) -> None:
    from models.network import train_eye_model

    train_eye_model(eye_batches(rendered_eyes(work, _SHARDS), seed=0), _STEPS, Path("models/eye.onnx"))


@main.command(help="The closing model, which compares two pictures of an eye.")
@_WORK
@_PHOTOS
def closing(work: Path, photos: Path) -> None:
    from models.network import train_closing_model

    takes = [rendered_takes(work, _TAKE_SHARDS), painted_takes(photos, work)]
    batches = pair_batches(takes, (1 - _PAINTED, _PAINTED), _CLOSING_BATCH, seed=0)
    train_closing_model(batches, _CLOSING_STEPS, Path("models/closing.onnx"))


@main.command(help="The judge, which decides whether a closing was a wink.")
@_WORK
@_PHOTOS
def judge(work: Path, photos: Path) -> None:
    from models.network import train_judge

    takes = np.concatenate([rendered_takes(work, _TAKE_SHARDS), painted_takes(photos, work)[::_EVERY_NTH_PAINTED]])
    rows, truth = proposed_closings(read_faces(takes, seed=3), _FILMS, seed=4)
    train_judge(rows, truth, _JUDGE_STEPS, Path("models/judge.npz"))


if __name__ == "__main__":
    main()
