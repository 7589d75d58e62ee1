"""The last step: how this game is played."""

from collections.abc import Callable, Sequence
from functools import partial

from PyQt6.QtWidgets import QLayout, QWidget

from winkcam.game import Rules
from winkcam.game.events import BOX_CARDS
from winkcam.setup.roster import Participant
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Panel, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label
from winkcam.ui.setup.widgets import LiveFace, MenuButton, MenuEntry, SetupPage, heading, refresh_faces, signal_name
from winkcam.vision.reading import Reading
from winkcam.vision.seating import SIGNAL_KINDS

_MODES = {
    False: ("Whole game", "The screen holds the crowd, the chips and the score."),
    True: ("Referee only", "Play with the box on the table. The screen only answers “did they?”"),
}
_HANDS = {False: "Real cards", True: "No cards"}
_RULES = {
    Rules.REFEREED: ("Refereed", "A dispute that is won voids the accusation; one that is lost costs a card."),
    Rules.BOX: ("As in the box", "The referee gives its verdict, and the score stays as it is."),
}


class OptionsPage(SetupPage):
    tab = "Game"
    leads_to_finish = True

    def __init__(self, setup: TableSetup) -> None:
        super().__init__(setup)
        self._modes = {mode: self._option(_MODES[mode][0], setup, "referee_only", mode) for mode in _MODES}
        self._hands = {deals: self._option(text, setup, "deals", deals) for deals, text in _HANDS.items()}
        self._rules = {rules: self._option(_RULES[rules][0], setup, "rules", rules) for rules in _RULES}
        self._signals = {kind: self._option(signal_name(kind), self.roster, "signal", kind) for kind in SIGNAL_KINDS}
        self._fewer, self._more = (Button(sign, partial(self._deal, step)) for sign, step in (("−", -1), ("+", 1)))
        self.deck = Label("", "large", centred=True)
        self._notes = {topic: Label("", colour=colours.MUTED) for topic in ("Screen", "Deck", "Disputes", "Signal")}
        self._notes["Signal"].setText("Everyone’s signal, unless they have their own.")
        self.own_signals: dict[Participant, MenuButton] = {}
        self._players = column(spacing=2)
        sizes = fix_size(self._fewer, 56), fix_size(self.deck, 220), fix_size(self._more, 56)
        options = column(
            self._topic("Screen", *self._modes.values()),
            self._topic("Deck", *self._hands.values(), *sizes),
            self._topic("Disputes", *self._rules.values()),
            self._topic("Signal", *self._signals.values()),
            margin=(20, 10),
        )
        own = column(Label("Each player’s signal", "large"), self._players, STRETCH, spacing=6, margin=14)
        title = heading("The game", "The usual game needs no change here.")
        self.setLayout(column(title, (row((Panel(options), 1), fix_size(Panel(own), 380)), 1), spacing=8))

    def enter(self) -> None:
        clear(self._players)
        self.own_signals = {
            player: MenuButton("", partial(self._signal_entries, player)) for player in self.roster.players
        }
        for player, button in self.own_signals.items():
            face, name = fix_size(LiveFace(self.setup, player), 52, 52), Label(self.roster.label(player))
            self._players.addLayout(row(face, (name, 1), fix_size(button, 140), spacing=8))

    def tick(self, fresh: Sequence[Reading]) -> None:
        setup, is_watched = self.setup, bool(self.roster.in_view)
        referee_only = setup.referee_only and is_watched
        for buttons, chosen in (
            (self._modes, referee_only),
            (self._hands, setup.deals),
            (self._rules, setup.rules),
            (self._signals, self.roster.signal),
        ):
            for value, button in buttons.items():
                button.setChecked(value == chosen)
        self._modes[True].setEnabled(is_watched)
        for button in (*self._rules.values(), *self._hands.values()):
            button.setEnabled(not referee_only)
        self._fewer.setEnabled(not referee_only and setup.hand_size > setup.hand_sizes[0])
        self._more.setEnabled(not referee_only and setup.hand_size < setup.hand_sizes[-1])
        self.deck.setText(f"{setup.deck_size} cards, {setup.hand_size} each")
        self._notes["Screen"].setText(_MODES[referee_only][1])
        self._notes["Deck"].setText("That is up to the table." if referee_only else self._deck_note())
        self._notes["Disputes"].setText("That is up to the table." if referee_only else _RULES[setup.rules][1])
        for player, menu in self.own_signals.items():
            menu.setText(f"{signal_name(self.roster.seat(player).signal)}…")
        refresh_faces(self)

    def _deck_note(self) -> str:
        setup = self.setup
        if setup.deals:
            return f"winkcam deals, and you peek at your hand on {'your phone' if setup.has_lobby else 'this screen'}."
        return "That is more than the box holds." if setup.deck_size > BOX_CARDS else "Fewer cards make a shorter game."

    def _topic(self, topic: str, *controls: QWidget) -> tuple[QLayout, int]:
        choice = column(STRETCH, row(*controls, STRETCH, spacing=6), self._notes[topic], STRETCH, spacing=4)
        return row(fix_size(Label(topic, "heading"), 125), (choice, 1)), 1

    def _option(self, text: str, owner: object, setting: str, value: object) -> Button:
        return Button(text, self._setter(owner, setting, value), checkable=True)

    def _setter(self, owner: object, setting: str, value: object) -> Callable[[], None]:
        def apply() -> None:
            setattr(owner, setting, value)
            self.changed.emit()

        return apply

    def _deal(self, step: int) -> None:
        self.setup.hand_size += step
        self.changed.emit()

    def _signal_entries(self, player: Participant) -> list[MenuEntry]:
        names: dict[str | None, str] = {
            None: "The table’s signal",
            **{kind: signal_name(kind) for kind in SIGNAL_KINDS},
        }
        return [
            MenuEntry(name, self._setter(player, "own_signal", kind), kind == player.own_signal)
            for kind, name in names.items()
        ]
