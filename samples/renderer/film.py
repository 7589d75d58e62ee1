"""Films a scene to H.264 video, or takes stills of it."""

import json
from collections.abc import Sequence
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image
from tqdm import trange

from samples.renderer.head import HeadRenderer, Look, Pose
from samples.renderer.performance import Performance
from samples.renderer.room import Room
from samples.renderer.scene import Scene
from samples.renderer.shot import CameraRenderer
from samples.renderer.space import Pixels
from samples.renderer.truth import truth_of

POSTER_PAPER = (196, 178, 150, 255)
BT601 = 6  # FFmpeg's number for the colour space that OpenCV converts to; players guess another for wide video.


def film(scene: Scene, name: str, folder: Path, truth_folder: Path) -> None:
    """Writes NAME.mp4, or NAME-0.mp4 and so on for several cameras, and the truth in NAME.json."""
    cast = scene.perform()
    shots = _shots(scene, cast)
    videos = [f"{name}.mp4"] if len(shots) == 1 else [f"{name}-{number}.mp4" for number in range(len(shots))]
    for shot, camera, video in zip(shots, scene.cameras, videos, strict=True):
        # Under another name until it is whole, so that an interrupted run spoils nothing.
        partial = folder / f".{video}"
        _encode(shot, camera.size_px, scene, partial)
        partial.replace(folder / video)
    truth = json.dumps(truth_of(scene, cast, videos), indent=1)
    (truth_folder / f"{name}.json").write_text(truth + "\n", encoding="utf-8")


def take_stills(scene: Scene, name: str, folder: Path, times_s: Sequence[float]) -> None:
    """Writes NAME-CAMERA-TIME.png for each camera and time."""
    for number, shot in enumerate(_shots(scene, scene.perform())):
        for time_s in times_s:
            Image.fromarray(shot.picture(round(time_s * scene.fps))).save(folder / f"{name}-{number}-{time_s:g}.png")


def _shots(scene: Scene, cast: list[Performance]) -> list[CameraRenderer]:
    heads = HeadRenderer()
    posters = {bearing_deg: _portrait(look, scene, heads) for bearing_deg, look in scene.posters.items()}
    room = Room(scene.table, posters, scene.rng)
    return [CameraRenderer(camera, room.seen_by(camera), cast, scene.light, heads) for camera in scene.cameras]


def _portrait(look: Look, scene: Scene, heads: HeadRenderer) -> Pixels:
    head = Image.fromarray(heads.draw(look, Pose(smile=0.5), scene.light, 400, 1.5)).crop((80, 90, 320, 330))
    paper = Image.alpha_composite(Image.new("RGBA", head.size, POSTER_PAPER), head)
    return np.asarray(paper.convert("RGB"))


def _add_noise(luma: Pixels, spread: float, rng: np.random.Generator) -> None:
    luma[:] = np.clip(np.rint(luma + spread * rng.standard_normal(luma.shape, np.float32)), 0, 255)


def _encode(shot: CameraRenderer, size_px: tuple[int, int], scene: Scene, path: Path) -> None:
    # With one thread the bytes do not depend on the number of cores. A key frame every 5 s keeps seeking quick.
    options = {"crf": str(scene.quality_crf), "preset": "veryfast", "g": str(5 * scene.fps), "threads": "1"}
    with av.open(str(path), "w", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", scene.fps, options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size_px
        stream.pix_fmt = "yuv420p"
        stream.codec_context.colorspace = BT601
        for frame in trange(len(scene.times_s), desc=path.name.lstrip("."), unit="frame", disable=None):
            planes = np.asarray(cv2.cvtColor(shot.picture(frame), cv2.COLOR_RGB2YUV_I420), np.uint8)
            if scene.sensor_noise:
                _add_noise(planes[: stream.height], scene.sensor_noise, np.random.default_rng(frame))
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        container.mux(stream.encode())
