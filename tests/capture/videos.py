"""Small videos made on the spot."""

from fractions import Fraction

import av
import numpy as np

RED, GREY = (200, 30, 30), (90, 90, 90)


def picture(width=64, height=48, number=0):
    """Red at the top left, so that a turn shows; elsewhere a grey that varies with `number`."""
    rgb = np.full((height, width, 3), GREY, np.uint8)
    rgb[: height // 2, : width // 2] = RED
    rgb[-4:] = np.random.default_rng(number).integers(0, 255, (4, width, 1))
    return rgb


def is_near(pixel, colour, within=14):
    return np.abs(np.asarray(pixel, int) - colour).max() <= within


def write_video(path, times_s=None, codec="libx264", pixels="yuv420p", size=(64, 48), prepare=None, **options):
    times_s = np.arange(15) / 30 if times_s is None else times_s
    with av.open(f"file:{path}", "w", options=options) as container:
        stream = container.add_stream(codec, rate=30)
        stream.width, stream.height, stream.pix_fmt = *size, pixels
        stream.codec_context.time_base = Fraction(1, 3000)
        stream.options = {"x265-params": "log-level=none:pools=none"}
        after = prepare(container, stream) if prepare else None
        for number, t_s in enumerate(times_s):
            frame = av.VideoFrame.from_ndarray(picture(*size, number), "rgb24")
            frame.pts, frame.time_base = round(t_s * 3000), Fraction(1, 3000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if after:
            after()
    return path


def with_sound(seconds):
    def prepare(container, _video=None):
        sound = container.add_stream("aac", rate=8000, layout="mono")

        def write():
            frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * seconds), np.float32), "fltp", "mono")
            frame.rate, frame.pts = 8000, 0
            container.mux([*sound.encode(frame), *sound.encode()])

        return write

    return prepare


def jpeg(rgb):
    codec = av.CodecContext.create("mjpeg", "w")
    codec.height, codec.width, _ = rgb.shape
    codec.pix_fmt, codec.time_base = "yuvj422p", Fraction(1, 30)
    return b"".join(map(bytes, [*codec.encode(av.VideoFrame.from_ndarray(rgb, "rgb24")), *codec.encode()]))
