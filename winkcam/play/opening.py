"""Opening a session folder for play: a new one with its deal, or one whose game was interrupted."""

import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock

from winkcam.capture.source import Source, in_place_of
from winkcam.errors import InputError
from winkcam.game import Game
from winkcam.game.referee import CALL_LEAD_S
from winkcam.store.folders import THRESHOLDS_NAME, idle_s, lock_session, note_last_played, refusing_folder
from winkcam.store.journal import JOURNAL_NAME, JournalWriter, journal_path, read_journal, write_journal
from winkcam.store.plan import TablePlan, write_plan
from winkcam.store.recording import faces_end_s
from winkcam.store.resume import repair, salvage
from winkcam.vision.thresholds import Thresholds, load_thresholds, write_thresholds

# The time away goes on the clock within limits: no call reaches back over it, and a night does not swamp the replay.
_AWAY_S = (CALL_LEAD_S + 1, 60.0)
_RESUMED = "The game goes on. The referee saw nothing while winkcam was closed."


class Opened(NamedTuple):
    folder: Path
    lock: BaseFileLock
    journal: JournalWriter
    plan: TablePlan
    game: Game
    thresholds: Thresholds
    record: bool
    started: datetime
    clock_s: float
    is_resumed: bool = False
    notices: Sequence[str] = ()


def open_new(folder: Path, plan: TablePlan, record: bool, clock_s: float, version: int) -> Opened:
    plan = replace(plan, players=tuple(replace(player, earlier_chairs=()) for player in plan.players))
    game, thresholds = Game.begin(plan.start(version)), load_thresholds()
    with _locked(folder, create=True) as lock:
        if (folder / JOURNAL_NAME).exists():
            raise InputError(folder, "already holds a session; choose another folder")
        started = datetime.now().astimezone().replace(microsecond=0)
        write_plan(folder, plan, recorded=record, started=started)
        write_thresholds(folder / THRESHOLDS_NAME, thresholds)
        write_journal(folder / JOURNAL_NAME, [game.start])  # Last: with it, the folder is a session.
        writer = JournalWriter(folder / JOURNAL_NAME)
        return Opened(folder, lock, writer, plan, game, thresholds, record, started, clock_s)


def open_interrupted(folder: Path, sources: Sequence[Source], record: bool) -> Opened:
    if journal_path(folder) == folder:
        raise InputError(folder, "cannot be resumed: it is not a session folder")
    with _locked(folder, create=False) as lock:
        salvaged = salvage(read_journal(folder, salvage=True))
        plan = _with_sources(salvaged.stored.plan, sources if salvaged.stored.plan.cameras else ())
        away_s = min(max(idle_s(folder), _AWAY_S[0]), _AWAY_S[1])
        clock_s = round(max(salvaged.journal.end_s, faces_end_s(folder, plan)) + away_s, 3)
        journal = repair(salvaged, clock_s)
        writer, notices = JournalWriter(journal.path), [_RESUMED, *salvaged.notes]
        record, started = record and salvaged.stored.recorded, salvaged.stored.started
        return Opened(
            folder, lock, writer, plan, journal.game, salvaged.thresholds, record, started, clock_s, True, notices
        )


def write_anew(opened: Opened, plan: TablePlan) -> None:
    """Put back a session whose folder has vanished in mid-game. Its faces so far stay lost."""
    write_plan(opened.folder, plan, recorded=opened.record, started=opened.started)
    write_thresholds(opened.folder / THRESHOLDS_NAME, opened.thresholds)
    opened.journal.write_anew()
    opened.lock.release()
    opened.lock.acquire(timeout=0)


def _with_sources(plan: TablePlan, sources: Sequence[Source]) -> TablePlan:
    chosen = in_place_of([camera.source for camera in plan.cameras], sources)
    cameras = (replace(camera, source=source) for camera, source in zip(plan.cameras, chosen, strict=True))
    return replace(plan, cameras=tuple(cameras))


@contextmanager
def _locked(folder: Path, *, create: bool) -> Iterator[BaseFileLock]:
    """Lock the folder. The lock stays held after the block, unless that fails."""
    with refusing_folder(folder), ExitStack() as on_failure:
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        lock = lock_session(folder)
        on_failure.callback(lock.release)
        yield lock
        note_last_played(folder)
        on_failure.pop_all()


def deal(plan: TablePlan, rng: random.Random | None = None) -> TablePlan:
    """Return the plan with new secret hands. A referee-only session has none."""
    if plan.referee_only:
        return plan
    start = plan.start()
    deck = (rng or random.SystemRandom()).sample(range(1, start.deck_size + 1), start.deck_size)
    each = start.hand_size
    hands = {colour: tuple(sorted(deck[n * each : (n + 1) * each])) for n, colour in enumerate(start.players)}
    return replace(plan, hands=hands)
