"""The menu and its questions. They are the table's own business: phones play on while one is open."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QWidget

from winkcam.game import CardState
from winkcam.game.wording import NameOf
from winkcam.play import commands as do
from winkcam.play.commands import Command
from winkcam.play.flow import BETWEEN_MOVES
from winkcam.play.views import TableView
from winkcam.ui.kit import art
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.crowd import Tabletop
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.table import pages
from winkcam.ui.table.display import Aside, Prompt
from winkcam.ui.table.sound import SoundMode
from winkcam.ui.window import toggle_full_screen

if TYPE_CHECKING:
    from winkcam.ui.table.screen import TableScreen

_TURN_TIMERS_S = (None, 60, 30, 15)


@dataclass(slots=True)
class TablePreferences:
    """The table's settings, which last from game to game."""

    sound: SoundMode = SoundMode.VOICE
    turn_timer_s: int | None = None


class TableMenu:
    """Builds the asides, for the screen to show."""

    def __init__(self, screen: "TableScreen", preferences: TablePreferences) -> None:
        self._screen, self._preferences, self._name_of = screen, preferences, screen.name_of
        if preferences.turn_timer_s and self._has_turn_timer:
            screen.send(do.SetTurnTimer(preferences.turn_timer_s))

    def _close_and_send(self, command: Command) -> None:
        self._screen.close_aside()
        self._screen.send(command)

    def _back(self) -> Button:
        return Button("Back", self.open, key="Esc")

    @property
    def _has_turn_timer(self) -> bool:
        return not self._screen.view.game.referee_only

    def open(self) -> None:
        back = partial(Button, "Back to the game", self._screen.close_aside, "primary", key="Esc")
        self._screen.show_aside(
            Aside(Prompt("Menu"), lambda: _menu_page(self._people_menu(), self._game_menu(), back()))
        )

    def _people_menu(self) -> list[Button]:
        view = self._screen.view
        skips = [choice for choice in view.choices if isinstance(choice.command, do.SkipTurn)]
        buttons = [pages.choice_button(choice, "S", self._close_and_send) for choice in skips]
        if view.allows(do.Pause(True)):
            buttons.append(Button("Pause", partial(self._close_and_send, do.Pause(True)), key="W"))
        if view.offered(do.LeaveGame):
            buttons.append(Button("A player leaves", self._ask_who_leaves, key="L"))
        if view.filmed and view.phase in BETWEEN_MOVES:
            buttons.append(Button("Change chairs", self._ask_who_moved, key="C"))
        if view.filmed and not view.game.over:
            buttons.append(Button("Check the cameras", self._check_cameras, key="K"))
        if self._screen.open_phones:
            buttons.append(Button("Phones", self._screen.open_phones, key="P"))
        return buttons

    def _game_menu(self) -> list[Button]:
        game, preferences = self._screen.view.game, self._preferences
        buttons = [
            Button("How to play", self._screen.show_rules, key="R"),
            Button(f"Sound: {preferences.sound}", self._change_sound, key="V"),
        ]
        if self._has_turn_timer:
            limit = f"{preferences.turn_timer_s} s" if preferences.turn_timer_s else "off"
            buttons.append(Button(f"Turn timer: {limit}", self._change_turn_timer, key="T"))
        buttons.append(Button("Full screen", partial(toggle_full_screen, self._screen), key="F"))
        if game.last_move is None and not game.referee_only:
            buttons.append(Button("Back to the lobby", self._screen.abandoned.emit, key="E"))
        elif self._screen.view.allows(do.EndGame()):
            buttons.append(Button("End the game now", partial(self._close_and_send, do.EndGame()), key="E"))
        can_resume = not (game.over or game.referee_only)
        return [*buttons, Button("Quit, and resume later" if can_resume else "Quit", self._screen.quit, key="Q")]

    def _change_sound(self) -> None:
        modes = list(SoundMode)
        self._preferences.sound = modes[(modes.index(self._preferences.sound) + 1) % len(modes)]
        self.open()

    def _change_turn_timer(self) -> None:
        place = _TURN_TIMERS_S.index(self._preferences.turn_timer_s)
        self._preferences.turn_timer_s = _TURN_TIMERS_S[(place + 1) % len(_TURN_TIMERS_S)]
        self._screen.send(do.SetTurnTimer(self._preferences.turn_timer_s))
        self.open()

    def _check_cameras(self) -> None:
        def page() -> QWidget:
            return _cameras_page(self._screen.view, self._name_of, self._back())

        self._screen.show_aside(Aside(Prompt("Menu"), page, shows_cameras=True))

    def _ask_who_leaves(self) -> None:
        players = [command.player for command in self._screen.view.offered(do.LeaveGame)]
        self._screen.show_aside(Aside(Prompt("Who is leaving?"), players=players, on_player=self._ask_for_hand))

    def _ask_for_hand(self, colour: str, cards: frozenset[int] = frozenset()) -> None:
        position, name = self._screen.view.game.position, self._name_of(colour)
        leave = partial(self._close_and_send, do.LeaveGame(colour, tuple(sorted(cards))))
        if self._screen.view.has_hands:

            def page() -> QWidget:
                lines = [pages.line("Their cards leave the game."), pages.line("They keep their score.", c.MUTED)]
                buttons = [self._back(), Button("Goodbye!", leave, "danger", key="Enter")]
                return pages.page(f"{name} leaves", pages.paint_emblem, lines, buttons)

            self._screen.show_aside(Aside(Prompt("Menu"), page))
            return

        def toggle(card: int) -> None:
            if card <= len(position.crowd) and position.crowd[card - 1] is not CardState.TAKEN:
                self._ask_for_hand(colour, cards ^ {card})

        hint = "Tap each card, or type its number and press Enter."
        count = position.player(colour).cards_in_hand
        prompt = Prompt(f"{name}, show your hand, and tap its cards: {len(cards)} of {count}", colour)
        self._screen.show_aside(
            Aside(prompt, lit=sorted(cards), on_card=toggle, on_done=leave if len(cards) == count else None, hint=hint)
        )

    def change_doubted_chairs(self) -> None:
        """Swap the chairs of two doubted players, or ask who moved if there are more or fewer."""
        doubted = self._screen.view.doubted
        if len(doubted) == 2:
            self._screen.send(do.SwapChairs(*doubted))
        else:
            self._ask_who_moved(doubted[0] if len(doubted) == 1 else None)

    def _ask_who_moved(self, first: str | None = None) -> None:
        def choose(colour: str) -> None:
            self._close_and_send(do.SwapChairs(first, colour)) if first else self._ask_who_moved(colour)

        text = f"Whose chair has {self._name_of(first)} taken?" if first else "Two players swap chairs. Who is one?"
        others = [colour for colour in self._screen.view.game.colours if colour != first]
        self._screen.show_aside(Aside(Prompt(text, first), players=others, on_player=choose))


