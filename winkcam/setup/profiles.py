"""Players' profiles: one small TOML file each, holding what carries over to the next evening."""

import re
import unicodedata
from dataclasses import asdict, dataclass, replace
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from winkcam.datafile import TomlFile, write_atomically
from winkcam.errors import InputError
from winkcam.resources import user_folder
from winkcam.vision.seating import SIGNAL_KINDS, EyeLevels, EyeProfile

FORMAT = 1
MAX_NAME_LENGTH = 40
_HEADING = (
    "# A winkcam player. `open` and `shut` are the eye model's readings; `threshold` and `gap` lie from 0 to 1.\n"
)
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Profile:
    """Names need not be unique: a profile is told from the others by its file."""

    name: str
    eyes: EyeProfile | None = None
    signal: str = "wink"
    colour: str | None = None
    """The colour they last played."""
    saved: date | None = None
    path: Path | None = None


class ProfileList(NamedTuple):
    profiles: list[Profile]
    broken: list[InputError]


def profiles_folder() -> Path:
    return user_folder() / "profiles"


def tidy_name(typed: str) -> str:
    """The name on one line, without characters that would disturb a terminal or the text around it."""
    words = _UNPRINTABLE.sub(" ", typed).split()
    return unicodedata.normalize("NFC", " ".join(words))[:MAX_NAME_LENGTH].rstrip()


def same_name(one: str, other: str) -> bool:
    return tidy_name(one).casefold() == tidy_name(other).casefold()


def list_profiles() -> ProfileList:
    """Every saved profile by name, and what is wrong with the files that are not one."""
    found = ProfileList([], [])
    for path in sorted(profiles_folder().glob("[!.]*.toml")):
        try:
            found.profiles.append(read_profile(path))
        except InputError as error:
            found.broken.append(error)
    found.profiles.sort(key=lambda profile: (profile.name.casefold(), len(str(profile.path))))
    return found


def find_profile(name_or_path: str) -> Path:
    """The file meant by a player's name, by a file's name in the profiles folder, or by a path. It may be broken."""
    named = [each.path for each in list_profiles().profiles if each.path and same_name(each.name, name_or_path)]
    if len(named) > 1:
        files = ", ".join(path.name for path in named)
        raise InputError(name_or_path, f"{len(named)} profiles have this name; give one of their files: {files}")
    filed = [path for path in profiles_folder().glob("*.toml") if name_or_path in (path.name, path.stem)]
    if named or filed:
        return (named or filed)[0]
    if name_or_path.lower().endswith(".toml"):
        return Path(name_or_path)
    raise InputError(name_or_path, "there is no such profile; `winkcam profiles` lists them")


def load_profile(name_or_path: str) -> Profile:
    return read_profile(find_profile(name_or_path))


def read_profile(path: Path) -> Profile:
    file = TomlFile(path)
    file.require_format(FORMAT)
    name, colour, saved = (file.data.get(key) for key in ("name", "colour", "saved"))
    if not isinstance(name, str) or not tidy_name(name):
        raise file.error('needs a name in quotes, such as `name = "Sam"`', "name")
    signal = file.data.get("signal", "wink")
    if signal not in SIGNAL_KINDS:
        raise file.error(f"`signal` must be one of {', '.join(SIGNAL_KINDS)}, not {signal!r}", "signal")
    if not isinstance(colour, str | None):
        raise file.error(f"`colour` must be a word in quotes, not {colour!r}", "colour")
    if saved is not None and type(saved) is not date:
        raise file.error("`saved` must be a date without quotes, such as 2026-01-31", "saved")
    eyes = _read_eyes(file) if "eyes" in file.data else None
    return Profile(tidy_name(name), eyes, signal, colour and colour.lower(), saved, path)


def save_profile(profile: Profile) -> Profile:
    """Write over the profile's own file while that is sound; otherwise to a new one."""
    name = tidy_name(profile.name)
    if not name:
        raise InputError(profile.path or profiles_folder(), "a profile needs a name")
    try:
        path = profile.path if profile.path and _is_sound(profile.path) else _free_path(name)
        saved = replace(profile, name=name, saved=profile.saved or date.today(), path=path)
        write_atomically(path, _as_text(saved).encode())
    except OSError as error:
        raise InputError(profiles_folder(), f"cannot save the profile of {name}: {error.strerror}") from error
    return saved


def rename_profile(profile: Profile, name: str) -> Profile:
    """The file's name follows the player's, unless the file lies outside the profiles folder."""
    old = profile.path
    if old is None or old.parent != profiles_folder() or _file_stem(name) == _file_stem(profile.name):
        return save_profile(replace(profile, name=name))
    is_sound = _is_sound(old)
    renamed = save_profile(replace(profile, name=name, path=None))
    if is_sound:
        delete_profile(old)
    return renamed


def delete_profile(path: Path) -> None:
    """A broken file is deleted only in the profiles folder: elsewhere it may never have been a profile."""
    if path.parent.resolve() != profiles_folder().resolve():
        read_profile(path)
    try:
        path.unlink()
    except OSError as error:
        raise InputError(path, f"cannot be deleted: {error.strerror}") from error


def _read_eyes(file: TomlFile) -> EyeProfile:
    left, right = _read_levels(file, "left"), _read_levels(file, "right")
    winks_with = file.data["eyes"].get("winks_with", "either")
    if winks_with not in ("left", "right", "either"):
        raise file.error(f"`winks_with` must be left, right or either, not {winks_with!r}", "eyes", "winks_with")
    return EyeProfile(left, right, file.number("eyes", "gap", low=0, high=1), winks_with)


def _read_levels(file: TomlFile, eye: str) -> EyeLevels:
    levels = EyeLevels(*(file.number("eyes", eye, key, low=0, high=1) for key in ("open", "shut", "threshold")))
    if levels.shut < levels.open:
        raise file.error(f"the {eye} eye's `shut` cannot be less than its `open`", "eyes", eye, "shut")
    return levels


def _as_text(profile: Profile) -> str:
    fields: dict[str, Any] = {"format": FORMAT, "name": profile.name, "colour": profile.colour}
    fields |= {"signal": profile.signal, "saved": profile.saved}
    if eyes := profile.eyes:
        fields["eyes"] = {"winks_with": eyes.winks_with, "gap": _short(eyes.gap)}
        for eye, levels in (("left", eyes.left), ("right", eyes.right)):
            fields["eyes"][eye] = {key: _short(value) for key, value in asdict(levels).items()}
    return _HEADING + tomli_w.dumps({key: value for key, value in fields.items() if value is not None})


def _short(fraction: float) -> float:
    return round(min(max(float(fraction), 0.0), 1.0), 3)


def _is_sound(path: Path) -> bool:
    try:
        read_profile(path)
    except InputError:
        return False
    return True


def _file_stem(name: str) -> str:
    """Lower-case ASCII, because file systems differ on case, on accents and on which signs they allow."""
    plain = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall("[a-z0-9]+", plain))[:MAX_NAME_LENGTH] or "player"
    return f"{stem}-player" if _WINDOWS_DEVICES.fullmatch(stem) else stem


def _free_path(name: str) -> Path:
    stem = _file_stem(name)
    paths = (profiles_folder() / (f"{stem}-{number}.toml" if number > 1 else f"{stem}.toml") for number in count(1))
    return next(path for path in paths if not path.exists())
