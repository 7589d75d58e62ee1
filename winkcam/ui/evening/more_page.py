"""Behind "More": what the usual evening does not need. The deck and the rules, the cameras, and the eye traces."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PyQt6.QtCore import QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QLayout, QStackedWidget, QWidget

from winkcam.errors import InputError
from winkcam.evening import commands as do
from winkcam.evening.settings import SMALLEST_HAND, Settings, largest_hand
from winkcam.evening.views import EveningView
from winkcam.game import Rules
from winkcam.game.events import BOX_CARDS, SIGNAL_KINDS
from winkcam.phone.server import PhoneServer
from winkcam.ui.cards_pdf import write_deck
from winkcam.ui.evening.cameras_page import CamerasPage
from winkcam.ui.evening.eye_traces import EyeTraces
from winkcam.ui.evening.widgets import MenuButton, MenuEntry, Send, signal_name
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.save_dialog import SaveDialog

_OPTIONS: dict[str, Mapping[Any, str]] = {
    "referee_only": {False: "Whole game", True: "Referee only"},
    "deals": {True: "winkcam deals", False: "Real cards"},
    "rules": {Rules.REFEREED: "Refereed", Rules.BONUS: "With the wink bonus", Rules.BOX: "As in the box"},
    "signal": {kind: signal_name(kind) for kind in SIGNAL_KINDS},
}
_SCREEN_NOTES = {
    False: "The screen holds the crowd, the chips and the score.",
    True: "Play with the box on the table. The screen only answers “did they?”",
}
_RULES_NOTES = {
    Rules.REFEREED: "Whoever is caught can ask the camera. If it clears them, the catch is undone.",
    Rules.BONUS: "Refereed, and a right naming whose wink the camera saw earns the winker a point more.",
    Rules.BOX: "The referee gives its verdict, and the score stays as it is.",
}


class OptionsPanel(Panel):
    def __init__(self, send: Send, server: Callable[[], PhoneServer | None]) -> None:
        super().__init__()
        self._send, self._server, self._saving = send, server, SaveDialog(self)
        self._settings, self._guest_count, self._printed = Settings(), 0, ""
        self._buttons = {
            setting: {
                value: Button(text, partial(self._change, **{setting: value}), size="small", checkable=True)
                for value, text in options.items()
            }
            for setting, options in _OPTIONS.items()
        }
        self._fewer, self._more = (
            fix_size(Button(sign, partial(self._deal_more, step), size="small"), 48)
            for sign, step in (("−", -1), ("+", 1))
        )
        self._deck = fix_size(Label("", centred=True), 190)
        self._address = MenuButton("Address…", self._address_entries)
        self._new_code = Button("New code", partial(send, do.ChangeCodes()), size="small")
        self._add_phones = Button("Add phones", partial(send, do.OpenToPhones()), size="small")
        self._end = Button("End the evening", partial(send, do.EndEvening()), "danger", size="small")
        self._notes = {
            each: Label("", colour=colours.MUTED) for each in ("Screen", "Deck", "Rules", "Signal", "Phones")
        }
        self._notes["Signal"].setText("Everyone’s signal. A guest’s own is under “…” on their tile.")
        deck = (self._fewer, self._deck, self._more, MenuButton("Print a deck…", self._print_entries))
        self.setLayout(
            column(
                self._topic("Screen", *self._buttons["referee_only"].values()),
                self._topic("Deck", *self._buttons["deals"].values(), *deck),
                self._topic("Rules", *self._buttons["rules"].values()),
                self._topic("Signal", *self._buttons["signal"].values()),
                self._topic("Phones", self._add_phones, self._address, self._new_code, self._end),
                margin=(20, 10),
            )
        )

    def show_view(self, view: EveningView) -> None:
        settings, count = self._settings, self._guest_count = view.settings, len(view.guests)
        for setting, buttons in self._buttons.items():
            for value, button in buttons.items():
                button.setChecked(value == getattr(settings, setting))
        each, deck_size = settings.cards_each(count), settings.deck_size(count)
        self._fewer.setEnabled(each > SMALLEST_HAND)
        self._more.setEnabled(each < largest_hand(count))
        self._deck.setText(f"{deck_size} cards, {each} each")
        if settings.deals:
            deck = f"You peek at your hand on {'your phone' if view.has_phones else 'this screen'}."
        else:
            deck = f"You need cards numbered 1 to {deck_size}." + " The box holds fewer." * (deck_size > BOX_CARDS)
        self._notes["Screen"].setText(_SCREEN_NOTES[settings.referee_only])
        self._notes["Deck"].setText(self._printed or deck)
        self._notes["Rules"].setText(_RULES_NOTES[settings.rules])
        new_code = "After a new code, the old one lets nobody in. " * view.has_phones
        self._notes["Phones"].setText(f"{new_code}Ending the evening clears the seats and the tally.")
        self._add_phones.setVisible(not view.has_phones)
        for button in (self._address, self._new_code):
            button.setVisible(view.has_phones)

    def _topic(self, topic: str, *controls: QWidget) -> tuple[QLayout, int]:
        choice = column(STRETCH, row(*controls, STRETCH, spacing=6), self._notes[topic], STRETCH, spacing=4)
        return row(fix_size(Label(topic, "heading"), 125), (choice, 1)), 1

    def _change(self, **changes: object) -> None:
        self._printed = ""
        self._send(do.ChangeSettings(msgspec.structs.replace(self._settings, **changes)))

    def _deal_more(self, step: int) -> None:
        self._change(hand_size=self._settings.cards_each(self._guest_count) + step, is_short=False)

    def _address_entries(self) -> list[MenuEntry]:
        if (server := self._server()) is None or not server.addresses:
            return [MenuEntry("This computer is on no network", None)]
        return [
            MenuEntry(f"{ip} ({adapter})", partial(server.use_address, ip), ip == server.address)
            for ip, adapter in server.addresses
        ]

    def _print_entries(self) -> list[MenuEntry]:
        return [
            MenuEntry(f"{ink}, on {sides}", partial(self._print, single_sided, light_ink))
            for light_ink, ink in ((False, "In colour"), (True, "Light on ink"))
            for single_sided, sides in ((False, "both sides"), (True, "one side"))
        ]

    def _print(self, single_sided: bool, light_ink: bool) -> None:
        """The system's PDF viewer does the printing."""
        try:
            if file := self._saving.ask("Save the deck", Path("wink-cards.pdf")):
                deck_size = self._settings.deck_size(self._guest_count)
                how = write_deck(file, deck_size, single_sided=single_sided, light_ink=light_ink)
                self._printed = f"Saved {file.name}. {how}"
                QDesktopServices.openUrl(QUrl.fromLocalFile(str(file)))
        except InputError as error:
            self._printed = str(error)


