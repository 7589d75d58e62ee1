"""What set-up decides and a session's `table.toml` keeps: who sits where, before which cameras, under which rules."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from winkcam import game
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.source import Camera, Source, SourceKind, numbered
from winkcam.datafile import Key, TomlFile, as_table, between, one_of, write_toml
from winkcam.game import COLOURS, Rules, Start
from winkcam.game.events import MAX_PLAYERS
from winkcam.store.folders import PLAN_NAME
from winkcam.store.journal_line import MAX_TIME_S
from winkcam.vision.reading import FaceId
from winkcam.vision.seating import MAX_CAMERAS, FacePosition, Number, Seat, SignalKind

FORMAT = 4
"""Before format 4 the players have no `gestures`. Before 3 the cameras have no `number`, and go by their position."""
_TICK_S = 0.001
"""Stored times are whole milliseconds."""


@dataclass(frozen=True, slots=True)
class EarlierChair:
    until_s: Annotated[float, between(0, MAX_TIME_S)]
    places: tuple[FacePosition, ...] = ()


@dataclass(frozen=True, slots=True)
class SeatedPlayer:
    colour: Annotated[str, one_of(COLOURS)]
    name: str
    seat: Seat
    """Its `places` are empty for a player who is out of view, and its `signal` is the one that they give."""
    earlier_chairs: tuple[EarlierChair, ...] = ()
    """Where they sat before they changed chairs in this session, in order."""

    def faces_during(self, start_s: float, end_s: float) -> Iterator[tuple[list[FaceId], float, float]]:
        """The faces that were theirs, for each chair that they had in this time, with its part of the time."""
        from_s = -math.inf
        for chair in (*self.earlier_chairs, EarlierChair(math.inf, self.seat.places)):
            if from_s - _TICK_S < end_s and start_s < chair.until_s + _TICK_S:
                yield [place.face_id for place in chair.places], max(from_s, start_s), min(chair.until_s, end_s)
            from_s = chair.until_s + _TICK_S


@dataclass(frozen=True, slots=True)
class TablePlan:
    players: tuple[SeatedPlayer, ...]
    """In seating order."""
    cameras: tuple[Camera, ...] = ()
    """A `FacePosition.camera` is the number of one of these. With none, the game is not refereed."""
    cards: int | None = None
    rules: Rules = Rules.REFEREED
    signal: SignalKind = "wink"
    referee_only: bool = False
    hands: Mapping[str, tuple[int, ...]] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "cameras", tuple(numbered(self.cameras).values()))

    @property
    def seats(self) -> list[Seat]:
        return [player.seat for player in self.players]

    @property
    def places(self) -> list[FacePosition]:
        return [place for player in self.players for place in player.seat.places]

    @property
    def lenses(self) -> dict[int, Lens]:
        """By camera number."""
        return {number: camera.lens or Lens() for number, camera in numbered(self.cameras).items()}

    @property
    def names(self) -> dict[str, str]:
        """By colour."""
        return {player.colour: player.name for player in self.players}

    @property
    def has_phones(self) -> bool:
        """Whether the game shows signs of having been played with phones."""
        return bool(self.hands) or any(camera.source.kind == SourceKind.PHONE for camera in self.cameras)

    def player(self, colour: str) -> SeatedPlayer:
        return {player.colour: player for player in self.players}[colour]

    def seat_of(self, colour: str) -> Seat:
        return self.player(colour).seat

    def with_chairs_swapped(self, colours: tuple[str, str], t_s: float) -> "TablePlan":
        """The plan after a swap. Each keeps their seat's number, signal, eyes and phone, and loses their facings."""
        phones = {number for number, lens in self.lenses.items() if lens.layout is Layout.SELFIE}

        def moved_in(chair: Seat, player: SeatedPlayer) -> SeatedPlayer:
            places = [place for place in chair.places if place.camera not in phones]
            places += [place for place in player.seat.places if place.camera in phones]
            seat = replace(player.seat, places=tuple(places), facings=())
            earlier_chairs = (*player.earlier_chairs, EarlierChair(t_s, player.seat.places))
            return replace(player, seat=seat, earlier_chairs=earlier_chairs)

        def looking_on(player: SeatedPlayer) -> SeatedPlayer:
            facings = tuple(replace(each, target=ids.get(each.target, each.target)) for each in player.seat.facings)
            return replace(player, seat=replace(player.seat, facings=facings))

        first, second = (self.seat_of(colour).id for colour in colours)
        ids = {first: second, second: first}
        successors = {left: self.player(came) for left, came in (colours, colours[::-1])}
        players = (
            moved_in(p.seat, successors[p.colour]) if p.colour in successors else looking_on(p) for p in self.players
        )
        return replace(self, players=tuple(players))

    def start(self, version: int = game.FORMAT) -> Start:
        """The first line of this game's journal."""
        own = {player.colour: player.seat.signal for player in self.players if player.seat.signal != self.signal}
        return Start(
            0.0, tuple(self.names), self.cards, self.rules, self.signal, own, self.hands, self.referee_only, version
        )


