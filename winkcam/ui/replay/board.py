"""The board as it stood at a time, and the move that led to it."""

from PyQt6.QtWidgets import QWidget

from winkcam.game import Ruling, Step
from winkcam.game.wording import NameOf, describe_effect, describe_step
from winkcam.replay.timeline import Timeline
from winkcam.ui.kit.boxes import column, fix_size
from winkcam.ui.kit.colours import TEXT
from winkcam.ui.kit.crowd import CrowdView
from winkcam.ui.replay.paragraph import Paragraph


class Board(QWidget):
    def __init__(self, timeline: Timeline, name_of: NameOf) -> None:
        super().__init__()
        self._timeline, self._name_of = timeline, name_of
        self.crowd, self.last_move = CrowdView(), Paragraph(colour=TEXT, centred=True)
        self.setLayout(column((self.crowd, 1), fix_size(self.last_move, height=48), spacing=4))

    def show_time(self, t_s: float) -> None:
        if view := self._timeline.view_at(t_s):
            claim, step = view.position.claim, self._timeline.step_at(t_s)
            self.crowd.set_position(view.position, marked=claim.card if claim else None)
            self.last_move.set_text(self._describe(step) if step else "The cards are dealt.")

    def _describe(self, step: Step) -> str:
        """A ruling's reason is the commentary's to give."""
        if isinstance(ruling := step.outcome, Ruling):
            return describe_effect(ruling.effect, ruling.disputed, self._name_of)
        return describe_step(step, self._name_of)