class MorePage(KeyedScreen):
    def __init__(self, send: Send, server: Callable[[], PhoneServer | None], go_back: Callable[[], object]) -> None:
        super().__init__()
        self._send, self._go_back, self._stack = send, go_back, QStackedWidget()
        self.cameras = CamerasPage(send)
        self._panels: dict[str, OptionsPanel | CamerasPage | EyeTraces] = {
            "The game": OptionsPanel(send, server),
            "Cameras": self.cameras,
            "Eye traces": EyeTraces(send),
        }
        self._shown = "The game"
        self._tabs = {
            name: Button(name, partial(self.open, name), "quiet", key=str(number), checkable=True)
            for number, name in enumerate(self._panels, 1)
        }
        for panel in self._panels.values():
            self._stack.addWidget(panel)
        top = row(*self._tabs.values(), STRETCH, Button("Done", self._leave, "primary", key="Esc"), spacing=8)
        self.setLayout(column(top, (self._stack, 1), margin=(24, 14)))

    def open(self, name: str) -> None:
        self._shown = name
        self._stack.setCurrentWidget(self._panels[name])
        self._send(do.ShowTraces(name == "Eye traces"))

    def show_view(self, view: EveningView) -> None:
        for name, tab in self._tabs.items():
            tab.setChecked(name == self._shown)
        self._panels[self._shown].show_view(view)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Unlike the table, this page has fields to move between."""
        return QWidget.focusNextPrevChild(self, next)

    def _leave(self) -> None:
        self._send(do.ShowTraces(is_on=False))
        self._go_back()
