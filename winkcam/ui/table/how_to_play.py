"""The rules on one page."""

from collections.abc import Callable

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.ui.kit import art, paint
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.card_art import CARD, PORTRAIT, paint_card_back, paint_card_face
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Draw, Drawing


def _paint_called_card(painter: QPainter, rect: QRectF) -> None:
    with paint.fitted(painter, rect, CARD):
        paint_card_face(painter, CARD, 12)
        art.paint_chip(painter, paint.inset(PORTRAIT, -6), "red")


_STEPS: list[tuple[str, Draw, str]] = [
    (
        "1. Call a card",
        _paint_called_card,
        "Every card has a twin in a secret hand. On your turn, call a number that you do not hold.",
    ),
    (
        "2. Wink",
        lambda painter, rect: art.paint_mask(painter, rect, "blue", winking=True),
        "Do you hold it? You are the caller’s accomplice. Wink at them when nobody else is looking.",
    ),
    (
        "3. Name them",
        lambda painter, rect: paint_card_face(painter, rect, 12),
        "Next turn, name who winked: a point each. With the wink bonus, a wink on camera earns one more.",
    ),
    (
        "4. Catch the others",
        lambda painter, rect: art.paint_eye(painter, rect, c.IVORY, c.PANEL),
        "Saw a wink? Buzz, and say who has which card: two points. Each try costs one, and you have four.",
    ),
    (
        "5. Dispute",
        lambda painter, rect: art.paint_mask(painter, rect, None),
        "Caught, but you never winked? The table watches the replay, and the camera rules. Lose: a point off.",
    ),
    (
        "6. Win",
        paint_card_back,
        "The game ends when a hand is empty. The most points win.",
    ),
]
_KEYS = "Keys: your letter is your buzzer. Type a number and Enter for a card. Every other key is shown on its button."


def how_to_play(on_back: Callable[[], object]) -> QWidget:
    steps = grid()
    for index, (title, draw, words) in enumerate(_STEPS):
        heading = row(fix_size(Drawing(draw), 76, 84), (Label(title, "heading", c.GOLD), 1))
        steps.addWidget(
            Panel(column(heading, Label(words, "large", wrap=True), STRETCH, spacing=6, margin=14)), *divmod(index, 3)
        )
        steps.setColumnStretch(index % 3, 1)
    footer = row((Label(_KEYS, colour=c.MUTED), 1), Button("Back", on_back, "primary", key="Esc"))
    page = QWidget()
    page.setLayout(column(Label("How to play Wink", "title", centred=True), (steps, 1), footer, margin=(16, 12)))
    return page
