"""Where sessions are kept, and the lock that lets only one winkcam write into one."""

import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import filelock

from winkcam.datafile import new_draft, remove_drafts
from winkcam.errors import InputError
from winkcam.resources import user_folder
from winkcam.store import disk
from winkcam.store.journal import JOURNAL_NAME, read_journal

PLAN_NAME = "table.toml"
THRESHOLDS_NAME = "thresholds.toml"
PHONES_NAME = "phones.json"
FACES_NAME = "faces"
LOCK_NAME = ".lock"
_LOCK_PATIENCE_S = 0.5
"""Another winkcam may hold the lock for an instant, just to see whether it is free."""
_RESUMABLE_S = 7 * 24 * 3600


def sessions_folder() -> Path:
    return user_folder() / "sessions"


def list_sessions() -> list[Path]:
    """The folders in the user's data folder that hold a journal, the one last played first."""
    journals = [path for path in sessions_folder().glob(f"*/{JOURNAL_NAME}") if path.is_file()]
    return [path.parent for path in sorted(journals, key=lambda path: path.stat().st_mtime, reverse=True)]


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
        with new_draft(next((each for each in (folder, *folder.parents) if each.exists()), folder)):
            pass


@contextmanager
def refusing_folder(folder: Path) -> Iterator[None]:
    """Words the disk's errors as a refusal of this folder."""
    try:
        yield
    except (FileExistsError, NotADirectoryError):
        raise InputError(folder, "cannot be a session folder: a file is in the way") from None
    except OSError as error:
        raise InputError(folder, f"cannot hold a session: {disk.describe(error)}") from error


def interrupted_session(wanted: Path | None = None) -> Path | None:
    """The last game played, in the user's data folder or under `free_folder(wanted)`'s names, if it is unfinished."""
    played = _played(wanted)[-1:] if wanted else [each for each in list_sessions()[:1] if idle_s(each) < _RESUMABLE_S]
    for folder in played:
        if (folder / PLAN_NAME).exists() and not is_in_use(folder):
            try:
                return None if read_journal(folder, skim=True).game.over else folder
            except InputError:
                if wanted:  # They named it, so they should hear what is wrong with it.
                    raise
    return None


def idle_s(folder: Path) -> float:
    """How long ago its journal was last written to."""
    return time.time() - (folder / JOURNAL_NAME).stat().st_mtime


def lock_session(folder: Path) -> filelock.BaseFileLock:
    """The caller releases it; so does the system if the process dies."""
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
    """A game and its rematches."""
    return list(itertools.takewhile(lambda folder: (folder / JOURNAL_NAME).exists(), _numbered(wanted)))


def _numbered(first: Path) -> Iterator[Path]:
    whole = first.resolve()
    return itertools.chain([first], (Path(f"{whole}-{number}") for number in itertools.count(2)))
