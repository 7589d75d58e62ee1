"""What the server answers: the page's files, and the calls under /api that docs/phones.md lists.

A call's bearer token says whose it is. Nothing that a phone sends can name another seat as its sender or its viewer.
"""

import asyncio
import gzip
import hashlib
import logging
import re
import secrets
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from aiohttp import web

from winkcam import artwork
from winkcam.game import MIN_PLAYERS, IllegalMove
from winkcam.phone import guards
from winkcam.phone.guards import RateLimit, RequestRefused
from winkcam.phone.lobby import Guest, Lobby, LobbyError, WrongSecret
from winkcam.play.commands import Command
from winkcam.play.controller import Controller

POLL_S = 10.0
"""How long a phone's question "what is new?" is held open. Browsers and routers drop quiet connections later."""
_POLLS_PER_PHONE = 4
"""A page holds one, but after an outage those it gave up on still look open from here."""
_UNMATCHED_ERROR_S = 1.0
"""A phone that has not matched its clock yet cannot say when it was tapped, only that it was a moment ago."""
_REMEMBERED_COMMANDS = 256
_BEARER = re.compile(r"Bearer ([A-Za-z0-9_-]{22,64})")
_PAGE = Path(__file__).parent / "page"
_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".ttf": "font/ttf"}
_NO_SEAT = "This phone has no seat at the table."

UploadHandler = Callable[[Guest, Mapping[str, str], bytes], object]
"""Takes a seat's upload and its query. It returns the answer, as JSON's types, or raises `RequestRefused`."""
_Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
_Body = TypeVar("_Body", bound=msgspec.Struct)

_log = logging.getLogger(__name__)


class _SeatsBody(msgspec.Struct):
    secret: str


class _JoinBody(_SeatsBody):
    name: str


class _AskBody(_SeatsBody):
    seat: int


class _CommandBody(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(min_length=1, max_length=64)]
    """The phone repeats a command until it is answered. By this it is carried out once."""
    game: str
    step: int
    command: Command
    pressed_s: Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)] | None = None
    """On the clock of /api/clock, and right to within `error_s`."""
    error_s: Annotated[float, msgspec.Meta(ge=0, le=1e9)] = _UNMATCHED_ERROR_S


class _GameInPlay(NamedTuple):
    id: str
    controller: Controller
    colours: Mapping[int, str]
    """By guest id. Set-up may change a guest's colour while the last game is still on show."""


