"""A user's corrections to the camera: signals that were none, and signals that it missed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import tomli_w

from winkcam.datafile import TomlFile, write_atomically
from winkcam.errors import InputError
from winkcam.game import Signal

FORMAT = 1
FILE_NAME = "marks.toml"
_LONGEST_S = 1e9


class SignalKey(NamedTuple):
    """What tells one of a journal's signals from the others."""

    player: str
    kind: str
    start_s: float

    @classmethod
    def of(cls, signal: Signal) -> Self:
        return cls(signal.player, signal.kind, signal.start_s)


@dataclass(frozen=True, slots=True)
class Marks:
    wrong: frozenset[SignalKey] = frozenset()
    missed: frozenset[Signal] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.wrong or self.missed)

    def is_wrong(self, signal: Signal) -> bool:
        return SignalKey.of(signal) in self.wrong

    def toggled(self, signal: Signal) -> Self:
        """A signal that the user added is taken away; one of the camera's is marked wrong, or no longer."""
        if signal in self.missed:
            return replace(self, missed=self.missed - {signal})
        return replace(self, wrong=self.wrong ^ {SignalKey.of(signal)})

    def with_missed(self, signal: Signal) -> Self:
        return replace(self, missed=self.missed | {signal})

    def corrected(self, signals: Sequence[Signal]) -> list[Signal]:
        """What really happened, by the user's account, in time order."""
        kept = [signal for signal in signals if not self.is_wrong(signal)]
        return sorted([*kept, *sorted(self.missed, key=SignalKey.of)], key=lambda signal: signal.start_s)


def missed_signal(player: str, kind: str, start_s: float, end_s: float, target: str | None) -> Signal:
    start_s, end_s = round(start_s, 3), round(end_s, 3)
    return Signal(end_s, player, kind, start_s, end_s, 1.0, (target,) if target else ())


def marks_path(game: Path) -> Path:
    """Inside a session's folder, or beside a bare journal or a video, under its whole name."""
    return game / FILE_NAME if game.is_dir() else game.with_name(f"{game.name}.{FILE_NAME}")


def save_marks(path: Path, marks: Marks) -> None:
    wrong = [{"player": key.player, "kind": key.kind, "start": key.start_s} for key in sorted(marks.wrong)]
    missed = [
        {"player": signal.player, "kind": signal.kind, "start": signal.start_s, "end": signal.end_s}
        | ({"target": signal.targets[0]} if signal.targets else {})
        for signal in sorted(marks.missed, key=SignalKey.of)
    ]
    # Written as [[tables]], one value a line, so that an error in an edited file can name its line.
    tables = [
        f"[[{name}]]\n{tomli_w.dumps(entry)}"
        for name, entries in (("wrong", wrong), ("missed", missed))
        for entry in entries
    ]
    try:
        write_atomically(path, "\n".join([f"format = {FORMAT}\n", *tables]).encode())
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror}") from error


def load_marks(path: Path, players: Collection[str]) -> Marks:
    if not path.exists():
        return Marks()
    file = TomlFile(path)
    file.require_format(FORMAT)
    wrong = frozenset(_key(file, "wrong", index, players) for index in range(len(_entries(file, "wrong"))))
    missed = set()
    for index, entry in enumerate(_entries(file, "missed")):
        key = _key(file, "missed", index, players)
        end_s = file.number("missed", index, "end", low=key.start_s, high=_LONGEST_S)
        target = _player(file, "missed", index, "target", players) if "target" in entry else None
        missed.add(missed_signal(*key, end_s, target))
    return Marks(wrong, frozenset(missed))


def _entries(file: TomlFile, name: str) -> list[dict[str, Any]]:
    entries = file.data.get(name, [])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise file.error(f"each mark must begin with the line `[[{name}]]`", name)
    return entries


def _key(file: TomlFile, name: str, index: int, players: Collection[str]) -> SignalKey:
    kind = file.data[name][index].get("kind")
    if not isinstance(kind, str):
        raise file.error('`kind` must be a signal in quotes, such as "wink"', name, index, "kind")
    start_s = file.number(name, index, "start", low=-_LONGEST_S, high=_LONGEST_S)
    return SignalKey(_player(file, name, index, "player", players), kind, start_s)


def _player(file: TomlFile, name: str, index: int, key: str, players: Collection[str]) -> str:
    player = file.data[name][index].get(key)
    if not isinstance(player, str) or player not in players:
        raise file.error(f"`{key}` must be one of {', '.join(players)}, not {player!r}", name, index, key)
    return player
