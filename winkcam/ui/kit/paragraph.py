"""Text that must be read whole, in a place of fixed size."""

import re

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter

from winkcam.ui.kit import colours, paint, theme
from winkcam.ui.kit.picture import Drawing

_SMALLEST_PX = 9
_SPACE_BEFORE_UNIT = re.compile(r"(?<=\d) (?=s\b)")  # as in "1.5 s", which stays on one line


class Paragraph(Drawing):
    """Text that wraps, and shrinks until it fits. A word too long for a line, such as a path, is broken anywhere."""

    def __init__(
        self, text: str = "", colour: str = colours.MUTED, *, largest_px: int = 16, centred: bool = False
    ) -> None:
        super().__init__()
        self.text, self._colour, self._largest_px = text, colour, largest_px
        self._align = paint.Align.AlignCenter if centred else paint.Align.AlignLeft

    def set_text(self, text: str, colour: str | None = None) -> None:
        if text != self.text or colour not in (None, self._colour):
            self.text, self._colour = text, colour or self._colour
            self.update()

    def set_colour(self, colour: str) -> None:
        self._colour = colour
        self.update()

    def _paint(self, painter: QPainter, room: QRectF) -> None:
        text = _SPACE_BEFORE_UNIT.sub("\N{NO-BREAK SPACE}", self.text)
        for size in range(self._largest_px, _SMALLEST_PX - 1, -1):
            font = theme.font(theme.px(size))
            metrics, flags = QFontMetricsF(font), self._align.value | Qt.TextFlag.TextWordWrap.value
            if metrics.boundingRect(room, flags, text).width() > room.width():
                flags = self._align.value | Qt.TextFlag.TextWrapAnywhere.value
            if metrics.boundingRect(room, flags, text).height() <= room.height():
                break
        painter.setFont(font)
        painter.setPen(QColor(self._colour))
        painter.drawText(room, flags, text)