class Routes:
    """Its handlers, and `wake`, run on the server's event loop. Any thread may set its public attributes."""

    def __init__(self, lobby: Lobby, now_s: Callable[[], float]) -> None:
        self.on_upload: UploadHandler | None = None
        self.topics: dict[tuple[int | None, str], object] = {}
        """More for the page to show, by guest id (None for all) and topic."""
        self.download: Path | None = None
        """The one file that seated guests may save."""
        self._lobby, self._now_s = lobby, now_s
        self._game: _GameInPlay | None = None
        self.run = secrets.token_hex(4)
        self._polls: dict[str, list[asyncio.Event]] = {}
        self._commands: dict[tuple[int, str], asyncio.Task[str | None]] = {}
        self._uploading: set[int] = set()
        self._by_address, self._by_seat = RateLimit(guards.STRANGER_REQUESTS), RateLimit(guards.SEAT_REQUESTS)
        self._commands_by_seat = RateLimit(guards.SEAT_COMMANDS)
        self._downloads_by_seat = RateLimit(guards.SEAT_DOWNLOADS)
        self._bytes_by_seat = RateLimit(guards.SEAT_UPLOAD_BYTES)

    def application(self) -> web.Application:
        app = web.Application(middlewares=[self._guarded])
        app.add_routes(
            [
                web.post("/api/seats", self._seats),
                web.post("/api/join", self._join),
                web.post("/api/ask", self._ask),
                web.post("/api/leave", self._leave),
                web.get("/api/state", self._state),
                web.get("/api/clock", self._clock),
                web.post("/api/command", self._command),
                web.post("/api/upload", self._upload),
                web.get("/api/download", self._download),
                *(web.get(path, _page_file) for path in _page_files()),
            ]
        )
        return app

    def show_game(self, controller: Controller | None) -> None:
        colours = {guest.id: guest.colour for guest in self._lobby.guests}
        playing = {number: colour for number, colour in colours.items() if controller and colour in controller.names}
        self._game = _GameInPlay(secrets.token_hex(4), controller, playing) if controller else None

    def wake(self) -> None:
        """Something may have changed. Each waiting phone is answered only if what it may see has."""
        for polls in self._polls.values():
            for poll in polls:
                poll.set()

    @web.middleware
    async def _guarded(self, request: web.Request, handler: _Handler) -> web.StreamResponse:
        try:
            self._lobby.hear_from(token := _token(request, required=False))
            if guest := self._lobby.seat_of(token):  # A seat has its own allowance, which no stranger can use up.
                self._by_seat.spend(guest.id)
            else:
                self._by_address.spend(request.remote)
            guards.check_source(request)
            response = await handler(request)
        except LobbyError as error:
            response = _refusal(403 if isinstance(error, WrongSecret) else 409, str(error))
        except RequestRefused as error:
            response = _refusal(error.status, str(error))
        except web.HTTPException as error:
            response = _refusal(error.status, error.reason)
        except Exception:
            _log.exception("A phone's request failed")
            response = _refusal(500, "Something went wrong on the laptop.")
        if request.can_read_body:  # What is left of it will not be read.
            response.force_close()
        response.headers.update(guards.HEADERS)
        return response

    async def _seats(self, request: web.Request) -> web.Response:
        self._lobby.check_secret((await _read(request, _SeatsBody)).secret)
        lobby = self._lobby
        seats = [_public(guest) | {"is_here": lobby.is_here(guest)} for guest in lobby.guests]
        return _json({"seats": seats, "in_play": bool(lobby.in_play)})

    async def _join(self, request: web.Request) -> web.Response:
        body = await _read(request, _JoinBody)
        self._lobby.join(_token(request), body.secret, body.name)
        return _json({})

    async def _ask(self, request: web.Request) -> web.Response:
        body = await _read(request, _AskBody)
        self._lobby.ask_for_seat(_token(request), body.secret, body.seat)
        return _json({})

    async def _leave(self, request: web.Request) -> web.Response:
        await guards.read_body(request, guards.MAX_MESSAGE_BYTES)
        self._lobby.leave(_token(request))
        return _json({})

    async def _clock(self, request: web.Request) -> web.Response:
        """`run` changes when winkcam is started again, and with it the clock's zero."""
        token = _token(request)
        if not (self._lobby.seat_of(token) or self._lobby.asked_by(token)):
            raise RequestRefused(401, _NO_SEAT)
        return _json({"now_s": self._now_s(), "run": self.run})

    async def _state(self, request: web.Request) -> web.Response:
        """Answers once the state differs from the one tagged `after`.

        The tag is a hash of the bytes themselves, not a count of changes, so even the timing tells nothing more.
        """
        token, changed = _token(request), asyncio.Event()
        polls = self._polls.setdefault(token, [])
        polls.append(changed)
        if len(polls) > _POLLS_PER_PHONE:
            polls.pop(0).set()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_S):
                    while changed in polls:
                        changed.clear()
                        state = msgspec.json.encode(self._state_for(token))
                        tag = hashlib.sha256(state).hexdigest()[:16]
                        if tag != request.query.get("after"):
                            return _json({"tag": tag, "state": msgspec.Raw(state)})
                        await changed.wait()
            return web.Response(status=204)
        finally:
            with suppress(ValueError):
                polls.remove(changed)
            if not polls and self._polls.get(token) is polls:
                del self._polls[token]

    def _state_for(self, token: str) -> dict[str, object]:
        guest, asked = self._lobby.seat_of(token), self._lobby.asked_by(token)
        if guest is None:
            if asked is None:
                raise RequestRefused(401, _NO_SEAT)
            return {"stage": "asking", "me": _public(asked)}
        topics = {topic: value for (whose, topic), value in self.topics.items() if whose in (None, guest.id)}
        state: dict[str, object] = {"me": _public(guest), "topics": topics}
        if (game := self._game) and guest.id in game.colours:
            view = game.controller.player_view(game.colours[guest.id])
            return state | {"stage": "game", "game": game.id, "view": view}
        guests = [_public(each) for each in self._lobby.guests]
        missing = max(MIN_PLAYERS - len(guests), 0)
        return state | {"stage": "lobby", "guests": guests, "missing": missing, "in_play": game is not None}

    async def _command(self, request: web.Request) -> web.Response:
        self._commands_by_seat.spend(self._guest(request).id)
        body = await _read(request, _CommandBody)
        guest = self._guest(request)  # Again: the seat may have been handed on while the body was on its way.
        key = (guest.id, body.id)
        if key not in self._commands:
            self._commands[key] = asyncio.create_task(self._carry_out(guest, body))
            if len(self._commands) > _REMEMBERED_COMMANDS:
                del self._commands[next(iter(self._commands))]
        if refusal := await asyncio.shield(self._commands[key]):
            raise RequestRefused(409, refusal)
        return _json({})

    async def _carry_out(self, guest: Guest, body: _CommandBody) -> str | None:
        """Why not, if the command is refused."""
        game = self._game
        if game is None or game.id != body.game or guest.id not in game.colours:
            return "That did not count. Try again."
        controller, pressed_s = game.controller, body.pressed_s
        if pressed_s is not None:
            pressed_s = controller.now_s() - max(self._now_s() - pressed_s, 0)
        try:
            sender = game.colours[guest.id]
            sent = controller.send(body.command, sender, pressed_s=pressed_s, error_s=body.error_s, step=body.step)
            await asyncio.wrap_future(sent)
        except IllegalMove as error:
            return controller.worded(error)
        return None

    async def _upload(self, request: web.Request) -> web.Response:
        """One at a time for each seat, which bounds the memory, and keeps them in order."""
        guest, on_upload = self._guest(request), self.on_upload
        if on_upload is None:
            raise RequestRefused(409, "This table takes no pictures from phones.")
        self._bytes_by_seat.spend(guest.id, guards.declared_length(request, guards.MAX_UPLOAD_BYTES))
        body = await guards.read_body(request, guards.MAX_UPLOAD_BYTES)
        if (guest := self._guest(request)).id in self._uploading:
            raise RequestRefused(429, "The last upload is still being read.")
        self._uploading.add(guest.id)
        work = asyncio.ensure_future(asyncio.to_thread(on_upload, guest, dict(request.query), body))
        work.add_done_callback(lambda _: self._uploading.discard(guest.id))
        return _json(await asyncio.shield(work))

    async def _download(self, request: web.Request) -> web.StreamResponse:
        self._downloads_by_seat.spend(self._guest(request).id)
        if self.download is None:
            raise RequestRefused(404, "There is nothing to save.")
        return web.FileResponse(self.download)

    def _guest(self, request: web.Request) -> Guest:
        if guest := self._lobby.seat_of(_token(request)):
            return guest
        raise RequestRefused(401, _NO_SEAT)


