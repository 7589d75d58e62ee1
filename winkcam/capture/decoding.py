"""What a user's file must pass before a decoder sees it, and the way from FFmpeg's pictures to upright `Frame`s."""

import stat
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange

from winkcam.capture.frame import Frame, Image
from winkcam.errors import InputError

MAX_SIDE_PX = 16_384
MAX_PIXELS = 80_000_000
"""Twice an 8K picture. Past these, a file is broken rather than sharp."""

_PLANAR_8_BIT = frozenset(f"yuv{j}{chroma}p" for j in ("", "j") for chroma in (420, 422, 440, 444))
# These begin like an MP4, and FFmpeg opens them as a video of a few tiles.
_PHOTO_BRANDS = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftypavif")


def first_bytes(path: Path, kind: str) -> bytes:
    """The start of an ordinary, readable file that is not empty. `kind` is what it should be: "video", "photo"."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            raise InputError(path, f"is {'a folder' if stat.S_ISDIR(mode) else 'a device or a pipe'}, not a {kind}")
        with path.open("rb") as file:
            start = file.read(16)
    except FileNotFoundError:
        raise InputError(path, "no such file") from None
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    if not start:
        raise InputError(path, "is empty")
    if kind == "video" and start[4:12] in _PHOTO_BRANDS:
        raise InputError(path, "is a photo, not a video; try `winkcam eyes`")
    return start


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
    """Convert a decoded picture. One that is upright, 8-bit and has square pixels is not copied."""
    quarter_turns = round(picture.rotation / 90) % 4
    width, format_ = picture.width, picture.format.name
    if pixel_aspect and 0.25 <= pixel_aspect <= 4 and abs(pixel_aspect - 1) > 0.02:
        width = 2 * max(1, round(width * pixel_aspect / 2))
    if format_ not in _PLANAR_8_BIT or width != picture.width:
        # The range is spelled out: versions of FFmpeg differ in which one they pick.
        is_full = picture.color_range == ColorRange.JPEG or format_.startswith(("yuvj", "gray"))
        source_range = ColorRange.JPEG if is_full else ColorRange.MPEG
        picture = picture.reformat(
            width, format="yuv420p", src_color_range=source_range, dst_color_range=ColorRange.MPEG
        )
        full_range = False
    else:
        full_range = picture.color_range == ColorRange.JPEG or format_.startswith("yuvj")
    luma, blue, red = (_pixels(plane, mirrored) for plane in picture.planes)
    return Frame(t_s, (luma, blue, red), full_range).turned(quarter_turns)


def _pixels(plane: VideoPlane, mirrored: bool) -> Image:
    padded = np.frombuffer(cast(bytes, plane), np.uint8).reshape(plane.height, plane.line_size)
    rows = padded[:, : plane.width]
    # FFmpeg's rotation says where the rows point, so what a mirror adds to it is a flip of their order.
    return np.ascontiguousarray(rows[::-1]) if mirrored else rows
