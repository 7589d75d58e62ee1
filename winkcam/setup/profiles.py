"""Players' profiles: one small TOML file each, holding what carries over to the next game night."""

import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from winkcam.datafile import TomlFile, as_table, write_toml
from winkcam.errors import InputError
from winkcam.resources import user_folder
from winkcam.vision.seating import EyeProfile, GestureProfile, SignalKind

FORMAT = 2
"""Format 1 has no `gestures`."""
MAX_NAME_LENGTH = 40
_DIGITS = 3
"""More than the eye model can tell apart, and few enough to read."""
_HEADING = (
    "# A winkcam player. `open` and `shut` are the eye model's readings; `threshold` and `gap` lie from 0 to 1.\n"
)
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
# Controls, changes of direction, surrogates, and the letters and signs that are drawn blank.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\u115f\u1160\u2800\u3164\uffa0\ufffc\U0001d159]"
)
_ZERO_WIDTH = re.compile("[\xad\u034f\u061c\u180e\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]")


@dataclass(frozen=True, slots=True)
class Profile:
    """Names need not be unique: a profile is told from the others by its file. All but `path` is stored."""

    name: str
    eyes: EyeProfile | None = None
    signal: SignalKind = "wink"
    colour: str | None = None
    """The colour they last played."""
    saved: date | None = None
    path: Path | None = None
    gestures: tuple[GestureProfile, ...] = ()


class ProfileList(NamedTuple):
    profiles: list[Profile]
    broken: list[InputError]


def profiles_folder() -> Path:
    return user_folder() / "profiles"


def tidy_name(typed: str) -> str:
    """The name on one line, without characters that disturb the text around it. Empty if none of it would show."""
    words = _UNPRINTABLE.sub(" ", typed).split()
    name = unicodedata.normalize("NFC", " ".join(words))[:MAX_NAME_LENGTH].rstrip()
    return name if any(unicodedata.category(letter)[0] in "LNPS" for letter in name) else ""


def same_name(one: str, other: str) -> bool:
    """Whether they look the same, but for case."""
    return _as_shown(one) == _as_shown(other)


@lru_cache(maxsize=256)  # Every view of the evening compares every pair of names.
def _as_shown(name: str) -> tuple[str, ...]:
    return tuple(_ZERO_WIDTH.sub("", tidy_name(name)).casefold().split())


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
    file = TomlFile(path, FORMAT)
    profile = file.parse(Profile, path=None)
    if not tidy_name(profile.name):
        raise file.error('needs a name in quotes, such as `name = "Sam"`', "name")
    if profile.eyes:
        file.require_between(0, 1, "eyes", "gap")
        for eye, levels in (("left", profile.eyes.left), ("right", profile.eyes.right)):
            if levels.shut < levels.open:
                raise file.error(f"the {eye} eye's `shut` cannot be less than its `open`", "eyes", eye, "shut")
    return replace(profile, name=tidy_name(profile.name), colour=profile.colour and profile.colour.lower(), path=path)


def save_profile(profile: Profile) -> Profile:
    """Write over the profile's own file while that is sound; otherwise to a new one."""
    name = tidy_name(profile.name)
    if not name:
        raise InputError(profile.path or profiles_folder(), "a profile needs a name")
    try:
        path = profile.path if profile.path and _is_sound(profile.path) else _free_path(name)
        saved = replace(profile, name=name, saved=profile.saved or date.today(), path=path)
        eyes = saved.eyes and replace(saved.eyes, gap=min(saved.eyes.gap, 1.0))
        write_toml(path, FORMAT, as_table(replace(saved, eyes=eyes, path=None), _DIGITS), _HEADING)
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
