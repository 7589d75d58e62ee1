"""Shows the sample game on the table's own screen, at the videos' pace or as fast as this machine can read them."""

import time
from collections.abc import Callable

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QWidget

from winkcam.play import LiveSession
from winkcam.play.controller import Controller
from winkcam.play.demo.game import FPS, DemoGame
from winkcam.play.flow import Phase
from winkcam.ui.demo.phones import PhoneRow, PhoneScreen
from winkcam.ui.finale.finale import Finale
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import to_qimage
from winkcam.ui.kit.splash import splash
from winkcam.ui.table.menu import TablePreferences
from winkcam.ui.table.screen import TableScreen
from winkcam.ui.table.sound import SoundMode

_FRAME_S = 1 / FPS
_HURRIED_S = 0.25
_LAST_WORDS = "Every wink and verdict came from the phones’ videos."


class DemoScreen(KeyedScreen):
    """The table's screen, with the phones' pictures, one phone and a caption. `open_game` runs off the UI thread."""

    closed = pyqtSignal(arguments=[])

    def __init__(self, open_game: Callable[[], DemoGame]) -> None:
        super().__init__()
        self.table: TableScreen | None = None
        self.phone = fix_size(PhoneScreen(), 232)
        self.request = Label("", "hero", colours.TEXT, centred=True)
        self.caption = Label("", "large", colours.GOLD, wrap=True, centred=True)
        self._game: DemoGame | None = None
        self._finale: Finale | None = None
        self._jobs, self._timer = Jobs(), QTimer(self)
        self._due_s = 0.0
        self._hurried_past: int | None = None
        """The step of the game that is being skipped."""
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
        for part in (self._jobs, self.table, self._finale):
            if part is not None:
                part.shutdown()
        if self._game:
            self._game.close()

    @property
    def _step(self) -> int:
        return self.table.view.step if self.table else -1

    def _close(self) -> None:
        """Go back to the first screen, or quit if the demo was started by itself."""
        self.closed.emit() if self.receivers(self.closed) else self.quit()

    def _introduce(self, game: DemoGame) -> None:
        self._phones = PhoneRow({player.colour: player.hand for player in game.script.players}, compact=False)
        self._set_stage(self.request, self._phones)
        self._bar.show()
        self._go_on()

    def _begin(self, session: LiveSession, controller: Controller) -> TableScreen:
        self._finale, done = Finale(session), lambda: [Button("Done", self._close, "primary", key="Esc")]
        table = TableScreen(controller, TablePreferences(SoundMode.MUTE), self._finale, done)
        table.footer.hide()
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._phones = fix_size(PhoneRow(self._phones.hands, compact=True), height=166)
        self._set_stage(self._phones, main := QWidget())
        main.setLayout(row((table, 1), self.phone, spacing=0))
        return table

    def _set_stage(self, top: QWidget, main: QWidget) -> None:
        clear(self._stage)
        self._stage.addWidget(top)
        self._stage.addWidget(main, 1)

    def _hurry(self) -> None:
        """Skip to the next move, or to the verdict."""
        self._hurried_past = self._step
        self._pause.setChecked(False)
        self._go_on()

    def _go_on(self) -> None:
        game = self._game
        if not game or game.is_over or self._jobs.busy or self._pause.isChecked():
            return
        self._timer.stop()
        by_s = _HURRIED_S if self._hurried_past == self._step else _FRAME_S

        def advance() -> list[QImage | None]:
            game.advance(by_s)
            return [to_qimage(picture.rgb()) if picture else None for picture in game.pictures()]

        self._jobs.run(advance, lambda pictures: self._show(game, pictures))

    def _show(self, game: DemoGame, pictures: list[QImage | None]) -> None:
        script = game.script
        self.caption.setText(script.caption_at(game.video_s))
        if game.session and game.controller:
            self.table = self.table or self._begin(game.session, game.controller)
            self._show_game(game, self.table)
        else:
            self._phones.singled_out = colour = script.players[script.introduced_at(game.video_s)].colour
            self.request.setText(f"Everyone, look at {colour.capitalize()}")
        self._phones.show_pictures(pictures)
        now_s = time.monotonic()
        # Time that a slow machine loses is not made up later.
        self._due_s = now_s if self._hurried_past == self._step else max(self._due_s + _FRAME_S, now_s - _FRAME_S)
        self._timer.start(max(0, round(1000 * (self._due_s - now_s))))

    def _show_game(self, game: DemoGame, table: TableScreen) -> None:
        """Show the hands, and the phone of whoever is to act or, just after a call, that of the card's holder."""
        view, is_over = table.view, table.view.phase is Phase.OVER
        table.setEnabled(is_over)  # Until then the script makes every move.
        phones = {colour: table.controller.player_view(colour) for colour in view.game.colours}
        holder = next((colour for colour, phone in phones.items() if phone.glance in (phone.hand or ())), None)
        accuser = view.accusation and view.accusation.accuser
        self.phone.show_view(phones[holder or accuser or view.actor or view.game.position.turn])
        self._phones.hands = {colour: phone.hand or () for colour, phone in phones.items()}
        for part in (self.phone, self._phones):
            part.setVisible(not (is_over or game.shows_footage))
        if view.verdict:  # The caption asked a question, which now has its answer.
            self.caption.setText(view.news)
        elif is_over:
            self.caption.setText(_LAST_WORDS)
            for button in (self._back, self._pause, self._next):
                button.hide()
