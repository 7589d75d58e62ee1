"""Where a camera's pictures come from: a webcam, a stream's address, or a file that stands in for a camera."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from winkcam.errors import InputError

STREAM_SCHEMES = ("rtsp", "rtsps", "http", "https")
_ADDRESS = re.compile(r"([a-z][a-z0-9+.-]+)://", re.IGNORECASE)
# Greedy, because people type an @ or a / in a password as it is.
_LOGIN = re.compile(r"(?<=://).*@", re.DOTALL)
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
    """A stream's address as it was typed, if that holds a password. Never show or store it."""

    @classmethod
    def of_file(cls, path: Path) -> Self:
        return cls(SourceKind.FILE, str(path.absolute()), path.name)

    @classmethod
    def of_stream(cls, address: str) -> Self:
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
        return cls(SourceKind.STREAM, public, parts.netloc, None if public == address else address)


class CameraError(InputError):
    """A camera gives no pictures. The cause says what to do about it."""


def is_address(text: str) -> bool:
    return _ADDRESS.match(text) is not None


def without_password(address: str) -> str:
    return _SECRET_FIELD.sub(r"\1***", _LOGIN.sub("", address))
