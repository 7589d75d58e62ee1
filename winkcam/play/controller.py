"""Runs a game on its own thread: commands from any screen go in, in one order, and a view for each screen comes out."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future, wait
from functools import partial
from typing import NamedTuple, Self

from winkcam.game import IllegalMove, cards_held, errors, wording
from winkcam.play import commands as do
from winkcam.play.commands import Command
from winkcam.play.flow import Flow, MovedOn
from winkcam.play.machine import FlowMachine, Press
from winkcam.play.review import FaceClip
from winkcam.play.session import LiveSession
from winkcam.play.views import PlayerView, TableView, player_view, table_view

_QUICK_POLL_S = 0.04
"""While something is being shown step by step."""
_IDLE_POLL_S = 0.2

_log = logging.getLogger(__name__)


class _Published(NamedTuple):
    flow: Flow
    table: TableView
    players: dict[str, PlayerView]
    clip: FaceClip | None


class Controller:
    """Any thread may call it, and only `settle` and `close` wait. Its owner closes it, and then the session.

    `clock` times the pauses of the show: the glance, the race, the reveal, the clips and every countdown.
    """

    def __init__(
        self, session: LiveSession, clock: Callable[[], float] = time.monotonic, *, is_first_game: bool = False
    ) -> None:
        self.names = session.plan.names
        self._session = session
        self._subscribers: tuple[Callable[[], object], ...] = ()
        self._jobs: queue.SimpleQueue[tuple[Callable[[], object], Future[None]] | None] = queue.SimpleQueue()
        self._post_lock = threading.Lock()
        self._is_closed = False
        self._machine = FlowMachine(session, clock, wake=lambda: self._post(_nothing))
        self._machine.change(is_first_game=is_first_game)
        self._published = self._views(version=0, step=0)
        self._thread = threading.Thread(target=self._run, name="controller", daemon=True)
        self._thread.start()
        self._post(self._machine.show_dealt_card)  # A crash may have come between a claim and its show.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now_s(self) -> float:
        """Return the time on the session's clock."""
        return self._session.now_s()

    def table_view(self) -> TableView:
        return self._published.table

    def player_view(self, colour: str) -> PlayerView:
        return self._published.players[colour]

    def clip(self) -> FaceClip | None:
        """Return the pictures that go with the table's view. Everyone may see them."""
        return self._published.clip

    def worded(self, refusal: IllegalMove) -> str:
        return refusal.worded(wording.name_in_sentences(self.names))

    def subscribe(self, on_change: Callable[[], object]) -> Callable[[], None]:
        """Call `on_change` on the controller's thread at each new view. Returns the function that unsubscribes."""

        def unsubscribe() -> None:
            with self._post_lock:
                self._subscribers = tuple(each for each in self._subscribers if each is not on_change)

        with self._post_lock:
            self._subscribers = (*self._subscribers, on_change)
        return unsubscribe

    def send(
        self,
        command: Command,
        sender: str | None = None,
        *,
        pressed_s: float | None = None,
        error_s: float = 0.0,
        step: int | None = None,
    ) -> Future[None]:
        """Queue a command. The future is done once the views show it, or raises the `IllegalMove` that refuses it.

        `sender` is a colour, or None for the table. `pressed_s`, on the session's clock, dates the move and decides a
        race of buzzers. `error_s` is how far it may be off, either way; an error without a time marks a press that its
        phone could not date. `step` is that of the view on which the choice was made, so that a late tap cannot answer
        a later question.
        """
        return self._post(partial(self._obey, command, sender, Press.of(pressed_s, error_s, self.now_s()), step))

    def set_remote(self, colours: Collection[str], away: Collection[str] = ()) -> None:
        """Say which seats have a phone in touch just now, and which have one that is `away`."""
        self._post(partial(self._machine.change, remote=frozenset(colours), away=frozenset(away)))

    def set_host(self, colour: str | None) -> None:
        """Say whose phone may give the commands in `HostCommand`."""
        self._post(partial(self._machine.change, host=colour))

    def set_cameras_off(self, colours: Collection[str]) -> None:
        """Say who has switched their own camera off. The table is not asked to mend those."""
        self._post(partial(self._machine.change, cameras_off=frozenset(colours)))

    def settle(self) -> None:
        """Wait until the views show all that was sent, all that is due, and any video that is being decoded."""
        self._post(_nothing).result()
        while decoding := self._machine.decoding:
            wait([decoding])
            self._post(_nothing).result()
        self._post(_nothing).result()

    def close(self) -> None:
        """Obey the commands that were sent, refuse later ones, and end the threads."""
        with self._post_lock:
            self._is_closed = True
            self._jobs.put(None)
        self._thread.join()
        self._machine.close()

    def _post(self, job: Callable[[], object]) -> Future[None]:
        future: Future[None] = Future()
        future.set_running_or_notify_cancel()  # A client that goes away does not take its move back.
        with self._post_lock:
            if self._is_closed:
                future.set_exception(errors.GameOver())
            else:
                self._jobs.put((job, future))
        return future

    def _run(self) -> None:
        while True:
            try:
                posted = self._jobs.get(timeout=_QUICK_POLL_S if self._machine.is_busy else _IDLE_POLL_S)
            except queue.Empty:
                self._attempt(self._machine.tick)
                continue
            if posted is None:
                return
            job, future = posted
            error = self._attempt(job)
            if self._jobs.empty() or job is _nothing:  # Otherwise an earlier buzz may be waiting.
                self._attempt(self._machine.tick)
            future.set_exception(error) if error else future.set_result(None)

    def _attempt(self, job: Callable[[], object]) -> Exception | None:
        try:
            try:
                job()
            finally:
                self._publish()
        except Exception as error:
            if not isinstance(error, IllegalMove):
                _log.exception("The controller could not finish a step")
            return error
        return None

    def _obey(self, command: Command, sender: str | None, press: Press, step: int | None) -> None:
        if step not in (None, self._published.table.step) and not isinstance(command, do.Buzz | do.Pause):
            raise MovedOn
        self._machine.obey(command, sender, press)

    def _publish(self) -> None:
        before, machine = self._published, self._machine
        is_new_step = machine.finish_change(before.flow)
        if machine.flow != before.flow or machine.clip is not before.clip:
            self._published = self._views(before.table.version + 1, before.table.step + is_new_step)
            for on_change in self._subscribers:
                try:
                    on_change()
                except Exception:
                    _log.exception("A screen could not be told of a change")
        self._session.save_moves()  # After the screens have been told, since a disk can be slow.

    def _views(self, version: int, step: int) -> _Published:
        flow, game = self._machine.flow, self._session.game
        players = {colour: player_view(flow, colour, cards_held(game, colour), version, step) for colour in self.names}
        return _Published(flow, table_view(flow, version, step), players, self._machine.clip)


def _nothing() -> None:
    """Do nothing, so that the thread only ticks."""
