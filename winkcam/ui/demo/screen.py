"""Runs a performance at the video's pace, or as fast as this machine can read it, and stops for each review."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from PyQt6.QtCore import QPointF, QRectF, Qt, QTimer
from PyQt6.QtGui import QImage, QPaintEvent
from PyQt6.QtWidgets import QWidget

from winkcam.game import PublicRuling, PublicView, public_view
from winkcam.play.demo.game import DemoGame, DemoProgress
from winkcam.play.demo.script import ScriptedPlayer
from winkcam.play.flow import Flow, OpenReview
from winkcam.play.review import FaceClip, grounds
from winkcam.play.views import TableView, table_view
from winkcam.ui.finale.end_page import EndPage
from winkcam.ui.kit import art, colours, paint, theme
from winkcam.ui.kit.boxes import clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import FaceView, to_qimage
from winkcam.ui.kit.splash import splash
from winkcam.ui.kit.theme import px
from winkcam.ui.review.page import ReviewPage
from winkcam.ui.table import pages
from winkcam.ui.table.display import Prompt, TableDisplay

_FRAME_S = 1 / 30
_HURRIED_S = 0.25
_SUSPENSE_S, _VERDICT_STAYS_S = 1.0, 5.0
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
        self._verdict: TableView | None = None  # until it is revealed
        self._suspense = QTimer(self)
        self._suspense.timeout.connect(self._reveal)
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
        self._suspense.stop()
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
        if self._verdict:
            self._reveal()
            return
        self._is_hurried = self.review is None
        self._pause.setChecked(False)
        self._go_on()

    def _go_on(self) -> None:
        performance = self._performance
        if not performance or self._jobs.busy or self._pause.isChecked() or self._verdict:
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
            if isinstance(view.outcome, PublicRuling):
                self._show_review(performance, view, view.outcome, progress.clip)
                return
            self._show_table(performance)
        now_s = time.monotonic()
        # Time that a slow machine loses is not made up later.
        self._due_s = now_s if self._is_hurried else max(self._due_s + _FRAME_S, now_s - _FRAME_S)
        self._timer.start(max(0, round(1000 * (self._due_s - now_s))))

    def _show_table(self, performance: DemoGame) -> None:
        assert self.display
        view = table_view(Flow(public_view(performance.session.game), performance.session.plan.names))
        display = self.display
        if self.review:  # Its caption asked a question, which now has its answer.
            self.caption.setText(view.news)
        self.review, self.is_over = None, performance.is_over
        if self.is_over:
            display.set_page(EndPage(view.game, display.name_of, [Button("Quit", self.quit, "primary", key="Esc")]))
            self.caption.setText(_LAST_WORDS)
            self._pause.hide()
            self._next.hide()
        else:
            display.set_page(pages.page_of(view, display.name_of))
        self._footage.setVisible(not self.is_over)
        display.crowd.set_position(view.game.position)
        display.present(view.game, Prompt(view.prompt, view.actor))

    def _show_review(
        self, performance: DemoGame, game: PublicView, ruling: PublicRuling, clip: FaceClip | None
    ) -> None:
        assert self.display
        display, review = self.display, OpenReview(ruling.accused, ruling.seeker, None)
        flow = Flow(display.view, performance.session.plan.names, review=review, has_clip=clip is not None)
        reason = grounds(performance.session.game.rulings[-1].finding, clip, display.name_of)
        self._verdict = table_view(replace(flow, game=game, review=replace(review, ruling=ruling, grounds=reason)))
        self.review, view = ReviewPage(ruling.accused), table_view(flow)
        self._footage.hide()
        display.present(view.game, Prompt(view.prompt, view.actor))
        display.set_page(self.review)
        self.review.show_view(view, clip)
        self._suspense.start(round(1000 * (clip.playback().first_run_s if clip else _SUSPENSE_S)))

    def _reveal(self) -> None:
        view, self._verdict = self._verdict, None
        self._suspense.stop()
        if view and self.review and self.display:
            self.review.show_view(view, self.review.player.clip)
            self.display.present(view.game, Prompt(view.prompt, view.actor))
            self._timer.start(round(1000 * _VERDICT_STAYS_S))
