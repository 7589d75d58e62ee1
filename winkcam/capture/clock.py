"""One clock for all cameras, and a way to put a camera's own timestamps on it."""

import math
import threading
import time

MOST_LAG_S = 2.0
"""A live frame that seems older than this must not be judged: a wink would be dated long before it was given."""
_SLEEP_S = MOST_LAG_S
_DRIFT = 0.001


class Clock:
    """Seconds since it was made. It never goes back, and it counts the time that the computer slept.

    On macOS and Linux the steady clock stands still during sleep, which would join the frames before and after it as
    if nothing lay between them. The wall clock runs on, so it gives the sleep away.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._steady_s, self._wall_s = time.perf_counter(), time.time()
        self._now_s = 0.0

    def now_s(self) -> float:
        with self._lock:
            steady_s, wall_s = time.perf_counter(), time.time()
            by_steady_s, by_wall_s = steady_s - self._steady_s, wall_s - self._wall_s
            self._now_s += by_wall_s if by_wall_s - by_steady_s > _SLEEP_S else by_steady_s
            self._steady_s, self._wall_s = steady_s, wall_s
            return self._now_s


class Timestamps:
    """Maps a camera's timestamps to ours, so that frames which arrive late or in a burst keep their true spacing.

    The frame that arrived soonest after it was taken gives the offset, which may creep up as the two clocks drift.
    """

    def __init__(self) -> None:
        self._offset_s, self._last_s = math.inf, -math.inf

    def taken_s(self, camera_s: float | None, arrived_s: float) -> float:
        if camera_s is None:
            return arrived_s
        ran_on = camera_s > self._last_s
        allowed_s = self._offset_s + _DRIFT * (camera_s - self._last_s) if ran_on else math.inf
        self._offset_s, self._last_s = min(allowed_s, arrived_s - camera_s), camera_s
        return camera_s + self._offset_s
