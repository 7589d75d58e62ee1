"""Starts Qt without a window, to learn what it finds here. Call `desktop.prepare_for_qt` before importing this."""

from functools import cache
from typing import NamedTuple

from PyQt6.QtCore import QCoreApplication
from PyQt6.QtWidgets import QApplication


class ScreenFacts(NamedTuple):
    platform: str
    width: int
    height: int
    scale: float


def probe_screen() -> ScreenFacts:
    _application()
    screen = QApplication.screens()[0]
    size = screen.size()
    return ScreenFacts(QApplication.platformName(), size.width(), size.height(), screen.devicePixelRatio())


def probe_voice() -> str | None:
    """The name of the speech engine that a game would use. It says nothing aloud."""
    from winkcam.ui.table.sound import system_speech

    _application()
    speech = system_speech()
    return speech.engine() if speech and speech.state() != speech.State.Error else None


@cache
def _application() -> QCoreApplication:
    return QApplication.instance() or QApplication(["winkcam"])
