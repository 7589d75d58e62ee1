"""Rebuilds the eye model from nothing but seeds. Run it as `python -m models.build`."""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from models.camera import PoorCamera
from models.eye_set import FIRST_ASIDE_SHARD, rendered_eyes
from samples.renderer.head.surface import Array

_SHARDS = [*range(34), *range(FIRST_ASIDE_SHARD, FIRST_ASIDE_SHARD + 12)]
# Longer training gains a little on renders and loses a little on real winks.
_STEPS = 14_000
_BATCH = 128
_POOL = 8192
_SKETCHED = 0.28


def batches(eyes: Array, seed: int) -> Iterator[tuple[Array, Array]]:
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


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--work", type=Path, default="build/eyes", help="Where renders are kept between runs.")
@click.option("--out", type=Path, default="models/eye.onnx", help="Where the weights go.")
def main(work: Path, out: Path) -> None:
    from models.network import train

    train(batches(rendered_eyes(work, _SHARDS), seed=0), _STEPS, out)


if __name__ == "__main__":
    main()
