"""What the table hears: chimes, and public events in the system's own offline voice. It follows the table's view."""

import logging
import re
from enum import StrEnum
from typing import TYPE_CHECKING

from PyQt6.QtCore import QLocale
from PyQt6.QtGui import QGuiApplication

from winkcam.play.views import TableView
from winkcam.ui.kit.chime import Chimes
from winkcam.ui.table.display import HURRY_S

if TYPE_CHECKING:
    from PyQt6.QtTextToSpeech import QTextToSpeech

_BUZZ_HZ, _VERDICT_HZ, _HURRY_HZ = (988, 988), (523, 392), (659,)  # One sound serves all verdicts.
_MARKUP = re.compile(r"[<>&\[\]\u2068\u2069]")  # in a name, an engine could take these for commands

_log = logging.getLogger(__name__)


class SoundMode(StrEnum):
    VOICE = "voice and chimes"
    CHIMES = "chimes only"
    MUTE = "off"


class Voice:
    """Silent where the system has none."""

    def __init__(self) -> None:
        self._speech: QTextToSpeech | None = None
        self._has_looked = False

    def say(self, text: str) -> None:
        """It cuts short what was being said, which is no longer news."""
        if not self._has_looked:
            self._speech, self._has_looked = system_speech(), True
        if self._speech:
            self._speech.say(_MARKUP.sub(" ", text))

    def hush(self) -> None:
        if self._speech:
            self._speech.stop()


def system_speech() -> "QTextToSpeech | None":
    if QGuiApplication.platformName() == "offscreen":
        return None
    try:
        from PyQt6.QtTextToSpeech import QTextToSpeech
    except ImportError:  # It needs system libraries that a bare Linux lacks.
        _log.info("There is no speech on this system", exc_info=True)
        return None
    speech = QTextToSpeech()
    if speech.engine() in ("", "mock"):
        return None
    english = [locale for locale in speech.availableLocales() if locale.language() == QLocale.Language.English]
    if english and speech.locale().language() != QLocale.Language.English:
        speech.setLocale(english[0])
    return speech


class TableSound:
    def __init__(self) -> None:
        self._chimes, self._voice = Chimes(), Voice()

    def follow(self, before: TableView, view: TableView, mode: SoundMode) -> None:
        if mode is not SoundMode.VOICE:
            self._voice.hush()
        if mode is SoundMode.MUTE:
            return
        if view.accusation and not before.accusation:
            self._chimes.play(_BUZZ_HZ)
        elif view.verdict and view.verdict is not before.verdict:
            self._chimes.play(_VERDICT_HZ)
        elif (view.seconds_left or HURRY_S + 1) <= HURRY_S < (before.seconds_left or 0):
            self._chimes.play(_HURRY_HZ)
        if mode is SoundMode.VOICE and view.announcement not in ("", before.announcement):
            self._voice.say(view.announcement)

    def shutdown(self) -> None:
        self._voice.hush()
        self._chimes.shutdown()
