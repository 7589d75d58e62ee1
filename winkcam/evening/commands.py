"""What the table's screen or a phone may ask of the evening. As JSON, a command is tagged by "do"."""

import msgspec

from winkcam.capture.layout import Lens
from winkcam.capture.source import Source
from winkcam.evening.settings import Settings
from winkcam.vision.reading import FaceId
from winkcam.vision.seating import EyeProfile, SignalKind


class _Command(msgspec.Struct, frozen=True, tag_field="do", omit_defaults=True):
    pass


# From a phone, about itself


class Join(_Command, frozen=True, tag="join"):
    secret: str
    name: str


class AskForSeat(_Command, frozen=True, tag="ask"):
    secret: str
    seat: int


class Leave(_Command, frozen=True, tag="leave"):
    """Go off the roster, at the finale once the game is closed, or stop asking for a seat."""


class Stay(_Command, frozen=True, tag="stay"):
    """Play in the next game after all."""


class WrongSeat(_Command, frozen=True, tag="wrong_seat"):
    """Give a seat back to the table, without removing its guest."""


class ChangeName(_Command, frozen=True, tag="change_name"):
    name: str


class ChangedChairs(_Command, frozen=True, tag="changed_chairs"):
    pass


class AnswerCamera(_Command, frozen=True, tag="camera"):
    films: bool | None = None
    in_highlights: bool | None = None
    is_me: bool = False
    has_turned: bool = False
    """By its motion sensors, the phone faces another way than when the looks were measured."""


OwnCommand = Join | AskForSeat | Leave | Stay | WrongSeat | ChangeName | ChangedChairs | AnswerCamera

# From a phone, about its owner's signal. A view offers those that it may send.


class AskForSignals(_Command, frozen=True, tag="signals"):
    """Show the signals to pick from."""


class PickSignal(_Command, frozen=True, tag="pick_signal"):
    kind: SignalKind


class KeepSignal(_Command, frozen=True, tag="keep_signal"):
    """Stop picking."""


SignalCommand = AskForSignals | PickSignal | KeepSignal

# Steps of the evening. A view offers those that its viewer may take.


class Start(_Command, frozen=True, tag="start"):
    """Leave the lobby: for the warm-up if anyone needs it, and otherwise for the game."""


class Play(_Command, frozen=True, tag="play"):
    """Go on to the game that the round was for, whatever it has measured."""


class Repeat(_Command, frozen=True, tag="repeat"):
    """Run the round that has just ended again, or as much of it as was missed. In the lobby, the whole warm-up."""


class PlayMinute(_Command, frozen=True, tag="minute"):
    pass


class Catch(_Command, frozen=True, tag="catch"):
    """In the one-minute game: I saw this guest wink."""

    guest: int


class LookRound(_Command, frozen=True, tag="look_round"):
    """Stop the game for a round of looks."""


class SendHome(_Command, frozen=True, tag="send_home"):
    """Take out a guest whose phone is not here."""

    guest: int


class ToLobby(_Command, frozen=True, tag="lobby"):
    pass


class Rematch(_Command, frozen=True, tag="rematch"):
    pass


class Resume(_Command, frozen=True, tag="resume"):
    pass


class CloseGame(_Command, frozen=True, tag="close_game"):
    """Stay at the finale, but finish writing the session, so that it can be replayed."""


class Finish(_Command, frozen=True, tag="finish"):
    pass


class SetBonus(_Command, frozen=True, tag="bonus"):
    is_on: bool


class SetShort(_Command, frozen=True, tag="short"):
    is_on: bool


Step = (
    Start | Play | Repeat | PlayMinute | Catch | LookRound | SendHome | ToLobby | Rematch | Resume | CloseGame | Finish
)
Switch = SetBonus | SetShort
PhoneCommand = OwnCommand | SignalCommand | Step | Switch

# From the table, at any time, about who is here


class OpenToPhones(_Command, frozen=True):
    pass


class AnswerRequest(_Command, frozen=True):
    code: int
    allow: bool


class ChangeCodes(_Command, frozen=True):
    pass


class ShutOut(_Command, frozen=True):
    """Play this seat from the laptop."""

    guest: int


class Remove(_Command, frozen=True):
    guest: int


class AddGuest(_Command, frozen=True):
    name: str = ""
    face: FaceId | None = None


class SetInHighlights(_Command, frozen=True):
    """For a guest who has no phone to say so on."""

    guest: int
    in_highlights: bool


DoorCommand = OpenToPhones | AnswerRequest | ChangeCodes | ShutOut | Remove | AddGuest | SetInHighlights

# From the table, in the lobby, about one guest


class _Edit(_Command, frozen=True):
    guest: int


class Rename(_Edit, frozen=True):
    name: str


class Recolour(_Edit, frozen=True):
    colour: str


class Move(_Edit, frozen=True):
    position: int


class UseProfile(_Edit, frozen=True):
    file: str | None


class SetSignal(_Edit, frozen=True):
    signal: str | None


class SetEyes(_Edit, frozen=True):
    eyes: EyeProfile | None


class WarmUpAgain(_Edit, frozen=True):
    """They have changed chairs, or want to be measured again."""


class GiveFace(_Edit, frozen=True):
    face: FaceId


class SwapChairs(_Edit, frozen=True):
    other: int


class Merge(_Edit, frozen=True):
    """The guest is another camera's view of `other`."""

    other: int


class Split(_Edit, frozen=True):
    """The guest's cameras see different people."""


GuestEdit = Rename | Recolour | Move | UseProfile | SetSignal | SetEyes | WarmUpAgain
FaceEdit = GiveFace | SwapChairs | Merge | Split

# From the table, in the lobby, about everyone


class ChangeSettings(_Command, frozen=True):
    settings: Settings


class EndEvening(_Command, frozen=True):
    pass


class SeatFriends(_Command, frozen=True):
    """Give the guests last time's names. Each time, the names move on by one seat."""


class LookForWebcams(_Command, frozen=True):
    pass


class UseCamera(_Command, frozen=True):
    source: Source
    is_used: bool


class SetLens(_Command, frozen=True):
    source: Source
    lens: Lens | None


class ShowTraces(_Command, frozen=True):
    """Whether the lobby judges the guests' eyes, for their traces."""

    is_on: bool


TableEdit = ChangeSettings | EndEvening | SeatFriends | LookForWebcams | UseCamera | SetLens | ShowTraces
Command = PhoneCommand | DoorCommand | GuestEdit | FaceEdit | TableEdit
