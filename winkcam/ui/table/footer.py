"""The strip under the table: trouble, the latest news, and the buttons that are not on a page."""

from collections.abc import Sequence

from PyQt6.QtWidgets import QWidget

from winkcam.game import rules
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import Panel, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label
from winkcam.ui.table.entry import Entry, Phase

_CALLS_PER_NOTICE = 6


class Footer(QWidget):
    def __init__(self, referee_only: bool) -> None:
        super().__init__()
        self.menu = Button("Menu", kind="quiet", key="M")
        self.undo = Button("Undo", key="U")
        self.cancel = Button("Cancel", key="Esc")
        self.replay = Button("Instant replay", kind="primary", key="I")
        self.name = Button("Name", kind="primary", key="N")
        self.pass_turn = Button("Pass", key="S")
        self.buzzer = Button("Review!" if referee_only else "Accuse!", kind="danger", size="large", key="Space")
        self.message = Label(wrap=True, centred=True)
        self.notice = Label(colour=c.WARN, wrap=True, centred=True)
        self._banner = Panel(row(self.notice, margin=(12, 4)), outline=c.WARN)
        self._banner.hide()
        self._warnings = 0
        bar = fix_size(QWidget(), height=64)
        choices = (self.replay, self.pass_turn, self.name, self.cancel, self.buzzer)
        bar.setLayout(row(self.menu, self.undo, (self.message, 1), *choices, spacing=8))
        self.setLayout(column(self._banner, bar, spacing=6))

    def offer(self, entry: Entry | None) -> None:
        """Show the buttons that this entry allows, or with None, none of those for playing."""
        in_turn = entry is not None and entry.phase is Phase.TURN
        position = entry.view.position if entry and in_turn else None
        self.name.setVisible(position is not None and position.player(position.turn).chip is not None)
        self.pass_turn.setVisible(position is not None and rules.may_pass(position))
        self.cancel.setVisible(entry is not None and entry.under_way)
        self.replay.setVisible(entry is not None and entry.accepted_catch is not None and not entry.under_way)
        self.buzzer.setVisible(entry is not None and entry.phase in (Phase.TURN, Phase.WATCHING, Phase.CHOOSE_NAMED))

    def allow(self, *, menu: bool, undo: bool) -> None:
        self.menu.setEnabled(menu)
        self.undo.setEnabled(undo)

    def say(self, text: str, colour: str = c.MUTED) -> None:
        self.message.setText(text)
        self.message.set_colour(colour)

    def warn(self, notices: Sequence[str]) -> None:
        """Call it regularly: several notices take turns."""
        self._warnings = self._warnings + 1 if notices else 0
        self.notice.setText(notices[self._warnings // _CALLS_PER_NOTICE % len(notices)] if notices else "")
        self._banner.setVisible(bool(notices))
