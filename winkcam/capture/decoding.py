"""From FFmpeg's pictures to upright `Frame`s."""

from fractions import Fraction
from typing import cast

import av
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange

from winkcam.capture.frame import Frame, Image

MAX_SIDE_PX = 16_384
MAX_PIXELS = 80_000_000
"""Twice an 8K picture. Past these, a file is broken rather than sharp."""

_PLANAR_8_BIT = frozenset(f"yuv{j}{chroma}p" for j in ("", "j") for chroma in (420, 422, 440, 444))


def size_fault(width: int, height: int) -> str | None:
    """Why a video of this size is refused, if it is."""
    if max(width, height) <= MAX_SIDE_PX and width * height <= MAX_PIXELS:
        return None
    return f"is {width}x{height}; the limit is {MAX_SIDE_PX} pixels a side and {MAX_PIXELS // 10**6} megapixels"


def is_mirrored(picture: av.VideoFrame) -> bool:
    """Whether the file says to show it mirrored. Ask once: PyAV then keeps the picture until garbage is collected."""
    try:
        matrix = picture.side_data.get("DISPLAYMATRIX")
    except ValueError:  # PyAV refuses all side data if there is a kind that it does not know.
        return False
    if matrix is None:
        return False
    (a, b, _), (c, d, _), _ = np.frombuffer(cast(bytes, matrix), np.int32).reshape(3, 3).tolist()
    return bool(a * d < b * c)


def to_frame(picture: av.VideoFrame, t_s: float, pixel_aspect: Fraction | None = None, mirrored: bool = False) -> Frame:
    """An upright 8-bit picture with square pixels is shared with the decoder, not copied."""
    quarter_turns = round(picture.rotation / 90) % 4
    width = picture.width
    if pixel_aspect and 0.25 <= pixel_aspect <= 4 and abs(pixel_aspect - 1) > 0.02:
        width = 2 * max(1, round(width * pixel_aspect / 2))
    if picture.format.name not in _PLANAR_8_BIT or width != picture.width:
        # The range is spelled out: versions of FFmpeg differ in which one they pick.
        is_full = picture.color_range == ColorRange.JPEG or picture.format.name.startswith(("yuvj", "gray"))
        source_range = ColorRange.JPEG if is_full else ColorRange.MPEG
        picture = picture.reformat(
            width, format="yuv420p", src_color_range=source_range, dst_color_range=ColorRange.MPEG
        )
        full_range = False
    else:
        full_range = picture.color_range == ColorRange.JPEG or picture.format.name.startswith("yuvj")
    luma, blue, red = (_pixels(plane, mirrored) for plane in picture.planes)
    return Frame(t_s, (luma, blue, red), full_range).turned(quarter_turns)


def _pixels(plane: VideoPlane, mirrored: bool) -> Image:
    padded = np.frombuffer(cast(bytes, plane), np.uint8).reshape(plane.height, plane.line_size)
    rows = padded[:, : plane.width]
    # FFmpeg's rotation says where the rows point, so what a mirror adds to it is a flip of their order.
    return np.ascontiguousarray(rows[::-1]) if mirrored else rows
