"""The calibration routine as `calibration/routine.toml` describes it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from winkcam.datafile import TomlFile
from winkcam.resources import shipped, user_folder

StepKind = Literal["ahead", "blink", "cards", "wink"]
FORMAT = 1
_FILE = "calibration/routine.toml"
_KINDS: tuple[StepKind, ...] = get_args(StepKind)
_MAX_NOTES = 8


@dataclass(frozen=True, slots=True)
class RoutineStep:
    kind: StepKind
    duration_s: float
    settle_s: float
    """The first seconds, in which people read and turn, and nothing is measured."""
    prompt: str
    hint: str
    notes_hz: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Routine:
    countdown_s: float
    steps: tuple[RoutineStep, ...]


def load_routine() -> Routine:
    """The user's copy where there is one, else the routine that comes with winkcam."""
    own = user_folder() / _FILE
    return read_routine(own if own.exists() else shipped(_FILE))


def read_routine(path: Path) -> Routine:
    file = TomlFile(path)
    file.require_format(FORMAT)
    tables = file.data.get("step")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise file.error("needs a [[step]] for each of " + ", ".join(_KINDS), "step")
    steps = tuple(_read_step(file, index) for index in range(len(tables)))
    kinds = [step.kind for step in steps]
    for index, kind in enumerate(kinds):
        if kind in kinds[:index]:
            raise file.error(f'has a second step of the kind "{kind}"', "step", index, "kind")
    if missing := [kind for kind in _KINDS if kind not in kinds]:
        raise file.error(f'needs a [[step]] with `kind = "{missing[0]}"`')
    return Routine(file.number("countdown_s", low=0, high=60), steps)


def _read_step(file: TomlFile, index: int) -> RoutineStep:
    table = file.data["step"][index]
    kind, prompt, hint, notes = table.get("kind"), table.get("prompt"), table.get("hint", ""), table.get("notes_hz", [])
    if kind not in _KINDS:
        raise file.error(f"`kind` must be one of {', '.join(_KINDS)}, not {kind!r}", "step", index, "kind")
    for key, text in (("prompt", prompt), ("hint", hint)):
        if not isinstance(text, str):
            raise file.error(f"`{key}` must be text in quotes", "step", index, key)
    if not isinstance(notes, list) or len(notes) > _MAX_NOTES or not all(map(_is_audible, notes)):
        cause = f"`notes_hz` must list up to {_MAX_NOTES} numbers from 50 to 8000, such as [587, 880]"
        raise file.error(cause, "step", index, "notes_hz")
    duration_s = file.number("step", index, "seconds", low=2, high=60)
    settle_s = file.number("step", index, "settle_s", low=0, high=duration_s - 1)
    return RoutineStep(kind, duration_s, settle_s, prompt, hint, tuple(map(float, notes)))


def _is_audible(note_hz: object) -> bool:
    return isinstance(note_hz, int | float) and 50 <= note_hz <= 8000
