"""The values of `calibration/defaults.toml`, where each is explained."""

from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from winkcam.datafile import TomlFile
from winkcam.resources import shipped, user_folder

FORMAT = 1
_FILE = "calibration/defaults.toml"


def _between(low: float, high: float) -> Any:
    return field(metadata={"low": low, "high": high})


@dataclass(frozen=True, slots=True)
class SightLimits:
    min_face_px: float = _between(20, 1000)
    min_brightness: float = _between(0, 200)
    max_frame_gap_s: float = _between(0.02, 0.2)
    max_hidden: float = _between(0.05, 0.95)
    max_yaw_deg: float = _between(10, 70)


@dataclass(frozen=True, slots=True)
class WinkLimits:
    shut: float = _between(0.1, 1)
    gap: float = _between(0.1, 1)
    shortest_s: float = _between(0.03, 0.5)
    longest_s: float = _between(0.5, 3)


@dataclass(frozen=True, slots=True)
class AimErrors:
    error_deg: float = _between(2, 45)
    calibrated_error_deg: float = _between(2, 45)


@dataclass(frozen=True, slots=True)
class Thresholds:
    sight: SightLimits
    wink: WinkLimits
    aim: AimErrors


_SECTIONS: dict[str, Any] = {"sight": SightLimits, "wink": WinkLimits, "aim": AimErrors}


@cache
def shipped_thresholds() -> Thresholds:
    sections = _read(shipped(_FILE))
    return Thresholds(**{name: kind(**sections[name]) for name, kind in _SECTIONS.items()})


def load_thresholds(own: Path | None = None) -> Thresholds:
    """The shipped values, with those of `own`, by default the user's copy, in their place."""
    thresholds, own = shipped_thresholds(), own or user_folder() / _FILE
    if not own.exists():
        return thresholds
    changed = {name: replace(getattr(thresholds, name), **values) for name, values in _read(own).items()}
    return replace(thresholds, **changed)


def _read(path: Path) -> dict[str, dict[str, float]]:
    file = TomlFile(path)
    file.require_format(FORMAT)
    sections = {name: values for name, values in file.data.items() if name != "format"}
    for name, values in sections.items():
        if name not in _SECTIONS or not isinstance(values, dict):
            raise file.error(f"`{name}` is not one of the sections [{'], ['.join(_SECTIONS)}]", name)
        limits = {setting.name: setting.metadata for setting in fields(_SECTIONS[name])}
        for key in values:
            if key not in limits:
                raise file.error(f"[{name}] has no setting `{key}`; it has {', '.join(limits)}", name, key)
            values[key] = file.number(name, key, **limits[key])
    return sections
