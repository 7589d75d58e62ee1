"""Who is watched where, and what calibration has learned about them."""

from dataclasses import dataclass
from typing import Literal

from winkcam.vision.reading import FaceId

Eye = Literal["left", "right"]
SIGNAL_KINDS = ("wink", "brows", "kiss", "nod", "double_blink")
MAX_SEATS = 8
MAX_CAMERAS = 4


@dataclass(frozen=True, slots=True)
class FacePosition:
    """Where a face usually is in one camera's unrolled picture; the fields are those of a `Reading`."""

    camera: int
    face: int
    x: float
    y: float
    size: float
    yaw_deg: float = 0.0

    @property
    def face_id(self) -> FaceId:
        return FaceId(self.camera, self.face)


@dataclass(frozen=True, slots=True)
class EyeLevels:
    """What the eye model reads for one eye when open and when shut.

    Between the two lies the eye's *closure*, from 0 to 1. Past `threshold`, a closure counts as shut.
    """

    open: float
    shut: float
    threshold: float


@dataclass(frozen=True, slots=True)
class EyeProfile:
    """A player's eyes. It carries over from one evening to the next."""

    left: EyeLevels
    right: EyeLevels
    gap: float
    """The difference between the two closures that parts this player's winks from their blinks."""
    winks_with: Eye | Literal["either"] = "either"


@dataclass(frozen=True, slots=True)
class Facing:
    """How a player looks to one camera when signalling to the seat `target`. It holds for one seating."""

    camera: int
    target: int
    yaw_deg: float
    iris_deg: float


@dataclass(frozen=True, slots=True)
class Seat:
    """One player. With no `places` they are out of view, but others can still signal to them."""

    id: int
    places: tuple[FacePosition, ...] = ()
    signal: str = "wink"
    eyes: EyeProfile | None = None
    facings: tuple[Facing, ...] = ()

    @property
    def face_ids(self) -> list[FaceId]:
        return [place.face_id for place in self.places]
