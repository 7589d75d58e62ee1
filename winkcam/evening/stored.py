"""What `evening.json` holds, how an evening is taken up again from it, and the writer that keeps it up to date."""

import logging
import math
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Final, Literal, NamedTuple

import filelock
import msgspec

from winkcam.datafile import write_atomically
from winkcam.errors import InputError
from winkcam.evening.roster import Guest, Refusal, typed_name
from winkcam.evening.settings import Settings
from winkcam.evening.state import Purpose, State
from winkcam.evening.tally import PlayedGame
from winkcam.game import MAX_PLAYERS, public_view
from winkcam.replay.marks import store_left_out
from winkcam.resources import user_folder
from winkcam.store import disk
from winkcam.store.folders import PHONES_NAME
from winkcam.store.journal import read_journal
from winkcam.store.plan import TablePlan
from winkcam.store.resume import Interrupted, find_interrupted

FORMAT: Final = 3
LASTS_S = 12 * 3600
"""An evening that has been left alone for longer is over."""
_Guests = Annotated[tuple[Guest, ...], msgspec.Meta(max_length=MAX_PLAYERS)]
_Secret = Annotated[str, msgspec.Meta(pattern=r"^[\w-]{22,64}\Z")]
_CHECK_EVERY_S = 2.0
"""How soon a write that failed is tried again, and a file that has vanished is noticed."""

_log = logging.getLogger(__name__)


class _Format2Result(NamedTuple):
    """A game's result in format 2, by colour."""

    names: dict[str, str]
    scores: dict[str, int]
    winners: tuple[str, ...]


class StoredEvening(msgspec.Struct, frozen=True, omit_defaults=True):
    """Format 1 has the first five fields, and of a guest only the id, the colour, the name and the token's hash."""

    format: Literal[1, 2, 3]
    secret: _Secret
    address: str
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)]
    guests: _Guests
    queue: _Guests = ()
    former: tuple[Guest, ...] = ()
    next_id: int = 0
    code: str = ""
    shut_out: tuple[str, ...] = ()
    has_phones: bool = True
    settings: Settings | None = None
    games: tuple[PlayedGame, ...] = ()
    game: str | None = None
    """The session folder of the game that the guests are in."""
    out: str | None = None
    """The folder that was named for the sessions. Under another, it is another evening."""
    results: dict[str, _Format2Result] = {}
    """What format 2 has in place of `games`, by folder."""

    def __post_init__(self) -> None:
        known = self.guests + self.queue + self.former
        if len({each.id for each in known}) < len(known) or len({g.colour for g in self.guests}) < len(self.guests):
            raise ValueError("two guests have the same id or colour")

    def has_played(self, game: Interrupted) -> bool:
        """Whether that game is these guests'. A crash can come between the deal and the storing of it here."""
        playing = {guest.colour for guest in self.guests if guest.in_game}
        if self.game == _named(game.folder) and (game.plan is None or playing == game.plan.names.keys()):
            return True
        seated = {(guest.id, guest.colour, guest.name) for guest in self.guests}
        players = game.plan.players if game.plan else ()
        return bool(players) and all((each.seat.id, each.colour, typed_name(each)) in seated for each in players)


def snapshot(state: State) -> StoredEvening:
    """Return what must outlive a crash. Faces and looks do not, since the cameras will have been off."""
    roster, door = state.roster, state.door
    guests, queue, former = (
        tuple(
            replace(guest, places=(), former_faces=set(), facings=(), measured_s=0.0, facings_from=())
            for guest in each
            if guest.is_confirmed
        )
        for each in (roster.guests, roster.queue, roster.former)
    )
    in_play = state.game.session.folder if state.game else state.interrupted and state.interrupted.folder
    return StoredEvening(
        FORMAT,
        door.secret,
        *(state.address or ("", 0)),
        guests,
        queue,
        former,
        roster.next_id,
        door.code,
        tuple(sorted(door.shut_out)),
        state.has_phones,
        state.settings,
        tuple(state.games),
        _named(in_play),
        _named(state.options.out),
    )


def evening_file() -> Path:
    return user_folder() / "evening.json"


def evening_lock() -> filelock.BaseFileLock:
    """Return the lock that is held by the one winkcam that may write the stored evening."""
    return filelock.FileLock(evening_file().with_suffix(".lock"), timeout=0, thread_local=False)


def unfinished_evening(out: Path | None = None) -> StoredEvening | None:
    """Return tonight's evening, unless another winkcam is running it."""
    stored, is_tonight = _last_evening(out)
    return stored if is_tonight else None


def game_to_resume(out: Path | None = None) -> Interrupted | None:
    """Return tonight's unfinished game. Any other is offered only while it would replace nobody's seat."""
    tonight = unfinished_evening(out)
    if tonight and tonight.game and (game := find_interrupted(session=Path(tonight.game))):
        return game
    game = find_interrupted(out)
    return None if game and tonight and tonight.guests and not tonight.has_played(game) else game


