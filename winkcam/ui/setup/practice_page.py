"""Step 5: try it. This is the only screen that shows signals as they happen."""

import math
from collections.abc import Sequence
from functools import partial

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent

from winkcam.game.events import Signal
from winkcam.game.wording import signal_words
from winkcam.setup.practice import TRACE_S, Practice, thinned, with_threshold
from winkcam.setup.roster import Participant
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.boxes import Panel, clear, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.eye_trace import EyeTrace
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.theme import px
from winkcam.ui.setup.seating_diagram import Arrow, SeatingDiagram
from winkcam.ui.setup.widgets import LiveFace, SetupPage, heading, list_tiles, refresh_faces
from winkcam.vision.reading import Reading
from winkcam.vision.seating import EyeProfile
from winkcam.vision.signals.closing import EYES
from winkcam.vision.signals.closure import default_profile
from winkcam.vision.table.table_map import TableMap

_KEY_STEP = 0.05
_SHOWN_S = 3.5
_LEAD_IN_S = 5.0
_DRAW_EVERY_S = 0.11
"""Sixteen traces are costly to draw, and the time is needed for reading faces."""
_CLEAR_OF_HANDLE_S = 1.0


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


class PracticePage(SetupPage):
    tab = "Try it"
    needs_faces = leads_to_finish = True

    def __init__(self, setup: TableSetup) -> None:
        super().__init__(setup)
        self.traces: dict[Participant, ThresholdTrace] = {}
        self._practice = Practice([], setup.thresholds)
        self._undragged: dict[Participant, EyeProfile | None] = {}
        self._drawn_s = -math.inf
        self._grid, self.plan = grid(6), SeatingDiagram()
        self.headline = Label("", "heading", wrap=True, centred=True)
        self._reset = Button("Put the thresholds back", self._put_back, "quiet", size="small")
        table = column(fix_size(self.headline, height=88), (self.plan, 1), self._reset, spacing=4, margin=12)
        title = heading("Try it", "A line rises as an eye shuts. If a wink falls short of the dashes, drag them down.")
        self.setLayout(column(title, (row(fix_size(Panel(table), 400), (self._grid, 1)), 1), spacing=8))

    def enter(self) -> None:
        self._practice, self._undragged = Practice(self.setup.lenses, self.setup.thresholds), {}
        self.plan.show_table(self.roster, TableMap(self.roster.seats(), self.setup.lenses))
        self._drawn_s = -math.inf
        self._list_players()
        self._watch()

    def tick(self, fresh: Sequence[Reading]) -> None:
        now_s, practice = self.setup.rig.now_s(), self._practice
        practice.feed(fresh, now_s)
        if now_s - self._drawn_s < _DRAW_EVERY_S:
            return
        self._drawn_s = now_s
        for player, trace in self.traces.items():
            signal = practice.signals.get(player.id)
            trace.set_samples(thinned(practice.traces[player.id]), now_s - TRACE_S, now_s + _CLEAR_OF_HANDLE_S)
            trace.set_highlight((signal.start_s, signal.end_s) if signal else None)
        recent = [signal for signal in practice.signals.values() if now_s - signal.end_s < _SHOWN_S]
        self.plan.set_arrows([arrow for signal in recent for arrow in self._arrows(signal)])
        self._announce(max(recent, key=lambda each: (each.is_sure, each.end_s), default=None))
        self._reset.setEnabled(bool(self._undragged))
        refresh_faces(self)

    def _list_players(self) -> None:
        clear(self._grid)
        self.traces = {player: ThresholdTrace(player.colour) for player in self.roster.in_view}
        tiles = []
        for player, trace in self.traces.items():
            trace.moved.connect(partial(self._drag, player))
            trace.released.connect(self._watch)
            face = fix_size(LiveFace(self.setup, player, self.roster.label(player)), 122)
            tiles.append(Panel(row(face, (trace, 1), spacing=4, margin=5)))
        list_tiles(self._grid, tiles)

    def _watch(self) -> None:
        self._practice.watch(self.roster.seats(), self.setup.recent.readings(_LEAD_IN_S))
        self._show_thresholds()

    def _show_thresholds(self) -> None:
        for player, trace in self.traces.items():
            eyes = player.eyes or default_profile(self.setup.thresholds)
            trace.set_thresholds((eyes.left.threshold, eyes.right.threshold))

    def _drag(self, player: Participant, eye: int, closure: float) -> None:
        self._undragged.setdefault(player, player.measured_eyes)
        player.measured_eyes = with_threshold(player.eyes, EYES[eye], closure, self.setup.thresholds)
        self._show_thresholds()

    def _put_back(self) -> None:
        while self._undragged:
            player, eyes = self._undragged.popitem()
            player.measured_eyes = eyes
        self._watch()

    def _arrows(self, signal: Signal[int]) -> list[Arrow]:
        """A bold one to the likeliest target, and faint ones to the others that it could have been."""
        winker = self.roster.player(signal.player)
        colour, is_sure = colours.player_style(winker.colour if winker else "").hex, signal.is_sure
        return [
            Arrow(signal.player, target, colour, 7)
            if is_sure and not rank
            else Arrow(signal.player, target, colour, 3, 0.6, True)
            for rank, target in enumerate(signal.targets)
        ]

    def _announce(self, signal: Signal[int] | None) -> None:
        winker = self.roster.player(signal.player) if signal else None
        if signal is None or winker is None:
            self.headline.setText("Wink at someone" if self.roster.signal == "wink" else "Signal to someone")
            self.headline.set_colour(colours.MUTED)
            return
        target = self.roster.player(signal.targets[0]) if signal.targets else None
        deed = signal_words(signal.kind).past + (f" at {self.name_of(target)}" if target else "")
        is_sure = signal.is_sure
        self.headline.setText(f"{self.name_of(winker)} {deed}" + ("!" if is_sure else "? Too faint to be sure."))
        self.headline.set_colour(colours.player_style(winker.colour).hex if is_sure else colours.MUTED)
