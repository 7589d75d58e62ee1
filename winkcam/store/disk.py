"""Files that are written bit by bit, on a disk that may fill up or lose power."""

import errno
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class GrowingFile:
    """Unbuffered, so that what was written survives the end of the process."""

    def __init__(self, path: Path) -> None:
        path.touch(0o600)
        self._file = path.open("r+b", buffering=0)
        self._file.seek(0, os.SEEK_END)
        _sync_folder(path.parent)

    def write(self, data: bytes) -> None:
        written = 0
        while written < len(data):
            written += self._file.write(data[written:])

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def content(self) -> bytes:
        """Return all that it holds, also once it has been deleted. The position is then its end."""
        self._file.seek(0)
        return self._file.readall()

    def cut_back(self, length: int) -> None:
        self._file.truncate(length)
        self._file.seek(length)

    def sync(self, *, thoroughly: bool = False) -> None:
        """Make it survive a power cut. On macOS only the thorough, slower way also empties the drive's own cache."""
        if sys.platform == "darwin" and thoroughly:
            import fcntl

            with suppress(OSError):  # Network drives do not offer it.
                fcntl.fcntl(self._file.fileno(), fcntl.F_FULLFSYNC)
                return
        os.fsync(self._file.fileno())

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()


class ReservedFile:
    """A file of blanks that is made in advance, so that it can still take a little text when the disk is full.

    If it cannot, as on a file system that copies on write, it is left empty. That needs no room, and records the loss.
    """

    def __init__(self, path: Path, size: int) -> None:
        self._path, self._size = path, size
        self._file = GrowingFile(path)
        self.overwrite(b"")

    def overwrite(self, text: bytes) -> None:
        try:
            self._file.seek(0)
            self._file.write(text.ljust(self._size))
            self._size = max(self._size, len(text))
        except OSError:
            with suppress(OSError):
                self._file.cut_back(0)

    def sync(self) -> None:
        self._file.sync()

    def close(self, *, keep: bool) -> None:
        self._file.close()
        if not keep:
            with suppress(OSError):
                self._path.unlink()


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def describe(error: OSError) -> str:
    """The cause of a failed write, as a clause for a message."""
    return "the disk is full" if error.errno in _FULL else f"the folder cannot be written to ({error.strerror})"


def _sync_folder(folder: Path) -> None:
    """A new file's name must reach the disk too. Windows has no call for it, and some file systems refuse."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
