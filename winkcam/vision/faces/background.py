"""Recognises the room behind a phone's owner, which vouches that a phone was put back as it stood."""

import itertools
import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Frame, resized
from winkcam.vision.reading import Reading

_EVERY_S = 0.3
"""Shorter than the time for which a move counts as going on, so that no move ends with the background before it."""
_CELLS = 32
"""Along each side. A cell is about 2° wide."""
_SHIFTED_COLUMNS = [np.roll(np.arange(_CELLS - 4), cells) for cells in (0, -1, 1)]
"""Nobody puts a phone back to the degree."""
_HEAD_FACES = 1.0
"""The head and its hair reach this far from the face's centre."""
_SHOULDER_FACES = 0.3
"""Seen from below, the shoulders may begin this little under it."""
_LEAST_CELLS = 150
_LEAST_DETAIL = 0.5
"""Grey levels from cell to cell. A barer wall looks the same in every direction."""
_LEAST_MATCH = 0.85
_REMEMBERED = 6


class _Background(NamedTuple):
    edges: NDArray[np.float32]
    """The change in brightness from left to right, which only a turn of the phone moves."""
    is_room: NDArray[np.bool_]
    """False where the player is."""

    def matches(self, other: "_Background") -> bool:
        return any(self._matches_shifted(other, columns) for columns in _SHIFTED_COLUMNS)

    def _matches_shifted(self, other: "_Background", columns: NDArray[np.intp]) -> bool:
        both = self.is_room & other.is_room[:, columns]
        if (count := np.count_nonzero(both)) < _LEAST_CELLS:
            return False
        series = np.array([self.edges[both], other.edges[:, columns][both], both.nonzero()[1]])
        series -= series.sum(axis=1, keepdims=True) / count
        covariance = series @ series.T / count
        # A lens darkens the sides of any wall, which shows as edges that grow with the column. That part is taken out.
        by_column = np.outer(covariance[2, :2], covariance[2, :2]) / covariance[2, 2]
        (own, shared), (_, others) = covariance[:2, :2] - by_column
        return bool(min(own, others) >= _LEAST_DETAIL**2 and shared >= _LEAST_MATCH * math.sqrt(own * others))


class Backgrounds:
    """Numbers the backgrounds before which one phone has stood still."""

    def __init__(self) -> None:
        self._known: dict[int, _Background] = {}
        """By number, with the one that was seen longest ago first."""
        self._numbers = itertools.count()
        self._last: _Background | None = None
        self._number: int | None = None
        self._looked_s = -math.inf

    def number_in(self, frame: Frame, face: Reading) -> float:
        """Return the number of the background round that face; NaN while it changes, or if it is too bare to know."""
        if frame.t_s - self._looked_s >= _EVERY_S:
            now = _background_in(frame, face)
            self._number, self._last, self._looked_s = self._recognise(now), now, frame.t_s
        return math.nan if self._number is None else self._number

    def _recognise(self, now: _Background) -> int | None:
        number = next((number for number, known in reversed(self._known.items()) if now.matches(known)), None)
        if number is None and self._last and now.matches(self._last):
            number = next(self._numbers)
        if number is not None:
            self._known[number] = self._known.pop(number, now)
        if len(self._known) > _REMEMBERED:
            del self._known[next(iter(self._known))]
        return number


def _background_in(frame: Frame, face: Reading) -> _Background:
    grey = frame.planes[0]
    step = max(min(grey.shape) // (3 * _CELLS), 1)
    cells = resized(np.ascontiguousarray(grey[::step, ::step]), _CELLS, _CELLS).astype(np.float32)
    across = np.abs((np.arange(_CELLS) + 0.5) / _CELLS - face.x) / face.size
    down = ((np.arange(_CELLS)[:, None] + 0.5) / _CELLS - face.y) * frame.height / frame.width / face.size
    is_room = ((across > _HEAD_FACES) | (down < -_HEAD_FACES)) & (down < _SHOULDER_FACES)
    blurred = np.asarray(cv2.blur(cells, (3, 3)), np.float32)
    return _Background((blurred[:, 3:-1] - blurred[:, 1:-3]) / 2, is_room[:, 2:-2])
