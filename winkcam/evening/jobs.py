"""Runs the evening's slow work on other threads, and takes the results in on its own."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from winkcam.errors import InputError

T = TypeVar("T")


class Jobs:
    """Runs work on other threads. `report` is given the message of an `InputError` that a job raises."""

    def __init__(self, report: Callable[[str], object]) -> None:
        self._report = report
        self._workers = ThreadPoolExecutor(2, thread_name_prefix="winkcam-evening")
        self._in_order = ThreadPoolExecutor(1, thread_name_prefix="winkcam-evening-disk")
        self._running: dict[Future[Any], Callable[[Any], object]] = {}
        self._holding: set[Future[Any]] = set()

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    @property
    def is_holding(self) -> bool:
        return bool(self._holding)

    def submit(self, work: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> Future[T]:
        job = self._workers.submit(work)
        self._running[job] = done
        return job

    def hold_for(self, work: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        """Submit work that relies on the evening as it is. Commands wait until `done` has been called."""
        self._holding.add(job := self._in_order.submit(work))
        self._running[job] = done

    def take_results(self) -> None:
        for job in [job for job in self._running if job.done()]:
            self._holding.discard(job)
            try:
                self._running.pop(job)(job.result())
            except InputError as error:
                self._report(str(error))

    def wait(self) -> None:
        wait(self._running)

    def finish_holding(self) -> None:
        while self._holding:
            wait(self._holding)
            self.take_results()

    def close(self) -> None:
        self._workers.shutdown()
        self._in_order.shutdown()
