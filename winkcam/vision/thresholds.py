"""The values of `calibration/defaults.toml`, where each is explained."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated

from winkcam.datafile import TomlFile, as_table, between, write_toml
from winkcam.resources import shipped, user_folder

FORMAT = 1
_FILE = "calibration/defaults.toml"


@dataclass(frozen=True, slots=True)
class SightLimits:
    min_face_px: Annotated[float, between(20, 1000)]
    min_brightness: Annotated[float, between(0, 200)]
    max_frame_gap_s: Annotated[float, between(0.02, 0.2)]
    max_hidden: Annotated[float, between(0.05, 0.95)]
    max_yaw_deg: Annotated[float, between(10, 70)]


@dataclass(frozen=True, slots=True)
class WinkLimits:
    shut: Annotated[float, between(0.1, 1)]
    gap: Annotated[float, between(0.1, 1)]
    shortest_s: Annotated[float, between(0.03, 0.5)]
    longest_s: Annotated[float, between(0.5, 3)]


@dataclass(frozen=True, slots=True)
class AimErrors:
    error_deg: Annotated[float, between(2, 45)]
    calibrated_error_deg: Annotated[float, between(2, 45)]


@dataclass(frozen=True, slots=True)
class Thresholds:
    sight: SightLimits
    wink: WinkLimits
    aim: AimErrors


@cache
def shipped_thresholds() -> Thresholds:
    return TomlFile(shipped(_FILE), FORMAT).parse(Thresholds)


def load_thresholds(own: Path | None = None) -> Thresholds:
    """Return the shipped values, with those of `own`, by default the user's copy, in their place."""
    own = own or user_folder() / _FILE
    if not own.exists():
        return shipped_thresholds()
    file, sections = TomlFile(own, FORMAT), as_table(shipped_thresholds())
    # A mistyped name would leave the shipped value in force, unnoticed.
    for name, values in file.data.items():
        if name not in sections or not isinstance(values, dict):
            raise file.error(f"`{name}` is not one of the sections [{'], ['.join(sections)}]", name)
        for key in sorted(values.keys() - sections[name].keys()):
            raise file.error(f"[{name}] has no setting `{key}`; it has {', '.join(sections[name])}", name, key)
        sections[name] |= values
    return file.parse(Thresholds, **sections)


def write_thresholds(path: Path, thresholds: Thresholds) -> None:
    write_toml(path, FORMAT, as_table(thresholds))
