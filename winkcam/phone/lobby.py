"""Who is at the table, and which phone speaks for which seat.

The QR code holds the lobby's *secret*. A phone makes up its own *token*, and joins by showing both; from then on the
token alone is its seat. Only the tokens' hashes are kept, so the file that outlives a crash lets nobody in as a player.
"""

import hashlib
import hmac
import itertools
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from winkcam.datafile import write_atomically
from winkcam.game import COLOURS, MAX_PLAYERS
from winkcam.setup.profiles import same_name, tidy_name
from winkcam.store.folders import PHONES_NAME

AWAY_S = 6.0
"""A page calls every two seconds, so after three missed calls it is asleep or off the network."""
_SECRET_BYTES = 16

_log = logging.getLogger(__name__)


class LobbyError(Exception):
    """A sentence for the guest who asked."""


class WrongSecret(LobbyError):
    def __init__(self) -> None:
        super().__init__("Scan the code on the table’s screen, with your Camera app.")


@dataclass(frozen=True, slots=True)
class Guest:
    """A seat at the table. `id` stays when the colour or the name changes, and when another phone takes over."""

    id: int
    colour: str
    name: str
    token_hash: str | None = None
    """None for a seat that is played from the laptop."""
    asker_hash: str | None = None
    """A phone that asks for this seat, and waits for the table's answer."""

    @property
    def has_phone(self) -> bool:
        return self.token_hash is not None


class SavedLobby(msgspec.Struct, frozen=True):
    """`phones.json` in a session folder: what the phones need in order to find their seats after a crash."""

    format: Literal[1]
    secret: Annotated[str, msgspec.Meta(pattern=r"^[\w-]{22,64}\Z")]
    address: str
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)]
    guests: Annotated[tuple[Guest, ...], msgspec.Meta(max_length=MAX_PLAYERS)]

    @classmethod
    def read(cls, folder: Path) -> "SavedLobby | None":
        """A damaged file is as good as none: the guests scan again, and ask for their seats."""
        try:
            return msgspec.json.decode((folder / PHONES_NAME).read_bytes(), type=cls)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, RecursionError):
            _log.warning("The phones of an interrupted game cannot be read back", exc_info=True)
            return None

    def write(self, folder: Path) -> None:
        try:
            if folder.is_dir():  # A session that has been deleted stays so.
                write_atomically(folder / PHONES_NAME, msgspec.json.encode(self))
        except OSError:  # The game tells of a full disk by itself.
            _log.warning("The phones cannot be saved", exc_info=True)


