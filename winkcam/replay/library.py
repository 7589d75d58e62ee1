"""The sessions in the user's data folder: listing them, their league table, and clearing or deleting them.

Reading a session takes tens of milliseconds, so each one's summary is kept in an index until its files change.
"""

import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import msgspec

from winkcam.datafile import write_atomically
from winkcam.errors import InputError
from winkcam.game import public_view, result
from winkcam.replay import marks
from winkcam.replay.figures import Outcome
from winkcam.replay.replay import player_names
from winkcam.resources import user_folder
from winkcam.store import folders
from winkcam.store.journal import JOURNAL_NAME, journal_path, read_journal
from winkcam.store.recording import Recording

OLD = timedelta(days=7)
# A game that starts before this hour of the morning belongs to the evening before.
_NIGHT_ENDS = timedelta(hours=6)
_INDEX_NAME, _INDEX_FORMAT = "past-games.json", 1
_OWN_FILES = (marks.FILE_NAME, folders.PHONES_NAME, folders.THRESHOLDS_NAME, *folders.LEFTOVERS, folders.PLAN_NAME)
# What macOS and Windows leave in a folder that was looked at.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")

OnProgress = Callable[[float, float | None], None]
_log = logging.getLogger(__name__)


class Summary(msgspec.Struct, frozen=True):
    """What the list shows of a session. One that cannot be opened has a `problem`, and no players or outcome."""

    started: datetime
    size_bytes: int
    faces_bytes: int
    names: dict[str, str] = {}
    outcome: Outcome | None = None
    top_scorers: tuple[str, ...] = ()
    """The `winners` of `winkcam replay --json`, which an abandoned game has too."""
    problem: str | None = None


class PastGame(NamedTuple):
    folder: Path
    in_use: bool
    summary: Summary


@dataclass(slots=True)
class LeagueRow:
    """One player, under the name and colour of their latest game. Those level on wins and points share a rank."""

    name: str
    colour: str
    rank: int = 0
    wins: int = 0
    points: int = 0
    games: int = 0
    evenings: set[date] = field(default_factory=set)

    @property
    def figures(self) -> dict[str, int]:
        return {"wins": self.wins, "points": self.points, "games": self.games, "evenings": len(self.evenings)}


class _Index(msgspec.Struct):
    format: int = _INDEX_FORMAT
    sessions: dict[str, tuple[list[int], Summary]] = {}
    """By folder name: the times and sizes of its files, and its summary as of then."""


def list_games(on_progress: OnProgress = lambda *_: None) -> list[PastGame]:
    """All sessions, the newest first. To give up, raise an exception from `on_progress`."""
    known, index, sessions = _read_index(), _Index(), folders.list_sessions()
    games: list[PastGame] = []
    for folder in sessions:
        on_progress(len(games), len(sessions))
        in_use, stamp = folders.is_in_use(folder), _stamp(folder)
        known_stamp, summary = known.sessions.get(folder.name, (None, None))
        if summary is None or known_stamp != stamp:
            summary = _summarise(folder, stamp[0])
        if not in_use and not summary.problem:  # A problem may pass, as a lack of permission does.
            index.sessions[folder.name] = (stamp, summary)
        games.append(PastGame(folder, in_use, summary))
    if index != known:
        _write_index(index)
    return sorted(games, key=lambda game: game.summary.started, reverse=True)


def league_table(games: Iterable[PastGame]) -> list[LeagueRow]:
    """The players by wins and then by points, over the games that were played to the end.

    Players are known by name, in any case of letters. One who went by their colour may be anybody, and is left out.
    """
    rows: dict[str, LeagueRow] = {}
    for summary in sorted((game.summary for game in games), key=lambda summary: summary.started, reverse=True):
        if not (outcome := summary.outcome) or not outcome.winners:
            continue
        for colour, name in summary.names.items():
            if name.casefold() != colour.casefold():
                row = rows.setdefault(name.casefold(), LeagueRow(name, colour))
                row.wins += colour in outcome.winners
                row.points += outcome.scores[colour]
                row.games += 1
                row.evenings.add((summary.started - _NIGHT_ENDS).date())
    table = sorted(rows.values(), key=lambda row: (-row.wins, -row.points, row.name))
    ranks: dict[tuple[int, int], int] = {}
    for place, row in enumerate(table, 1):
        row.rank = ranks.setdefault((row.wins, row.points), place)
    return table


