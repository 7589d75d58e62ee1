"""Step 2: who sits where."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from PyQt6.QtCore import QPoint, QRectF
from PyQt6.QtGui import QImage, QPaintEvent
from PyQt6.QtWidgets import QWidget

from winkcam.setup.roster import Participant
from winkcam.setup.table_setup import MatchPolicy, TableSetup
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.boxes import STRETCH, Panel, clear, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import paint_image, to_qimage
from winkcam.ui.kit.theme import px
from winkcam.ui.setup.seat_card import SeatCard
from winkcam.ui.setup.widgets import MenuEntry, SetupPage, heading, open_menu, place_tiles, refresh_faces
from winkcam.vision.reading import FaceId, Reading
from winkcam.vision.seating import FacePosition

_MOST_SHOWN = 4
_ROWS, _LEAST_COLUMNS = 2, 3
_FOR_A_GAME = "Names are optional. Turns go in this order: drag a card to change it."
_FOR_PROFILES = "Type the name that each profile is to be saved under."
_RECORDED = "Faces are recorded during the game, for disputes and the replay. The recording stays on this computer."
_SHARED = "Faces are recorded on this computer, for disputes and the replay. Players can save the highlights."
_NOT_RECORDED = "Faces are kept in memory during the game, for disputes. No picture is saved, or leaves this computer."
_PROFILES_ONLY = "No picture is saved, or leaves this computer. A profile holds only a name and a few numbers."


class FaceButton(Button):
    def __init__(self, image: QImage, on_click: Callable[[], object]) -> None:
        super().__init__("", on_click, size="large")
        self._image = image
        self.setAccessibleName("Seat this face")
        fix_size(self, 64)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        with paint.painting(self) as painter:
            paint_image(painter, paint.inset(QRectF(self.rect()), px(5)), self._image, px(13))


class SpareFaces(QWidget):
    def __init__(self, setup: TableSetup, seat: Callable[[FacePosition], None]) -> None:
        super().__init__()
        self._setup, self._seat = setup, seat
        self._shown: list[FaceId] = []
        self._row = row(spacing=2)
        lead = Label("Or tap a face that should play:", "small", colours.MUTED, centred=True)
        self.setLayout(column(lead, row(STRETCH, self._row, STRETCH, spacing=0), spacing=4))

    def refresh(self) -> None:
        nearest = sorted(self._setup.spare_faces, key=lambda face: -face.size)[:_MOST_SHOWN]
        keys = sorted(face.face_id for face in nearest)
        self.setVisible(bool(keys))
        if keys != self._shown:
            self._shown = keys
            clear(self._row)
            for face in sorted(nearest, key=lambda face: face.face_id):
                if (portrait := self._setup.recent.portrait([face])) is not None:
                    self._row.addWidget(FaceButton(to_qimage(portrait), partial(self._seat_face, face.face_id)))

    def _seat_face(self, key: FaceId) -> None:
        for face in self._setup.spare_faces:
            if face.face_id == key:
                self._seat(face)


class SeatsPage(SetupPage):
    tab = "Seats"
    matching = MatchPolicy.ADMIT

    def __init__(self, setup: TableSetup, *, record: bool, calibrate_only: bool) -> None:
        super().__init__(setup)
        self.cards: dict[Participant, SeatCard] = {}
        self.leads_to_finish = not calibrate_only
        self._purpose = _FOR_PROFILES if calibrate_only else _FOR_A_GAME
        privacy = _PROFILES_ONLY if calibrate_only else _RECORDED if record else _NOT_RECORDED
        self._privacy, self._lead = Label(privacy, colour=colours.MUTED), Label("", colour=colours.MUTED)
        self._grid = grid(10)
        self.spares = SpareFaces(setup, self._seat)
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
        if self.setup.has_lobby and self._privacy.text() == _RECORDED:
            self._privacy.setText(_SHARED)
        self._add_button.setText("Add a player out of view" if has_camera else "Add a player")
        if self.setup.has_lobby and self.setup.spare_faces:
            self._lead.setText("Tap each face that the cameras have found, and say whose it is.")
        elif has_camera and not self.roster.in_view:
            self._lead.setText("Looking for faces. Sit down, and look toward the camera.")
        elif len(self.setup.statuses) > 1:
            self._lead.setText("Drag cards into order. If someone is here twice, join them under “Change…”.")
        else:
            self._lead.setText(self._purpose)

    def _arrange(self) -> None:
        players = self.roster.players
        has_vacancy = not self.roster.is_full or (self.setup.has_lobby and bool(self.setup.spare_faces))
        if list(self.cards) == players and has_vacancy != self._vacancy.isHidden():
            return
        for player in self.cards.keys() - set(players):
            self.cards[player].hide()
            self.cards[player].deleteLater()
        self.cards = {player: self.cards.get(player) or self._new_card(player) for player in players}
        tiles = [*self.cards.values(), *([self._vacancy] if has_vacancy else [])]
        place_tiles(self._grid, tiles, max(math.ceil(len(tiles) / _ROWS), _LEAST_COLUMNS), _ROWS)
        self._vacancy.setVisible(has_vacancy)
        stops = [stop for card in self.cards.values() for stop in (card.name, card.colours, card.saved, card.more)]
        for stop, following in pairwise([*stops, self._add_button]):
            QWidget.setTabOrder(stop, following)

    def _new_card(self, player: Participant) -> SeatCard:
        card = SeatCard(self.setup, player)
        card.edited.connect(self.changed)
        card.named.connect(partial(self._name_next, player))
        card.dragged.connect(partial(self._drag, player))
        return card

    def _seat(self, face: FacePosition) -> None:
        """Those who came by the lobby have names but no faces, and which is whose is not for guessing."""
        roster = self.roster
        faceless = [each for each in roster.players if all(place.camera != face.camera for place in each.places)]
        if self.setup.has_lobby and faceless:
            entries = [MenuEntry(roster.label(each), partial(self._give, each, face)) for each in faceless]
            new = MenuEntry("A new player", None if roster.is_full else partial(self._add, face))
            open_menu(self.spares, [*entries, new])
        else:
            self._add(face)

    def _give(self, player: Participant, face: FacePosition) -> None:
        player.take_places([face])
        self.setup.spare_faces = [spare for spare in self.setup.spare_faces if spare.face_id != face.face_id]
        self.changed.emit()

    def _add(self, face: FacePosition | None) -> None:
        if not self.roster.is_full:
            self.roster.add([face] if face else [])
            self.setup.spare_faces = [spare for spare in self.setup.spare_faces if spare is not face]
            self.changed.emit()

    def _name_next(self, player: Participant) -> None:
        players = list(self.cards)
        if later := players[players.index(player) + 1 :]:
            self.cards[later[0]].name.setFocus()
            self.cards[later[0]].name.selectAll()
        else:
            self.cards[player].name.leave()

    def _drag(self, player: Participant, at: QPoint) -> None:
        """The others make way as a card is dragged over them."""
        for position, card in enumerate(self.cards.values()):
            if card.player is not player and card.rect().contains(card.mapFromGlobal(at)):
                self.roster.move(player, position)
                self.changed.emit()
                self._grid.activate()
                return
