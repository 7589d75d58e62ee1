"""The agent cards: a masked guest and a number on the face, a harlequin pattern on the back."""

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QColor, QPainter, QPainterPath

from winkcam.ui.kit import art, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.paint import fitted, inset, pen, rounded, text, use

CARD = QRectF(0, 0, 100, 140)
CARD_RADIUS = 9
BACK_COLOUR = "#5c1a38"
PORTRAIT = QRectF(17, 11, 66, 66)

_COATS = ("#7d2140", "#27476e", "#2f5d50", "#5b3a80", "#8a5a22")
_SKINS = ("#f1c9a5", "#8d5a3b", "#d9a273", "#f6d9c2", "#b57b52", "#6b4229", "#e3b58a")
_HATS = (
    "0 -36, 6 -42 16 -42 19 -36, 23 -17, 30 -17 38 -17 41 -14, 30 -8 12 -8 0 -8",  # fedora
    "0 -47, 20 -47, 17 -17, 33 -19, 32 -10 14 -9 0 -9",  # top hat
    "0 -38, 14 -38 18 -26 42 -32, 38 -14 16 -16 0 -6",  # tricorne
    "0 -38, 16 -38 23 -28 23 -16, 31 -16, 31 -9 14 -9 0 -9",  # bowler
    "0 -46, 8 -46 12 -39 10 -32, 26 -28 30 -4 27 14, 22 0 20 -12 0 -19",  # hair, put up
    "0 -34, 22 -34 30 -14 30 4, 30 14 34 20 36 22, 22 26 20 14 20 -12, 0 -12",  # bob
)
_COAT = "0 34, 14 22, 24 12, 28 28, 40 31 48 38 50 56, 0 56"
_MASK = "0 -5, 8 -10 18 -8 25 -11, 25 3 18 9 10 8, 5 7 3 4 0 4"


def paint_card_face(painter: QPainter, rect: QRectF, number: int, paper: str = c.IVORY) -> None:
    with fitted(painter, rect, CARD):
        rounded(painter, CARD, CARD_RADIUS, paper)
        rounded(painter, inset(CARD, 4.5), CARD_RADIUS - 3, None, pen("#c79f4e", 1.2))
        _paint_guest(painter, number)
        text(painter, QRectF(6, 78, 88, 54), str(number), 58, c.INK, "display", shrink_to=0.5)
        if set(str(number)) <= set("69"):  # they read as each other from across the table
            painter.fillRect(QRectF(38, 128.5, 24, 2.5), QColor(c.INK))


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
    """The lists' lengths share no factor, so no two guests of a deck look alike."""
    coat = QColor(_COATS[number % len(_COATS)])
    with fitted(painter, PORTRAIT, QRectF(-52, -52, 104, 104)):
        cameo = QPainterPath()
        cameo.addEllipse(QPointF(), 52, 52)
        painter.fillPath(cameo, theme.colour(coat, 0.22))
        painter.fillPath(art.symmetric(_COAT).intersected(cameo), coat)
        use(painter, _SKINS[number % len(_SKINS)])
        painter.drawEllipse(QPointF(0, 3), 21, 26)
        painter.fillPath(art.symmetric(_HATS[number % len(_HATS)]), QColor(c.INK))
        painter.fillPath(art.symmetric(_MASK), coat)
        use(painter, c.IVORY)
        for x in (-11, 11):
            painter.drawEllipse(QPointF(x, -0.5), 4.6, 2.6)
        painter.strokePath(art.outline("-6 18, -2 20 4 20 8 16"), pen(c.INK, 1.8))
