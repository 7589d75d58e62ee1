"""The eye model's training set: pairs of pictures of one eye, and the truth about each pair.

Pairs come in films, which share an eye, a camera and a reference. Each film opens with the eye shut and then at rest.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from models.camera import Optics, PoorCamera, ramp
from models.takes import Act
from samples.renderer.head.surface import Array
from winkcam.capture.frame import Image
from winkcam.vision.faces.eye_model import OUTPUTS
from winkcam.vision.faces.eye_patch import aligned

_USUAL_GAP_MM = 7.5
_NARROWEST_OPEN_MM = 3.0
"""A reference that is narrower than this is itself partly shut."""
_REFERENCES = [Act.REST] * 5 + [Act.GLANCE, Act.GLANCE, Act.TURNED, Act.TURNED, Act.LAUGH, Act.LOOK_DOWN]
_COMPARED = [*Act, Act.REST, Act.TURNED, Act.LAUGH, Act.LEFT_WINK, Act.RIGHT_WINK]
FILM_OPENING = (Act.SHUT, Act.REST)
_FURTHER_PAIRS = 5
_ALONE = 0.18
"""The share of further pictures that are their own reference, as a photo is."""
_SMEARED = 0.06
"""The share in which the reference shows through, as it does after a denoiser or in a long exposure."""
_SEALED_MM = (1.5, 0.4)
"""From a slit to lids that meet."""


def _true_closing(frame: np.void, reference: np.void) -> float:
    return ramp(float(frame["gap_mm"]), max(float(reference["gap_mm"]), _NARROWEST_OPEN_MM), 0)


def _true_shut(frame: np.void, flattening: float) -> float:
    """A narrow eye, a laugh or a look at the cards is less shut than a blink that has left the same gap."""
    gap_mm, unshut_mm = float(frame["gap_mm"]) / flattening, float(frame["unshut_gap_mm"]) / flattening
    return ramp(gap_mm, max(0.5 * (unshut_mm + _USUAL_GAP_MM), 0.85 * unshut_mm), 0)


def _truth(frame: np.void, reference: np.void, optics: Optics, hidden: float, reference_hidden: float) -> Array:
    """Return what the model should say, in the order of its `OUTPUTS`. NaN is not known."""
    truth = {
        "shut": _true_shut(frame, optics.flattening),
        "hidden": hidden,
        "iris_deg": float(frame["iris_deg"]),
        "closing": _true_closing(frame, reference),
        "squeeze": ramp(float(frame["squeeze"] - reference["squeeze"]), 0, 1),
        "unsure": max(hidden, reference_hidden),
        "sealed": ramp(float(frame["gap_mm"]), *_SEALED_MM),
    }
    return np.array([truth[name] for name in OUTPUTS], np.float32)


def _film(eye: Array, camera: PoorCamera) -> Iterator[tuple[tuple[Image, Image], Array]]:
    rng, optics = camera.rng, camera.optics()
    # In play the reference is the best recent picture, which now and then is a poor one.
    reference = eye[rng.integers(len(Act)) if camera.chance(0.07) else _REFERENCES[rng.integers(len(_REFERENCES))]]
    frames = eye[[*FILM_OPENING, *rng.choice(_COMPARED, _FURTHER_PAIRS, replace=False)]]
    (reference_patch, *patches), (reference_hidden, *hidden) = camera.film([reference, *frames], optics, 0.06)
    for number, (frame, patch, frame_hidden) in enumerate(zip(frames, patches, hidden, strict=True)):
        truth, is_further = (
            _truth(frame, reference, optics, frame_hidden, reference_hidden),
            number >= len(FILM_OPENING),
        )
        if is_further and camera.chance(_ALONE):
            yield aligned(patch, patch), _truth(frame, frame, optics, frame_hidden, frame_hidden)
        elif is_further and camera.chance(_SMEARED):
            (now, before), share = aligned(patch, reference_patch), camera.between(0.1, 0.7)
            at_rest = _truth(reference, reference, optics, reference_hidden, reference_hidden)
            smeared = np.asarray(cv2.addWeighted(now, 1 - share, before, share, 0), np.uint8)
            yield (smeared, before), truth + share * (at_rest - truth)
        else:
            yield aligned(patch, reference_patch), truth


def filmed_pairs(sets: Sequence[Array], shares: Sequence[float], films: int, seed: int) -> tuple[Array, Array]:
    """Film takes from these sets in those shares. Return the aligned pairs and their truth, as (film, pair, ...)."""
    camera, pairs, truth = PoorCamera(seed), [], []
    for pick in camera.rng.choice(len(sets), films, p=shares):
        eye = sets[pick][camera.rng.integers(len(sets[pick])), camera.rng.integers(2)]
        film_pairs, film_truth = zip(*_film(eye, camera), strict=True)
        pairs.append(film_pairs)
        truth.append(film_truth)
    return np.array(pairs), np.array(truth)
