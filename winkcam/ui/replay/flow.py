"""Joins the replay's screens: past games, the league, the replay, its story, its rulings and its highlights."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QProgressBar, QWidget

from winkcam.capture.layout import Lens
from winkcam.errors import InputError
from winkcam.replay.captions import TimelineItem
from winkcam.replay.library import OnProgress, PastGame, clear_recordings, delete_session, list_games
from winkcam.replay.replay import Replay, open_session
from winkcam.replay.source import is_video
from winkcam.replay.words import SPOILER, date_and_time, file_size
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, column, fix_size, row
from winkcam.ui.kit.button import Button, Kind
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.kit.picture import mask_drawing
from winkcam.ui.replay.library import League, Library, RulingsScreen
from winkcam.ui.replay.names import NamesScreen
from winkcam.ui.replay.reel import HighlightsScreen
from winkcam.ui.replay.story_screen import StoryScreen
from winkcam.ui.replay.viewer import Viewer
from winkcam.vision.seating import Calibrated

_BAR_STEPS = 1000


class MessageScreen(KeyedScreen):
    """A message with a way back, and perhaps a button to `go_on` that needs a deliberate key."""

    def __init__(
        self, title: str, text: str, on_back: Callable[[], object], back: str = "Back", go_on: Button | None = None
    ) -> None:
        super().__init__()
        self.title = Label(title, "title", c.GOLD, centred=True)
        self.text = fix_size(Paragraph(text, c.TEXT, largest_px=20, centred=True), height=90)
        self._bar = QProgressBar()
        self._bar.hide()
        buttons = row(STRETCH, Button(back, on_back, key="Esc"), *([go_on] if go_on else []), STRETCH)
        mask = fix_size(mask_drawing(winking=True), height=130)
        middle = column(STRETCH, mask, self.title, self.text, self._bar, buttons, STRETCH, spacing=20)
        self.setLayout(row(STRETCH, (middle, 3), STRETCH))

    def show_progress(self, share: float | None) -> None:
        """Show the bar. With None it only shows that work is going on."""
        self._bar.setRange(0, 0 if share is None else _BAR_STEPS)
        self._bar.setValue(round(min(share or 0.0, 1.0) * _BAR_STEPS))
        self._bar.show()


class ReplayFlow(QWidget):
    """Opens `path`, which is a session folder, a journal or a video; without one, the library.

    The other arguments are for a video. `alone` makes it the whole program: going back closes the window, and a `path`
    that cannot be opened raises its InputError, which ends the command with that message.
    """

    closed = pyqtSignal(arguments=[])
    _progressed = pyqtSignal(float, arguments=["share"])

    def __init__(
        self,
        path: Path | None = None,
        *,
        lens: Lens | None = None,
        signal: str = "wink",
        profiles: Mapping[int, Calibrated] | None = None,
        alone: bool = False,
    ) -> None:
        super().__init__()
        self._video_options, self._strict = (lens, signal, profiles), alone and path is not None
        self._has_library, self._library_row = path is None, 0
        self._jobs = Jobs()
        self._opened = ExitStack()  # only the jobs' thread touches it, until that has ended
        self.viewer: Viewer | None = None
        self.page: QWidget = QWidget(self)
        self._progressed.connect(self._show_progress)
        if alone:
            self.closed.connect(lambda: (self.window() or self).close())
        if path is None:
            self._list()
        else:
            self._open(path)

    def shutdown(self) -> None:
        self._show(QWidget())
        self._drop_viewer()
        self._jobs.shutdown()
        self._opened.close()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.page.setGeometry(self.rect())

    def _show(self, page: QWidget) -> None:
        """Show a page in place of the last. The viewer is kept, to be returned to as it was left."""
        old, self.page = self.page, page
        old.hide()
        if isinstance(old, StoryScreen | HighlightsScreen | NamesScreen):
            old.shutdown()
        elif isinstance(old, Library):
            self._library_row = old.current
        if old is not self.viewer:
            old.deleteLater()
        page.setParent(self)
        page.setGeometry(self.rect())
        page.show()
        QWidget.setFocusProxy(self, page)
        page.setFocus()

    def _drop_viewer(self) -> None:
        if self.viewer is not None:
            self.viewer.shutdown()
            self.viewer.deleteLater()
            self.viewer = None

    def _back(self) -> None:
        self._jobs.cancel()
        if not self._has_library:
            self.closed.emit()
            return
        self._list()
        self._drop_viewer()
        self._jobs.run(self._opened.close)

    def _wait(self, title: str, text: str, back: Callable[[], object]) -> None:
        self._show(page := MessageScreen(title, text, back))
        page.show_progress(None)

    def _progress(self) -> OnProgress:
        """A callback for the next job, which moves the bar and ends that job once the user has gone back."""
        check = self._jobs.checkpoint()

        def on_progress(done: float, total: float | None) -> None:
            check()
            if total:
                self._progressed.emit(done / total)

        return on_progress

    def _list(self) -> None:
        self._wait("Past games", "One moment…", self.closed.emit)
        self._jobs.run(partial(list_games, self._progress()), self._show_library, self._failed)

    def _show_library(self, games: list[PastGame]) -> None:
        library = Library(games, self._library_row)
        library.league_wanted.connect(lambda: self._show(League(games, partial(self._show_library, games))))
        library.clear_wanted.connect(self._clear)
        library.left.connect(self.closed)
        library.open_wanted.connect(self._open)
        library.delete_wanted.connect(self._ask_to_delete)
        self._show(library)

    def _clear(self, games: list[PastGame]) -> None:
        self._wait("Clearing old recordings", "The moves and scores stay.", self._back)
        self._jobs.run(partial(clear_recordings, games, self._progress()), lambda _: self._list(), self._failed)

    def _ask_to_delete(self, game: PastGame) -> None:
        def delete() -> None:
            self._wait("Deleting", "One moment…", lambda: None)
            self._jobs.run(partial(delete_session, game.folder), lambda _: self._list(), self._failed)

        started, size = date_and_time(game.summary.started), file_size(game.summary.size_bytes)
        text = f"{started}, {size}.\nIts moves and faces will be lost."
        go_on = Button("Delete", delete, "danger", key="Y")
        self._show(MessageScreen("Delete this game?", text, self._list, "Keep it", go_on))

    def _open(self, path: Path) -> None:
        on_progress, of_video = self._progress(), is_video(path)

        def load() -> Replay:
            if of_video:
                from winkcam.replay.plain_video import open_video  # MediaPipe takes seconds to import

                replay = open_video(path, *self._video_options, on_progress=on_progress)
            else:
                replay = open_session(path)
            self._opened.callback(replay.close)
            return replay

        self._wait("Looking for winks" if of_video else "Opening", path.absolute().name, self._back)
        self._jobs.run(load, self._warn_of_spoilers, self._failed)

    def _show_progress(self, share: float) -> None:
        if isinstance(self.page, MessageScreen):
            self.page.show_progress(share)

    def _failed(self, error: Exception) -> None:
        if self._strict or not isinstance(error, InputError):
            raise error
        self._show(MessageScreen("That did not work", str(error), self._back))

    def _warn_of_spoilers(self, replay: Replay) -> None:
        if replay.spoils:
            go_on = Button("Show the secrets", partial(self._view, replay), "danger", key="Y")
            self._show(MessageScreen("Spoilers ahead", SPOILER, self._back, go_on=go_on))
        else:
            self._view(replay)

    def _view(self, replay: Replay) -> Viewer:
        def way_to(text: str, key: str, make_page: Callable[[], QWidget], kind: Kind = "secondary") -> Button:
            return Button(text, lambda: self._show(make_page()), kind, size="small", key=key)

        back = self._return_to_viewer
        if replay.timeline.game:
            pages = [way_to("Rulings", "R", lambda: RulingsScreen(replay, back))]
        else:
            pages = [way_to("Give names", "I", lambda: NamesScreen(replay, partial(self._view_again, replay)))]
        pages.append(way_to("The story", "S", lambda: StoryScreen(replay, back)))
        if replay.faces and replay.winks:
            pages.append(way_to("Highlights", "H", lambda: HighlightsScreen(replay, viewer.exporter, back), "primary"))
        self.viewer = viewer = Viewer(replay, self._jobs, self._back, pages)
        self._show(viewer)
        return viewer

    def _view_again(self, replay: Replay) -> None:
        """Make the viewer anew, for the new names, at the same time."""
        t_s = self.viewer.playhead.t_s if self.viewer else 0.0
        self._drop_viewer()
        self._view(replay).playhead.seek(t_s)

    def _return_to_viewer(self, to_watch: TimelineItem | None = None) -> None:
        assert self.viewer is not None
        self._show(self.viewer)
        if to_watch:
            self.viewer.watch(to_watch)
