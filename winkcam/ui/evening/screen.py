"""Runs an evening on the UI thread, and shows the page for its stage."""

from collections.abc import Callable
from functools import partial

from PyQt6 import sip
from PyQt6.QtCore import QTimer, pyqtSignal
from PyQt6.QtWidgets import QStackedWidget, QWidget

from winkcam.errors import InputError
from winkcam.evening import commands as do
from winkcam.evening.evening import Evening
from winkcam.evening.state import GameInPlay, Stage
from winkcam.evening.tally import tally
from winkcam.evening.views import EveningView
from winkcam.libraries import release_memory
from winkcam.phone.server import Endpoint, PhoneServer
from winkcam.play.flow import Phase
from winkcam.ui.evening.lobby_page import LobbyPage
from winkcam.ui.evening.more_page import MorePage
from winkcam.ui.evening.round_page import RoundPage
from winkcam.ui.evening.widgets import ChoiceRow, Send
from winkcam.ui.finale.finale import Finale
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import Panel, column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label
from winkcam.ui.replay.flow import ReplayFlow
from winkcam.ui.table.menu import TablePreferences
from winkcam.ui.table.screen import TableScreen

_TICK_MS, _GAME_TICK_MS = 50, 150
"""A game's screen hears from its own controller."""
_BETWEEN_GAMES = do.SetBonus | do.PlayMinute
"""What the podium offers besides the table's own buttons."""


class NoticeBar(Panel):
    """Under every page: a phone that asks for a seat, or a line of news. It never depends on a hand or a wink."""

    def __init__(self, send: Send, open_phones: Callable[[], object]) -> None:
        self._send, self._code = send, 0
        self._words = Label("", wrap=True, centred=True)
        self._allow = Button("Allow", partial(self._answer, allow=True), "primary", size="small")
        self._refuse = Button("No", partial(self._answer, allow=False), size="small")
        self._phones = Button("Code…", open_phones, size="small")
        self._look = Button("Look round", partial(send, do.LookRound()), size="small")
        buttons = (self._allow, self._refuse, self._phones, self._look)
        super().__init__(row((self._words, 1), *buttons, margin=(16, 4)), colours.GOLD)

    def show_view(self, view: EveningView) -> bool:
        """Returns whether it has anything to say."""
        request, away = view.request, f"{view.awaited}’s phone is away." if view.awaited else ""
        self._code = request.code if request else 0
        question = (
            request and f"Does {request.name}’s new phone show {request.code}? It then gets their seat and cards."
        )
        can_look = any(choice.command == do.LookRound() for choice in view.choices)
        whose = f"{view.unaimed[0]}’s phone" if len(view.unaimed) == 1 else "Phones"
        unaimed = f"{whose} may have moved." if can_look else ""
        self._words.setText(question or view.notice or away or unaimed)
        self._look.setVisible(can_look and self._words.text() == unaimed)
        self._allow.setVisible(bool(request))
        self._refuse.setVisible(bool(request))
        self._phones.setVisible(bool(away) and not request)
        return bool(self._words.text())

    def _answer(self, *, allow: bool) -> None:
        self._send(do.AnswerRequest(self._code, allow))


