"""A button's key is whatever it shows, so what the screen says and what the keyboard does cannot differ."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QWidget

from winkcam.ui.kit.button import Button

_Key = Qt.Key
_NAMES: dict[int, str] = {
    _Key.Key_Return: "Enter",
    _Key.Key_Enter: "Enter",
    _Key.Key_Left: "←",
    _Key.Key_Right: "→",
    _Key.Key_Up: "↑",
    _Key.Key_Down: "↓",
}
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


def key_name(event: QKeyEvent) -> str:
    """Return a key's name, such as U, 7 or Enter. It is empty for a shortcut, and for a held key but an arrow."""
    if event.matches(QKeySequence.StandardKey.Undo) and not event.isAutoRepeat():
        return "U"
    name = _NAMES.get(event.key()) or QKeySequence(event.key()).toString()
    return "" if event.modifiers() & _COMMAND or (event.isAutoRepeat() and name not in "←→↑↓") else name


class KeyedScreen(QWidget):
    """A screen whose buttons answer to their keys. Focus stays with it, so Space never presses another button."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def handle_key(self, key: str) -> None:
        """Click the button that shows this key, if there is one."""
        for button in self.findChildren(Button):
            if button.key == key and QWidget.isVisibleTo(button, self) and button.isEnabled():
                button.click()
                return

    def quit(self) -> None:
        if window := self.window():
            window.close()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and (key := key_name(event)):
            self.handle_key(key)

    def focusNextPrevChild(self, next: bool) -> bool:
        return False
