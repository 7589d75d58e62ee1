"""The sessions in the user's data folder."""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from winkcam.errors import InputError
from winkcam.game import PublicView, public_view
from winkcam.replay import marks
from winkcam.replay.stored import player_names
from winkcam.store import folders
from winkcam.store.journal import JOURNAL_NAME, journal_path, read_journal
from winkcam.store.recording import Recording

_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")  # what macOS and Windows leave in a folder that was looked at


class PastGame(NamedTuple):
    """A session that cannot be opened has a `problem`, and no players or view."""

    folder: Path
    started: datetime
    size_bytes: int
    in_use: bool
    names: dict[str, str]
    view: PublicView | None = None
    problem: str | None = None


def list_entries() -> list[PastGame]:
    """The newest first."""
    entries = []
    for folder in folders.list_sessions():
        with suppress(FileNotFoundError):  # another winkcam has just deleted it
            entries.append(_entry(folder))
    return sorted(entries, key=lambda entry: entry.started.timestamp(), reverse=True)


def check_is_session(folder: Path) -> None:
    if journal_path(folder) == folder:
        raise InputError(folder, "is not a session folder" if folder.exists() else "no such folder")
    if folder.absolute().parent.resolve() != folders.sessions_folder().resolve():
        read_journal(folder, skim=True)  # Elsewhere, a file of that name may be another program's.


def delete_session(folder: Path) -> None:
    """Deletes winkcam's own files, and then the folder if nothing else is in it: `--out` may have named any folder."""
    check_is_session(folder)
    try:
        lock = folders.lock_session(folder)
        try:
            _delete_contents(folder)
        finally:
            lock.release()
    except OSError as error:
        raise InputError(folder, f"cannot be deleted: {error.strerror}") from error
    with suppress(OSError):
        (folder / folders.LOCK_NAME).unlink(missing_ok=True)
    _remove_if_empty(folder)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        if all(path.name in _LITTER for path in folder.iterdir()):
            shutil.rmtree(folder)


def _delete_contents(folder: Path) -> None:
    """The journal goes last, so that a session which is only half deleted stays in the list."""
    faces = folder / folders.FACES_NAME
    for view_folder in faces.glob("camera*-face*"):
        shutil.rmtree(view_folder)
    _remove_if_empty(faces)
    for name in (marks.FILE_NAME, folders.PHONES_NAME, folders.THRESHOLDS_NAME, folders.PLAN_NAME, JOURNAL_NAME):
        (folder / name).unlink(missing_ok=True)


def _entry(folder: Path) -> PastGame:
    size_bytes, in_use = _size_bytes(folder), folders.is_in_use(folder)
    try:
        recording, view = Recording(folder), public_view(read_journal(folder, skim=True).game)
    except InputError as error:
        written = datetime.fromtimestamp((folder / JOURNAL_NAME).stat().st_mtime).astimezone()
        problem = str(InputError(Path(error.source).name, error.cause, error.line))
        return PastGame(folder, written, size_bytes, in_use, {}, problem=problem)
    return PastGame(folder, recording.started, size_bytes, in_use, player_names(recording, view.colours), view)


def _size_bytes(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(OSError):
            total += path.lstat().st_size if path.is_file() else 0
    return total
