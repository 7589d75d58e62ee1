"""Makes the takes and pairs that the eye model learns from, on all cores, and keeps the takes between runs."""

import multiprocessing
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from models.fairface import adults, fairface_takes
from models.pairs import filmed_pairs
from models.pointing import pointing_takes, sittings
from models.sketch import sketched_takes
from models.takes import rendered_takes
from samples.renderer.head.surface import Array

_RENDERED_SHARDS = 30
_SKETCHED_SHARDS = 10
_FAIRFACE_SHARDS = 6
_SHARES = {"fairface": 0.54, "rendered": 0.33, "pointing": 0.08, "sketched": 0.05}
"""Of the films. Only the renders know where an eye looks."""
_FILM_SHARDS = 64
_FILMS_PER_SHARD = 4000


def workers() -> ProcessPoolExecutor:
    """Fresh processes, since neither OpenGL nor MediaPipe survives a fork."""
    return ProcessPoolExecutor(None, multiprocessing.get_context("spawn"), cv2.setNumThreads, (1,))


def _kept(work: Path, shards: Mapping[str, Callable[[], Array]]) -> list[Path]:
    """Each shard's file in `work`. One that is already there is not made again."""
    work.mkdir(parents=True, exist_ok=True)
    paths = {work / f"{name}.npy": make for name, make in shards.items()}
    missing = {path: make for path, make in paths.items() if not path.exists()}
    with workers() as pool:
        list(tqdm(pool.map(_save, missing, missing.values()), "Making takes", len(missing), mininterval=10))
    return list(paths)


def _save(path: Path, make: Callable[[], Array]) -> None:
    np.save(unfinished := path.with_suffix(".part.npy"), make())
    unfinished.replace(path)


@cache
def _mapped(path: Path) -> Array:
    return np.asarray(np.load(path, mmap_mode="r"))


def _film_shard(shares: Mapping[Path, float], seed: int) -> tuple[Array, Array]:
    return filmed_pairs([_mapped(path) for path in shares], list(shares.values()), _FILMS_PER_SHARD, seed)


def training_pairs(work: Path, pointing: Path, fairface: Path) -> tuple[Array, Array]:
    """Make the takes that `work` lacks, and film them."""
    photos = adults(fairface, "train")
    makers = {
        "fairface": [partial(fairface_takes, photos, shard, _FAIRFACE_SHARDS) for shard in range(_FAIRFACE_SHARDS)],
        "rendered": [partial(rendered_takes, seed) for seed in range(_RENDERED_SHARDS)],
        "pointing": [partial(pointing_takes, sitting, seed) for seed, sitting in enumerate(sittings(pointing))],
        "sketched": [partial(sketched_takes, seed) for seed in range(_SKETCHED_SHARDS)],
    }
    shares: dict[Path, float] = {}
    for kind, shards in makers.items():
        paths = _kept(work, {f"{kind}-{number:04}": make for number, make in enumerate(shards)})
        takes = sum(len(_mapped(path)) for path in paths)
        shares |= {path: _SHARES[kind] * len(_mapped(path)) / takes for path in paths}
    with workers() as pool:
        films = pool.map(partial(_film_shard, shares), range(_FILM_SHARDS))
        pairs, truth = zip(*tqdm(films, "Filming pairs", _FILM_SHARDS, mininterval=10), strict=True)
    return np.concatenate(pairs), np.concatenate(truth)
