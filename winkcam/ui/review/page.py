"""The review: the question, the accused's face, and then the verdict."""

from collections.abc import Sequence

from PyQt6.QtCore import QElapsedTimer, QTimer, pyqtSignal
from PyQt6.QtWidgets import QWidget

from winkcam.game import PublicRuling, Verdict, wording
from winkcam.game.wording import NameOf
from winkcam.play.review import Exhibit, Hearing
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.crowd import Tabletop
from winkcam.ui.kit.eye_trace import EyeTrace
from winkcam.ui.kit.label import Label, with_units_joined
from winkcam.ui.kit.picture import FaceView
from winkcam.ui.review.reel import SLOW, Reel, Shot
from winkcam.ui.review.stamp import Stamp

_TICK_MS = 30  # a little faster than a camera; more would take time from the faces that are being watched
_SUSPENSE_S = 1.0
"""A verdict without pictures comes this long after the page opens. That outlasts the wait for the camera, whose length
would tell a lost face from a wink under way."""
_SPEEDS = {1: "Real speed", SLOW: "Slow motion ×¼", 2 * SLOW: "Slow motion ×½"}


def question(accused: str, seeker: str, kind: str, name_of: NameOf) -> str:
    return f"Did {name_of(accused)} {wording.signal_words(kind).verb} at {name_of(seeker)}?"


class ReviewPage(Tabletop):
    """It opens at once, plays the hearing when that arrives, and ends on the verdict."""

    revealed = pyqtSignal(arguments=[])

    def __init__(self, accused: str, name_of: NameOf) -> None:
        super().__init__()
        self.stamp, self.face, self.trace = Stamp(), FaceView(accused), EyeTrace(accused)
        self.grounds = Label("The referee is looking…", "large", wrap=True, centred=True)
        self.effect = fix_size(Label("", "large", c.GOLD, centred=True), height=36)
        self.hearing: Hearing | None = None
        self.shot: Shot | None = None
        self._name_of = name_of
        self._ruling: PublicRuling | None = None
        self._reel: Reel | None = None
        self._clock, self._timer = QElapsedTimer(), QTimer(self)
        self._clock.start()
        self._timer.timeout.connect(self._tick)
        self._buttons = row()
        bar = fix_size(QWidget(), height=50)
        bar.setLayout(self._buttons)
        words = column((self.stamp, 1), self.grounds, fix_size(self.trace, height=132), spacing=8)
        self.setLayout(
            column((row((self.face, 4), (words, 3), spacing=16), 1), self.effect, bar, spacing=8, margin=(20, 18))
        )
        self.face.hide()
        self.trace.hide()

    @property
    def is_revealed(self) -> bool:
        return bool(self.stamp.words)

    def set_buttons(self, buttons: Sequence[Button]) -> None:
        clear(self._buttons)
        self._buttons.addLayout(row(STRETCH, *buttons, STRETCH, spacing=10))
        for button in buttons:
            button.show()  # now, and not at the next turn of the event loop, so that its key works at once

    def play(self, hearing: Hearing, ruling: PublicRuling | None) -> None:
        """Without a ruling it is an instant replay."""
        self.hearing, self._ruling = hearing, ruling
        if hearing.exhibit:
            self._load(hearing.exhibit)
            self.grounds.setText("Watch closely…")
            self.play_again()
        else:
            self._timer.start(_TICK_MS)

    def play_again(self) -> None:
        self._clock.start()
        self._timer.start(_TICK_MS)
        self._tick()

    def step(self, frames: int) -> None:
        """Stop, and move by whole frames."""
        if self._reel and self.shot:
            self._timer.stop()
            self._show(self._reel.step(self.shot, frames))

    def reveal(self, ruling: PublicRuling | None = None) -> None:
        """Bring the verdict down now; with `ruling`, the table's in place of the camera's."""
        if self.hearing is None:
            return
        ruling = self._ruling = ruling or self._ruling
        finding = self.hearing.finding
        self.grounds.setText(with_units_joined(wording.announce(finding, self._name_of)))
        if self.hearing.exhibit and not finding.proof:
            self.grounds.setText(f"{self.grounds.text()} This came closest.")
        if ruling:
            self.stamp.strike(wording.VERDICT_WORDS[ruling.verdict], c.VERDICT_COLOURS[ruling.verdict])
            self.effect.setText(wording.describe_effect(ruling.effect, ruling.disputed, self._name_of))
            if ruling.by_table:
                self.grounds.setText("The table has overruled the camera.")
        elif finding.proof:
            self.stamp.strike("Caught", c.VERDICT_COLOURS[Verdict.SEEN])
        else:
            # Not the verdict: nobody paid for one, and its reason could betray another secret.
            self.stamp.strike("No replay", c.MUTED)
            self.grounds.setText("The camera has nothing to show of this one.")
        self.revealed.emit()

    def _load(self, exhibit: Exhibit) -> None:
        times_s = [frame.t_s for frame in exhibit.frames]
        self._reel = Reel(times_s, exhibit.moment)
        self.trace.set_samples(exhibit.closures, times_s[0], times_s[-1])
        self.trace.set_highlight(exhibit.moment)
        self.trace.setVisible(bool(exhibit.closures))
        self.face.show()

    def _tick(self) -> None:
        elapsed_s = self._clock.elapsed() / 1000
        if self._reel:
            self._show(self._reel.at(elapsed_s))
        if not self.is_revealed and elapsed_s >= (self._reel.first_run_s if self._reel else _SUSPENSE_S):
            self.reveal()
        if self.is_revealed and not self._reel:
            self._timer.stop()

    def _show(self, shot: Shot) -> None:
        before, self.shot = self.shot, shot
        self.trace.set_cursor(shot.t_s)
        if before and before[1:] == shot[1:]:
            return
        assert self.hearing and self.hearing.exhibit
        frames = self.hearing.exhibit.frames
        if shot.frame is None:
            self.face.set_image(None)
            self.face.set_caption("No picture of this moment")
        else:
            self.face.set_image(frames[shot.frame].rgb)
            self.face.set_caption(_SPEEDS.get(shot.speed, f"Frame {shot.frame + 1} of {len(frames)}"))
