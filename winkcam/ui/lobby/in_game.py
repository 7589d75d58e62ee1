"""The phones during a game: a bar over the table when one needs the table's help, and the lobby behind the menu."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QRectF, QTimer, pyqtSignal
from PyQt6.QtGui import QHideEvent, QPainter
from PyQt6.QtWidgets import QStackedWidget, QWidget

from winkcam.phone.lobby import Guest
from winkcam.phone.server import PhoneServer
from winkcam.play.controller import Controller
from winkcam.play.flow import Phase
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.boxes import STRETCH, Panel, clear, column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.card_art import CARD, paint_card_face
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label, short_name
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.kit.theme import px
from winkcam.ui.lobby.view import LobbyView, answer_buttons
from winkcam.ui.setup.widgets import MenuEntry

_TICK_MS = 200
_HAND_SHOWN_MS = 8000
"""Enough to read nine cards. It then hides itself, in case its owner has turned away."""
_CARD_GAP = 10


class PhonesScreen(KeyedScreen):
    """Where a new phone scans, and where a player without one looks at their hand while the others look away."""

    closed = pyqtSignal(arguments=[])

    def __init__(self, server: PhoneServer, controller: Controller) -> None:
        super().__init__()
        self._lobby, self._controller = server.lobby, controller
        self.view, self._hand = LobbyView(server, self._entries), column()
        self._shown = QStackedWidget()
        self._shown.addWidget(self.view)
        self._shown.addWidget(Panel(column(self._hand, margin=30)))
        lead = Label("A new phone scans the code and taps its player’s name.", colour=colours.MUTED)
        back = Button("Back to the game", self.closed.emit, "primary", key="Esc")
        title = row(Label("Phones", "title", colours.GOLD), (lead, 1), back, spacing=24)
        self.setLayout(column(title, (self._shown, 1), margin=(24, 16)))
        self._hider, ticker = QTimer(self), QTimer(self)
        self._hider.timeout.connect(self.closed)
        ticker.timeout.connect(self.view.refresh)
        ticker.start(_TICK_MS)
        self.view.refresh()

    def offer_hand(self, guest: Guest) -> None:
        name = short_name(guest.name)
        show = Button("They are not looking: show it", partial(self._show_hand, guest), size="large", key="Enter")
        warning = Label(f"Everyone but {name}: look away!", "hero", colours.GOLD, centred=True)
        self._fill(warning, show)

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._hider.stop()
        clear(self._hand)
        self._shown.setCurrentWidget(self.view)

    def _show_hand(self, guest: Guest) -> None:
        view = self._controller.player_view(guest.colour)
        sought = Label(". ".join(each.text for each in view.sought), "large", centred=True)
        cards = Drawing(partial(_paint_cards, view.hand or ()))
        self._fill(cards, Button("Hide it", self.closed.emit, size="large", key="Enter"), sought)
        self._hider.start(_HAND_SHOWN_MS)

    def _fill(self, main: QWidget, button: Button, *between: QWidget) -> None:
        clear(self._hand)
        self._hand.addLayout(column((main, 1), *between, row(STRETCH, button, STRETCH)))
        self._shown.setCurrentIndex(1)

    def _entries(self, guest: Guest) -> list[MenuEntry]:
        lobby = self._lobby
        if guest.colour not in self._controller.names:
            return [MenuEntry("Waits for the next game", None), MenuEntry("Remove", partial(lobby.remove, [guest.id]))]
        if guest.has_phone:
            return [
                MenuEntry("Play from the laptop, and shut the phone out", partial(lobby.play_from_laptop, guest.id))
            ]
        if self._controller.table_view().has_hands:
            return [MenuEntry("Look at the hand…", partial(self.offer_hand, guest))]
        return [MenuEntry("To use a phone, scan the code with it", None)]


class PhoneBar(Panel):
    """It lies over the foot of `table`. What it says depends on the phones alone, never on a hand or a signal."""

    def __init__(
        self, table: QWidget, server: PhoneServer, controller: Controller, open_phones: Callable[[Guest | None], object]
    ) -> None:
        self._row = row(spacing=8, margin=(14, 5))
        super().__init__(self._row, colours.GOLD)
        self._table, self._lobby, self._controller, self._open_phones = table, server.lobby, controller, open_phones
        self._shown: object = None
        self.setParent(table)
        self.hide()
        timer = QTimer(self)
        timer.timeout.connect(self.refresh)
        timer.start(_TICK_MS)

    def refresh(self) -> None:
        lobby, view = self._lobby, self._controller.table_view()
        players = [guest for guest in lobby.guests if guest.colour in self._controller.names]
        asked = next(filter(lobby.is_asked_for, lobby.guests), None)
        # Only those whom the game waits for: a phone asleep in a pocket is no reason to cover the table.
        awaited = [each for each in players if view.phase is Phase.DEAL or each.colour == view.actor]
        awaited = awaited if view.phase in (Phase.DEAL, Phase.TURN) else []
        away = next((each for each in awaited if each.has_phone and not lobby.is_here(each)), None)
        handless = [each for each in awaited if view.has_hands and not each.has_phone]
        if (asked, away, handless) != self._shown:
            self._shown = (asked, away, handless)
            self._say(asked, away, handless)
        self.setVisible(bool(asked or away or handless))
        self.resize(self.sizeHint().boundedTo(self._table.size()))
        self.move((self._table.width() - self.width()) // 2, self._table.height() - self.height() - px(12))
        self.raise_()

    def _say(self, asked: Guest | None, away: Guest | None, handless: list[Guest]) -> None:
        if asked:
            text, buttons = f"Give {short_name(asked.name)}’s seat to a new phone?", answer_buttons(self._lobby, asked)
        elif away:
            text = f"{short_name(away.name)}’s phone is away."
            buttons = [Button("Phones…", partial(self._open_phones, None), size="small")]
        else:
            text = "No phone? Look at your hand:"
            buttons = [
                Button(short_name(each.name), partial(self._open_phones, each), size="small", chip=each.colour)
                for each in handless
            ]
        clear(self._row)
        for widget in (Label(text), *buttons):
            self._row.addWidget(widget)
            widget.show()


def _paint_cards(cards: tuple[int, ...], painter: QPainter, rect: QRectF) -> None:
    stride = CARD.width() + _CARD_GAP
    with paint.fitted(painter, rect, QRectF(0, -CARD.height() / 2, stride * len(cards) or stride, 2 * CARD.height())):
        for position, card in enumerate(cards):
            paint_card_face(painter, CARD.translated(position * stride + _CARD_GAP / 2, 0), card)
