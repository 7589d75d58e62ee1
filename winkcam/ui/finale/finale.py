"""Gathers one game's portraits, awards and highlights off the UI thread, and keeps them while pages come and go."""

import logging
from collections.abc import Callable, Collection
from functools import partial

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QImage

from winkcam.evening.tally import Tally
from winkcam.game.wording import name_in_sentences
from winkcam.play.session import LiveSession
from winkcam.replay.highlights import Honours, honours, portraits
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.picture import to_qimage
from winkcam.ui.replay.export import drawable_names, reel_video

_log = logging.getLogger(__name__)


class Finale(QObject):
    """The end of one game. Its owner must call `shutdown`.

    `offer` is given the highlights as an MP4 for the guests to save, and None when they are withdrawn. They are only
    ever in memory, so nothing is left behind if winkcam is killed. An unrecorded game offers none.
    """

    changed = pyqtSignal(arguments=[])

    def __init__(
        self,
        session: LiveSession,
        tally: Callable[[], Tally] = Tally,
        offer: Callable[[bytes | None], object] | None = None,
    ) -> None:
        super().__init__()
        self.session, self.tally = session, tally
        self._portraits: dict[str, QImage] = {}
        self.honours: Honours | None = None
        self.faces, self.jobs = session.frames, Jobs()
        self.is_offered = self.has_played = False
        self._offer = offer
        self._ending: object = None
        self._left_out: frozenset[str] = frozenset()
        self._is_revealed = False
        self._filming = Jobs()

    @property
    def is_filming(self) -> bool:
        return self._filming.busy

    @property
    def portraits(self) -> dict[str, QImage]:
        return {colour: face for colour, face in self._portraits.items() if colour not in self._left_out}

    def begin(self) -> None:
        """Fetch the portraits, once the game is over. They give nothing away, in case the ending is undone."""
        session = self.session
        if session.game.last is not self._ending:
            self._ending, self.honours, self._is_revealed = session.game.last, None, False
            self.jobs.run(
                lambda: {player: to_qimage(face) for player, face in portraits(session).items()}, self._take_portraits
            )

    def reveal(self) -> None:
        """Fetch the awards and the highlights, once."""
        self.begin()
        if not self._is_revealed:
            self._is_revealed = True
            self._fetch_honours()

    def _fetch_honours(self) -> None:
        name_of, left_out = name_in_sentences(self.session.plan.names), self._left_out
        self.jobs.run(partial(honours, self.session, name_of, left_out), partial(self._take_honours, left_out))

    def leave_out(self, colours: Collection[str]) -> None:
        """Keep these players' faces off the podium and out of the highlights."""
        left_out = frozenset(colours) & self.session.plan.names.keys()
        if left_out == self._left_out:
            return
        self._left_out = left_out
        self._withdraw()
        if self.honours:
            self.honours = self.honours._replace(awards=[], reel=[])
        self.changed.emit()
        if self._is_revealed:
            self._fetch_honours()

    def shutdown(self) -> None:
        self._withdraw()
        self.jobs.shutdown()
        self._filming.shutdown()

    def _withdraw(self) -> None:
        self._filming.cancel()
        if self._offer and self.is_offered:
            self._offer(None)
        self.is_offered = False

    def _take_portraits(self, faces: dict[str, QImage]) -> None:
        self._portraits = faces
        self.changed.emit()

    def _take_honours(self, left_out: frozenset[str], found: Honours) -> None:
        if left_out != self._left_out or self.session.game.last is not self._ending:
            return
        self._withdraw()
        self.honours = found
        if found.reel and self._offer and self.session.is_recorded:
            name_of = drawable_names(self.session.plan.names.__getitem__)
            film = partial(reel_video, found.reel, self.faces, name_of, self._filming.checkpoint())
            self._filming.run(film, self._take_video, self._filming_failed)
        self.changed.emit()

    def _take_video(self, video: bytes) -> None:
        if self._offer:
            self.is_offered = True
            self._offer(video)
            self.changed.emit()

    def _filming_failed(self, error: Exception) -> None:
        _log.warning("The highlights could not be made into a video", exc_info=error)
        self.changed.emit()
