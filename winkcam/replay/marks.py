"""What users add to a recording: corrections to the camera, names, and who is left out of the highlights."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import astuple

from winkcam.datafile import TomlFile, as_table, between, write_toml_rows
from winkcam.errors import InputError
from winkcam.game import COLOURS, Signal
from winkcam.store.journal import JOURNAL_NAME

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
    names: Mapping[str, str] = field(default_factory=dict)
    """By colour, for the people in a plain video."""
    left_out: frozenset[str] = frozenset()
    """The colours who do not want to be in the highlights."""

    @property
    def corrects_signals(self) -> bool:
        return bool(self.wrong or self.missed)

    def is_wrong(self, signal: Signal) -> bool:
        return SignalKey.of(signal) in self.wrong

    def toggled(self, signal: Signal) -> Self:
        """Take away a signal that the user added, or switch the mark "wrong" on one of the camera's."""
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
    """Where marks are kept: inside a session's folder, or beside a bare journal or a video, under its whole name."""
    return game / FILE_NAME if game.is_dir() else game.with_name(f"{game.name}.{FILE_NAME}")


class _Wrong(Struct):
    player: str
    kind: str
    start: Annotated[float, between(-_LONGEST_S, _LONGEST_S)]


class _Missed(_Wrong):
    end: float
    target: str | None = None


class _Person(Struct, omit_defaults=True):
    player: str
    name: str = ""
    in_highlights: bool = True


def save_marks(path: Path, marks: Marks) -> None:
    try:
        _write_marks(path, marks)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror}") from error


def _write_marks(path: Path, marks: Marks) -> None:
    wrong = [_Wrong(*key) for key in sorted(marks.wrong)]
    missed = [
        _Missed(*SignalKey.of(each), each.end_s, *each.targets[:1]) for each in sorted(marks.missed, key=SignalKey.of)
    ]
    people = [
        _Person(player, marks.names.get(player, ""), player not in marks.left_out)
        for player in sorted({*marks.names, *marks.left_out})
    ]
    write_toml_rows(path, FORMAT, as_table({"person": people, "wrong": wrong, "missed": missed}))


def load_marks(path: Path, players: Collection[str]) -> Marks:
    if not path.exists():
        return Marks()
    file = TomlFile(path, FORMAT)
    wrong = [file.parse(_Wrong, *at) for at in file.rows("wrong")]
    missed = [file.parse(_Missed, *at) for at in file.rows("missed")]
    people = [file.parse(_Person, *at) for at in file.rows("person")]
    rows = file.rows("wrong") + file.rows("missed") + file.rows("person")
    for at, mark in zip(rows, [*wrong, *missed, *people], strict=True):
        for key in ("player", "target"):
            if (player := getattr(mark, key, None)) not in (None, *players):
                raise file.error(f"`{key}` must be one of {', '.join(players)}, not {player!r}", *at, key)
        if isinstance(mark, _Missed):
            file.require_between(mark.start, _LONGEST_S, *at, "end")
    return Marks(
        frozenset(SignalKey(*astuple(mark)) for mark in wrong),
        frozenset(missed_signal(*astuple(mark)) for mark in missed),
        {person.player: person.name for person in people if person.name},
        frozenset(person.player for person in people if not person.in_highlights),
    )


def left_out_of(session: Path) -> frozenset[str]:
    """Return the colours that stay out of a session's highlights: all of them, if its marks cannot be read."""
    try:
        return load_marks(marks_path(session), COLOURS).left_out
    except InputError:
        return frozenset(COLOURS)


def store_left_out(session: Path, colours: frozenset[str], taken_back: frozenset[str] = frozenset()) -> None:
    """Add these colours to those left out, or raise an OSError. A session that has been deleted needs nothing."""
    if not (session / JOURNAL_NAME).exists():
        return
    with suppress(InputError):  # Marks that cannot be read stop every export.
        marks = load_marks(path := marks_path(session), COLOURS)
        if (left_out := marks.left_out - taken_back | colours) != marks.left_out:
            _write_marks(path, replace(marks, left_out=left_out))
