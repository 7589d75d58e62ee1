"""Dealt hands on the table's screen, for players without a phone, while the others look away."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.game import CardState
from winkcam.game.wording import NameOf
from winkcam.play import commands as do
from winkcam.play.views import PlayerView, TableView
from winkcam.ui.kit import paint
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.card_art import CARD, paint_card_face
from winkcam.ui.table import pages
from winkcam.ui.table.display import Aside, Prompt

if TYPE_CHECKING:
    from winkcam.ui.table.screen import TableScreen

_CARDS_IN_A_ROW = 9  # the largest hand of the box's deck
_DEAD_OPACITY = 0.25  # of a card whose twin is face down


def without_phones(view: TableView) -> list[str]:
    """Return the players who need this screen to see their dealt hand."""
    return [colour for colour in view.game.position.playing if view.has_hands and colour not in view.remote]


def ask_whose_hand(screen: "TableScreen") -> None:
    def show(colour: str) -> None:
        def page() -> QWidget:
            return _hand_page(screen.controller.player_view(colour), screen.name_of, screen.close_aside)

        screen.show_aside(Aside(Prompt("Everyone else, look away!", colour), page))

    prompt = Prompt("Everyone else, look away! Whose hand?")
    screen.show_aside(Aside(prompt, players=without_phones(screen.view), on_player=show))


def call_in_private(screen: "TableScreen") -> None:
    """Offer only the cards that may be called. Refusing any other in public would show that the caller holds it."""
    view = screen.controller.player_view(screen.view.game.position.turn)
    cards = [command.card for command in view.offered(do.CallCard)]

    def call(card: int) -> None:
        if card in cards:
            screen.send(do.CallCard(card), sender=view.me)

    screen.show_aside(
        Aside(
            Prompt("Everyone else, look away! Call a bright card.", view.me),
            lit=cards,
            on_card=call,
            on_done=partial(screen.send, do.PassTurn(), sender=view.me) if view.allows(do.PassTurn()) else None,
            done_text="Pass",
            hint=_sought(view, screen.name_of),
            ends_with_turn=True,
        )
    )


def _sought(view: PlayerView, name_of: NameOf) -> str:
    seekers = [player for player in view.players if player.chip in (view.hand or ())]
    return " ".join(f"{name_of(each.colour)} seeks your {each.chip}." for each in seekers) or "Nobody seeks your cards."


def _hand_page(view: PlayerView, name_of: NameOf, hide: Callable[[], object]) -> QWidget:
    hand = view.hand or ()
    columns = max(min(len(hand), _CARDS_IN_A_ROW), round(len(hand) ** 0.5 * 2), 1)
    rows = max(-(-len(hand) // columns), 1)
    cell = CARD.adjusted(0, 0, 10, 10).size()

    def draw(painter: QPainter, rect: QRectF) -> None:
        with paint.fitted(painter, rect, QRectF(0, 0, columns * cell.width(), rows * cell.height())):
            for index, card in enumerate(hand):
                corner = QPointF(index % columns * cell.width() + 5, index // columns * cell.height() + 5)
                is_live = view.crowd[card - 1] is CardState.ACTIVE
                painter.setOpacity(1 if is_live else _DEAD_OPACITY)
                paint_card_face(painter, QRectF(corner, CARD.size()), card)

    back = Button("Hide", hide, "primary", size="large", key="Esc")
    return pages.page(f"{name_of(view.me)}’s hand", draw, [pages.line(_sought(view, name_of))], [back])
