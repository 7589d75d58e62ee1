"""Each player's eyes as the referee reads them, with thresholds to drag."""

from collections.abc import Mapping
from functools import partial

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent
from PyQt6.QtWidgets import QWidget

from winkcam.setup.practice import TRACE_S, Practice, thinned, with_threshold
from winkcam.setup.roster import Participant
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.boxes import Panel, clear, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.eye_trace import EyeTrace
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.theme import px
from winkcam.ui.setup.widgets import LiveFace, list_tiles
from winkcam.vision.seating import EYES, EyeProfile
from winkcam.vision.signals.closure import default_profile

_KEY_STEP = 0.05
_CLEAR_OF_HANDLE_S = 1.0
_HOW = "A line rises as an eye shuts. If a wink falls short of the dashes, drag them down."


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


class EyeTraces(QWidget):
    retuned = pyqtSignal(arguments=[])
    """A threshold has been changed."""

    def __init__(self, setup: TableSetup) -> None:
        super().__init__()
        self.traces: Mapping[Participant, ThresholdTrace] = {}
        self._setup, self._grid = setup, grid(6)
        self._undragged: dict[Participant, EyeProfile | None] = {}
        self._reset = Button("Put the thresholds back", self._put_back, "quiet", size="small")
        how = Label(_HOW, "small", colours.MUTED, wrap=True)
        self.setLayout(column((self._grid, 1), row((how, 1), self._reset), spacing=4))

    def list_players(self) -> None:
        roster, self._undragged = self._setup.roster, {}
        clear(self._grid)
        self.traces = {player: ThresholdTrace(player.colour) for player in roster.in_view}
        tiles = []
        for player, trace in self.traces.items():
            trace.moved.connect(partial(self._drag, player))
            trace.released.connect(self.retuned)
            face = fix_size(LiveFace(self._setup, player, roster.label(player)), 122)
            tiles.append(Panel(row(face, (trace, 1), spacing=4, margin=5)))
        list_tiles(self._grid, tiles)
        self._show_thresholds()

    def draw(self, practice: Practice, now_s: float) -> None:
        for player, trace in self.traces.items():
            signal = practice.signals.get(player.id)
            trace.set_samples(thinned(practice.traces[player.id]), now_s - TRACE_S, now_s + _CLEAR_OF_HANDLE_S)
            trace.set_highlight((signal.start_s, signal.end_s) if signal else None)
        self._reset.setEnabled(bool(self._undragged))

    def _show_thresholds(self) -> None:
        for player, trace in self.traces.items():
            eyes = player.eyes or default_profile(self._setup.thresholds)
            trace.set_thresholds((eyes.left.threshold, eyes.right.threshold))

    def _drag(self, player: Participant, eye: int, closure: float) -> None:
        self._undragged.setdefault(player, player.measured_eyes)
        player.measured_eyes = with_threshold(player.eyes, EYES[eye], closure, self._setup.thresholds)
        self._show_thresholds()

    def _put_back(self) -> None:
        while self._undragged:
            player, eyes = self._undragged.popitem()
            player.measured_eyes = eyes
        self._show_thresholds()
        self.retuned.emit()
