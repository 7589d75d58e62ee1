"""The row of controls: play, step, speed, and the jumps from wink to wink."""

from collections.abc import Callable

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QPaintEvent, QTransform
from PyQt6.QtWidgets import QWidget

from winkcam.replay.words import clock
from winkcam.ui.kit import art, paint
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, fix_size, row
from winkcam.ui.kit.button import Button, Kind
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.theme import px
from winkcam.ui.replay.playhead import Playhead

# Outlines in the form that `art.outline` reads, pointing forward.
_PLAY = ("-6 -9, 9 0, -6 9",)
_PAUSE = ("-7 -8, -2 -8, -2 8, -7 8", "2 -8, 7 -8, 7 8, 2 8")
_STEP = ("-8 -7, -5 -7, -5 7, -8 7", "-2 -7, 9 0, -2 7")
_LESS = ("-6 -1.5, 6 -1.5, 6 1.5, -6 1.5",)
_MORE = (*_LESS, "-1.5 -6, 1.5 -6, 1.5 6, -1.5 6")
_FRACTIONS = {0.125: "1/8", 0.25: "1/4", 0.5: "1/2"}


class IconButton(Button):
    def __init__(
        self, icon: tuple[str, ...], tip: str, on_click: Callable[[], object], kind: Kind = "secondary", facing: int = 1
    ) -> None:
        super().__init__("", on_click, kind, size="small")
        self.outlines, self._facing = icon, facing
        self.setToolTip(tip)
        self.setAccessibleName(tip)
        fix_size(self, 58 if kind == "primary" else 38)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        box, ink = paint.square(QRectF(self.rect()).center(), px(20)), c.INK if self.kind == "primary" else c.TEXT
        with paint.painting(self) as painter, paint.fitted(painter, box, QRectF(-10, -10, 20, 20)):
            for steps in self.outlines:
                painter.fillPath(QTransform.fromScale(self._facing, 1).map(art.outline(steps)), QColor(ink))


class Transport(QWidget):
    def __init__(
        self, playhead: Playhead, step: Callable[[int], None], to_wink: Callable[[int], None], duration_s: float
    ) -> None:
        super().__init__()
        self._playhead, self._duration_s = playhead, duration_s
        self.play = IconButton(_PLAY, "Play or pause (Space)", playhead.toggle, "primary")
        self.back = IconButton(_STEP, "One frame back (←)", lambda: step(-1), facing=-1)
        self.on = IconButton(_STEP, "One frame on (→)", lambda: step(1))
        self.slower = IconButton(_LESS, "Slower (↓)", lambda: playhead.change_speed(-1), "quiet")
        self.faster = IconButton(_MORE, "Faster (↑)", lambda: playhead.change_speed(1), "quiet")
        self.previous_wink = Button("Previous", lambda: to_wink(-1), size="small", key="P")
        self.next_wink = Button("Next wink", lambda: to_wink(1), size="small", key="N")
        self.speed, self.time = Label("", "small", centred=True), Label("", "small", c.MUTED, centred=True)
        self.setLayout(
            row(
                *(self.back, self.play, self.on),
                fix_size(self.time, 156),
                *(self.slower, fix_size(self.speed, 46), self.faster),
                STRETCH,
                *(self.previous_wink, self.next_wink),
                spacing=4,
            )
        )
        playhead.moved.connect(self._show_time)
        playhead.pace_changed.connect(self._show_pace)
        self._show_time()
        self._show_pace()

    def _show_time(self) -> None:
        self.time.setText(f"{clock(self._playhead.t_s, tenths=True)} / {clock(self._duration_s)}")

    def _show_pace(self) -> None:
        speed = self._playhead.speed
        self.speed.setText(f"{_FRACTIONS.get(speed, round(speed))}×")
        self.play.outlines = _PAUSE if self._playhead.playing else _PLAY
        self.play.update()
