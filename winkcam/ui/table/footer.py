"""The strip under the table: one line of news or warning, and the buttons that are not on a page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QWidget

from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.paragraph import Paragraph

_LINE_STAYS_MS = 6000


class Line(NamedTuple):
    text: str
    colour: str = c.TEXT


class Footer(QWidget):
    def __init__(self, open_menu: Callable[[], object], undo: Callable[[], object]) -> None:
        super().__init__()
        self.menu, self.undo = Button("Menu", open_menu, "quiet", key="M"), Button("Undo", undo, key="U")
        self.message = Paragraph(largest_px=26, centred=True)
        self._lines: list[Line] = []  # the first is shown
        self._timer = QTimer(self)
        self._timer.timeout.connect(lambda: self._show([*self._lines[1:], *self._lines[:1]]))
        self._choices: list[Button] = []
        self._counterweight = fix_size(QWidget(), width=176)  # about Menu and Undo, to keep the line in the middle
        self._row = row(self.menu, self.undo, (self.message, 1), self._counterweight, spacing=8)
        fix_size(self, height=64).setLayout(self._row)

    def add(self, button: Button) -> Button:
        """Put a button for playing to the right of the others, and return it."""
        self._choices.append(button)
        self._row.addWidget(button)
        return button

    def offer(self, *buttons: Button) -> None:
        """Show these of the buttons for playing, and no others."""
        for button in self._choices:
            button.setVisible(button in buttons)
        self._counterweight.setVisible(not buttons)

    def say(self, lines: Sequence[Line]) -> None:
        """Show these lines one at a time, in turn. One that is new comes first."""
        lines = [line for line in lines if line.text]
        if set(lines) != set(self._lines):
            self._timer.start(_LINE_STAYS_MS)
            self._show(sorted(lines, key=self._lines.__contains__))

    def _show(self, lines: list[Line]) -> None:
        self._lines = lines
        self.message.set_text(*lines[0] if lines else Line(""))
