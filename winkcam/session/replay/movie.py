"""Pictures as the bytes of a GIF or an MP4 that phones and messengers play."""

from collections.abc import Callable, Iterable
from io import BytesIO
from typing import NamedTuple

import av
from PIL import Image


class MovieFormat(NamedTuple):
    fps: int
    encode: Callable[[Iterable[Image.Image], int], bytes]


def _gif(pictures: Iterable[Image.Image], fps: int) -> bytes:
    first, *rest = (picture.quantize(method=Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE) for picture in pictures)
    data = BytesIO()
    first.save(data, "GIF", save_all=True, append_images=rest, duration=1000 // fps, loop=0)
    return data.getvalue()


def _mp4(pictures: Iterable[Image.Image], fps: int) -> bytes:
    data = BytesIO()
    with av.open(data, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=fps, options={"crf": "20", "preset": "veryfast"})
        stream.pix_fmt = "yuv420p"  # the one that every player decodes
        for number, picture in enumerate(pictures):
            if number == 0:
                stream.width, stream.height = picture.size
            frame = av.VideoFrame.from_image(picture)  # type: ignore[no-untyped-call]
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return data.getvalue()


# A GIF counts time in hundredths of a second, so it cannot run at 30 frames a second.
MOVIE_FORMATS = {".gif": MovieFormat(25, _gif), ".mp4": MovieFormat(30, _mp4)}
