"""What set-up decides, and a game needs: who sits where, before which cameras, under which rules."""

from collections.abc import Mapping
from dataclasses import dataclass

from winkcam.capture.layout import Lens
from winkcam.capture.source import Source
from winkcam.game import Rules, Start
from winkcam.vision.seating import FacePosition, Seat


@dataclass(frozen=True, slots=True)
class Camera:
    source: Source
    lens: Lens | None = None
    """None lets the rig guess it from the picture."""


@dataclass(frozen=True, slots=True)
class SeatedPlayer:
    colour: str
    name: str
    seat: Seat
    """Its `places` are empty for a player who is out of view, and its `signal` is the one that they give."""


@dataclass(frozen=True, slots=True)
class TablePlan:
    players: tuple[SeatedPlayer, ...]
    """In seating order."""
    cameras: tuple[Camera, ...] = ()
    """A `Place.camera` is an index into these. With none, the game is not refereed."""
    cards: int | None = None
    rules: Rules = Rules.REFEREED
    signal: str = "wink"
    referee_only: bool = False
    hands: Mapping[str, tuple[int, ...]] | None = None

    @property
    def seats(self) -> list[Seat]:
        return [player.seat for player in self.players]

    @property
    def places(self) -> list[FacePosition]:
        return [place for player in self.players for place in player.seat.places]

    @property
    def lenses(self) -> list[Lens]:
        return [camera.lens or Lens() for camera in self.cameras]

    @property
    def names(self) -> dict[str, str]:
        """By colour."""
        return {player.colour: player.name for player in self.players}

    def seat_of(self, colour: str) -> Seat:
        return {player.colour: player.seat for player in self.players}[colour]

    def start(self) -> Start:
        """The first line of this game's journal."""
        own = {player.colour: player.seat.signal for player in self.players if player.seat.signal != self.signal}
        return Start(0.0, tuple(self.names), self.cards, self.rules, self.signal, own, self.hands, self.referee_only)
