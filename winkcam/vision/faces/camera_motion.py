"""How the picture moves when a camera is knocked, or frames by itself.

A thumbnail of each frame is registered to an earlier one, the key. Optical flow follows a gradual move; after a jump,
a search over all shifts and zooms gives the flow a start.
"""

import cmath
import math
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Frame, Image, resized
from winkcam.capture.layout import Layout, Lens
from winkcam.vision.faces.mesh import Region

# Lengths here are in pixels of the thumbnail.
_THUMBNAIL_PIXELS = 320 * 180
_CHECK_EVERY_S = 0.25
"""While the picture changes little. Below `_CHANGE` even a move is too slow to lose anyone meanwhile."""
_CHANGE = 0.04
"""The mean change from one frame to the next, as a share of the contrast, from which every frame is checked."""
_JUMP = 0.2
"""From this change on, the camera may have jumped further than the flow can follow."""
_CORNERS = 80
_FEWEST_CORNERS = 8
_CORNER_QUALITY = 0.01
_CORNER_SPACING_PX = 8
_FLOW_WINDOW = (13, 13)
_FLOW_LEVELS = 3
_STILL_PX = 1.5
"""A smaller move is people swaying."""
_SETTLING_PX = 0.3
"""For `_SETTLING_S` after a move, it is followed down to this."""
_SETTLING_S = 0.3
_STILL_SHARE = 0.35
"""People and whatever passes the lens may carry most corners off. If this share stay put, the camera has too."""
_AGREEING_SHARE = 0.5
"""The share of corners that must bear a move out."""
_STALE_SHARE = 0.7
"""Once fewer than this stay put, the key is renewed."""
_FIT_PX = 1.0
"""A corner may miss the fitted move by this much."""
_PERSPECTIVE = 0.15
"""And by this share of the move, since a turn is not quite a shift."""
_ZOOMS = np.geomspace(0.5, 2.0, 17).tolist()
_SEARCH_SHRINK = 4
_BAND_PX = 5.0
"""The search ignores shading that is broader than this, in its own pixels, so a change of light is no move."""
_ALIKE = 0.6
"""The correlation at which two pictures show one scene."""
_CLEARLY_BETTER = 0.1
"""A jump must correlate this much better than the gradual move."""


class Shift(NamedTuple):
    """A zoom, roll and shift of the picture: with pixels as complex numbers, z goes to `gain * z + offset`."""

    gain: complex = 1
    offset: complex = 0

    def of(self, region: Region) -> Region:
        z = self.gain * complex(region.x, region.y) + self.offset
        return Region(z.real, z.imag, region.side * abs(self.gain), region.roll_rad + cmath.phase(self.gain))

    def then(self, other: "Shift") -> "Shift":
        return Shift(other.gain * self.gain, other.gain * self.offset + other.offset)

    def inverse(self) -> "Shift":
        return Shift(1 / self.gain, -self.offset / self.gain)


def resize_shift(old: tuple[int, int], new: tuple[int, int], lens: Lens) -> Shift:
    """Return the shift for a change of resolution. A flat camera's 4:3 picture is the middle of its 16:9 one."""
    gain = new[0] / old[0] if lens.wraps else min(new) / min(old)
    return Shift(gain, (complex(*new) - gain * complex(*old)) / 2)


