"""The benchmark's videos: rendered once, then repeated or recoded as each measurement needs."""

import json
import subprocess
import sys
from fractions import Fraction

import av

SCENES = ("bench_panorama", "bench_webcams")


def truth_of(folder, scene):
    """Renders the scene if the folder lacks it."""
    path = folder / f"{scene}.json"
    if not path.exists():
        subprocess.run([sys.executable, "-m", "samples", scene, "--out", folder], check=True)
    return json.loads(path.read_text())


def repeated(video, times, out):
    """The same packets again and again, so nothing is recoded."""
    with av.open(str(out), "w") as target:
        stream, offset = None, 0
        for _ in range(times):
            with av.open(str(video)) as source:
                original = source.streams.video[0]
                stream = stream or target.add_stream_from_template(original)
                frames = 0
                for packet in source.demux(original):
                    if packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                        target.mux(packet)
                        frames += 1
                offset += round(frames / original.average_rate / original.time_base)
    return out


def as_mjpeg(video, out):
    """As a USB webcam sends it."""
    with av.open(str(video)) as source, av.open(str(out), "w") as target:
        original = source.streams.video[0]
        stream = target.add_stream("mjpeg", rate=original.average_rate, options={"qmin": "3", "qmax": "3"})
        stream.width, stream.height, stream.pix_fmt = original.width, original.height, "yuvj422p"
        for number, frame in enumerate(source.decode(original)):
            frame.pts, frame.time_base = number, 1 / Fraction(original.average_rate)
            target.mux(stream.encode(frame))
        target.mux(stream.encode())
    return out
