"""A camera's view of the room as a few hundred bytes, to tell after a crash whether the camera has been moved.

It holds one bit for each cell of a coarse grid, for lighter or darker than its surroundings. It shows nobody's face.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Frame, resized
from winkcam.capture.unrolled import is_blank

_COLUMNS, _ROWS = 64, 32
_SURROUNDINGS_CELLS = 4.0
_LEAST_MATCH = 0.3
"""The correlation of two views of one room, in which people have moved and the light has changed."""
_MOST_SHIFT_CELLS = 1


def scene_of(frame: Frame) -> str | None:
    """Return the picture's fingerprint in hexadecimal, or None if it shows nothing."""
    if is_blank(frame):
        return None
    cells = resized(frame.planes[0], _COLUMNS, _ROWS).astype(np.float32)
    return np.packbits(cells > cv2.GaussianBlur(cells, (0, 0), _SURROUNDINGS_CELLS)).tobytes().hex()


def is_same_view(scene: str, other: str | None) -> bool:
    """Whether two scenes match, and match best where they lie."""
    if other is None:
        return False
    spectrum = np.fft.rfft2(_signs(scene)) * np.fft.rfft2(_signs(other)).conj()
    by_shift = np.roll(np.fft.irfft2(spectrum), (_MOST_SHIFT_CELLS, _MOST_SHIFT_CELLS), (0, 1)) / (_ROWS * _COLUMNS)
    in_place = by_shift[: 2 * _MOST_SHIFT_CELLS + 1, : 2 * _MOST_SHIFT_CELLS + 1].max()
    return bool(in_place >= max(by_shift.max(), _LEAST_MATCH))


def _signs(scene: str) -> NDArray[np.float64]:
    bits = np.unpackbits(np.frombuffer(bytes.fromhex(scene), np.uint8)).reshape(_ROWS, _COLUMNS)
    return np.asarray(2 * (bits - bits.mean()))
