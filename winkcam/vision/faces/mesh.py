"""MediaPipe's face detector and refined face mesh. No other module imports MediaPipe.

The mesh runs as MediaPipe's own landmark subgraph without its tracker, so it holds no state: one instance serves any
face on any frame, and the caller decides where to look and how often.
"""

import importlib.util
import itertools
import math
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from winkcam.capture.frame import Image
from winkcam.libraries import ascii_folder

Points = NDArray[np.float32]
"""The mesh's 478 landmarks as x, y, z in pixels; z grows away from the lens."""

DETECTOR_INPUT_PX = 192
_EYE_CORNERS = (33, 263)
_MARGIN = 1.5
"""The mesh was trained on squares this many times as large as the face."""
# Left to itself, each graph starts a pool of threads; ours run on the thread that calls them.
_ON_CALLING_THREAD = 'executor { name: "" type: "ApplicationThreadExecutor" }'
_MESH_GRAPH = """
    input_stream: "image" input_stream: "region"
    node {
      calculator: "FaceLandmarkCpu"
      input_stream: "IMAGE:image" input_stream: "ROI:region" input_side_packet: "WITH_ATTENTION:refined"
      output_stream: "LANDMARKS:landmarks"
    }"""
_PRESENCE_STREAM = "facelandmarkcpu__face_presence_score"
_DETECTOR_GRAPH = """
    input_stream: "image"
    node { calculator: "FaceDetectionFullRangeCpu" input_stream: "IMAGE:image" output_stream: "DETECTIONS:faces" }"""
# A serialised landmark is a two-byte header and three tagged floats; reading it so is 50 times faster than by field.
_LANDMARK_RECORD = np.dtype({"names": ["x", "y", "z"], "formats": ["<f4"] * 3, "offsets": [3, 8, 13], "itemsize": 17})
_start_lock = threading.Lock()


class Region(NamedTuple):
    """The square in which the mesh looks for a face, in pixels; `roll_rad` is clockwise."""

    x: float
    y: float
    side: float
    roll_rad: float = 0.0

    @classmethod
    def of_face(cls, x: float, y: float, face_size: float) -> Self:
        return cls(x, y, _MARGIN * face_size)

    @classmethod
    def around(cls, points: Points) -> Self:
        """Return the region in which to look for this face in the next frame."""
        flat = np.ascontiguousarray(points[:, :2].T)
        (left, top), (right, bottom) = flat.min(axis=1).tolist(), flat.max(axis=1).tolist()
        across, down = (points[_EYE_CORNERS[1], :2] - points[_EYE_CORNERS[0], :2]).tolist()
        side = _MARGIN * max(right - left, bottom - top)
        return cls((left + right) / 2, (top + bottom) / 2, side, math.atan2(down, across))

    @property
    def face_size(self) -> float:
        """About the face's height."""
        return self.side / _MARGIN


class Mesh(NamedTuple):
    points: Points
    presence: float


class FaceMesh:
    """MediaPipe's refined face mesh. Use an instance from one thread at a time."""

    def __init__(self) -> None:
        with _quiet_start():
            self._graph = _Graph(_MESH_GRAPH, ["landmarks", _PRESENCE_STREAM], refined=True)
            self.fit(np.zeros((8, 8, 3), np.uint8), Region(4, 4, 8))

    def fit(self, rgb: Image, region: Region) -> Mesh | None:
        """Return the mesh of the face in that region, or None if there is none."""
        from mediapipe.framework.formats.rect_pb2 import NormalizedRect

        side = max(rgb.shape[:2])
        if rgb.shape[0] != rgb.shape[1]:  # MediaPipe turns its landmarks back correctly only in a square picture.
            rgb = np.pad(rgb, ((0, side - rgb.shape[0]), (0, side - rgb.shape[1]), (0, 0)), mode="edge")
        x, y, extent = region.x / side, region.y / side, region.side / side
        rect = NormalizedRect(x_center=x, y_center=y, width=extent, height=extent, rotation=region.roll_rad)
        packets = self._graph.run(rgb, region=rect)
        if "landmarks" not in packets:
            return None
        getter = self._graph.mediapipe.packet_getter
        records = np.frombuffer(getter.get_proto(packets["landmarks"]).SerializeToString(), _LANDMARK_RECORD)
        points = np.column_stack([records["x"], records["y"], records["z"]]) * np.float32(side)
        return Mesh(points, getter.get_float(packets[_PRESENCE_STREAM]))


