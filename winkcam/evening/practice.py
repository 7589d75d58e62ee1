"""A guest who cannot wink picks another signal on their phone, and gives it three times so that it is learned."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from winkcam.evening import commands as do
from winkcam.evening.roster import Guest
from winkcam.evening.round import Choice
from winkcam.vision.reading import Reading
from winkcam.vision.seating import GestureProfile
from winkcam.vision.signals.gesture_calibration import movements_in, profile_of
from winkcam.vision.thresholds import Thresholds
from winkcam.vision.warm_up import LEAST_SIGNALS

ORDERS = {
    "nod": "Nod",
    "double_blink": "Blink twice",
    "brows": "Raise your brows",
    "kiss": "Blow a kiss",
    "wink": "Wink",
}
"""How each signal is asked for. Those that the camera reads best are offered first."""
_HOW = {
    "nod": "Dip your chin, and come straight back.",
    "double_blink": "Shut both eyes firmly, twice.",
    "brows": "Raise both brows, and hold them a moment.",
    "kiss": "Push out closed lips, and hold them a moment.",
}
PATIENCE_S = 15.0
"""For each signal: time for a few tries that are too faint."""
_COUNT_EVERY_S = 0.5
_SETTLED_S = 0.3
"""A movement that ends closer than this to the newest picture may still be under way."""
_RESULT_STAYS_S = 3.0


class Count(NamedTuple):
    found: int = 0
    was_faint: bool = False
    """Whether the last movement was too faint to count."""
    profile: GestureProfile | None = None
    """Set once the last three agree."""


class Practice:
    """Counts one guest's signals as they come. `read` returns their phone's readings since a time."""

    def __init__(
        self,
        guest: Guest,
        kind: str,
        start_s: float,
        read: Callable[[float], Sequence[Reading]],
        submit: Callable[[Callable[[], Count]], Future[Count]],
        thresholds: Thresholds,
    ) -> None:
        self._guest, self._kind = guest, kind
        self._read, self._submit, self._thresholds = read, submit, thresholds
        self._readings: list[Reading] = []
        self._count = Count()
        self._counting: Future[Count] | None = None
        self._now_s = self._counted_s = self._start_s = start_s
        self._learned_s = math.inf
        if not any(each.kind == kind for each in guest.gestures):
            guest.learn_gesture(GestureProfile(kind))  # Until it is learned, it neither convicts nor clears.

    @property
    def is_learned(self) -> bool:
        return self._count.profile is not None

    @property
    def has_failed(self) -> bool:
        return not self.is_learned and self._now_s > self._start_s + PATIENCE_S * (self._count.found + 1)

    @property
    def is_over(self) -> bool:
        """Whether the signal is learned, and its owner has had time to read so."""
        return self._now_s >= self._learned_s + _RESULT_STAYS_S

    def advance(self, now_s: float) -> None:
        self._now_s = now_s
        if self._counting and self._counting.done():
            self._count, self._counting = self._counting.result(), None
            if self._count.profile:
                self._guest.learn_gesture(self._count.profile)
                self._learned_s = now_s
        is_due = self._counting is None and now_s >= self._counted_s + _COUNT_EVERY_S
        if is_due and not (self.is_learned or self.has_failed):
            self._counted_s = now_s
            newest_s = self._readings[-1].t_s if self._readings else self._start_s
            self._readings = [*self._readings, *(each for each in self._read(newest_s) if each.t_s > newest_s)]
            self._counting = self._submit(partial(count_signals, self._readings, self._kind, self._thresholds))

    def words(self) -> tuple[str, str]:
        """Return the title and the line under it on the guest's phone."""
        found, was_faint, _ = self._count
        title = f"{found} of {LEAST_SIGNALS}"
        if self.is_learned:
            return title, "That is your signal now."
        if self.has_failed:
            return title, "Too like talk. Try bolder, or another."
        if was_faint:
            return title, "Bolder, with an otherwise still face."
        return title, "Pause, and again." if found else f"{_HOW[self._kind]} Three times."


def signal_choices(present: str) -> list[Choice]:
    """Return the signals to pick from, for a guest whose signal is `present`, and the way out."""
    kinds = [kind for kind in ORDERS if (kind, present) != ("wink", "wink")]
    return [*(Choice(do.PickSignal(kind), ORDERS[kind]) for kind in kinds), Choice(do.KeepSignal(), "Back", "quiet")]


def count_signals(readings: Sequence[Reading], kind: str, thresholds: Thresholds) -> Count:
    """Count the movements that are bold enough to convict, and learn from the last three if they are alike."""
    movements = movements_in(readings, kind, thresholds)
    movements = [each for each in movements if each.gesture.end_s < readings[-1].t_s - _SETTLED_S]
    bold = [each for each in movements if profile_of(kind, [each] * LEAST_SIGNALS, ()).is_distinct]
    if len(bold) >= LEAST_SIGNALS:
        profile = profile_of(kind, bold[-LEAST_SIGNALS:], [each for each in movements if each not in bold])
        if profile.is_distinct:
            return Count(LEAST_SIGNALS, profile=profile)
    return Count(min(len(bold), LEAST_SIGNALS - 1), was_faint=movements[-1:] != bold[-1:])
