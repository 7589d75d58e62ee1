"""Notices that someone else has taken a player's place, by their colours and by the edges in a small picture of them.

That tells a few people at one table apart for an evening. It stays in memory, and is never stored or sent.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.unrolled import Box, cut_grey, mean_colour, unrolled_size
from winkcam.game.events import AWAY_S
from winkcam.vision.faces.finder import square
from winkcam.vision.faces.mesh import Region

# Half the width, top and bottom, in face heights from its centre: hair, face, chin and clothes, but not the wall.
_ZONES = ((0.2, -0.65, -0.45), (0.2, -0.1, 0.15), (0.15, 0.3, 0.45), (0.6, 0.95, 1.3))
_BLACK = 24.0
"""Added to each channel, so that the noise in black hair is not taken for a colour."""
_CHANNELS = np.array([[1 / 3, 1 / 3, 1 / 3], [2, -2, 0], [0, -2, 2]], np.float32).T
"""Brightness, redness and blueness. Hues count for more than brightness, which shadows change."""
_LIGHT_WEIGHT = 0.25
"""What changes all zones alike may be the lamp or the camera's exposure, so it counts for less."""
_CUT_PX = 96
_FACE_PX = 64
_HEAD = np.s_[8:80, 24:72]
_HOG = cv2.HOGDescriptor((48, 72), (16, 16), (8, 8), (8, 8), 9, _signedGradient=True)

# Distances. Real people are within 0.27 of their own first seconds in nine frames of ten. Different people are over
# 0.3 apart in 99 of 100 before the same wall and lamp, and over 0.46 otherwise.
_SAME_AFTER_ABSENCE = 0.3
"""A face that comes back after an absence must be this near to be the same person."""
_SAME_AFTER_FLICKER = 0.55
"""One that was lost only for a moment may be this far."""
_SAME_AMONG_OTHERS = 0.5
"""The limit after an absence before a shared camera, whose faces are small but can be compared with each other."""
_SAME_COLOURS_AFTER_ABSENCE = 0.15
"""In a pose that has not been learned, the colours alone must be this near."""
_SAME_COLOURS_AFTER_FLICKER = 0.4
_LIKE_ANOTHER_FROM = 0.2
"""A face that is this far from its own seat is compared with the others."""
_NEARER = 0.6
"""It is someone else's if its distance from them is less than this share of that."""
_SAME_POSE_DEG = 10.0
_PROFILE_DEG = 50.0
"""The mesh flickers on a head that is turned this far, whose edges are like none that have been learned yet."""
_SAMPLE_S = 0.5
_NEW_SNAPSHOT = 0.1
"""A snapshot is kept only if it is this far from those that are known."""
_MOST_SNAPSHOTS = 120
_LEAST_LEARNED_S = 2.0
_ABSENCE_S = 1.0
"""A face that was lost for less has had no time to change places with another."""
_PROBATION_S = 0.5
"""After a break, every frame is checked and nothing is learned for this long."""


class Snapshot(NamedTuple):
    """A person's appearance in one frame."""

    colours: NDArray[np.float32]
    """For each zone, the logarithms of the three channels. NaN for a zone outside the picture."""
    edges: NDArray[np.float32]
    """A histogram of oriented gradients of the levelled head, with mean 0 and length 1."""
    yaw_pitch_deg: tuple[float, float] = (0.0, 0.0)


