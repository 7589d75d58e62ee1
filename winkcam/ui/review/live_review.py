"""A review during a game: it asks the session off the UI thread, and offers the table its choices."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import pyqtSignal

from winkcam.game import PublicRuling, Verdict, public_view
from winkcam.game.wording import VERDICT_WORDS, NameOf
from winkcam.play import LiveSession
from winkcam.play.review import Hearing
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.review.page import ReviewPage


class LiveReview(ReviewPage):
    finished = pyqtSignal(arguments=[])

    def __init__(self, session: LiveSession, accused: str, name_of: NameOf) -> None:
        super().__init__(accused, name_of)
        self._session = session
        self.revealed.connect(self._offer_choices)

    def ask(self, jobs: Jobs, hear: Callable[[], Hearing]) -> None:
        jobs.run(hear, self._heard, self._failed)

    @property
    def _latest_ruling(self) -> PublicRuling | None:
        """None in an instant replay."""
        outcome = public_view(self._session.game).outcome
        return outcome if isinstance(outcome, PublicRuling) else None

    def _heard(self, hearing: Hearing) -> None:
        if hearing.exhibit:
            self.set_buttons([Button("Skip ahead", self.reveal, "quiet", key="Enter")])
        self.play(hearing, self._latest_ruling)

    def _failed(self, error: Exception) -> None:
        self.finished.emit()  # The game goes on, and the table shows the verdict if one was given.
        raise error

    def _offer_choices(self) -> None:
        buttons = []
        if self.hearing and self.hearing.exhibit:
            buttons += [
                Button("", partial(self.step, -1), "quiet", key="←"),
                Button("Frame", partial(self.step, 1), "quiet", key="→"),
                Button("Again", self.play_again, "quiet", key="A"),
            ]
        if ruling := self._latest_ruling:
            buttons.append(Button("Overrule", partial(self._offer_overrule, ruling.verdict), key="V"))
        self.set_buttons([*buttons, Button("Play on", self.finished.emit, "primary", key="Enter")])

    def _offer_overrule(self, given: Verdict) -> None:
        others = [verdict for verdict in Verdict if verdict is not given]
        choices = [
            Button(
                f"We say: {VERDICT_WORDS[verdict].lower()}", partial(self._overrule, verdict), "danger", key=str(key)
            )
            for key, verdict in enumerate(others, 1)
        ]
        self.set_buttons([*choices, Button("Back", self._offer_choices, key="Esc")])

    def _overrule(self, verdict: Verdict) -> None:
        self._session.overrule(verdict)
        self.reveal(self._latest_ruling)
