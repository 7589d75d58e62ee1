"""Asks where to save an export, and writes it off the UI thread."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtWidgets import QWidget

from winkcam.errors import InputError
from winkcam.replay.captions import Caption, TimelineItem
from winkcam.replay.replay import Replay
from winkcam.replay.words import clock
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.save_dialog import SaveDialog
from winkcam.ui.replay.export import export_clip, export_events


class Exporter(QObject):
    reported = pyqtSignal(object, arguments=["caption"])

    def __init__(self, replay: Replay, screen: QWidget) -> None:
        super().__init__()
        self._replay, self._dialog = replay, SaveDialog(screen)
        self._jobs = Jobs()

    def clip(self, item: TimelineItem, suffix: str) -> None:
        name = f"{'wink' if item.signal else 'dispute'}-{clock(item.t_s).replace(':', '-')}"
        self._save(name, suffix, lambda path: export_clip(self._replay, item, path))

    def events(self) -> None:
        self._save("wink-events", ".csv", lambda path: export_events(self._replay, path))

    def shutdown(self) -> None:
        """An export that is under way is finished first."""
        self._jobs.shutdown()

    def _save(self, name: str, suffix: str, write: Callable[[Path], None]) -> None:
        if self._jobs.busy:
            self.reported.emit(Caption("One moment…", "The last export is still being saved."))
            return
        try:
            path = self._dialog.ask("Export", Path(f"{name}{suffix}"))
        except InputError as error:
            self._failed(error)
            return
        if path is None:
            return
        self.reported.emit(Caption("Saving…", str(path)))
        self._jobs.run(lambda: write(path), lambda _: self.reported.emit(Caption("Saved", str(path))), self._failed)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self.reported.emit(Caption("Not saved", str(error)))
