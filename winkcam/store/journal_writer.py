"""Appending to a journal, so that a crash loses no move and a full disk ends no game."""

import json
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from winkcam.datafile import write_atomically
from winkcam.game import Event, Watched
from winkcam.store.disk import GrowingFile
from winkcam.store.journal import Journal, read_lines
from winkcam.store.journal_line import event_to_json

_PROBE_BYTES = 8192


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
