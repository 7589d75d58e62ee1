"""What the server answers: the page's files, and the calls under /api.

A call's bearer token says whose it is. Nothing that a phone sends can name another seat as its sender or its viewer.
"""

import asyncio
import gzip
import hashlib
import hmac
import logging
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, cast

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from winkcam import artwork
from winkcam.capture.rig import LiveRig
from winkcam.evening import commands as do
from winkcam.evening.door import WrongSecret, check_secret
from winkcam.evening.evening import Evening
from winkcam.evening.roster import Refusal
from winkcam.evening.views import PhoneView
from winkcam.game import IllegalMove
from winkcam.phone import guards
from winkcam.phone.guards import RateLimit, RequestRefused
from winkcam.phone.uploads import Uploads
from winkcam.play.commands import Command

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
_GOODBYE = "The evening is over. Thanks for playing!"

_log = logging.getLogger(__name__)


class _SeatsBody(msgspec.Struct):
    secret: str


class _CodeBody(msgspec.Struct):
    code: str


class _CommandBody(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(min_length=1, max_length=64)]
    """The phone repeats a command until it is answered. By this it is carried out once."""
    game: str
    step: int
    command: Command
    pressed_s: Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)] | None = None
    """On the clock of /api/clock, and right to within `error_s`."""
    error_s: Annotated[float, msgspec.Meta(ge=0, le=1e9)] = _UNMATCHED_ERROR_S


