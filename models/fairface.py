"""Takes of the adults in FairFace: thousands of real people, in all the light and glasses that people are seen in.

Each has one photo, so the rest of a take is painted, or grafted from other people's eyes. Grafts of open eyes are as
common as grafts of shut ones, so that a graft's seam says nothing.
"""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image

from models.people import sometimes
from models.photographed import PhotographedEye, Style, gap_by_mesh_mm, painted_take
from models.takes import EYE_FRAME, Act, EyeFrame
from samples.renderer.head.surface import Array
from winkcam.vision.faces.mesh import FaceMesh, Region

_ADULT_AGES = ("20-29", "30-39", "40-49", "50-59", "60-69", "more than 70")
_BORDER_PX = 56
_FACE = Region.of_face(168, 165, 190)
"""Where the face is in every photo, once it has its border."""
_SLIT_MM = 4.0
"""A narrower eye is laughing, squinting or looking down."""
_LEAST_SHARPNESS = 0.1
"""In a more blurred photo the mesh only guesses at the lids."""
_GAPS_MM = {"shut": 0.0, "lowered": 1.1, "hidden": 0.0}
"""By label. Lowered eyes are nearly shut, and may show no more than a row of lashes."""
_NEAREST_DONORS = 24
"""A donor is drawn from this many that are nearest in head pose and sharpness."""
_FRONTAL_DEG = 12.0
"""Up to this turn, a face's other eye serves as a second picture of the same one."""
_TAKES_PER_CLOSED_FACE = 4
"""Shut and lowered eyes are few, and the only real closings that the network sees whole."""


class Face(NamedTuple):
    rgb: Array
    points: Array


def adults(folder: Path, part: str) -> list[Path]:
    """List the photos of people aged 20 or more in the part `train` or `val`."""
    rows = csv.DictReader((folder / f"fairface_label_{part}.csv").read_text().splitlines())
    paths = (folder / "fair_face" / row["file"] for row in rows if row["age"] in _ADULT_AGES)
    return [path for path in paths if path.exists()]


def fitted_faces(paths: Iterable[Path]) -> Iterator[tuple[Path, Face]]:
    """Fit the mesh to each photo, and leave out those where it finds no face."""
    face_mesh = FaceMesh()
    for path in paths:
        rgb = np.pad(np.asarray(PIL.Image.open(path).convert("RGB")), [(_BORDER_PX,) * 2] * 2 + [(0, 0)], "edge")
        if (first := face_mesh.fit(rgb, _FACE)) and (mesh := face_mesh.fit(rgb, Region.around(first.points))):
            yield path, Face(rgb, mesh.points)


@cache
def _labels() -> dict[int, str]:
    """Return `shut`, `lowered`, `hidden` or `unclear`, by a photo's number in `train`. All others show open eyes."""
    lists = json.loads(Path(__file__).with_name("fairface.json").read_text())
    return {number: label for label, numbers in lists.items() for number in numbers}


def _label(path: Path) -> str:
    return _labels().get(int(path.stem), "open")


def _eyes(paths: Iterable[Path], label: str) -> list[list[PhotographedEye]]:
    """Return both eyes of each face that has this label, but no blurred open ones."""
    faces = []
    for _, (rgb, points) in fitted_faces(path for path in paths if _label(path) == label):
        grey, gap_mm = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), _GAPS_MM.get(label, gap_by_mesh_mm(points))
        faces.append([PhotographedEye(grey, points, eye, gap_mm) for eye in (0, 1)])
    return [both for both in faces if label != "open" or max(eye.sharpness for eye in both) >= _LEAST_SHARPNESS]


def _view(eye: PhotographedEye) -> tuple[float, float, float]:
    """Return how an eye was photographed, in units that matter about as much as a degree of turn."""
    return eye.turn_deg, eye.pitch_deg / 2, 80 * eye.sharpness


class _Donors:
    def __init__(self, faces: Iterable[Sequence[PhotographedEye]], rng: np.random.Generator) -> None:
        self._eyes, self._rng = [eye for both in faces for eye in both], rng
        self._views = np.array([_view(eye) for eye in self._eyes])

    def onto(self, host: PhotographedEye) -> PhotographedEye:
        """Graft onto the host an eye that was seen from about the same side, and about as sharply."""
        distances = np.linalg.norm(self._views - _view(host), axis=1)
        return host.with_graft(self._eyes[self._rng.choice(distances.argsort()[:_NEAREST_DONORS])])


def fairface_takes(paths: Sequence[Path], shard: int, shards: int) -> Array:
    """Make one shard of takes, as (take, eye, act). Every shard grafts from all the shut eyes."""
    rng, own = np.random.default_rng([4, shard]), paths[shard::shards]
    shut_faces, lowered_faces, open_faces = _eyes(paths, "shut"), _eyes(own, "lowered"), _eyes(own, "open")
    shut = _Donors(shut_faces, rng)
    slit = _Donors((both for both in lowered_faces + open_faces if both[0].gap_mm < _SLIT_MM), rng)
    wide = _Donors((both for both in open_faces if both[0].gap_mm >= _SLIT_MM), rng)

    def take(host: PhotographedEye, other: PhotographedEye) -> list[EyeFrame]:
        is_shut, is_slit = host.gap_mm == 0, 0 < host.gap_mm < _SLIT_MM
        # Some people's eyes are slits at rest.
        rest = wide.onto(host) if host.gap_mm <= _GAPS_MM["lowered"] or (is_slit and rng.random() < 0.6) else host
        is_twin = rest is host and abs(host.turn_deg) < _FRONTAL_DEG and rng.random() < 0.5
        frames, style = painted_take(rest, other if is_twin else wide.onto(host), rng), Style.random(rng)
        for act, squeeze in (Act.SHUT, 0), (Act.LEFT_WINK, rng.uniform(0.2, 1.2)), (Act.TURNED_SHUT, rng.random() / 2):
            if is_shut or rng.random() < 0.7:
                frames[act] = (host if is_shut else shut.onto(host)).frame(style, 0, squeeze)
        for act in Act.LAUGH, Act.TURNED_HALF_SHUT:
            if is_slit or rng.random() < 0.6:
                frames[act] = (host if is_slit else slit.onto(host)).frame(style, 0, sometimes(rng, 0.4, 0, 0.8))
        return [frames[act] for act in Act]

    hosts = open_faces + _TAKES_PER_CLOSED_FACE * (shut_faces[shard::shards] + lowered_faces)
    takes = [np.array([take(left, right), take(right, left)], EYE_FRAME) for left, right in hosts]
    takes += [np.array([[eye.as_hidden()] * len(Act) for eye in both], EYE_FRAME) for both in _eyes(own, "hidden")]
    return np.array(takes)
