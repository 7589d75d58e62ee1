"""The players' masks, shapes and chips, and the backdrop. All of it is vector art, fitted into any rectangle."""

import math
from functools import cache

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPen, QPolygonF, QRadialGradient, QTransform

from winkcam.ui.kit import colours as c
from winkcam.ui.kit import theme
from winkcam.ui.kit.paint import fitted, inset, pen, square, use

_UNIT = QRectF(-50, -50, 100, 100)
_MASK_BOX = QRectF(-106, -68, 212, 128)

# Right halves, from the top of the centre line to its bottom. A step is a line's end (x y) or a cubic's three points.
_MASK_HALVES = {
    "domino": "0 -24, 20 -40 62 -44 94 -26, 98 12 76 38 48 38, 26 38 16 17 0 15",
    "swoop": "0 -18, 25 -38 66 -22 102 -56, 100 2 80 38 46 36, 24 35 16 15 0 13",
    "bat": "0 -24, 9 -26 14 -36 17 -50, 34 -28 70 -32 102 -52, 90 -32 90 -14 100 4, 86 3 78 14 76 32,"
    " 62 25 50 31 42 46, 30 26 16 18 0 20",
    "sun": "0 -64, 16 -36, 38 -58, 46 -32, 76 -50, 73 -23, 100 -26, 94 16 76 38 46 38, 26 38 16 17 0 15",
    "butterfly": "0 -20, 20 -58 82 -72 98 -48, 106 -28 92 -2 80 6, 94 24 80 56 56 51, 30 46 18 19 0 15",
    "fox": "0 -28, 12 -32 24 -33 34 -32, 44 -48 58 -60 74 -64, 84 -48 86 -30 82 -14, 88 -4 94 4 102 10,"
    " 70 30 30 28 0 56",
    "shell": "0 -58, 12 -58 20 -50 22 -42, 34 -60 58 -54 58 -34, 74 -46 94 -34 86 -14, 102 -8 98 12 84 16,"
    " 76 32 62 38 46 38, 26 38 16 17 0 15",
    "owl": "0 -20, 20 -46 58 -32 88 -60, 82 -42 86 -30 90 -14, 96 22 72 42 46 40, 32 39 22 32 14 24, 0 56",
}
_EYE = "20 6, 28 -14 54 -18 70 -8, 64 14 38 20 20 6"
_WINK = "22 2, 36 16 58 12 70 -6"
_SHAPE_HALVES = {
    "square": "0 -38, 38 -38, 38 38, 0 38",
    "triangle": "0 -50, 48 34, 0 34",
    "diamond": "0 -52, 40 0, 0 52",
    "hexagon": "0 -48, 42 -24, 42 24, 0 48",
    "heart": "0 -22, 10 -50 48 -44 48 -12, 48 12 18 30 0 46",
    "cross": "0 -46, 16 -46, 16 -16, 46 -16, 46 16, 16 16, 16 46, 0 46",
    "star": "0 -54, 14 -19, 52 -17, 22 7, 32 44, 0 23",
    "circle": "0 -42, 23 -42 42 -23 42 0, 42 23 23 42 0 42",
}


@cache
def outline(steps: str) -> QPainterPath:
    first, *rest = ([float(number) for number in step.split()] for step in steps.split(","))
    path = QPainterPath(QPointF(*first))
    for step in rest:
        if len(step) == 2:
            path.lineTo(*step)
        else:
            path.cubicTo(*step)
    return path


def _mirrored(path: QPainterPath) -> QPainterPath:
    return QTransform.fromScale(-1, 1).map(path)


@cache
def symmetric(right_half: str) -> QPainterPath:
    path = QPainterPath(outline(right_half))
    path.connectPath(_mirrored(path).toReversed())
    path.closeSubpath()
    return path


def paint_shape(painter: QPainter, rect: QRectF, colour: str, fill: str | QColor | None = None) -> None:
    """A player's shape, in their colour unless `fill` is given."""
    player_style = c.player_style(colour)
    with fitted(painter, rect, _UNIT):
        painter.fillPath(symmetric(_SHAPE_HALVES[player_style.shape]), QColor(fill or player_style.hex))


def paint_chip(painter: QPainter, rect: QRectF, colour: str) -> None:
    tint = QColor(c.player_style(colour).hex)
    with fitted(painter, rect, _UNIT):
        use(painter, tint, pen(tint.darker(190), 4))
        painter.drawEllipse(inset(_UNIT, 2))
        use(painter, None, QPen(QColor(c.IVORY), 8, cap=Qt.PenCapStyle.FlatCap))
        for notch in range(8):
            painter.drawArc(inset(_UNIT, 8), (notch * 45 + 13) * 16, 19 * 16)
        paint_shape(painter, inset(_UNIT, 23), colour, c.INK)


def paint_mask(painter: QPainter, rect: QRectF, colour: str | None, winking: bool = False) -> None:
    """A player's mask, about 5 wide by 3 high. With no colour it is the referee's, in gold."""
    player_style = c.player_style(colour or "red")
    tint = QColor(player_style.hex if colour else c.GOLD)
    body = symmetric(_MASK_HALVES[player_style.mask])
    sheen = QLinearGradient(-40, -60, 30, 60)
    sheen.setStops([(0.0, tint.lighter(125)), (0.45, tint), (1.0, tint.darker(150))])
    trim = c.GOLD if colour else c.IVORY
    with fitted(painter, rect, _MASK_BOX):
        painter.fillPath(body.translated(0, 5), theme.colour("black", 0.3))
        use(painter, sheen, pen(trim, 3.5))
        painter.drawPath(body)
        use(painter, c.NIGHT, pen(trim, 3))
        painter.drawPath(_mirrored(outline(_EYE)))
        if winking:
            painter.strokePath(outline(_WINK), pen(c.NIGHT, 7))
            for lash in ("36 11, 32 21", "50 10, 51 21", "62 3, 68 12"):
                painter.strokePath(outline(lash), pen(c.NIGHT, 4))
        else:
            painter.drawPath(outline(_EYE))
        paint_shape(painter, square(QPointF(0, -4), 21), colour or "purple", c.INK)


def paint_eye(painter: QPainter, rect: QRectF, colour: str | QColor, pupil: str | QColor) -> None:
    """The mark of counterintelligence."""
    with fitted(painter, rect, QRectF(-50, -30, 100, 60)):
        painter.fillPath(symmetric("0 -28, 22 -28 40 -14 50 0, 40 14 22 28 0 28"), QColor(colour))
        use(painter, pupil)
        painter.drawEllipse(QPointF(), 17, 17)


def paint_harlequin(painter: QPainter, rect: QRectF, width: float, fill: QColor) -> None:
    """Diamonds over the rectangle and past its edges, centred on it."""
    height = width * 1.6
    across, down = math.ceil(rect.width() / width / 2), math.ceil(rect.height() / height / 2)
    corners = [QPointF(0, -height / 2), QPointF(width / 2, 0), QPointF(0, height / 2), QPointF(-width / 2, 0)]
    use(painter, fill)
    for column in range(-across, across + 1):
        for row in range(-down, down + 1):
            painter.drawPolygon(QPolygonF(corners).translated(rect.center() + QPointF(column * width, row * height)))


def paint_backdrop(painter: QPainter, rect: QRectF) -> None:
    glow = QRadialGradient(QPointF(rect.center().x(), rect.height() * 0.3), rect.width() * 0.7)
    glow.setStops([(0.0, QColor("#2a1747")), (1.0, QColor(c.NIGHT))])
    painter.fillRect(rect, glow)
    paint_harlequin(painter, rect, rect.height() / 9, theme.colour("white", 0.018))
