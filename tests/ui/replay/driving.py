"""Using the replay's screens as a person does."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from winkcam.ui.kit.button import Button
from winkcam.ui.replay.flow import ReplayFlow
from winkcam.ui.replay.viewer import Viewer

PATIENCE_MS = 120_000


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    def start(self, path=None, **options):
        self.flow = ReplayFlow(path, **options)
        self.window.host(self.flow)
        self.until(self.window.isActiveWindow)

    def view(self, path, **options):
        self.start(path, **options)
        viewer = self.sees(Viewer)
        self.until(lambda: viewer.playhead.settled)
        return viewer

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def sees(self, kind, title=None):
        self.until(lambda: isinstance(page := self.flow.page, kind) and (title is None or page.title.text() == title))
        self.window.grab()
        return self.flow.page

    def presses(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))

    def clicks(self, text):
        QApplication.processEvents()
        buttons = self.flow.page.findChildren(Button)
        self.clicks_on(next(b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName())))

    def clicks_on(self, widget, point=None):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=widget.rect().center() if point is None else point)
