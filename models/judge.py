"""Fits the judge to the candidates in real, grafted and rendered footage."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from tqdm import tqdm

from models.examples import TrueWink, labelled_candidates, restyled
from models.footage import Scene, kept_scene
from samples.renderer.head.surface import Array
from winkcam.vision.signals.wink_judge import BIAS, Measures, features

_WINK_WEIGHTS = {
    **dict.fromkeys(["clips", "winks", "rough"], 4.0),
    "styles": 2.0,
    **dict.fromkeys(["talk", "groups", "grafts", "grafts_dim", "phone_mishaps", "phones", "tables", "webcam"], 1.0),
    "poor_views": 0.4,
}
"""By scoring set. Real winks are few, and some of those in poor views no person could read."""
_TALK = ("talk", "groups", "clips")
_TALK_WEIGHT = 2.5
"""Of what is no wink in those sets, which are the likest to a table."""
_OWN_SCENES = ("two_cameras", "back_to_back", "passers", "calibration")
"""Their players blink lopsidedly half of the time. The other scenes are left to test on."""
_LEFT_OUT = ("gallery", "company", "swapped", "frozen", "one_eyed")
"""Clips that mix people, hide their winks, or make a wink of each blink."""
_FULL_WEIGHT_UP_TO = (150, 25)
"""One person's other candidates, and their winks. Beyond so many, each counts for less."""
_THINNED_FROM_FPS = 22
"""Faster footage also serves at a half and a third of its frame rate."""
_THINNED_WEIGHT = 0.4
_WEAK = 0.7
"""How far a wink that is labelled weak or hidden counts as one."""
_SHRINKAGE = 3.0


class Example(NamedTuple):
    person: str
    features: dict[str, float]
    truth: float
    weight: float


def scenes_in(data: Path, work: Path) -> list[Scene]:
    paths = [path for name in _WINK_WEIGHTS for path in sorted(data.glob(f"{name}/*.json"))]
    paths += [Path(f"tests/footage/{name}.json") for name in _OWN_SCENES]
    return [kept_scene(path, work) for path in tqdm(paths, "Reading footage", mininterval=20)]


def all_examples(scenes: Iterable[Scene]) -> list[Example]:
    rng = np.random.default_rng(4)
    found = [each for scene in scenes if not scene.path.stem.startswith(_LEFT_OUT) for each in _in_scene(scene, rng)]
    counts = Counter((each.person, each.truth > 0) for each in found)
    shares = {key: min(1, (_FULL_WEIGHT_UP_TO[key[1]] / count) ** 0.5) for key, count in counts.items()}
    return [each._replace(weight=each.weight * shares[each.person, each.truth > 0]) for each in found]


def _in_scene(scene: Scene, rng: np.random.Generator) -> Iterator[Example]:
    folder, unclear = scene.path.parent.name, scene.truth.get("unclear", [])
    for seat in scene.detection.seats:
        number = scene.true_seat(seat)
        winks = [
            TrueWink(each["eye"], each["start"], each["end"], _WEAK if each.get("weak") or each.get("hidden") else 1)
            for each in scene.truth["winks"]
            if each["seat"] == number
        ]
        readings = [reading for reading in scene.readings if reading.face_id in seat.face_ids[:1] and reading.found]
        versions = [(readings, 1.0)]
        if len(readings) > _THINNED_FROM_FPS * scene.truth["seconds"]:
            versions += [(readings[::step], _THINNED_WEIGHT) for step in (2, 3)]
        if folder.startswith("grafts"):
            versions.append((restyled(readings, winks, rng), 1.0))
        for version, weight in versions:
            for candidate, truth in labelled_candidates(version, winks, unclear):
                set_weight = _WINK_WEIGHTS.get(folder, 1.0) if truth else _TALK_WEIGHT if folder in _TALK else 1.0
                yield Example(f"{scene.person} {number}", features(Measures(candidate)), truth, weight * set_weight)


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """The weight of each feature, and the bias: a logistic regression, shrunk, with no weight below zero."""
    rows = np.array([[*each.features.values()] for each in examples])
    truths, counts = np.array([each[2:] for each in examples]).T
    means, spreads = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    levelled = (rows - means) / spreads

    def loss(unknowns: Array) -> tuple[float, Array]:
        bias, weights = unknowns[0], unknowns[1:]
        log_odds = levelled @ weights + bias
        errors = counts * (expit(log_odds) - truths)
        cross_entropy = counts @ (np.logaddexp(0, log_odds) - truths * log_odds)
        slopes = np.append(errors.sum(), errors @ levelled + 2 * _SHRINKAGE * weights)
        return cross_entropy + _SHRINKAGE * weights @ weights, slopes

    bounds = [(None, None), *[(0, None)] * len(means)]
    best = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = best[1:] / spreads
    names, values = [BIAS, *examples[0].features], [best[0] - weights @ means, *weights]
    return {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}
