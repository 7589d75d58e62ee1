"""What is shown while something loads."""

from PyQt6.QtWidgets import QWidget

from winkcam.ui.kit import art, colours
from winkcam.ui.kit.boxes import STRETCH, column, fix_size
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing


def splash(doing: str) -> QWidget:
    mask = fix_size(Drawing(lambda painter, rect: art.paint_mask(painter, rect, None, winking=True)), height=190)
    title = Label("winkcam", "hero", colours.GOLD, centred=True)
    page = QWidget()
    page.setLayout(column(STRETCH, mask, title, Label(doing, "large", colours.MUTED, centred=True), STRETCH))
    return page
