"""Events to and from the JSON objects of a journal. A wrong field is refused by name.

>>> event_from_json({"t": 4, "type": "place", "player": "red", "card": 12})
Place(t=4.0, player='red', card=12)
"""

import json
import re
from collections.abc import Mapping
from dataclasses import MISSING, fields
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args

import msgspec
from msgspec import Meta

from winkcam.game import events as ev
from winkcam.game.errors import BadEvent

MAX_TIME_S = 1e300
"""Another program's journal may count from any origin, so the bound only stops NaN, infinity and overflow."""
_QUOTE_LENGTH = 40


class _Rule(NamedTuple):
    type: Any
    expected: str  # completes '"card" must be …'


def _one_of(choices: type[StrEnum]) -> _Rule:
    return _Rule(choices, "one of " + ", ".join(f'"{choice}"' for choice in choices))


_Word = Annotated[str, Meta(min_length=1)]
_WORD, _WHOLE, _FLAG = _Rule(_Word, "a word in quotes"), _Rule(int, "a whole number"), _Rule(bool, "true or false")
_TIME = _Rule(Annotated[float, Meta(ge=-MAX_TIME_S, le=MAX_TIME_S)], "a number of seconds")
_SHARE = _Rule(Annotated[float, Meta(ge=0, le=1)], "between 0 and 1")
_RULES = {
    **dict.fromkeys(("type", "player", "named", "accused", "seeker", "signal", "kind"), _WORD),
    **dict.fromkeys(("t", "start", "end"), _TIME),
    **dict.fromkeys(("format", "card", "cards"), _WHOLE),
    **dict.fromkeys(("holds", "referee_only", "by", "open"), _FLAG),
    **dict.fromkeys(("confidence", "target_confidence"), _SHARE),
    **dict.fromkeys(("players", "targets"), _Rule(tuple[_Word, ...], "a list of players")),
    **dict.fromkeys(("verdict", "overruled"), _one_of(ev.Verdict)),
    "rules": _one_of(ev.Rules),
    "eye": _WORD,
    "error": _Rule(Annotated[float, Meta(ge=0, le=MAX_TIME_S)], "a number of seconds, from 0"),
    "signals": _Rule(dict[str, _Word], "an object that gives players a signal"),
    "hands": _Rule(dict[str, tuple[int, ...]], "an object that gives players a list of cards"),
    "leave.cards": _Rule(tuple[int, ...], "a list of cards"),
}
_KEYS = {"start_s": "start", "end_s": "end", "error_s": "error", "by_table": "by", "is_open": "open"}
_EVENTS = {event.__name__.lower(): event for event in get_args(ev.Event)}


def event_from_json(line: object, version: int = ev.FORMAT) -> ev.Event | None:
    """Return the event in a parsed journal line, or None for a type that this format does not have."""
    if not isinstance(line, dict):
        raise BadEvent(f"a journal line must be a JSON object, not {_quote(line)}")
    kind = line.get("type")
    if not kind or not isinstance(kind, str):
        raise _refusal(line, "", "type")
    if kind not in _EVENTS or _EVENTS[kind] in ev.FORMATS[version].lacks:
        return None
    try:
        values = msgspec.convert(_normalised(line, kind), _model(kind))
    except msgspec.ValidationError as error:
        # It ends in "at `$.card`", or in "missing required field `card`".
        raise _refusal(line, kind, re.findall(r"(?:at `\$\.|field `)(\w+)", str(error))[-1]) from None
    event: ev.Event = _EVENTS[kind](**msgspec.structs.asdict(values))
    if isinstance(event, ev.Evidence) and event.end_s < event.start_s:
        raise BadEvent(f'"end" ({event.end_s:g}) must not come before "start" ({event.start_s:g})')
    if isinstance(event, ev.Dispute | ev.Review) and event.by_table and not event.verdict:
        raise _refusal(line, kind, "verdict")
    return event


def event_to_json(event: ev.Event) -> dict[str, object]:
    """Return the journal line of an event for `json.dumps`, without the optional fields that it does not use."""
    line: dict[str, object] = {"t": event.t, "type": type(event).__name__.lower()}
    if isinstance(event, ev.Start):
        line["format"] = event.format
    for field in fields(event):
        value = getattr(event, field.name)
        if value != field.default and value != {}:
            line[_KEYS.get(field.name, field.name)] = "table" if field.name == "by_table" else value
    return line


@cache
def _model(kind: str) -> type[msgspec.Struct]:
    """Build the msgspec type that validates a line of this kind."""
    specs: list[Any] = []
    for field in fields(_EVENTS[kind]):
        spec = (field.name, _rule(kind, _KEYS.get(field.name, field.name)).type)
        if field.default_factory is not MISSING:
            specs.append((*spec, msgspec.field(default_factory=field.default_factory)))
        else:
            specs.append(spec if field.default is MISSING else (*spec, field.default))
    return msgspec.defstruct(kind, specs, rename=_KEYS, kw_only=True)


def _rule(kind: str, key: str) -> _Rule:
    return _RULES.get(f"{kind}.{key}") or _RULES[key]


def _normalised(line: dict[str, Any], kind: str) -> dict[str, Any]:
    """Prepare a line for validation: null is the same as absent, and 12.0 as 12."""
    given = {key: value for key, value in line.items() if value is not None and isinstance(key, str)}
    for key in given.keys() & {"format", "card", "cards", "hands"}:
        given[key] = _whole(given[key])
    given["by"] = given.get("by") == "table"
    if given.get("eye") not in (None, "left", "right"):
        del given["eye"]
    if kind == "start":
        _check_format(given.setdefault("format", 1))  # First, since a later format may spell the rest differently.
    return given


def _whole(value: object) -> object:
    if isinstance(value, dict):
        return {key: _whole(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_format(version: object) -> None:
    if isinstance(version, int) and version > ev.FORMAT:
        raise BadEvent(
            f"format {_quote(version)} is newer than this winkcam, which reads formats up to {ev.FORMAT}: upgrade it"
        )
    if isinstance(version, int) and version < 1:
        raise BadEvent(f'"format" must be 1 or more, not {_quote(version)}')


def _refusal(line: Mapping[str, object], kind: str, key: str) -> BadEvent:
    if key not in line:
        return BadEvent(f'"{key}" is missing')
    return BadEvent(f'"{key}" must be {_rule(kind, key).expected}, not {_quote(line[key])}')


def _quote(value: object) -> str:
    text = json.dumps(value, default=repr)
    return text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH] + "…"
