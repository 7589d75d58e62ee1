"""A drawing of one player's phone, from the view that its page would be sent."""

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from winkcam.play import commands as do
from winkcam.play.views import PlayerView
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c

_BODY, _STAGE = QRectF(0, 0, 220, 430), QRectF(12, 74, 196, 276)
_PEEK, _BUZZER = QRectF(12, 358, 50, 58), QRectF(86, 358, 122, 58)
_BUTTON_HEIGHT, _GAP = 32, 5
_FILLS = {"primary": (c.GOLD, c.INK), "danger": (c.CRIMSON, "white"), "plain": (c.RAISED, c.TEXT)}


class PhoneScreen(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view: PlayerView | None = None

    def show_view(self, view: PlayerView) -> None:
        if view is not self.view:
            self.view = view
            self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if (view := self.view) is None:
            return
        me, left = next(player for player in view.players if player.colour == view.me), paint.Align.AlignLeft
        with paint.painting(self) as painter, paint.fitted(painter, QRectF(self.rect()), paint.inset(_BODY, -4)):
            paint.rounded(painter, _BODY, 24, c.NIGHT, paint.pen(c.player_style(view.me).hex, 5))
            paint.rounded(painter, QRectF(90, 9, 40, 6), 3, c.LINE)
            paint.rounded(painter, QRectF(16, 26, 9, 9), 5, c.BAD)
            paint.text(painter, QRectF(30, 20, 150, 20), "Filming you", 12, face="bold", align=left)
            art.paint_chip(painter, QRectF(14, 44, 24, 24), view.me)
            paint.text(painter, QRectF(44, 44, 130, 24), f"{me.name}’s phone", 16, face="bold", align=left)
            paint.text(painter, QRectF(180, 42, 28, 28), str(me.score), 22, c.GOLD, "display")
            paint.rounded(painter, _STAGE, 12, c.NIGHT if view.glance else c.FELT, paint.pen(c.GOLD, 0.8))
            _paint_glance(painter, view, view.glance) if view.glance else _paint_question(painter, view)
            _paint_button(painter, _PEEK, "Peek", "plain")
            painter.setOpacity(1 if view.offered(do.Buzz) else 0.3)
            _paint_button(painter, _BUZZER, "Accuse!", "danger", 22)


def _paint_glance(painter: QPainter, view: PlayerView, card: int) -> None:
    seeker = next(player.name for player in view.players if player.chip == card)
    answer = "YOU HAVE IT" if card in (view.hand or ()) else "YOU LACK IT"
    for top, words, size in ((140, seeker, 16), (185, str(card), 64), (245, answer, 20)):
        paint.text(painter, QRectF(12, top, 196, 40), words, size, c.MUTED, "display" if words.isdigit() else "text")


def _paint_question(painter: QPainter, view: PlayerView) -> None:
    """Paint the choices from the bottom up, and the words in the room that is left. The cards share one button."""
    names = {player.colour: player.name for player in view.players}
    buttons = [
        (names[each.command.player] if isinstance(each.command, do.NameHolder) else each.label, each.style)
        for each in view.choices
        if not isinstance(each.command, do.Buzz | do.CallCard | do.ShowCard)  # A dealt card is shown for its holder.
    ]
    room = paint.inset(_STAGE, 7)
    for label, style in reversed([*buttons, *([("Call a card", "primary")] if view.offered(do.CallCard) else [])]):
        place = QRectF(room.left(), room.bottom() - _BUTTON_HEIGHT, room.width(), _BUTTON_HEIGHT)
        _paint_button(painter, place, label, style)
        room.setBottom(place.top() - _GAP)
    above, below = room.adjusted(0, 0, 0, -room.height() / 2), room.adjusted(0, room.height() / 2 + 2, 0, 0)
    for rect, words, font, ink, edge in (
        (above, view.prompt, theme.font(19, "display"), c.GOLD, paint.Align.AlignBottom),
        (below, view.news, theme.font(13), c.MUTED, paint.Align.AlignTop),
    ):
        painter.setFont(font)
        painter.setPen(QColor(ink))
        painter.drawText(rect, (paint.Align.AlignHCenter | edge).value | Qt.TextFlag.TextWordWrap.value, words)


def _paint_button(painter: QPainter, rect: QRectF, label: str, style: str, size: int = 14) -> None:
    fill, ink = _FILLS[style]
    paint.rounded(painter, rect, 9, fill)
    paint.text(painter, rect, label, size, ink, "bold", shrink_to=0.7)
