"""Compares an eye and its cheek with a recent picture of the same eye, open.

One picture of a narrow, turned or bespectacled eye can look shut. What changed between two pictures of it is far less
in doubt. models/README.md says how the network was made and how well it does.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image
from winkcam.vision.faces.eye_patch import PATCH_HEIGHT, PATCH_WIDTH
from winkcam.vision.faces.onnx import Network, probability

WIDTH, HEIGHT = 48, 40
"""What the network sees, in pixels of about a millimetre: from the brow to the top of the cheek."""
MARGIN = 4
"""A patch is cut this much larger all round, so that it can be slid under a later one until they fit."""
CUT_WIDTH, CUT_HEIGHT = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN
EYE_IN_CUT = ((CUT_WIDTH - 1) / 2, (CUT_HEIGHT - 1) / 2 - 2)

COMPARED = ("closing", "squeeze", "unsure", "change")
CLOSING, SQUEEZE, UNSURE, CHANGE = range(len(COMPARED))
"""The columns of a comparison."""

_LIDS = np.s_[10:26, 9:39]
# Keeps the noise of a blank patch from being stretched into something that looks like a change.
_CONTRAST_FLOOR = 3.0
_STILL = 0.22
"""Of the patch's contrast. The faintest wink changes it by twice as much."""

_REMEMBERED_S, _REMEMBER_EVERY_S = 3.0, 0.06
# What makes a reference worse, in the units of a shut eye: a wink of 1.5 s must still be set against the eye before it.
_COST_PER_S, _COST_PER_DEG = 0.15, 1 / 75
STIRRED = 0.15
"""Until an eye looks this much more shut than in the reference, by the eye model or the mesh, nothing is compared."""
_TYPICAL_LID = 0.28


def with_cheek(eye_patch_to_image: NDArray[np.float64]) -> NDArray[np.float64]:
    """From the matrices that place eye patches, those that place patches of `CUT_WIDTH` by `CUT_HEIGHT`."""
    to_image = eye_patch_to_image.copy()
    corner = ((PATCH_WIDTH - 1) / 2 - EYE_IN_CUT[0], (PATCH_HEIGHT - 1) / 2 - EYE_IN_CUT[1])
    to_image[..., 2] += to_image[..., :2] @ corner
    return to_image


def eye_patch_in(patch: Image) -> Image:
    """The part of a patch with its cheek that the eye model reads."""
    left, top = round(EYE_IN_CUT[0] - (PATCH_WIDTH - 1) / 2), round(EYE_IN_CUT[1] - (PATCH_HEIGHT - 1) / 2)
    return patch[top : top + PATCH_HEIGHT, left : left + PATCH_WIDTH]


def is_still(now: Image, before: Image) -> bool:
    """Whether the lids' pixels have changed too little for either model to read them otherwise."""
    lids, lids_before = (patch[MARGIN:, MARGIN:][_LIDS] for patch in (now, before))
    return bool(cv2.norm(lids, lids_before) < _STILL * lids.size**0.5 * cv2.meanStdDev(lids_before)[1].item())


def aligned(now: Image, reference: Image) -> Image:
    """The two cut to one size, as (2, HEIGHT, WIDTH), with the reference slid to where it fits best."""
    now = now[MARGIN:-MARGIN, MARGIN:-MARGIN]
    x, y = cv2.minMaxLoc(cv2.matchTemplate(reference, now, cv2.TM_CCOEFF_NORMED))[3]
    return np.array([now, reference[y : y + HEIGHT, x : x + WIDTH]])


def network_input(pairs: Image) -> NDArray[np.float32]:
    """For each aligned pair, the eye now and its difference from the reference, with light and contrast levelled."""
    pixels = pairs.astype(np.float32)
    pixels -= pixels.mean(axis=(2, 3), keepdims=True)
    pixels /= np.sqrt(np.square(pixels).mean(axis=(1, 2, 3), keepdims=True)) + _CONTRAST_FLOOR
    pixels[:, 1] = 2 * (pixels[:, 0] - pixels[:, 1])
    return pixels


def lid_change(pair: Image) -> float:
    """1 less the correlation of the two, over the lids alone."""
    return 1 - float(cv2.matchTemplate(pair[0][_LIDS], pair[1][_LIDS], cv2.TM_CCOEFF_NORMED)[0, 0])


class ClosingModel(Network):
    def __init__(self) -> None:
        super().__init__("closing")

    def compare(self, pairs: Image) -> NDArray[np.float32]:
        """Reads aligned pairs into (pairs, 4).

        `CLOSING` is the share of the reference's opening that is gone, and `SQUEEZE` how far the cheek has risen and
        the brow sunk since, each from 0 to 1. `UNSURE` is the probability that the closing is unreadable.
        """
        outputs = probability(self.run(network_input(pairs)))
        return np.column_stack([outputs, [lid_change(pair) for pair in pairs]]).astype(np.float32)


class EyesLook(NamedTuple):
    """Both eyes in one frame, with what the eye model and the mesh make of them. Each pair is left and right."""

    t_s: float
    patches: Sequence[Image]
    yaw_deg: float
    pitch_deg: float
    shut: Sequence[float]
    hidden: Sequence[float]
    lid: Sequence[float]

    def stirred_since(self, earlier: "EyesLook") -> bool:
        rises = [now - then for now, then in zip(self.shut, earlier.shut, strict=True)]
        rises += [(then - now) / _TYPICAL_LID for now, then in zip(self.lid, earlier.lid, strict=True)]
        return max(rises) >= STIRRED


class OpenEyes:
    """One face's last seconds, in which to find its eyes at their most open, at about the present pose.

    Both eyes share a reference, so that whatever they do together reads alike.
    """

    def __init__(self, models: Callable[[], AbstractContextManager[ClosingModel]]) -> None:
        self._models = models
        self._looks: deque[tuple[float, EyesLook]] = deque()

    def compare(self, look: EyesLook) -> NDArray[np.float32]:
        """For the left and the right eye, what `ClosingModel.compare` gives; zeros while both are at rest."""
        while self._looks and not 0 < look.t_s - self._looks[0][1].t_s <= _REMEMBERED_S:
            self._looks.popleft()
        reference = self._reference(look)
        comparison = np.zeros((2, 4), np.float32)
        if look.stirred_since(reference):
            pairs = np.array([aligned(*pair) for pair in zip(look.patches, reference.patches, strict=True)])
            with self._models() as model:
                comparison = model.compare(pairs)
        if not self._looks or look.t_s - self._looks[-1][1].t_s >= _REMEMBER_EVERY_S:
            by_mesh = [min(max(1 - lid / _TYPICAL_LID, 0), 1) for lid in look.lid]
            shutness = max(map(sum, zip(look.shut, by_mesh, comparison[:, CLOSING].tolist(), strict=True))) / 3
            self._looks.append((shutness + max(look.hidden) / 2, look))
        return comparison

    def _reference(self, look: EyesLook) -> EyesLook:
        def cost(kept: tuple[float, EyesLook]) -> float:
            shutness, earlier = kept
            turn_deg = abs(look.yaw_deg - earlier.yaw_deg) + abs(look.pitch_deg - earlier.pitch_deg) / 2
            return shutness + _COST_PER_S * (look.t_s - earlier.t_s) + _COST_PER_DEG * turn_deg

        return min(self._looks, key=cost, default=(0.0, look))[1]
