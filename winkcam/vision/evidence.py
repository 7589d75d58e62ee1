"""What vision tells the referee. Seats and targets are `Seat.id`s."""

from dataclasses import dataclass

from winkcam.vision.seating import Eye

SIGNAL_KINDS = ("wink", "brows", "kiss", "nod", "double_blink")
LONGEST_SIGNAL_S = 3.0


@dataclass(frozen=True, slots=True)
class Signal:
    seat: int
    kind: str
    start_s: float
    end_s: float
    confidence: float
    """Below 0.5 it is a doubt: too little to convict, enough not to clear."""
    targets: tuple[int, ...] = ()
    """Likeliest first; empty where it could have been for anyone."""
    eye: Eye | None = None


@dataclass(frozen=True, slots=True)
class Watched:
    """Time in which a signal from this seat would have been noticed."""

    seat: int
    start_s: float
    end_s: float
    targets: tuple[int, ...] | None = None
    """Where given, only a signal to these seats would have been."""


Evidence = Signal | Watched
