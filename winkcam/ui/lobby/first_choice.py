"""The first screen of set-up: phones, or cameras and real cards."""

from collections.abc import Callable

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter

from winkcam.game import COLOURS
from winkcam.ui.kit import art, colours, paint
from winkcam.ui.kit.boxes import Panel, column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.card_art import CARD, paint_card_back, paint_card_face
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Draw, Drawing

_SCENE = QRectF(0, 0, 480, 280)


def first_choice(with_phones: Callable[[], object], with_cameras: Callable[[], object]) -> KeyedScreen:
    phones = _option(
        _paint_phones,
        Button("Everyone has a phone", with_phones, "primary", size="large", key="Enter"),
        "Scan a code and type a name. The phones hold the cards: no app, no deck, no internet.",
        colours.GOLD,
    )
    cameras = _option(
        _paint_camera,
        Button("A camera and real cards", with_cameras, size="large", key="C"),
        "A webcam or a 360° camera watches the table, and you deal a deck of your own.",
        colours.LINE,
    )
    screen = KeyedScreen()
    title = Label("How will you play?", "hero", colours.GOLD, centred=True)
    screen.setLayout(column(title, (row((phones, 1), (cameras, 1), spacing=28), 1), spacing=20, margin=(90, 50)))
    return screen


def _option(draw: Draw, button: Button, words: str, outline: str) -> Panel:
    def paint_scene(painter: QPainter, rect: QRectF) -> None:
        with paint.fitted(painter, rect, _SCENE):
            draw(painter, _SCENE)

    note = Label(words, colour=colours.MUTED, wrap=True, centred=True)
    return Panel(column((Drawing(paint_scene), 1), button, note, spacing=14, margin=28), outline)


def _paint_phones(painter: QPainter, _: QRectF) -> None:
    for position, colour in enumerate(COLOURS[:4]):
        body = QRectF(6 + 120 * position, 24 + 30 * (position % 2), 108, 200)
        paint.rounded(painter, body, 16, colours.NIGHT, paint.pen(colours.MUTED, 4))
        art.paint_mask(painter, body.adjusted(12, 0, -12, -70), colour, winking=position == 1)
        paint.rounded(painter, body.adjusted(12, 140, -12, -12), 10, colours.CRIMSON)


def _paint_camera(painter: QPainter, _: QRectF) -> None:
    lens = QPointF(115, 112)
    painter.strokePath(art.outline("115 190, 115 232, 65 232, 165 232"), paint.pen(colours.MUTED, 10))
    for radius, fill in ((72, colours.NIGHT), (38, colours.RAISED), (14, colours.GOLD)):
        paint.use(painter, fill, paint.pen(colours.MUTED, 4))
        painter.drawEllipse(lens, radius, radius)
    paint_card_back(painter, QRectF(QPointF(240, 40), CARD.size() * 1.25))
    paint_card_face(painter, QRectF(QPointF(320, 66), CARD.size() * 1.25), 12)
