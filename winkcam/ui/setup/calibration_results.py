"""What calibration found of each player, and what each can do next."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PyQt6.QtWidgets import QWidget

from winkcam.game.wording import listed
from winkcam.setup.roster import Guest
from winkcam.setup.routine_run import Sitting
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, clear, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label, short_name
from winkcam.ui.setup.menus import Entry, MenuButton, signal_name
from winkcam.ui.setup.page import heading
from winkcam.ui.setup.player_row import PlayerRow
from winkcam.ui.setup.tiles import list_tiles
from winkcam.vision.seating import SIGNAL_KINDS

Repeat = Callable[[Mapping[int, Collection[int]]], None]
_STEP_NAMES = {"ahead": "looking ahead", "blink": "the blinks", "cards": "the cards"}
_MOST_NAMED = 2


class CalibrationResults(QWidget):
    def __init__(
        self, setup: TableSetup, repeat: Repeat, set_signal: Callable[[Guest, str], None], again: Button
    ) -> None:
        super().__init__()
        self._setup, self._roster, self._repeat, self._set_signal = setup, setup.roster, repeat, set_signal
        self.rows: list[PlayerRow] = []
        self._missed: dict[int, list[int]] = {}
        self._lead, self._grid = Label("", colour=colours.MUTED), grid(6)
        self._repeat_all = Button("Repeat what was missed", lambda: repeat(self._missed), size="small", key="Space")
        top = row((heading("How it went", self._lead), 1), self._repeat_all, again)
        self.setLayout(column(top, (self._grid, 1), spacing=8))

    def show_sitting(self, sitting: Sitting) -> None:
        guests = [guest for guest in self._roster.guests if guest.id in sitting.results]
        self._missed = {guest.id: missed for guest in guests if (missed := sitting.to_repeat(guest.id))}
        self._repeat_all.setVisible(bool(self._missed))
        self._lead.setText("Repeats are optional." if self._missed else "Now try it out, or play.")
        clear(self._grid)
        self.rows = [self._row(sitting, guest) for guest in guests]
        list_tiles(self._grid, self.rows)

    def _row(self, sitting: Sitting, guest: Guest) -> PlayerRow:
        missed, signal = self._missed.get(guest.id), self._roster.seat(guest).signal
        is_distinct = sitting.results[guest.id].wink_is_distinct
        wanted = {guest.id: missed or sitting.cues_of(guest.id)}
        repeat = Button(
            "Repeat" if missed else "Redo",
            partial(self._repeat, wanted),
            "secondary" if missed else "quiet",
            size="small",
        )
        entries = [
            Entry(signal_name(kind), partial(self._set_signal, guest, kind), kind == signal) for kind in SIGNAL_KINDS
        ]
        buttons = QWidget()
        buttons.setLayout(
            column(
                STRETCH,
                repeat,
                MenuButton("Signal…", lambda: entries, "quiet" if is_distinct else "primary"),
                STRETCH,
                spacing=4,
            )
        )
        line = PlayerRow(self._setup, guest, fix_size(buttons, 112), is_roomy=True)
        line.say(*self._finding(sitting, guest))
        return line

    def _finding(self, sitting: Sitting, guest: Guest) -> tuple[str, str]:
        result, signal = sitting.results[guest.id], self._roster.seat(guest).signal
        if not result.wink_is_distinct:
            return "Your wink looks like a blink to us. Try again, or pick another signal.", colours.BAD
        if result.missed:
            return f"We missed {self._missed_steps(sitting, result.missed)}.", colours.WARN
        if signal != "wink":
            return f"Ready. Your signal: {signal_name(signal).lower()}.", colours.GOOD
        if result.eyes is None:
            return "We could not read your eyes. Try more light, or come closer.", colours.BAD
        eye = "either eye" if result.eyes.winks_with == "either" else f"your {result.eyes.winks_with} eye"
        return f"Ready. You wink with {eye}.", colours.GOOD

    def _missed_steps(self, sitting: Sitting, positions: Collection[int]) -> str:
        if len(positions) > _MOST_NAMED:
            return f"{len(positions)} of your steps"
        steps = []
        for cue in (sitting.cues[position] for position in positions):
            target = None if cue.target is None else self._roster.guest(cue.target)
            whom = short_name(self._roster.label(target)) if target else "the camera"
            steps.append(_STEP_NAMES.get(cue.step.kind, f"your signal to {whom}"))
        return listed(list(dict.fromkeys(steps)))
