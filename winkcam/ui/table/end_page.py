"""The end of a game: the winners, and everyone's score."""

import random
from collections.abc import Sequence

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.game import PublicView
from winkcam.game.wording import NameOf, describe_win
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.crowd import Tabletop
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.table.pages import line, page, paint_emblem

_STAGE = QRectF(0, 0, 720, 360)
_CROWN = "0 -26, 12 -6, 28 -20, 23 8, 0 8"
_CONFETTI = 46


def end_page(view: PublicView, name_of: NameOf, buttons: Sequence[Button]) -> QWidget:
    if view.referee_only:
        return page("The masks come off", paint_emblem, [line("The replay shows who got away with what.")], buttons)
    podium = Drawing(lambda painter, rect: _paint_podium(painter, rect, view, name_of))
    heading = Label(describe_win(view.winners, name_of), "title", c.GOLD, centred=True)
    return Tabletop(column(heading, (podium, 1), row(STRETCH, *buttons, STRETCH, spacing=10), margin=(24, 20)))


def _paint_podium(painter: QPainter, rect: QRectF, view: PublicView, name_of: NameOf) -> None:
    scores = view.scores
    ranked = sorted(scores, key=lambda colour: -scores[colour])
    order = ranked[1::2][::-1] + ranked[::2]  # the best in the middle
    width = min(_STAGE.width() / len(order), 150)
    with paint.fitted(painter, rect, _STAGE):
        _paint_confetti(painter, view.winners)
        for place, colour in enumerate(order):
            left = _STAGE.center().x() + (place - len(order) / 2) * width
            top = _STAGE.bottom() - 92 - 130 * scores[colour] / max(scores[ranked[0]], 1)
            pillar = QRectF(left + 4, top, width - 8, _STAGE.bottom() - top)
            won, tint = colour in view.winners, c.player_style(colour).hex
            paint.rounded(painter, pillar, 10, c.GOLD if won else c.PANEL, paint.pen(c.IVORY if won else tint, 2))
            ink = c.INK if won else c.TEXT
            paint.text(painter, QRectF(left, top + 4, width, 56), str(scores[colour]), 50, ink, "display")
            plate = QRectF(left + 8, pillar.bottom() - 34, width - 16, 28)
            paint.text(painter, plate, name_of(colour), 19, ink, "bold", shrink_to=0.7)
            mask = QRectF(left + 2, top - width * 0.6 - 2, width - 4, width * 0.6)
            art.paint_mask(painter, mask, colour, winking=won)
            if won:
                crown = art.symmetric(_CROWN).translated(mask.center().x(), mask.top() - 12)
                painter.fillPath(crown, theme.colour(c.GOLD))


def _paint_confetti(painter: QPainter, winners: Sequence[str]) -> None:
    scatter = random.Random(0)
    for index in range(_CONFETTI):
        colour = winners[index % len(winners)]
        centre = QPointF(scatter.uniform(10, _STAGE.width() - 10), scatter.uniform(10, 240))
        fill = theme.colour(c.player_style(colour).hex if index % 3 else c.GOLD, scatter.uniform(0.2, 0.6))
        art.paint_shape(painter, paint.square(centre, scatter.uniform(7, 17)), colour, fill)
