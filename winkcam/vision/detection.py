"""What was found in a video, and its published JSON form."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from winkcam.capture.layout import Lens
from winkcam.game.events import SeatEvidence, Signal, Watched
from winkcam.vision.seating import Seat


@dataclass(frozen=True, slots=True)
class Detection:
    seats: list[Seat]
    evidence: list[SeatEvidence]
    """Signals and watched spans, by their start."""
    warnings: list[str]
    duration_s: float
    lens: Lens

    @property
    def signals(self) -> list[Signal[int]]:
        return [item for item in self.evidence if isinstance(item, Signal)]

    def watched_share(self, seat: int) -> float:
        """The share of the time in which a signal from that seat to anyone would have been noticed."""
        watched_s = counted_to_s = 0.0
        for item in self.evidence:
            if isinstance(item, Watched) and item.player == seat and item.targets is None:
                watched_s += max(item.end_s - max(item.start_s, counted_to_s), 0.0)
                counted_to_s = max(counted_to_s, item.end_s)
        return watched_s / self.duration_s if self.duration_s else 0.0

    def in_picture(self, seat: Seat) -> tuple[int, float, float]:
        """The first camera that shows a seat, and where, as fractions of its picture."""
        place = seat.places[0]
        return place.camera, *self.lens.in_picture(place.x, place.y)

    def as_objects(self) -> Iterator[dict[str, Any]]:
        for seat in self.seats:
            camera, x, y = self.in_picture(seat)
            yield {"type": "seat", "seat": seat.id, "x": round(x, 3), "y": round(y, 3), "camera": camera}
        for item in self.evidence:
            times = {"start": round(item.start_s, 3), "end": round(item.end_s, 3)}
            targets = {} if item.targets is None else {"targets": list(item.targets)}
            if isinstance(item, Signal):
                how = ({"eye": item.eye} if item.eye else {}) | targets | {"confidence": item.confidence}
                yield {"type": "signal", "seat": item.player, "kind": item.kind, **times, **how}
            else:
                yield {"type": "watched", "seat": item.player, **times, **targets}
