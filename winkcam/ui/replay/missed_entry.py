"""Entering a signal that the camera missed: who gave it, and then to whom."""

from PyQt6.QtCore import QObject, pyqtSignal

from winkcam.game.wording import NameOf, signal_words
from winkcam.replay.moments import Caption
from winkcam.replay.replay import Replay
from winkcam.ui.replay.commentary import Action

_HOW = "Click their face, or press its number."


class MissedEntry(QObject):
    changed = pyqtSignal(arguments=[])
    completed = pyqtSignal(str, object, arguments=["winker", "target"])

    def __init__(self, replay: Replay, name_of: NameOf) -> None:
        super().__init__()
        self._replay, self._name_of = replay, name_of
        self.active = False
        self._winker: str | None = None

    def begin(self) -> None:
        self.active, self._winker = True, None
        self.changed.emit()

    def cancel(self) -> None:
        self.active = False
        self.changed.emit()

    def pick(self, player: str | None) -> None:
        """None is a target whom the user is not sure of."""
        if self._winker is None:
            self._winker = player
            self.changed.emit()
        elif player != self._winker:
            self.cancel()
            self.completed.emit(self._winker, player)

    def prompt(self) -> tuple[Caption, list[Action]]:
        cancel = Action("Cancel", "Esc", self.cancel)
        if self._winker is None:
            return Caption("Whose signal did the camera miss here?", _HOW), [cancel]
        verb = signal_words(self._replay.signal_of(self._winker)).verb
        not_sure = Action("Not sure", "0", lambda: self.pick(None))
        return Caption(f"At whom did {self._name_of(self._winker)} {verb}?", _HOW), [not_sure, cancel]
