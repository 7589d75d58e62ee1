"""A game in play, as a client of its controller: taps and keys become commands, and the table's view is drawn."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from PyQt6.QtCore import Qt, pyqtSignal, pyqtSlot
from PyQt6.QtWidgets import QStackedLayout, QWidget

from winkcam.game import CardState, IllegalMove
from winkcam.play import commands as do
from winkcam.play.commands import Command
from winkcam.play.controller import Controller
from winkcam.play.flow import Phase
from winkcam.play.views import TableView
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import column
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen, press_button
from winkcam.ui.review.page import ReviewPage, wink_cam_page
from winkcam.ui.table import menu, pages
from winkcam.ui.table.card_cursor import CardCursor
from winkcam.ui.table.display import BUZZER_KEYS, Prompt, TableDisplay
from winkcam.ui.table.end_page import end_page
from winkcam.ui.table.footer import Footer
from winkcam.ui.table.how_to_play import how_to_play
from winkcam.ui.table.menu import TablePreferences
from winkcam.ui.table.sound import TableSound
from winkcam.ui.window import toggle_full_screen

_CAMERA_CHECK = "Check the cameras"
_IN_REVIEW = (Phase.REVIEW, Phase.VERDICT, Phase.VOTE)
_PLAYER_COMMANDS: dict[Phase, type[do.ChooseAccuser | do.ChooseAccused | do.ChooseSeeker]] = {
    Phase.CHOOSE_ACCUSER: do.ChooseAccuser,
    Phase.CHOOSE_ACCUSED: do.ChooseAccused,
    Phase.CHOOSE_SEEKER: do.ChooseSeeker,
}
_PAGE_KEYS: dict[Command, str] = {
    do.BeginPlay(guided=True): "G",
    do.BeginPlay(): "Enter",
    do.ShowCard(True): "1",
    do.ShowCard(False): "2",
    do.AcceptResult(): "1",
    do.DisputeResult(): "2",
}


@dataclass(frozen=True, slots=True)
class _Aside:
    """A question or page of the table's own, which the controller need not know of."""

    prompt: Prompt
    page: Callable[[], QWidget] | None = None  # otherwise the crowd stays
    players: Sequence[str] = ()
    on_player: Callable[[str], object] | None = None
    lit: Sequence[int] | None = None
    on_card: Callable[[int], object] | None = None
    on_done: Callable[[], object] | None = None
    is_naming: bool = False  # the one aside that is part of a turn


