"""The table from above, worked out from where and how large each face is in the cameras.

Points are complex numbers in metres. A lens looks along the real axis of its own frame, and angles grow toward its
picture's right, which from above is clockwise.
"""

import cmath
import math
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean, geometric_mean, median_low
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winkcam.capture.layout import Layout, Lens
from winkcam.game.events import MAX_PLAYERS, MIN_PLAYERS
from winkcam.vision.seating import FacePosition, Seat

Floats = NDArray[np.float64]
_Points = NDArray[np.complex128]

FACE_HEIGHT_M = 0.18
# The share of a glance that people make with the head rather than the eyes.
HEAD_SHARE = 0.6
# Up to here a camera sees both eyes with room to spare.
_READABLE_YAW_DEG = 45.0
# Adults' faces differ by about this much, and so does a distance that is worked out from one.
_FACE_SIZE_SPREAD = 0.08
# What is left of that spread where everyone is about as far from the camera: people lean, and chairs are pulled back.
_EVENED_SPREAD = 0.04
# Of the differences between distances round a 360° camera, at least this much is taken for real.
_LEAST_REAL_SHARE = 0.3
# Two cameras are lined up on a face and on a point this far ahead of it.
_NOSE_M = 0.3
# The error of a bearing to a player in another camera, if the two cameras share a player.
_LINED_UP_ERROR_DEG = 6.0
# And if they do not.
_GUESSED_ERROR_DEG = 12.0
# Phones are taken to stand round a round table, and at a long one a bearing is this far from that.
_PHONES_ERROR_DEG = 20.0
# A phone stands about this far to one side of the line from its owner to the table's middle.
_PHONE_ASIDE_DEG = 25.0
# The range of a field of view that nobody set.
_WEBCAM_FOVS_DEG = (55.0, 110.0)
# The share of fields of view that were set wrongly, from a box's diagonal figure or a guess.
_WRONG_FOV_SHARE = 0.15
# Faces nearer than this from side to side lie one above the other, as in a video call.
_COLUMN_FACES = 1.0
# Where bearings disagree with the seating order by less than this, the order is right.
_ORDER_DEG = 8.0

# The chance that someone out of view sits between two neighbours, by their distance in usual spacings.
_ROOM_FOR_A_STRANGER = ((1.3, 1.8), (0.0, 0.4))
_ROOM_FOR_TWO = 2.5
# How far aside a stranger sits from the next place round an even table, as a share of the spacing.
_SPACING_SPREAD = 0.2
# And how much nearer or further, as a share of the distance.
_STRANGER_DISTANCE_SPREAD = 0.12
# The chance of a player where there seems to be no room for one: behind another, or with a face that was not found.
_UNFORESEEN_PLAYERS = 0.05


class Sightlines(NamedTuple):
    """Ways that the table may lie before one player, a row for each. Angles are as in `TableMap.bearing_deg`."""

    seats: list[int]
    bearings_deg: Floats
    """A column for each of `seats`."""
    strangers_deg: Floats
    """A column for each place where someone out of view may sit."""
    stranger_is_there: Floats
    """1 where that place is taken, and 0 where it is empty."""
    unplaced: float
    """How many more players are expected, who may be anywhere."""
    lens: Lens
    usual_x: float
    lens_is_nobody: bool
    """Whether all sit before one webcam, so that whoever sat in line with it would hide the player's face."""


class _Pose(NamedTuple):
    """Where a camera stands, and which cameras it is known to line up with."""

    origin: complex
    turn: complex
    group: int


def distance_m(place: FacePosition, lens: Lens) -> float:
    return FACE_HEIGHT_M / lens.angular_size_rad(place.x, place.size)


