"""A player's place at the table: the card that they seek, and their name, mask, score, hand and accusations."""

from dataclasses import dataclass

from PyQt6.QtCore import QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QLinearGradient, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from winkcam.game import Standing
from winkcam.game.position import COUNTER_CARDS
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.card_art import CARD, paint_number
from winkcam.ui.kit.theme import px

WIDTH = 232
_TALL, _SHORT = 186, 138
_HEAD = 46  # the height of the name's row
_SIDE = QRectF(124, _HEAD, 96, 0)  # the column beside the sought card
_LEFT = paint.Align.AlignLeft


@dataclass(frozen=True, slots=True)
class PlaqueState:
    player: Standing
    name: str
    key: str = ""  # their buzzer, or the number that chooses them
    scored: bool = True  # False in a referee-only session
    gain: int = 0  # what the last move did to the score
    active: bool = False  # it is their move
    offered: bool = False
    dimmed: bool = False
    unseen: bool = False  # by the cameras, for a long while
    signal: str = ""  # if it is not the wink


class Plaque(QWidget):
    tapped = pyqtSignal(str, arguments=["colour"])

    def __init__(self, state: PlaqueState, *, tall: bool) -> None:
        super().__init__()
        self.state, self._height = state, _TALL if tall else _SHORT
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.setAccessibleName(state.name)
        theme.follow_scale(self, self.updateGeometry)

    def set_state(self, state: PlaqueState) -> None:
        if state != self.state:
            self.state = state
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(px(WIDTH), px(_SHORT))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            self.tapped.emit(self.state.player.colour)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        """A double tap counts once."""

    def paintEvent(self, event: QPaintEvent | None) -> None:
        state, body = self.state, QRectF(0, 0, WIDTH, self._height)
        with paint.painting(self) as painter, paint.fitted(painter, QRectF(self.rect()), body):
            self._paint_body(painter, body)
            self._paint_name(painter)
            mask = QRectF(20, _HEAD, WIDTH - 40, self._height - 58)
            if state.scored:
                mask = _SIDE.adjusted(0, 0, 0, self._height - _HEAD - 50)
                self._paint_sought(painter, QRectF(12, _HEAD, 104, self._height - _HEAD - 12))
                self._paint_cards(painter, mask.bottom())
            art.paint_mask(painter, mask, state.player.colour)
            if state.scored:
                self._paint_score(painter)
            if state.unseen or state.signal:
                tag = QRectF(mask.center().x() - 48, mask.bottom() - 17, 96, 19)
                paint.rounded(painter, tag, 10, c.WARN if state.unseen else c.IVORY)
                words = "out of sight" if state.unseen else state.signal
                paint.text(painter, paint.inset(tag, 4), words, 14, c.INK, "bold", shrink_to=0.7)
            if state.dimmed:
                paint.rounded(painter, body, 16, theme.colour(c.NIGHT, 0.68))

    def _paint_body(self, painter: QPainter, body: QRectF) -> None:
        state, tint = self.state, c.player_style(self.state.player.colour).hex
        wash = QLinearGradient(body.topLeft(), body.bottomRight())
        wash.setStops([(0.0, theme.colour(tint, 0.5 if state.active else 0.16)), (1.0, theme.colour(tint, 0.03))])
        outline = paint.pen(c.GOLD if state.offered else tint if state.active else c.LINE, 1.5)
        if state.offered or state.active:
            outline.setWidthF(4)
        paint.rounded(painter, paint.inset(body, 2), 16, c.PANEL)
        paint.rounded(painter, paint.inset(body, 2), 16, wash, outline)

    def _paint_name(self, painter: QPainter) -> None:
        state, key = self.state, QRectF(WIDTH - 75, 11, 26, 26)
        art.paint_chip(painter, QRectF(11, 9, 30, 30), state.player.colour)
        width = (key.left() if state.key else key.right()) - 50
        paint.text(painter, QRectF(48, 9, width, 30), state.name, 24, c.TEXT, "bold", _LEFT, shrink_to=0.65)
        if state.offered:
            paint.rounded(painter, key, 6, c.GOLD)
        if state.key:
            paint.keycap(painter, key, state.key, c.INK if state.offered else c.MUTED)

    def _paint_score(self, painter: QPainter) -> None:
        """Paint it as a small coin, so that it cannot be read as part of the card's number."""
        coin, gain = QRectF(WIDTH - 44, 7, 34, 34), self.state.gain
        paint.rounded(painter, coin, 17, c.GOLD)
        paint.text(painter, coin, str(self.state.player.score), 22, c.INK, "bold", shrink_to=0.7)
        if gain:
            badge = QRectF(coin.left(), coin.bottom() - 2, 34, 24)
            paint.rounded(painter, badge, 11, c.GOOD if gain > 0 else c.BAD)
            paint.text(painter, badge, f"{gain:+}".replace("-", "−"), 19, c.INK, "bold")

    def _paint_sought(self, painter: QPainter, card: QRectF) -> None:
        player = self.state.player
        if player.chip is None:
            paint.rounded(painter, card, 10, theme.colour("black", 0.2))
            paint.text(painter, card, "has left" if player.has_left else "", 17, c.MUTED)
            return
        paint.rounded(painter, card, 10, c.IVORY, paint.pen(c.player_style(player.colour).hex, 4))
        number = QRectF(0, 0, 0.7 * CARD.width(), 54)
        with paint.fitted(painter, paint.inset(card, 4), number):
            paint_number(painter, number, player.chip, c.INK)

    def _paint_cards(self, painter: QPainter, top: float) -> None:
        player = self.state.player
        for index in range(COUNTER_CARDS):
            eye = QRectF(_SIDE.left() + 24.5 * index, top, 22, 22)
            art.paint_eye(painter, eye, c.IVORY if index < player.counter_cards else c.RAISED, c.PANEL)
        step = min(14, (_SIDE.width() - 12) / max(player.cards_in_hand - 1, 1))
        for index in range(player.cards_in_hand):
            back = QRectF(_SIDE.center().x() - 6 + step * (index - (player.cards_in_hand - 1) / 2), top + 23, 12, 16)
            paint.rounded(painter, back, 2, c.MUTED, paint.pen(c.PANEL, 1))
