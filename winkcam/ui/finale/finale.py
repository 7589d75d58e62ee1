"""Gathers one game's portraits, awards and highlights off the UI thread, and keeps them while pages come and go."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QImage

from winkcam.game import public_view
from winkcam.game.wording import name_in_sentences
from winkcam.play.series import Series
from winkcam.play.session import LiveSession
from winkcam.replay.clip import Clip, ClipFrame, shots
from winkcam.replay.finale import Honours, faces_of, honours, portraits
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.picture import to_qimage
from winkcam.ui.replay.export import drawable_names, reel_video

REEL_FPS = 30
_log = logging.getLogger(__name__)


class Finale(QObject):
    """`offer` is given a video for the guests to save, and None when it is gone. An unrecorded game has none."""

    changed = pyqtSignal(arguments=[])

    def __init__(
        self, session: LiveSession, series: Series | None = None, offer: Callable[[Path | None], object] | None = None
    ) -> None:
        super().__init__()
        self.series = Series() if series is None else series
        self.portraits: dict[str, QImage] = {}
        self.honours: Honours | None = None
        self.video: Path | None = None
        self.has_played = False
        """Whether the reel has had its one run unasked."""
        self._session, self._offer = session, offer
        self._ending: object = None
        self._jobs, self._filming, self._stop = Jobs(), Jobs(), threading.Event()
        self._folder: TemporaryDirectory[str] | None = None

    @property
    def has_told_secrets(self) -> bool:
        """From then on, the game must not be reopened."""
        return self.honours is not None and self.honours.tell_secrets

    def begin(self) -> None:
        """The game is over. This much gives nothing away, in case that is undone."""
        session = self._session
        if session.game.last is not self._ending:
            self._ending, self.honours = session.game.last, None
            self.series.record(session.folder, session.plan.names, public_view(session.game))
            self._jobs.run(
                lambda: {player: to_qimage(face) for player, face in portraits(session).items()}, self._take_portraits
            )

    def reveal(self) -> None:
        if self.honours is None and not self._stop.is_set():
            name_of = name_in_sentences(self._session.plan.names)
            self._jobs.run(partial(honours, self._session, name_of), self._take_honours)

    def load(self, clip: Clip, done: Callable[[list[ClipFrame]], object]) -> None:
        """A clip's pictures, at `REEL_FPS`."""
        if not self._stop.is_set():
            self._jobs.run(lambda: list(shots(clip, faces_of(self._session), REEL_FPS)), done)

    def shutdown(self) -> None:
        self._stop.set()
        self._jobs.shutdown()
        self._filming.shutdown()
        if self._offer and self.video:
            self._offer(None)
        if self._folder:
            self._folder.cleanup()
        self.video = self._folder = None

    def _take_portraits(self, faces: dict[str, QImage]) -> None:
        self.portraits = faces
        self.changed.emit()

    def _take_honours(self, found: Honours) -> None:
        if self.honours is not None or self._session.game.last is not self._ending:
            return
        self.honours = found
        self.changed.emit()
        if found.reel and self._offer and self._session.is_recorded:
            self._filming.run(partial(self._film, found.reel), self._take_video, self._filming_failed)

    def _film(self, reel: list[Clip]) -> Path:
        name_of = drawable_names(self._session.plan.names.__getitem__)
        data = reel_video(reel, faces_of(self._session), name_of, self._stop)
        self._folder = TemporaryDirectory(prefix="winkcam-", ignore_cleanup_errors=True)
        video = Path(self._folder.name, "wink-highlights.mp4")
        video.write_bytes(data)
        return video

    def _take_video(self, video: Path) -> None:
        if self._offer:
            self.video = video
            self._offer(video)
            self.changed.emit()

    def _filming_failed(self, error: Exception) -> None:
        _log.warning("The highlights could not be made into a video", exc_info=error)
