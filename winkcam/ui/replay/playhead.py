"""The replay's clock, and the faces that go with it. Decoding runs on a thread, which the clock never waits for."""

from collections.abc import Mapping

from PyQt6.QtCore import QElapsedTimer, QObject, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QImage

from winkcam.replay.face_video import Projector
from winkcam.replay.replay import Replay
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.picture import to_qimage

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
FRAME_S = 1 / 30  # a step where there is no video to step by

Faces = Mapping[str, QImage | None]


class Playhead(QObject):
    moved = pyqtSignal(arguments=[])
    pace_changed = pyqtSignal(arguments=[])
    faces_ready = pyqtSignal(object, arguments=["faces"])

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self.t_s, self.speed = 0.0, 1.0
        self._duration_s = replay.timeline.duration_s
        self._projector = Projector(replay.faces, replay.timeline.players) if replay.faces else None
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
        if self.t_s >= self._duration_s:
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
        if self._projector is None:
            self._go(self.t_s + direction * FRAME_S)
        else:
            self._steps_owed, self._stepped_by = self._steps_owed + direction, player or ""
            self._fetch()

    def shutdown(self) -> None:
        self._ticks.stop()
        self._jobs.shutdown()
        if self._projector:
            self._projector.close()
        self._projector = None

    def _tick(self) -> None:
        self._go(self.t_s + self.speed * self._stopwatch.restart() / 1000)
        if self.t_s >= self._duration_s:
            self.pause()

    def _go(self, t_s: float) -> None:
        self.t_s = min(max(t_s, 0.0), self._duration_s)
        self._fetch()
        self.moved.emit()

    def _fetch(self) -> None:
        """One request at a time, always for the newest time: a slow disk skips frames and never falls behind."""
        projector, t_s = self._projector, self.t_s
        if projector is None or self._jobs.busy:
            return
        if self._steps_owed:
            direction, player = 1 if self._steps_owed > 0 else -1, self._stepped_by
            self._steps_owed -= direction
            self._jobs.run(
                lambda: projector.beside(t_s, direction, player),
                lambda frame_s: self._stepped(t_s, t_s + direction * FRAME_S if frame_s is None else frame_s),
            )
        elif t_s != self._fetched_s:
            self._fetched_s = t_s
            self._jobs.run(lambda: _faces(projector, t_s), self._deliver)

    def _stepped(self, from_s: float, to_s: float) -> None:
        self._go(to_s if self.t_s == from_s else self.t_s)  # a seek in the meantime wins

    def _deliver(self, faces: Faces) -> None:
        self.faces_ready.emit(faces)
        self._fetch()


def _faces(projector: Projector, t_s: float) -> Faces:
    return {player: None if face is None else to_qimage(face) for player, face in projector.at(t_s).items()}