class Routes:
    """Its handlers, and `wake`, run on the server's event loop. `on_change` asks for a `wake` from any thread."""

    def __init__(self, evening: Evening, on_change: Callable[[], object]) -> None:
        self.run = secrets.token_hex(4)
        """Names this start of winkcam, and so its clock."""
        rig = evening.pipeline.rig
        self.uploads = Uploads(cast(LiveRig, rig), self.run, on_change)
        self._evening, self._now_s = evening, rig.now_s
        self._polls: dict[str, list[asyncio.Event]] = {}
        self._commands: dict[tuple[int, str], asyncio.Task[str | None]] = {}
        self._by_address, self._by_seat = RateLimit(guards.STRANGER_REQUESTS), RateLimit(guards.SEAT_REQUESTS)
        self._commands_by_phone = RateLimit(guards.SEAT_COMMANDS)
        self._downloads_by_seat = RateLimit(guards.SEAT_DOWNLOADS)
        self._bytes_by_seat = RateLimit(guards.SEAT_UPLOAD_BYTES)
        self._typed_codes = RateLimit(guards.TYPED_CODES)

    def application(self) -> web.Application:
        app = web.Application(middlewares=[self._guarded])
        app.add_routes(
            [
                web.post("/api/code", self._code),
                web.post("/api/seats", self._seats),
                web.post("/api/join", partial(self._tell_evening, do.Join)),
                web.post("/api/ask", partial(self._tell_evening, do.AskForSeat)),
                web.post("/api/leave", partial(self._tell_evening, do.Leave)),
                web.post("/api/camera", partial(self._tell_evening, do.AnswerCamera)),
                web.post("/api/evening", partial(self._tell_evening, do.PhoneCommand)),
                web.get("/api/state", self._state),
                web.get("/api/clock", self._clock),
                web.post("/api/command", self._command),
                web.post("/api/upload", self._upload),
                web.get("/api/download", self._download),
                *(web.get(path, _page_file) for path in _page_files()),
            ]
        )
        return app

    def wake(self) -> None:
        """Something may have changed. Each waiting phone is answered only if what it may see has."""
        for polls in self._polls.values():
            for poll in polls:
                poll.set()

    @web.middleware
    async def _guarded(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._evening.hear_from(token_hash := _token_hash(request, required=False))
            view = self._evening.for_phones.views.get(token_hash)
            if view and view.stage != "asking":  # A seat has its own allowance, which no stranger can use up.
                self._by_seat.spend(view.me.id)
            else:
                self._by_address.spend(request.remote)
            guards.check_source(request)
            response = await handler(request)
        except Refusal as error:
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

    async def _code(self, request: web.Request) -> web.Response:
        """Gives the QR code's secret for the number that is shown under it."""
        typed, shown = (await _read(request, _CodeBody)).code, self._evening.for_phones
        self._typed_codes.spend(None)
        if not hmac.compare_digest(re.sub(r"\D", "", typed).encode(), shown.code.encode()):
            raise RequestRefused(403, "That is not the number on the table’s screen.")
        return _json({"secret": shown.secret})

    async def _seats(self, request: web.Request) -> web.Response:
        check_secret((await _read(request, _SeatsBody)).secret, self._evening.for_phones.secret)
        shown = self._evening.for_phones
        seats = [msgspec.structs.asdict(guest) | {"is_here": is_here} for guest, is_here in shown.seats]
        return _json({"seats": seats, "in_play": shown.game is not None})

    async def _tell_evening(self, kind: Any, request: web.Request) -> web.Response:
        token_hash = _token_hash(request)
        self._commands_by_phone.spend(token_hash)
        await asyncio.wrap_future(self._evening.send(await _read(request, kind), token_hash))
        return _json({})

    async def _clock(self, request: web.Request) -> web.Response:
        """`run` changes when winkcam is started again, and with it the clock's zero."""
        if _token_hash(request) not in self._evening.for_phones.views:
            raise RequestRefused(401, _NO_SEAT)
        return _json({"now_s": self._now_s(), "run": self.run})

    async def _state(self, request: web.Request) -> web.Response:
        """Answers once the state differs from the one tagged `after`.

        The tag is a hash of the bytes themselves, not a count of changes, so even the timing tells nothing more.
        """
        token, changed = _token_hash(request), asyncio.Event()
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

    def _state_for(self, token_hash: str) -> dict[str, object]:
        shown = self._evening.for_phones
        if (view := shown.views.get(token_hash)) is None:
            raise RequestRefused(410, _GOODBYE) if token_hash in shown.told_goodbye else RequestRefused(401, _NO_SEAT)
        state: dict[str, Any] = msgspec.to_builtins(view)
        if view.camera:
            state["camera"]["codecs"] = self.uploads.codecs(view.me.id)
        if view.game and shown.game and view.me.colour:
            state["view"] = shown.game.controller.player_view(view.me.colour)
        return state

    async def _command(self, request: web.Request) -> web.Response:
        self._seat(request)
        self._commands_by_phone.spend(_token_hash(request))
        body = await _read(request, _CommandBody)
        seat = self._seat(request)  # Again: the seat may have been handed on while the body was on its way.
        key = (seat.me.id, body.id)
        if key not in self._commands:
            self._commands[key] = asyncio.create_task(self._carry_out(seat, body))
            if len(self._commands) > _REMEMBERED_COMMANDS:
                del self._commands[next(iter(self._commands))]
        if refusal := await asyncio.shield(self._commands[key]):
            raise RequestRefused(409, refusal)
        return _json({})

    async def _carry_out(self, seat: PhoneView, body: _CommandBody) -> str | None:
        """Send a move to the game. Returns why not, if it is refused."""
        game = self._evening.for_phones.game
        if game is None or not game.id == body.game == seat.game:
            return "That did not count. Try again."
        controller, pressed_s = game.controller, body.pressed_s
        if pressed_s is not None:
            pressed_s = controller.now_s() - max(self._now_s() - pressed_s, 0)
        try:
            sender = seat.me.colour
            sent = controller.send(body.command, sender, pressed_s=pressed_s, error_s=body.error_s, step=body.step)
            await asyncio.wrap_future(sent)
        except IllegalMove as error:
            return controller.worded(error)
        return None

    async def _upload(self, request: web.Request) -> web.Response:
        self._bytes_by_seat.spend(self._seat(request).me.id, guards.declared_length(request, guards.MAX_UPLOAD_BYTES))
        body = await guards.read_body(request, guards.MAX_UPLOAD_BYTES)
        guest_id = self._seat(request).me.id
        source = self._evening.for_phones.sources.get(guest_id)
        return _json(self.uploads.receive(guest_id, _token_hash(request), source, request.query, body))

    async def _download(self, request: web.Request) -> web.Response:
        shown, seat = self._evening.for_phones, self._seat(request)
        self._downloads_by_seat.spend(seat.me.id)
        if shown.highlights is None or not seat.has_highlights:
            raise RequestRefused(404, "There is nothing to save.")
        return web.Response(body=shown.highlights, content_type="video/mp4")

    def _seat(self, request: web.Request) -> PhoneView:
        view = self._evening.for_phones.views.get(_token_hash(request))
        if view is None or view.stage == "asking":
            raise RequestRefused(401, _NO_SEAT)
        return view


def _token_hash(request: web.Request, *, required: bool = True) -> str:
    found = _BEARER.fullmatch(request.headers.get("Authorization", ""))
    if required and not found:
        raise RequestRefused(401, _NO_SEAT)
    return hashlib.sha256(found[1].encode()).hexdigest() if found else ""


async def _read(request: web.Request, kind: Any) -> Any:
    body = await guards.read_body(request, guards.MAX_MESSAGE_BYTES)
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError):
        raise RequestRefused(400, "The laptop cannot read that. Reload the page.") from None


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