class FaceDetector:
    """Finds faces that are at least a tenth as wide as the picture. Use an instance from one thread at a time."""

    def __init__(self) -> None:
        with _quiet_start():
            self._graph = _Graph(_DETECTOR_GRAPH, ["faces"])
            self.find(np.zeros((8, 8, 3), np.uint8))

    def find(self, rgb: Image) -> dict[Region, float]:
        """Return each face, and how sure the detector is of it."""
        packets = self._graph.run(rgb)
        if "faces" not in packets:
            return {}
        faces = self._graph.mediapipe.packet_getter.get_proto_list(packets["faces"])
        return {_region_of(face.location_data, rgb.shape[1], rgb.shape[0]): face.score[0] for face in faces}


def _region_of(location: Any, width: int, height: int) -> Region:
    box, (right_eye, left_eye) = location.relative_bounding_box, location.relative_keypoints[:2]
    return Region(
        x=(box.xmin + box.width / 2) * width,
        y=(box.ymin + box.height / 2) * height,
        side=_MARGIN * max(box.width * width, box.height * height),
        roll_rad=math.atan2((left_eye.y - right_eye.y) * height, (left_eye.x - right_eye.x) * width),
    )


class _Graph:
    """A MediaPipe graph that is called like a function."""

    def __init__(self, config: str, outputs: list[str], **switches: bool) -> None:
        self.mediapipe = mediapipe = _framework()
        self._graph = mediapipe.CalculatorGraph(graph_config=_ON_CALLING_THREAD + config)
        self._packets: dict[str, Any] = {}
        self._ticks = itertools.count()
        for name in outputs:
            self._graph.observe_output_stream(name, self._packets.__setitem__)
        self._graph.start_run({name: mediapipe.packet_creator.create_bool(on) for name, on in switches.items()})

    def run(self, rgb: Image, **messages: Any) -> dict[str, Any]:
        create, tick = self.mediapipe.packet_creator, next(self._ticks)
        self._packets.clear()
        image = create.create_image_frame(np.ascontiguousarray(rgb), image_format=self.mediapipe.ImageFormat.SRGB)
        self._graph.add_packet_to_input_stream("image", image.at(tick))
        for name, message in messages.items():
            self._graph.add_packet_to_input_stream(name, create.create_proto(message).at(tick))
        self._graph.wait_until_idle()
        return self._packets


@cache
def _framework() -> Any:
    """MediaPipe's graphs and packets, loaded on first use so that a window need not wait for them.

    `import mediapipe` would also load Matplotlib and every ready-made solution, which takes four times as long. So the
    package is entered without running it, and runs only if another part of the program asks it for something.
    """
    if "mediapipe" not in sys.modules and (spec := importlib.util.find_spec("mediapipe")) and (loader := spec.loader):
        package: ModuleType = importlib.util.module_from_spec(spec)

        def run_package(name: str) -> Any:
            if name.startswith("__") and name != "__version__":
                raise AttributeError(name)
            del vars(package)["__getattr__"]
            loader.exec_module(package)
            return getattr(package, name)

        vars(package)["__getattr__"] = run_package
        sys.modules["mediapipe"] = package
    for message in ("detection", "landmark"):  # A packet can be read only once its kind of message is known.
        importlib.import_module(f"mediapipe.framework.formats.{message}_pb2")
    framework = importlib.import_module("mediapipe.python")
    models = ascii_folder(Path(framework.__path__[0]).parents[1], "mediapipe/modules/face_*/*.tflite")
    framework.resource_util.set_resource_dir(models)
    return framework


@contextmanager
def _quiet_start() -> Iterator[None]:
    """Silence standard error. MediaPipe logs from C++ while a graph starts, and has no switch for it."""
    with _start_lock, Path(os.devnull).open("w") as nowhere:
        if sys.__stderr__ is None:  # A windowed program on Windows. The command gives `sys.stderr` a stand-in.
            yield
            return
        sys.stderr.flush()
        terminal = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(terminal, 2)
            os.close(terminal)