class EveningScreen(QWidget):
    """It owns the evening and the phones' server, and closes them. Making it raises if the phones cannot be served."""

    finished = pyqtSignal(arguments=[])

    def __init__(self, evening: Evening, endpoint: Endpoint, announce: Callable[[str], object]) -> None:
        super().__init__()
        self.evening, self.view = evening, evening.view()
        self.table: TableScreen | None = None
        self._serve = partial(PhoneServer, evening, endpoint, announce)
        try:
            self.server = self._serve() if self.view.has_phones else None
        except InputError:
            evening.close()
            raise
        self._preferences, self._is_shut_down = TablePreferences(), False
        self._game: GameInPlay | None = None
        self._finales: list[Finale] = []
        """This game's, after the last one's: its highlights can be saved until this game is over."""
        self._bonus: ChoiceRow | None = None
        self._replay: ReplayFlow | None = None
        self._wants_replay = False
        self._aside: QWidget | None = None
        """A page that the table has opened over the stage's own."""
        self._aside_opened_in: tuple[Stage, Phase | None] = (self.view.stage, None)
        self.lobby = LobbyPage(self.send, self._open_more, self._close_aside)
        self._more = MorePage(self.send, lambda: self.server, self._close_aside)
        self._round = RoundPage(self.send, self._preferences)
        self._pages, self.bar = QStackedWidget(), NoticeBar(self.send, lambda: self._open_aside(self.lobby))
        for page in (self.lobby, self._more, self._round):
            self._pages.addWidget(page)
        self._bar_row = QWidget()
        self._bar_row.setLayout(row(self.bar, margin=(14, 6)))
        self.setLayout(column((self._pages, 1), self._bar_row, spacing=0))
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.tick)
        self._timer.start(_TICK_MS)
        self._draw()

    def send(self, command: do.Command) -> None:
        if not self._is_shut_down:
            self.evening.obey(command)
            if isinstance(command, do.AnswerRequest) and command.allow and self._aside is self.lobby:
                self._close_aside()
            self._draw()

    def tick(self) -> None:
        if not self._is_shut_down:
            self.evening.tick()
            self._draw()

    def shutdown(self) -> None:
        self._is_shut_down = True
        self._timer.stop()
        for part in (self._replay, self.table, *self._finales, self._more.cameras, self._round):
            if part is not None:
                part.shutdown()
        if self.server:
            self.server.close()
        self.evening.close()

    def _draw(self) -> None:
        view = self.view = self.evening.view()
        if view.stage is Stage.OVER:
            self.finished.emit()
            return
        if view.has_phones and self.server is None:
            self.server = self._serve()
        if view.game is not self._game:
            self._change_game(view.game)
        self._follow_finale(view)
        if self._aside is not None and self._gives_way(view):
            self._close_aside()
        in_round = view.stage in (Stage.ROUND, Stage.INTERRUPTED)
        page = self._aside or (self._round if in_round else self.table or self.lobby)
        if page is self.lobby:
            self.lobby.show_view(view, self.server)
        elif isinstance(page, MorePage | RoundPage):
            page.show_view(view)
        if page is not self._pages.currentWidget() or page is not self.focusProxy():
            self._pages.setCurrentWidget(page)
            QWidget.setFocusProxy(self, page)
            page.setFocus()
        self._bar_row.setVisible(has_line := self.bar.show_view(view))
        if self.table is not None:
            self.table.give_way(has_line)

    # Pages over the stage's own

    def _phase(self) -> Phase | None:
        return self._game.controller.table_view().phase if self._game else None

    def _open_aside(self, page: QWidget) -> None:
        self._aside, self._aside_opened_in = page, (self.view.stage, self._phase())

    def _gives_way(self, view: EveningView) -> bool:
        """The phones play on meanwhile, and the evening may need the screen."""
        stage, phase = self._aside_opened_in
        return view.stage is not stage or self._phase() not in (phase, Phase.TURN)

    def _close_aside(self) -> None:
        replay, self._replay, self._aside = self._replay, None, None
        if replay is not None:
            replay.shutdown()
            self._discard(replay)

    def _open_more(self, panel: str) -> None:
        self._open_aside(self._more)
        self._more.open(panel)

    def _discard(self, page: QWidget) -> None:
        self._pages.removeWidget(page)
        page.deleteLater()

    # Games

    def _change_game(self, game: GameInPlay | None) -> None:
        self._game, self._bonus, self._wants_replay = game, None, False
        self._close_aside()
        self._timer.setInterval(_GAME_TICK_MS if game else _TICK_MS)
        if self.table is not None:
            self.table.shutdown()
            self._discard(self.table)
            self.table = None
        if game is None:
            return
        self._keep_finales([finale for finale in self._finales if finale.session.game.over][-1:])
        release_memory()
        state, offer = self.evening.state, partial(self.evening.offer_highlights, game.session.folder)
        finale = Finale(game.session, lambda: tally(state.games, state.roster), offer if self.server else None)
        self._finales.append(finale)
        self.table = table = TableScreen(game.controller, self._preferences, finale, self._end_buttons)
        table.bonus = self._make_bonus_switch
        table.open_phones = partial(self._open_aside, self.lobby) if self.server else None
        table.abandoned.connect(lambda: self.send(do.ToLobby()))
        self._pages.addWidget(table)

    def _end_buttons(self) -> list[Button]:
        # Not 1 and 2: a second press of the answer that ended the game must not skip its winners.
        return [
            Button("Rematch", partial(self.send, do.Rematch()), "primary", key="A"),
            Button("Replay", self._ask_for_replay, key="W"),
            Button("Lobby", partial(self.send, do.ToLobby()), key="S"),
            Button("Quit", lambda: (window := self.window()) and window.close(), "quiet", key="Q"),
        ]

    def _keep_finales(self, kept: list[Finale]) -> None:
        for finale in {*self._finales} - {*kept}:
            finale.shutdown()
        self._finales = kept

    def _make_bonus_switch(self) -> QWidget:
        self._bonus = ChoiceRow(self.send)
        return self._bonus

    def _ask_for_replay(self) -> None:
        self._wants_replay = True
        self.send(do.CloseGame())

    def _follow_finale(self, view: EveningView) -> None:
        if view.stage is Stage.FINALE:
            self._keep_finales(self._finales[-1:])
        self._keep_finales([each for each in self._finales if str(each.session.folder.absolute()) in view.left_out])
        for finale in self._finales:
            finale.leave_out(view.left_out[str(finale.session.folder.absolute())])
        if self._finales and view.is_game_closed and self._finales[-1].session.game.over:
            self._finales[-1].reveal()  # The table may have left the podium before the highlights were due.
        if self._bonus is not None and view.stage is Stage.FINALE and not sip.isdeleted(self._bonus):
            self._bonus.show_choices([each for each in view.choices if isinstance(each.command, _BETWEEN_GAMES)])
        if self._wants_replay and view.is_game_closed and view.game and self.table is not None:
            self._wants_replay = False
            self.table.shutdown()
            self._replay = ReplayFlow(view.game.session.folder)
            self._replay.closed.connect(self._close_aside)
            self._pages.addWidget(self._replay)
            self._open_aside(self._replay)
