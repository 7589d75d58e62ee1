"""Rebuilds the eye model from nothing but seeds. Run it as `python -m models.build`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from models.camera import Camera
from models.eye_set import rendered_eyes
from samples.renderer.head.surface import Array


class Round(NamedTuple):
    shards: int  # of a thousand eyes
    steps: int


# Each round goes on from the weights of the one before, with more eyes.
ROUNDS = (Round(16, 5000),)
_BATCH = 128
_POOL = 8192


def batches(eyes: Array, seed: int) -> Iterator[tuple[Array, Array]]:
    """Patches and their truth without end. A patch costs as much to make as to learn from, so each serves twice."""
    camera, rng = Camera(seed), np.random.default_rng(seed)

    def fresh(count: int) -> tuple[Array, Array]:
        patches, truth = zip(*(camera.shoot(eyes[index]) for index in rng.integers(len(eyes), size=count)), strict=True)
        return np.array(patches), np.array(truth, np.float32)

    waiting_patches, waiting_truth = fresh(_POOL)
    while True:
        places = rng.choice(_POOL, _BATCH // 2, replace=False)
        patches, truth = fresh(len(places))
        yield np.concatenate([patches, waiting_patches[places]]), np.concatenate([truth, waiting_truth[places]])
        waiting_patches[places], waiting_truth[places] = patches, truth


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--work",
    type=Path,
    default="build/eyes",
    help="Where renders and finished rounds are kept, to go on from after a stop. Empty it after changing the code.",
)
@click.option("--out", type=Path, default="models/eye.onnx", help="Where the weights go.")
def main(work: Path, out: Path) -> None:
    from models.network import export, train

    previous = None
    for number, (shards, steps) in enumerate(ROUNDS):
        checkpoint = work / f"round-{number}.pt"
        if not checkpoint.exists():
            train(batches(rendered_eyes(work, range(shards)), seed=number), steps, previous, checkpoint)
        previous = checkpoint
    export(checkpoint, out)


if __name__ == "__main__":
    main()
