"""Uses the window as a host would, while a scripted rig stands in for time."""

from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QLabel, QMenu

from tests.evening.night import Night, Room
from tests.phone.table import LOOPBACK
from tests.ui.table.players import Mouse
from winkcam.evening.state import Options
from winkcam.ui.evening.screen import EveningScreen
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.navigation import Launch, Navigator


class Host(Mouse):
    def launch(self, options=None, make_rig=Room, **more):
        self.navigator = Navigator(Launch(options or Options(), LOOPBACK, make_rig=make_rig, **more))
        self.window.host(self.navigator)
        self._night = None

    @property
    def screen(self):
        screen = self.navigator.currentWidget()
        return screen if isinstance(screen, EveningScreen) else None

    @property
    def night(self):
        if self._night is None or self._night.evening is not self.screen.evening:
            self._night = Night(self.screen.evening)
        return self._night

    def settle(self):
        if screen := self.screen:
            screen.evening.settle()
            screen.tick()
        super().settle()

    def wait(self, seconds):
        for _ in range(seconds):
            self.night.wait(1)
            self.settle()

    def text(self):
        self.settle()
        shown = [each for each in self.window.findChildren((QLabel, Paragraph)) if each.isVisible()]
        return "\n".join(each.text if isinstance(each, Paragraph) else each.text() for each in shown)

    def tile(self, name):
        self.settle()
        return self.screen.lobby.tiles[self.night.guest(name).id]

    def open_menu(self, button):
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        return next(menu for menu in button.findChildren(QMenu) if menu.isVisible())

    def choose(self, button, *path):
        """Open a button's menu, and pick the entry at the end of this path."""
        top = menu = self.open_menu(button)
        for text in path:
            action = {action.text().replace("&&", "&"): action for action in menu.actions()}[text]
            menu = action.menu()
        top.close()
        action.trigger()
        self.settle()

    def fill(self, field, text, *, enter=True):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        QApplication.processEvents()
