"""Slow work, done off the UI thread."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PyQt6.QtCore import QObject, Qt, pyqtSignal, pyqtSlot

T = TypeVar("T")
_Callbacks = tuple[Callable[[Any], object] | None, Callable[[Exception], object] | None]


class Jobs(QObject):
    """Runs functions in turn on one thread, and calls back on the UI thread. Its owner must call `shutdown`."""

    _finished = pyqtSignal(object, arguments=["future"])

    def __init__(self) -> None:
        super().__init__()
        self._pool = ThreadPoolExecutor(max_workers=1, thread_name_prefix="winkcam-job")
        self._waiting: dict[Future[Any], _Callbacks] = {}
        self._is_shut_down = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def run(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Queue `work`. Without `failed`, an exception from it is raised again on the UI thread."""
        if self._is_shut_down:  # A page may outlive the owner of its jobs.
            return
        future = self._pool.submit(work)
        self._waiting[future] = (done, failed)
        future.add_done_callback(self._finished.emit)

    def checkpoint(self) -> Callable[..., None]:
        """Return a function for a long job to call now and then, which ends it if `cancel` has been called since."""
        waiting = self._waiting

        def check(*_progress: object) -> None:
            if waiting is not self._waiting:
                raise CancelledError

        return check

    def cancel(self) -> None:
        """Drop the jobs that have not begun, and the result of the one that has."""
        waiting, self._waiting = self._waiting, {}
        for future in waiting:
            future.cancel()

    def shutdown(self) -> None:
        """Cancel, and wait for the thread to end."""
        self._is_shut_down = True
        self.cancel()
        self._pool.shutdown()

    @pyqtSlot(object)
    def _deliver(self, future: Future[Any]) -> None:
        if future not in self._waiting:
            return
        done, failed = self._waiting.pop(future)
        error = future.exception()
        if failed and isinstance(error, Exception):
            failed(error)
        elif error:
            raise error
        elif done:
            done(future.result())
