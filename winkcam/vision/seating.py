"""Who is watched where, and what calibration has learned about them."""

from dataclasses import dataclass
from typing import Annotated, Literal, Protocol

from winkcam.datafile import between, one_of
from winkcam.game.events import SIGNAL_KINDS as SIGNAL_KINDS
from winkcam.vision.reading import FaceId

Eye = Literal["left", "right"]
EYES: tuple[Eye, Eye] = ("left", "right")
MAX_CAMERAS = 4
"""Of those that players share. Each may have a phone besides."""

# These classes are stored as they are, in profiles and in a session's table.toml, and checked against these limits.
SignalKind = Annotated[str, one_of(SIGNAL_KINDS)]
Number = Annotated[int, between(0, 2**31 - 1)]
Level = Annotated[float, between(0, 1)]
Degrees = Annotated[float, between(-360, 360)]


@dataclass(frozen=True, slots=True)
class FacePosition:
    """Where a face usually is in one camera's unrolled picture; the fields are those of a `Reading`."""

    camera: Number
    face: Number
    x: Annotated[float, between(-1, 2)]
    y: Annotated[float, between(-1, 2)]
    size: Annotated[float, between(1e-4, 4)]
    yaw_deg: Degrees = 0.0
    mirrored: bool = False
    """Whether this camera shows the room the other way round from the others."""

    @property
    def face_id(self) -> FaceId:
        return FaceId(self.camera, self.face)


@dataclass(frozen=True, slots=True)
class EyeLevels:
    """What the eye model reads for one eye when open and when shut.

    Between the two lies the eye's *closure*, from 0 to 1. Past `threshold`, a closure counts as shut.
    """

    open: Level
    shut: Level
    threshold: Level


@dataclass(frozen=True, slots=True)
class BlinkExample:
    """How much more shut than at rest the eye model reads each of a player's eyes in their usual blink."""

    left: Level
    right: Level


@dataclass(frozen=True, slots=True)
class WinkExample:
    """A player's usual wink: how far the eye closes, how far the other follows, and how hard the cheek is squeezed."""

    closing: Level
    other: Level
    squeeze: Level
    duration_s: Annotated[float, between(0.01, 4)]


@dataclass(frozen=True, slots=True)
class Trial:
    """How the referee did on a player's closings in calibration, each judged without having been learned from."""

    winks: Number
    winks_seen: Number
    blinks: Number
    false_calls: Number


@dataclass(frozen=True, slots=True)
class EyeProfile:
    """A player's eyes. It carries over from one game night to the next."""

    left: EyeLevels
    right: EyeLevels
    gap: Annotated[float, between(0, 2)]
    """The difference between the two closures that parts this player's winks from their blinks."""
    winks_with: Literal["left", "right", "either"] = "either"
    wink: WinkExample | None = None
    blink: BlinkExample | None = None
    trial: Trial | None = None
    is_distinct: bool = True
    """Whether their wink can be told from their blink. If not, they are never cleared."""


@dataclass(frozen=True, slots=True)
class GestureShape:
    """The measures of one raise of the brows, kiss, nod or double blink, and of how still the face was otherwise."""

    size: Annotated[float, between(-180, 180)]
    """In its kind's own unit. Negative for a dip of the chin."""
    duration_s: Annotated[float, between(0, 4)]
    lips_speed: Annotated[float, between(0, 100)]
    """In eye spans a second. Talk shows in it."""
    head_deg: Degrees
    """How far the head moved, other than by nodding."""


@dataclass(frozen=True, slots=True)
class GestureProfile:
    """How a player gives one of the signals other than the wink. It carries over from one game night to the next."""

    kind: SignalKind
    usual: GestureShape | None = None
    """None if their signal did not show at all."""
    everyday_size: Annotated[float, between(0, 180)] = 0.0
    """Of the largest movement of that shape that they made unasked."""
    is_distinct: bool = False
    """Whether it can be told from what their face does anyway. If not, they are neither convicted nor cleared."""


class Calibrated(Protocol):
    """What calibration has learned of a player, as a seat and a saved profile hold it."""

    @property
    def eyes(self) -> EyeProfile | None: ...

    @property
    def gestures(self) -> tuple[GestureProfile, ...]: ...


@dataclass(frozen=True, slots=True)
class Facing:
    """How a player looks to one camera when signalling to the seat `target`. It holds for one seating."""

    camera: int
    target: int
    yaw_deg: Degrees
    iris_deg: Degrees
    x: Annotated[float, between(-1, 2)] | None = None
    """Where the face was in the picture; None for its usual place."""


@dataclass(frozen=True, slots=True)
class Seat:
    """One player. With no `places` they are out of view, but others can still signal to them."""

    id: int
    places: tuple[FacePosition, ...] = ()
    signal: SignalKind = "wink"
    eyes: EyeProfile | None = None
    facings: tuple[Facing, ...] = ()
    gestures: tuple[GestureProfile, ...] = ()
    """One for each kind that they were calibrated for."""

    @property
    def gesture(self) -> GestureProfile | None:
        """The profile of the signal that they give."""
        return next((each for each in self.gestures if each.kind == self.signal), None)

    @property
    def is_distinct(self) -> bool:
        """Whether their signal can be told from what their face does anyway, as far as calibration has shown."""
        profile = self.eyes if self.signal == "wink" else self.gesture
        return profile is None or profile.is_distinct

    @property
    def face_ids(self) -> list[FaceId]:
        return [place.face_id for place in self.places]
