"""Keys that work anywhere on a screen, whichever of its buttons has the focus."""

from collections.abc import Callable, Mapping

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import QWidget


def bind_keys(screen: QWidget, actions: Mapping[str, Callable[[], object]]) -> None:
    """A key is a name such as "Shift+N", or several with spaces between. They rest while the screen is hidden."""
    screen.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    for keys, action in actions.items():
        for key in keys.split():
            QShortcut(QKeySequence(key), screen).activated.connect(action)
