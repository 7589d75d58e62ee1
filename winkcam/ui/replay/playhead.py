"""The replay's clock, its faces and its controls. Decoding runs on a thread, which the clock never waits for."""

from collections.abc import Callable, Mapping

from PyQt6.QtCore import QElapsedTimer, QObject, QRectF, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QColor, QImage, QPaintEvent, QTransform
from PyQt6.QtWidgets import QWidget

from winkcam.replay.face_video import FacePlayback
from winkcam.replay.replay import Replay
from winkcam.replay.words import clock
from winkcam.ui.kit import art, paint
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, fix_size, row
from winkcam.ui.kit.button import Button, Kind
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import to_qimage
from winkcam.ui.kit.theme import px

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
FRAME_S = 1 / 30  # a step where there is no video to step by

Faces = Mapping[str, QImage | None]
# Outlines in the form that `art.outline` reads, pointing forward.
_PLAY = ("-6 -9, 9 0, -6 9",)
_PAUSE = ("-7 -8, -2 -8, -2 8, -7 8", "2 -8, 7 -8, 7 8, 2 8")
_STEP = ("-8 -7, -5 -7, -5 7, -8 7", "-2 -7, 9 0, -2 7")
_LESS = ("-6 -1.5, 6 -1.5, 6 1.5, -6 1.5",)
_MORE = (*_LESS, "-1.5 -6, 1.5 -6, 1.5 6, -1.5 6")
_FRACTIONS = {0.125: "1/8", 0.25: "1/4", 0.5: "1/2"}


class Playhead(QObject):
    moved = pyqtSignal(arguments=[])
    pace_changed = pyqtSignal(arguments=[])
    faces_ready = pyqtSignal(object, arguments=["faces"])

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self.t_s, self.speed = 0.0, 1.0
        self.duration_s = replay.timeline.duration_s
        self._playback = FacePlayback(replay.faces, replay.timeline.players) if replay.faces else None
        self._jobs = Jobs()
        self._fetched_s: float | None = None
        self._steps_owed, self._stepped_by = 0, ""
        self._stopwatch, self._ticks = QElapsedTimer(), QTimer(self)
        self._ticks.setTimerType(Qt.TimerType.PreciseTimer)
        self._ticks.setInterval(round(1000 * FRAME_S))
        self._ticks.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._ticks.isActive()

    @property
    def settled(self) -> bool:
        """Whether the faces on show are those of this time."""
        return not self._jobs.busy

    def play(self) -> None:
        if self.t_s >= self.duration_s:
            self.seek(0.0)
        self._stopwatch.start()
        self._ticks.start()
        self.pace_changed.emit()

    def pause(self) -> None:
        self._ticks.stop()
        self.pace_changed.emit()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def change_speed(self, by: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)]
        self.pace_changed.emit()

    def seek(self, t_s: float) -> None:
        self._steps_owed = 0
        self._go(t_s)

    def step(self, direction: int, player: str | None = None) -> None:
        """Pause, one real frame on (1) or back (-1)."""
        self.pause()
        if self._playback is None:
            self._go(self.t_s + direction * FRAME_S)
        else:
            self._steps_owed, self._stepped_by = self._steps_owed + direction, player or ""
            self._fetch()

    def shutdown(self) -> None:
        self._ticks.stop()
        self._jobs.shutdown()
        if self._playback:
            self._playback.close()
        self._playback = None

    def _tick(self) -> None:
        self._go(self.t_s + self.speed * self._stopwatch.restart() / 1000)
        if self.t_s >= self.duration_s:
            self.pause()

    def _go(self, t_s: float) -> None:
        self.t_s = min(max(t_s, 0.0), self.duration_s)
        self._fetch()
        self.moved.emit()

    def _fetch(self) -> None:
        """Ask for the faces at the playhead, one request at a time, so that a slow disk only skips frames."""
        playback, t_s = self._playback, self.t_s
        if playback is None or self._jobs.busy:
            return
        if self._steps_owed:
            direction, player = 1 if self._steps_owed > 0 else -1, self._stepped_by
            self._steps_owed -= direction
            self._jobs.run(
                lambda: playback.beside(t_s, direction, player),
                lambda frame_s: self._stepped(t_s, t_s + direction * FRAME_S if frame_s is None else frame_s),
            )
        elif t_s != self._fetched_s:
            self._fetched_s = t_s
            self._jobs.run(lambda: _faces(playback, t_s), self._deliver)

    def _stepped(self, from_s: float, to_s: float) -> None:
        self._go(to_s if self.t_s == from_s else self.t_s)  # a seek in the meantime wins

    def _deliver(self, faces: Faces) -> None:
        self.faces_ready.emit(faces)
        self._fetch()


def _faces(playback: FacePlayback, t_s: float) -> Faces:
    return {player: None if face is None else to_qimage(face) for player, face in playback.at(t_s).items()}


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
    def __init__(self, playhead: Playhead, step: Callable[[int], None], to_wink: Callable[[int], None]) -> None:
        super().__init__()
        self._playhead = playhead
        self.play = IconButton(_PLAY, "Play or pause (Space)", playhead.toggle, "primary")
        self.speed, self.time = Label("", "small", centred=True), Label("", "small", c.MUTED, centred=True)
        controls = row(
            IconButton(_STEP, "One frame back (←)", lambda: step(-1), facing=-1),
            self.play,
            IconButton(_STEP, "One frame on (→)", lambda: step(1)),
            fix_size(self.time, 156),
            IconButton(_LESS, "Slower (↓)", lambda: playhead.change_speed(-1), "quiet"),
            fix_size(self.speed, 46),
            IconButton(_MORE, "Faster (↑)", lambda: playhead.change_speed(1), "quiet"),
            STRETCH,
            Button("Previous", lambda: to_wink(-1), size="small", key="P"),
            Button("Next wink", lambda: to_wink(1), size="small", key="N"),
            spacing=4,
        )
        self.setLayout(controls)
        playhead.moved.connect(self._show_time)
        playhead.pace_changed.connect(self._show_pace)
        self._show_time()
        self._show_pace()

    def _show_time(self) -> None:
        self.time.setText(f"{clock(self._playhead.t_s, tenths=True)} / {clock(self._playhead.duration_s)}")

    def _show_pace(self) -> None:
        speed = self._playhead.speed
        self.speed.setText(f"{_FRACTIONS.get(speed, round(speed))}×")
        self.play.outlines = _PAUSE if self._playhead.playing else _PLAY
        self.play.update()
