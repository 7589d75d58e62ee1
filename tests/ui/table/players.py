"""Hands on the table display: one pair that only clicks, and one that only types."""

from contextlib import suppress

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QApplication

from winkcam.game import COLOURS
from winkcam.game.errors import GameOver
from winkcam.play.commands import RevealVerdict
from winkcam.ui.kit.button import Button
from winkcam.ui.table.display import BUZZER_KEYS
from winkcam.ui.table.screen import TableScreen

PATIENCE_MS = 60_000
_KEYS = {"Enter": Qt.Key.Key_Return, "Esc": Qt.Key.Key_Escape, "←": Qt.Key.Key_Left, "→": Qt.Key.Key_Right}
_KEYS |= {"↓": Qt.Key.Key_Down, "Space": Qt.Key.Key_Space}


class Hands:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def table(self):
        return next(table for table in self.window.findChildren(TableScreen) if table.isVisible())

    def buttons(self):
        QApplication.processEvents()
        return {each.text(): each for each in self.window.findChildren(Button) if each.isVisible() and each.isEnabled()}

    def button(self, text):
        self.wait_until(lambda: text in self.buttons())
        return self.buttons()[text]

    def wait_until(self, is_done):
        self.qtbot.waitUntil(is_done, timeout=PATIENCE_MS)

    def type(self, *keys):
        for key in keys:
            self.qtbot.keyClick(self.window.focusWidget(), _KEYS.get(key, key.lower()))
            self.settle()

    def click(self, widget, **where):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **where)
        self.settle()

    def settle(self):
        """Until the table shows all that its controller has done."""
        for table in self.window.findChildren(TableScreen):
            with suppress(GameOver):  # The controller is closed.
                table.controller.settle()
        QApplication.processEvents()

    def accuse(self, accuser, accused, card):
        self.buzz(accuser)
        self.player(accused)
        self.card(card)
        if self.table.view.has_hands:
            self.press("Skip ahead")

    def call(self, card):
        if self.table.view.has_hands:
            self.press("Call a card")
        self.card(card)

    def verdict(self):
        """Wait for the open review's stamp, and skip ahead to it if there are pictures."""
        review = self.table.review
        self.table.controller.send(RevealVerdict())
        self.wait_until(lambda: bool(review.stamp.words))
        return review.stamp.words


class Mouse(Hands):
    def press(self, text):
        self.click(self.button(text))

    def card(self, number):
        QApplication.processEvents()
        crowd = self.table.display.crowd
        assert crowd.isVisible()
        self.click(crowd, pos=crowd.card_rects()[number - 1].center().toPoint())

    def player(self, colour):
        self.click(self.table.display.plaques[colour])

    def buzz(self, colour):
        self.press("Accuse!")
        self.player(colour)


class Keyboard(Hands):
    def press(self, text):
        self.type(self.button(text).key)

    def card(self, number):
        self.type(*str(number), "Enter")

    def player(self, colour):
        self.type(str(COLOURS.index(colour) + 1))

    def buzz(self, colour):
        self.type(BUZZER_KEYS[colour])
