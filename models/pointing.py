"""Takes of the Pointing '04 head poses: 15 real people seen from many sides, with closings painted on.

The photos are named `personNN_seriesN_tilt±T_pan±P.jpg`.
"""

import re
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

from models.photographed import PhotographedEye, gap_by_mesh_mm, painted_take
from models.takes import EYE_FRAME, Act
from samples.renderer.head.surface import Array
from winkcam.vision.faces.mesh import FaceDetector, FaceMesh, Region

_NAME = re.compile(r"person\d+_series\d_tilt([+-]\d+)_pan([+-]\d+)")
_WIDEST_PAN_DEG = 60
_STEP_DEG = 15
_NARROWEST_GAP_MM = 3.5
"""People who look down in these photos may have their eyes shut."""
_TAKES_PER_PHOTO = 4


def sittings(photos: Path) -> list[list[Path]]:
    """The photos of each person in each series."""
    paths = sorted(path for path in photos.glob("*.jpg") if _NAME.match(path.stem))
    return [list(sitting) for _, sitting in groupby(paths, key=lambda path: path.stem.partition("_tilt")[0])]


def pointing_takes(sitting: list[Path], seed: int) -> Array:
    """As `rendered_takes` gives them. Each joins a photo with one of the same person, turned a step further."""
    eyes: dict[tuple[int, int], list[PhotographedEye]] = {}
    detector, face_mesh = FaceDetector(), FaceMesh()
    for path in sitting:
        name, rgb = _NAME.match(path.stem), np.asarray(PIL.Image.open(path).convert("RGB"))
        faces = detector.find(rgb) if name and abs(int(name[2])) <= _WIDEST_PAN_DEG else {}
        first = face_mesh.fit(rgb, max(faces, key=faces.__getitem__)) if faces else None
        if name and first and (mesh := face_mesh.fit(rgb, Region.around(first.points))):
            grey, gap_mm = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), gap_by_mesh_mm(mesh.points)
            if gap_mm >= _NARROWEST_GAP_MM:
                eyes[int(name[1]), int(name[2])] = [PhotographedEye(grey, mesh.points, eye, gap_mm) for eye in (0, 1)]
    rng, takes = np.random.default_rng([2, seed]), []
    for (tilt, pan), both in eyes.items():
        steps = [(0, _STEP_DEG), (0, -_STEP_DEG), (_STEP_DEG, 0), (-_STEP_DEG, 0)]
        near = [eyes[pose] for up, left in steps if (pose := (tilt + up, pan + left)) in eyes]
        for pick in rng.permutation(len(near))[:_TAKES_PER_PHOTO]:
            painted = (painted_take(*pair, rng) for pair in zip(both, near[pick], strict=True))
            takes.append(np.array([[frames[act] for act in Act] for frames in painted], EYE_FRAME))
    return np.array(takes, EYE_FRAME).reshape(-1, 2, len(Act))
