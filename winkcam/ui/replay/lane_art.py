"""How each thing on a lane is drawn. The legend uses the same drawings."""

from collections.abc import Callable

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QBrush, QPainter, QPolygonF

from winkcam.game import Accuse, Name, Place, Ruling, Showing, Step, Verdict
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.theme import px

_VERDICT_SIGNS = {Verdict.SEEN: "!", Verdict.CLEAR: "✓", Verdict.CANNOT_TELL: "?"}


def paint_gap(painter: QPainter, rect: QRectF, partial: bool) -> None:
    """A gap toward only some players takes the lower half of the lane."""
    if partial:
        rect = rect.adjusted(0, rect.height() / 2, 0, 0)
    painter.fillRect(rect, theme.colour(c.NIGHT, 0.55 if partial else 0.9))
    painter.fillRect(rect, QBrush(theme.colour(c.MUTED, 0.3 if partial else 0.5), Qt.BrushStyle.BDiagPattern))


def paint_signal(painter: QPainter, rect: QRectF, player: str, *, sure: bool, mark: str = "") -> None:
    """Solid when sure, hollow when a doubt. `mark` is "wrong" or "missed"."""
    tint, radius = c.livery(player).hex, px(3)
    if mark == "wrong":
        paint.rounded(painter, rect, radius, theme.colour(tint, 0.3))
        cross = paint.square(rect.center(), px(9))
        paint.use(painter, None, paint.pen(c.IVORY, px(2)))
        painter.drawLine(cross.topLeft(), cross.bottomRight())
        painter.drawLine(cross.topRight(), cross.bottomLeft())
    elif sure:
        paint.rounded(painter, rect, radius, tint, paint.pen(c.IVORY if mark else c.NIGHT, px(2 if mark else 1)))
    else:
        paint.rounded(painter, paint.inset(rect, px(1)), radius, None, paint.pen(theme.colour(tint, 0.7), px(1.5)))


def paint_step(painter: QPainter, rect: QRectF, step: Step) -> None:
    """A move, in a square."""
    match step.move, step.outcome:
        case _, Ruling(verdict=verdict):
            paint_verdict(painter, rect, verdict)
        case _, Showing(holds=holds):
            paint_dot(painter, rect, c.GOOD if holds else c.BAD)
        case Place(card=card), _:
            paint_call(painter, rect, card)
        case Accuse(), _:
            paint_accusation(painter, rect)
        case Name(named=named), _:
            paint_naming(painter, rect, named)
        case _:
            paint_dot(painter, rect, c.MUTED)


def paint_dot(painter: QPainter, rect: QRectF, colour: str) -> None:
    paint.use(painter, colour)
    painter.drawEllipse(paint.inset(rect, rect.width() * 0.32))


def paint_call(painter: QPainter, rect: QRectF, card: int) -> None:
    face = rect.adjusted(rect.width() * 0.08, 0, -rect.width() * 0.08, 0)
    paint.rounded(painter, face, px(2.5), c.IVORY, paint.pen(c.NIGHT, px(1)))
    paint.text(painter, face, str(card), rect.height() * 0.62, c.INK, "bold", shrink_to=0.4)


def paint_accusation(painter: QPainter, rect: QRectF) -> None:
    art.paint_eye(painter, paint.inset(rect, -px(1)), c.GOLD, c.INK)


def paint_naming(painter: QPainter, rect: QRectF, named: str) -> None:
    art.paint_chip(painter, paint.inset(rect, px(1)), named)


def paint_verdict(painter: QPainter, rect: QRectF, verdict: Verdict) -> None:
    middle, reach = rect.center(), rect.width() * 0.62
    corners = [QPointF(0, -reach), QPointF(reach, 0), QPointF(0, reach), QPointF(-reach, 0)]
    paint.use(painter, c.VERDICT_COLOURS[verdict], paint.pen(c.NIGHT, px(1)))
    painter.drawPolygon(QPolygonF(corners).translated(middle))
    paint.text(painter, rect, _VERDICT_SIGNS[verdict], rect.height() * 0.68, c.INK, "bold")


def paint_legend(painter: QPainter, rect: QRectF, *, moves: bool) -> None:
    side, size = px(14), px(12.5)
    narrow = QRectF(side / 4, 0, side / 2, side)
    box = QRectF(0, 0, side, side)

    def gap(partial: bool) -> None:
        paint.rounded(painter, paint.inset(box, -px(1)), px(2), c.LINE)
        paint_gap(painter, box, partial)

    entries: list[tuple[str, Callable[[], None]]] = [
        ("signal", lambda: paint_signal(painter, narrow, "", sure=True)),
        ("doubt", lambda: paint_signal(painter, narrow, "", sure=False)),
        ("gap", lambda: gap(partial=False)),
        ("gap to one side", lambda: gap(partial=True)),
    ]
    if moves:
        entries += [
            ("call", lambda: paint_call(painter, box, 7)),
            ("naming", lambda: paint_naming(painter, box, "")),
            ("accusation", lambda: paint_accusation(painter, box)),
            ("show", lambda: paint_dot(painter, box, c.GOOD)),
        ]
    entries.append(("ruling", lambda: paint_verdict(painter, box, Verdict.CANNOT_TELL)))
    painter.save()
    painter.translate(rect.left(), rect.center().y() - side / 2)
    for words, draw in entries:
        draw()
        painter.translate(side + px(5), 0)
        paint.text(painter, QRectF(0, 0, rect.width(), side), words, size, c.MUTED, align=paint.Align.AlignLeft)
        painter.translate(painter.fontMetrics().horizontalAdvance(words) + px(14), 0)
    painter.restore()
