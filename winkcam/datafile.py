"""Reading and writing the small text files that users may edit."""

import codecs
import os
import re
import secrets
import time
import tomllib
from pathlib import Path
from typing import Any

from winkcam.errors import InputError

MAX_BYTES = 1_000_000
_REPLACE_WAITS_S = (0.05, 0.1, 0.3)


def read_text(path: Path) -> str:
    """The text of a small file as any editor saves it: UTF-8 or UTF-16, with a BOM or none, any line ending."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise InputError(path, f"is larger than {MAX_BYTES // 1_000_000} MB")
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return re.sub("\r\n?", "\n", data.decode(encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(path, "is not Unicode text; save it as UTF-8", line) from error


class TomlFile:
    """A parsed TOML file that can name the line of a wrong value."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = read_text(path)
        try:
            self.data: dict[str, Any] = tomllib.loads(self._text)
        except RecursionError as error:
            raise InputError(path, "is nested too deeply") from error
        except ValueError as error:
            cause, _, where = str(error).partition(" (at ")
            line = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(self._text.splitlines())
            raise InputError(path, cause[:1].lower() + cause[1:], line) from error

    def error(self, cause: str, *keys: str | int) -> InputError:
        """An error at the value that `keys` lead to: `("left", "open")`, or `("step", 2, "seconds")`."""
        lines, at, last_key = self._text.split("\n"), None, ""
        for key in keys:
            skipped = key if isinstance(key, int) else 0
            last_key = last_key if isinstance(key, int) else key
            mention = re.compile(rf"""^[^#]*?(^|[\s\[.{{,])["']?{re.escape(last_key)}["']?\s*[=\].]""")
            mentions = [number for number in range(at or 0, len(lines)) if mention.match(lines[number])]
            at = mentions[skipped] if skipped < len(mentions) else at
        return InputError(self.path, cause, None if at is None else at + 1)

    def require_format(self, newest: int) -> int:
        """The file's format version; a newer one than `newest` is refused."""
        version = self.data.get("format")
        if type(version) is not int or version < 1:
            raise self.error(f"needs the line `format = {newest}`", "format")
        if version > newest:
            raise self.error(f"has format {version}, and this winkcam reads up to {newest}; update winkcam", "format")
        return version

    def number(self, *keys: str | int, low: float, high: float) -> float:
        """The number that `keys` lead to, which must lie from `low` to `high`."""
        value: Any = self.data
        name = ".".join(key for key in keys if isinstance(key, str))
        try:
            for key in keys:
                value = value[key]
        except (LookupError, TypeError):
            raise self.error(f"`{name}` is missing", *keys) from None
        if type(value) not in (int, float) or not low <= value <= high:
            raise self.error(f"`{name}` must be a number from {low:g} to {high:g}, not {value!r}", *keys)
        return float(value)


def write_atomically(path: Path, data: bytes) -> None:
    """After a crash the file holds its old content or its new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not by `tempfile`, which on Windows tries name after name in a folder that it may not write to.
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    draft.touch(0o600, exist_ok=False)
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while either file is open, as it is for a moment in a virus scanner or a sync program."""
    for wait_s in _REPLACE_WAITS_S:
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(wait_s)
    draft.replace(path)
