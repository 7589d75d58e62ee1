"""Starts Qt and runs one screen in the window. Call `desktop.prepare_for_qt` before importing this."""

import logging
import signal
import sys
from collections.abc import Callable
from types import TracebackType

from PyQt6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PyQt6.QtWidgets import QApplication, QWidget

from winkcam.errors import InputError
from winkcam.log import report_uncaught
from winkcam.ui.desktop import prepare_for_qt
from winkcam.ui.kit import theme
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.splash import splash
from winkcam.ui.window import Window

MakeScreen = Callable[[], QWidget]


def run(load: Callable[[], MakeScreen], *, full_screen: bool = False) -> None:
    """Show the window at once, and run it until it is closed.

    `load` does the slow imports and reading, off the UI thread, and returns what makes the screen. An InputError
    from either closes the window and is raised here.
    """
    prepare_for_qt()
    qInstallMessageHandler(_log_qt_message)
    app = QApplication(["winkcam"])
    theme.install(app)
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
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    # Python handles a signal only while Python code runs.
    heartbeat = QTimer(window)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start(250)

    jobs = Jobs()
    jobs.run(load, show, fail)
    app.exec()
    jobs.shutdown()
    sys.excepthook = earlier_hook
    if failures:
        raise failures[0]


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
