"""One picture from a camera, kept as the decoder gave it so that only the parts in use are converted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, cast

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]


def _ycbcr_to_rgb(luma_gain: float, chroma_gain: float, black: float) -> NDArray[np.float32]:
    bt601 = np.array([[1, 0, 1.402], [1, -0.344136, -0.714136], [1, 1.772, 0]])
    gains = bt601 * [luma_gain, chroma_gain, chroma_gain]
    return np.column_stack([gains, -gains @ [black, 128, 128]]).astype(np.float32)


_FULL_RANGE = _ycbcr_to_rgb(1, 1, 0)
_VIDEO_GAIN, _VIDEO_BLACK = 255 / 219, 16
_VIDEO_RANGE = _ycbcr_to_rgb(_VIDEO_GAIN, 255 / 224, _VIDEO_BLACK)
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def resized(image: Image, width: int, height: int) -> Image:
    """Resize an image. Large reductions go by halves, which does not alias and is quicker than INTER_AREA."""
    while image.shape[1] > 2 * width or image.shape[0] > 2 * height:
        half = (max(image.shape[1] // 2, width), max(image.shape[0] // 2, height))
        image = cast(Image, cv2.resize(image, half))
    return image if image.shape[:2] == (height, width) else cast(Image, cv2.resize(image, (width, height)))


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """An upright picture as 8-bit Y, Cb and Cr planes; the last two may have half the width, height or both."""

    t_s: float
    """The latest time at which it can have been taken."""
    planes: tuple[Image, Image, Image]
    full_range: bool = False
    error_s: float = 0.0
    """How much earlier than `t_s` it may have been taken."""
    after_gap: bool = False
    """Whether more time may lie between it and the frame before than their times say."""

    def dated(self, t_s: float, error_s: float, after_gap: bool) -> Self:
        return type(self)(t_s, self.planes, self.full_range, error_s, after_gap)

    @property
    def width(self) -> int:
        return int(self.planes[0].shape[1])

    @property
    def height(self) -> int:
        return int(self.planes[0].shape[0])

    def turned(self, quarter_turns: int) -> Self:
        """The frame turned anticlockwise."""
        if quarter_turns % 4 == 0:
            return self
        luma, blue, red = (cast(Image, cv2.rotate(plane, _TURNS[quarter_turns % 4])) for plane in self.planes)
        return replace(self, planes=(luma, blue, red))

    def rgb(self, max_width: int | None = None) -> Image:
        """The whole picture, scaled down to `max_width` if it is wider."""
        width = min(self.width, max_width or self.width)
        return self.compose(self.planes, width, max(1, round(self.height * width / self.width)))

    def grey(self, luma: Image) -> Image:
        """A grey picture, from 0 to 255, from a part of this frame's first plane."""
        if self.full_range:
            return luma
        return cast(Image, cv2.addWeighted(luma, _VIDEO_GAIN, luma, 0, -_VIDEO_GAIN * _VIDEO_BLACK))

    def compose(self, parts: Sequence[Image], width: int, height: int) -> Image:
        """An RGB picture of the given size from matching parts of this frame's three planes."""
        ycbcr = cv2.merge([resized(part, width, height) for part in parts])
        return cast(Image, cv2.transform(ycbcr, _FULL_RANGE if self.full_range else _VIDEO_RANGE))
