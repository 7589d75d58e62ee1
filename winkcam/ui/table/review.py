"""The review and the wink cam. They draw the table's view and its clip, and decide nothing."""

from collections.abc import Callable, Sequence
from functools import partial

from PyQt6.QtCore import QEasingCurve, QElapsedTimer, QObject, QRectF, QTimer, QVariantAnimation, pyqtSignal
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.game import Claim, PublicView, Showing, Verdict
from winkcam.game.wording import NameOf, signal_words
from winkcam.play import commands as do
from winkcam.play.commands import Command
from winkcam.play.flow import Phase
from winkcam.play.review import ClipPlayback, ClipPosition, FaceClip
from winkcam.play.views import TableView
from winkcam.ui.kit import colours as c
from winkcam.ui.kit import paint, theme
from winkcam.ui.kit.boxes import STRETCH, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.crowd import Tabletop
from winkcam.ui.kit.eye_trace import EyeTrace
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing, FaceView
from winkcam.ui.table.pages import choice_button

_TICK_MS = 30  # a little faster than a camera; more would take time from the faces that are being watched
_STAMP_HEIGHT = 132
_STAMP_BOX = QRectF(-170, -70, 340, 140)
_STAMP_FALL_MS = 320
_STAMP_AFTER_S = 0.8  # into the wink cam's slow motion


class ClipPlayer(FaceView):
    """Plays a clip. It keeps `seeker`, for its owner to lay out, on the same moment of the face that was signalled."""

    moved = pyqtSignal(float, arguments=["t_s"])

    def __init__(self, colour: str | None) -> None:
        super().__init__(colour)
        self.clip: FaceClip | None = None
        self.position: ClipPosition | None = None
        self.seeker = FaceView()
        self._playback: ClipPlayback | None = None
        self._clock, self._timer = QElapsedTimer(), QTimer(self)
        self._timer.timeout.connect(self._tick)

    def play(self, clip: FaceClip) -> None:
        self.clip, self._playback, self.position = clip, clip.playback(), None
        self.seeker.set_colour(clip.seeker.player if clip.seeker else None)
        self.seeker.setVisible(clip.seeker is not None)
        self._clock.start()
        self._timer.start(_TICK_MS)
        self._tick()

    def step(self, frames: int) -> None:
        """Stop, and move by whole frames."""
        if self._playback and self.position:
            self._timer.stop()
            self._show(self._playback.step(self.position, frames))

    def _tick(self) -> None:
        if self._playback:
            self._show(self._playback.at(self._clock.elapsed() / 1000))

    def _show(self, position: ClipPosition) -> None:
        before, self.position = self.position, position
        if not self.clip or (before and before[1:] == position[1:]):
            return
        self.moved.emit(position.t_s)
        self.set_image(self.clip.picture_at(position.t_s))
        self.set_caption(_caption(self.clip, position))
        if self.clip.seeker:
            self.seeker.set_image(self.clip.seeker.picture_at(position.t_s))


def _caption(clip: FaceClip, position: ClipPosition) -> str:
    if position.frame is None:
        return "No picture"
    if position.speed == 0:
        return f"Frame {position.frame + 1} of {len(clip.frames)}"
    if len(clip.parts) > 1:
        return f"Moment {sum(part.start_s <= position.t_s for part in clip.parts)} of {len(clip.parts)}"
    return "Slow motion" if position.speed < 1 else ""


class Stamp(Drawing):
    """The verdict, brought down like a rubber stamp. It is blank until it has words."""

    def __init__(self) -> None:
        super().__init__()
        self.words, self._colour = "", c.GOLD
        self._fall = QVariantAnimation()
        QObject.setParent(self._fall, self)
        self._fall.setStartValue(0.0)
        self._fall.setEndValue(1.0)
        self._fall.setDuration(_STAMP_FALL_MS)
        self._fall.setEasingCurve(QEasingCurve.Type.OutBack)
        self._fall.valueChanged.connect(self.update)

    def strike(self, words: str, colour: str) -> None:
        self.words, self._colour = words, colour
        self._fall.stop()
        self._fall.start()

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        if not self.words:
            return
        fallen = self._fall.currentValue()
        with paint.fitted(painter, rect, _STAMP_BOX):
            painter.setOpacity(min(fallen, 1))
            painter.scale(zoom := 1.8 - 0.8 * fallen, zoom)
            painter.rotate(-5)
            frame = paint.inset(_STAMP_BOX, 18)
            paint.rounded(painter, frame, 14, theme.colour(c.NIGHT, 0.6), paint.pen(self._colour, 6))
            paint.rounded(painter, paint.inset(frame, 9), 8, None, paint.pen(self._colour, 1.5))
            paint.text(painter, paint.inset(frame, 20), self.words.upper(), 76, self._colour, "display", shrink_to=0.4)


