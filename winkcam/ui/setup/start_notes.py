"""What the table should know before it taps Play, each with its remedy. None of it stands in the way."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QUrl, pyqtSignal
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QWidget

from winkcam.errors import InputError
from winkcam.game.wording import listed, short_name
from winkcam.setup.advice import describe_missed, missed_share, unjudged_pairs
from winkcam.setup.friends import last_friends, seat_friends
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.cards_pdf import write_deck
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import Panel, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.kit.save_dialog import SaveDialog
from winkcam.ui.setup.widgets import MenuButton, MenuEntry
from winkcam.vision.table.table_map import TableMap

_JUDGE_EVERY_S = 1.0
_TOO_MANY_MISSED = 0.5


class StartNote(Panel):
    def __init__(self, button: Button, outline: str) -> None:
        self.words, self.button = Paragraph("", colours.TEXT, largest_px=17, middle=True), button
        super().__init__(row((self.words, 1), button, spacing=8, margin=(12, 3)), outline)

    def say(self, text: str) -> None:
        self.words.set_text(text)
        self.setVisible(bool(text))


class StartNotes(QWidget):
    changed = pyqtSignal(arguments=[])

    def __init__(self, setup: TableSetup, add_phones: Callable[[], object], show_sight: Callable[[], object]) -> None:
        super().__init__()
        self._setup, self._add_phones, self._saving = setup, add_phones, SaveDialog(self)
        self._friends, self._are_seated = last_friends(), False
        self._judged_s, self._missed_share = -math.inf, 0.0
        self._printed = ""
        self.friends = StartNote(Button("", self._seat_friends, size="small", key="F"), colours.GOLD)
        self.sight = StartNote(Button("See why", show_sight, size="small"), colours.WARN)
        self.deck = StartNote(MenuButton("No cards?", self._deck_entries), colours.LINE)
        self.setLayout(row((self.friends, 1), (self.sight, 1), (self.deck, 1), spacing=8))
        fix_size(self, height=52)

    def refresh(self, *, naming: bool, starting: bool) -> None:
        """The step on show is one where players are named, one from which the game starts, both or neither."""
        texts = {
            self.friends: self._about_friends() if naming else "",
            self.sight: self._about_sight() if starting else "",
            self.deck: self._about_deck() if starting else "",
        }
        for note, text in texts.items():
            note.say(text)
        self.friends.button.setText("Move names on" if self._are_seated else "Seat them")
        self.setVisible(any(texts.values()))

    def _about_friends(self) -> str:
        setup, roster = self._setup, self._setup.roster
        names = [friend.name for friend in self._friends]
        if self._are_seated:
            is_guess = roster.in_view and not setup.has_lobby and [each.name for each in roster.players] == names
            return "Is each name on the right face?" if is_guess else ""
        awaits_faces = not setup.has_lobby and (roster.in_view or not roster.players)
        fits = len(roster.players) == len(names) if awaits_faces else len(roster.players) <= len(names)
        if not names or not fits or any(each.name for each in roster.players):
            return ""
        return f"Last time: {listed([short_name(each.name or each.colour.capitalize()) for each in self._friends])}."

    def _seat_friends(self) -> None:
        if self._are_seated:
            self._friends.insert(0, self._friends.pop())
        self._are_seated = True
        seat_friends(self._setup.roster, self._friends, self._setup.profiles)
        self.changed.emit()

    def _about_sight(self) -> str:
        setup, now_s = self._setup, self._setup.rig.now_s()
        if not setup.roster.in_view:
            return ""
        if now_s - self._judged_s >= _JUDGE_EVERY_S:
            seats, self._judged_s = setup.roster.seats(), now_s
            self._missed_share = missed_share(seats, unjudged_pairs(seats, TableMap(seats, setup.lenses), set()))
        return describe_missed(self._missed_share) if self._missed_share > _TOO_MANY_MISSED else ""

    def _about_deck(self) -> str:
        setup = self._setup
        if setup.deals or setup.referee_only:
            return ""
        return self._printed or f"You need a deck of cards numbered 1 to {setup.deck_size}."

    def _deck_entries(self) -> list[MenuEntry]:
        prints = [
            MenuEntry("In colour, on both sides", partial(self._print, False, False)),
            MenuEntry("In colour, on one side", partial(self._print, True, False)),
            MenuEntry("Light on ink, on both sides", partial(self._print, False, True)),
            MenuEntry("Light on ink, on one side", partial(self._print, True, True)),
        ]
        entries = [MenuEntry("Deal the hands to our phones", partial(self._deal, on_phones=True))]
        if not self._setup.has_lobby:
            entries.append(MenuEntry("Deal them on this screen, to peek at", partial(self._deal, on_phones=False)))
        return [*entries, MenuEntry("Print a deck", prints)]

    def _deal(self, *, on_phones: bool) -> None:
        self._setup.deals = True
        if on_phones and not self._setup.has_lobby:
            self._add_phones()
        self.changed.emit()

    def _print(self, single_sided: bool, light_ink: bool) -> None:
        """The system's PDF viewer does the printing."""
        try:
            if file := self._saving.ask("Save the deck", Path("wink-cards.pdf")):
                how = write_deck(file, self._setup.deck_size, single_sided=single_sided, light_ink=light_ink)
                self._printed = f"Saved {file.name}. {how}"
                QDesktopServices.openUrl(QUrl.fromLocalFile(str(file)))
        except InputError as error:
            self._printed = str(error)
        self.changed.emit()
