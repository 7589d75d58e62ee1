"""What the table hears: chimes, and public events in the system's own offline voice. It follows the table's view."""

from enum import StrEnum

from winkcam.game import Showing
from winkcam.play.flow import Cue, Phase
from winkcam.play.views import TableView
from winkcam.ui.kit.chime import Chimes
from winkcam.ui.table.display import HURRY_S
from winkcam.ui.voice import Voice

_BUZZ_HZ, _VERDICT_HZ, _HURRY_HZ = (988, 988), (523, 392), (659,)  # One sound serves all verdicts.
_REVEAL_HZ, _CAUGHT_HZ, _WRONG_HZ = (262, 294, 330, 349, 392, 440, 494), (523, 659, 784, 1047), (311, 233)
_EYES_UP_HZ = (587, 880)  # People are looking down, so they must hear it.


class SoundMode(StrEnum):
    VOICE = "voice and chimes"
    CHIMES = "chimes only"
    MUTE = "off"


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
        elif view.phase is Phase.REVEAL and before.accusation:
            self._chimes.play(_REVEAL_HZ)
        elif isinstance(shown := view.game.outcome, Showing) and shown.claim == before.game.position.claim:
            self._chimes.play((_CAUGHT_HZ if shown.holds else _WRONG_HZ) if shown.claim.is_accusation else ())
        elif view.cue is Cue.EYES_UP and before.cue is Cue.GLANCE:
            self._chimes.play(_EYES_UP_HZ)
        elif view.verdict and view.verdict is not before.verdict:
            self._chimes.play(_VERDICT_HZ)
        elif (view.seconds_left or HURRY_S + 1) <= HURRY_S < (before.seconds_left or 0):
            self._chimes.play(_HURRY_HZ)
        if mode is SoundMode.VOICE and view.announcement not in ("", before.announcement):
            self._voice.say(view.announcement)

    def shutdown(self) -> None:
        self._voice.close()
        self._chimes.shutdown()
