"""Uses the set-up screens as a person would, while a stepped rig stands in for time."""

from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QLabel, QMenu

from winkcam.ui.kit.button import Button

STEP_S = 0.5
PATIENCE_MS = 120_000


class Driver:
    def __init__(self, flow, qtbot):
        self.flow, self.qtbot, self.rig, self.roster = flow, qtbot, flow.setup.rig, flow.setup.roster
        self.plans = []
        flow.finished.connect(self.plans.append)

    def wait_to(self, t_s):
        while self.rig.now_s() < t_s:
            self.rig.advance_to(min(self.rig.now_s() + STEP_S, t_s))
            self.flow.tick()
            QApplication.processEvents()

    def wait(self, seconds):
        self.wait_to(self.rig.now_s() + seconds)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def button(self, text, within=None):
        QApplication.processEvents()
        shown = [button for button in (within or self.flow).findChildren(Button) if button.isVisible()]
        found = [button for button in shown if button.text() == text]
        assert len(found) == 1, f"{text!r} is not once among {[button.text() for button in shown]}"
        return found[0]

    def click(self, text, within=None):
        button = self.button(text, within)
        assert button.isEnabled(), f"{text!r} is disabled"
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def choose(self, button, *path):
        """Open a button's menu, and pick the entry at the end of this path."""
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        top = menu = next(menu for menu in button.findChildren(QMenu) if menu.isVisible())
        for text in path:
            action = {action.text().replace("&&", "&"): action for action in menu.actions()}[text]
            menu = action.menu()
        top.close()
        action.trigger()

    def press(self, key):
        QTest.keyClick(self.flow.focusWidget() or self.flow, key)

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        field.insert(text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def card(self, position):
        return list(self.flow.seats.cards.values())[position]

    def name_all(self, names):
        for position, name in enumerate(names):
            self.type(self.card(position).name, name)

    def text(self):
        QApplication.processEvents()
        return "\n".join(label.text() for label in self.flow.findChildren(QLabel) if label.isVisible())
