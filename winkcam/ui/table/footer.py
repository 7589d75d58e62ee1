"""The strip under the table: one line of news or warning, and the buttons that are not on a page."""

from collections.abc import Sequence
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
    def __init__(self, referee_only: bool) -> None:
        super().__init__()
        self.menu = Button("Menu", kind="quiet", key="M")
        self.undo = Button("Undo", key="U")
        self.peek = Button("Hands", key="H")
        self.call = Button("Call a card", kind="primary", key="L")
        self.bonus = Button("", kind="quiet", key="V")
        self.cancel = Button("Cancel", key="Esc")
        self.done = Button("Done", kind="primary", key="D")
        self.name = Button("Name", kind="primary", key="N")
        self.pass_turn = Button("Pass", key="S")
        self.buzzer = Button("Review!" if referee_only else "Accuse!", kind="danger", size="large", key="Space")
        self.swapped = Button("", kind="primary", key="C")
        self.unchanged = Button("Nobody moved", key="X")
        self.message = Paragraph(largest_px=26, centred=True)
        self._lines: list[Line] = []  # the first is shown
        self._timer = QTimer(self)
        self._timer.timeout.connect(lambda: self._show([*self._lines[1:], *self._lines[:1]]))
        self._choices = (
            self.swapped,
            self.unchanged,
            self.bonus,
            self.peek,
            self.pass_turn,
            self.name,
            self.call,
            self.done,
            self.cancel,
            self.buzzer,
        )
        self._counterweight = fix_size(QWidget(), width=176)  # about Menu and Undo, to keep the line in the middle
        parts = (self.menu, self.undo, (self.message, 1), self._counterweight, *self._choices)
        fix_size(self, height=64).setLayout(row(*parts, spacing=8))

    def offer(self, *buttons: Button) -> None:
        """Show these of the buttons for playing, and no others."""
        for button in self._choices:
            button.setVisible(button in buttons)
        self._counterweight.setVisible(not buttons)

    def allow(self, *, menu: bool, undo: bool) -> None:
        self.menu.setEnabled(menu)
        self.undo.setEnabled(undo)

    def say(self, lines: Sequence[Line]) -> None:
        """Show these lines one at a time, in turn. One that is new comes first."""
        lines = [line for line in lines if line.text]
        if set(lines) != set(self._lines):
            self._timer.start(_LINE_STAYS_MS)
            self._show(sorted(lines, key=self._lines.__contains__))

    def _show(self, lines: list[Line]) -> None:
        self._lines = lines
        self.message.set_text(*lines[0] if lines else Line(""))
