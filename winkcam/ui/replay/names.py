"""The screen on which the people in a plain video are given names."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PyQt6.QtWidgets import QLineEdit, QWidget

from winkcam.capture.frame import Image
from winkcam.errors import InputError
from winkcam.replay.face_video import ReadFaces
from winkcam.replay.replay import Replay
from winkcam.setup.profiles import MAX_NAME_LENGTH, tidy_name
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import FaceView

_ACROSS, _FACE = 4, 190


class NamesScreen(KeyedScreen):
    def __init__(self, replay: Replay, on_done: Callable[[], object]) -> None:
        super().__init__()
        self._replay, self._on_done, self._jobs = replay, on_done, Jobs()
        self.fields: dict[str, QLineEdit] = {}
        self.problem, people = Label("", "body", c.BAD, centred=True), grid(spacing=20)
        for number, player in enumerate(replay.timeline.players):
            face, field = fix_size(FaceView(player), _FACE, _FACE), QLineEdit(replay.marks.names.get(player, ""))
            field.setMaxLength(MAX_NAME_LENGTH)
            field.setPlaceholderText("Name")
            self.fields[player] = fix_size(field, _FACE)
            people.addLayout(column(face, field, spacing=6), *divmod(number, _ACROSS))
            if replay.faces:
                self._jobs.run(partial(_first_face, replay.faces, player), face.set_image)
        back, save = Button("Back", on_done, "quiet", key="Esc"), Button("Save", self._save, "primary", key="Enter")
        title = Label("Who is who?", "title", c.GOLD, centred=True)
        middle, buttons = row(STRETCH, people, STRETCH), row(STRETCH, back, save, STRETCH)
        self.setLayout(column(title, STRETCH, middle, STRETCH, self.problem, buttons, spacing=8, margin=(24, 14)))
        QWidget.setFocusProxy(self, next(iter(self.fields.values())))

    def shutdown(self) -> None:
        self._jobs.shutdown()

    def focusNextPrevChild(self, next: bool) -> bool:
        """Let Tab go from one name to the next."""
        return QWidget.focusNextPrevChild(self, next)

    def _save(self) -> None:
        names = {player: name for player, field in self.fields.items() if (name := tidy_name(field.text()))}
        try:
            self._replay.set_marks(replace(self._replay.marks, names=names))
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self._on_done()


def _first_face(faces: ReadFaces, player: str) -> Image | None:
    return next((image for _, image in faces(player, 0.0, float("inf"))), None)
