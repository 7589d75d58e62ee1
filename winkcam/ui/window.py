"""The one window: a backdrop that holds a screen, and sets the scale for it."""

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QCloseEvent, QKeySequence, QPaintEvent, QResizeEvent, QShortcut
from PyQt6.QtWidgets import QWidget

from winkcam.ui.kit import art, paint, theme


class Window(QWidget):
    """On closing, it calls its screen's `shutdown()`, if the screen has one."""

    def __init__(self) -> None:
        super().__init__()
        self._screen: QWidget | None = None
        self._pictures = paint.PictureCache()
        self.setWindowTitle("winkcam")
        self.setMinimumSize(800, 450)
        self.resize(theme.DESIGN_WIDTH, theme.DESIGN_HEIGHT)
        # The standard keys differ by system, and on some they include F11: a key bound twice would do nothing.
        keys = {"F11", *(key.toString() for key in QKeySequence.keyBindings(QKeySequence.StandardKey.FullScreen))}
        for key in keys:
            QShortcut(QKeySequence(key), self).activated.connect(lambda: toggle_full_screen(self))

    def host(self, screen: QWidget) -> None:
        """Show this screen in place of the one before, which is shut down and deleted."""
        self._release()
        self._screen = screen
        # No layout: a screen's minimum size grows with the scale, and would stop the window from shrinking again.
        screen.setParent(self)
        screen.setGeometry(self.rect())
        screen.show()
        screen.setFocus()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        theme.fit_to(self.width(), self.height())
        if self._screen is not None:
            self._screen.setGeometry(self.rect())

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with paint.painting(self) as painter:
            self._pictures.paint(painter, QRectF(self.rect()), "backdrop", art.paint_backdrop)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self._release()

    def _release(self) -> None:
        screen, self._screen = self._screen, None
        if screen is not None:
            screen.hide()
            if shutdown := getattr(screen, "shutdown", None):
                shutdown()
            screen.deleteLater()


def toggle_full_screen(widget: QWidget) -> None:
    if window := widget.window():
        window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)
