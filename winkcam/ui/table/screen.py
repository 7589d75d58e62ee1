"""A game in play: taps and keys become the session's moves, and its public view becomes the display."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QTimer, pyqtSignal
from PyQt6.QtWidgets import QStackedLayout, QWidget

from winkcam.game import Dispute, End, IllegalMove, Move, Pass, PublicView, Review, Show, Undo, public_view
from winkcam.game.wording import listed
from winkcam.play import LiveSession
from winkcam.play.review import Hearing, hear, instant_replay
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import column
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.chime import Chimes
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen, press_button
from winkcam.ui.review.live_review import LiveReview
from winkcam.ui.review.page import question
from winkcam.ui.table import pages, prompts
from winkcam.ui.table.card_cursor import CardCursor
from winkcam.ui.table.display import BUZZER_KEYS, TableDisplay
from winkcam.ui.table.end_page import end_page
from winkcam.ui.table.entry import Entry, Phase
from winkcam.ui.table.footer import Footer
from winkcam.ui.table.how_to_play import how_to_play
from winkcam.ui.table.prompts import Prompt
from winkcam.ui.window import toggle_full_screen

_TROUBLE_EVERY_MS = 1000
_BUZZ_HZ, _VERDICT_HZ = (988, 988), (523, 392)  # One sound serves all verdicts.


class TableScreen(KeyedScreen):
    """Its owner closes the session, after `shutdown`."""

    rematch = pyqtSignal(arguments=[])
    replay = pyqtSignal(arguments=[])
    set_up = pyqtSignal(arguments=[])

    def __init__(self, session: LiveSession) -> None:
        super().__init__()
        self._session, self._jobs, self._chimes, self._cursor = session, Jobs(), Chimes(), CardCursor()
        self.entry = Entry(public_view(session.game), refereed=bool(session.plan.cameras))
        self.display = TableDisplay(self._view, session.plan.names)
        self.footer = Footer(self._view.referee_only)
        self.review: LiveReview | None = None
        self._name_of = self.display.name_of
        self._has_interlude = False  # a page that is not a move's covers the crowd
        self._table, self._help = QWidget(), how_to_play(lambda: self._stack.setCurrentWidget(self._table))
        self._table.setLayout(column((self.display, 1), self.footer, spacing=8, margin=(14, 8)))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._table)
        self._stack.addWidget(self._help)
        self._trouble_timer = QTimer(self)
        self._connect()
        self._trouble_timer.start(_TROUBLE_EVERY_MS)
        self.show_trouble()
        self._refresh()
        if self._view.last_move is None and not self._view.referee_only:
            buttons = [
                self._help_button(),
                Button("All dealt: play!", self._refresh, "primary", size="large", key="Enter"),
            ]
            self._interlude(Prompt("A new game"), pages.deal_page(self._view, self._name_of, buttons))

    def shutdown(self) -> None:
        """Let go of the session. The last page stays, without its undo."""
        self._trouble_timer.stop()
        self._jobs.shutdown()
        self._chimes.shutdown()
        self.footer.hide()

    def show_trouble(self) -> None:
        unseen = self._session.unseen()
        notices = [notice.text for notice in self._session.notices()]
        if unseen:
            names = listed([self._name_of(colour) for colour in unseen])
            notices.append(f"We have not seen {names} for a while. Face the table, with light on your eyes.")
        self.footer.warn(notices)
        self.display.mark_unseen(unseen)

    def handle_key(self, key: str) -> None:
        if self._stack.currentWidget() is self._table and not self._has_interlude and self._handle_table_key(key):
            return
        press_button(self, key)

    @property
    def _view(self) -> PublicView:
        return self.entry.view

    def _connect(self) -> None:
        footer, now_s = self.footer, self._session.now_s
        self._trouble_timer.timeout.connect(self.show_trouble)
        self.display.player_tapped.connect(self._tap_player)
        self.display.crowd.tapped.connect(self._tap_card)
        footer.menu.on_click(self._open_menu)
        footer.undo.on_click(self._undo)
        footer.cancel.on_click(self._catch_up)
        footer.replay.on_click(self._replay_catch)
        footer.name.on_click(lambda: self._try(self.entry.begin_naming))
        footer.pass_turn.on_click(lambda: self._try(lambda: Pass(now_s(), self._view.position.turn)))
        footer.buzzer.on_click(lambda: self._try(lambda: self.entry.buzz(now_s())))

    def _handle_table_key(self, key: str) -> bool:
        entry, cursor, crowd = self.entry, self._cursor, self.display.crowd
        by_buzzer = {BUZZER_KEYS.get(colour): colour for colour in self._view.colours}
        by_number = {str(number): colour for number, colour in enumerate(self._view.colours, 1)}
        if key in by_buzzer:
            if not entry.call:  # A buzzer that lost the race must not choose anything.
                self._try(lambda: entry.buzz(self._session.now_s(), by_buzzer[key]))
        elif key in by_number and entry.offered_players:
            self._tap_player(by_number[key])
        elif entry.phase not in (Phase.TURN, Phase.CHOOSE_CARD):
            return False
        elif key == "Enter" and cursor.card:
            self._tap_card(cursor.card)
        elif cursor.press(key, entry.offered_cards, len(self._view.position.crowd), crowd.columns):
            self._refresh()
        else:
            return False
        return True

    def _tap_player(self, colour: str) -> None:
        if not self._has_interlude:
            self._try(lambda: self.entry.tap_player(self._session.now_s(), colour))

    def _tap_card(self, card: int) -> None:
        self._try(lambda: self.entry.tap_card(self._session.now_s(), card))

    def _try(self, act: Callable[[], Entry | Move | Undo]) -> None:
        """Take one step of a move, or say why not."""
        self._cursor.reset()
        try:
            step = act()
            if isinstance(step, Dispute | Review):
                self._open_review(step, partial(hear, self._session, step))
                return
            if isinstance(step, Entry) and step.call and not self.entry.call:
                self._chimes.play(_BUZZ_HZ)
            self.entry = step if isinstance(step, Entry) else self.entry.after(public_view(self._session.submit(step)))
        except IllegalMove as refusal:
            self._refresh()
            self.footer.say(refusal.worded(self._name_of), colours.BAD)
        else:
            self._refresh()

    def _catch_up(self) -> None:
        """Drop whatever is half entered, and show the game as it stands."""
        self._try(lambda: self.entry.after(public_view(self._session.game)))

    def _undo(self) -> None:
        """It takes back the last thing done, which need not be a move."""
        if self.review and self._session.game.position.disputable:  # an instant replay
            self._catch_up()
        elif self.review or not (self.entry.under_way or self.entry.just_accepted):
            self._try(lambda: Undo(self._session.now_s()))
        else:
            self._try(self.entry.step_back)

    def _refresh(self) -> None:
        entry, view, card = self.entry, self._view, self._cursor.card
        self.review, self._has_interlude = None, False
        lit = entry.offered_cards if entry.phase is Phase.CHOOSE_CARD else None
        sought = view.position.player(view.position.turn).chip if entry.naming else None
        self.display.crowd.set_position(view.position, (sought,) if sought else lit, card)
        self.display.present(view, prompts.prompt(entry, self._name_of), entry.offered_players)
        self.display.set_page(self._page())
        self.footer.offer(entry)
        self.footer.allow(menu=True, undo=view.last_move is not None or entry.under_way)
        self.footer.say(f"The {card}? Press Enter." if card else prompts.news(entry, self._name_of))

    def _page(self) -> QWidget | None:
        view, name_of, position, now_s = self._view, self._name_of, self._view.position, self._session.now_s

        def choice(text: str, key: str, act: Callable[[], Entry | Move]) -> Button:
            return Button(text, partial(self._try, act), "primary" if key == "1" else "danger", size="large", key=key)

        if self.entry.phase is Phase.ACCEPT_OR_DISPUTE and position.disputable:
            buttons = [choice("Accept", "1", self.entry.accept), choice("Dispute!", "2", lambda: Dispute(now_s()))]
            return pages.offer_page(view, position.disputable, name_of, buttons)
        if view.over:
            # Not 1 and 2: a second press of the answer that ended the game must not skip its winners.
            again = Button("Rematch", self.rematch.emit, "primary", key="A")
            others = [Button("Replay", self.replay.emit, key="W"), Button("Set-up", self.set_up.emit, key="S")]
            return end_page(view, name_of, [again, *others, Button("Quit", self.quit, "quiet", key="Q")])
        if position.claim:
            yes = choice("I have it", "1", lambda: Show(now_s(), True))
            return pages.show_page(
                position.claim, name_of, [yes, choice("I do not", "2", lambda: Show(now_s(), False))]
            )
        return pages.watching_page(self.entry.call, name_of) if view.referee_only else None

    def _interlude(self, prompt: Prompt, page: QWidget) -> None:
        self._has_interlude = True
        self.display.present(self._view, prompt)
        self.display.set_page(page)
        self.footer.offer(None)
        self.footer.allow(menu=False, undo=False)
        self.footer.say("")

    def _open_menu(self) -> None:
        buttons = [
            Button("Back to the game", self._refresh, "primary", key="Esc"),
            self._help_button(),
            Button("Full screen", lambda: toggle_full_screen(self), key="F"),
        ]
        if not self._view.over:
            buttons.append(Button("End the game now", lambda: self._try(lambda: End(self._session.now_s())), key="E"))
        can_resume = not (self._view.over or self._view.referee_only)
        buttons.append(Button("Quit, and resume later" if can_resume else "Quit", self.quit, key="Q"))
        self._interlude(Prompt("Menu"), pages.menu_page(buttons))

    def _help_button(self) -> Button:
        return Button("How to play", lambda: self._stack.setCurrentWidget(self._help), key="H")

    def _replay_catch(self) -> None:
        if claim := self.entry.accepted_catch:
            self._open_review(None, partial(instant_replay, self._session, claim))

    def _open_review(self, move: Dispute | Review | None, ask: Callable[[], Hearing]) -> None:
        if isinstance(move, Review):
            accused, seeker = move.accused, move.seeker
        else:
            showing = self._view.position.disputable
            assert showing
            accused, seeker = showing.claim.suspect, showing.claim.seeker
        asked = question(accused, seeker, self._view.signal_of(accused), self._name_of)
        prompt = Prompt(asked if move else "Instant replay", accused)
        review = LiveReview(self._session, accused, self._name_of)
        self._interlude(prompt, review)
        self.review = review

        def show_effect() -> None:  # Not before: the score would give the verdict away.
            self._chimes.play(_VERDICT_HZ)
            self.display.present(public_view(self._session.game), prompt)
            self.footer.allow(menu=False, undo=True)

        review.revealed.connect(show_effect)
        review.finished.connect(self._catch_up)
        review.ask(self._jobs, ask)