def _token(request: web.Request, *, required: bool = True) -> str:
    found = _BEARER.fullmatch(request.headers.get("Authorization", ""))
    if required and not found:
        raise RequestRefused(401, _NO_SEAT)
    return found[1] if found else ""


async def _read(request: web.Request, kind: type[_Body]) -> _Body:
    body = await guards.read_body(request, guards.MAX_MESSAGE_BYTES)
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError):
        raise RequestRefused(400, "The laptop cannot read that. Reload the page.") from None


def _public(guest: Guest) -> dict[str, object]:
    return {"id": guest.id, "colour": guest.colour, "name": guest.name}


def _json(value: object, status: int = 200) -> web.Response:
    return web.Response(status=status, body=msgspec.json.encode(value), content_type="application/json")


def _refusal(status: int, message: str) -> web.Response:
    return _json({"error": message}, status)


class _PageFile(NamedTuple):
    content_type: str
    plain: bytes
    zipped: bytes


@cache
def _page_files() -> dict[str, _PageFile]:
    """All that can be fetched without a token, by path. No request's path is ever looked up on the disk."""
    files = [file for folder in (_PAGE, artwork.FONTS) for file in folder.iterdir() if file.suffix in _CONTENT_TYPES]
    found = {f"/{file.name}": (_CONTENT_TYPES[file.suffix], file.read_bytes()) for file in files}
    found["/"] = found.pop("/index.html")
    found["/artwork.js"] = (_CONTENT_TYPES[".js"], b"export default %b;" % msgspec.json.encode(artwork.for_the_page()))
    return {path: _PageFile(kind, data, gzip.compress(data)) for path, (kind, data) in found.items()}


async def _page_file(request: web.Request) -> web.Response:
    file = _page_files()[request.path]
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return web.Response(body=file.zipped, content_type=file.content_type, headers={"Content-Encoding": "gzip"})
    return web.Response(body=file.plain, content_type=file.content_type)
