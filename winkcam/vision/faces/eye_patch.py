"""Cuts the small grey pictures that the eye model reads. Training cuts them with this same code."""

import math
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image
from winkcam.vision.faces.landmarks import LEFT_EYE, RIGHT_EYE
from winkcam.vision.faces.mesh import Points

PATCH_WIDTH, PATCH_HEIGHT = 48, 32
# The distance between the outer corners of the eyes, in a patch's pixels: about one pixel to the millimetre.
_EYES_SPAN_PX = 88


def patch_to_image(points: Points, width: int = PATCH_WIDTH, height: int = PATCH_HEIGHT) -> NDArray[np.float64]:
    """For the left and the right eye, the 2x3 matrix that takes a patch's pixels to the image's.

    A patch is level, lies midway between the eye's corners, which stay put when the lids move, and has the temple
    on its right. A larger `width` and `height` take in more of the face at the same scale.
    """
    corners = points[[*LEFT_EYE.corners, *RIGHT_EYE.corners]]
    x, y, z = (corners[1] - corners[2]).tolist()
    # The span in three dimensions does not shrink as the head turns.
    scale, roll = math.hypot(x, y, z) / _EYES_SPAN_PX, math.atan2(y, x)
    cos, sin = scale * math.cos(roll), scale * math.sin(roll)
    axes = np.array([[[cos, -sin], [sin, cos]], [[-cos, -sin], [-sin, cos]]])
    # Landmarks count from a pixel's corner and OpenCV from its middle.
    centres = (corners[::2, :2] + corners[1::2, :2]) / 2 - 0.5
    return np.dstack([axes, centres - axes @ ((width - 1) / 2, (height - 1) / 2)])


def cut_eye_patches(image: Image, points: Points) -> Image:
    """The left and the right eye of an RGB or grey image, the right one mirrored: (2, PATCH_HEIGHT, PATCH_WIDTH).

    Pixels are sampled, not averaged, so shrink a face that is much over 300 pixels tall first.
    """
    patches = [cut(image, matrix, PATCH_WIDTH, PATCH_HEIGHT) for matrix in patch_to_image(points)]
    return np.stack([patch if patch.ndim == 2 else cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY) for patch in patches])


def cut(image: Image, to_image: NDArray[np.float64], width: int, height: int) -> Image:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cast(Image, cv2.warpAffine(image, to_image, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE))
