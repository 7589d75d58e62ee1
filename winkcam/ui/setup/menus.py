"""A button that opens a menu, which is put together each time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtWidgets import QMenu

from winkcam.game.wording import signal_words
from winkcam.ui.kit.button import Button, Kind


class Entry(NamedTuple):
    """`does` is an action or a submenu. With None the entry is only a note."""

    text: str
    does: "Callable[[], object] | Sequence[Entry] | None"
    checked: bool = False


class MenuButton(Button):
    def __init__(self, text: str, entries: Callable[[], Sequence[Entry]], kind: Kind = "secondary") -> None:
        super().__init__(text, self._open, kind, size="small")
        self._entries = entries

    def _open(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        _fill(menu, self._entries())
        menu.popup(self.mapToGlobal(QPoint(0, self.height())))


def signal_name(kind: str) -> str:
    return signal_words(kind).noun.capitalize()


def _fill(menu: QMenu, entries: Sequence[Entry]) -> None:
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
