"""The hand deck as a PDF to print and cut: poker-size cards, nine to a sheet, each sheet followed by its backs."""

import sys

from PyQt6.QtCore import QBuffer, QIODevice, QLineF, QLocale, QMarginsF, QRectF
from PyQt6.QtGui import QColor, QPageSize, QPainter, QPdfWriter
from PyQt6.QtWidgets import QApplication

from winkcam.ui.kit import colours, paint, theme
from winkcam.ui.kit.card_art import BACK_COLOUR, CARD, paint_card_back, paint_card_face

_PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
_ACROSS = _DOWN = 3
_UNITS_PER_MM = CARD.width() / 63  # the sheet is drawn in the card art's units
_SHEET = QRectF(0, 0, _ACROSS * CARD.width(), _DOWN * CARD.height())
_BLEED = 2 * _UNITS_PER_MM  # printers shift the second side a little
_MARK = 4 * _UNITS_PER_MM


def cards_pdf(deck_size: int, paper: str | None = None) -> bytes:
    """Without `paper`, it is the one usual where the user lives."""
    # Text needs an application, which lives as long as this name does. On Linux it need not have a screen.
    arguments = ["winkcam", "-platform", "offscreen"] if sys.platform == "linux" else ["winkcam"]
    _application: object = QApplication.instance() or QApplication(arguments)
    theme.load_fonts()
    file = QBuffer()
    file.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(file)
    writer.setTitle("Wink: the hand deck")
    writer.setCreator("winkcam")
    writer.setPageSize(QPageSize(_PAPERS[paper or _local_paper()]))
    writer.setPageMargins(QMarginsF())
    page = QRectF(0, 0, writer.width(), writer.height())
    sheet = QRectF(_SHEET.topLeft(), _SHEET.size() * (writer.resolution() / 25.4 / _UNITS_PER_MM))
    sheet.moveCenter(page.center())
    with paint.painting(writer) as painter:
        for first in range(1, deck_size + 1, _ACROSS * _DOWN):
            numbers = range(first, min(first + _ACROSS * _DOWN, deck_size + 1))
            for paint_side in (_paint_faces, _paint_backs):
                if first > 1 or paint_side is _paint_backs:
                    writer.newPage()
                with paint.fitted(painter, sheet, _SHEET):
                    paint_side(painter, numbers)
    return file.data().data()


def _local_paper() -> str:
    country = QLocale.Country
    return "letter" if QLocale().territory() in (country.UnitedStates, country.Canada, country.Mexico) else "a4"


def _slot(index: int, *, reverse_side: bool = False) -> QRectF:
    row, column = divmod(index, _ACROSS)
    column = _ACROSS - 1 - column if reverse_side else column  # a sheet is turned over its long edge
    return CARD.translated(column * CARD.width(), row * CARD.height())


def _paint_faces(painter: QPainter, numbers: range) -> None:
    for index, number in enumerate(numbers):
        slot = _slot(index)
        paint_card_face(painter, slot, number, paper="white")
        corner = QRectF(slot.left() + 8, slot.top() + 6, 22, 16)  # read in a fanned hand
        paint.text(painter, corner, str(number), 14, colours.INK, "display", paint.Align.AlignLeft)
    painter.setPen(paint.pen("black", 0.25))
    for x in (column * CARD.width() for column in range(_ACROSS + 1)):
        for y in (-_MARK, _SHEET.bottom()):
            painter.drawLine(QLineF(x, y, x, y + _MARK))
    for y in (row * CARD.height() for row in range(_DOWN + 1)):
        for x in (-_MARK, _SHEET.right()):
            painter.drawLine(QLineF(x, y, x + _MARK, y))


def _paint_backs(painter: QPainter, numbers: range) -> None:
    slots = [_slot(index, reverse_side=True) for index in range(len(numbers))]
    for slot in slots:
        painter.fillRect(paint.inset(slot, -_BLEED), QColor(BACK_COLOUR))
    for slot in slots:
        paint_card_back(painter, slot)
