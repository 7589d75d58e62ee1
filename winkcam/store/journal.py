"""A journal on disk. It needs none of the heavy libraries, so a game's result prints at once.

Lines are appended so that a crash loses no move and a full disk ends no game.
"""

import codecs
import gc
import io
import json
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from winkcam.datafile import write_atomically
from winkcam.errors import InputError
from winkcam.game import FORMAT, BadEvent, Event, Game, GameError, Signal, Watched
from winkcam.store.disk import GrowingFile
from winkcam.store.journal_line import event_from_json, event_to_json

JOURNAL_NAME = "journal.jsonl"
MAX_BYTES = 1_000_000_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_NESTING = 64
_BLANK = " \t\n\0\ufeff\xa0"
_PROBE_BYTES = 8192


@dataclass(frozen=True, slots=True)
class Journal:
    path: Path
    game: Game
    events: list[Event]
    end_s: float
    """The latest time that it mentions."""
    torn_line: int | None = None
    """The number of a last line that a crash cut short. It is left out."""

    @property
    def notices(self) -> list[str]:
        torn = f"{self.path}: line {self.torn_line}: is cut short, as after a crash, and is left out"
        return [] if self.torn_line is None else [torn]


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
def read_journal(session: Path, *, skim: bool = False) -> Journal:
    """Read a session folder's journal, or a bare one, and play it through.

    `skim` is many times faster, and serves to list sessions: it passes over the `watched` lines as winkcam writes them,
    and winkcam's own disputes carry their verdicts.
    """
    path = journal_path(session)
    game, torn_line, end_s = None, None, 0.0
    events: list[Event] = []
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip(_BLANK) or (skim and '"type": "watched"' in line):
            continue
        try:
            version = game.start.format if game else FORMAT
            if event := event_from_json(_parse(line, may_be_torn=game is not None), version):
                game = game.apply(event) if game else Game.begin(event)
                events.append(event)
                end_s = max(end_s, event.t, event.end_s if isinstance(event, Signal | Watched) else 0)
        except _Torn:
            torn_line = number
        except GameError as error:
            raise InputError(path, str(error), number) from None
    if game is None:
        raise InputError(path, 'is empty; a journal begins with a "start" line')
    return Journal(path, game, events, end_s, torn_line)


def read_lines(path: Path) -> Iterator[str]:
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
    depth, level = 0, [value]
    while level := [each for each in level if isinstance(each, list | dict)]:
        level = [item for each in level if isinstance(each, list | dict) for item in _items(each)]
        depth += 1
    return depth


def _items(container: list[object] | dict[str, object]) -> list[object]:
    return list(container.values()) if isinstance(container, dict) else container


def write_journal(path: Path, events: Iterable[Event]) -> None:
    """A whole journal at once; after a crash it is there entirely or not at all."""
    write_atomically(path, _encode(events))


def mend(journal: Journal) -> None:
    """Make a journal fit to append to: plain UTF-8, without a torn line, and ending in a newline."""
    lines = (line for number, line in enumerate(read_lines(journal.path), start=1) if number != journal.torn_line)
    data = "".join(line.strip("\0\n") + "\n" for line in lines if line.strip("\0")).encode()
    if data != journal.path.read_bytes():
        write_atomically(journal.path, data)


class JournalWriter:
    """Thread-safe. While the disk refuses, `fault` says why, and lines wait in memory to be written in their order."""

    def __init__(self, path: Path) -> None:
        self.fault: OSError | None = None
        self._file = GrowingFile(path)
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
            if self._write([*earlier, *events]):
                return list(events)
            kept: list[Event] = [event for event in events if not isinstance(event, Watched)]
            self._waiting = earlier + kept
            return kept

    def sync(self) -> None:
        """Write what waits, and make it all survive a power cut. Appending goes on meanwhile."""
        if self.fault and not self._is_closed:
            self.append([])
        with self._syncing:
            try:
                if not self._is_closed:
                    self._file.sync(thoroughly=True)
            except OSError as error:
                self.fault = error

    def close(self) -> None:
        self.sync()
        with self._syncing:
            self._is_closed = True
            self._file.close()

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