class TableMap:
    """Where the players and cameras are. `seats` are in seating order, and `lenses` by camera number."""

    def __init__(self, seats: Sequence[Seat], lenses: Mapping[int, Lens]) -> None:
        self._seats = {seat.id: seat for seat in seats}
        self.lens_of = lenses
        self._mirrored = {place.camera for seat in seats for place in seat.places if place.mirrored}
        self._seen = {camera: self._as_seen_by(camera) for camera in self.lens_of}
        self._poses = self._spread_round(self._linked_poses())
        self._points = {
            seat.id: sum(self._on_table(place.camera, seat.id) for place in seat.places) / len(seat.places)
            for seat in seats
            if seat.places
        }

    @property
    def cameras(self) -> list[tuple[float, float]]:
        return [_on_paper(pose.origin) for pose in self._poses.values()]

    @property
    def before_shared_cameras(self) -> set[int]:
        """The seats whose place a picture shows. A phone's shows nobody beside its owner."""
        shared = (seen for camera, seen in self._seen.items() if self.lens_of[camera].layout != Layout.SELFIE)
        return set().union(*shared)

    def position(self, seat_id: int) -> tuple[float, float] | None:
        """Metres to the first camera's right, and ahead of it. None for a player out of view."""
        return _on_paper(self._points[seat_id]) if seat_id in self._points else None

    def clockwise(self) -> list[int]:
        """Return the seats in view, going round the table from the left of the first picture."""
        if len(self.lens_of) == 1:
            return _left_to_right({seat: self._seats[seat].places[0] for seat in self._points}, *self.lens_of.values())
        middle = sum(self._points.values()) / max(len(self._points), 1)
        order = sorted(self._points, key=lambda seat: cmath.phase(self._points[seat] - middle))
        first = min(order, key=lambda seat: min((p.camera, p.x) for p in self._seats[seat].places), default=None)
        return [] if first is None else order[order.index(first) :] + order[: order.index(first)]

    def bearing_deg(self, camera: int, winker_id: int, target_id: int) -> float | None:
        """Return a target's bearing from the player's line to the lens, positive toward the picture's right.

        None for a target out of view.
        """
        if target_id not in self._points:
            return None
        winker, target = self._in_frame(camera, winker_id), self._in_frame(camera, target_id)
        return self._side(camera) * float(_bearings_deg(winker, target))

    def sightlines(
        self, camera: int, winker_id: int, faced: Collection[int], count: int, rng: np.random.Generator
    ) -> Sightlines:
        """`count` tables that the pictures may show, given that faces differ in size and lenses in width.

        `faced` are the players whose bearing is known by other means, even if they are out of view.
        """
        lens, order = self.lens_of[camera], self.clockwise()
        ring = order[order.index(winker_id) :] + order[: order.index(winker_id)]
        points = np.array([self._in_frame(camera, seat) for seat in ring])
        # Faces that all seem equally far most likely are so, since errors would not agree.
        spread = float(np.clip(np.log(np.abs(points)).std(), _EVENED_SPREAD, _FACE_SIZE_SPREAD))
        points = points * np.exp(rng.normal(0, spread, (count, len(ring))))
        # A wider lens leaves each face as far to the side, and brings it nearer.
        own = np.array([seat in self._seen[camera] for seat in ring])
        points = np.where(own, points.real * _depth_scales(lens, count, rng) + 1j * points.imag, points)
        errors_deg = [self._placing_error_deg(camera, seat) for seat in ring[1:]]
        bearings_deg = _bearings_deg(points[:, :1], points[:, 1:])
        bearings_deg += rng.normal(0, errors_deg, bearings_deg.shape)
        # A wrong distance moves a bearing, but nobody sits behind a neighbour, so they stay in their order.
        ranks = np.argsort(np.argsort(_ORDER_DEG * np.arange(len(ring) - 1) - bearings_deg.mean(axis=0)))
        bearings_deg = -np.sort(-bearings_deg)[:, ranks]
        unseen = [seat for seat in self._seats if seat not in self._points and seat not in faced]
        strangers, is_there = self._strangers(camera, ring, points, unseen, rng)
        aside_deg = rng.normal(0, _PHONE_ASIDE_DEG if lens.layout == Layout.SELFIE else 0, (count, 1))
        unplaced = _UNFORESEEN_PLAYERS * (len(self._seats) < MAX_PLAYERS)
        unplaced += max(MIN_PLAYERS - len({*ring, *faced}) - strangers.shape[1], 0)
        usual_x = next(place.x for place in self._seats[winker_id].places if place.camera == camera)
        strangers_deg = self._side(camera) * _bearings_deg(points[:, :1], strangers) + aside_deg
        bearings_deg = self._side(camera) * bearings_deg + aside_deg
        is_lone_webcam = len(self.lens_of) == 1 and lens.layout == Layout.FLAT and not faced
        return Sightlines(ring[1:], bearings_deg, strangers_deg, is_there, unplaced, lens, usual_x, is_lone_webcam)

    def can_judge(self, winker_id: int, target_id: int) -> bool:
        """Whether some camera still sees both of the winker's eyes while they face the target."""
        seat = self._seats[winker_id]
        for place in seat.places:
            shown = [f.yaw_deg for f in seat.facings if (f.camera, f.target) == (place.camera, target_id)]
            bearing_deg = self.bearing_deg(place.camera, winker_id, target_id)
            yaw_deg = shown[0] if shown else math.inf if bearing_deg is None else HEAD_SHARE * bearing_deg
            if abs(yaw_deg) <= _READABLE_YAW_DEG:
                return True
        return False

    def _side(self, camera: int) -> int:
        """Return the sign that turns an angle in a camera's picture into one in the room, and back."""
        return -1 if camera in self._mirrored else 1

    def _in_frame(self, camera: int, seat_id: int) -> complex:
        """Return a player's place in a camera's own frame, whether or not that camera sees them."""
        seen, pose = self._seen[camera], self._poses[camera]
        return seen[seat_id][0] if seat_id in seen else (self._points[seat_id] - pose.origin) / pose.turn

    def _placing_error_deg(self, camera: int, seat_id: int) -> float:
        if seat_id in self._seen[camera]:
            return 0.0
        if self.lens_of[camera].layout == Layout.SELFIE:
            return _PHONES_ERROR_DEG
        groups = {self._poses[place.camera].group for place in self._seats[seat_id].places}
        return _LINED_UP_ERROR_DEG if self._poses[camera].group in groups else _GUESSED_ERROR_DEG

    def _strangers(
        self, camera: int, ring: list[int], points: _Points, unseen: list[int], rng: np.random.Generator
    ) -> tuple[_Points, Floats]:
        """Draw where players out of view sit, and whether each does: in the wide gaps of the `ring` in view.

        The `unseen` are known to play, and sit after whoever comes before them in the seating order.
        """
        count, order = len(points), list(self._seats)
        middle = 0j if len(self.lens_of) == 1 else sum(self._in_frame(camera, seat) for seat in ring) / len(ring)
        spokes = points - middle
        gaps = np.angle(np.roll(spokes, -1, axis=1) / spokes) % math.tau
        widths = np.median(gaps, axis=0)
        spacing = max(median_low(widths), math.tau / (3 * MAX_PLAYERS))
        followed = [
            next(seat for seat in reversed(order + order[: order.index(missing)]) if seat in ring) for missing in unseen
        ]
        places, all_odds = [], []
        for n, seat in enumerate(ring):
            room = max(widths[n] / spacing, 1.0)
            along = rng.uniform(0.5 / room, 1 - 0.5 / room, (count, followed.count(seat)))
            odds = [1.0] * followed.count(seat)
            # Strangers sit next to someone: one in a gap that has room for one, else one at each end.
            if len(order) < MAX_PLAYERS and (odds_of_one := float(np.interp(room, *_ROOM_FOR_A_STRANGER))):
                steps = np.exp(rng.normal(0, _SPACING_SPREAD, (count, 2))) / max(room, 2.0)
                ends = steps[:, :1] if room < _ROOM_FOR_TWO else np.hstack([steps[:, :1], 1 - steps[:, 1:]])
                along = np.hstack([along, ends])
                odds += [odds_of_one / ends.shape[1]] * ends.shape[1]
            shape = along.shape
            distances = (1 - along) * np.abs(spokes[:, [n]]) + along * np.abs(spokes[:, [(n + 1) % len(ring)]])
            distances *= np.exp(rng.normal(0, _STRANGER_DISTANCE_SPREAD, shape))
            angles = np.angle(spokes[:, [n]]) + along * gaps[:, [n]]
            places.append(middle + distances * (np.cos(angles) + 1j * np.sin(angles)))
            all_odds += odds
        draws = rng.uniform(size=(count, len(all_odds))) / all_odds
        is_needed = draws.argsort().argsort() < MIN_PLAYERS - len(ring)  # A game has at least so many players.
        return np.hstack(places), ((draws < 1) | is_needed).astype(float)

    def _as_seen_by(self, camera: int) -> dict[int, tuple[complex, complex]]:
        """Return each face in a camera's own frame, and a point ahead of its nose."""
        lens = self.lens_of[camera]
        places = {seat.id: place for seat in self._seats.values() for place in seat.places if place.camera == camera}
        distances = [distance_m(place, lens) for place in places.values()]
        seen = {}
        for (seat, place), distance in zip(
            places.items(), _evened(distances) if lens.wraps else distances, strict=True
        ):
            outward = cmath.rect(1, self._side(camera) * math.radians(lens.azimuth_deg(place.x)))
            ahead = -outward * cmath.rect(_NOSE_M, -self._side(camera) * math.radians(place.yaw_deg))
            seen[seat] = (distance * outward, distance * outward + ahead)
        return seen

    def _on_table(self, camera: int, seat_id: int) -> complex:
        pose = self._poses[camera]
        return pose.origin + pose.turn * self._seen[camera][seat_id][0]

    def _linked_poses(self) -> dict[int, _Pose]:
        """Line up the cameras that see the same player on that player; each group's first stands at the origin."""
        poses: dict[int, _Pose] = {}
        while waiting := [camera for camera in self.lens_of if camera not in poses]:
            links = [(new, old) for new in waiting for old in poses if self._seen[new].keys() & self._seen[old].keys()]
            if not links:
                poses[waiting[0]] = _Pose(0j, 1 + 0j, waiting[0])
                continue
            new, old = links[0]
            shared = self._seen[new].keys() & self._seen[old].keys()
            own = [point for seat in shared for point in self._seen[new][seat]]
            known = [poses[old].origin + poses[old].turn * point for seat in shared for point in self._seen[old][seat]]
            poses[new] = _Pose(*_rigid_fit(own, known), poses[old].group)
        return poses

    def _spread_round(self, poses: dict[int, _Pose]) -> dict[int, _Pose]:
        """Stand the groups of cameras with no player in common back to back, in seating order."""
        in_order = [poses[place.camera].group for seat in self._seats.values() for place in seat.places]
        groups = list(dict.fromkeys(in_order + [pose.group for pose in poses.values()]))
        sizes = {group: sum(pose.group == group for pose in poses.values()) for group in groups}
        spread = {}
        for camera in self.lens_of:
            origin, turn, group = poses[camera]
            before = sum(sizes[earlier] for earlier in groups[: groups.index(group)])
            round_by = cmath.rect(1, math.tau * before / len(poses))
            spread[camera] = _Pose(origin * round_by, turn * round_by, group)
        return spread


