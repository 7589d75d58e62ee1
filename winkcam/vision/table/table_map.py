"""The table from above, worked out from where and how large each face is in the cameras.

Points are complex numbers in metres. A lens looks along the real axis of its own frame, and angles grow toward its
picture's right, which from above is clockwise.
"""

import cmath
import math
from collections.abc import Sequence
from statistics import fmean, geometric_mean
from typing import NamedTuple

from winkcam.capture.layout import Lens
from winkcam.vision.seating import FacePosition, Seat

FACE_HEIGHT_M = 0.18
HEAD_SHARE = 0.6
"""The share of a glance that people make with the head rather than the eyes."""
_READABLE_YAW_DEG = 45.0
_FACE_SIZE_SPREAD = 0.08
"""Adults' faces differ by about this much, and so does a distance that is worked out from one."""
_NOSE_M = 0.3
_GUESSED_CAMERA_ERROR_DEG = 15.0


class Bearing(NamedTuple):
    """Where a target lies for a player, from their line to the lens: positive toward the picture's right."""

    deg: float
    error_deg: float


class _Pose(NamedTuple):
    """Where a camera stands, and which cameras it is known to line up with."""

    origin: complex
    turn: complex
    group: int


def distance_m(place: FacePosition, lens: Lens) -> float:
    return FACE_HEIGHT_M / lens.angular_size_rad(place.x, place.size)


class TableMap:
    """`seats` are in seating order."""

    def __init__(self, seats: Sequence[Seat], lenses: Sequence[Lens]) -> None:
        self._seats = {seat.id: seat for seat in seats}
        self._lenses = lenses
        self._seen = [self._as_seen_by(camera) for camera in range(len(lenses))]
        self._poses = self._spread_round(self._linked_poses())
        self._points = {
            seat.id: sum(self._on_table(place.camera, seat.id) for place in seat.places) / len(seat.places)
            for seat in seats
            if seat.places
        }

    @property
    def cameras(self) -> list[tuple[float, float]]:
        return [_on_paper(pose.origin) for pose in self._poses]

    def position(self, seat_id: int) -> tuple[float, float] | None:
        """Metres to the first camera's right, and ahead of it. None for a player out of view."""
        return _on_paper(self._points[seat_id]) if seat_id in self._points else None

    def clockwise(self) -> list[int]:
        """The seats in view, going round the table from the left of the first picture."""
        if len(self._lenses) == 1:
            return sorted(self._points, key=lambda seat: self._seats[seat].places[0].x)
        middle = sum(self._points.values()) / max(len(self._points), 1)
        order = sorted(self._points, key=lambda seat: cmath.phase(self._points[seat] - middle))
        first = min(order, key=lambda seat: min((p.camera, p.x) for p in self._seats[seat].places), default=None)
        return [] if first is None else order[order.index(first) :] + order[: order.index(first)]

    def bearing(self, camera: int, winker_id: int, target_id: int) -> Bearing | None:
        """None for a target out of view."""
        if target_id not in self._points:
            return None
        seen, pose = self._seen[camera], self._poses[camera]
        winker = seen[winker_id][0]
        target = seen[target_id][0] if target_id in seen else (self._points[target_id] - pose.origin) / pose.turn
        deg = _bearing_deg(winker, target)
        farther = _bearing_deg(winker, target * (1 + _FACE_SIZE_SPREAD))
        lined_up = any(self._poses[place.camera].group == pose.group for place in self._seats[target_id].places)
        placing_deg = 0.0 if target_id in seen else _GUESSED_CAMERA_ERROR_DEG * (0.5 if lined_up else 1.0)
        return Bearing(deg, math.hypot(farther - deg, placing_deg))

    def can_judge(self, winker_id: int, target_id: int) -> bool:
        """Whether some camera still sees both of the winker's eyes while they face the target."""
        seat = self._seats[winker_id]
        for place in seat.places:
            shown = [f.yaw_deg for f in seat.facings if (f.camera, f.target) == (place.camera, target_id)]
            bearing = self.bearing(place.camera, winker_id, target_id)
            yaw_deg = shown[0] if shown else HEAD_SHARE * bearing.deg if bearing else math.inf
            if abs(yaw_deg) <= _READABLE_YAW_DEG:
                return True
        return False

    def _as_seen_by(self, camera: int) -> dict[int, tuple[complex, complex]]:
        """Each face in a camera's own frame, and a point ahead of its nose."""
        lens = self._lenses[camera]
        places = {seat.id: place for seat in self._seats.values() for place in seat.places if place.camera == camera}
        distances = [distance_m(place, lens) for place in places.values()]
        seen = {}
        for (seat, place), distance in zip(
            places.items(), _evened(distances) if lens.wraps else distances, strict=True
        ):
            outward = cmath.rect(1, math.radians(lens.azimuth_deg(place.x)))
            ahead = -outward * cmath.rect(_NOSE_M, -math.radians(place.yaw_deg))
            seen[seat] = (distance * outward, distance * outward + ahead)
        return seen

    def _on_table(self, camera: int, seat_id: int) -> complex:
        pose = self._poses[camera]
        return pose.origin + pose.turn * self._seen[camera][seat_id][0]

    def _linked_poses(self) -> dict[int, _Pose]:
        """Cameras that see the same player are lined up on that player; each group's first stands at the origin."""
        poses: dict[int, _Pose] = {}
        while waiting := [camera for camera in range(len(self._lenses)) if camera not in poses]:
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

    def _spread_round(self, poses: dict[int, _Pose]) -> list[_Pose]:
        """Groups with no player in common are taken to stand back to back, following the seating order."""
        in_order = [poses[place.camera].group for seat in self._seats.values() for place in seat.places]
        groups = list(dict.fromkeys(in_order + [pose.group for pose in poses.values()]))
        sizes = {group: sum(pose.group == group for pose in poses.values()) for group in groups}
        spread = []
        for camera in range(len(poses)):
            origin, turn, group = poses[camera]
            before = sum(sizes[earlier] for earlier in groups[: groups.index(group)])
            round_by = cmath.rect(1, math.tau * before / len(poses))
            spread.append(_Pose(origin * round_by, turn * round_by, group))
        return spread


def _bearing_deg(winker: complex, target: complex) -> float:
    # The player faces the lens, so the picture's right is anticlockwise for them.
    return -math.degrees(cmath.phase((target - winker) / -winker))


def _on_paper(point: complex) -> tuple[float, float]:
    return point.imag, point.real


def _evened(distances: list[float]) -> list[float]:
    """Takes out of the distances what differences in face size alone would explain, as at a round table."""
    if len(distances) < 3:
        return distances
    typical = geometric_mean(distances)
    variance = fmean(math.log(distance / typical) ** 2 for distance in distances)
    real_share = max(0.3, 1 - _FACE_SIZE_SPREAD**2 / (variance or 1e-9))
    return [typical * math.pow(distance / typical, real_share) for distance in distances]


def _rigid_fit(points: list[complex], onto: list[complex]) -> tuple[complex, complex]:
    """The shift and turn that best lay `points` on `onto`."""
    middle, onto_middle = sum(points) / len(points), sum(onto) / len(onto)
    twist = sum((b - onto_middle) * (a - middle).conjugate() for a, b in zip(points, onto, strict=True))
    turn = cmath.rect(1, cmath.phase(twist))
    return onto_middle - turn * middle, turn
