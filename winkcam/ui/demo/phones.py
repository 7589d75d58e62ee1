"""The sample players' phones: what each camera sees and, for the viewer alone, each hand."""

from collections.abc import Mapping, Sequence

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QImage, QPainter, QPaintEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from winkcam.ui.kit import art, colours, paint
from winkcam.ui.kit.card_art import CARD, paint_card_face
from winkcam.ui.kit.picture import paint_image

_PHONE, _PICTURE = QRectF(0, 0, 168, 300), QRectF(9, 20, 150, 200)
_TILE, _FACE = QRectF(0, 0, 310, 160), QRectF(0, 0, 160, 160)
_GAP = 14


class PhoneRow(QWidget):
    """A row of phones: upright for the introductions, and `compact` in the game to leave room for the table."""

    def __init__(self, hands: Mapping[str, Sequence[int]], *, compact: bool) -> None:
        super().__init__()
        self.hands, self._is_compact = hands, compact
        self.singled_out: str | None = None
        self._pictures: Sequence[QImage | None] = [None] * len(hands)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_pictures(self, pictures: Sequence[QImage | None]) -> None:
        self._pictures = pictures
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        shape = _TILE if self._is_compact else _PHONE
        stride = shape.width() + _GAP
        whole = QRectF(-_GAP / 2, -3, stride * len(self.hands), shape.height() + 6)
        with paint.painting(self) as painter, paint.fitted(painter, QRectF(self.rect()), whole):
            for colour, picture in zip(self.hands, self._pictures, strict=True):
                (self._paint_tile if self._is_compact else self._paint_phone)(painter, colour, picture)
                painter.translate(stride, 0)

    def _paint_phone(self, painter: QPainter, colour: str, picture: QImage | None) -> None:
        is_singled_out, tint = colour == self.singled_out, colours.player_style(colour).hex
        paint.rounded(painter, _PHONE, 20, colours.NIGHT, paint.pen(tint if is_singled_out else colours.LINE, 5))
        paint.rounded(painter, QRectF(_PHONE.center().x() - 18, 8, 36, 6), 3, colours.LINE)
        if picture:
            paint_image(painter, _PICTURE, picture, 8)
        _paint_name(painter, QRectF(34, 244, 120, 30), colour)

    def _paint_tile(self, painter: QPainter, colour: str, picture: QImage | None) -> None:
        paint.rounded(painter, _TILE, 14, colours.PANEL, paint.pen(colours.player_style(colour).hex, 2))
        if picture:
            side = picture.width() * 3 // 4  # The head, without the room around it.
            head = picture.copy((picture.width() - side) // 2, (picture.height() - side) * 2 // 5, side, side)
            paint_image(painter, paint.inset(_FACE, 4), head, 11)
        _paint_name(painter, QRectF(168, 14, 136, 30), colour)
        for position, card in enumerate(self.hands[colour]):
            paint_card_face(painter, QRectF(166 + 47 * position, 68, 0.44 * CARD.width(), 0.44 * CARD.height()), card)


def _paint_name(painter: QPainter, rect: QRectF, colour: str) -> None:
    art.paint_chip(painter, QRectF(rect.left(), rect.top(), rect.height(), rect.height()), colour)
    words = rect.adjusted(rect.height() + 8, 0, 0, 0)
    paint.text(painter, words, colour.capitalize(), 22, face="bold", align=paint.Align.AlignLeft)
