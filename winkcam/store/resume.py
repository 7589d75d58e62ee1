"""Finding an interrupted game, and reading as much of it as a fault has left."""

import logging
import shutil
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from winkcam.errors import InputError
from winkcam.game import COLOURS, Away, Start, wording
from winkcam.game.events import LONGEST_SIGNAL_S
from winkcam.store.folders import PLAN_NAME, THRESHOLDS_NAME, is_closed_for_good, is_in_use, last_session
from winkcam.store.journal import JOURNAL_NAME, Journal, mend, read_journal
from winkcam.store.plan import SeatedPlayer, StoredPlan, TablePlan, read_plan, write_plan
from winkcam.vision.seating import Seat
from winkcam.vision.thresholds import Thresholds, load_thresholds, shipped_thresholds, write_thresholds

# A signal's line is written after it has ended, and later still if its pictures came late.
_SIGNAL_TO_LINE_S = LONGEST_SIGNAL_S + 10.0
_CONSEQUENCES = {
    PLAN_NAME: "The seating could not be read, so the rest of this game has no camera",
    THRESHOLDS_NAME: "The camera’s settings for this game could not be read, so the usual ones apply",
}

_log = logging.getLogger(__name__)


class Interrupted(NamedTuple):
    """A game that was not finished. Without a `plan` it cannot be resumed, and `notes` say why."""

    folder: Path
    started: datetime
    plan: TablePlan | None
    notes: tuple[str, ...]


def find_interrupted(wanted: Path | None = None, *, session: Path | None = None) -> Interrupted | None:
    """Return the game in `session`, or else the last one, if it is unfinished and not in play.

    `wanted` is as for `free_folder`. It raises no file error.
    """
    try:
        folder = session or last_session(wanted)
        if folder is None or not (folder / JOURNAL_NAME).exists() or is_in_use(folder) or is_closed_for_good(folder):
            return None
        written = _last_written(folder)
    except OSError:
        _log.warning("The last session cannot be found", exc_info=True)
        return None
    try:
        journal = read_journal(folder, skim=True, salvage=True)
        if journal.game.over and not journal.game.has_open_dispute:
            return None
        salvaged = salvage(journal)
    except InputError as error:
        return Interrupted(folder, written, None, (f"The last game cannot be resumed. {error.briefly}.",))
    return Interrupted(folder, salvaged.stored.started, salvaged.stored.plan, (*salvaged.notes, salvaged.last_move))


@dataclass(frozen=True, slots=True)
class Salvaged:
    """A session's files, with a stand-in for each that cannot be read."""

    journal: Journal
    stored: StoredPlan
    thresholds: Thresholds
    replaced: dict[str, InputError]
    """Why each stand-in is needed, by file name."""

    @property
    def notes(self) -> list[str]:
        """Sentences that tell the table what was lost."""
        damage, notes = self.journal.damage, []
        if damage.dropped_moves:
            moves = "move" if damage.dropped_moves == 1 else f"{damage.dropped_moves} moves"
            notes.append(f"The record is damaged, so the game goes back by the last {moves} or more.")
        elif damage.lines:
            notes.append("A part of the record is damaged, and is left out. Check the scores.")
        if self.journal.game.is_polling:
            notes.append("The table was voting.")
        if damage.lost_to_full_disk:
            notes.append("The disk was full, so the last moves were not saved. Enter them again.")
        elif damage.torn_line:
            notes.append("The record was cut short. Check that the last move is shown.")
        return notes + [f"{_CONSEQUENCES[name]} ({error.briefly})." for name, error in self.replaced.items()]

    @property
    def last_move(self) -> str:
        if (step := self.journal.game.last) is None:
            return "No move had been saved."
        return f"The last saved move: {wording.describe_step(step, wording.name_in_sentences(self.stored.plan.names))}"


def salvage(journal: Journal) -> Salvaged:
    """Read the files beside a journal that was read with `salvage`. It changes nothing on disk."""
    folder, start = journal.path.parent, journal.game.start
    replaced = {}
    if start.format == 1:
        raise InputError(journal.path, "is of the first release; open it under Past games")
    try:
        stored = read_plan(folder)
        if stored.plan.names.keys() != set(start.players):
            raise InputError(folder / PLAN_NAME, "lists other players than the journal beside it")
    except InputError as error:
        if not set(start.players) <= set(COLOURS):  # Another program's journal.
            raise
        stored = StoredPlan(_plan_without_cameras(start), _last_written(folder), recorded=False)
        replaced[PLAN_NAME] = error
    try:
        thresholds = load_thresholds(folder / THRESHOLDS_NAME)
    except InputError as error:
        thresholds = shipped_thresholds()
        replaced[THRESHOLDS_NAME] = error
    return Salvaged(journal, replace(stored, plan=replace(stored.plan, hands=start.hands)), thresholds, replaced)


def repair(salvaged: Salvaged, resumed_s: float) -> Journal:
    """Write a salvaged session back, keeping a copy of each damaged file. Returns the journal as it now is.

    Everyone counts as away while winkcam was closed and round each damaged line, since a signal may be missing there.
    """
    journal, stored, folder = salvaged.journal, salvaged.stored, salvaged.journal.path.parent
    for name in [*salvaged.replaced, *([JOURNAL_NAME] if journal.damage.lines else [])]:
        if (folder / name).is_file():
            shutil.copy(folder / name, folder / f"{name}.damaged-{resumed_s:.0f}")
    if PLAN_NAME in salvaged.replaced:
        write_plan(folder, stored.plan, recorded=stored.recorded, started=stored.started)
    if THRESHOLDS_NAME in salvaged.replaced:
        write_thresholds(folder / THRESHOLDS_NAME, salvaged.thresholds)
    game = journal.game
    spans_s = [(max(start_s - _SIGNAL_TO_LINE_S, 0), end_s) for start_s, end_s in journal.damage.spans_s]
    spans_s.append((journal.end_s, resumed_s))
    players = game.start.players
    added = [Away(resumed_s, each, start_s, min(end_s, resumed_s)) for start_s, end_s in spans_s for each in players]
    mend(journal, added)
    for event in added:
        game = game.apply(event)
    return replace(journal, game=game, events=[*journal.events, *added], end_s=resumed_s)


def _plan_without_cameras(start: Start) -> TablePlan:
    players = tuple(
        SeatedPlayer(colour, colour.capitalize(), Seat(number, signal=start.signal_of(colour)))
        for number, colour in enumerate(start.players)
    )
    return TablePlan(
        players, cards=start.cards, rules=start.rules, signal=start.signal, referee_only=start.referee_only
    )


def _last_written(folder: Path) -> datetime:
    return datetime.fromtimestamp((folder / JOURNAL_NAME).stat().st_mtime).astimezone()
