"""Checks that every file from a user passes before a decoder sees it."""

import stat
from pathlib import Path

from winkcam.errors import InputError

# These begin like an MP4, and FFmpeg opens them as a video of a few tiles.
_PHOTO_BRANDS = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftypavif")


def first_bytes(path: Path, kind: str) -> bytes:
    """The start of an ordinary, readable file that is not empty. `kind` is what it should be: "video", "photo"."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            raise InputError(path, f"is {'a folder' if stat.S_ISDIR(mode) else 'a device or a pipe'}, not a {kind}")
        with path.open("rb") as file:
            start = file.read(16)
    except FileNotFoundError:
        raise InputError(path, "no such file") from None
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    if not start:
        raise InputError(path, "is empty")
    if kind == "video" and start[4:12] in _PHOTO_BRANDS:
        raise InputError(path, "is a photo, not a video; try `winkcam eyes`")
    return start
