"""Stores the evening as it changes, on a thread of its own, and answers a phone only once that is done."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

import filelock
import msgspec

from winkcam.datafile import write_atomically
from winkcam.evening.roster import Refusal
from winkcam.evening.state import Purpose, State
from winkcam.evening.stored import evening_file, evening_lock, snapshot
from winkcam.replay.marks import store_left_out
from winkcam.store import disk

_CHECK_EVERY_S = 2.0
"""How soon a write that failed is tried again, and a file that has vanished is noticed."""


class Answer(NamedTuple):
    future: Future[None]
    refusal: Refusal | None
    must_be_stored: bool
    """If so, the command is refused while the disk takes no writes."""


class _Wanted(NamedTuple):
    """What should be on disk."""

    evening: bytes | None
    left_out: Mapping[str, frozenset[str]]
    """Colours, by session folder."""
    objectors: frozenset[int]


class EveningWriter:
    """Writes `evening.json`, and into each of the evening's sessions who stays out of its highlights."""

    def __init__(self, state: State) -> None:
        self.fault: OSError | None = None
        self._state, self._wanted = state, _Wanted(None, {}, frozenset())
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="winkcam-evening-writer")
        self._writing: Future[None] | None = None
        self._checked_s = -math.inf
        self._written: bytes | None = None
        self._marked: dict[str, frozenset[str]] = {}
        self._lock, self._is_second = evening_lock(), False
        state.stored_objectors = self._wanted_now().objectors

    def write(self, answers: Sequence[Answer]) -> None:
        """Store whatever has changed, and then give these answers."""
        wanted, now_s = self._wanted_now(), self._state.now_s
        is_due = now_s >= self._checked_s + _CHECK_EVERY_S and (self._writing is None or self._writing.done())
        if answers or is_due or wanted != self._wanted:
            self._wanted, self._checked_s = wanted, now_s
            self._writing = self._thread.submit(self._store_and_answer, answers)

    def wait(self) -> None:
        wait([self._writing] if self._writing else [])

    def close(self) -> None:
        self.write(())
        self._thread.shutdown()
        self._lock.release()

    def _wanted_now(self) -> _Wanted:
        state, stored = self._state, snapshot(self._state)
        # A look at an empty lobby without phones must not replace an evening with them.
        has_begun = state.has_phones or stored.guests or self._wanted.evening
        return _Wanted(
            msgspec.json.encode(stored) if has_begun and state.purpose is Purpose.PLAY else None,
            {game.folder: game.left_out(state.roster) for game in state.games},
            frozenset(guest.id for guest in state.roster.known if not guest.in_highlights),
        )

    def _store_and_answer(self, answers: Sequence[Answer]) -> None:
        wanted, faults = self._wanted, []
        for folder, colours in wanted.left_out.items():
            try:
                self._mark(folder, colours)
            except OSError as error:
                faults.append(error)
        try:
            self._store(wanted.evening)
        except OSError as error:
            faults.append(error)
        fault = self.fault = next(iter(faults), None)
        self._state.stored_objectors = wanted.objectors & self._state.stored_objectors if fault else wanted.objectors
        for future, refusal, must_be_stored in answers:
            if fault and must_be_stored and not refusal:
                refusal = Refusal(f"That is not saved yet: {disk.describe(fault)}. The laptop keeps trying.")
            future.set_exception(refusal) if refusal else future.set_result(None)

    def _mark(self, folder: str, colours: frozenset[str]) -> None:
        """Store who is left out of that session's highlights. Only a no that this run wrote is ever taken back."""
        if colours != (marked := self._marked.get(folder, frozenset())):
            store_left_out(Path(folder), colours, taken_back=marked - colours)
            self._marked[folder] = colours

    def _store(self, data: bytes | None) -> None:
        if data and (data != self._written or not evening_file().exists()) and self._owns_file():
            write_atomically(evening_file(), data)
            self._written = data

    def _owns_file(self) -> bool:
        """Take the lock if it is free, and return whether this winkcam holds it."""
        if not (self._lock.is_locked or self._is_second):
            evening_file().parent.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except filelock.Timeout:
                self._is_second = True
        return not self._is_second
