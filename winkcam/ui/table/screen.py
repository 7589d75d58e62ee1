"""A game in play, as a client of its controller: taps and keys become commands, and the table's view is drawn."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from PyQt6.QtCore import Qt, pyqtSignal, pyqtSlot
from PyQt6.QtWidgets import QStackedLayout, QWidget

from winkcam.game import IllegalMove
from winkcam.play import commands as do
from winkcam.play.commands import Command
from winkcam.play.controller import Controller
from winkcam.play.flow import BETWEEN_MOVES, IN_REVIEW, Phase
from winkcam.play.views import TableView
from winkcam.ui.finale.end_page import EndPage
from winkcam.ui.finale.finale import Finale
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import column
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.table import hands, pages
from winkcam.ui.table.card_cursor import CardCursor
from winkcam.ui.table.display import BUZZER_KEYS, Aside, Prompt, TableDisplay, table_prompt
from winkcam.ui.table.footer import Footer, Line
from winkcam.ui.table.how_to_play import how_to_play
from winkcam.ui.table.menu import TableMenu, TablePreferences
from winkcam.ui.table.review import ReviewPage, WinkCamPage
from winkcam.ui.table.sound import TableSound

_BIG_CHOICES = (Phase.SHOW, Phase.ACCEPT_OR_DISPUTE, Phase.PAUSED)
_PLAYER_COMMANDS: dict[Phase, type[do.ChooseAccuser | do.ChooseAccused | do.ChooseSeeker]] = {
    Phase.CHOOSE_ACCUSER: do.ChooseAccuser,
    Phase.CHOOSE_ACCUSED: do.ChooseAccused,
    Phase.CHOOSE_SEEKER: do.ChooseSeeker,
}
_TAP_A_PLAYER = "Tap a player, or press their number."
_PAGE_KEYS: dict[Command, str] = {
    do.ShowCard(True): "1",
    do.ShowCard(False): "2",
    do.AcceptResult(): "1",
    do.DisputeResult(): "2",
    do.RevealVerdict(): "Enter",
    do.Pause(False): "Enter",
}


class TableScreen(KeyedScreen):
    """The table's screen during a game. Its owner closes the controller, after `shutdown`."""

    abandoned = pyqtSignal(arguments=[])
    """Emitted when the table goes back to the lobby from a game in which no move has been made."""
    _changed = pyqtSignal(arguments=[])
    _answered = pyqtSignal(object, arguments=["future"])

    def __init__(
        self,
        controller: Controller,
        preferences: TablePreferences | None = None,
        finale: Finale | None = None,
        end_buttons: Callable[[], list[Button]] = list,
    ) -> None:
        super().__init__()
        self._finale, self._end_buttons = finale, end_buttons
        self.controller, self.view = controller, controller.table_view()
        self.display = TableDisplay(self.view.game, controller.names)
        self.review: ReviewPage | None = None
        self.open_phones: Callable[[], object] | None = None  # set by its owner at a table with phones
        self.bonus: Callable[[], QWidget] | None = None  # makes the wink bonus's switch, for the last page
        self._preferences, self._sound, self._cursor = preferences or TablePreferences(), TableSound(), CardCursor()
        self.name_of = self.display.name_of
        self._aside: Aside | None = None
        self._drawn: object = None  # all that the page was made from
        self._refusal = ""
        self._unanswered = 0
        self._typed_ahead: deque[tuple[str, float]] = deque()
        self._is_shut_down = self._gives_way = False
        self._changed.connect(self.refresh, Qt.ConnectionType.QueuedConnection)
        self._answered.connect(self._take_answer, Qt.ConnectionType.QueuedConnection)
        self.display.player_tapped.connect(self._tap_player)
        self.display.crowd.tapped.connect(self._tap_card)
        self._menu = TableMenu(self, self._preferences)
        self.footer = Footer(self._menu.open, partial(self._back_out, do.TakeBack()))
        self._fill_footer()
        self._table, self._help = QWidget(), how_to_play(lambda: self._stack.setCurrentWidget(self._table))
        self._table.setLayout(column((self.display, 1), self.footer, spacing=8, margin=(14, 8)))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._table)
        self._stack.addWidget(self._help)
        self._unsubscribe = controller.subscribe(self._changed.emit)
        self.refresh()

    @property
    def is_waiting(self) -> bool:
        """Whether the controller has yet to answer a command."""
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
            if self._aside and (self.view.phase is not before.phase or self._aside.ends_with_turn):
                self._set_aside(None)
        self._sound.follow(before, self.view, self._preferences.sound)
        self._draw()
        if self._finale and self.view.is_revealed:
            self._finale.reveal()

    def give_way(self, gives_way: bool) -> None:
        """Keep the footer's news and warnings back while the owner shows a line of its own."""
        if gives_way != self._gives_way and not self._is_shut_down:
            self._gives_way = gives_way
            self._draw()

    def handle_key(self, key: str) -> None:
        self._typed_ahead.append((key, self.controller.now_s()))
        self._take_keys()

    def _fill_footer(self) -> None:
        add, send = self.footer.add, self.send
        self._swapped = add(Button("", self._menu.change_doubted_chairs, "primary", key="C"))
        self._unchanged = add(Button("Nobody moved", partial(send, do.ConfirmChairs()), key="X"))
        self._overrule = add(Button("", lambda: send(self.view.offered(do.Overrule)[0]), "quiet", key="V"))
        self._peek = add(Button("Hands", partial(hands.ask_whose_hand, self), key="H"))
        self._pass = add(Button("Pass", partial(send, do.PassTurn()), key="S"))
        self._name = add(Button("Name", self._begin_naming, "primary", key="N"))
        self._call = add(Button("Call a card", partial(hands.call_in_private, self), "primary", key="L"))
        self._done = add(Button("Done", self._finish_aside, "primary", key="D"))
        self._cancel = add(Button("Cancel", partial(self._back_out, do.CancelBuzz()), key="Esc"))
        buzz = "Review!" if self.view.game.referee_only else "Accuse!"
        self._buzzer = add(Button(buzz, partial(send, do.Buzz()), "danger", size="large", key="Space"))

    # Input

    def send(self, command: Command, pressed_s: float | None = None, *, sender: str | None = None) -> None:
        self._unanswered += 1
        self._cursor.reset()
        self.controller.send(command, sender, pressed_s=pressed_s, step=self.view.step).add_done_callback(self._tell)

    def _tell(self, future: Future[None]) -> None:
        if not self._is_shut_down:
            self._answered.emit(future)

    @pyqtSlot(object)
    def _take_answer(self, future: Future[None]) -> None:
        self._unanswered -= 1
        self.refresh()
        if error := future.exception():  # The controller has logged any that is not a refusal.
            self._refuse(self.controller.worded(error) if isinstance(error, IllegalMove) else "That did not work.")
        self._take_keys()

    def _refuse(self, why: str) -> None:
        self._refusal = why
        self._draw()

    def _take_keys(self) -> None:
        """Handle typed keys in order. Each waits for the answer to the one before, which may change its meaning."""
        while self._typed_ahead and not self.is_waiting:
            key, pressed_s = self._typed_ahead.popleft()
            is_at_table = self._stack.currentWidget() is self._table and not self._is_shut_down
            if not (is_at_table and self._take_table_key(key, pressed_s)):
                super().handle_key(key)

    def _take_table_key(self, key: str, pressed_s: float) -> bool:
        view, aside, cursor, crowd = self.view, self._aside, self._cursor, self.display.crowd
        by_buzzer = {BUZZER_KEYS.get(colour): colour for colour in view.game.colours}
        by_number = {str(number): colour for number, colour in enumerate(view.game.colours, 1)}
        is_in_play = view.phase not in (Phase.DEAL, Phase.OVER, *IN_REVIEW) and (not aside or aside.is_naming)
        if key in by_buzzer and is_in_play:
            if not view.accusation or view.phase is Phase.RACE:  # A buzzer that lost the race must choose nothing.
                self.send(do.Buzz(by_buzzer[key]), pressed_s)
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
        kinds = (do.ChooseAccuser, do.ChooseAccused, do.ChooseSeeker)
        return [choice.command.player for choice in self.view.choices if isinstance(choice.command, kinds)]

    def _offered_cards(self) -> Sequence[int]:
        if self._aside:
            return range(1, len(self.view.game.position.crowd) + 1) if self._aside.on_card else ()
        if self.view.phase is Phase.TURN:
            return self.view.game.position.free_cards
        return [command.card for command in self.view.offered(do.ChooseCard)]

    def _tap_player(self, colour: str) -> None:
        view = self.view
        if self._aside:
            if self._aside.on_player and (colour in self._aside.players or self._aside.is_naming):
                self._aside.on_player(colour)
        elif kind := _PLAYER_COMMANDS.get(view.phase):
            self.send(kind(colour))
        elif view.phase is Phase.CHOOSE_CARD:  # "Blue winked at Red": Red's card is meant.
            card = view.game.position.player(colour).chip
            self.send(do.ChooseCard(card)) if card else self._refuse("Now choose the card.")
        elif view.phase is Phase.WATCHING:
            self.send(do.Buzz(colour))
        elif view.offered(do.NameHolder):
            self.send(do.NameHolder(colour))
        elif view.phase is Phase.TURN:
            self._refuse("To accuse someone, press “Accuse!” or your own letter.")

    def _tap_card(self, card: int) -> None:
        position = self.view.game.position
        if self._aside:
            self._cursor.reset()
            self._aside.on_card(card) if self._aside.on_card else self._refuse("Choose a player first.")
        elif self.view.accusation:
            self.send(do.ChooseCard(card))
        elif card == position.player(position.turn).chip:
            self._begin_naming()
        else:
            self.send(do.CallCard(card))

    # Drawing

    def _draw(self) -> None:
        view, aside, footer = self.view, self._aside, self.footer
        lit = aside.lit if aside else self._offered_cards() if view.phase is Phase.CHOOSE_CARD else None
        self.display.crowd.set_position(view.game.position, lit, self._cursor.card)
        prompt = aside.prompt if aside else table_prompt(view)
        offered = self._offered_players() if aside or view.actor not in view.remote else ()
        self.display.present(view, prompt, offered)
        self._draw_page()
        is_asking = aside is not None and not aside.is_naming
        footer.menu.setEnabled(not is_asking and view.phase not in (Phase.RACE, Phase.REVEAL, *IN_REVIEW))
        footer.undo.setEnabled(not is_asking and (aside is not None or view.allows(do.TakeBack())))
        footer.offer(*self._footer_buttons())
        footer.say(self._footer_lines())
        for button in self._table.findChildren(Button):
            button.hide_key(view.has_phone_each)

    @property
    def _asks_about_chairs(self) -> bool:
        return bool(self.view.doubted) and not self._aside and self.view.phase in BETWEEN_MOVES

    def _footer_lines(self) -> list[Line]:
        warnings = [Line(notice, colours.WARN) for notice in self.view.notices]
        if self._refusal:
            return [Line(self._refusal, colours.BAD)]
        if hint := self._hint():
            return [Line(hint, colours.MUTED)]
        if self._asks_about_chairs:
            return warnings
        is_busy = self._gives_way or self.view.cue or self.view.wink_cam or self.view.phase in IN_REVIEW
        return [] if is_busy else [Line(self.view.news), *warnings]

    def _footer_buttons(self) -> list[Button]:
        view, aside = self.view, self._aside
        if aside:
            self._done.setText(aside.done_text)
            wanted = {self._cancel: not aside.page, self._done: bool(aside.on_done), self._buzzer: aside.is_naming}
        else:
            overrules = [choice for choice in view.choices if isinstance(choice.command, do.Overrule)]
            self._overrule.setText(overrules[0].label if overrules else "")
            self._swapped.setText("They swapped" if len(view.doubted) == 2 else "Someone swapped")
            wanted = {
                self._swapped: self._asks_about_chairs,
                self._unchanged: self._asks_about_chairs,
                self._overrule: bool(overrules) and not self.review,
                self._peek: view.phase in (Phase.DEAL, Phase.TURN) and bool(hands.without_phones(view)),
                self._call: view.phase is Phase.TURN and view.actor in hands.without_phones(view),
                self._name: bool(view.offered(do.NameHolder)) and not view.has_phone_each,
                self._pass: view.allows(do.PassTurn()) and not view.has_phone_each,
                self._cancel: view.allows(do.CancelBuzz()),
                self._buzzer: view.phase in (Phase.TURN, Phase.WATCHING) and not view.has_phone_each,
            }
        return [button for button, is_wanted in wanted.items() if is_wanted]

    def _hint(self) -> str:
        view = self.view
        if self._cursor.card:
            return f"The {self._cursor.card}? Press Enter."
        if self._aside:
            return _TAP_A_PLAYER if self._aside.players else self._aside.hint
        if view.actor in view.remote:
            return ""
        if self._offered_players():
            return _TAP_A_PLAYER
        if view.phase is Phase.CHOOSE_CARD:
            return "Tap the card, or type its number and press Enter."
        if view.phase is not Phase.TURN or view.game.last_move or view.news or view.notices:
            return ""
        return (
            "The others look away. Then press “Call a card”." if view.has_hands else "Tap a card that you do not hold."
        )

    def _draw_page(self) -> None:
        view, aside, clip = self.view, self._aside, self.controller.clip()
        cameras = (view.in_picture, view.unseen) if aside and aside.shows_cameras else None
        choices = () if view.phase is Phase.OVER else view.choices  # The last page has buttons of its own.
        drawn = (view.step, view.title, view.lines, choices, view.wink_cam, id(clip), aside, cameras, view.remote)
        if drawn == self._drawn:
            return
        self._drawn = drawn
        if view.phase in IN_REVIEW:
            self.review = self.review or ReviewPage(view.actor, self.send)
            self.display.set_page(self.review)
            self.review.show_view(view, clip)
            return
        self.review = None
        if aside:
            self.display.set_page(aside.page() if aside.page else None)
        elif claim := view.wink_cam:
            self.display.set_page(WinkCamPage(claim, view.game, clip, self.name_of, self.send))
        elif view.phase is Phase.OVER:
            bonus = self.bonus() if self.bonus else None
            page = EndPage(view.game, self.name_of, self._end_buttons(), self._finale, bonus)
            self.display.set_page(page, alone=True)
        else:
            self.display.set_page(pages.page_of(view, self.name_of, self._page_buttons(view)))

    def _page_buttons(self, view: TableView) -> list[Button]:
        if view.phase is Phase.DEAL:
            begins = [choice for choice in view.choices if isinstance(choice.command, do.BeginPlay)]
            other, usual = sorted(begins, key=lambda choice: choice.style == "primary")
            return [
                Button("Back", self.abandoned.emit, "quiet", key="Esc"),
                Button("How to play", self.show_rules, key="R"),
                pages.choice_button(other, "G", self.send),
                pages.choice_button(usual, "Enter", self.send),
            ]
        choices = {} if view.actor in view.remote else {choice.command: choice for choice in view.choices}
        return [
            pages.choice_button(choices[command], key, self.send, "large" if view.phase in _BIG_CHOICES else "normal")
            for command, key in _PAGE_KEYS.items()
            if command in choices
        ]

    def show_rules(self) -> None:
        self._stack.setCurrentWidget(self._help)

    # Asides

    def _set_aside(self, aside: Aside | None) -> None:
        was_open, is_open = (each is not None and not each.is_naming for each in (self._aside, aside))
        self._aside, self._refusal = aside, ""
        self._cursor.reset()
        if is_open != was_open:
            self.controller.send(do.OpenMenu(is_open))

    def show_aside(self, aside: Aside | None) -> None:
        self._set_aside(aside)
        self._draw()

    def close_aside(self) -> None:
        self.show_aside(None)

    def _finish_aside(self) -> None:
        if self._aside and self._aside.on_done:
            self._aside.on_done()

    def _back_out(self, command: Command) -> None:
        self.close_aside() if self._aside else self.send(command)

    def _begin_naming(self) -> None:
        position = self.view.game.position
        if players := [command.player for command in self.view.offered(do.NameHolder)]:
            chip = position.player(position.turn).chip
            self.show_aside(
                Aside(
                    Prompt(f"{self.name_of(position.turn)}: who has the {chip}?", position.turn),
                    players=players,
                    on_player=lambda colour: self.send(do.NameHolder(colour)),
                    lit=[chip] if chip else None,
                    is_naming=True,
                    ends_with_turn=True,
                )
            )
