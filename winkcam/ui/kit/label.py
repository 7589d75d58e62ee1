"""Text that stays text: never markup, and never wider than its place."""

from PyQt6.QtCore import QRectF, QSize, Qt, pyqtSlot
from PyQt6.QtGui import QColor, QPaintEvent, QPalette
from PyQt6.QtWidgets import QLabel

from winkcam.ui.kit import colours, paint, theme


class Label(QLabel):
    """One line that shrinks a little and is then elided, or with `wrap` a paragraph."""

    def __init__(
        self,
        text: str = "",
        size: theme.TextSize = "body",
        colour: str = colours.TEXT,
        *,
        wrap: bool = False,
        centred: bool = False,
    ) -> None:
        super().__init__()
        self._size, self._face = theme.TEXT_SIZES[size]
        self._align = paint.Align.AlignHCenter if centred else paint.Align.AlignLeft
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setAlignment(self._align | paint.Align.AlignVCenter)
        self.setText(text)
        self.set_colour(colour)
        theme.scale().changed.connect(self._rescale)
        self._rescale()

    def set_colour(self, colour: str) -> None:
        self._colour = colour
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
        self.setPalette(palette)

    @pyqtSlot()
    def _rescale(self) -> None:
        self.setFont(theme.font(theme.px(self._size), self._face))
        self.set_colour(self._colour)  # A new style sheet puts the first palette back.

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(24), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.wordWrap():
            super().paintEvent(event)
            return
        with paint.painting(self) as painter:
            rect, size = QRectF(self.contentsRect()), theme.px(self._size)
            paint.text(painter, rect, self.text(), size, self._colour, self._face, self._align, shrink_to=0.72)
