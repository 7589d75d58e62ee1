"""Encodes portraits as H.264, and decodes them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple, cast

import av
import cv2
from av.video.frame import PictureType

from winkcam.capture.frame import Image
from winkcam.store.readings import ROW_BYTES

MILLISECOND = Fraction(1, 1000)
KEY_EVERY_S = 2.0
"""A seek decodes this much at most."""
_ALL_FACES_BYTES_PER_HOUR = 880_000_000
"""Leaves room in a gigabyte for the journal, and for the encoder's overshoot."""
_MOST_BITS_PER_S = 200_000
_MATROSKA_FRAME_BYTES = 10
FPS = 30


class FaceFrame(NamedTuple):
    t_s: float
    rgb: Image


class EncodedFace(NamedTuple):
    """One portrait. Decoding can start at any that `is_key`."""

    t_s: float
    data: bytes
    is_key: bool


def bits_per_s(view_count: int) -> int:
    """The most that each face's video may take, so that an hour fits a gigabyte however many views there are."""
    share = _ALL_FACES_BYTES_PER_HOUR / 3600 / max(1, view_count) - FPS * (ROW_BYTES + _MATROSKA_FRAME_BYTES)
    return int(min(_MOST_BITS_PER_S, max(8 * share, 20_000)))


class FaceEncoder:
    """Has the cheapest settings that still look good. No frame is held back, so a crash loses none."""

    def __init__(self, side_px: int, most_bits_per_s: int) -> None:
        self._codec = codec = av.CodecContext.create("libx264", "w")
        codec.width = codec.height = side_px
        codec.pix_fmt, codec.time_base, codec.framerate, codec.thread_count = "yuv420p", MILLISECOND, Fraction(FPS), 1
        codec.options = {
            "preset": "ultrafast",
            "tune": "zerolatency",
            "crf": "23",
            "maxrate": str(most_bits_per_s),
            "bufsize": str(most_bits_per_s),
            "forced-idr": "1",
            "x264-params": "deblock=1",  # 1.6 dB better round the eyes, for a tenth more time.
        }

    def encode(self, t_s: float, portrait: Image, *, as_key: bool) -> EncodedFace:
        planes = cast(Image, cv2.cvtColor(portrait, cv2.COLOR_RGB2YUV_I420))
        picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        picture.pts = round(t_s * 1000)
        picture.pict_type = PictureType.I if as_key else PictureType.NONE
        (packet,) = self._codec.encode(picture)
        return EncodedFace(t_s, bytes(packet), packet.is_keyframe)


def decode(
    codec: av.VideoCodecContext, coded: Iterable[EncodedFace], start_s: float, end_s: float
) -> Iterator[FaceFrame]:
    """The portraits within that time. It ends early at damage, since only real frames may be shown."""
    codec.thread_count = 1
    needed: list[EncodedFace] = []
    for each in coded:
        if each.t_s > end_s:
            return
        needed = [each] if each.is_key else [*needed, each]
        if each.t_s < start_s:
            continue
        try:
            pictures = [_decode_one(codec, earlier) for earlier in needed]
        except av.FFmpegError:
            return
        needed = []
        for picture in pictures[-1]:
            if picture.is_corrupt or picture.format.name != "yuv420p":
                return
            yield FaceFrame(each.t_s, cast(Image, cv2.cvtColor(picture.to_ndarray(), cv2.COLOR_YUV2RGB_I420)))


def _decode_one(codec: av.VideoCodecContext, coded: EncodedFace) -> list[av.VideoFrame]:
    packet: av.Packet[Any] = av.Packet(coded.data)
    return codec.decode(packet)
