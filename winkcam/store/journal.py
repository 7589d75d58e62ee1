"""Reading and writing a journal. It imports no heavy library, so a game's result prints at once.

Lines are appended so that a crash loses no move and a full disk ends no game.
"""

import codecs
import gc
import io
import json
import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from winkcam.datafile import write_atomically
from winkcam.errors import InputError
from winkcam.game import FORMAT, FORMATS, Away, BadEvent, Event, Evidence, Game, GameError, IllegalMove, Watched
from winkcam.store.disk import GrowingFile, ReservedFile
from winkcam.store.journal_line import event_from_json, event_to_json

JOURNAL_NAME = "journal.jsonl"
WAITING_NAME = ".waiting"
"""Journal lines that a full disk refused. The file is made in advance, and is emptied if it cannot take them either."""
MAX_BYTES = 1_000_000_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_NESTING = 64
_BLANK = " \t\n\0\ufeff\xa0"
_UNDECODABLE = "\N{REPLACEMENT CHARACTER}"
_PROBE_BYTES = 8192
_WAITING_BYTES = 256_000


@dataclass(slots=True)
class Damage:
    """What reading had to leave out of a journal."""

    torn_line: int | None = None
    """The number of a last line that a crash cut short."""
    lines: set[int] = field(default_factory=set)
    """The numbers of the lines that cannot be read, and of the moves that cannot be made without those."""
    spans_s: list[tuple[float, float]] = field(default_factory=list)
    """For each run of those lines, the times of the sound lines before and after it. The last may be infinite."""
    dropped_moves: int = 0
    lost_to_full_disk: bool = False


@dataclass(frozen=True, slots=True)
class Journal:
    path: Path
    game: Game
    events: list[Event]
    end_s: float
    """The latest time that it mentions."""
    damage: Damage

    @property
    def notices(self) -> list[str]:
        notices = []
        if line := self.damage.torn_line:
            notices.append(f"{self.path}: line {line}: is cut short, as after a crash, and is left out")
        if self.damage.lost_to_full_disk:
            notices.append(f"{self.path}: the disk was full, so the last moves may be missing")
        return notices


def journal_path(session: Path) -> Path:
    """The journal of a session folder, or the bare journal itself."""
    if not session.is_dir():
        return session
    if not (session / JOURNAL_NAME).is_file():
        raise InputError(session, f"is not a winkcam session: it holds no {JOURNAL_NAME}")
    return session / JOURNAL_NAME


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A long journal makes millions of objects and no cycles; scanning them again and again would double its time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@_collector_paused()
def read_journal(session: Path, *, skim: bool = False, salvage: bool = False) -> Journal:
    """Read a session folder's journal, or a bare one, and play it through.

    `skim` is many times faster, and serves to list sessions: it passes over the `watched` lines as winkcam writes them,
    and winkcam's own disputes carry their verdicts. With `salvage`, a damaged line after the first is left out instead
    of refused, and so is every move from the first that is illegal without it.
    """
    path, fold = journal_path(session), _Fold()
    for number, line, has_waited in _numbered_lines(path):
        if not line.strip(_BLANK) or (skim and '"type": "watched"' in line):
            continue
        try:
            fold.add(number, line, salvage=salvage or has_waited)
        except GameError as error:
            raise InputError(path, str(error), number) from None
    if fold.game is None:
        raise InputError(path, 'is empty; a journal begins with a "start" line')
    fold.damage.lost_to_full_disk = _waiting_text(path) == ""
    return Journal(path, fold.game, fold.events, fold.end_s, fold.damage)


class _Fold:
    """The game after the lines that have been added."""

    def __init__(self) -> None:
        self.game: Game | None = None
        self.events: list[Event] = []
        self.end_s = 0.0
        self.damage = Damage()

    def add(self, number: int, line: str, *, salvage: bool) -> None:
        try:
            self._apply(line, salvage)
        except _Torn:
            self.damage.torn_line = number
        except GameError as error:
            if not salvage or self.game is None:
                raise
            self.damage.lines.add(number)
            self.damage.dropped_moves += isinstance(error, IllegalMove)
            if not isinstance(error, IllegalMove) and not self._is_in_damage():
                self.damage.spans_s.append((self.end_s, math.inf))

    def _apply(self, line: str, salvage: bool) -> None:
        game = self.game
        event = event_from_json(_parse(line, may_be_torn=game is not None), game.start.format if game else FORMAT)
        is_evidence = isinstance(event, Evidence)
        is_suspect = event is None or (is_evidence and _UNDECODABLE in line)
        if salvage and is_suspect and game and Away not in FORMATS[game.start.format].lacks:
            raise BadEvent("holds a damaged byte")  # In a type or a key, it would hide a move, a signal or its doubt.
        if event is None:
            return
        if self.damage.dropped_moves and not is_evidence:
            raise IllegalMove
        self.game = game.apply(event) if game else Game.begin(event)
        self.events.append(event)
        self.end_s = max(self.end_s, event.t, event.end_s if isinstance(event, Evidence) else 0)
        if self._is_in_damage():
            self.damage.spans_s[-1] = (self.damage.spans_s[-1][0], self.end_s)

    def _is_in_damage(self) -> bool:
        return bool(self.damage.spans_s) and self.damage.spans_s[-1][1] == math.inf


def _numbered_lines(path: Path) -> Iterator[tuple[int, str, bool]]:
    """The journal's lines, and then those that still wait for room on the disk, marked True."""
    waiting = (_waiting_text(path) or "").strip(_BLANK).splitlines()
    number = 0
    for number, line in enumerate(_read_lines(path), start=1):
        if waiting and line.strip(_BLANK) == waiting[0]:  # It reached the journal after all.
            del waiting[0]
        yield number, line, False
    for later, line in enumerate(waiting, start=number + 1):
        yield later, line + "\n", True


