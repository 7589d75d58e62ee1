"""The eye traces of the practice screen, whose thresholds can be dragged."""

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent

from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.eye_trace import EyeTrace
from winkcam.ui.kit.theme import px

_KEY_STEP = 0.05


class ThresholdTrace(EyeTrace):
    """By keyboard, left and right pick an eye, and up and down move its threshold."""

    moved = pyqtSignal(int, float, arguments=["eye", "closure"])
    released = pyqtSignal(arguments=[])

    def __init__(self, colour: str) -> None:
        super().__init__(colour)
        self._levels, self._eye = (0.0, 0.0), 0
        self.setCursor(Qt.CursorShape.SizeVerCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def set_thresholds(self, thresholds: tuple[float, float] | None) -> None:
        self._levels = thresholds or self._levels
        super().set_thresholds(thresholds)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self._eye = int(event.position().y() > self.height() / 2)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self.moved.emit(self._eye, self.closure_at(self._eye, event.position().y()))

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        key = event.key() if event else None
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._eye = int(key == Qt.Key.Key_Right)
            self.update()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.moved.emit(self._eye, self._levels[self._eye] + (_KEY_STEP if key == Qt.Key.Key_Up else -_KEY_STEP))
            self.released.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        with paint.painting(self) as painter:
            for eye, level in enumerate(self._levels):
                handle = QRectF(0, 0, px(30), px(12))
                handle.moveCenter(QPointF(self.width() - px(20), self.y_of(eye, level)))
                ring = paint.pen("white", px(3)) if self.hasFocus() and eye == self._eye else None
                paint.rounded(painter, handle, px(6), colours.GOLD, ring)
