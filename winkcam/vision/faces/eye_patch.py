"""Cuts the small grey pictures that the eye model reads. Training cuts them with this same code."""

import math
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image
from winkcam.vision.faces.landmarks import LEFT_EYE, RIGHT_EYE
from winkcam.vision.faces.mesh import Points

WIDTH, HEIGHT = 48, 40
"""What the network sees, in pixels of about a millimetre: from the brow to the top of the cheek."""
MARGIN = 4
"""A patch is cut this much larger all round, so that it can be slid under a later one until they fit."""
PATCH_WIDTH, PATCH_HEIGHT = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN
EYE_IN_PATCH = ((PATCH_WIDTH - 1) / 2, (PATCH_HEIGHT - 1) / 2 - 2)
LIDS = np.s_[10:26, 9:39]
"""Where the lids are, in a patch without its margin."""
_EYES_SPAN_PX = 88
"""The distance between the outer corners of the eyes, in a patch's pixels."""


def patch_to_image(points: Points, eye_at: tuple[float, float] = EYE_IN_PATCH) -> NDArray[np.float64]:
    """Return the 2x3 matrices that take the left and the right patch's pixels to the image's.

    A patch is level, and has the temple on its right. `eye_at` lies midway between the eye's corners, which stay put
    when the lids move.
    """
    corners = points[[*LEFT_EYE.corners, *RIGHT_EYE.corners]]
    x, y, z = (corners[1] - corners[2]).tolist()
    # The span in three dimensions does not shrink as the head turns.
    scale, roll = math.hypot(x, y, z) / _EYES_SPAN_PX, math.atan2(y, x)
    cos, sin = scale * math.cos(roll), scale * math.sin(roll)
    axes = np.array([[[cos, -sin], [sin, cos]], [[-cos, -sin], [-sin, cos]]])
    # Landmarks count from a pixel's corner and OpenCV from its middle.
    centres = (corners[::2, :2] + corners[1::2, :2]) / 2 - 0.5
    return np.dstack([axes, centres - axes @ eye_at])


def cut_eye_patches(rgb: Image, points: Points) -> Image:
    """Return the left and the right eye in grey, the right one mirrored: (2, PATCH_HEIGHT, PATCH_WIDTH).

    Pixels are sampled, not averaged, so shrink a face that is much over 300 pixels tall first.
    """
    return np.stack([cv2.cvtColor(cut(rgb, matrix), cv2.COLOR_RGB2GRAY) for matrix in patch_to_image(points)])


def cut(image: Image, to_image: NDArray[np.float64], width: int = PATCH_WIDTH, height: int = PATCH_HEIGHT) -> Image:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cast(Image, cv2.warpAffine(image, to_image, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE))


def aligned(now: Image, reference: Image) -> tuple[Image, Image]:
    """Return two patches of one eye without their margins, the reference slid to where it fits best."""
    now = now[MARGIN:-MARGIN, MARGIN:-MARGIN]
    fits = cv2.matchTemplate(reference, now, cv2.TM_CCOEFF_NORMED)
    y, x = divmod(int(fits.argmax()), fits.shape[1])
    return now, reference[y : y + HEIGHT, x : x + WIDTH]
