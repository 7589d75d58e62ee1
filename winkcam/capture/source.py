"""Where a camera's pictures come from: a webcam, a stream's address, or a file that stands in for a camera."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Self
from urllib.parse import quote, urlsplit

from winkcam.errors import InputError

STREAM_SCHEMES = ("rtsp", "rtsps", "http", "https")
_ADDRESS = re.compile(r"([a-z][a-z0-9+.-]+)://", re.IGNORECASE)
_HOST = r"(?:[\w-]+(?:\.[\w-]+)+|localhost|\[[0-9a-f:]+\])(?::\d+)?(?:[/?]|$)"
# People type an @, / or # in a password as it is, so the login runs up to what looks like a host.
_LOGIN = re.compile(rf"^([a-z0-9+.-]+://)(?!{_HOST})(.*?(?=@{_HOST})|.*(?=@))@", re.IGNORECASE | re.DOTALL)
_BARE_ADDRESS = re.compile(r"(.*@)?\d+(\.\d+){3}(:\d+)?(/.*)?")
_SECRET_FIELD = re.compile(r"((?:pas{1,2}(?:w|wd|word)?|pwd?|token|key|auth|secret)=)[^&;]*", re.IGNORECASE)


class SourceKind(StrEnum):
    WEBCAM = "webcam"
    STREAM = "stream"
    FILE = "file"


@dataclass(frozen=True, slots=True)
class Source:
    """`kind`, `id` and `name` may be shown and stored; together they find the same camera on another day."""

    kind: SourceKind
    id: str
    """A webcam's identity, which outlasts its number; an address without its password; or a file's path."""
    name: str = field(compare=False)
    secret_address: str | None = field(default=None, repr=False, compare=False)
    """A stream's address with its password, if it has one. Never show or store it."""

    @classmethod
    def of_file(cls, path: Path) -> Self:
        return cls(SourceKind.FILE, str(path.absolute()), path.name)

    @classmethod
    def of_stream(cls, address: str) -> Self:
        if not _ADDRESS.match(address) and _BARE_ADDRESS.fullmatch(address):  # As camera apps often show it.
            address = f"http://{address}"
        public = without_password(address)
        scheme = found[1].lower() if (found := _ADDRESS.match(address)) else ""
        if scheme not in STREAM_SCHEMES:
            raise InputError(public, "a camera's address starts with rtsp://, http:// or https://")
        try:
            parts = urlsplit(public)
            is_whole = bool(parts.hostname) and parts.port != 0 and public.isprintable()
        except ValueError:
            is_whole = False
        if not is_whole:
            raise InputError(public, "is not a whole address; a camera's looks like http://192.168.1.20:8080/video")
        escaped = _LOGIN.sub(lambda login: f"{login[1]}{quote(login[2], safe=':%', errors='replace')}@", address)
        return cls(SourceKind.STREAM, public, parts.netloc, None if public == address else escaped)


class CameraError(InputError):
    """A camera gives no pictures. The cause says what to do about it."""


def is_address(text: str) -> bool:
    return bool(_ADDRESS.match(text) or _BARE_ADDRESS.fullmatch(text))


def without_password(address: str) -> str:
    return _SECRET_FIELD.sub(r"\1***", _LOGIN.sub(r"\1", address))
