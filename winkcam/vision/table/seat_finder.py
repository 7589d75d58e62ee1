"""Finds the players among the faces seen, leaving out posters and passers-by, and joining two views of one person."""

import itertools
import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import median

import numpy as np
from numpy.typing import NDArray

from winkcam.capture.layout import Layout, Lens
from winkcam.game.events import MAX_PLAYERS
from winkcam.vision.reading import Reading
from winkcam.vision.seating import FacePosition, Seat
from winkcam.vision.table.table_map import TableMap, distance_m

# Faces are sampled this often, which catches a blink.
_SAMPLE_S = 0.06
# A face further than this from its usual place is on its way somewhere.
_SEATED_WITHIN_FACES = 1.0
# A player has sat for at least this share of the time that anyone has.
_LEAST_SEATED_SHARE = 0.2
# How far away a player may be, as a multiple of the others' distance, by the share of the time that they sat.
_FARTHEST_BY_TIME_SEATED = ((_LEAST_SEATED_SHARE, 0.8, 0.9), (1.25, 1.7, 2.4))
# A phone's owner is there for at least this share of the time that its most constant face is.
_STEADY_SHARE = 0.5
# A poster's readings only have noise. A living face turns by more than this,
_TURN_DEG = 3.0
# or closes its eyes by more than this,
_BLINK = 0.5
# or sways by more than this.
_SWAY_FACES = 0.04
# A poster's eyes read shut for a frame as someone passes it. People blink for ten times this share of the time.
_MISREAD_SHARE = 0.005
# Faces are compared over two seconds at least, since in less any two may happen to move alike.
_LEAST_COMMON_SAMPLES = 30
# The mean correlation of two views of one face is near 0.9. Two people who follow one speaker stay below this.
_SAME_PERSON_LIKENESS = 0.7
# How much yaw, pitch and the lids vary in a face that turns, nods and blinks.
_LIVELY = (5.0, 4.0, 0.12)


class _Face:
    """A face's history, thinned out."""

    def __init__(self, key: tuple[int, int], samples: Sequence[float], lens: Lens) -> None:
        columns = np.array(samples).reshape(-1, 7).T
        self.t_s, x, y, size, self.yaw_deg, self.pitch_deg, self.shut = columns
        self.courses = columns[-3:]
        x = x[0] + (x - x[0] + 0.5) % 1 - 0.5 if lens.wraps else x
        middle_x, middle_y, usual_size = (float(np.median(column)) for column in (x, y, size))
        self.place = FacePosition(*key, middle_x % 1 if lens.wraps else middle_x, middle_y, usual_size)
        self.place = replace(self.place, yaw_deg=float(np.median(self.yaw_deg)))
        self.distance_m = distance_m(self.place, lens)
        self._across = (x - middle_x) / usual_size
        self.seated_samples = int(np.count_nonzero(np.abs(self._across) <= _SEATED_WITHIN_FACES))

    @property
    def is_alive(self) -> bool:
        """Whether it moves or blinks, unlike a poster. Quantiles leave out the moments when someone walks past."""
        turns = max(_spread(self.yaw_deg), _spread(self.pitch_deg)) > _TURN_DEG
        steady = np.abs(self.yaw_deg - self.place.yaw_deg) < _TURN_DEG
        shut = self.shut[steady] - np.median(self.shut) > _BLINK
        blinks = int(shut.sum()) > max(1, _MISREAD_SHARE * len(shut))
        return turns or blinks or _spread(self._across) > _SWAY_FACES


def places_of(readings: Iterable[Reading], lenses: Mapping[int, Lens]) -> list[FacePosition]:
    """Return the usual place of each face."""
    return [face.place for face in _faces(readings, lenses)]


def find_seats(readings: Iterable[Reading], lenses: Mapping[int, Lens], *, still_too: bool = False) -> list[Seat]:
    """Return the players in seating order. Of more than `MAX_PLAYERS`, those who sat longest and nearest.

    It takes some seconds to tell a player who sits still from a poster; `still_too` seats both. A selfie shows one
    player, and phones alone say nothing of the order, so theirs is that of the cameras.
    """
    faces = _faces(readings, lenses)
    phones = [camera for camera, lens in lenses.items() if lens.layout == Layout.SELFIE]
    shared = [face for face in faces if face.place.camera not in phones]
    owners = [_owner(own, still_too) for camera in phones if (own := [f for f in faces if f.place.camera == camera])]
    people = _same_people(owners + _seated(_alive(shared, still_too)), phones)
    people.sort(key=lambda faces: max(face.seated_samples / face.distance_m for face in faces), reverse=True)
    people = sorted(people[:MAX_PLAYERS], key=lambda faces: min((face.place.camera, face.place.x) for face in faces))
    mirrored = _mirrored_cameras(people)
    seats = [
        Seat(number, tuple(replace(face.place, mirrored=face.place.camera in mirrored) for face in faces))
        for number, faces in enumerate(people)
    ]
    if len(phones) == len(lenses):
        return seats
    return [replace(seats[old], id=new) for new, old in enumerate(TableMap(seats, lenses).clockwise())]