def _left_to_right(places: dict[int, FacePosition], lens: Lens) -> list[int]:
    """Sort the seats from left to right, and from the top within a column, where a lean would swap them."""
    columns: list[list[int]] = []
    for seat in sorted(places, key=lambda seat: places[seat].x):
        place, left = places[seat], places[columns[-1][-1]] if columns else None
        if left and not lens.wraps and place.x - left.x < _COLUMN_FACES * left.size < abs(place.y - left.y):
            columns[-1].append(seat)
        else:
            columns.append([seat])
    return [seat for column in columns for seat in sorted(column, key=lambda seat: places[seat].y)]


def _bearings_deg(winker: _Points | complex, targets: _Points | complex) -> Floats:
    # The player faces the lens, so the picture's right is anticlockwise for them.
    return np.asarray(-np.angle((targets - winker) / -winker, deg=True))


def _depth_scales(lens: Lens, count: int, rng: np.random.Generator) -> Floats:
    """Draw how much deeper the room is than `lens` makes it, if its field of view is not the one assumed."""
    if lens.layout != Layout.FLAT:
        return np.ones((count, 1))
    is_wrong = rng.uniform(size=(count, 1)) < (_WRONG_FOV_SHARE if lens.fov_deg else 1.0)
    fovs_deg = np.where(is_wrong, rng.uniform(*_WEBCAM_FOVS_DEG, (count, 1)), lens.span_deg)
    return np.asarray(math.tan(math.radians(lens.span_deg / 2)) / np.tan(np.radians(fovs_deg / 2)))


def _on_paper(point: complex) -> tuple[float, float]:
    return point.imag, point.real


def _evened(distances: list[float]) -> list[float]:
    """Return the distances without what differences in face size alone would explain, as at a round table."""
    if len(distances) < 3:
        return distances
    typical = geometric_mean(distances)
    variance = fmean(math.log(distance / typical) ** 2 for distance in distances)
    real_share = max(_LEAST_REAL_SHARE, 1 - _FACE_SIZE_SPREAD**2 / (variance or 1e-9))
    return [typical * math.pow(distance / typical, real_share) for distance in distances]


def _rigid_fit(points: list[complex], onto: list[complex]) -> tuple[complex, complex]:
    """Return the shift and turn that best lay `points` on `onto`."""
    middle, onto_middle = sum(points) / len(points), sum(onto) / len(onto)
    twist = sum((b - onto_middle) * (a - middle).conjugate() for a, b in zip(points, onto, strict=True))
    turn = cmath.rect(1, cmath.phase(twist))
    return onto_middle - turn * middle, turn
