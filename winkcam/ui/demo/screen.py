"""Runs the sample game at the videos' pace, or as fast as this machine can read them, and stops for each replay."""

import time
from collections.abc import Callable
from dataclasses import replace

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QWidget

from winkcam.game import Place, PublicRuling, PublicView, Showing, cards_held, public_view
from winkcam.play import LiveSession
from winkcam.play.demo.game import DemoGame, DemoProgress
from winkcam.play.flow import Cue, Flow, OpenReview
from winkcam.play.machine import GLANCE_S, STAMP_S
from winkcam.play.review import FaceClip, grounds
from winkcam.play.views import TableView, player_view, table_view
from winkcam.ui.demo.phone_screen import PhoneScreen
from winkcam.ui.demo.phones import PhoneRow
from winkcam.ui.finale.end_page import EndPage
from winkcam.ui.finale.finale import Finale
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import to_qimage
from winkcam.ui.kit.splash import splash
from winkcam.ui.review.page import ReviewPage, WinkCamPage
from winkcam.ui.table import pages
from winkcam.ui.table.display import Prompt, TableDisplay

_FRAME_S = 1 / 30
_HURRIED_S = 0.25
_SUSPENSE_S, _VERDICT_STAYS_S = 1.0, 3.5
_LAST_WORDS = "Every wink and verdict came from the phones’ videos."


