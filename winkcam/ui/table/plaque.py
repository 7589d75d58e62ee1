"""A player's place at the table: mask, name, score, hand and counterintelligence cards."""

from dataclasses import dataclass
from typing import NamedTuple

from PyQt6.QtCore import QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QLinearGradient, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from winkcam.game import Standing
from winkcam.game.position import COUNTER_CARDS
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.theme import px

WIDTH = 232
_LEFT = paint.Align.AlignLeft


class _Shape(NamedTuple):
    height: float
    mask: QRectF
    sought: QRectF
    score: QRectF


_TALL = _Shape(236, QRectF(26, 46, 180, 92), QRectF(16, 146, 38, 52), QRectF(78, 138, 76, 64))
_SHORT = _Shape(130, QRectF(10, 42, 96, 52), QRectF(113, 44, 34, 47), QRectF(152, 38, 50, 58))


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
        self.state, self._shape = state, _TALL if tall else _SHORT
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.setAccessibleName(state.name)
        theme.follow_scale(self, self.updateGeometry)

    def set_state(self, state: PlaqueState) -> None:
        if state != self.state:
            self.state = state
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(px(WIDTH), px(_SHORT.height))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            self.tapped.emit(self.state.player.colour)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        """A double tap counts once."""

    def paintEvent(self, event: QPaintEvent | None) -> None:
        state, shape = self.state, self._shape
        body = QRectF(0, 0, WIDTH, shape.height)
        with paint.painting(self) as painter, paint.fitted(painter, QRectF(self.rect()), body):
            self._paint_body(painter, body)
            self._paint_name(painter)
            mask = shape.mask if state.scored else QRectF(20, 44, WIDTH - 40, shape.height - 56)
            art.paint_mask(painter, mask, state.player.colour)
            if state.scored:
                self._paint_score(painter, shape)
                self._paint_cards(painter, shape.height - 33)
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
        state, key = self.state, QRectF(WIDTH - 40, 11, 28, 28)
        art.paint_chip(painter, QRectF(11, 10, 30, 30), state.player.colour)
        paint.text(painter, QRectF(48, 10, WIDTH - 92, 30), state.name, 22, c.TEXT, "bold", _LEFT, shrink_to=0.75)
        if state.offered:
            paint.rounded(painter, key, 6, c.GOLD)
        if state.key:
            paint.keycap(painter, key, state.key, c.INK if state.offered else c.MUTED)

    def _paint_score(self, painter: QPainter, shape: _Shape) -> None:
        player, gain = self.state.player, self.state.gain
        paint.text(
            painter, shape.score, str(player.score), shape.score.height() * 0.92, c.GOLD, "display", shrink_to=0.7
        )
        if gain:
            badge = QRectF(shape.score.right() - 4, shape.score.center().y() - 11, 29, 22)
            paint.rounded(painter, badge, 11, c.GOOD if gain > 0 else c.BAD)
            paint.text(painter, badge, f"{gain:+}".replace("-", "−"), 16, c.INK, "bold")
        if player.chip:
            paint.rounded(painter, shape.sought, 5, c.IVORY, paint.pen(c.player_style(player.colour).hex, 3))
            paint.text(painter, paint.inset(shape.sought, 3), str(player.chip), 26, c.INK, "display", shrink_to=0.6)

    def _paint_cards(self, painter: QPainter, top: float) -> None:
        player = self.state.player
        hand = "has left" if player.has_left else f"{player.cards_in_hand} in hand"
        paint.text(painter, QRectF(14, top, 96, 24), hand, 17, c.MUTED, align=_LEFT)
        for index in range(COUNTER_CARDS):
            eye = QRectF(WIDTH - 12 - 27 * (COUNTER_CARDS - index), top, 24, 24)
            art.paint_eye(painter, eye, c.IVORY if index < player.counter_cards else c.RAISED, c.PANEL)
