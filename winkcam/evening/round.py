"""What a round before the game puts on the table's screen, and the interface that the rounds share."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

import msgspec

from winkcam.capture.frame import Image
from winkcam.evening.commands import PhoneCommand
from winkcam.evening.roster import Guest
from winkcam.game.events import Signal
from winkcam.vision.reading import Sighting

Tone = Literal["good", "warn", "bad", "plain"]


class Choice(msgspec.Struct, frozen=True):
    """Something that a viewer may do now."""

    command: PhoneCommand
    label: str
    style: Literal["primary", "plain", "quiet", "on", "off"] = "plain"
    """The last two are for a switch, and say how it stands."""


class Remark(NamedTuple):
    """A few words about one guest, and a picture to show in place of their live face."""

    text: str = ""
    tone: Tone = "plain"
    picture: Image | None = None


class Chime(NamedTuple):
    """Notes and spoken words. They sound once, when the number changes."""

    number: int = 0
    notes_hz: Sequence[float] = ()
    spoken: str = ""


class Slide(NamedTuple):
    """What the table's screen shows outside a game."""

    title: str = ""
    hint: str = ""
    target: int | None = None
    """The guest at whom the others wink."""
    remarks: Mapping[int, Remark] = {}
    """For each guest who is shown."""
    hides_faces: bool = False
    progress: float | None = None
    chime: Chime = Chime()
    replay: Sequence[Sighting] = ()
    """Pictures to loop slowly."""


class Round(Protocol):
    def advance(self, now_s: float, signals: Sequence[Signal[int]]) -> None:
        """Move on to this time. `signals` are those found since the last call."""

    def slide(self) -> Slide: ...

    def words_for(self, guest: Guest, slide: Slide) -> tuple[str, str]:
        """Return the title and the line under it on that guest's phone, while the table shows `slide`."""

    def choices(self, guest: Guest | None, *, leads: bool) -> list[Choice]:
        """Return the choices on that guest's phone, or with None on the table. `leads` marks the table and the host."""
