"""Starts Qt and runs one screen in the window. Call `desktop.prepare_for_qt` before importing this."""

import logging
import signal
import sys
from collections.abc import Callable
from functools import cache
from types import TracebackType

from PyQt6.QtCore import QMessageLogContext, QRectF, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PyQt6.QtGui import QIcon, QImage, QPixmap
from PyQt6.QtWidgets import QApplication, QMessageBox, QWidget

from winkcam import __version__
from winkcam.errors import InputError
from winkcam.libraries import share_one_heap
from winkcam.log import report_uncaught
from winkcam.ui.desktop import prepare_for_qt
from winkcam.ui.kit import art, colours, paint, theme
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.splash import splash
from winkcam.ui.window import Window

MakeScreen = Callable[[], QWidget]
# Windows has no SIGHUP.
_CLOSING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def run(load: Callable[[], MakeScreen], *, full_screen: bool = False) -> None:
    """Show the window at once, and run it until it is closed.

    `load` does the slow imports and reading, off the UI thread, and returns what makes the screen. An InputError
    from either closes the window and is raised here.
    """
    share_one_heap()
    prepare_for_qt()
    app = application()
    window = _open_window(app, full_screen)
    failures: list[BaseException] = []

    def fail(error: BaseException) -> None:
        failures.append(error)
        window.close()

    def show(make_screen: MakeScreen) -> None:
        try:
            window.host(make_screen())
        except Exception as error:
            fail(error)

    def on_exception(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        # PyQt's own answer is to abort, which would end a game over a fault in one button.
        if isinstance(error, InputError):
            fail(error)
        else:
            report_uncaught(kind, error, trace)

    earlier_hook, sys.excepthook = sys.excepthook, on_exception
    earlier_handlers = {
        number: signal.signal(number, lambda *_: QTimer.singleShot(0, window.close)) for number in _CLOSING_SIGNALS
    }
    # Python handles a signal only while Python code runs.
    heartbeat = QTimer(window)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start(250)

    jobs = Jobs()
    jobs.run(load, show, fail)
    app.exec()
    jobs.shutdown()
    sys.excepthook = earlier_hook
    for number, handler in earlier_handlers.items():
        signal.signal(number, handler)
    if failures:
        raise failures[0]


def show_failure(message: str) -> None:
    """Show why winkcam cannot go on in a dialog, and wait until it is closed."""
    application()
    text = f"winkcam cannot go on.\n\n{message.removeprefix('winkcam: ')}"
    box = QMessageBox(QMessageBox.Icon.Warning, "winkcam", text, QMessageBox.StandardButton.Close)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.exec()


def icon(side_px: int) -> QImage:
    """The icon of the window and the app: a winking mask on a dark tile."""
    image = QImage(side_px, side_px, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    tile = paint.inset(QRectF(image.rect()), 0.06 * side_px)
    with paint.painting(image) as painter:
        paint.rounded(painter, tile, 0.2 * side_px, colours.RAISED, None)
        art.paint_mask(painter, paint.inset(tile, 0.04 * side_px), None, winking=True)
    return image


@cache
def application(*, needs_screen: bool = True) -> QApplication:
    """Start Qt, once, with winkcam's name, icon and theme."""
    running: object = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    qInstallMessageHandler(_log_qt_message)
    if sys.platform == "win32":  # The theme is winkcam's own, and asking for the desktop's crashes under Wine.
        QApplication.setDesktopSettingsAware(False)
    is_offscreen = sys.platform == "linux" and not needs_screen
    app = QApplication(["winkcam", "-platform", "offscreen"] if is_offscreen else ["winkcam"])
    app.setApplicationName("winkcam")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("winkcam")  # Wayland's task bars go by this name.
    app.setWindowIcon(QIcon(QPixmap.fromImage(icon(256))))
    theme.install(app)
    return app


def _log_qt_message(kind: QtMsgType, _context: QMessageLogContext, message: str | None) -> None:
    if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg):
        logging.getLogger("Qt").warning("%s", message)
    if kind == QtMsgType.QtFatalMsg:  # Qt aborts next, so this is all that the user will be told.
        print(f"winkcam: {message}", file=sys.stderr)


def _open_window(app: QApplication, full_screen: bool) -> Window:
    window = Window()
    window.host(splash("One moment…"))
    if screen := app.primaryScreen():
        room = screen.availableGeometry().size()
        window.resize(window.size().expandedTo(room * 0.8).boundedTo(room))
    if full_screen:
        window.showFullScreen()
    else:
        window.show()
    app.processEvents()
    return window