class Appearance:
    """Who belongs in one place. While a face is followed it is the same person, so each new pose and light is learned.

    If the person is not `is_known`, as after a crash, every face is doubted until `confirm`.
    """

    def __init__(self, *, is_known: bool = True) -> None:
        self.is_doubted = self.has_changed = False
        """The second means that someone else has been here for long enough to ask."""
        self._snapshots: deque[Snapshot] = deque(maxlen=_MOST_SNAPSHOTS)
        self._is_suspect = not is_known
        self._seen_s = self._sampled_s = self._broke_off_s = self._in_profile_s = -math.inf
        self._learned_for_s = 0.0
        self._odd_since_s: float | None = None

    def suspect(self) -> None:
        """Require the next face to match as closely as after an absence."""
        self._is_suspect |= bool(self._snapshots)

    def confirm(self) -> None:
        """Take the face that is there, or else the next one, for the right one."""
        if self.is_doubted:
            self._snapshots.clear()
        if not self._snapshots:
            self._is_suspect, self._learned_for_s, self._broke_off_s = False, 0.0, -math.inf
        self._odd_since_s, self.is_doubted, self.has_changed = None, False, False

    def is_same(
        self, t_s: float, snapshot: Callable[[], Snapshot], broke_off: bool, others: Sequence["Appearance"] = ()
    ) -> bool:
        """Whether this frame's face is the known person. `broke_off` says that it may not be the last frame's."""
        if t_s - self._seen_s >= _ABSENCE_S:
            self.suspect()
        self._seen_s = t_s
        if broke_off and self._learned_for_s >= _LEAST_LEARNED_S:
            self._broke_off_s = t_s
        if self._is_suspect or self._odd_since_s is not None or t_s - self._broke_off_s < _PROBATION_S:
            self._check(t_s, snapshot(), others)
        elif t_s - self._sampled_s >= _SAMPLE_S:
            self._sampled_s, self._learned_for_s, new = t_s, self._learned_for_s + _SAMPLE_S, snapshot()
            if self.distance_to(new) > _NEW_SNAPSHOT:
                self._snapshots.append(new)
        return not self.is_doubted

    def _check(self, t_s: float, snapshot: Snapshot, others: Sequence["Appearance"]) -> None:
        own = self.distance_to(snapshot)
        if abs(snapshot.yaw_pitch_deg[0]) >= _PROFILE_DEG:
            self._in_profile_s = t_s
        if own > _LIKE_ANOTHER_FROM and any(other.distance_to(snapshot) < _NEARER * own for other in others):
            self._is_suspect = True
        elif self._matches(snapshot, own, has_company=bool(others)):
            # Colours alone are no proof, so the checks go on until the edges agree.
            self._is_suspect &= own > _SAME_AMONG_OTHERS
            self._odd_since_s, self.is_doubted, self.has_changed = None, False, False
            return
        self._odd_since_s = t_s if self._odd_since_s is None else self._odd_since_s
        odd_for_s = t_s - self._odd_since_s
        self._is_suspect |= odd_for_s >= _ABSENCE_S  # A stranger gets many tries.
        self.is_doubted, self.has_changed = True, odd_for_s >= AWAY_S

    def _matches(self, snapshot: Snapshot, distance: float, has_company: bool) -> bool:
        if not self._is_suspect:
            goes_by_colours = has_company or self._seen_s - self._in_profile_s < _ABSENCE_S + _PROBATION_S
            return distance <= _SAME_AFTER_FLICKER or (
                goes_by_colours and self._by_colours(snapshot) <= _SAME_COLOURS_AFTER_FLICKER
            )
        if not has_company:
            return distance <= _SAME_AFTER_ABSENCE
        knows_pose = any(
            math.dist(known.yaw_pitch_deg, snapshot.yaw_pitch_deg) <= _SAME_POSE_DEG for known in self._snapshots
        )
        return distance <= _SAME_AMONG_OTHERS or (
            not knows_pose and self._by_colours(snapshot) <= _SAME_COLOURS_AFTER_ABSENCE
        )

    def distance_to(self, snapshot: Snapshot) -> float:
        """Return the distance from the nearest known colours, plus that from the nearest known edges."""
        return (
            self._by_colours(snapshot)
            + 1
            - float(max((known.edges.dot(snapshot.edges) for known in self._snapshots), default=0))
        )

    def _by_colours(self, snapshot: Snapshot) -> float:
        """Return the distance from the nearest known colours, over the zones that both show."""
        if not self._snapshots:
            return math.inf
        changes = np.array([known.colours for known in self._snapshots]) - snapshot.colours
        zones = np.isfinite(changes).sum(axis=1, keepdims=True).clip(1)
        light = np.nansum(changes, axis=1, keepdims=True) / zones
        return math.sqrt(np.nansum(np.square(changes - (1 - _LIGHT_WEIGHT) * light) / zones, axis=(1, 2)).min())


def snapshot_of(frame: Frame, lens: Lens, face: Region, yaw_pitch_deg: tuple[float, float] = (0.0, 0.0)) -> Snapshot:
    return Snapshot(_colours(frame, lens, face), _edges(frame, lens, face), yaw_pitch_deg)


def _colours(frame: Frame, lens: Lens, face: Region) -> NDArray[np.float32]:
    (width, height), size = unrolled_size(lens, frame), face.face_size
    zones = np.full((len(_ZONES), 3), np.nan, np.float32)
    for zone, (half_width, top, bottom) in zip(zones, _ZONES, strict=True):
        edges = (face.x - half_width * size, face.y + top * size, 2 * half_width * size, (bottom - top) * size)
        box = Box(*map(round, edges))
        if 0 <= box.top + box.height / 2 < height and (lens.wraps or 0 <= face.x < width):
            zone[:] = mean_colour(lens, frame, box)
    return np.asarray(np.log(zones + _BLACK) @ _CHANNELS, np.float32)


def _edges(frame: Frame, lens: Lens, face: Region) -> NDArray[np.float32]:
    grey, _ = cut_grey(lens, frame, square(face.x, face.y, face.face_size * _CUT_PX / _FACE_PX), _CUT_PX)
    levelling = cv2.getRotationMatrix2D((_CUT_PX / 2, _CUT_PX / 2), math.degrees(face.roll_rad), 1)
    head = cv2.warpAffine(grey, levelling, (_CUT_PX, _CUT_PX), borderMode=cv2.BORDER_REPLICATE)[_HEAD]
    edges = np.asarray(_HOG.compute(head), np.float32)
    edges -= edges.mean()
    return np.asarray(edges / (np.linalg.norm(edges) + 1e-6), np.float32)
