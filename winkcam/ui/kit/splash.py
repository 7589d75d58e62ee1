"""What is shown while something loads."""

from PyQt6.QtWidgets import QWidget

from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, column, fix_size
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import mask_drawing


def splash(doing: str) -> QWidget:
    mask = fix_size(mask_drawing(winking=True), height=190)
    title = Label("winkcam", "hero", colours.GOLD, centred=True)
    page = QWidget()
    page.setLayout(column(STRETCH, mask, title, Label(doing, "large", colours.MUTED, centred=True), STRETCH))
    return page
