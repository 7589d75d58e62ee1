"""Plays the highlights, one clip after another: at the end of a game, or on a screen of their own in its replay."""

from collections.abc import Callable
from functools import partial

from PyQt6 import sip
from PyQt6.QtCore import QElapsedTimer, QPointF, QRectF, QTimer, pyqtSignal, pyqtSlot
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.errors import InputError
from winkcam.game.wording import NameOf, name_in_sentences
from winkcam.replay.captions import Caption
from winkcam.replay.clip import Clip, ClipFrame, shots
from winkcam.replay.face_video import ReadFaces
from winkcam.replay.highlights import reel_of
from winkcam.replay.replay import Replay
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.boxes import STRETCH, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing, FaceView
from winkcam.ui.kit.theme import px
from winkcam.ui.replay.exporter import Exporter

_FACE_PX, _FPS = 400, 30


class ReelPlayer(QWidget):
    """Plays clips. It holds the pictures of two at most: the one on the screen, and the next."""

    finished = pyqtSignal(arguments=[])

    def __init__(self, faces: ReadFaces, jobs: Jobs, name_of: NameOf) -> None:
        super().__init__()
        self._read, self._jobs, self._name_of = faces, jobs, name_of
        self.title, self.detail = Label("", "title", colours.GOLD, centred=True), Label("", "large", centred=True)
        self.faces = [fix_size(FaceView(), _FACE_PX) for _ in range(2)]
        self._dots = fix_size(Drawing(self._paint_dots), height=14)
        self._clips: list[Clip] = []
        self._loaded: dict[int, list[ClipFrame]] = {}
        self._number = 0
        self._shown: ClipFrame | None = None
        self._clock, self._timer = QElapsedTimer(), QTimer(self)
        self._timer.timeout.connect(self._tick)
        pictures = row(STRETCH, *self.faces, STRETCH, spacing=24)
        self.setLayout(column(self.title, (pictures, 1), self.detail, self._dots, spacing=6))

    def play(self, clips: list[Clip]) -> None:
        self._clips, self._loaded, self._number, self._shown = list(clips), {}, 0, None
        self._fetch(0)
        self._timer.start(1000 // _FPS)
        self._dress(clips[0])
        for face in self.faces:
            face.set_image(None)

    def stop(self) -> None:
        self._timer.stop()
        self._clips, self._loaded = [], {}

    def _fetch(self, number: int) -> None:
        if number < len(self._clips):
            self._jobs.run(
                partial(list, shots(self._clips[number], self._read, _FPS)), partial(self._take, self._clips, number)
            )

    def _take(self, clips: list[Clip], number: int, frames: list[ClipFrame]) -> None:
        if not sip.isdeleted(self) and clips is self._clips:
            self._loaded[number] = frames

    def _tick(self) -> None:
        if (frames := self._loaded.get(self._number)) is None:
            return
        if self._shown is None:
            self._clock.start()
            self._dress(self._clips[self._number])
            self._fetch(self._number + 1)
        index = self._clock.elapsed() * _FPS // 1000
        if index < len(frames):
            self._show(frames[index])
            return
        del self._loaded[self._number]
        self._number, self._shown = self._number + 1, None
        if self._number == len(self._clips):
            self.stop()
            self.finished.emit()

    def _dress(self, clip: Clip) -> None:
        self.title.setText(clip.caption.headline)
        self.detail.setText(clip.caption.detail)
        for face, player in zip(self.faces, clip.players, strict=False):
            face.set_colour(player)
        self.faces[1].setVisible(len(clip.players) > 1)
        self._dots.update()

    def _show(self, frame: ClipFrame) -> None:
        before, self._shown = self._shown, frame
        for place, (player, image) in enumerate(zip(self._clips[self._number].players, frame.faces, strict=True)):
            if before is None or before.faces[place] is not image:
                self.faces[place].set_image(image)
                self.faces[place].set_caption(self._name_of(player) + " · slow motion" * (frame.slowed and not place))

    def _paint_dots(self, painter: QPainter, rect: QRectF) -> None:
        for number in range(len(self._clips)):
            centre = rect.center() + QPointF(px(22) * (number - (len(self._clips) - 1) / 2), 0)
            fill = colours.GOLD if number <= self._number else colours.LINE
            paint.rounded(painter, paint.square(centre, px(10)), px(5), fill)


class HighlightsScreen(KeyedScreen):
    def __init__(self, replay: Replay, exporter: Exporter, on_back: Callable[[], object]) -> None:
        super().__init__()
        assert replay.faces is not None
        name_of, self._jobs = name_in_sentences(replay.timeline.names), Jobs()
        self._clips: list[Clip] = []
        self.reel = ReelPlayer(replay.faces, self._jobs, name_of)
        self.note = Label("", "small", colours.MUTED, centred=True)
        self._again = Button("Play again", lambda: self.reel.play(self._clips), key="Space")
        self._save = Button("Save as a video", exporter.highlights, "primary", key="M")
        buttons = row(STRETCH, Button("Back", on_back, "quiet", key="Esc"), self._again, self._save, STRETCH)
        self.setLayout(column((self.reel, 1), self.note, buttons, spacing=6, margin=(24, 14)))
        self._take([])
        exporter.reported.connect(self._report)
        self._jobs.run(lambda: reel_of(replay, name_of), self._take, self._failed)

    def shutdown(self) -> None:
        self.reel.stop()
        self._jobs.shutdown()

    def _take(self, clips: list[Clip]) -> None:
        self._clips = clips
        for button in (self._again, self._save):
            button.setEnabled(bool(clips))
        if clips:
            self.reel.play(clips)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self.reel.title.setText("No highlights")
        self.note.setText(str(error))

    @pyqtSlot(object)
    def _report(self, news: Caption) -> None:
        self.note.setText(f"{news.headline}  {news.detail}")