def _waiting_text(journal: Path) -> str | None:
    with suppress(OSError):
        if journal.name == JOURNAL_NAME:
            return journal.with_name(WAITING_NAME).read_text("utf-8", "replace")
    return None


def _read_lines(path: Path) -> Iterator[str]:
    """The lines as any editor saves them. Each ends in a newline, unless it is the last."""
    try:
        if not path.is_file():
            raise InputError(path, "is not a file" if path.exists() else "no such file or folder")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(path, f"is larger than {MAX_BYTES // 10**9} GB, the limit for a journal")
        with path.open("rb") as file:
            is_wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            file.seek(0)
            text = io.TextIOWrapper(file, "utf-16" if is_wide else "utf-8-sig", errors="replace")
            yield from iter(lambda: text.readline(MAX_LINE_CHARACTERS + 2), "")
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error


class _Torn(Exception):
    pass


def _parse(line: str, may_be_torn: bool) -> object:
    text = line.strip(_BLANK)  # A power cut can leave zeros at the end of a file.
    if len(line.rstrip("\n\0")) > MAX_LINE_CHARACTERS:
        raise BadEvent(f"is longer than {MAX_LINE_CHARACTERS:,} characters, the limit for a line")
    try:
        value = json.loads(text)
        is_too_deep = text.count("[") + text.count("{") > MAX_NESTING and _depth(value) > MAX_NESTING
    except RecursionError:
        is_too_deep = True
    except json.JSONDecodeError as error:
        if may_be_torn and not line.endswith("\n") and text.startswith("{"):
            raise _Torn from None
        if not text.startswith("{"):
            raise BadEvent("is not JSON; a journal holds one {...} object a line") from None
        raise BadEvent(f"is not JSON: {error.msg.lower().removesuffix(' at')} at column {error.colno}") from None
    except ValueError:
        raise BadEvent("holds a number that is too long") from None
    if is_too_deep:
        raise BadEvent(f"is nested more than {MAX_NESTING} deep")
    return value


def _depth(value: object) -> int:
    if not isinstance(value, list | dict):
        return 0
    items = value.values() if isinstance(value, dict) else value
    return 1 + max(map(_depth, items), default=0)


def write_journal(path: Path, events: Iterable[Event]) -> None:
    """A whole journal at once; after a crash it is there entirely or not at all."""
    write_atomically(path, _encode(events))


def mend(journal: Journal, added: Iterable[Event]) -> None:
    """Rewrite a journal so that lines can be appended: plain UTF-8, without its damage, and with what waited."""
    left_out = {journal.damage.torn_line, *journal.damage.lines}
    lines = (line for number, line, _ in _numbered_lines(journal.path) if number not in left_out)
    text = "".join(line.strip("\0\n") + "\n" for line in lines if line.strip("\0"))
    write_atomically(journal.path, text.encode() + _encode(added))


class JournalWriter:
    """Appends events, from any thread. While the disk refuses, `fault` says why, and they wait in their order."""

    def __init__(self, path: Path) -> None:
        self.fault: OSError | None = None
        self._reserve = ReservedFile(path.with_name(WAITING_NAME), _WAITING_BYTES)
        self.path, self._file = path, GrowingFile(path)
        self._length = self._file.tell()
        self._waiting: list[Event] = []
        self._lock, self._syncing = threading.Lock(), threading.Lock()
        self._is_closed = False

    def append(self, events: Sequence[Event]) -> list[Event]:
        """Returns the events that it took.

        While the disk refuses it takes no `watched` spans, which would pile up: that time becomes a gap. Signals do
        wait, since without one a later span could clear its sender.
        """
        with self._lock:
            earlier, self._waiting = self._waiting, []
            taken = list(events)
            if not self._write([*earlier, *taken]):
                taken = [event for event in events if not isinstance(event, Watched)]
                self._waiting = earlier + taken
            if self._waiting != earlier:
                self._reserve.overwrite(_encode(self._waiting))
            return taken

    def sync(self) -> None:
        """Write what waits, and make it all survive a power cut. Appending goes on meanwhile."""
        if self.fault and not self._is_closed:
            self.append([])
        with self._syncing:
            try:
                if not self._is_closed:
                    self._file.sync(thoroughly=True)
                    if self._waiting:
                        self._reserve.sync()
            except OSError as error:
                self.fault = error

    def write_anew(self) -> None:
        """Write the whole journal to its path again, after it was deleted or moved, and append there from now on."""
        with self._syncing, self._lock:
            if not self._is_closed:
                write_atomically(self.path, self._file.content()[: self._length])
                file, reserve = GrowingFile(self.path), ReservedFile(self.path.with_name(WAITING_NAME), _WAITING_BYTES)
                self._file.close()
                self._reserve.close(keep=True)
                self._file, self._reserve = file, reserve
                reserve.overwrite(_encode(self._waiting))

    def close(self) -> None:
        self.sync()
        with self._syncing:
            self._is_closed = True
            self._file.close()
            self._reserve.close(keep=bool(self._waiting))

    def _write(self, events: Sequence[Event]) -> bool:
        data = _encode(events)
        try:
            if self.fault:  # The write that failed may have left part of a line. The blanks test for room.
                self._file.cut_back(self._length)
                self._file.write(b" " * _PROBE_BYTES)
                self._file.cut_back(self._length)
            self._file.write(data)
        except OSError as error:
            self.fault = error
            return False
        self._length += len(data)
        self.fault = None
        return True


def _encode(events: Iterable[Event]) -> bytes:
    return "".join(json.dumps(event_to_json(event)) + "\n" for event in events).encode()