class CameraMotion:
    """Estimates a camera's moves from frames of one size."""

    def __init__(self, lens: Lens, picture: tuple[int, int]) -> None:
        self._lens = lens
        self._scale = max(math.sqrt(picture[0] * picture[1] / _THUMBNAIL_PIXELS), 1.0)
        self._size = (max(2 * round(picture[0] / self._scale / 2), 2), max(round(picture[1] / self._scale), 1))
        self._key: Image | None = None
        self._previous: Image | None = None
        self._is_lost = False
        self._change = 0.0
        self._checked_s = self._moved_s = -math.inf

    @property
    def is_shaking(self) -> bool:
        """Whether the picture has just jumped by an unknown amount."""
        return self._is_lost and self._change >= _JUMP

    def follow(self, frame: Frame, faces_in_place: bool) -> Shift | None:
        """Return the camera's move since the last one. With `faces_in_place`, the frame before may become the key."""
        now = self._thumbnail(frame)
        previous, self._previous = self._previous, now
        if self._key is None or previous is None:
            self._set_key(now)
            return None
        change = cv2.norm(now, previous, cv2.NORM_L1) / now.size / self._contrast
        came_to_rest, self._change = change < _JUMP <= self._change, change
        settling = frame.t_s - self._moved_s < _SETTLING_S
        is_due = came_to_rest or frame.t_s - self._checked_s >= _CHECK_EVERY_S
        if not (is_due or (not self._is_lost and (settling or change >= _CHANGE))):
            return None
        self._checked_s = frame.t_s
        least_px = _SETTLING_PX if settling else _STILL_PX
        shift, share = self._flow(self._key, now, Shift(), least_px)
        if shift is None or change >= _JUMP or (is_due and not faces_in_place):
            shift = self._after_jump(self._key, now, shift)
        if shift is None or shift == Shift():
            if faces_in_place and share < _STALE_SHARE:
                self._set_key(previous)
            self._is_lost = shift is None
            return None
        self._set_key(now)
        self._moved_s = frame.t_s
        return Shift(shift.gain, shift.offset * self._scale)

    def _thumbnail(self, frame: Frame) -> Image:
        (width, height), luma = self._size, frame.planes[0]
        strips = 2 if self._lens.layout == Layout.STRIPS else 1
        # Sampled at twice the size and then halved: averaging every pixel would cost as much as reading a face.
        sampled = cv2.resize(luma, (2 * width // strips, 2 * height * strips), interpolation=cv2.INTER_NEAREST)
        small = resized(cast(Image, sampled), width // strips, height * strips)
        return small if strips == 1 else np.hstack(np.vsplit(small, strips))

    def _set_key(self, picture: Image) -> None:
        corners = cv2.goodFeaturesToTrack(picture, _CORNERS, _CORNER_QUALITY, _CORNER_SPACING_PX)
        self._corners = np.empty(0, np.complex64) if corners is None else _as_complex(corners)
        self._key, self._contrast, self._is_lost = picture, cv2.meanStdDev(picture)[1].item() + 1, False

    def _flow(self, key: Image, now: Image, guess: Shift, least_px: float) -> tuple[Shift | None, float]:
        """Return the move from the key, starting from a guess; and the share of corners that bear it out."""
        (width, height), starts = self._size, guess.gain * self._corners + guess.offset
        if self._lens.wraps:
            starts = starts.real % width + 1j * starts.imag
        starts = starts[(starts.real >= 0) & (starts.real < width) & (starts.imag >= 0) & (starts.imag < height)]
        if len(starts) < _FEWEST_CORNERS:
            return None, 0.0
        flowed, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self._warped(key, guess), now, _as_points(starts), np.empty(0), winSize=_FLOW_WINDOW, maxLevel=_FLOW_LEVELS
        )
        count, kept = len(starts), tracked.ravel() > 0
        starts, ends = starts[kept], _as_complex(flowed)[kept]
        travels_px = np.abs(ends - starts)
        if (still := np.count_nonzero(travels_px < least_px) / count) >= _STILL_SHARE:
            return guess, still
        if len(starts) < _FEWEST_CORNERS:
            return None, 0.0
        tolerance_px = _FIT_PX + _PERSPECTIVE * float(np.median(travels_px))
        matrix, inliers = cv2.estimateAffinePartial2D(
            _as_points(starts), _as_points(ends), ransacReprojThreshold=tolerance_px
        )
        if matrix is None or (share := np.count_nonzero(inliers) / count) < _AGREEING_SHARE:
            return None, 0.0
        if self._lens.wraps:
            return guess.then(Shift(1, complex((ends - starts)[inliers.ravel() > 0].mean()))), share
        return guess.then(Shift(complex(*matrix[:, 0]), complex(*matrix[:, 2]))), share

    def _after_jump(self, key: Image, now: Image, gradual: Shift | None) -> Shift | None:
        """Search all shifts. Flow alone is fooled by a jump of one seat, which puts a head where each head was."""
        band = _band(now)
        to_beat = _ALIKE if gradual is None else self._likeness(key, band, gradual) + _CLEARLY_BETTER
        if to_beat < 1:
            jump, _ = self._flow(key, now, self._search(_band(key), band), _SETTLING_PX)
            if jump and self._likeness(key, band, jump) > max(to_beat, _ALIKE):
                return jump
        return gradual

    def _search(self, key: NDArray[np.float32], now: NDArray[np.float32]) -> Shift:
        """Return the shift and zoom at which two bands correlate best."""
        height, width = now.shape
        left, top = (width // 2 if self._lens.wraps else width), height
        border = cv2.BORDER_WRAP if self._lens.wraps else cv2.BORDER_CONSTANT
        padded = np.pad(cv2.copyMakeBorder(now, 0, 0, left, left, border), ((top, top), (0, 0)))
        found = []
        for zoom in [1.0] if self._lens.wraps else _ZOOMS:
            zoomed = cv2.resize(key, (max(round(zoom * width), 1), max(round(zoom * height), 1)))
            _, peak, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(padded, zoomed, cv2.TM_CCORR))
            found.append((peak / (cv2.norm(zoomed) + 1), Shift(zoom, _SEARCH_SHRINK * complex(x - left, y - top))))
        return max(found, key=lambda each: each[0])[1]

    def _likeness(self, key: Image, now: NDArray[np.float32], shift: Shift) -> float:
        """Return the correlation of the shifted key with a band, where they overlap."""
        overlap = self._warped(np.full_like(key, 255), shift, cv2.BORDER_CONSTANT)
        inside = resized(overlap, now.shape[1], now.shape[0]) == 255
        one, other = _band(self._warped(key, shift))[inside], now[inside]
        return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1))

    def _warped(self, picture: Image, shift: Shift, border: int = cv2.BORDER_REPLICATE) -> Image:
        if shift == Shift():
            return picture
        gain, offset = complex(shift.gain), complex(shift.offset)
        matrix = np.array([[gain.real, -gain.imag, offset.real], [gain.imag, gain.real, offset.imag]])
        border = cv2.BORDER_WRAP if self._lens.wraps else border
        return cast(Image, cv2.warpAffine(picture, matrix, self._size, borderMode=border))


def _band(thumbnail: Image) -> NDArray[np.float32]:
    """Return the shapes in a thumbnail, without its fine detail and its shading."""
    height, width = (max(length // _SEARCH_SHRINK, 1) for length in thumbnail.shape)
    small = resized(thumbnail, width, height).astype(np.float32)
    return cast(NDArray[np.float32], small - cv2.GaussianBlur(small, (0, 0), _BAND_PX))


def _as_complex(points: cv2.typing.MatLike) -> NDArray[np.complex64]:
    return np.ascontiguousarray(points, np.float32).view(np.complex64).ravel()


def _as_points(points: NDArray[np.complex64]) -> NDArray[np.float32]:
    return points.astype(np.complex64).view(np.float32).reshape(-1, 1, 2)