@dataclass(frozen=True, slots=True)
class StoredPlan:
    plan: TablePlan
    """Without `hands`, which are in the journal."""
    started: datetime
    recorded: bool
    """Whether faces were to be kept."""


def write_plan(folder: Path, plan: TablePlan, *, recorded: bool = True, started: datetime | None = None) -> None:
    """Write `table.toml`. A camera and its lens share a table, as do a player and their seat."""
    table = as_table(replace(plan, hands=None))
    table["cameras"] = [
        camera_table(replace(each, lens=each.lens or Lens())) | as_table(_CameraFields(each.number, each.scene))
        for each in plan.cameras
    ]
    for player in table["players"]:
        seat = player["seat"]
        player |= {"seat": seat.pop("id"), **seat}
    started = started or datetime.now().astimezone().replace(microsecond=0)
    write_toml(folder / PLAN_NAME, FORMAT, {"started": started, "recorded": recorded, **table})


def camera_table(camera: Camera) -> dict[str, Any]:
    """A camera as it is stored, without its password."""
    return dict(as_table(replace(camera.source, secret_address=None)) | as_table(camera.lens or {}))


def read_plan(folder: Path) -> StoredPlan:
    file = TomlFile(folder / PLAN_NAME, FORMAT)
    cameras = [_read_camera(file, *at) for at in file.rows("cameras", MAX_CAMERAS + MAX_PLAYERS)]
    if len(numbers := numbered(cameras).keys()) < len(cameras):
        raise file.error("two cameras have the same `number`", "cameras")
    players = [_read_player(file, numbers, *at) for at in file.rows("players", MAX_PLAYERS)]
    if len({each.colour for each in players} | {each.seat.id for each in players}) < 2 * len(players):
        raise file.error("two players have the same `colour` or `seat`", "players")
    stored = file.parse(StoredPlan, plan=file.parse(TablePlan, players=players, cameras=cameras, hands=None))
    return replace(stored, started=stored.started.astimezone())


class _CameraFields(Struct):
    number: Number | None = None
    scene: Annotated[str, Meta(pattern="^[0-9a-f]{512}$")] | None = None


def _read_camera(file: TomlFile, *at: Key) -> Camera:
    source, fields = file.parse(Source, *at, secret_address=None), file.parse(_CameraFields, *at)
    camera = Camera(source, file.parse(Lens, *at), fields.number, fields.scene)
    file.require_between(1, 360, *at, "fov_deg")
    return camera


class _SeatNumber(Struct):
    seat: int


def _read_player(file: TomlFile, cameras: Collection[int], *at: Key) -> SeatedPlayer:
    seat = file.parse(Seat, *at, id=file.parse(_SeatNumber, *at).seat)
    for index, place in enumerate(seat.places):
        if place.camera not in cameras:
            raise file.error(
                f"`camera` is {place.camera}, and no camera has that number", *at, "places", index, "camera"
            )
    return file.parse(SeatedPlayer, *at, seat=seat)