def old_recordings(games: Iterable[PastGame]) -> list[PastGame]:
    """The games that still have their faces, and were played longer ago than `OLD`."""
    before = datetime.now().astimezone() - OLD
    return [game for game in games if game.summary.faces_bytes and game.summary.started < before and not game.in_use]


def clear_recordings(games: Sequence[PastGame], on_progress: OnProgress = lambda *_: None) -> None:
    """Delete these games' faces, and keep their moves. The first failure is raised once the rest are done."""
    failures = []
    for number, game in enumerate(games):
        on_progress(number, len(games))
        try:
            with _deleting_in(game.folder):
                _delete_faces(game.folder)
        except InputError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def check_is_session(folder: Path) -> None:
    if journal_path(folder) == folder:
        raise InputError(folder, "is not a session folder" if folder.exists() else "no such folder")
    if folder.absolute().parent.resolve() != folders.sessions_folder().resolve():
        read_journal(folder, skim=True)  # Elsewhere, a file of that name may be another program's.


def delete_session(folder: Path) -> None:
    """Delete winkcam's own files, and then the folder if nothing else is in it: `--out` may have named any folder."""
    check_is_session(folder)
    with _deleting_in(folder):
        _delete_faces(folder)
        # The journal goes last, so that a session which is only half deleted stays in the list.
        for pattern in (*_OWN_FILES, JOURNAL_NAME):
            for path in list(folder.glob(pattern)):
                path.unlink(missing_ok=True)
    with suppress(OSError):
        (folder / folders.LOCK_NAME).unlink(missing_ok=True)
    _remove_if_empty(folder)
    index = _read_index()
    if index.sessions.pop(folder.name, None):  # It holds the players' names.
        _write_index(index)


@contextmanager
def _deleting_in(folder: Path) -> Iterator[None]:
    try:
        lock = folders.lock_session(folder)
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise InputError(folder, f"cannot be deleted: {error.strerror or error}") from error


def _delete_faces(folder: Path) -> None:
    for view_folder in _view_folders(folder):
        shutil.rmtree(view_folder)
    _remove_if_empty(folder / folders.FACES_NAME)


def _view_folders(folder: Path) -> list[Path]:
    return list((folder / folders.FACES_NAME).glob("camera*-face*"))


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        if all(path.name in _LITTER for path in folder.iterdir()):
            shutil.rmtree(folder)


def _read_index() -> _Index:
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        index = msgspec.json.decode((user_folder() / _INDEX_NAME).read_bytes(), type=_Index)
        if index.format == _INDEX_FORMAT:
            return index
    return _Index()


def _write_index(index: _Index) -> None:
    with suppress(OSError, UnicodeError):  # Without it the list is only slower.
        write_atomically(user_folder() / _INDEX_NAME, msgspec.json.encode(index))


def _stamp(folder: Path) -> list[int]:
    """The times and sizes that change when a session does, beginning with the journal's time in nanoseconds."""
    stamp = []
    for name in (JOURNAL_NAME, folders.PLAN_NAME, folders.FACES_NAME):
        try:
            status = (folder / name).stat()
            stamp += [status.st_mtime_ns, status.st_size]
        except OSError:
            stamp += [0, 0]
    return stamp


def _summarise(folder: Path, written_ns: int) -> Summary:
    faces_bytes = sum(map(_files_bytes, _view_folders(folder)))
    sizes = (faces_bytes + _files_bytes(folder), faces_bytes)
    try:
        recording, game = Recording(folder), read_journal(folder, skim=True).game
        names, outcome = player_names(recording, game.start.players), Outcome.of(public_view(game))
        return Summary(recording.started, *sizes, names, outcome, msgspec.convert(result(game)["winners"], tuple))
    except InputError as error:
        problem = error.briefly
    except Exception as error:  # Whatever is wrong with one session, the others must be listed.
        _log.exception("A session cannot be read")
        problem = f"It is damaged: {error}"
    return Summary(datetime.fromtimestamp(written_ns / 1e9).astimezone(), *sizes, problem=problem)


def _files_bytes(folder: Path) -> int:
    """The size of the files directly in a folder."""
    with suppress(OSError), os.scandir(folder) as entries:
        return sum(entry.stat().st_size for entry in entries if entry.is_file(follow_symlinks=False))
    return 0
