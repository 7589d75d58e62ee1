"""The podium, and the night's tally."""

import random
from collections.abc import Mapping, Sequence

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QImage, QPainter

from winkcam.evening.tally import Tally
from winkcam.game import PublicView
from winkcam.game.wording import NameOf
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.picture import paint_image
from winkcam.ui.kit.theme import px

_STAGE = QRectF(0, 0, 1000, 360)
_CROWN = "0 -26, 12 -6, 28 -20, 23 8, 0 8"
_CONFETTI = 60
_WIDEST, _LOWEST, _RISE = 160, 84, 86  # of a pillar
_TALLEST_ROW = 44


def paint_podium(
    painter: QPainter, rect: QRectF, view: PublicView, name_of: NameOf, faces: Mapping[str, QImage]
) -> None:
    """Paint the podium. A player without a face wears their mask. Without scores, all stand level."""
    scores = view.scores or dict.fromkeys(view.colours, 0)
    ranked = sorted(scores, key=lambda colour: -scores[colour])
    order = ranked[1::2][::-1] + ranked[::2] if view.scores else ranked  # the best in the middle
    winners = view.credited_winners
    lowest, spread = min(scores.values()), max(scores.values()) - min(scores.values())
    width = min(_STAGE.width() / len(order), _WIDEST)
    with paint.fitted(painter, rect, _STAGE):
        _paint_confetti(painter, winners if view.scores else view.colours)
        for place, colour in enumerate(order):
            left = _STAGE.center().x() + (place - len(order) / 2) * width
            top = _STAGE.bottom() - _LOWEST - _RISE * (scores[colour] - lowest) / max(spread, 1)
            pillar = QRectF(left + 4, top, width - 8, _STAGE.bottom() - top)
            won, tint = colour in winners, c.player_style(colour).hex
            paint.rounded(painter, pillar, 10, c.GOLD if won else c.PANEL, paint.pen(c.IVORY if won else tint, 2))
            ink, score = c.INK if won else c.TEXT, str(view.scores.get(colour, ""))
            paint.text(painter, QRectF(left, top + 2, width, 52), score, 46, ink, "display")
            plate = QRectF(left + 8, pillar.bottom() - 34, width - 16, 28)
            paint.text(painter, plate, name_of(colour), 21, ink, "bold", shrink_to=0.7)
            _paint_head(painter, pillar, colour, faces.get(colour), won)


def _paint_head(painter: QPainter, pillar: QRectF, colour: str, face: QImage | None, won: bool) -> None:
    side = pillar.width()
    head = QRectF(pillar.left(), pillar.top() - 4, side, -(side if face else 0.62 * side)).normalized()
    if face:
        paint_image(painter, head, face, 14)
        paint.rounded(painter, head, 14, None, paint.pen(c.player_style(colour).hex, 4))
    else:
        art.paint_mask(painter, head, colour, winking=won)
    if won:
        painter.fillPath(art.symmetric(_CROWN).translated(head.center().x(), head.top() - 6), theme.colour(c.GOLD))


def _paint_confetti(painter: QPainter, winners: Sequence[str]) -> None:
    scatter = random.Random(0)
    for index in range(_CONFETTI if winners else 0):
        colour = winners[index % len(winners)]
        centre = QPointF(scatter.uniform(10, _STAGE.width() - 10), scatter.uniform(10, 240))
        fill = theme.colour(c.player_style(colour).hex if index % 3 else c.GOLD, scatter.uniform(0.2, 0.6))
        art.paint_shape(painter, paint.square(centre, scatter.uniform(7, 17)), colour, fill)


def paint_tally(painter: QPainter, rect: QRectF, tally: Tally) -> None:
    standings, left = tally.rows, paint.Align.AlignLeft
    head = QRectF(rect.left(), rect.top(), rect.width(), px(32))
    height = min((rect.height() - head.height()) / len(standings), px(_TALLEST_ROW))

    def cells(line: QRectF) -> tuple[QRectF, QRectF, QRectF]:
        wins, points = (QRectF(line.right() - px(x), line.top(), px(52), line.height()) for x in (104, 52))
        return line.adjusted(0, 0, -px(104), 0), wins, points

    title, *figures = cells(head)
    paint.text(painter, title, f"After {tally.games} games", px(24), c.GOLD, "display", left)
    for cell, words in zip(figures, ("wins", "points"), strict=True):
        paint.text(painter, cell, words, px(14), c.MUTED)
    for rank, score in enumerate(standings):
        name, wins, points = cells(QRectF(rect.left(), head.bottom() + rank * height, rect.width(), height))
        size = min(px(20), 0.72 * height)
        art.paint_chip(
            painter, paint.square(QPointF(name.left() + px(13), name.center().y()), 1.2 * size), score.colour
        )
        paint.text(painter, name.adjusted(px(34), 0, 0, 0), score.name, size, align=left, shrink_to=0.8)
        paint.text(painter, wins, str(score.wins), size, c.GOLD if score.wins else c.MUTED, "bold")
        paint.text(painter, points, str(score.points), size)
