"""The sample players' phones: what each camera sees, each hand for the viewer alone, and one phone's screen."""

from collections.abc import Mapping, Sequence

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from winkcam.play import commands as do
from winkcam.play.views import PlayerView
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.card_art import CARD, paint_card_face
from winkcam.ui.kit.picture import paint_image

_PHONE, _PICTURE = QRectF(0, 0, 168, 300), QRectF(9, 20, 150, 200)
_TILE, _FACE = QRectF(0, 0, 310, 160), QRectF(0, 0, 160, 160)
_GAP = 14
_BODY, _STAGE = QRectF(0, 0, 220, 430), QRectF(12, 74, 196, 276)
_PEEK, _BUZZER = QRectF(12, 358, 50, 58), QRectF(86, 358, 122, 58)
_BUTTON_HEIGHT, _BUTTON_GAP = 32, 5
_FILLS = {"primary": (c.GOLD, c.INK), "danger": (c.CRIMSON, "white"), "plain": (c.RAISED, c.TEXT)}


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
        is_singled_out, tint = colour == self.singled_out, c.player_style(colour).hex
        paint.rounded(painter, _PHONE, 20, c.NIGHT, paint.pen(tint if is_singled_out else c.LINE, 5))
        paint.rounded(painter, QRectF(_PHONE.center().x() - 18, 8, 36, 6), 3, c.LINE)
        if picture:
            paint_image(painter, _PICTURE, picture, 8)
        _paint_name(painter, QRectF(34, 244, 120, 30), colour)

    def _paint_tile(self, painter: QPainter, colour: str, picture: QImage | None) -> None:
        paint.rounded(painter, _TILE, 14, c.PANEL, paint.pen(c.player_style(colour).hex, 2))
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


class PhoneScreen(QWidget):
    """A drawing of one player's phone, from the view that its page would be sent."""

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
        room.setBottom(place.top() - _BUTTON_GAP)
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
