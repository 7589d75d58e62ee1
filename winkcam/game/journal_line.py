"""Events to and from the JSON objects of a journal. A wrong field is refused by name."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from enum import StrEnum
from typing import TypeVar

from winkcam.game import events as ev
from winkcam.game.errors import BadEvent, NewerFormat

T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)

_KEYS = {"start_s": "start", "end_s": "end"}
_QUOTE_LENGTH = 40


def event_from_json(line: object) -> ev.Event | None:
    """The event in a parsed journal line, or None for a type that a later release added."""
    if not isinstance(line, dict):
        raise BadEvent(f"a journal line must be a JSON object, not {_quote(line)}")
    read = _Fields(line)
    build = _BUILDERS.get(read.required("type", _text))
    return build(read.required("t", _number), read) if build else None


def event_to_json(event: ev.Event) -> dict[str, object]:
    """The journal line of an event, without the optional fields that it does not use."""
    line: dict[str, object] = {"t": event.t, "type": type(event).__name__.lower()}
    if isinstance(event, ev.Start):
        line["format"] = ev.FORMAT
    for field in fields(event):
        value = getattr(event, field.name)
        if field.name == "by_table":
            line |= {"by": "table"} if value else {}
        elif value != field.default and value != {}:
            line[_KEYS.get(field.name, field.name)] = _plain(value)
    return line


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(value)
    return value.value if isinstance(value, StrEnum) else value


class _Expected(Exception):
    """What a field should have held."""


class _Fields:
    def __init__(self, line: Mapping[str, object]) -> None:
        self.line = line

    def required(self, key: str, read: Callable[[object], T]) -> T:
        if key not in self.line:
            raise BadEvent(f'"{key}" is missing')
        try:
            return read(self.line[key])
        except _Expected as expected:
            raise BadEvent(f'"{key}" must be {expected}, not {_quote(self.line[key])}') from None

    def optional(self, key: str, read: Callable[[object], T]) -> T | None:
        return None if self.line.get(key) is None else self.required(key, read)


def _quote(value: object) -> str:
    text = json.dumps(value, default=repr)
    return text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH] + "…"


def _text(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise _Expected("a word in quotes")
    return value


def _number(value: object) -> float:
    # The comparison also stops NaN, and whole numbers too large for a float.
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e300:
        raise _Expected("a number")
    return float(value)


def _whole(value: object) -> int:
    if not _number(value).is_integer():
        raise _Expected("a whole number")
    return int(_number(value))


def _share(value: object) -> float:
    if not 0 <= _number(value) <= 1:
        raise _Expected("between 0 and 1")
    return _number(value)


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise _Expected("true or false")
    return value


def _one_of(choices: type[Choice]) -> Callable[[object], Choice]:
    def read(value: object) -> Choice:
        if value not in list(choices):
            raise _Expected("one of " + ", ".join(f'"{choice}"' for choice in choices))
        return choices(str(value))

    return read


def _list_of(read_item: Callable[[object], T], items: str) -> Callable[[object], tuple[T, ...]]:
    def read(value: object) -> tuple[T, ...]:
        try:
            if isinstance(value, list):
                return tuple(map(read_item, value))
        except _Expected:
            pass
        raise _Expected(f"a list of {items}")

    return read


def _by_player(read_item: Callable[[object], T], item: str) -> Callable[[object], dict[str, T]]:
    def read(value: object) -> dict[str, T]:
        try:
            if isinstance(value, dict):
                return {player: read_item(entry) for player, entry in value.items()}
        except _Expected:
            pass
        raise _Expected(f"an object that gives players {item}")

    return read


_players = _list_of(_text, "players")
_verdict = _one_of(ev.Verdict)


def _start(t: float, read: _Fields) -> ev.Start:
    version = read.optional("format", _whole)
    if version is not None and version > ev.FORMAT:
        raise NewerFormat(f"format {version} is newer than this winkcam, which reads format {ev.FORMAT}: upgrade it")
    if version is not None and version < 1:
        raise BadEvent(f'"format" must be 1 or more, not {version}')
    return ev.Start(
        t,
        players=read.required("players", _players),
        cards=read.optional("cards", _whole),
        rules=read.optional("rules", _one_of(ev.Rules)) or ev.Rules.REFEREED,
        signal=read.optional("signal", _text) or "wink",
        signals=read.optional("signals", _by_player(_text, "a signal")) or {},
        hands=read.optional("hands", _by_player(_list_of(_whole, "cards"), "a list of cards")),
        referee_only=read.optional("referee_only", _flag) or False,
    )


def _ruled(read: _Fields) -> tuple[ev.Verdict | None, bool, ev.Verdict | None]:
    by_table = read.line.get("by") == "table"
    verdict = read.required("verdict", _verdict) if by_table else read.optional("verdict", _verdict)
    return verdict, by_table, read.optional("overruled", _verdict)


def _span(read: _Fields) -> tuple[float, float]:
    start_s, end_s = read.required("start", _number), read.required("end", _number)
    if end_s < start_s:
        raise BadEvent(f'"end" ({end_s:g}) must not come before "start" ({start_s:g})')
    return start_s, end_s


def _signal(t: float, read: _Fields) -> ev.Signal:
    eye = read.line.get("eye")
    return ev.Signal(
        t,
        read.required("player", _text),
        read.required("kind", _text),
        *_span(read),
        confidence=read.required("confidence", _share),
        targets=read.optional("targets", _players) or (),
        eye=str(eye) if eye in ("left", "right") else None,
    )


_BUILDERS: dict[str, Callable[[float, _Fields], ev.Event]] = {
    "start": _start,
    "place": lambda t, read: ev.Place(t, read.required("player", _text), read.required("card", _whole)),
    "pass": lambda t, read: ev.Pass(t, read.required("player", _text)),
    "name": lambda t, read: ev.Name(t, read.required("player", _text), read.required("named", _text)),
    "accuse": lambda t, read: ev.Accuse(
        t, read.required("player", _text), read.required("accused", _text), read.required("card", _whole)
    ),
    "show": lambda t, read: ev.Show(t, read.required("holds", _flag)),
    "dispute": lambda t, read: ev.Dispute(t, *_ruled(read)),
    "review": lambda t, read: ev.Review(
        t, read.required("accused", _text), read.required("seeker", _text), *_ruled(read)
    ),
    "end": lambda t, _: ev.End(t),
    "undo": lambda t, _: ev.Undo(t),
    "signal": _signal,
    "watched": lambda t, read: ev.Watched(
        t, read.required("player", _text), *_span(read), targets=read.optional("targets", _players)
    ),
}
