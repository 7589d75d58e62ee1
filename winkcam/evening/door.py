"""Which phone speaks for which guest.

The QR code holds the evening's *secret*. A phone makes up its own *token*, and joins by showing both; from then on the
token alone is its seat. Only the tokens' hashes get here, so the stored evening lets nobody in as a player.
"""

import hmac
import math
import secrets
from collections.abc import Callable
from typing import NamedTuple

from winkcam.evening.roster import Guest, Refusal, Roster
from winkcam.game import MAX_PLAYERS
from winkcam.setup.profiles import same_name, tidy_name

SILENT_S = 6.0
"""A page calls every two seconds, so after three missed calls it is asleep or off the network."""
CODE_DIGITS = 6
_BETWEEN_QUESTIONS_S = 2.0
"""The second half of a double click on Allow must find nothing to answer."""
_SECRET_BYTES = 16
_REQUEST_CODES = range(100, 1000)


class WrongSecret(Refusal):
    def __init__(self) -> None:
        super().__init__("Scan the code on the table’s screen, with your Camera app.")


class SeatRequest(NamedTuple):
    """A phone asks for a guest's seat. It and the table's screen both show `code`."""

    guest: Guest
    code: int


class Door:
    def __init__(self, roster: Roster, now_s: Callable[[], float]) -> None:
        self._roster, self._now_s = roster, now_s
        self.requests: dict[str, SeatRequest] = {}
        """By token hash."""
        self.heard_s: dict[str, float] = {}
        """When each phone last called, by token hash. Any thread may write it."""
        self.told_goodbye: set[str] = set()
        """The token hashes of the phones that are to be told that their evening is over."""
        self.next_question_s = -math.inf
        """The earliest time at which the table is asked about the next phone."""
        self.shut_out: set[str] = set()
        """The token hashes of the phones that get a seat only if the table allows it."""
        self.change_codes()

    def change_codes(self) -> None:
        """Make a new QR code and number. Seated phones stay, and any phone that sees the new one may join."""
        self.secret = secrets.token_urlsafe(_SECRET_BYTES)
        self.code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        """The number that a guest types if they cannot scan."""
        self.shut_out = set()

    def guest_of(self, token_hash: str) -> Guest | None:
        return next((guest for guest in self._roster.everyone if guest.token_hash == token_hash), None)

    def is_here(self, token_hash: str | None) -> bool:
        """Return whether that phone has called within `SILENT_S`."""
        heard_s = self.heard_s.get(token_hash or "")
        return heard_s is not None and self._now_s() - heard_s < SILENT_S

    @property
    def host(self) -> Guest | None:
        """The first guest to have joined, of those whose phone is here."""
        here = (guest for guest in self._roster.guests if self.is_here(guest.token_hash) and not guest.has_left_game)
        return min(here, key=lambda guest: guest.id, default=None)

    @property
    def away(self) -> list[Guest]:
        """The seated guests whose phone is asleep, dead or gone."""
        return [guest for guest in self._roster.guests if guest.has_phone and not self.is_here(guest.token_hash)]

    def open_requests(self) -> list[SeatRequest]:
        """Drop the requests for seats that have gone, and return those whose phone is here."""
        guests = self._roster.everyone
        self.requests = {token: request for token, request in self.requests.items() if request.guest in guests}
        return [request for token, request in self.requests.items() if self.is_here(token)]

    # What phones do

    def join(self, token_hash: str, secret: str, typed_name: str) -> None:
        """Take a new seat. Joining twice changes nothing, so a phone may repeat it when the answer is lost."""
        check_secret(secret, self.secret)
        if self.guest_of(token_hash):
            return
        if token_hash in self.shut_out:
            raise Refusal("The table took this phone out. To come back, have your name added there, and tap it here.")
        if len(self._roster.queue) >= MAX_PLAYERS:
            raise Refusal(f"Wink takes {MAX_PLAYERS} players, and as many are waiting already.")
        returning = next((guest for guest in reversed(self._roster.former) if guest.token_hash == token_hash), None)
        self._give_seat(self._roster.add(self.free_name(typed_name), returning=returning), token_hash)

    def free_name(self, typed: str, own: Guest | None = None) -> str:
        """Return the typed name, tidied. Refuse it if it is empty, or a guest other than `own` has it."""
        if not (name := tidy_name(typed)):
            raise Refusal("Type your name first.")
        if any(same_name(name, guest.name) for guest in self._roster.everyone if guest is not own):
            raise Refusal("That name is at the table already. If it is you, tap it below; if not, add a letter.")
        return name

    def ask_for_seat(self, token_hash: str, secret: str, guest_id: int) -> None:
        """Take a seat that has no phone and no cards. For any other, and for a phone that was shut out, ask."""
        check_secret(secret, self.secret)
        guest, earlier = self._roster.guest(guest_id), self.requests.get(token_hash)
        if self.guest_of(token_hash):
            return
        if not (guest.has_phone or guest.in_game or guest.has_played or token_hash in self.shut_out):
            self._give_seat(guest, token_hash, takes_over=True)
            return
        if earlier and earlier.guest is guest:
            return
        self.requests = {token: each for token, each in self.requests.items() if self.is_here(token)}
        if len(self.requests) >= MAX_PLAYERS:
            raise Refusal("Many phones are asking just now. Try again in a moment.")
        taken = {request.code for request in self.requests.values()}
        self.requests[token_hash] = SeatRequest(guest, secrets.choice([n for n in _REQUEST_CODES if n not in taken]))
        self.heard_s[token_hash] = self._now_s()

    # What the table does

    def answer(self, code: int, *, allow: bool) -> Guest | None:
        """Hand the seat to the phone that shows this code, or turn it away. Returns whose phone has changed."""
        for token_hash, request in list(self.requests.items()):
            if request.code == code:
                del self.requests[token_hash]
                self.next_question_s = self._now_s() + _BETWEEN_QUESTIONS_S
                if allow and request.guest in self._roster.everyone:
                    self._give_seat(request.guest, token_hash, takes_over=True)
                    return request.guest
        return None

    def shut_out_phone(self, guest: Guest) -> None:
        """Take a guest's phone away. It gets no seat again unless the table allows it."""
        if guest.token_hash:
            self.shut_out.add(guest.token_hash)
        self.release_seat(guest)

    def release_seat(self, guest: Guest) -> None:
        """Play this seat from the laptop. The looks, and a yes to the camera, hold for one phone and go with it."""
        if guest.films and guest.introduced_to:
            guest.lose_aim()
        guest.camera = "off" if guest.camera == "off" else "unasked"
        guest.token_hash, guest.is_resting = None, False

    def _give_seat(self, guest: Guest, token_hash: str, *, takes_over: bool = False) -> None:
        self.release_seat(guest)
        guest.token_hash, guest.took_over_seat, guest.is_confirmed = token_hash, takes_over, True
        self.told_goodbye.discard(token_hash)
        self.requests.pop(token_hash, None)
        self.shut_out.discard(token_hash)
        self.heard_s[token_hash] = self._now_s()


def check_secret(given: str, secret: str) -> None:
    if not hmac.compare_digest(given.encode(), secret.encode()):
        raise WrongSecret