def restore(state: State, interrupted: Interrupted | None) -> None:
    """Take up tonight's evening, or else seat the players of an interrupted game before any newcomer can join."""
    options = state.options
    last, is_tonight = _last_evening(options.out)
    if last and last.address:  # A browser keeps its token, and its trust in the certificate, by address and port.
        state.address = (last.address, last.port)
    if last and not is_tonight:
        state.door.told_goodbye = {guest.token_hash for guest in last.guests + last.queue if guest.token_hash}
    if interrupted and interrupted.plan and not (last and is_tonight and last.has_played(interrupted)):
        earlier = last if last and last.has_played(interrupted) else _read(interrupted.folder / PHONES_NAME)
        _carry_over(state, interrupted.folder, interrupted.plan, earlier)
    elif last and is_tonight and (interrupted or not last.has_phones or options.phones or options.sources):
        _take_up(state, last)
    if interrupted and interrupted.plan and (state.last_game and state.last_game.folder) != _named(interrupted.folder):
        state.roster.end_game(was_played=False)
        state.add_game(interrupted.folder, interrupted.plan)
    for guest in state.roster.everyone:
        guest.introduced_to = guest.introduced_to if guest.films else frozenset()
        guest.rest_camera()


def _take_up(state: State, stored: StoredEvening) -> None:
    roster, door, options = state.roster, state.door, state.options
    roster.guests, roster.queue, roster.former = list(stored.guests), list(stored.queue), list(stored.former)
    roster.next_id = max([stored.next_id, *(guest.id + 1 for guest in roster.known)])
    roster.is_order_fixed = bool(roster.guests)
    door.secret, door.code, door.shut_out = stored.secret, stored.code or door.code, set(stored.shut_out)
    state.has_phones, settings = stored.has_phones, stored.settings or state.settings
    state.settings = msgspec.structs.replace(settings, record=settings.record and options.record)
    if options.phones:
        state.open_to_phones()
    known = {guest.id for guest in roster.known}
    state.games = [game for game in stored.games if known.issuperset(game.players.values())]
    if stored.format < FORMAT:
        _migrate_games(state, stored)
    if stored.game and (game := state.last_game):
        with suppress(InputError):  # Its last move may have come after this file was written.
            game.note_result(public_view(read_journal(Path(game.folder), skim=True, salvage=True).game))


def _migrate_games(state: State, stored: StoredEvening) -> None:
    """Give ids to the players of format 2's results, which go by name. One who has gone becomes a former guest."""
    roster = state.roster
    ids = {roster.label(guest): guest.id for guest in roster.everyone}
    for folder, (names, scores, winners) in stored.results.items():
        for colour, name in names.items():
            if name not in ids:
                ids[name], roster.next_id = roster.next_id, roster.next_id + 1
                roster.former.append(Guest(ids[name], colour, name))
        players = {colour: ids[name] for colour, name in names.items()}
        state.games.append(PlayedGame(str(Path(folder).absolute()), players, scores, winners))
    if stored.game:
        playing = PlayedGame(stored.game, {guest.colour: guest.id for guest in roster.guests if guest.in_game})
        state.games = [*(game for game in state.games if game.folder != stored.game), playing]
    for guest in roster.known:
        guest.has_played = any(guest.id in game.players.values() for game in state.games)
        guest.is_leaving = guest.has_left_game


def _carry_over(state: State, folder: Path, plan: TablePlan, earlier: StoredEvening | None) -> None:
    """Seat an earlier evening's players. They keep their phones and any no, but a yes holds for one evening."""
    roster, before = state.roster, {guest.colour: guest for guest in (earlier.guests if earlier else ())}
    for player in plan.players:
        guest = Guest(player.seat.id, player.colour, typed_name(player), is_carried_over=True)
        if old := before.get(player.colour):
            guest.token_hash, guest.profile_file, guest.in_highlights = (
                old.token_hash,
                old.profile_file,
                old.in_highlights,
            )
            guest.camera = "off" if old.camera == "off" else "unasked"
        roster.guests.append(guest)
    roster.next_id = max(guest.id for guest in roster.guests) + 1
    if earlier and earlier.address:
        state.address = (earlier.address, earlier.port)
    state.has_phones |= earlier.has_phones if earlier else plan.has_phones


def _last_evening(out: Path | None) -> tuple[StoredEvening | None, bool]:
    """Return the stored evening if it is ours to take, and whether it is tonight's."""
    with suppress(OSError), evening_lock():
        age_s, stored = time.time() - evening_file().stat().st_mtime, _read(evening_file())
        if stored and stored.out == _named(out):
            return stored, abs(age_s) < LASTS_S
    return None, False


def _named(folder: Path | None) -> str | None:
    return str(folder.absolute()) if folder else None


def _read(file: Path) -> StoredEvening | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=StoredEvening)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, RecursionError):
        _log.warning("%s cannot be read back", file.name, exc_info=True)
        return None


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
    """Writes `evening.json`, and into each of the evening's sessions who stays out of its highlights.

    It does so on a thread of its own, and answers a phone only once that is done.
    """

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
