"""The verdict, brought down like a rubber stamp."""

from PyQt6.QtCore import QEasingCurve, QObject, QRectF, QVariantAnimation
from PyQt6.QtGui import QPainter

from winkcam.ui.kit import colours, paint, theme
from winkcam.ui.kit.picture import Drawing

_BOX = QRectF(-170, -70, 340, 140)
_FALL_MS = 320


class Stamp(Drawing):
    """The verdict's stamp. It is blank until it has words."""

    def __init__(self) -> None:
        super().__init__()
        self.words, self._colour = "", colours.GOLD
        self._fall = QVariantAnimation()
        QObject.setParent(self._fall, self)
        self._fall.setStartValue(0.0)
        self._fall.setEndValue(1.0)
        self._fall.setDuration(_FALL_MS)
        self._fall.setEasingCurve(QEasingCurve.Type.OutBack)
        self._fall.valueChanged.connect(self.update)

    def strike(self, words: str, colour: str) -> None:
        self.words, self._colour = words, colour
        self._fall.stop()
        self._fall.start()

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        if not self.words:
            return
        fallen = self._fall.currentValue()
        with paint.fitted(painter, rect, _BOX):
            painter.setOpacity(min(fallen, 1))
            painter.scale(zoom := 1.8 - 0.8 * fallen, zoom)
            painter.rotate(-5)
            frame = paint.inset(_BOX, 18)
            paint.rounded(painter, frame, 14, theme.colour(colours.NIGHT, 0.6), paint.pen(self._colour, 6))
            paint.rounded(painter, paint.inset(frame, 9), 8, None, paint.pen(self._colour, 1.5))
            paint.text(painter, paint.inset(frame, 20), self.words.upper(), 76, self._colour, "display", shrink_to=0.4)
