"""The benchmark's videos: real faces from the scoring data where it is there, and otherwise the rendered footage."""

import json
from fractions import Fraction
from pathlib import Path

import av

RENDERED = Path(__file__).resolve().parents[1] / "footage"
DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
PHONES = 8


def seconds_of(video):
    with av.open(str(video)) as container:
        return container.duration / av.time_base


def truth_of(video):
    return json.loads(video.with_suffix(".json").read_text())


def options_of(video):
    return truth_of(video).get("options", [])


def selfies():
    """The first eight of `grafts` that last 20 s or more."""
    real = [video for video in sorted(DATA.glob("grafts/*.mp4")) if seconds_of(video) >= 20]
    return real[:PHONES] or 2 * sorted(RENDERED.glob("phones-*.mp4"))


def talkers():
    """The first eight of `talk` that no graft was made of. The speed was not tuned on them."""
    return [video for video in sorted(DATA.glob("talk/*.mp4")) if not (DATA / "grafts" / video.name).exists()][:PHONES]


def gallery():
    return DATA / "clips" / "gallery.mp4" if DATA.exists() else RENDERED / "play.mp4"


def panorama():
    return DATA / "tables" / "round8.mp4" if DATA.exists() else RENDERED / "play.mp4"


def webcams(folder):
    """Two cameras with three rendered faces each, as USB webcams send them: MJPEG at 1080p. Each is played twice."""
    return [_as_mjpeg(RENDERED / f"two_cameras-{number}.mp4", folder / f"{number}.mov") for number in range(2)]


def _as_mjpeg(video, out):
    with av.open(str(video)) as source, av.open(str(out), "w") as target:
        stream = target.add_stream("mjpeg", rate=30, options={"qmin": "3", "qmax": "3"})
        stream.width, stream.height, stream.pix_fmt = 1920, 1080, "yuvj422p"
        pictures = [bytes(packet) for frame in source.decode(video=0) for packet in stream.encode(frame)]
        for number, picture in enumerate(pictures + pictures[::-1]):  # The second time backward, so that nobody jumps.
            packet = av.Packet(picture)
            packet.stream, packet.time_base, packet.pts, packet.dts = stream, Fraction(1, 30), number, number
            target.mux(packet)
    return out
