"""Pictures as the bytes of a GIF or an MP4 that phones and messengers play."""

from collections.abc import Callable, Iterable
from io import BytesIO

import av
from PIL import Image

Film = Callable[[int], Iterable[Image.Image]]
"""Gives a clip's pictures at a number of frames a second."""

_GIF_FPS = 25  # a GIF counts time in hundredths of a second, so it cannot run at 30
_MP4_FPS = 30
_SAMPLE_PX = (128, 96)


def gif(film: Film) -> bytes:
    """One palette serves the whole clip: finding one is slow, and a change of palette flickers."""
    samples = [picture.resize(_SAMPLE_PX, Image.Resampling.NEAREST).tobytes() for picture in film(2)]
    sheet = Image.frombytes("RGB", (_SAMPLE_PX[0], _SAMPLE_PX[1] * len(samples)), b"".join(samples))
    palette = sheet.quantize(255, Image.Quantize.MEDIANCUT)  # one is left to mean "as before"
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in film(_GIF_FPS))
    data = BytesIO()
    first.save(data, "GIF", save_all=True, append_images=rest, duration=1000 // _GIF_FPS, loop=0)
    return data.getvalue()


def mp4(film: Film) -> bytes:
    data = BytesIO()
    with av.open(data, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=_MP4_FPS, options={"crf": "20", "preset": "veryfast"})
        stream.pix_fmt = "yuv420p"  # the one that every player decodes
        for number, picture in enumerate(film(_MP4_FPS)):
            if number == 0:
                stream.width, stream.height = picture.size
            frame = av.VideoFrame.from_image(picture)  # type: ignore[no-untyped-call]
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return data.getvalue()


ENCODERS = {".gif": gif, ".mp4": mp4}
