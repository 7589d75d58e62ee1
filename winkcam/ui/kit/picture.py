"""Widgets that show one picture: a piece of the art, or a face."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PyQt6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PyQt6.QtGui import QBrush, QImage, QPainter, QPaintEvent, QTransform
from PyQt6.QtWidgets import QSizePolicy, QWidget

from winkcam.ui.kit import art, colours, paint, theme
from winkcam.ui.kit.theme import px

if TYPE_CHECKING:
    from winkcam.capture.frame import Image

Draw = Callable[[QPainter, QRectF], None]


def to_qimage(rgb: "Image") -> QImage:
    """Copy an image into the format that Qt draws fastest. It is safe on any thread."""
    height, width = rgb.shape[:2]
    pixels = rgb.tobytes()
    return QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888).convertToFormat(
        QImage.Format.Format_RGB32
    )


def paint_image(painter: QPainter, rect: QRectF, image: QImage, radius: float) -> None:
    """Paint the image over the whole of `rect`, with round corners."""
    brush = QBrush(image)
    across, down = rect.width() / image.width(), rect.height() / image.height()
    brush.setTransform(QTransform(across, 0, 0, down, rect.left(), rect.top()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(rect, radius, radius)


class Drawing(QWidget):
    """A widget that is painted by `draw(painter, rect)`, or by a subclass's own `_paint`."""

    def __init__(self, draw: Draw | None = None) -> None:
        super().__init__()
        self._draw = draw
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with paint.painting(self) as painter:
            self._paint(painter, QRectF(self.rect()))

    def _paint(self, painter: QPainter, rect: QRectF, /) -> None:
        if self._draw:
            self._draw(painter, rect)


def mask_drawing(*, winking: bool = False) -> Drawing:
    return Drawing(lambda painter, rect: art.paint_mask(painter, rect, None, winking))


class FaceView(Drawing):
    """A picture in its own proportions, ringed in a player's colour. Without one it shows their mask."""

    def __init__(self, colour: str | None = None, caption: str = "") -> None:
        super().__init__()
        self._colour, self._caption = colour, caption
        self.image: QImage | None = None

    def set_image(self, image: "Image | QImage | None") -> None:
        self.image = image if image is None or isinstance(image, QImage) else to_qimage(image)
        self.update()

    def set_colour(self, colour: str | None) -> None:
        self._colour = colour
        self.update()

    def set_caption(self, caption: str) -> None:
        self._caption = caption
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(px(160), px(160))

    def picture_rect(self) -> QRectF:
        room = paint.inset(QRectF(self.rect()), px(2))
        shape = QSizeF(self.image.size()) if self.image else QSizeF(1, 1)
        rect = QRectF(QPointF(), shape.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        rect.moveCenter(room.center())
        return rect

    def _paint(self, painter: QPainter, _: QRectF) -> None:
        rect, radius = self.picture_rect(), px(14)
        ring = colours.player_style(self._colour).hex if self._colour else colours.LINE
        if self.image:
            paint_image(painter, rect, self.image, radius)
        else:
            paint.rounded(painter, rect, radius, colours.NIGHT)
            painter.setOpacity(0.45)
            art.paint_mask(painter, paint.inset(rect, rect.width() * 0.18), self._colour)
            painter.setOpacity(1)
        if self._caption:
            self._paint_caption(painter, rect)
        paint.rounded(painter, rect, radius, None, paint.pen(ring, px(3)))

    def _paint_caption(self, painter: QPainter, rect: QRectF) -> None:
        height = min(max(rect.height() * 0.11, px(24)), px(38))
        band = QRectF(rect.left(), rect.bottom() - height, rect.width(), height).adjusted(px(5), -px(5), -px(5), -px(5))
        paint.rounded(painter, band, px(9), theme.colour(colours.NIGHT, 0.78))
        if self._colour:
            art.paint_chip(painter, paint.inset(QRectF(band.left(), band.top(), height, height), px(3)), self._colour)
            band.setLeft(band.left() + height)
        paint.text(painter, band.adjusted(px(2), 0, -px(6), 0), self._caption, height * 0.56, shrink_to=0.8)
