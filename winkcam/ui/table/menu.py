"""The menu's pages. They are the table's own business: phones play on while one is open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.game.wording import NameOf
from winkcam.play.views import PlayerView, TableView
from winkcam.ui.kit import art, paint
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.card_art import CARD, paint_card_face
from winkcam.ui.kit.crowd import Tabletop
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.table import pages
from winkcam.ui.table.sound import SoundMode

_TURN_TIMERS_S = (None, 60, 30, 15)
_CARDS_IN_A_ROW = 9  # the largest hand of the box's deck


@dataclass(slots=True)
class TablePreferences:
    """They last from game to game."""

    sound: SoundMode = SoundMode.VOICE
    turn_timer_s: int | None = None

    def next_sound(self) -> None:
        modes = list(SoundMode)
        self.sound = modes[(modes.index(self.sound) + 1) % len(modes)]

    def next_turn_timer(self) -> None:
        self.turn_timer_s = _TURN_TIMERS_S[(_TURN_TIMERS_S.index(self.turn_timer_s) + 1) % len(_TURN_TIMERS_S)]


def menu_page(people: Sequence[Button], game: Sequence[Button], back: Button) -> QWidget:
    halves = [
        (column(Label(title, "heading", c.GOLD, centred=True), *buttons, STRETCH, spacing=8), 1)
        for title, buttons in (("People", people), ("The game", game))
    ]
    return Tabletop(column((row(*halves, spacing=24), 1), row(STRETCH, back, STRETCH), spacing=8, margin=(32, 20)))


def question_page(title: str, lines: Sequence[str], buttons: Sequence[Button]) -> QWidget:
    first, *rest = lines
    return pages.page(title, pages.paint_emblem, [pages.line(first), *(pages.line(x, c.MUTED) for x in rest)], buttons)


def cameras_page(view: TableView, name_of: NameOf, back: Button) -> QWidget:
    """In words only: a live picture would show every wink."""
    players = grid(spacing=10)
    players.setColumnStretch(1, 1)
    players.setColumnStretch(2, 2)
    for number, colour in enumerate(view.game.position.playing):
        chip = fix_size(Drawing(partial(_paint_chip, colour)), 32, 32)
        words, tint = _camera_state(view, colour)
        for place, cell in enumerate((chip, Label(name_of(colour), "large"), Label(words, "large", tint))):
            players.addWidget(cell, number, place)
    note = pages.line("No picture is shown, since it would give winks away.", c.MUTED)
    heading = Label("The cameras", "title", c.GOLD, centred=True)
    choices = row(STRETCH, back, STRETCH)
    return Tabletop(column(heading, STRETCH, players, STRETCH, note, choices, spacing=6, margin=(48, 20)))


def _camera_state(view: TableView, colour: str) -> tuple[str, str]:
    if colour not in view.filmed:
        return "No camera", c.MUTED
    if colour not in view.in_picture:
        return "Not in the picture: sit as before", c.BAD
    return ("In the picture, but the eyes were not clear", c.WARN) if colour in view.unseen else ("In view", c.GOOD)


def _paint_chip(colour: str, painter: QPainter, rect: QRectF) -> None:
    art.paint_chip(painter, rect, colour)


def hand_page(view: PlayerView, name_of: NameOf, hide: Callable[[], object]) -> QWidget:
    """For a player without a phone, while the others look away."""
    hand = view.hand or ()
    columns = max(min(len(hand), _CARDS_IN_A_ROW), round(len(hand) ** 0.5 * 2))
    rows = -(-len(hand) // max(columns, 1))
    cell = CARD.adjusted(0, 0, 10, 10).size()

    def draw(painter: QPainter, rect: QRectF) -> None:
        with paint.fitted(painter, rect, QRectF(0, 0, max(columns, 1) * cell.width(), max(rows, 1) * cell.height())):
            for index, card in enumerate(hand):
                corner = QPointF(index % columns * cell.width() + 5, index // columns * cell.height() + 5)
                paint_card_face(painter, QRectF(corner, CARD.size()), card)

    sought = " ".join(f"{each.text}." for each in view.sought) or "Nobody seeks a card of yours."
    back = Button("Hide", hide, "primary", size="large", key="Esc")
    return pages.page(f"{name_of(view.me)}’s hand", draw, [pages.line(sought)], [back])
