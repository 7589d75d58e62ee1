"""The screen that plays a past game's highlights."""

from collections.abc import Callable

from PyQt6.QtCore import pyqtSlot

from winkcam.errors import InputError
from winkcam.game.wording import name_in_sentences
from winkcam.replay.captions import Caption
from winkcam.replay.clip import Clip
from winkcam.replay.face_video import ReadFaces
from winkcam.replay.highlights import reel_of
from winkcam.replay.replay import Replay
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.replay.exporter import Exporter
from winkcam.ui.replay.reel import ReelPlayer


class HighlightsScreen(KeyedScreen):
    def __init__(self, replay: Replay, faces: ReadFaces, exporter: Exporter, on_back: Callable[[], object]) -> None:
        super().__init__()
        name_of, self._jobs = name_in_sentences(replay.timeline.names), Jobs()
        self._clips: list[Clip] = []
        self.reel, self.note = ReelPlayer(faces, self._jobs, name_of), Label("", "small", c.MUTED, centred=True)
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
