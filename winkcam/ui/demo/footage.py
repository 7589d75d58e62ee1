"""The camera's picture, with each player's chip under their face."""

from collections.abc import Sequence

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPaintEvent

from winkcam.play.demo.script import ScriptedPlayer
from winkcam.ui.kit import art, colours, paint, theme
from winkcam.ui.kit.picture import FaceView
from winkcam.ui.kit.theme import px


class Footage(FaceView):
    def __init__(self, players: Sequence[ScriptedPlayer]) -> None:
        super().__init__()
        self._players = players

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.image is None:
            return
        super().paintEvent(event)
        rect = self.picture_rect()
        with paint.painting(self) as painter:
            for player in self._players:
                tag = QRectF(0, 0, px(108), px(28))
                tag.moveCenter(QPointF(rect.left() + player.x * rect.width(), rect.bottom() - px(20)))
                paint.rounded(painter, tag, px(14), theme.colour(colours.NIGHT, 0.8))
                art.paint_chip(painter, QRectF(tag.left(), tag.top(), px(28), px(28)), player.colour)
                paint.text(painter, tag.adjusted(px(28), 0, -px(6), 0), player.colour.capitalize(), px(17), face="bold")