def _menu_page(people: Sequence[Button], game: Sequence[Button], back: Button) -> QWidget:
    halves = [
        (column(Label(title, "heading", c.GOLD, centred=True), *buttons, STRETCH, spacing=8), 1)
        for title, buttons in (("People", people), ("The game", game))
    ]
    return Tabletop(column((row(*halves, spacing=24), 1), row(STRETCH, back, STRETCH), spacing=8, margin=(32, 20)))


def _cameras_page(view: TableView, name_of: NameOf, back: Button) -> QWidget:
    """Say in words who is in view. A live picture would show every wink."""
    players = grid(spacing=10)
    players.setColumnStretch(1, 1)
    players.setColumnStretch(2, 2)
    for number, colour in enumerate(view.game.position.playing):
        chip = fix_size(Drawing(partial(art.paint_chip, colour=colour)), 32, 32)
        words, tint = _camera_state(view, colour)
        for place, cell in enumerate((chip, Label(name_of(colour), "large"), Label(words, "large", tint))):
            players.addWidget(cell, number, place)
    note = pages.line("No picture is shown, since it would give winks away.", c.MUTED)
    heading = Label("The cameras", "title", c.GOLD, centred=True)
    choices = row(STRETCH, back, STRETCH)
    return Tabletop(column(heading, STRETCH, players, STRETCH, note, choices, spacing=6, margin=(48, 20)))


def _camera_state(view: TableView, colour: str) -> tuple[str, str]:
    if colour not in view.filmed:
        return "No camera", c.MUTED
    if colour not in view.in_picture:
        return "Not in the picture: sit as before", c.BAD
    return ("In the picture, but the eyes were not clear", c.WARN) if colour in view.unseen else ("In view", c.GOOD)
