"""Step 2: who sits where."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PyQt6.QtCore import QPoint
from PyQt6.QtWidgets import QWidget

from winkcam.game import MAX_PLAYERS
from winkcam.setup.roster import Guest
from winkcam.setup.table_setup import Matching, TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Panel, column, grid
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label
from winkcam.ui.setup.page import Page, heading, refresh_faces
from winkcam.ui.setup.seat_card import SeatCard
from winkcam.ui.setup.spare_faces import SpareFaces
from winkcam.ui.setup.tiles import place_tiles
from winkcam.vision.reading import Reading
from winkcam.vision.seating import FacePosition

_ROWS, _LEAST_COLUMNS = 2, 3
_FOR_A_GAME = "Names are optional. Turns go in this order: drag a card to change it."
_FOR_PROFILES = "Type the name that each profile is to be saved under."
_RECORDED = "Faces are recorded during the game, for disputes and the replay. The recording stays on this computer."
_NOT_RECORDED = "Faces are kept in memory during the game, for disputes. No picture is saved, or leaves this computer."
_PROFILES_ONLY = "No picture is saved, or leaves this computer. A profile holds only a name and a few numbers."


class SeatsPage(Page):
    tab = "Seats"
    matching = Matching.ADMIT

    def __init__(self, setup: TableSetup, *, record: bool, calibrate_only: bool) -> None:
        super().__init__(setup)
        self.cards: dict[Guest, SeatCard] = {}
        self.leads_to_finish = not calibrate_only
        self._purpose = _FOR_PROFILES if calibrate_only else _FOR_A_GAME
        privacy = _PROFILES_ONLY if calibrate_only else _RECORDED if record else _NOT_RECORDED
        self._privacy, self._lead = Label(privacy, colour=colours.MUTED), Label("", colour=colours.MUTED)
        self._grid = grid(10)
        self.spares = SpareFaces(setup, self._add)
        self._add_button = Button("", partial(self._add, None), size="small")
        self._vacancy = Panel(column(STRETCH, self._add_button, self.spares, STRETCH, margin=14), colours.RAISED)
        place_tiles(self._grid, [self._vacancy], _LEAST_COLUMNS, _ROWS)
        self.setLayout(column(heading("Who sits where?", self._lead), (self._grid, 1), self._privacy, spacing=6))

    def enter(self) -> None:
        self.setup.open_seating()

    def leave(self) -> None:
        for card in list(self.cards.values()):
            card.commit_name()

    def tick(self, fresh: Sequence[Reading]) -> None:
        self._arrange()
        for card in self.cards.values():
            card.refresh()
        self.spares.refresh()
        refresh_faces(self)
        has_camera = bool(self.setup.statuses)
        self._privacy.setVisible(has_camera)
        self._add_button.setText("Add a player out of view" if has_camera else "Add a player")
        if has_camera and not self.roster.in_view:
            self._lead.setText("Looking for faces. Sit down, and look toward the camera.")
        elif len(self.setup.statuses) > 1:
            self._lead.setText("Drag cards into order. If someone is here twice, join them under “Change…”.")
        else:
            self._lead.setText(self._purpose)

    def _arrange(self) -> None:
        guests = self.roster.guests
        if list(self.cards) == guests:
            return
        for guest in self.cards.keys() - set(guests):
            self.cards[guest].hide()
            self.cards[guest].deleteLater()
        self.cards = {guest: self.cards.get(guest) or self._new_card(guest) for guest in guests}
        tiles = [*self.cards.values(), self._vacancy][:MAX_PLAYERS]
        place_tiles(self._grid, tiles, max(math.ceil(len(tiles) / _ROWS), _LEAST_COLUMNS), _ROWS)
        self._vacancy.setVisible(not self.roster.is_full)
        stops = [stop for card in self.cards.values() for stop in (card.name, card.colours, card.saved, card.more)]
        for stop, following in pairwise([*stops, self._add_button]):
            QWidget.setTabOrder(stop, following)

    def _new_card(self, guest: Guest) -> SeatCard:
        card = SeatCard(self.setup, guest)
        card.edited.connect(self.changed)
        card.named.connect(partial(self._name_next, guest))
        card.dragged.connect(partial(self._drag, guest))
        return card

    def _add(self, face: FacePosition | None) -> None:
        if not self.roster.is_full:
            self.roster.add([face] if face else [])
            self.setup.spare_faces = [spare for spare in self.setup.spare_faces if spare is not face]
            self.changed.emit()

    def _name_next(self, guest: Guest) -> None:
        guests = list(self.cards)
        if later := guests[guests.index(guest) + 1 :]:
            self.cards[later[0]].name.setFocus()
            self.cards[later[0]].name.selectAll()
        else:
            self.cards[guest].name.leave()

    def _drag(self, guest: Guest, at: QPoint) -> None:
        """The others make way as a card is dragged over them."""
        for position, card in enumerate(self.cards.values()):
            if card.guest is not guest and card.rect().contains(card.mapFromGlobal(at)):
                self.roster.move(guest, position)
                self.changed.emit()
                self._grid.activate()
                return
