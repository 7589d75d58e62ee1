"""The lobby as the first step of set-up."""

from collections.abc import Sequence
from functools import partial

from winkcam.phone.lobby import Guest
from winkcam.phone.seating import PhoneSeating
from winkcam.phone.server import PhoneServer
from winkcam.setup.roster import Participant
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label
from winkcam.ui.lobby.view import LobbyView
from winkcam.ui.setup.widgets import MenuEntry, SetupPage, TextField
from winkcam.vision.reading import Reading


class LobbyPage(SetupPage):
    tab = "Phones"
    leads_to_finish = True

    def __init__(self, setup: TableSetup, server: PhoneServer) -> None:
        super().__init__(setup)
        self.server, self.seating = server, PhoneSeating(server.lobby, setup.roster)
        self.name = TextField("No phone? Type the name here", self._add_without_phone)
        self.view = LobbyView(server, self._entries, self.name)
        self._hands = {
            deals: Button(text, partial(self._set_dealing, deals), size="small", checkable=True)
            for deals, text in ((True, "Hands on the phones"), (False, "We have real cards"))
        }
        title = row((Label("Scan to join", "title", colours.GOLD), 1), *self._hands.values(), spacing=6)
        self.setLayout(column(title, (self.view, 1), spacing=6))

    def follow(self) -> None:
        self.seating.sync(self.setup.profiles)

    def tick(self, fresh: Sequence[Reading]) -> None:
        self.setup.seats_were_seen |= not self.roster.in_view
        for deals, button in self._hands.items():
            button.setChecked(deals == self.setup.deals)
        self.name.setEnabled(not self.roster.is_full)
        self.view.refresh()

    def _set_dealing(self, deals: bool) -> None:
        self.setup.deals = deals
        self.changed.emit()

    def _add_without_phone(self) -> None:
        if self.name.text().strip() and not self.roster.is_full:
            self.roster.rename(self.roster.add(), self.name.text(), self.setup.profiles)
        self.name.clear()
        self.name.leave()
        self.changed.emit()

    def _entries(self, guest: Guest) -> list[MenuEntry]:
        lobby, players, player = self.server.lobby, self.roster.players, self.seating.player_of(guest)
        if player is None or player not in players:
            return []
        position = players.index(player)
        return [
            MenuEntry("Move earlier", partial(self._move, player, -1) if position else None),
            MenuEntry("Move later", partial(self._move, player, 1) if position < len(players) - 1 else None),
            MenuEntry("Play from the laptop", partial(lobby.play_from_laptop, guest.id) if guest.has_phone else None),
            MenuEntry("Remove", partial(lobby.remove, [guest.id])),
        ]

    def _move(self, player: Participant, step: int) -> None:
        if player in self.roster.players:  # They may have left while the menu was open.
            self.roster.move(player, self.roster.players.index(player) + step)
