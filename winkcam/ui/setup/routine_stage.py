"""The routine's prompts, large enough to read out of the corner of an eye."""

import math

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.game.wording import listed, signal_words
from winkcam.setup.roster import Guest
from winkcam.setup.routine_run import Cue, Progress, RoutineRun
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours as c
from winkcam.ui.kit import paint
from winkcam.ui.kit.boxes import STRETCH, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label, short_name
from winkcam.ui.kit.picture import Drawing, mask_drawing
from winkcam.ui.kit.theme import px
from winkcam.ui.setup.page import LiveFace


class RoutineStage(QWidget):
    def __init__(self, setup: TableSetup, stop: Button) -> None:
        super().__init__()
        self._setup, self._roster = setup, setup.roster
        self._cues: list[Cue] = []
        self._progress = Progress(-1, 0.0, 0.0)
        self.audience, self.prompt = Label("", "title", c.GOLD, centred=True), Label("", "hero", centred=True)
        self.hint, self._next = Label("", "large", c.MUTED, centred=True), Label("", "large", c.MUTED)
        self._picture, self._bar = row(), fix_size(Drawing(self._paint_bar), height=18)
        words = column(self.audience, self.prompt, self.hint, spacing=0)
        self.setLayout(column(words, (self._picture, 1), self._bar, row((self._next, 1), stop), spacing=16, margin=10))

    def show_progress(self, run: RoutineRun, progress: Progress) -> bool:
        """Returns whether a new prompt has begun."""
        is_new = run.cues is not self._cues or progress.number != self._progress.number
        self._cues, self._progress = run.cues, progress
        if is_new:
            self._show_cue(progress.number)
        if progress.number < 0:
            self.prompt.setText(f"Starting in {max(math.ceil(progress.left_s), 1)}")
        self._bar.update()
        return is_new

    def _show_cue(self, number: int) -> None:
        cue = self._cues[number] if number >= 0 else None
        seats = cue.seats if cue else {seat for each in self._cues for seat in each.seats}
        players = [guest for guest in self._roster.guests if guest.id in seats]
        target = self._target(cue) if cue else None
        is_everyone = len(players) > 1 and {*players, target} >= set(self._roster.in_view)
        self.audience.setText("Everyone" if is_everyone else listed([self._name(guest) for guest in players]))
        if cue:
            self.prompt.setText(self._worded(cue, cue.step.prompt))
        self.hint.setText(
            self._worded(cue, cue.step.hint) if cue else "Sit as you will play. A chime starts each step."
        )
        following = self._cues[number + 1 : number + 2]
        self._next.setText(f"Next: {self._worded(following[0], following[0].step.prompt)}" if following else "")
        clear(self._picture)
        if target:
            mask = mask_drawing(target.colour)
            face = LiveFace(self._setup, target, self._roster.label(target))
            self._picture.addLayout(row(STRETCH, (face, 1), (mask, 1), STRETCH, spacing=30))
        else:
            self._picture.addLayout(row(*(LiveFace(self._setup, guest) for guest in players), spacing=8))

    def _worded(self, cue: Cue, text: str) -> str:
        """Where the players give different signals, the table's is named."""
        signals = {self._roster.seat(guest).signal for guest in self._roster.guests if guest.id in cue.seats}
        signal = signals.pop() if len(signals) == 1 else self._roster.signal
        target = self._target(cue)
        return cue.wording(text, self._name(target) if target else "the camera", signal_words(signal).noun)

    def _target(self, cue: Cue) -> Guest | None:
        return None if cue.target is None else self._roster.guest(cue.target)

    def _name(self, guest: Guest) -> str:
        return short_name(self._roster.label(guest))

    def _paint_bar(self, painter: QPainter, rect: QRectF) -> None:
        """A segment for each prompt, in its target's colour."""
        number, _, share_done = self._progress
        width, radius = rect.width() / max(len(self._cues), 1), rect.height() / 2
        for index, cue in enumerate(self._cues):
            segment = QRectF(index * width + px(3), 0, width - px(6), rect.height())
            paint.rounded(painter, segment, radius, c.RAISED)
            if index <= number:
                target = self._target(cue)
                segment.setWidth(max(segment.width() * (share_done if index == number else 1), rect.height()))
                paint.rounded(painter, segment, radius, c.livery(target.colour).hex if target else c.GOLD)