def _faces(readings: Iterable[Reading], lenses: Mapping[int, Lens]) -> list[_Face]:
    samples: defaultdict[tuple[int, int], array[float]] = defaultdict(lambda: array("f"))
    sampled_s: dict[tuple[int, int], float] = {}
    for r in readings:
        key = (r.camera, r.face)
        if r.found and r.t_s - sampled_s.get(key, -math.inf) >= _SAMPLE_S:
            sampled_s[key] = r.t_s
            shut = r.right_shut if r.yaw_deg > 0 else r.left_shut
            samples[key].extend((r.t_s, r.x, r.y, r.size, r.yaw_deg, r.pitch_deg, shut))
    return [_Face(key, samples[key], lenses[key[0]]) for key in sorted(samples)]


def _alive(faces: list[_Face], still_too: bool) -> list[_Face]:
    return [face for face in faces if still_too or face.is_alive] or faces


def _owner(faces: list[_Face], still_too: bool) -> _Face:
    """Return the largest steady face in a selfie. A neighbour who leans in is larger only for a moment."""
    faces = _alive(faces, still_too)
    longest = max(len(face.t_s) for face in faces)
    return max((face for face in faces if len(face.t_s) >= _STEADY_SHARE * longest), key=lambda face: face.place.size)


def _seated(faces: list[_Face]) -> list[_Face]:
    longest = max([1, *(face.seated_samples for face in faces)])
    faces = [face for face in faces if face.seated_samples >= _LEAST_SEATED_SHARE * longest]
    return [face for face in faces if not _is_behind_the_table(face, faces, longest)]


def _is_behind_the_table(face: _Face, faces: list[_Face], longest: int) -> bool:
    others = [other.distance_m for other in faces if other is not face and other.place.camera == face.place.camera]
    if not others:
        return False
    return face.distance_m / median(others) > float(np.interp(face.seated_samples / longest, *_FARTHEST_BY_TIME_SEATED))


def _same_people(faces: list[_Face], phones: Sequence[int]) -> list[list[_Face]]:
    """Group the faces in different cameras that turn and blink together. Nobody has two phones."""
    pairs = [(a, b) for a, b in itertools.combinations(faces, 2) if a.place.camera != b.place.camera]
    alike = [(max(_likeness(*pair, mirrored) for mirrored in (False, True)), pair) for pair in pairs]
    people = {face: [face] for face in faces}
    for likeness, (one, other) in sorted(alike, key=lambda item: -item[0]):
        joined = people[one] + people[other]
        cameras = {face.place.camera for face in joined}
        if likeness >= _SAME_PERSON_LIKENESS and len(cameras) == len(joined) and len(cameras & {*phones}) <= 1:
            people.update(dict.fromkeys(joined, joined))
    return [person for face, person in people.items() if person[0] is face]


def _mirrored_cameras(people: list[list[_Face]]) -> set[int]:
    """Return the cameras in which heads turn the other way than in an earlier one."""
    flipped_by: defaultdict[tuple[int, int], float] = defaultdict(float)
    for faces in people:
        for one, other in itertools.combinations(sorted(faces, key=lambda face: face.place.camera), 2):
            flipped_by[one.place.camera, other.place.camera] += _likeness(one, other, True) - _likeness(
                one, other, False
            )
    mirrored: dict[int, bool] = {}
    while flipped_by:
        # From cameras that are settled to their neighbours.
        one_camera, other_camera = pair = min(flipped_by, key=lambda pair: (mirrored.keys().isdisjoint(pair), pair))
        is_flipped = flipped_by.pop(pair) > 0
        mirrored.setdefault(one_camera, other_camera in mirrored and mirrored[other_camera] != is_flipped)
        mirrored.setdefault(other_camera, mirrored[one_camera] != is_flipped)
    return {camera for camera, is_mirrored in mirrored.items() if is_mirrored}


def _likeness(one: _Face, other: _Face, mirrored: bool) -> float:
    """Return how alike two faces move, up to 1, if one's camera is or is not `mirrored`."""
    nearest = np.searchsorted(other.t_s, one.t_s - _SAMPLE_S / 2).clip(0, len(other.t_s) - 1)
    common = np.abs(other.t_s[nearest] - one.t_s) <= _SAMPLE_S
    if np.count_nonzero(common) < _LEAST_COMMON_SAMPLES:
        return 0.0
    courses = [(a[common], b[nearest][common]) for a, b in zip(one.courses, other.courses, strict=True)]
    # A measure that stayed still says nothing, and one alone says too little: people turn to a speaker together.
    weights = [
        min(float(max(a.std(), b.std())) / lively, 1.0) ** 2 for (a, b), lively in zip(courses, _LIVELY, strict=True)
    ]
    turns, nods, blinks = (weight * _correlation(*pair) for weight, pair in zip(weights, courses, strict=True))
    return ((-turns if mirrored else turns) + nods + blinks) / max(sum(weights), 2)


def _correlation(one: NDArray[np.float64], other: NDArray[np.float64]) -> float:
    return float(np.mean((one - one.mean()) * (other - other.mean())) / (one.std() * other.std() + 1e-9))


def _spread(values: NDArray[np.float64]) -> float:
    return float(np.ptp(np.quantile(values, [0.1, 0.9])))
