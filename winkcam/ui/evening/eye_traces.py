"""Each player's eyes as the referee reads them, with thresholds to drag."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from winkcam.evening import commands as do
from winkcam.evening.traces import TRACE_S, Trace
from winkcam.evening.views import EveningView, GuestView
from winkcam.game import Signal
from winkcam.ui.evening.widgets import LiveFace, Send, place_tiles, signal_name
from winkcam.ui.kit import colours, paint, theme
from winkcam.ui.kit.boxes import Panel, clear, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.eye_trace import EyeTrace
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.theme import px

_LOWEST, _HIGHEST = 0.15, 0.95
_KEY_STEP = 0.05
_CLEAR_OF_HANDLE_S = 1.0
_HOW = (
    "A line rises as an eye shuts. Only a marked closing counts. If a wink falls short of the dashes, drag them down."
)


class ThresholdTrace(EyeTrace):
    """A trace with its signals marked. By keyboard, left and right pick an eye, and up and down move its threshold."""

    dropped = pyqtSignal(float, float, arguments=["left", "right"])

    def __init__(self, colour: str, thresholds: tuple[float, float]) -> None:
        super().__init__(colour)
        self._levels, self._eye = thresholds, 0
        self._signals: Sequence[Signal[int]] = ()
        self.set_thresholds(thresholds)
        self.setCursor(Qt.CursorShape.SizeVerCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_trace(self, trace: Trace, now_s: float) -> None:
        self._signals = trace.signals
        self.set_samples(trace.closures, now_s - TRACE_S, now_s + _CLEAR_OF_HANDLE_S)

    def _move(self, closure: float) -> None:
        level = round(min(max(closure, _LOWEST), _HIGHEST), 2)
        self._levels = (self._levels[0], level) if self._eye else (level, self._levels[1])
        self.set_thresholds(self._levels)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self._eye = int(event.position().y() > self.height() / 2)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self._move(self.closure_at(self._eye, event.position().y()))

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        self.dropped.emit(*self._levels)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        key = event.key() if event else None
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._eye = int(key == Qt.Key.Key_Right)
            self.update()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._move(self._levels[self._eye] + (_KEY_STEP if key == Qt.Key.Key_Up else -_KEY_STEP))
            self.dropped.emit(*self._levels)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        with paint.painting(self) as painter:
            for signal in self._signals:
                self._paint_signal(painter, signal)
            for eye, level in enumerate(self._levels):
                handle = QRectF(0, 0, px(30), px(12))
                handle.moveCenter(QPointF(self.width() - px(20), self.y_of(eye, level)))
                ring = paint.pen("white", px(3)) if self.hasFocus() and eye == self._eye else None
                paint.rounded(painter, handle, px(6), colours.GOLD, ring)

    def _paint_signal(self, painter: QPainter, signal: Signal[int]) -> None:
        tint, words = (colours.GOOD, signal_name(signal.kind)) if signal.is_sure else (colours.WARN, "Doubt")
        left, right = self._x_of(signal.start_s) - px(4), self._x_of(signal.end_s) + px(4)
        band = QRectF(left, px(1), right - left, self.height() - px(2))
        paint.rounded(painter, band, px(6), theme.colour(tint, 0.15), paint.pen(tint, px(1.5)))
        tag = QRectF(right + px(3), band.center().y() - px(10), px(14 + 9 * len(words)), px(20))
        paint.rounded(painter, tag, px(10), tint)
        paint.text(painter, tag, words, px(14), colours.INK, "bold")


class EyeTraces(QWidget):
    def __init__(self, send: Send) -> None:
        super().__init__()
        self._send, self._grid = send, grid(6)
        self._guests: Sequence[GuestView] = ()
        """As they were before any threshold was dragged."""
        self._tiles: dict[int, tuple[LiveFace, ThresholdTrace]] = {}
        reset = Button("Put the thresholds back", self._put_back, "quiet", size="small")
        how = Label(_HOW, "small", colours.MUTED, wrap=True)
        self.setLayout(column((self._grid, 1), row((how, 1), reset), spacing=4))

    def show_view(self, view: EveningView) -> None:
        guests = [guest for guest in view.guests if guest.id in view.traces]
        if [guest.id for guest in guests] != list(self._tiles):
            self._list(guests)
        for guest in guests:
            face, trace = self._tiles[guest.id]
            face.show_face(guest.portrait, guest.colour, guest.label)
            trace.show_trace(view.traces[guest.id], view.now_s)

    def _list(self, guests: Sequence[GuestView]) -> None:
        clear(self._grid)
        self._guests, self._tiles, panels = guests, {}, []
        for guest in guests:
            trace = ThresholdTrace(guest.colour, (guest.eyes.left.threshold, guest.eyes.right.threshold))
            trace.dropped.connect(partial(self._set_thresholds, guest))
            self._tiles[guest.id] = (face := fix_size(LiveFace(), 122), trace)
            panels.append(Panel(row(face, (trace, 1), spacing=4, margin=5)))
        place_tiles(self._grid, panels, 1 if len(panels) <= 4 else 2, least_rows=3)

    def _set_thresholds(self, guest: GuestView, left: float, right: float) -> None:
        eyes = guest.eyes
        changed = replace(eyes, left=replace(eyes.left, threshold=left), right=replace(eyes.right, threshold=right))
        self._send(do.SetEyes(guest.id, changed))

    def _put_back(self) -> None:
        for guest in self._guests:
            self._send(do.SetEyes(guest.id, guest.eyes if guest.has_own_eyes else None))
        self._list(self._guests)
