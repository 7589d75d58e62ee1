"""A line to type in, which keeps its keys from the screen's buttons."""

from collections.abc import Callable

from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QLineEdit

from winkcam.ui.kit.keys import KeyedScreen, key_name


class Field(QLineEdit):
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
