"""One pass through the calibration routine, on the clock of the frames, and what it showed of each player."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from winkcam.setup.routine import Routine, RoutineStep
from winkcam.vision.reading import Reading
from winkcam.vision.seating import Seat
from winkcam.vision.signals.calibration import Calibration, Take, calibrate
from winkcam.vision.thresholds import Thresholds

CAMERA = -1
"""The target of a wink where there are too few players to wink at."""
_LEAST_WINKS = 3
_LAST_READING_S = 0.4
"""Readings arrive a little after their frames."""


class Cue(NamedTuple):
    """One prompt: a step, for these seats. A wink's `target` is a seat or `CAMERA`."""

    step: RoutineStep
    seats: frozenset[int]
    target: int | None = None

    def wording(self, text: str, name: str, signal: str) -> str:
        return re.sub(r"\{(name|signal)\}", lambda found: {"name": name, "signal": signal}[found[1]], text)


def all_cues(routine: Routine, seats: Sequence[Seat]) -> list[Cue]:
    """The whole routine for everyone in view. Players out of view are still winked at."""
    in_view = frozenset(seat.id for seat in seats if seat.places)
    targets = [seat.id for seat in seats] + [CAMERA] * (_LEAST_WINKS - (len(seats) - 1))
    cues = []
    for step in routine.steps:
        for target in targets if step.kind == "wink" else [None]:
            cues.append(Cue(step, in_view - {target}, target))
    return [cue for cue in cues if cue.seats]


class RoutineProgress(NamedTuple):
    """`number` counts the cues from 0, and is -1 during the countdown."""

    number: int
    left_s: float
    share_done: float


class RoutineRun:
    """`cues` are keyed by their position in the whole routine, of which a repeat holds only some."""

    def __init__(self, cues: Mapping[int, Cue], now_s: float, countdown_s: float) -> None:
        self._positions, self.cues = list(cues), list(cues.values())
        durations_s = [countdown_s, *(cue.step.duration_s for cue in self.cues)]
        self._starts_s = list(accumulate(durations_s, initial=now_s))
        self._readings: list[list[Reading]] = [[] for _ in self.cues]

    def progress(self, now_s: float) -> RoutineProgress:
        """Past the end it stays at the last cue."""
        stage = min(max(bisect_right(self._starts_s, now_s) - 1, 0), len(self.cues))
        start_s, end_s = self._starts_s[stage : stage + 2]
        left_s = max(end_s - now_s, 0.0)
        return RoutineProgress(stage - 1, left_s, 1 - left_s / max(end_s - start_s, 1e-9))

    def is_over(self, now_s: float) -> bool:
        return now_s >= self._starts_s[-1] + _LAST_READING_S

    def feed(self, readings: Iterable[Reading]) -> None:
        for reading in readings:
            number, left_s, _ = self.progress(reading.t_s)
            step = self.cues[number].step
            if number >= 0 and 0 < left_s <= step.duration_s - step.settle_s:
                self._readings[number].append(reading)

    def takes(self, seat_id: int) -> dict[int, Take]:
        """Of the cues that were for this seat, by position."""
        return {
            position: Take(cue.step.kind, readings, cue.target)
            for position, cue, readings in zip(self._positions, self.cues, self._readings, strict=True)
            if seat_id in cue.seats
        }


class TableCalibration:
    """A table's calibration: the first pass, and the repeats that replace parts of it for some players."""

    def __init__(self, routine: Routine, seats: Sequence[Seat]) -> None:
        self.cues = all_cues(routine, seats)
        self.results: dict[int, Calibration] = {}
        """By seat. Their `missed` are positions in `cues`."""
        self._countdown_s = routine.countdown_s
        self._takes: dict[int, dict[int, Take]] = {seat.id: {} for seat in seats if seat.places}

    @property
    def duration_s(self) -> float:
        return self._countdown_s + sum(cue.step.duration_s for cue in self.cues)

    def to_repeat(self, seat_id: int) -> list[int]:
        """The cues that a player missed; all of theirs where nothing could be made of them."""
        result = self.results.get(seat_id)
        if result and (result.missed or result.eyes):
            return list(result.missed)
        return self.cues_of(seat_id)

    def cues_of(self, seat_id: int) -> list[int]:
        return [position for position, cue in enumerate(self.cues) if seat_id in cue.seats]

    def start(self, wanted: Mapping[int, Collection[int]], now_s: float) -> RoutineRun:
        """A pass through the cues that are `wanted` of each seat."""
        cues = {
            position: cue._replace(seats=frozenset(seat for seat, own in wanted.items() if position in own))
            for position, cue in enumerate(self.cues)
        }
        return RoutineRun({position: cue for position, cue in cues.items() if cue.seats}, now_s, self._countdown_s)

    def keep(self, run: RoutineRun) -> set[int]:
        """Put a finished pass in place of earlier ones. Returns the seats that took part."""
        for seat_id, takes in self._takes.items():
            takes |= run.takes(seat_id)
        return {seat_id for cue in run.cues for seat_id in cue.seats}

    def work_out(self, seat: Seat, thresholds: Thresholds) -> Calibration:
        """Slow, and safe on another thread while no pass is being kept."""
        takes = dict(sorted(self._takes[seat.id].items()))
        result = calibrate(seat, list(takes.values()), thresholds)
        return result._replace(missed=tuple(list(takes)[number] for number in result.missed))
