"""The phones during a game: a bar under the table when one needs the table's help, and the lobby behind the menu."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QTimer, pyqtSignal

from winkcam.game.wording import short_name
from winkcam.phone.lobby import Guest
from winkcam.phone.server import PhoneServer
from winkcam.play.controller import Controller
from winkcam.play.flow import Phase
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Panel, clear, column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.lobby.view import LobbyView, answer_buttons
from winkcam.ui.setup.widgets import MenuEntry
from winkcam.ui.table.screen import TableScreen

_TICK_MS = 200


class PhonesScreen(KeyedScreen):
    """Where a new phone scans. The others can play on meanwhile, so it gives way when the game needs the screen."""

    closed = pyqtSignal(arguments=[])

    def __init__(self, server: PhoneServer, controller: Controller) -> None:
        super().__init__()
        self._lobby, self._controller, self._phase = server.lobby, controller, controller.table_view().phase
        self.view = LobbyView(server, self._entries)
        lead = Label("A new phone scans the code, and taps its player’s name.", colour=colours.MUTED)
        back = Button("Back", self.closed.emit, "primary", key="Esc")
        title = row(Label("Phones", "title", colours.GOLD), (lead, 1), back, spacing=24)
        self.setLayout(column(title, (self.view, 1), margin=(24, 16)))
        timer = QTimer(self)
        timer.timeout.connect(self._tick)
        timer.start(_TICK_MS)
        self.view.refresh()

    def _tick(self) -> None:
        self.view.refresh()
        if self.isVisible() and self._controller.table_view().phase not in (self._phase, Phase.TURN):
            self.closed.emit()

    def _entries(self, guest: Guest) -> list[MenuEntry]:
        lobby = self._lobby
        if guest.colour not in self._controller.names:
            return [MenuEntry("Waits for the next game", None), MenuEntry("Remove", partial(lobby.remove, [guest.id]))]
        if guest.has_phone:
            return [MenuEntry("Shut this phone out: play from the laptop", partial(lobby.play_from_laptop, guest.id))]
        return [MenuEntry("To play by phone, scan the code", None)]


class PhoneBar(Panel):
    """It adds itself to the table's footer. It depends on the phones alone, never on a hand or a signal."""

    def __init__(
        self, table: TableScreen, server: PhoneServer, controller: Controller, open_phones: Callable[[], object]
    ) -> None:
        line = row(spacing=8, margin=(14, 4))
        super().__init__(row(STRETCH, line, STRETCH), colours.GOLD)
        self._row, self._lobby, self._controller, self._open_phones = line, server.lobby, controller, open_phones
        self._shown: object = None
        table.footer.add_banner(self)
        self.hide()
        timer = QTimer(self)
        timer.timeout.connect(self.refresh)
        timer.start(_TICK_MS)

    def refresh(self) -> None:
        lobby, view = self._lobby, self._controller.table_view()
        asked = next(filter(lobby.is_asked_for, lobby.guests), None)
        # Only one whom the game waits for: a phone asleep in a pocket is no news.
        awaited = (guest for guest in lobby.guests if view.phase is Phase.TURN and guest.colour == view.actor)
        away = next((guest for guest in awaited if guest.has_phone and not lobby.is_here(guest)), None)
        if (asked, away) != self._shown:
            self._shown = (asked, away)
            if asked:
                self._say(f"Give {short_name(asked.name)}’s seat to a new phone?", answer_buttons(lobby, asked))
            elif away:
                self._say(
                    f"{short_name(away.name)}’s phone is away.", [Button("Code…", self._open_phones, size="small")]
                )
        self.setVisible(bool(asked or away))

    def _say(self, text: str, buttons: list[Button]) -> None:
        clear(self._row)
        for widget in (Label(text), *buttons):
            self._row.addWidget(widget)
            widget.show()
