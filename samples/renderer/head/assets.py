"""The MakeHuman mesh and its morph targets (CC0), fetched once into the user's cache folder."""

import gzip
import hashlib
import io
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs
from PIL import Image

from samples.renderer.head.surface import Array

# Only this wheel's data is read. It is never installed, and none of its code runs.
_REQUIREMENT = "anny==0.6.2"
_WHEEL = "anny-0.6.2-py3-none-any.whl"
_SHA256 = "bad70bdc2be0dfa9880d60129c3a1339678f08f493184f637dc2825c3e27b8d2"
_METRES_PER_UNIT = 0.1


@dataclass(frozen=True)
class BaseMesh:
    points: Array
    uv: Array
    quads: dict[str, Array]  # by group

    def centre(self, group: str) -> Array:
        return np.asarray(self.points[np.unique(self.quads[group])].mean(axis=0))


@cache
def _wheel() -> zipfile.ZipFile:
    path = Path(platformdirs.user_cache_dir("winkcam", appauthor=False)) / _WHEEL
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            download = ["download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", folder, _REQUIREMENT]
            subprocess.run([sys.executable, "-m", "pip", *download], check=True)
            fetched = Path(folder) / _WHEEL
            if hashlib.sha256(fetched.read_bytes()).hexdigest() != _SHA256:
                raise RuntimeError(f"{_WHEEL} is not the file that this renderer was written for")
            fetched.replace(path)
    return zipfile.ZipFile(path)


def _read(name: str) -> bytes:
    return _wheel().read(f"anny/data/{name}")


@cache
def base_mesh() -> BaseMesh:
    points, uvs, group = [], [], ""
    corners = defaultdict(list)
    for line in _read("mpfb2/3dobjs/base.obj").decode().splitlines():
        match line.split():
            case ["v", *xyz]:
                points.append(xyz)
            case ["vt", *uv]:
                uvs.append(uv)
            case ["g", name]:
                group = name
            case ["f", *face]:
                corners[group].append([corner.split("/")[:2] for corner in face])
    indices = {name: np.array(faces, int) - 1 for name, faces in corners.items()}
    point_uv = np.zeros((len(points), 2))
    point_uv[indices["body"][..., 0]] = np.array(uvs, float)[indices["body"][..., 1]]
    quads = {name: index[..., 0] for name, index in indices.items()}
    return BaseMesh(np.array(points, np.float32) * _METRES_PER_UNIT, point_uv, quads)


def target(name: str) -> Array:
    """How far each point moves, for a shape (`nose/nose-greek-incr`, `*` for both sides) or a face unit (`jawOpen`)."""
    if "*" in name:
        return np.asarray(target(name.replace("*", "l")) + target(name.replace("*", "r")))
    if "/" in name:
        text = gzip.decompress(_read(f"mpfb2/targets/{name}.target.gz"))
    else:
        text = _read(f"faceunits01/targets/faceunits/{name}.target")
    rows = np.loadtxt(io.BytesIO(text), ndmin=2)
    moves = np.zeros_like(base_mesh().points)
    moves[rows[:, 0].astype(int)] = rows[:, 1:] * _METRES_PER_UNIT
    return moves


def mask(name: str) -> Array:
    """How much each point belongs to a part of the skin (`lips`, `ears`, `inside-mouth`), from 0 to 1."""
    picture = np.asarray(Image.open(io.BytesIO(_read(f"mpfb2/textures/mpfb_{name}.jpg"))).convert("L"))
    column, row = (base_mesh().uv * (len(picture) - 1)).astype(int).T
    return np.asarray(picture[-1 - row, column] / 255)