class DemoScreen(KeyedScreen):
    """The sample game on the table's screen. `open_game` is called off the UI thread."""

    closed = pyqtSignal(arguments=[])

    def __init__(self, open_game: Callable[[], DemoGame]) -> None:
        super().__init__()
        self.display: TableDisplay | None = None
        self.review: ReviewPage | None = None
        self.phone = fix_size(PhoneScreen(), 232)
        self._phone_shows: object = None
        self.request = Label("", "hero", colours.TEXT, centred=True)
        self.caption = Label("", "large", colours.GOLD, wrap=True, centred=True)
        self.is_over, self._scripted_caption = False, ""
        self._game: DemoGame | None = None
        self._finale: Finale | None = None
        self._jobs, self._timer = Jobs(), QTimer(self)
        self._verdict: list[TableView] = []  # its stamp and its score, until each is revealed
        self._suspense = QTimer(self)
        self._suspense.timeout.connect(self._reveal)
        self._due_s, self._is_hurried, self._is_replaying = 0.0, False, False
        self._pause = Button("Pause", self._go_on, "quiet", size="small", key="Space", checkable=True)
        self._back = Button("Back", self._close, "quiet", size="small", key="Esc")
        self._next = Button("Next", self._hurry, "quiet", size="small", key="Enter")
        self._timer.setSingleShot(True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._go_on)
        self._stage, self._bar = column(splash("Opening the videos…"), spacing=4), fix_size(QWidget(), height=72)
        self._bar.setLayout(row(self._back, self._pause, (self.caption, 1), self._next))
        self.setLayout(column((self._stage, 1), self._bar, spacing=4, margin=(14, 8)))
        self._bar.hide()

        def open_it() -> DemoGame:
            self._game = open_game()  # Here, so that it is closed even if the window is first.
            return self._game

        self._jobs.run(open_it, self._introduce)

    def shutdown(self) -> None:
        self._timer.stop()
        self._suspense.stop()
        self._jobs.shutdown()
        if self._finale:
            self._finale.shutdown()
        if self._game:
            self._game.close()

    def _close(self) -> None:
        """Go back to the first screen, or quit if the demo was started by itself."""
        self.closed.emit() if self.receivers(self.closed) else self.quit()

    def _introduce(self, game: DemoGame) -> None:
        self._phones = PhoneRow({player.colour: player.hand for player in game.script.players}, compact=False)
        self._set_stage(self.request, self._phones)
        self._bar.show()
        self._go_on()

    def _begin(self, session: LiveSession) -> None:
        self.display = TableDisplay(public_view(session.game), session.plan.names, shows_keys=False)
        self._phones = fix_size(PhoneRow(self._phones.hands, compact=True), height=166)
        self._set_stage(self._phones, main := QWidget())
        main.setLayout(row((self.display, 1), self.phone, spacing=8))
        self._is_hurried = False
        self._show_table(session)

    def _set_stage(self, top: QWidget, main: QWidget) -> None:
        clear(self._stage)
        self._stage.addWidget(top)
        self._stage.addWidget(main, 1)

    def _hurry(self) -> None:
        """Skip to the verdict, or else to the next move."""
        if self._verdict:
            self._reveal()
            return
        self._is_hurried = not self._is_replaying
        self._pause.setChecked(False)
        self._go_on()

    def _go_on(self) -> None:
        game = self._game
        if not game or self._jobs.busy or self._pause.isChecked() or self._verdict:
            return
        self._timer.stop()
        if self._is_replaying and game.session:
            self._show_table(game.session)
        if game.is_over:
            return
        by_s = _HURRIED_S if self._is_hurried else _FRAME_S

        def advance() -> tuple[DemoProgress, list[QImage | None]]:
            progress = game.advance(by_s)
            return progress, [to_qimage(picture.rgb()) if picture else None for picture in progress.pictures]

        self._jobs.run(advance, lambda done: self._show_progress(game, *done))

    def _show_progress(self, game: DemoGame, progress: DemoProgress, pictures: list[QImage | None]) -> None:
        script, session = game.script, game.session
        if session is None:
            self._phones.singled_out = colour = script.players[script.introduced_at(progress.t_s)].colour
            self.request.setText(f"Everyone, look at {colour.capitalize()}")
        elif self.display is None:
            self._begin(session)
        self._phones.show_pictures(pictures)
        if (caption := script.caption_at(progress.t_s)) != self._scripted_caption:
            self._scripted_caption = caption
            self.caption.setText(caption)
        if progress.step and session:
            self._show_move(session, progress.clip)
        if session:
            self._show_phone(session, progress.t_s)
        if not self._is_replaying:
            now_s = time.monotonic()
            # Time that a slow machine loses is not made up later.
            self._due_s = now_s if self._is_hurried else max(self._due_s + _FRAME_S, now_s - _FRAME_S)
            self._timer.start(max(0, round(1000 * (self._due_s - now_s))))

    def _show_phone(self, session: LiveSession, t_s: float) -> None:
        """Show the phone of whoever is to act, or just after a call that of the card's holder."""
        self.phone.setVisible(not (self._is_replaying or self.is_over))
        game = session.game
        call = game.last.move if game.last and isinstance(game.last.move, Place) else None
        called = call.card if call and t_s < call.t + GLANCE_S else None
        if (id(game.last), called) == self._phone_shows:
            return
        self._phone_shows, hands = (id(game.last), called), self._phones.hands
        flow = Flow(public_view(game), session.plan.names, has_hands=True, remote=frozenset(hands))
        owner = next((colour for colour in hands if called in hands[colour]), flow.actor or game.position.turn)
        self.phone.show_view(player_view(replace(flow, cue=Cue.GLANCE if called else None), owner, tuple(hands[owner])))

    def _show_move(self, session: LiveSession, clip: FaceClip | None) -> None:
        assert self.display
        view, self._is_hurried = public_view(session.game), False
        if isinstance(view.outcome, PublicRuling):
            self._show_review(session, view, view.outcome, clip)
            return
        self._show_table(session)
        if clip and isinstance(view.outcome, Showing):
            self._replay(WinkCamPage(view.outcome.claim, view, clip, self.display.name_of))
            self.display.present(view, Prompt("Wink cam"))
            self._timer.start(round(1000 * (clip.playback().wink_cam_s + _SUSPENSE_S)))

    def _show_table(self, session: LiveSession) -> None:
        assert self.display and self._game
        view = table_view(Flow(public_view(session.game), session.plan.names, has_hands=True))
        display = self.display
        if self.review:  # Its caption asked a question, which now has its answer.
            self.caption.setText(view.news)
        self.review, self._is_replaying, self.is_over = None, False, self._game.is_over
        if self.is_over:
            self._finale, leave = Finale(session), Button("Done", self._close, "primary", key="Esc")
            self._finale.reveal()
            display.set_page(EndPage(view.game, display.name_of, [leave], self._finale), alone=True)
            self.caption.setText(_LAST_WORDS)
            for button in (self._back, self._pause, self._next):
                button.hide()
        else:
            display.set_page(pages.page_of(view, display.name_of))
        self._phones.hands = {colour: cards_held(session.game, colour) or () for colour in self._phones.hands}
        self._phones.setVisible(not self.is_over)
        display.crowd.set_position(view.game.position)
        display.present(view.game, Prompt(view.prompt, view.actor))

    def _replay(self, page: QWidget) -> None:
        assert self.display
        self._is_replaying = True
        self._phones.hide()
        self.display.set_page(page)

    def _show_review(self, session: LiveSession, game: PublicView, ruling: PublicRuling, clip: FaceClip | None) -> None:
        assert self.display
        display, review = self.display, OpenReview(ruling.accused, ruling.seeker, None)
        phones = frozenset(game.colours)
        flow = Flow(display.view, session.plan.names, remote=phones, review=review, has_clip=clip is not None)
        stamped = replace(review, ruling=ruling, grounds=grounds(session.game.rulings[-1], display.name_of))
        scored = replace(flow, game=game, review=replace(stamped, is_scored=True))
        self._verdict = [table_view(replace(flow, review=stamped)), table_view(scored)]
        self.review, view = ReviewPage(ruling.accused), table_view(flow)
        display.present(view.game, Prompt(view.prompt, view.actor))
        self._replay(self.review)
        self.review.show_view(view, clip)
        self._suspense.start(round(1000 * (clip.playback().first_run_s if clip else _SUSPENSE_S)))

    def _reveal(self) -> None:
        assert self.review and self.display
        view = self._verdict.pop(0)
        self.review.show_view(view, self.review.player.clip)
        self.display.present(view.game, Prompt(view.prompt, view.actor))
        if self._verdict:
            self._suspense.start(round(1000 * STAMP_S))
        else:
            self._suspense.stop()
            self._timer.start(round(1000 * _VERDICT_STAYS_S))
