"""Where sessions are kept, and the lock that lets only one winkcam write into one."""

import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import filelock

from winkcam.datafile import TomlFile, new_draft, remove_drafts, write_toml
from winkcam.errors import InputError
from winkcam.resources import user_folder
from winkcam.store import disk
from winkcam.store.journal import JOURNAL_NAME, WAITING_NAME

PLAN_NAME = "table.toml"
THRESHOLDS_NAME = "thresholds.toml"
PHONES_NAME = "phones.json"
FACES_NAME = "faces"
LOCK_NAME = ".lock"
_CLOSED_NAME = ".closed"
LEFTOVERS = (WAITING_NAME, _CLOSED_NAME, *(f"{name}.damaged-*" for name in (JOURNAL_NAME, PLAN_NAME, THRESHOLDS_NAME)))
"""Patterns of the files that a fault can leave in a session folder."""
_LAST_GAME_NAME, _LAST_GAME_FORMAT = "last-game.toml", 1
# Another winkcam may hold the lock for an instant, just to see whether it is free.
_LOCK_PATIENCE_S = 0.5


def sessions_folder() -> Path:
    return user_folder() / "sessions"


def list_sessions() -> list[Path]:
    """The folders in the user's data folder that hold a journal, the one last played first."""
    written_s = {}
    for journal in sessions_folder().glob(f"*/{JOURNAL_NAME}"):
        with suppress(OSError):
            if journal.is_file():
                written_s[journal.parent] = journal.stat().st_mtime
    last = None
    with suppress(InputError):
        last = TomlFile(user_folder() / _LAST_GAME_NAME, _LAST_GAME_FORMAT).data.get("session")
    return sorted(written_s, key=lambda folder: (folder.name == last, written_s[folder]), reverse=True)


def note_last_played(folder: Path) -> None:
    """Remember which session was opened last. Its files' dates do not say, once the clock has been set back."""
    if folder.resolve().parent == sessions_folder().resolve():
        with suppress(OSError):
            write_toml(user_folder() / _LAST_GAME_NAME, _LAST_GAME_FORMAT, {"session": folder.name})


def last_session(wanted: Path | None = None) -> Path | None:
    """The session that was played last, in the user's data folder or under `free_folder(wanted)`'s names."""
    return next(iter(_played(wanted)[::-1] if wanted else list_sessions()), None)


def close_for_good(folder: Path) -> None:
    """Mark a game that its journal leaves open as never to be resumed. Without room for the mark, it is offered."""
    with suppress(OSError):
        (folder / _CLOSED_NAME).touch()


def is_closed_for_good(folder: Path) -> bool:
    return (folder / _CLOSED_NAME).exists()


def free_folder(wanted: Path | None = None) -> Path:
    """A folder for a new session: `wanted`, or one named by the time; with a number added if that holds a session."""
    first = wanted or sessions_folder() / f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    return next(folder for folder in _numbered(first) if not (folder / JOURNAL_NAME).exists())


def check_can_record(wanted: Path | None = None) -> None:
    """Refuse a folder that cannot hold a session, before a table has been set up for it. It leaves nothing behind."""
    if wanted and any(map(is_in_use, _played(wanted))):
        raise InputError(wanted, "another winkcam is recording into this session; close it, or choose another folder")
    with refusing_folder(wanted or sessions_folder()):
        folder = free_folder(wanted).absolute()
        nearest = next((each for each in (folder, *folder.parents) if each.exists()), folder)
        if nearest.is_file():  # Windows would only say that the path is not found.
            raise NotADirectoryError
        with new_draft(nearest):
            pass


@contextmanager
def refusing_folder(folder: Path) -> Iterator[None]:
    """Turn an OSError into an InputError about this folder."""
    try:
        yield
    except (FileExistsError, NotADirectoryError):
        raise InputError(folder, "cannot be a session folder: a file is in the way") from None
    except OSError as error:
        raise InputError(folder, f"cannot hold a session: {disk.describe(error)}") from error


def idle_s(folder: Path) -> float:
    """How long ago its journal was last written to."""
    return time.time() - (folder / JOURNAL_NAME).stat().st_mtime


def lock_session(folder: Path) -> filelock.BaseFileLock:
    """Lock a session for writing. The caller releases the lock; so does the system if the process dies."""
    lock = filelock.FileLock(folder / LOCK_NAME, thread_local=False)
    try:
        lock.acquire(timeout=_LOCK_PATIENCE_S)
    except filelock.Timeout:
        raise InputError(folder, "another winkcam is recording into this session") from None
    remove_drafts(folder)
    return lock


def is_in_use(folder: Path) -> bool:
    if not (folder / LOCK_NAME).exists():
        return False
    try:
        with filelock.FileLock(folder / LOCK_NAME, timeout=0):
            return False
    except filelock.Timeout:
        return True
    except OSError:  # Where we cannot write, neither can another winkcam of ours.
        return False


def _played(wanted: Path) -> list[Path]:
    """The folders of a game and its rematches, in order."""
    return list(itertools.takewhile(lambda folder: (folder / JOURNAL_NAME).exists(), _numbered(wanted)))


def _numbered(first: Path) -> Iterator[Path]:
    whole = first.resolve()
    return itertools.chain([first], (Path(f"{whole}-{number}") for number in itertools.count(2)))
