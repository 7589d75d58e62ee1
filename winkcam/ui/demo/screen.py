"""Runs a performance at the video's pace, or as fast as this machine can read it, and stops for each review."""

import time
from collections.abc import Callable, Sequence

from PyQt6.QtCore import QPointF, QRectF, Qt, QTimer
from PyQt6.QtGui import QImage, QPaintEvent
from PyQt6.QtWidgets import QWidget

from winkcam.game import PublicRuling, PublicView, public_view
from winkcam.play.demo.game import DemoGame, DemoProgress
from winkcam.play.demo.script import ScriptedPlayer
from winkcam.play.review import Hearing
from winkcam.ui.kit import art, colours, paint, theme
from winkcam.ui.kit.boxes import clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import FaceView, to_qimage
from winkcam.ui.kit.splash import splash
from winkcam.ui.kit.theme import px
from winkcam.ui.review.page import ReviewPage, question
from winkcam.ui.table import pages, prompts
from winkcam.ui.table.display import TableDisplay
from winkcam.ui.table.end_page import end_page
from winkcam.ui.table.entry import Entry

_FRAME_S = 1 / 30
_HURRIED_S = 0.25
_VERDICT_STAYS_S = 5.0
_WIDEST_FOOTAGE = 1920
_LAST_WORDS = "Every verdict came from the video. Your turn: run “winkcam play”."


class Footage(FaceView):
    def __init__(self, players: Sequence[ScriptedPlayer]) -> None:
        super().__init__()
        self._players = players

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.image is None:
            return
        super().paintEvent(event)
        rect = self.picture_rect()
        with paint.painting(self) as painter:
            for player in self._players:
                tag = QRectF(0, 0, px(108), px(28))
                tag.moveCenter(QPointF(rect.left() + player.x * rect.width(), rect.bottom() - px(20)))
                paint.rounded(painter, tag, px(14), theme.colour(colours.NIGHT, 0.8))
                art.paint_chip(painter, QRectF(tag.left(), tag.top(), px(28), px(28)), player.colour)
                paint.text(painter, tag.adjusted(px(28), 0, -px(6), 0), player.colour.capitalize(), px(17), face="bold")


class DemoScreen(KeyedScreen):
    """`open_performance` is called off the UI thread."""

    def __init__(self, open_performance: Callable[[], DemoGame]) -> None:
        super().__init__()
        self.display: TableDisplay | None = None
        self.review: ReviewPage | None = None
        self.caption = Label("", "large", colours.GOLD, wrap=True, centred=True)
        self.is_over, self._scripted_caption = False, ""
        self._performance: DemoGame | None = None
        self._jobs, self._timer = Jobs(), QTimer(self)
        self._due_s, self._is_hurried = 0.0, False
        self._pause = Button("Pause", self._go_on, "quiet", size="small", key="Space", checkable=True)
        self._next = Button("Next", self._hurry, "quiet", size="small", key="Enter")
        self._timer.setSingleShot(True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._go_on)
        self._layout = column(splash("Finding the players in the video…"), spacing=4, margin=(14, 8))
        self.setLayout(self._layout)

        def open_it() -> DemoGame:
            self._performance = open_performance()  # Here, so that it is closed even if the window is first.
            return self._performance

        self._jobs.run(open_it, self._begin)

    def shutdown(self) -> None:
        self._timer.stop()
        self._jobs.shutdown()
        if self._performance:
            self._performance.close()

    def _begin(self, performance: DemoGame) -> None:
        view = public_view(performance.session.game)
        self.display = TableDisplay(view, performance.session.plan.names, show_keys=False)
        self._footage = fix_size(Footage(performance.script.players), height=180)
        bar = fix_size(QWidget(), height=72)
        bar.setLayout(row(self._pause, (self.caption, 1), self._next))
        clear(self._layout)
        self._layout.addLayout(column(self._footage, (self.display, 1), bar, spacing=4))
        self._show_table(performance)
        self._go_on()

    def _hurry(self) -> None:
        """To the verdict, or else to the next move."""
        if self.review and not self.review.is_revealed:
            self.review.reveal()
            return
        self._is_hurried = self.review is None
        self._pause.setChecked(False)
        self._go_on()

    def _go_on(self) -> None:
        performance = self._performance
        is_reviewing = self.review is not None and not self.review.is_revealed
        if not performance or self._jobs.busy or self._pause.isChecked() or is_reviewing:
            return
        self._timer.stop()
        if self.review:
            self._show_table(performance)
        if performance.is_over:
            return
        by_s = _HURRIED_S if self._is_hurried else _FRAME_S
        width = min(round(self.width() * self.devicePixelRatioF()), _WIDEST_FOOTAGE)

        def advance() -> tuple[DemoProgress, QImage | None]:
            progress = performance.advance(by_s)
            return progress, to_qimage(progress.picture.rgb(width)) if progress.picture else None

        self._jobs.run(advance, lambda done: self._show_beat(performance, *done))

    def _show_beat(self, performance: DemoGame, progress: DemoProgress, picture: QImage | None) -> None:
        self._footage.set_image(picture)
        if (caption := performance.script.caption_at(progress.t_s)) != self._scripted_caption:
            self._scripted_caption = caption
            self.caption.setText(caption)
        if progress.step:
            self._is_hurried = False
            view = public_view(performance.session.game)
            if progress.hearing and isinstance(view.outcome, PublicRuling):
                self._show_review(view, progress.hearing, view.outcome)
                return
            self._show_table(performance)
        now_s = time.monotonic()
        # Time that a slow machine loses is not made up later.
        self._due_s = now_s if self._is_hurried else max(self._due_s + _FRAME_S, now_s - _FRAME_S)
        self._timer.start(max(0, round(1000 * (self._due_s - now_s))))

    def _show_table(self, performance: DemoGame) -> None:
        assert self.display
        view = public_view(performance.session.game)
        display, position, page = self.display, view.position, None
        if self.review:  # Its caption asked a question, which now has its answer.
            self.caption.setText(prompts.news(Entry(view), display.name_of))
        self.review, self.is_over = None, performance.is_over
        if self.is_over:
            page = end_page(view, display.name_of, [Button("Quit", self.quit, "primary", key="Esc")])
            self.caption.setText(_LAST_WORDS)
            self._pause.hide()
            self._next.hide()
        elif position.claim:
            page = pages.show_page(position.claim, display.name_of)
        elif position.disputable:
            page = pages.offer_page(view, position.disputable, display.name_of)
        self._footage.setVisible(not self.is_over)
        display.crowd.set_position(position)
        display.present(view, prompts.prompt(Entry(view), display.name_of))
        display.set_page(page)

    def _show_review(self, view: PublicView, hearing: Hearing, ruling: PublicRuling) -> None:
        assert self.display
        display, accused = self.display, ruling.accused
        prompt = prompts.Prompt(question(accused, ruling.seeker, view.signal_of(accused), display.name_of), accused)

        def show_effect() -> None:
            display.present(view, prompt)
            self._timer.start(round(1000 * _VERDICT_STAYS_S))

        self.review = ReviewPage(accused, display.name_of)
        self.review.revealed.connect(show_effect)
        self._footage.hide()
        display.present(display.view, prompt)
        display.set_page(self.review)
        self.review.play(hearing, ruling)
