"""The crowd: the numbered cards on the table, with the chips on them."""

import math
from collections.abc import Collection
from functools import partial

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QRadialGradient
from PyQt6.QtWidgets import QLayout, QSizePolicy

from winkcam.game import CardState, Position
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.card_art import CARD, CARD_RADIUS, PORTRAIT, paint_card_back, paint_card_face
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.kit.theme import px

_CELL_WIDTH, _CELL_HEIGHT = CARD.width() + 12, CARD.height() + 14
_SHADOW = 0.05  # how far a card's shadow and ring reach past it, in card widths
_LARGEST_CARD_WIDTH = 132
_KEPT_DOWN_TO = 0.75  # of the size that other rows would give the cards


def _paint_felt(painter: QPainter, rect: QRectF) -> None:
    """Paint the table's top."""
    light = QRadialGradient(rect.center(), rect.width() * 0.62)
    light.setStops([(0.0, QColor(c.FELT).lighter(150)), (1.0, QColor(c.FELT).darker(135))])
    paint.rounded(painter, paint.inset(rect, px(1)), px(26), light, paint.pen(theme.colour(c.GOLD, 0.7), px(2)))
    paint.rounded(painter, paint.inset(rect, px(7)), px(20), None, paint.pen(theme.colour(c.GOLD, 0.22), px(1)))


class Tabletop(Drawing):
    """The table's top, behind a layout."""

    def __init__(self, layout: QLayout | None = None) -> None:
        super().__init__()
        self._pictures = paint.PictureCache()  # Each frame of a video on it repaints the felt behind.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        if layout is not None:
            self.setLayout(layout)

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        self._pictures.paint(painter, rect, "felt", _paint_felt)


class CrowdView(Drawing):
    """Shows a position at any size. It reports a tap on any card, so that a refusal can say why."""

    tapped = pyqtSignal(int, arguments=["card"])

    def __init__(self) -> None:
        super().__init__()
        self._position: Position | None = None
        self._lit: Collection[int] | None = None
        self._marked: int | None = None
        self._deal, self._columns = (0, 0), 1
        self._pictures = paint.PictureCache()

    def set_position(self, position: Position, lit: Collection[int] | None = None, marked: int | None = None) -> None:
        """Show a position. If `lit` is given, the other cards are dimmed. `marked` is ringed."""
        if (position, lit, marked) != (self._position, self._lit, self._marked):
            self._position, self._lit, self._marked = position, lit, marked
            self.update()

    @property
    def columns(self) -> int:
        """The number of cards in a row. It holds while a banner takes a little height, so that no card moves."""
        count, deal = self._count, (self._count, self.width())
        best = max(range(1, count + 1), key=lambda each: (round(self._zoom(each), 1), -(-count % each), each))
        if deal != self._deal or self._zoom(self._columns) < _KEPT_DOWN_TO * self._zoom(best):
            self._deal, self._columns = deal, best
        return self._columns

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            for card, rect in enumerate(self.card_rects(), 1):
                if paint.inset(rect, -px(3)).contains(event.position()):
                    self.tapped.emit(card)
                    return

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        """A double tap counts once."""

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        self._pictures.paint(painter, rect, "felt", _paint_felt)
        if position := self._position:
            for card, place in enumerate(self.card_rects(), 1):
                state, seeker = position.crowd[card - 1], position.seeker_of(card)
                colour = seeker.colour if seeker else None
                draw = partial(_paint_card, card, state, colour)
                self._pictures.paint(painter, place, card, draw, looks=(state, colour), margin=_SHADOW * place.width())
                if state is not CardState.TAKEN:
                    with paint.fitted(painter, place, CARD):
                        self._paint_highlight(painter, card, is_sought=seeker is not None)

    @property
    def _count(self) -> int:
        return len(self._position.crowd) if self._position else 1

    def _zoom(self, columns: int) -> float:
        room = paint.inset(QRectF(self.rect()), px(15))
        rows = math.ceil(self._count / columns)
        largest = px(_LARGEST_CARD_WIDTH) / CARD.width()
        return max(0.01, min(room.width() / columns / _CELL_WIDTH, room.height() / rows / _CELL_HEIGHT, largest))

    def card_rects(self) -> list[QRectF]:
        columns = self.columns
        rows, zoom = math.ceil(self._count / columns), self._zoom(columns)
        rects = []
        for index in range(self._count):
            row, column = divmod(index, columns)
            offset = QPointF((column - (columns - 1) / 2) * _CELL_WIDTH, (row - (rows - 1) / 2) * _CELL_HEIGHT)
            rects.append(rect := QRectF(QPointF(), CARD.size() * zoom))
            rect.moveCenter(QRectF(self.rect()).center() + offset * zoom)
        return rects

    def _paint_highlight(self, painter: QPainter, card: int, *, is_sought: bool) -> None:
        if self._lit is not None and card not in self._lit:
            paint.rounded(
                painter, paint.inset(CARD, -2 if is_sought else -0.5), CARD_RADIUS, theme.colour(c.NIGHT, 0.7)
            )
        if card == self._marked:
            paint.rounded(painter, paint.inset(CARD, -2), CARD_RADIUS + 2, None, paint.pen(c.INK, 11))
            paint.rounded(painter, paint.inset(CARD, -3), CARD_RADIUS + 2, None, paint.pen(c.GOLD, 6))


def _paint_card(card: int, state: CardState, seeker: str | None, painter: QPainter, rect: QRectF) -> None:
    with paint.fitted(painter, rect, CARD):
        if state is CardState.TAKEN:
            paint.rounded(painter, CARD, CARD_RADIUS, theme.colour("black", 0.16))
            paint.text(painter, CARD, str(card), 40, theme.colour(c.GOLD, 0.2), "display")
            return
        paint.rounded(painter, CARD.translated(1.5, 4), CARD_RADIUS, theme.colour("black", 0.35))
        if state is CardState.INACTIVE:
            paint_card_back(painter, CARD)
        else:
            paint_card_face(painter, CARD, card)
        if seeker:
            tint = c.player_style(seeker).hex
            paint.rounded(painter, paint.inset(CARD, 2), CARD_RADIUS, theme.colour(tint, 0.25), paint.pen(tint, 7))
            art.paint_chip(painter, paint.inset(PORTRAIT, -6), seeker)
