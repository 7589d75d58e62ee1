"""The HTTPS server that phones talk to. It runs on a thread of its own, for as long as the evening lasts."""

import asyncio
import logging
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import web

from winkcam.errors import InputError
from winkcam.evening.evening import Evening
from winkcam.phone import guards, network
from winkcam.phone.network import Address
from winkcam.phone.routes import Routes

_EVERYWHERE = "0.0.0.0"
_LOOK_FOR_NETWORKS_S = 2.0
_AFTER_FAILED_ACCEPT_S = 0.1
_PEEK_EVERY_S = 0.005
_TLS_HANDSHAKE = b"\x16"

_log = logging.getLogger(__name__)
_protocol_log = logging.getLogger(f"{__name__}.protocol")
_protocol_log.disabled = True  # It tells only of malformed requests, with which anyone could flood the fault log.


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Where to serve. By default on the likeliest address, and on the usual port or else any that is free."""

    address: str | None = None
    port: int | None = None


class PhoneServer:
    """Thread-safe. Making one opens the port, and raises `InputError` if the given endpoint cannot be had.

    It serves where the evening was served before a restart, so that its phones find their seats again by themselves.
    `announce` is told the address to join at, whenever that changes.
    """

    def __init__(
        self, evening: Evening, endpoint: Endpoint, announce: Callable[[str], object] = lambda url: None
    ) -> None:
        self.addresses: list[Address] = []
        """Those that the QR code could hold. They follow the computer from one network to the next."""
        self.was_reached = False
        """Whether any device has got as far as the certificate."""
        self._evening, self._endpoint, self._announce = evening, endpoint, announce
        self._routes = Routes(evening, self._changed)
        self._wanted_ip, earlier_port = evening.state.address or (
            "",
            network.USUAL_PORT if endpoint.port is None else 0,
        )
        self._port = endpoint.port or earlier_port
        self._shown: tuple[str, int] | None = None
        self._announced: str | None = None
        self._listeners: dict[str, socket.socket] = {}
        self._contexts: dict[str, ssl.SSLContext] = {}
        self._connections = guards.ConnectionLimit()
        self._tasks: set[asyncio.Future[object]] = set()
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
        evening.on_change, evening.state.camera_fault = self._changed, self._routes.uploads.fault_of
        self._thread.start()
        try:
            asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        except BaseException:
            self.close()
            raise

    @property
    def address(self) -> str | None:
        return self._shown[0] if self._shown else None

    @property
    def url(self) -> str | None:
        """What the QR code holds; None while the computer is on no network. A browser never sends the part after #."""
        shown, secret = self._shown, self._evening.for_phones.secret
        return f"https://{network.authority(*shown)}/#{secret}" if shown else None

    def use_address(self, ip: str) -> None:
        """Put another of `addresses` in the QR code. Guests who came by an earlier one stay."""
        self._wanted_ip = ip
        self._soon(self._show_best_address)

    def close(self) -> None:
        if self._loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _soon(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The server has closed.
            self._loop.call_soon_threadsafe(action)

    def _changed(self) -> None:
        self._soon(self._publish)

    def _publish(self) -> None:
        self._routes.wake()
        if (url := self.url) and url != self._announced:
            self._announced = url
            self._announce(url)

    async def _start(self) -> None:
        await self._runner.setup()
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
        """An address that cannot be served on is passed over. A port that the user chose is refused instead."""
        addresses, before = list(self.addresses), self._shown
        while ip := network.address_for_guests(addresses, self._wanted_ip):
            try:
                everywhere = None if network.is_ipv6(ip) else self._listeners.get(_EVERYWHERE)
                listener = everywhere or self._listeners.get(ip) or self._listen(ip)
            except InputError:
                addresses = [address for address in addresses if address.ip != ip]
                if self._endpoint.port and not network.address_for_guests(addresses):
                    raise
            else:
                self._port = listener.getsockname()[1]
                self._evening.state.address = (ip, self._port)
                break
        self._shown = (ip, self._port) if ip else None
        if self._shown != before:
            self._publish()

    def _listen(self, ip: str) -> socket.socket:
        listener = self._listeners[ip] = network.open_listener(ip, self._port, any_port_will_do=not self._endpoint.port)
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
            is_local = network.may_call(peer, connection.getsockname()[0])
            self.was_reached |= is_local
            if is_local and self._connections.admit(connection, peer):
                self._keep(self._loop.create_task(self._shake_hands(connection)))
            else:
                connection.close()
            await asyncio.sleep(0)  # `sock_accept` never yields while callers are queued.

    async def _shake_hands(self, connection: socket.socket) -> None:
        assert self._runner.server is not None
        try:
            connection.setblocking(False)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if await _first_byte(connection) != _TLS_HANDSHAKE:
                await self._send_to_https(connection)
                return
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
        except asyncio.CancelledError:
            connection.close()
            raise

    async def _send_to_https(self, connection: socket.socket) -> None:
        """A browser takes an address that was typed for http://."""
        location = f"https://{network.authority(*connection.getsockname()[:2])}/"
        with connection:
            connection.recv(guards.MAX_MESSAGE_BYTES * 8)  # Closing with the request unread would reset the connection.
            answer = f"HTTP/1.1 307 Temporary Redirect\r\nLocation: {location}\r\nContent-Length: 0\r\n"
            await self._loop.sock_sendall(connection, f"{answer}Connection: close\r\n\r\n".encode())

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


async def _first_byte(connection: socket.socket) -> bytes:
    """It stays unread. Windows' event loop cannot wait for a socket without reading from it, so this polls."""
    async with asyncio.timeout(guards.HANDSHAKE_TIMEOUT_S):
        wait_s = _PEEK_EVERY_S
        while True:
            with suppress(BlockingIOError):
                return connection.recv(1, socket.MSG_PEEK)
            await asyncio.sleep(wait_s)
            wait_s = min(2 * wait_s, _AFTER_FAILED_ACCEPT_S)