class TableScreen(KeyedScreen):
    """Its owner closes the controller, after `shutdown`."""

    rematch = pyqtSignal(arguments=[])
    replay = pyqtSignal(arguments=[])
    set_up = pyqtSignal(arguments=[])
    abandoned = pyqtSignal(arguments=[])
    """The table wants to go back to set-up, from a game in which no move has been made."""
    _changed = pyqtSignal(arguments=[])
    _answered = pyqtSignal(object, arguments=["future"])

    def __init__(self, controller: Controller, preferences: TablePreferences | None = None) -> None:
        super().__init__()
        self.controller, self.view = controller, controller.table_view()
        self.display = TableDisplay(self.view.game, controller.names)
        self.footer = Footer(self.view.game.referee_only)
        self.review: ReviewPage | None = None
        self._preferences, self._sound, self._cursor = preferences or TablePreferences(), TableSound(), CardCursor()
        self._name_of = self.display.name_of
        self._aside: _Aside | None = None
        self._drawn: object = None  # all that the page was made from
        self._refusal = ""
        self._unanswered = 0
        self._typed_ahead: deque[tuple[str, float]] = deque()
        self._has_latecomer = self._is_shut_down = False
        self._table, self._help = QWidget(), how_to_play(lambda: self._stack.setCurrentWidget(self._table))
        self._table.setLayout(column((self.display, 1), self.footer, spacing=8, margin=(14, 8)))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._table)
        self._stack.addWidget(self._help)
        self._connect()
        self._unsubscribe = controller.subscribe(self._changed.emit)
        if self._preferences.turn_timer_s and self._has_turn_timer:
            controller.send(do.SetTurnTimer(self._preferences.turn_timer_s))
        self.refresh()

    @property
    def is_waiting(self) -> bool:
        """For the controller to answer a command."""
        return self._unanswered > 0

    def shutdown(self) -> None:
        """Let go of the controller. The last page stays, without its undo."""
        self._is_shut_down = True
        self._unsubscribe()
        self._sound.shutdown()
        self.footer.hide()

    @pyqtSlot()
    def refresh(self) -> None:
        """Take the controller's latest view."""
        if self._is_shut_down:
            return
        before, self.view = self.view, self.controller.table_view()
        if self.view.step != before.step:
            self._cursor.reset()
            self._refusal = ""
            if self._aside and (self.view.phase is not before.phase or not self._aside.page):
                self._set_aside(None)
        self._sound.follow(before, self.view, self._preferences.sound)
        self._draw()

    def handle_key(self, key: str) -> None:
        self._typed_ahead.append((key, self.controller.now_s()))
        self._take_keys()

    def _connect(self) -> None:
        footer = self.footer
        self._changed.connect(self.refresh, Qt.ConnectionType.QueuedConnection)
        self._answered.connect(self._take_answer, Qt.ConnectionType.QueuedConnection)
        self.display.player_tapped.connect(self._tap_player)
        self.display.crowd.tapped.connect(self._tap_card)
        footer.menu.on_click(self._open_menu)
        footer.undo.on_click(lambda: self._close_aside() if self._aside else self._send(do.TakeBack()))
        footer.cancel.on_click(lambda: self._close_aside() if self._aside else self._send(do.CancelBuzz()))
        footer.done.on_click(lambda: self._aside and self._aside.on_done and self._aside.on_done())
        footer.peek.on_click(self._ask_whose_hand)
        footer.name.on_click(self._begin_naming)
        footer.pass_turn.on_click(lambda: self._send(do.PassTurn()))
        footer.buzzer.on_click(lambda: self._send(do.Buzz()))

    # Input

    def _send(self, command: Command, pressed_s: float | None = None) -> None:
        self._unanswered += 1
        self._cursor.reset()
        self.controller.send(command, pressed_s=pressed_s, step=self.view.step).add_done_callback(self._tell)

    def _tell(self, future: Future[None]) -> None:
        if not self._is_shut_down:
            self._answered.emit(future)

    @pyqtSlot(object)
    def _take_answer(self, future: Future[None]) -> None:
        self._unanswered -= 1
        self.refresh()
        if error := future.exception():  # The controller has logged any that is not a refusal.
            is_refusal = isinstance(error, IllegalMove)
            self._refuse(self.controller.worded(error) if is_refusal else "That did not work. Please try again.")
        self._take_keys()

    def _refuse(self, why: str) -> None:
        self._refusal = why
        self._draw()

    def _take_keys(self) -> None:
        """A key means what the screen says after the key before it, so it waits for that one's answer."""
        while self._typed_ahead and not self.is_waiting:
            key, pressed_s = self._typed_ahead.popleft()
            is_at_table = self._stack.currentWidget() is self._table and not self._is_shut_down
            if not (is_at_table and self._take_table_key(key, pressed_s)):
                press_button(self, key)

    def _take_table_key(self, key: str, pressed_s: float) -> bool:
        view, aside, cursor, crowd = self.view, self._aside, self._cursor, self.display.crowd
        by_buzzer = {BUZZER_KEYS.get(colour): colour for colour in view.game.colours}
        by_number = {str(number): colour for number, colour in enumerate(view.game.colours, 1)}
        is_in_play = view.phase not in (Phase.DEAL, Phase.OVER, *_IN_REVIEW) and (not aside or aside.is_naming)
        if key in by_buzzer and is_in_play:
            if not view.accusation or view.phase is Phase.RACE:  # A buzzer that lost the race must choose nothing.
                self._send(do.Buzz(by_buzzer[key]), pressed_s)
        elif key in by_number and self._offered_players():
            self._tap_player(by_number[key])
        elif self.display.page is not crowd or not self._offered_cards():
            return False
        elif key == "Enter" and cursor.card:
            self._tap_card(cursor.card)
        elif cursor.press(key, self._offered_cards(), len(view.game.position.crowd), crowd.columns):
            self._refuse("")
        else:
            return False
        return True

    def _offered_players(self) -> Sequence[str]:
        if self._aside:
            return self._aside.players
        kind = _PLAYER_COMMANDS.get(self.view.phase)
        return [command.player for command in self.view.offered(kind)] if kind else ()

    def _offered_cards(self) -> Sequence[int]:
        if self._aside:
            return range(1, len(self.view.game.position.crowd) + 1) if self._aside.on_card else ()
        return [command.card for command in (*self.view.offered(do.CallCard), *self.view.offered(do.ChooseCard))]

    def _tap_player(self, colour: str) -> None:
        view = self.view
        if self._aside:
            if self._aside.on_player and (colour in self._aside.players or self._aside.is_naming):
                self._aside.on_player(colour)
        elif kind := _PLAYER_COMMANDS.get(view.phase):
            self._send(kind(colour))
        elif view.phase is Phase.CHOOSE_CARD:  # "Blue winked at Red": Red's card is meant.
            card = view.game.position.player(colour).chip
            self._send(do.ChooseCard(card)) if card else self._refuse("Now choose the card.")
        elif view.phase is Phase.WATCHING:
            self._send(do.Buzz(colour))
        elif view.offered(do.NameHolder):
            self._send(do.NameHolder(colour))
        elif view.phase is Phase.TURN:
            self._refuse("To accuse someone, press “Accuse!” or your own letter.")

    def _tap_card(self, card: int) -> None:
        position = self.view.game.position
        if self._aside:
            self._cursor.reset()
            self._aside.on_card(card) if self._aside.on_card else self._refuse("Choose a player first.")
        elif self.view.accusation:
            self._send(do.ChooseCard(card))
        elif card == position.player(position.turn).chip:
            self._begin_naming()
        else:
            self._send(do.CallCard(card))

    # Drawing

    def _draw(self) -> None:
        view, aside, footer = self.view, self._aside, self.footer
        lit = aside.lit if aside else self._offered_cards() if view.phase is Phase.CHOOSE_CARD else None
        self.display.crowd.set_position(view.game.position, lit, self._cursor.card)
        prompt = aside.prompt if aside else Prompt("Wink cam") if view.wink_cam else Prompt(view.prompt, view.actor)
        self.display.present(view.game, prompt._replace(seconds_left=view.seconds_left), self._offered_players())
        self.display.mark_unseen(view.unseen)
        self._draw_page()
        is_asking = aside is not None and not aside.is_naming
        can_open_menu = not is_asking and view.phase not in (Phase.DEAL, Phase.RACE, *_IN_REVIEW)
        footer.allow(menu=can_open_menu, undo=not is_asking and (aside is not None or view.allows(do.TakeBack())))
        footer.offer(*self._footer_buttons())
        footer.teach("" if is_asking else view.tip)
        footer.warn(view.notices)
        footer.say(self._refusal or self._hint(), colours.BAD if self._refusal else colours.MUTED)

    def _footer_buttons(self) -> list[Button]:
        view, aside, footer = self.view, self._aside, self.footer
        if aside:
            wanted = {footer.cancel: not aside.page, footer.done: bool(aside.on_done), footer.buzzer: aside.is_naming}
        else:
            wanted = {
                footer.peek: view.phase in (Phase.DEAL, Phase.TURN) and bool(self._without_phones()),
                footer.name: bool(view.offered(do.NameHolder)),
                footer.pass_turn: view.allows(do.PassTurn()),
                footer.cancel: view.allows(do.CancelBuzz()),
                footer.buzzer: view.phase in (Phase.TURN, Phase.WATCHING),
            }
        return [button for button, is_wanted in wanted.items() if is_wanted]

    def _hint(self) -> str:
        view = self.view
        if self._cursor.card:
            return f"The {self._cursor.card}? Press Enter."
        if self._offered_players():
            return "Tap a player, or press their number."
        if self._aside:
            return "Tap each card, or type its number and press Enter." if self._aside.on_card else ""
        if view.phase is Phase.CHOOSE_CARD:
            return "Tap the card, or type its number and press Enter."
        if view.phase is Phase.TURN and view.game.last_move is None and not view.tip:
            return "Tap a card that you do not hold, and say its number aloud."
        return view.news

    def _draw_page(self) -> None:
        view, aside, clip = self.view, self._aside, self.controller.clip()
        cameras = (view.in_picture, view.unseen) if aside and aside.prompt.text == _CAMERA_CHECK else None
        drawn = (view.step, view.title, view.lines, view.choices, view.wink_cam, id(clip), aside, cameras)
        if drawn == self._drawn:
            return
        self._drawn = drawn
        if view.phase in _IN_REVIEW:
            self.review = self.review or ReviewPage(view.actor, self._send)
            self.display.set_page(self.review)
            self.review.show_view(view, clip)
            return
        self.review = None
        if aside:
            self.display.set_page(aside.page() if aside.page else None)
        elif (claim := view.wink_cam) and clip:
            skip = Button("Skip", partial(self._send, do.PlayOn()), "quiet", key="Enter")
            self.display.set_page(wink_cam_page(claim, view.game.signal_of(claim.suspect), clip, self._name_of, [skip]))
        elif view.phase is Phase.OVER:
            self.display.set_page(end_page(view.game, self._name_of, self._end_buttons()))
        else:
            self.display.set_page(pages.page_of(view, self._name_of, self._page_buttons(view)))

    def _page_buttons(self, view: TableView) -> list[Button]:
        choices = {choice.command: choice for choice in view.choices}
        is_deal = view.phase is Phase.DEAL
        buttons = [
            pages.choice_button(choices[command], key, self._send, "normal" if is_deal else "large")
            for command, key in _PAGE_KEYS.items()
            if command in choices
        ]
        if is_deal:
            return [Button("Back", self.abandoned.emit, "quiet", key="Esc"), self._help_button("Rules"), *buttons]
        return buttons

    def _end_buttons(self) -> list[Button]:
        # Not 1 and 2: a second press of the answer that ended the game must not skip its winners.
        again = Button("Rematch", self.rematch.emit, "secondary" if self._has_latecomer else "primary", key="A")
        set_up = Button("Set-up", self.set_up.emit, key="S")
        if self._has_latecomer:
            set_up = Button("Seat a latecomer", self.set_up.emit, "primary", key="S")
        return [again, Button("Replay", self.replay.emit, key="W"), set_up, Button("Quit", self.quit, "quiet", key="Q")]

    def _help_button(self, text: str = "How to play") -> Button:
        return Button(text, lambda: self._stack.setCurrentWidget(self._help), key="R")

    # Asides

    def _set_aside(self, aside: _Aside | None) -> None:
        was_open, is_open = (each is not None and not each.is_naming for each in (self._aside, aside))
        self._aside, self._refusal = aside, ""
        self._cursor.reset()
        if is_open != was_open:
            self.controller.send(do.OpenMenu(is_open))

    def _open(self, aside: _Aside | None) -> None:
        self._set_aside(aside)
        self._draw()

    def _close_aside(self) -> None:
        self._open(None)

    def _close_and_send(self, command: Command) -> None:
        self._close_aside()
        self._send(command)

    def _back(self, to: Callable[[], object] | None = None) -> Button:
        return Button("Back", to or self._open_menu, key="Esc")

    def _begin_naming(self) -> None:
        position = self.view.game.position
        if players := [command.player for command in self.view.offered(do.NameHolder)]:
            chip = position.player(position.turn).chip
            self._open(
                _Aside(
                    Prompt(f"{self._name_of(position.turn)}: who has the {chip}?", position.turn),
                    players=players,
                    on_player=lambda colour: self._send(do.NameHolder(colour)),
                    lit=[chip] if chip else None,
                    is_naming=True,
                )
            )

    @property
    def _has_turn_timer(self) -> bool:
        return self.view.game.format > 1 and not self.view.game.referee_only

    def _open_menu(self) -> None:
        back = partial(Button, "Back to the game", self._close_aside, "primary", key="Esc")
        self._open(_Aside(Prompt("Menu"), lambda: menu.menu_page(self._people_menu(), self._game_menu(), back())))

    def _people_menu(self) -> list[Button]:
        view = self.view
        skips = [choice for choice in view.choices if isinstance(choice.command, do.SkipTurn)]
        buttons = [pages.choice_button(choice, "S", self._close_and_send) for choice in skips]
        if view.offered(do.LeaveGame):
            buttons.append(Button("A player leaves", self._ask_who_leaves, key="L"))
        if not view.game.over:
            buttons.append(Button("Seat a latecomer", self._ask_about_latecomer, key="A"))
        if view.filmed:
            buttons.append(Button(_CAMERA_CHECK, self._check_cameras, key="K"))
        return buttons

    def _game_menu(self) -> list[Button]:
        game, preferences = self.view.game, self._preferences
        buttons = [self._help_button(), Button(f"Sound: {preferences.sound}", self._change_sound, key="V")]
        if self._has_turn_timer:
            limit = f"{preferences.turn_timer_s} s" if preferences.turn_timer_s else "off"
            buttons.append(Button(f"Turn timer: {limit}", self._change_turn_timer, key="T"))
        buttons.append(Button("Full screen", lambda: toggle_full_screen(self), key="F"))
        if game.last_move is None and not game.referee_only:  # Ended now, everyone would share the win.
            buttons.append(Button("Back to set-up", self.abandoned.emit, key="E"))
        elif not game.over:
            buttons.append(Button("End the game now", partial(self._close_and_send, do.EndGame()), key="E"))
        can_resume = not (game.over or game.referee_only)
        return [*buttons, Button("Quit, and resume later" if can_resume else "Quit", self.quit, key="Q")]

    def _change_sound(self) -> None:
        self._preferences.next_sound()
        self._sound.hush()
        self._open_menu()

    def _change_turn_timer(self) -> None:
        self._preferences.next_turn_timer()
        self._send(do.SetTurnTimer(self._preferences.turn_timer_s))
        self._open_menu()

    def _check_cameras(self) -> None:
        self._open(_Aside(Prompt(_CAMERA_CHECK), lambda: menu.cameras_page(self.view, self._name_of, self._back())))

    def _ask_who_leaves(self) -> None:
        players = [command.player for command in self.view.offered(do.LeaveGame)]
        self._open(_Aside(Prompt("Who is leaving?"), players=players, on_player=self._ask_for_hand))

    def _ask_for_hand(self, colour: str, cards: frozenset[int] = frozenset()) -> None:
        position, name = self.view.game.position, self._name_of(colour)
        leave = partial(self._close_and_send, do.LeaveGame(colour, tuple(sorted(cards))))
        if self.view.has_hands:
            lines = ["Their cards are laid down, and leave the game.", f"{name} keeps their score, and may still win."]
            buttons = lambda: [self._back(), Button("Goodbye!", leave, "danger", key="Enter")]  # noqa: E731
            self._open(_Aside(Prompt("Menu"), lambda: menu.question_page(f"{name} leaves", lines, buttons())))
            return

        def toggle(card: int) -> None:
            if card <= len(position.crowd) and position.crowd[card - 1] is not CardState.TAKEN:
                self._ask_for_hand(colour, cards ^ {card})

        count = position.player(colour).cards_in_hand
        prompt = Prompt(f"{name}, show your hand, and tap its cards: {len(cards)} of {count}", colour)
        self._open(_Aside(prompt, lit=sorted(cards), on_card=toggle, on_done=leave if len(cards) == count else None))

    def _ask_about_latecomer(self) -> None:
        def wait() -> None:
            self._has_latecomer = True
            self._close_aside()

        def stop() -> None:
            wait()
            is_unplayed = self.view.game.last_move is None and not self.view.game.referee_only
            self.abandoned.emit() if is_unplayed else self._send(do.EndGame())

        def page() -> QWidget:
            lines = ["The cards are all dealt, so they join the next game.", "Everyone else keeps their seat."]
            later = Button("After this game", wait, "primary", key="Enter")
            return menu.question_page("A latecomer", lines, [self._back(), Button("End it now", stop, key="E"), later])

        self._open(_Aside(Prompt("Menu"), page))

    def _without_phones(self) -> list[str]:
        """The players who need this screen to see their dealt hand."""
        view = self.view
        return [colour for colour in view.game.position.playing if view.has_hands and colour not in view.remote]

    def _ask_whose_hand(self) -> None:
        def show(colour: str) -> None:
            def page() -> QWidget:
                return menu.hand_page(self.controller.player_view(colour), self._name_of, self._close_aside)

            self._open(_Aside(Prompt("Everyone else, look away!", colour), page))

        prompt = Prompt("Everyone else, look away! Whose hand?")
        self._open(_Aside(prompt, players=self._without_phones(), on_player=show))