class Lobby:
    """Thread-safe. `on_change` is called after each change, on the thread that made it."""

    def __init__(self, saved: SavedLobby | None = None, now_s: Callable[[], float] = time.monotonic) -> None:
        self.secret = saved.secret if saved else secrets.token_urlsafe(_SECRET_BYTES)
        self.guests: tuple[Guest, ...] = tuple(replace(each, asker_hash=None) for each in saved.guests) if saved else ()
        """In seating order. Immutable; it is replaced at each change."""
        self.in_play: frozenset[str] = frozenset()
        """The colours of a game under way. Those seats hold secrets, so only the table may give one away."""
        self.on_change: Callable[[], None] = lambda: None
        self._now_s, self._lock = now_s, threading.RLock()
        self._ids = itertools.count(max((guest.id for guest in self.guests), default=-1) + 1)
        self._heard_s: dict[str, float] = {}

    # What phones do.

    def check_secret(self, secret: str) -> None:
        if not hmac.compare_digest(secret.encode(), self.secret.encode()):
            raise WrongSecret

    def join(self, token: str, secret: str, typed_name: str) -> None:
        """Take a new seat. Joining twice changes nothing, so a phone may repeat it when the answer is lost."""
        self.check_secret(secret)
        name = tidy_name(typed_name)
        with self._changing():
            if self.seat_of(token):
                return
            if not name:
                raise LobbyError("Type your name first.")
            if any(same_name(name, guest.name) for guest in self.guests):
                raise LobbyError("That name is at the table already. If it is you, tap it below; if not, add a letter.")
            self._withdraw(_hashed(token))
            self._replace(self.add(name).id, token_hash=_hashed(token))
            self.hear_from(token)

    def ask_for_seat(self, token: str, secret: str, guest_id: int) -> None:
        """A seat with no phone and no secrets is given at once. For any other, the table is asked."""
        self.check_secret(secret)
        asker = _hashed(token)
        with self._changing():
            if self.seat_of(token):
                return
            if not (guest := self.guest(guest_id)):
                raise LobbyError("That seat is gone.")
            if self.is_asked_for(guest) and guest.asker_hash != asker:
                raise LobbyError("Another phone is asking for that seat.")
            self._withdraw(asker)
            self._replace(guest_id, asker_hash=asker)
            self.hear_from(token)
            if not guest.has_phone and guest.colour not in self.in_play:
                self.answer(guest_id, allow=True)

    def leave(self, token: str) -> None:
        """Give up a seat that is not in a game, or stop asking for one."""
        with self._changing():
            guest = self.seat_of(token)
            if guest and guest.colour in self.in_play:
                raise LobbyError("You are in a game. To leave it, use the menu on the table’s screen.")
            self._withdraw(_hashed(token))
            self.guests = tuple(each for each in self.guests if each is not guest)

    def hear_from(self, token: str) -> None:
        """A sign of life."""
        with self._lock:
            if self.seat_of(token) or self.asked_by(token):
                self._heard_s[_hashed(token)] = self._now_s()

    def seat_of(self, token: str) -> Guest | None:
        hashed = _hashed(token)
        return next((guest for guest in self.guests if guest.token_hash == hashed), None)

    def asked_by(self, token: str) -> Guest | None:
        hashed = _hashed(token)
        return next((guest for guest in self.guests if guest.asker_hash == hashed), None)

    # What the table does.

    def guest(self, guest_id: int) -> Guest | None:
        return next((guest for guest in self.guests if guest.id == guest_id), None)

    def is_here(self, guest: Guest) -> bool:
        """Whether their phone is awake and in touch."""
        return self._is_alive(guest.token_hash)

    def is_asked_for(self, guest: Guest) -> bool:
        return self._is_alive(guest.asker_hash)

    def add(self, name: str, colour: str | None = None) -> Guest:
        """A seat without a phone, by default in the first free colour."""
        with self._changing():
            if len(self.guests) >= MAX_PLAYERS:
                raise LobbyError(f"The table is full: Wink takes {MAX_PLAYERS} players.")
            taken = {guest.colour for guest in self.guests}
            guest = Guest(next(self._ids), colour or next(each for each in COLOURS if each not in taken), name)
            self.guests += (guest,)
            return guest

    def seat_players(self, names: Mapping[str, str]) -> None:
        """A game of those colours is under way, or with no colours none is. Each of its players has a seat."""
        with self._changing():
            self.in_play = frozenset(names)
            for colour in [colour for colour in names if all(guest.colour != colour for guest in self.guests)]:
                with suppress(LobbyError):
                    self.add(names[colour], colour)

    def arrange(self, seats: Mapping[int, tuple[str, str]]) -> None:
        """Give the guests of those ids that order, colour and name. Any other follows, in a colour that is left."""
        with self._changing():
            known = {guest.id: guest for guest in self.guests}
            guests = [replace(known.pop(n), colour=seats[n][0], name=seats[n][1]) for n in seats if n in known]
            for guest in known.values():
                free = [colour for colour in (guest.colour, *COLOURS) if all(colour != g.colour for g in guests)]
                guests.append(replace(guest, colour=free[0]))
            self.guests = tuple(guests)

    def remove(self, guest_ids: Iterable[int]) -> None:
        """If a phone goes, the secret changes too, or it could walk straight back in."""
        unwanted = set(guest_ids)
        with self._changing():
            if any(guest.has_phone for guest in self.guests if guest.id in unwanted):
                self.secret = secrets.token_urlsafe(_SECRET_BYTES)
            self.guests = tuple(guest for guest in self.guests if guest.id not in unwanted)

    def answer(self, guest_id: int, *, allow: bool) -> None:
        """Hand the seat to the phone that asks for it, which shuts the old phone out; or turn the asker away."""
        with self._changing():
            if (guest := self.guest(guest_id)) and guest.asker_hash:
                self._replace(guest_id, token_hash=guest.asker_hash if allow else guest.token_hash, asker_hash=None)

    def play_from_laptop(self, guest_id: int) -> None:
        with self._changing():
            self._replace(guest_id, token_hash=None)

    def saved(self, address: str, port: int) -> SavedLobby:
        with self._lock:
            return SavedLobby(1, self.secret, address, port, self.guests)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            before = self.guests
            yield
            known = {each for guest in self.guests for each in (guest.token_hash, guest.asker_hash)}
            self._heard_s = {each: heard_s for each, heard_s in self._heard_s.items() if each in known}
            has_changed = self.guests != before
        if has_changed:
            self.on_change()

    def _replace(self, guest_id: int, **changes: str | None) -> None:
        self.guests = tuple(
            replace(guest, **changes) if guest.id == guest_id else guest  # type: ignore[arg-type]
            for guest in self.guests
        )

    def _withdraw(self, asker: str) -> None:
        for guest in self.guests:
            if guest.asker_hash == asker:
                self._replace(guest.id, asker_hash=None)

    def _is_alive(self, token_hash: str | None) -> bool:
        heard_s = self._heard_s.get(token_hash or "")
        return heard_s is not None and self._now_s() - heard_s < AWAY_S


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
