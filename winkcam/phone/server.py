"""The HTTPS server that phones talk to. It runs on a thread of its own, from the lobby until winkcam closes."""

import asyncio
import logging
import socket
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from aiohttp import web

from winkcam.errors import InputError
from winkcam.phone import guards, network
from winkcam.phone.lobby import Lobby, SavedLobby
from winkcam.phone.network import Address
from winkcam.phone.routes import Routes, UploadHandler
from winkcam.play.controller import Controller

_EVERYWHERE = "0.0.0.0"
_LOOK_FOR_NETWORKS_S = 2.0
_REPORT_PRESENCE_S = 0.5
_AFTER_FAILED_ACCEPT_S = 0.1

_log = logging.getLogger(__name__)
_protocol_log = logging.getLogger(f"{__name__}.protocol")
_protocol_log.disabled = True  # It tells only of malformed requests, with which anyone could flood the fault log.


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Where to serve. By default on the likeliest address, and on the usual port or else any that is free."""

    address: str | None = None
    port: int | None = None


class _Served(NamedTuple):
    controller: Controller
    folder: Path


class PhoneServer:
    """Thread-safe. Making one opens the port, and raises `InputError` if the given endpoint cannot be had.

    Phones set their clocks by `now_s`. With `saved`, those of an interrupted game find their seats again by themselves.
    `announce` is told the address to join at, whenever that changes.
    """

    def __init__(
        self,
        now_s: Callable[[], float],
        endpoint: Endpoint,
        saved: SavedLobby | None = None,
        announce: Callable[[str], object] = lambda url: None,
    ) -> None:
        self.lobby = Lobby(saved)
        self.addresses: list[Address] = []
        """Those that the QR code could hold. They follow the computer from one network to the next."""
        self.was_reached = False
        """Whether any device has got as far as the certificate."""
        self._endpoint, self._announce, self._routes = endpoint, announce, Routes(self.lobby, now_s)
        self._wanted_ip = saved.address if saved else None
        self._port = endpoint.port if endpoint.port is not None else saved.port if saved else network.USUAL_PORT
        self._shown: tuple[str, int] | None = None
        self._announced: str | None = None
        self._listeners: dict[str, socket.socket] = {}
        self._contexts: dict[str, ssl.SSLContext] = {}
        self._connections = guards.ConnectionLimit()
        self._tasks: set[asyncio.Future[object]] = set()
        self._game: _Served | None = None
        self._unsubscribe: Callable[[], object] = lambda: None
        self._saver = ThreadPoolExecutor(1, thread_name_prefix="winkcam-phones-saver")
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="winkcam-phones", daemon=True)
        self._runner = web.AppRunner(
            self._routes.application(),
            access_log=None,
            auto_decompress=False,
            handler_cancellation=True,
            keepalive_timeout=guards.IDLE_TIMEOUT_S,
            lingering_time=1.0,  # Long enough for a refusal to reach a phone that is still sending.
            logger=_protocol_log,
            shutdown_timeout=0.05,
        )
        self.lobby.on_change = self._lobby_changed
        self._thread.start()
        try:
            asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def address(self) -> str | None:
        return self._shown[0] if self._shown else None

    @property
    def run(self) -> str:
        """Names this start of winkcam, and so its clock. A page learns it with the time."""
        return self._routes.run

    @property
    def url(self) -> str | None:
        """What the QR code holds; None while the computer is on no network. A browser never sends the part after #."""
        return f"https://{network.authority(*shown)}/#{self.lobby.secret}" if (shown := self._shown) else None

    def use_address(self, ip: str) -> None:
        """Put another of `addresses` in the QR code. Guests who came by an earlier one stay."""
        self._wanted_ip = ip
        self._soon(self._show_best_address)

    def play(self, controller: Controller, folder: Path) -> None:
        """Give each guest the player of their colour in this game, whose session folder keeps the seats."""
        self._unsubscribe()
        self.lobby.seat_players(controller.names)
        self._game = _Served(controller, folder)
        self._unsubscribe = controller.subscribe(lambda: self._soon(self._routes.wake))
        self._routes.show_game(controller)
        self._lobby_changed()

    def stop_playing(self) -> None:
        """The phones go back to the lobby."""
        self._unsubscribe()
        self._game = None
        self.lobby.seat_players({})
        self._routes.show_game(None)
        self._soon(self._routes.wake)

    def tell(self, guest_id: int | None, topic: str, value: object) -> None:
        """Set `state.topics[topic]` on that guest's page, or on all. A value of None takes it away."""
        self._soon(lambda: self._set_topic((guest_id, topic), value))

    def accept_uploads(self, handler: UploadHandler | None) -> None:
        """The handler is called on a worker thread, for one upload of a seat at a time."""
        self._routes.on_upload = handler

    def offer_download(self, video: Path | None) -> None:
        """Let seated guests save this video, or none."""
        self._routes.download = video
        self.tell(None, "download", video and video.name)

    def close(self) -> None:
        if self._loop.is_closed():
            return
        self.stop_playing()
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._saver.shutdown()

    def _soon(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The server has closed.
            self._loop.call_soon_threadsafe(action)

    def _set_topic(self, key: tuple[int | None, str], value: object) -> None:
        self._routes.topics[key] = value
        if value is None:
            del self._routes.topics[key]
        self._routes.wake()

    def _lobby_changed(self) -> None:
        self._soon(self._publish)

    def _publish(self) -> None:
        self._routes.wake()
        if game := self._game:
            self._report_presence()
            self._saver.submit(self.lobby.saved(self.address or "", self._port).write, game.folder)
        if (url := self.url) and url != self._announced:
            self._announced = url
            self._announce(url)

    def _report_presence(self) -> None:
        """The game must not wait for a vote or a choice from a phone that is asleep."""
        if game := self._game:
            game.controller.set_remote({guest.colour for guest in self.lobby.guests if self.lobby.is_here(guest)})

    async def _follow_presence(self) -> None:
        while True:
            await asyncio.sleep(_REPORT_PRESENCE_S)
            self._report_presence()

    async def _start(self) -> None:
        await self._runner.setup()
        self._keep(self._loop.create_task(self._follow_presence()))
        if address := self._endpoint.address:
            self._listen(address)
        if address in (None, _EVERYWHERE):
            self.addresses = network.find_addresses()
            self._keep(self._loop.create_task(self._follow_networks()))
        else:
            self.addresses = [Address(address, "")]
        self._show_best_address()

    async def _follow_networks(self) -> None:
        """The way out of a network that blocks phones is a hotspot, and that must not need a restart."""
        while True:
            await asyncio.sleep(_LOOK_FOR_NETWORKS_S)
            try:
                self.addresses = await asyncio.to_thread(network.find_addresses)
                self._show_best_address()
            except (InputError, OSError):
                _log.warning("A new network cannot be served", exc_info=True)

    def _show_best_address(self) -> None:
        ips = [address.ip for address in self.addresses]
        ip, before = self._wanted_ip if self._wanted_ip in ips else next(iter(ips), None), self._shown
        if ip:
            listener = self._listeners.get(_EVERYWHERE) or self._listeners.get(ip) or self._listen(ip)
            self._port = listener.getsockname()[1]
        self._shown = (ip, self._port) if ip else None
        if self._shown != before:
            self._publish()

    def _listen(self, ip: str) -> socket.socket:
        listener = self._listeners[ip] = network.open_listener(
            ip, self._port, any_port_will_do=self._endpoint.port is None
        )
        self._keep(self._loop.create_task(self._accept(listener)))
        return listener

    async def _accept(self, listener: socket.socket) -> None:
        """Not by asyncio's own server, which would start a TLS handshake with everyone who calls."""
        while True:
            try:
                connection, (peer, *_) = await self._loop.sock_accept(listener)
            except OSError:
                await asyncio.sleep(_AFTER_FAILED_ACCEPT_S)
                continue
            self.was_reached = True
            if self._connections.admit(connection, peer):
                self._keep(self._loop.create_task(self._shake_hands(connection)))
            else:
                connection.close()
            await asyncio.sleep(0)  # `sock_accept` never yields while callers are queued.

    async def _shake_hands(self, connection: socket.socket) -> None:
        assert self._runner.server is not None
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if (ip := connection.getsockname()[0]) not in self._contexts:
                self._contexts[ip] = network.tls_context(ip)
            await self._loop.connect_accepted_socket(
                self._runner.server,
                connection,
                ssl=self._contexts[ip],
                ssl_handshake_timeout=guards.HANDSHAKE_TIMEOUT_S,
                ssl_shutdown_timeout=1.0,
            )
        except OSError:  # A browser hangs up on the certificate, until its owner has tapped through the warning.
            await asyncio.sleep(0)  # The transport lets go of the socket on the loop's next round.
            connection.close()

    def _keep(self, task: asyncio.Future[object]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for listener in self._listeners.values():
            listener.close()
        # A polite goodbye would wait for phones that are asleep.
        for handler in self._runner.server.connections if self._runner.server else ():
            if handler.transport:
                handler.transport.abort()
        await self._runner.cleanup()
        rest = asyncio.all_tasks() - {asyncio.current_task()}
        for task in rest:
            task.cancel()
        await asyncio.gather(*rest, return_exceptions=True)
        await self._loop.shutdown_default_executor()
