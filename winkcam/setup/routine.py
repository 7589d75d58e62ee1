"""The calibration routine as `calibration/routine.toml` describes it."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

from winkcam.datafile import TomlFile, between
from winkcam.resources import shipped, user_folder

StepKind = Literal["ahead", "blink", "cards", "wink"]
FORMAT = 1
_FILE = "calibration/routine.toml"
_KINDS: tuple[StepKind, ...] = get_args(StepKind)
_MAX_NOTES = 8


class RoutineStep(Struct, frozen=True):
    kind: StepKind
    duration_s: Annotated[float, between(2, 60)] = field(name="seconds")
    settle_s: float
    """The first seconds, in which people read and turn, and nothing is measured."""
    prompt: str
    hint: str = ""
    notes_hz: Annotated[tuple[Annotated[float, between(50, 8000)], ...], Meta(max_length=_MAX_NOTES)] = ()


class Routine(Struct, frozen=True):
    countdown_s: Annotated[float, between(0, 60)]
    steps: tuple[RoutineStep, ...] = field(name="step", default=())


def load_routine() -> Routine:
    """The user's copy where there is one, else the routine that comes with winkcam."""
    own = user_folder() / _FILE
    return read_routine(own if own.exists() else shipped(_FILE))


def read_routine(path: Path) -> Routine:
    file = TomlFile(path, FORMAT)
    routine = file.parse(Routine)
    kinds = [step.kind for step in routine.steps]
    for index, step in enumerate(routine.steps):
        file.require_between(0, step.duration_s - 1, "step", index, "settle_s")
        if step.kind in kinds[:index]:
            raise file.error(f'has a second step of the kind "{step.kind}"', "step", index, "kind")
    if missing := [kind for kind in _KINDS if kind not in kinds]:
        raise file.error(f'needs a [[step]] with `kind = "{missing[0]}"`')
    return routine
