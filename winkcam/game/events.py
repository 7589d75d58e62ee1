"""The lines of a journal: the start, the players' moves, and the camera's evidence.

`t` is seconds since the session began. Players are named by their colour.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

# Who gives or gets a signal: a colour, or a seat's number where the faces have no colours, as in a plain video.
if TYPE_CHECKING:
    import typing_extensions

    Who = typing_extensions.TypeVar("Who", default=str)
else:
    Who = TypeVar("Who")

FORMAT = 3
COLOURS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "teal")
SIGNAL_KINDS = ("wink", "brows", "kiss", "nod", "double_blink")
MIN_PLAYERS, MAX_PLAYERS = 4, 8
BOX_CARDS = 36
MAX_CARDS = 200
LONGEST_SIGNAL_S = 3.0
AWAY_S = 2.0  # a face that is out of every picture for longer than this is away
SURE = 0.5  # the confidence from which a signal can convict
LASTING_DOUBT = 0.3  # a doubt of this confidence or more prevents `clear` however long ago it was
LASTING_GAP_S = 0.5  # so does a gap this long, in which a whole wink fits
HIGHEST_DOUBT = SURE - 0.01  # still below it when shown with two decimals


class Verdict(StrEnum):
    SEEN = "seen"
    CLEAR = "clear"
    CANNOT_TELL = "cannot_tell"


class Rules(StrEnum):
    REFEREED = "refereed"
    BOX = "box"  # verdicts are given, and have no effect
    BONUS = "bonus"  # as refereed, and a right naming whose signal was seen earns the accomplice a point


def default_deck_size(player_count: int) -> int:
    """Return the most cards of the box that deal evenly."""
    return BOX_CARDS - BOX_CARDS % player_count


@dataclass(frozen=True, slots=True)
class Start:
    t: float
    players: tuple[str, ...]  # in seating order
    cards: int | None = None
    rules: Rules = Rules.REFEREED
    signal: str = "wink"
    signals: Mapping[str, str] = field(default_factory=dict)  # players with a signal of their own
    hands: Mapping[str, tuple[int, ...]] | None = None
    referee_only: bool = False  # the game is on the table; the only moves are reviews
    format: int = FORMAT  # a game keeps the rules of the format that it began in

    @property
    def deck_size(self) -> int:
        return default_deck_size(len(self.players)) if self.cards is None else self.cards

    @property
    def hand_size(self) -> int:
        return self.deck_size // len(self.players)

    def hand_of(self, player: str) -> tuple[int, ...] | None:
        """Return the cards that a player was dealt, or None with real cards."""
        return self.hands[player] if self.hands else None

    def signal_of(self, player: str) -> str:
        return self.signals.get(player, self.signal)


@dataclass(frozen=True, slots=True)
class Place:
    t: float
    player: str
    card: int
    error_s: float = 0.0  # how much earlier than `t` it may have been pressed


@dataclass(frozen=True, slots=True)
class Pass:
    t: float
    player: str


@dataclass(frozen=True, slots=True)
class Skip:
    """The table passes over the player whose turn it is."""

    t: float
    player: str


@dataclass(frozen=True, slots=True)
class Leave:
    t: float
    player: str
    cards: tuple[int, ...]  # their whole hand


@dataclass(frozen=True, slots=True)
class Name:
    t: float
    player: str
    named: str
    error_s: float = 0.0  # how much earlier than `t` it may have been pressed


@dataclass(frozen=True, slots=True)
class Accuse:
    t: float  # when the buzzer was pressed, not when it was fully entered
    player: str
    accused: str
    card: int
    error_s: float = 0.0  # how much earlier than `t` it may have been pressed


@dataclass(frozen=True, slots=True)
class Show:
    t: float
    holds: bool
    verdict: Verdict | None = None  # on a right naming under the bonus rules, or `seen` on a bluff; final when stored
    by_table: bool = False
    overruled: Verdict | None = None


@dataclass(frozen=True, slots=True)
class Accept:
    t: float


@dataclass(frozen=True, slots=True)
class Dispute:
    t: float
    verdict: Verdict | None = None  # final when stored; otherwise the referee rules
    by_table: bool = False
    overruled: Verdict | None = None  # what the camera had said


@dataclass(frozen=True, slots=True)
class Review:
    """In a referee-only session: did `accused` signal `seeker` in the ten seconds before `t`?"""

    t: float
    accused: str
    seeker: str
    verdict: Verdict | None = None
    by_table: bool = False
    overruled: Verdict | None = None
    error_s: float = 0.0  # how much earlier than `t` it may have been pressed


@dataclass(frozen=True, slots=True)
class End:
    t: float


@dataclass(frozen=True, slots=True)
class Undo:
    t: float


@dataclass(frozen=True, slots=True)
class Poll:
    """The table begins or stops voting on the verdict just given. Neither it nor a `Vote` is a move, or scores."""

    t: float
    is_open: bool


@dataclass(frozen=True, slots=True)
class Vote:
    t: float
    player: str
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Signal(Generic[Who]):
    t: float
    player: Who
    kind: str
    start_s: float
    end_s: float
    confidence: float
    targets: tuple[Who, ...] = ()  # likeliest first; empty means that it could have been for anyone
    eye: str | None = None
    target_confidence: float | None = None  # the probability that the first target is the right one
    error_s: float = 0.0  # how much earlier than `start_s` it may have begun

    @property
    def earliest_s(self) -> float:
        return round(self.start_s - self.error_s, 6)

    @property
    def is_sure(self) -> bool:
        """Whether it can convict. Otherwise it is a doubt, which only prevents `clear`."""
        return self.confidence >= SURE

    def as_doubt(self) -> Self:
        return replace(self, confidence=min(self.confidence, HIGHEST_DOUBT))


@dataclass(frozen=True, slots=True)
class Watched(Generic[Who]):
    """Time in which a signal from `player` would have been noticed."""

    t: float
    player: Who
    start_s: float
    end_s: float
    targets: tuple[Who, ...] | None = None  # if given, only a signal to one of these


@dataclass(frozen=True, slots=True)
class Away(Generic[Who]):
    """Time in which no camera had the face of `player` in its picture. One absence may be written in several pieces."""

    t: float
    player: Who
    start_s: float
    end_s: float
    targets: ClassVar[None] = None  # it holds toward everyone


Move = Place | Pass | Name | Accuse | Show | Dispute | Review | End | Accept | Skip | Leave
Evidence = Signal | Watched | Away
Event = Start | Move | Undo | Poll | Vote | Evidence
SeatEvidence = Signal[int] | Watched[int] | Away[int]


class Format(NamedTuple):
    """How the rules differ between the journal's formats. A game keeps those of the format that it began in."""

    lacks: tuple[type, ...]  # the kinds of line that it does not have
    has_bonus: bool  # whether a game can have the bonus rules
    point_if_cleared: bool  # a cleared player scores the card that they showed
    accuser_may_dispute: bool
    lasting_confidence: float  # a signal below this counts only in the last seconds before the accusation
    lasting_gap_s: float | None  # an older gap that is this long still prevents `clear`


_SINCE_3 = (Poll, Vote)
_SINCE_2 = (Accept, Skip, Leave, Away, *_SINCE_3)
# fmt: off
FORMATS = {
    #         lacks     bonus  point  accuser  confidence     gap
    1: Format(_SINCE_2, False, False, True,    0.0,           None),
    2: Format(_SINCE_3, True,  True,  True,    SURE,          None),
    3: Format((),       True,  True,  False,   LASTING_DOUBT, LASTING_GAP_S),
}
# fmt: on


def by_colour(evidence: SeatEvidence, colours: Mapping[int, str], t: float) -> Evidence:
    """Turn a seat's evidence into a line of the journal, written at `t`. `colours` is by seat number."""
    changes: dict[str, Any] = {
        "t": round(float(t), 3),
        "player": colours[evidence.player],
        "start_s": round(float(evidence.start_s), 3),
        "end_s": round(float(evidence.end_s), 3),
    }
    if not isinstance(evidence, Away) and evidence.targets:
        changes["targets"] = tuple(colours[seat] for seat in evidence.targets)
    return cast(Evidence, replace(evidence, **changes))