class _ClipPage(Tabletop):
    """The faces side by side, and under them a stamp with its line, and the buttons."""

    def __init__(self, colour: str | None) -> None:
        self.stamp, self.player = Stamp(), ClipPlayer(colour)
        self.line = Label("", "heading", wrap=True, centred=True)
        self._words, self._buttons = row((self.stamp, 1), (self.line, 1), spacing=16), row()
        words, bar = fix_size(QWidget(), height=_STAMP_HEIGHT), fix_size(QWidget(), height=50)
        words.setLayout(self._words)
        bar.setLayout(self._buttons)
        faces = row((self.player, 1), (self.player.seeker, 1))
        super().__init__(column((faces, 1), words, bar, spacing=4, margin=(20, 16)))
        self.player.seeker.hide()

    def _set_buttons(self, buttons: Sequence[Button]) -> None:
        clear(self._buttons)
        self._buttons.addLayout(row(STRETCH, *buttons, STRETCH, spacing=10))
        for button in buttons:
            button.show()  # now, and not at the next turn of the event loop, so that its key works at once


class ReviewPage(_ClipPage):
    """The page of a review, from the dispute to the last verdict."""

    def __init__(self, accused: str | None, send: Callable[[Command], object]) -> None:
        super().__init__(accused)
        self.trace, self._send = EyeTrace(accused), send
        self._words.addWidget(self.trace, 1)
        self.player.moved.connect(self.trace.set_cursor)
        self.trace.hide()

    def show_view(self, view: TableView, clip: FaceClip | None) -> None:
        if clip and clip is not self.player.clip:
            self.trace.set_samples(clip.closures, clip.frames[0].t_s, clip.frames[-1].t_s)
            self.trace.set_highlight(clip.moment)
            self.player.play(clip)
        self.trace.setVisible(bool(clip and clip.closures) and not view.has_phone_each)
        self.line.setText(view.lines[0])
        if view.title != self.stamp.words:
            self.stamp.strike(view.title, c.VERDICT_COLOURS[view.verdict] if view.verdict else c.GOLD)
        self._offer_choices(view)

    def _offer_choices(self, view: TableView) -> None:
        buttons = self._choices(view, do.RevealVerdict, "Enter")
        if (clip := self.player.clip) and view.phase is not Phase.REVIEW and not view.has_phone_each:
            buttons += [
                Button("", partial(self.player.step, -1), "quiet", key="←"),
                Button("Frame", partial(self.player.step, 1), "quiet", key="→"),
                Button("Again", partial(self.player.play, clip), "quiet", key="A"),
            ]
        if view.offered(do.CastVote):
            buttons.append(Button("Show of hands", partial(self._offer_verdicts, view, do.CastVote), key="V"))
        elif view.offered(do.AskForVote):
            buttons += self._choices(view, do.AskForVote, "V")
        elif view.offered(do.Overrule):
            buttons.append(Button("Overrule", partial(self._offer_verdicts, view, do.Overrule), "quiet", key="V"))
        self._set_buttons(buttons + self._choices(view, do.PlayOn, "Enter"))

    def _offer_verdicts(self, view: TableView, kind: type) -> None:
        back = Button("Back", partial(self._offer_choices, view), key="Esc")
        self._set_buttons([*self._choices(view, kind, *map(str, range(1, len(Verdict)))), back])

    def _choices(self, view: TableView, kind: type, *keys: str) -> list[Button]:
        choices = [choice for choice in view.choices if isinstance(choice.command, kind)]
        return [choice_button(choice, key, self._send) for choice, key in zip(choices, keys, strict=False)]


class WinkCamPage(_ClipPage):
    """The signal behind a right claim, or a bluff. It shows the player's mask until there is a `clip`."""

    def __init__(
        self, claim: Claim, game: PublicView, clip: FaceClip | None, name_of: NameOf, send: Callable[[Command], object]
    ) -> None:
        super().__init__(claim.suspect)
        past = signal_words(game.signal_of(claim.suspect)).past
        self.line.setText(f"{name_of(claim.suspect)} {past} at {name_of(claim.seeker)}.")
        self._set_buttons([Button("Skip", partial(send, do.PlayOn()), "quiet", key="Enter")])
        shown = game.outcome if isinstance(game.outcome, Showing) else None
        words = "Bluff" if shown and shown.is_bluff else "Bonus" if shown and shown.bonus else ""
        self.stamp.setVisible(bool(words))
        if clip:
            self.player.play(clip)
            timer = QTimer(self)
            timer.setSingleShot(True)
            timer.timeout.connect(partial(self.stamp.strike, words, c.GOLD))
            timer.start(round(1000 * (clip.playback().real_s + _STAMP_AFTER_S)))
