"""A line for one player: their face, their name, a finding, and room for something to do about it."""

from PyQt6.QtWidgets import QWidget

from winkcam.setup.roster import Guest
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, row
from winkcam.ui.kit.label import Label
from winkcam.ui.setup.page import LiveFace


class PlayerRow(Panel):
    """`is_roomy` is for lists with space for a larger face and a finding on two lines."""

    def __init__(self, setup: TableSetup, guest: Guest, *extras: QWidget, is_roomy: bool) -> None:
        super().__init__()
        self.guest, self.finding = guest, Label("", wrap=is_roomy)
        name = Label(setup.roster.label(guest), "large" if is_roomy else "body")
        side = 100 if is_roomy else 54
        words = column(STRETCH, name, self.finding, STRETCH, spacing=0)
        self.setLayout(
            row(fix_size(LiveFace(setup, guest), side, side), (words, 1), *extras, spacing=10, margin=(8, 0))
        )

    def say(self, finding: str, colour: str) -> None:
        self.finding.setText(finding)
        self.finding.set_colour(colour)
