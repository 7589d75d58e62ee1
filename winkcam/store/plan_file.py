"""A session's `table.toml`: the seating and calibration that its game was played with."""

from collections.abc import Collection
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import tomli_w

from winkcam.capture.layout import Layout, Lens
from winkcam.capture.source import Source, SourceKind
from winkcam.datafile import TomlFile, write_atomically
from winkcam.game import COLOURS, Rules
from winkcam.store.folders import PLAN_NAME
from winkcam.store.plan import Camera, SeatedPlayer, TablePlan
from winkcam.vision.seating import (
    MAX_CAMERAS,
    MAX_SEATS,
    SIGNAL_KINDS,
    EyeLevels,
    EyeProfile,
    FacePosition,
    Facing,
    Seat,
)

FORMAT = 1
T = TypeVar("T")
_Keys = tuple[str | int, ...]
_KIND_WORDS = {str: "text in quotes", int: "a whole number", bool: "true or false", datetime: "a date and time"}
_MOST_FACINGS = MAX_SEATS * MAX_CAMERAS


class StoredPlan(NamedTuple):
    plan: TablePlan
    """Without `hands`, which are in the journal."""
    started: datetime
    recorded: bool
    """Whether faces were to be kept."""


def write_plan(folder: Path, plan: TablePlan, *, recorded: bool = True) -> None:
    data = {
        "format": FORMAT,
        "started": datetime.now().astimezone().replace(microsecond=0),
        "recorded": recorded,
        "cards": plan.cards,
        "rules": plan.rules,
        "signal": plan.signal,
        "referee_only": plan.referee_only,
        "cameras": [_camera_fields(camera) for camera in plan.cameras],
        "players": [_player_fields(player) for player in plan.players],
    }
    write_atomically(folder / PLAN_NAME, tomli_w.dumps(_plain(data)).encode(errors="replace"))


def read_plan(folder: Path) -> StoredPlan:
    return _PlanFile(folder / PLAN_NAME).read()


def _camera_fields(camera: Camera) -> dict[str, object]:
    source = camera.source
    return {"kind": source.kind, "id": source.id, "name": source.name, **asdict(camera.lens or Lens())}


def _player_fields(player: SeatedPlayer) -> dict[str, object]:
    seat = asdict(player.seat)
    return {"colour": player.colour, "name": player.name, "seat": seat.pop("id"), **seat}


def _plain(value: Any) -> Any:
    """TOML has no None, and tomli-w knows no NumPy."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.item() if hasattr(value, "item") else str(value) if isinstance(value, str) else value


class _PlanFile(TomlFile):
    def read(self) -> StoredPlan:
        self.require_format(FORMAT)
        cameras = tuple(self._camera(*keys) for keys in self._rows("cameras", most=MAX_CAMERAS))
        players = tuple(self._player(len(cameras), *keys) for keys in self._rows("players", most=MAX_SEATS))
        if len({each.colour for each in players} | {each.seat.id for each in players}) < 2 * len(players):
            raise self.error("two players have the same `colour` or `seat`", "players")
        plan = TablePlan(
            players,
            cameras,
            cards=self._value(int, "cards") if "cards" in self.data else None,
            rules=Rules(self._word(list(Rules), "rules")),
            signal=self._word(SIGNAL_KINDS, "signal"),
            referee_only=self._value(bool, "referee_only"),
        )
        return StoredPlan(plan, self._value(datetime, "started").astimezone(), self._value(bool, "recorded"))

    def _camera(self, *at: str | int) -> Camera:
        kind = SourceKind(self._word(list(SourceKind), *at, "kind"))
        source = Source(kind, self._value(str, *at, "id"), self._value(str, *at, "name"))
        fov_deg = None if self._find(*at, "fov_deg") is None else self.number(*at, "fov_deg", low=1, high=360)
        return Camera(source, Lens(Layout(self._word(list(Layout), *at, "layout")), fov_deg))

    def _player(self, camera_count: int, *at: str | int) -> SeatedPlayer:
        seat = Seat(
            self._value(int, *at, "seat"),
            tuple(self._place(camera_count, *keys) for keys in self._rows(*at, "places", most=2 * MAX_CAMERAS)),
            self._word(SIGNAL_KINDS, *at, "signal"),
            None if self._find(*at, "eyes") is None else self._eyes(*at, "eyes"),
            tuple(self._facing(*keys) for keys in self._rows(*at, "facings", most=_MOST_FACINGS)),
        )
        return SeatedPlayer(self._word(COLOURS, *at, "colour"), self._value(str, *at, "name"), seat)

    def _place(self, camera_count: int, *at: str | int) -> FacePosition:
        camera = int(self.number(*at, "camera", low=0, high=camera_count - 1))
        x, y = (self.number(*at, key, low=-1, high=2) for key in "xy")
        size, yaw_deg = self.number(*at, "size", low=1e-4, high=4), self._value(float, *at, "yaw_deg")
        return FacePosition(camera, self._value(int, *at, "face"), x, y, size, yaw_deg)

    def _facing(self, *at: str | int) -> Facing:
        camera, target = (self._value(int, *at, key) for key in ("camera", "target"))
        return Facing(camera, target, self._value(float, *at, "yaw_deg"), self._value(float, *at, "iris_deg"))

    def _eyes(self, *at: str | int) -> EyeProfile:
        left, right = (
            EyeLevels(*(self.number(*at, eye, key, low=-1, high=2) for key in ("open", "shut", "threshold")))
            for eye in ("left", "right")
        )
        winks_with: Any = self._word(("left", "right", "either"), *at, "winks_with")
        return EyeProfile(left, right, self.number(*at, "gap", low=0, high=2), winks_with)

    def _find(self, *keys: str | int) -> Any:
        value: Any = self.data
        try:
            for key in keys:
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value

    def _value(self, kind: type[T], *keys: str | int) -> T:
        value: T = self._find(*keys)
        if type(value) not in ((int, float) if kind is float else (kind,)):
            raise self.error(f"`{keys[-1]}` must be {_KIND_WORDS.get(kind, 'a number')}", *keys)
        return value

    def _word(self, choices: Collection[str], *keys: str | int) -> str:
        word = self._value(str, *keys)
        if word not in choices:
            raise self.error(f"`{keys[-1]}` must be one of {', '.join(choices)}, not {word[:40]!r}", *keys)
        return word

    def _rows(self, *keys: str | int, most: int) -> list[_Keys]:
        rows = self._find(*keys) or []
        if not isinstance(rows, list) or len(rows) > most:
            raise self.error(f"`{keys[-1]}` must be a list of at most {most}", *keys)
        return [(*keys, index) for index in range(len(rows))]
