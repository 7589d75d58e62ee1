"""The agent cards: a masked guest and a number on the face, a harlequin pattern on the back."""

from functools import cache

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from winkcam.artwork import AGENT_COAT, AGENT_COATS, AGENT_HATS, AGENT_MASK, AGENT_SKINS
from winkcam.ui.kit import art, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.paint import fitted, inset, pen, rounded, use

CARD = QRectF(0, 0, 100, 140)
CARD_RADIUS = 9
BACK_COLOUR = "#5c1a38"
PORTRAIT = QRectF(17, 11, 66, 66)


def paint_card_face(painter: QPainter, rect: QRectF, number: int, paper: str = c.IVORY) -> None:
    with fitted(painter, rect, CARD):
        rounded(painter, CARD, CARD_RADIUS, paper)
        rounded(painter, inset(CARD, 4.5), CARD_RADIUS - 3, None, pen("#c79f4e", 1.2))
        _paint_guest(painter, number)
        paint_number(painter, QRectF(6, 78, 88, 54), number, c.INK)


def paint_number(painter: QPainter, rect: QRectF, number: int, ink: str) -> None:
    """Paint a card's number. `rect` is in the units of `CARD`."""
    digits, width = _outline(number)
    with fitted(painter, rect, QRectF(0, -rect.height() / 2, width, rect.height())):
        painter.fillPath(digits, QColor(ink))
    if set(str(number)) <= set("69"):  # they read as each other from across the table
        painter.fillRect(QRectF(rect.center().x() - 12, rect.bottom() - 3.5, 24, 2.5), QColor(ink))


@cache
def _outline(number: int) -> tuple[QPainterPath, float]:
    """Return a number's outline and width. It is kept, since Qt's glyphs vary a little with what it drew before."""
    font, digits = theme.font(58, "display"), QPainterPath()
    metrics = QFontMetricsF(font)
    digits.addText(0, metrics.ascent() - metrics.height() / 2, font, str(number))
    return digits, metrics.horizontalAdvance(str(number))


def paint_card_back(painter: QPainter, rect: QRectF) -> None:
    with fitted(painter, rect, CARD):
        rounded(painter, CARD, CARD_RADIUS, BACK_COLOUR)
        rounded(painter, inset(CARD, 6), 2, None, pen(c.GOLD, 1.2))
        painter.save()
        painter.setClipRect(inset(CARD, 7))
        art.paint_harlequin(painter, CARD, 17, theme.colour(c.GOLD, 0.2))
        painter.restore()
        art.paint_mask(painter, inset(CARD, 14), None, winking=True)


def _paint_guest(painter: QPainter, number: int) -> None:
    coat = QColor(AGENT_COATS[number % len(AGENT_COATS)])
    with fitted(painter, PORTRAIT, QRectF(-52, -52, 104, 104)):
        cameo = QPainterPath()
        cameo.addEllipse(QPointF(), 52, 52)
        painter.fillPath(cameo, theme.colour(coat, 0.22))
        painter.fillPath(art.symmetric(AGENT_COAT).intersected(cameo), coat)
        use(painter, AGENT_SKINS[number % len(AGENT_SKINS)])
        painter.drawEllipse(QPointF(0, 3), 21, 26)
        painter.fillPath(art.symmetric(AGENT_HATS[number % len(AGENT_HATS)]), QColor(c.INK))
        painter.fillPath(art.symmetric(AGENT_MASK), coat)
        use(painter, c.IVORY)
        for x in (-11, 11):
            painter.drawEllipse(QPointF(x, -0.5), 4.6, 2.6)
        painter.strokePath(art.outline("-6 18, -2 20 4 20 8 16"), pen(c.INK, 1.8))
