"""What the evening's pages are built from: fields, menus, switches, rows of choices and grids."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PyQt6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QKeyEvent, QPaintEvent
from PyQt6.QtWidgets import QGridLayout, QLineEdit, QMenu, QSizePolicy, QWidget

from winkcam.capture.frame import Image
from winkcam.evening import commands as do
from winkcam.evening.round import Choice, Tone
from winkcam.game.wording import signal_words
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.boxes import clear, row
from winkcam.ui.kit.button import Button, Kind
from winkcam.ui.kit.keys import KeyedScreen, key_name
from winkcam.ui.kit.picture import FaceView
from winkcam.ui.kit.theme import px

Send = Callable[[do.Command], object]
TONES: dict[Tone, str] = {"good": colours.GOOD, "warn": colours.WARN, "bad": colours.BAD, "plain": colours.MUTED}
_KINDS: dict[str, Kind] = {"primary": "primary", "plain": "secondary", "quiet": "quiet"}
_KEYS: dict[type, str] = {do.ToLobby: "Esc", do.Play: "P", do.Repeat: "R", do.PlayMinute: "G"}
_SWITCH_PX = 46


class Switch(Button):
    """A line of words behind a toggle."""

    def __init__(self, text: str, on_click: Callable[[], object], key: str = "") -> None:
        super().__init__(text, on_click, size="small", key=key, checkable=True)

    def nextCheckState(self) -> None:
        """The next view says how it stands."""

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + px(_SWITCH_PX + 16), px(38))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        is_on, track = self.isChecked(), QRectF(px(2), self.height() / 2 - px(13), px(_SWITCH_PX), px(26))
        knob = QPointF(track.right() - px(13) if is_on else track.left() + px(13), track.center().y())
        words = QRectF(self.rect()).adjusted(track.right() + px(10), 0, 0, 0)
        with paint.painting(self) as painter:
            ring = paint.pen("white" if self.hasFocus() else colours.LINE, px(1.5))
            paint.rounded(painter, track, px(13), colours.GOLD if is_on else colours.RAISED, ring)
            paint.rounded(painter, paint.square(knob, px(19)), px(10), colours.INK if is_on else colours.MUTED)
            ink = colours.GOLD if is_on else colours.TEXT
            paint.text(painter, words, self.text(), px(19), ink, align=paint.Align.AlignLeft, shrink_to=0.8)


class ChoiceRow(QWidget):
    """Buttons for a view's choices. They are made anew only when the choices change, so that no tap is lost."""

    def __init__(self, send: Send) -> None:
        super().__init__()
        self._send, self._row = send, row(spacing=10)
        self._shown: Sequence[Choice] = ()
        self.setLayout(self._row)

    def show_choices(self, choices: Sequence[Choice], chips: dict[int, str] | None = None) -> None:
        """`chips` are the guests' colours by id."""
        if choices != self._shown:
            self._shown = choices
            clear(self._row)
            for choice in choices:
                button = self._button(choice, chips or {})
                self._row.addWidget(button)
                button.show()

    def _button(self, choice: Choice, chips: dict[int, str]) -> Button:
        command, label, style = choice.command, choice.label, choice.style
        send = partial(self._send, command)
        if style in ("on", "off"):
            switch = Switch(label, send, "B" if isinstance(command, do.SetBonus) else "")
            switch.setChecked(style == "on")
            return switch
        if isinstance(command, do.Catch):
            return Button(label, send, chip=chips[command.guest], key=str(list(chips).index(command.guest) + 1))
        if style == "primary":
            return Button(label, send, "primary", size="large", key="Enter")
        return Button(label, send, _KINDS[style], key=_KEYS.get(type(command), ""))


class LiveFace(FaceView):
    """A face that is converted for the screen only when its picture is a new one."""

    _shown: object = None

    def show_face(self, picture: Image | None, colour: str | None, caption: str = "") -> None:
        if picture is not self._shown:
            self._shown = picture
            self.set_image(picture)
        if (colour, caption) != (self._colour, self._caption):
            self.set_colour(colour)
            self.set_caption(caption)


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
