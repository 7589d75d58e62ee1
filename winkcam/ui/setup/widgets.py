"""What the steps of set-up are built from: the page, a live face, a player's row, fields, menus and grids."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PyQt6.QtCore import QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QBoxLayout, QGridLayout, QLineEdit, QMenu, QSizePolicy, QWidget

from winkcam.game.wording import short_name, signal_words
from winkcam.setup.roster import Participant
from winkcam.setup.table_setup import MatchPolicy, TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, row
from winkcam.ui.kit.button import Button, Kind
from winkcam.ui.kit.keys import KeyedScreen, key_name
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import FaceView
from winkcam.vision.reading import Reading

_MOST_IN_A_COLUMN, _LEAST_IN_A_COLUMN = 4, 3


class TextField(QLineEdit):
    def __init__(self, placeholder: str, on_enter: Callable[[], object]) -> None:
        super().__init__()
        self._on_enter = on_enter
        self.setPlaceholderText(placeholder)

    def leave(self) -> None:
        """Give the keyboard back to the screen."""
        screen = self.parentWidget()
        while screen is not None and not isinstance(screen, KeyedScreen):
            screen = screen.parentWidget()
        if screen is not None:
            screen.setFocus()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event is None:
            return
        if key_name(event) == "Enter":
            self._on_enter()
        elif key_name(event) == "Esc":
            self.leave()
        else:
            super().keyPressEvent(event)
        event.accept()


class MenuEntry(NamedTuple):
    """`does` is an action or a submenu. With None the entry is only a note."""

    text: str
    does: "Callable[[], object] | Sequence[MenuEntry] | None"
    checked: bool = False


class MenuButton(Button):
    def __init__(self, text: str, entries: Callable[[], Sequence[MenuEntry]], kind: Kind = "secondary") -> None:
        super().__init__(text, self._open, kind, size="small")
        self._entries = entries

    def _open(self) -> None:
        open_menu(self, self._entries())


def open_menu(under: QWidget, entries: Sequence[MenuEntry]) -> None:
    menu = QMenu(under)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _fill(menu, entries)
    menu.popup(under.mapToGlobal(QPoint(0, under.height())))


def signal_name(kind: str) -> str:
    return signal_words(kind).noun.capitalize()


def _fill(menu: QMenu, entries: Sequence[MenuEntry]) -> None:
    for text, does, checked in entries:
        text = text.replace("&", "&&")  # a single one would become a shortcut
        if isinstance(does, Sequence):
            if does and (submenu := menu.addMenu(text)):
                _fill(submenu, does)
        elif action := menu.addAction(text):
            action.setCheckable(checked)
            action.setChecked(checked)
            action.setEnabled(does is not None)
            if does:
                action.triggered.connect(lambda _checked, does=does: does())


def place_tiles(grid: QGridLayout, tiles: Sequence[QWidget], columns: int, least_rows: int = 0) -> None:
    """In reading order, in place of whatever the grid held."""
    while grid.takeAt(0):
        pass
    for position, tile in enumerate(tiles):
        tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        grid.addWidget(tile, *divmod(position, columns))
    rows = max(math.ceil(len(tiles) / columns), least_rows)
    for line in range(max(rows, grid.rowCount())):
        grid.setRowStretch(line, int(line < rows))
    for place in range(max(columns, grid.columnCount())):
        grid.setColumnStretch(place, int(place < columns))


def list_tiles(grid: QGridLayout, tiles: Sequence[QWidget]) -> None:
    """Wide tiles, one a player: in one column for a small table, and two for a large one."""
    place_tiles(grid, tiles, 1 if len(tiles) <= _MOST_IN_A_COLUMN else 2, _LEAST_IN_A_COLUMN)


class SetupPage(QWidget):
    """Between `enter` and `leave`, `tick` is called many times a second."""

    changed = pyqtSignal(arguments=[])
    """Where one can go from here may have changed."""
    tab = ""
    matching = MatchPolicy.NONE
    needs_faces = False
    leads_to_finish = False
    """Whether most tables start their game from here."""

    def __init__(self, setup: TableSetup) -> None:
        super().__init__()
        self.setup, self.roster = setup, setup.roster

    @property
    def is_busy(self) -> bool:
        """Whether the page needs the whole screen, with no way to another step."""
        return False

    @property
    def has_main_button(self) -> bool:
        """If so, Enter is that button's."""
        return False

    def enter(self) -> None:
        pass

    def tick(self, fresh: Sequence[Reading]) -> None:
        pass

    def leave(self) -> None:
        pass

    def shutdown(self) -> None:
        pass

    def name_of(self, player: Participant) -> str:
        return short_name(self.roster.label(player))


class LiveFace(FaceView):
    """A player's face as it is now, or their mask while it is not seen."""

    def __init__(self, setup: TableSetup, player: Participant, caption: str = "") -> None:
        super().__init__(player.colour, caption)
        self._recent, self.player = setup.recent, player
        self._shown: object = None

    def refresh(self) -> None:
        portrait = self._recent.portrait(self.player.places)
        if portrait is not self._shown:
            self._shown = portrait
            self.set_image(portrait)


def refresh_faces(page: QWidget) -> None:
    for face in page.findChildren(LiveFace):
        if face.isVisible():
            face.refresh()


def heading(title: str, lead: Label | str) -> QBoxLayout:
    lead = Label(lead, colour=colours.MUTED) if isinstance(lead, str) else lead
    return row(Label(title, "title", colours.GOLD), (lead, 1), spacing=24)


class PlayerRow(Panel):
    """`is_roomy` is for lists with space for a larger face and a finding on two lines."""

    def __init__(self, setup: TableSetup, player: Participant, *extras: QWidget, is_roomy: bool) -> None:
        super().__init__()
        self.player, self.finding = player, Label("", wrap=is_roomy)
        name = Label(setup.roster.label(player), "large" if is_roomy else "body")
        side = 100 if is_roomy else 54
        words = column(STRETCH, name, self.finding, STRETCH, spacing=0)
        self.setLayout(
            row(fix_size(LiveFace(setup, player), side, side), (words, 1), *extras, spacing=10, margin=(8, 0))
        )

    def say(self, finding: str, colour: str) -> None:
        self.finding.setText(finding)
        self.finding.set_colour(colour)
