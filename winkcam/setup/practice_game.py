"""A game of one minute, without cards: in each round, everyone tries to wink at one player without being caught."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from winkcam.game.events import Signal

LEAST_PLAYERS = 3
"""A winker, a target, and someone to catch them."""
READY_S, LENGTH_S, REVEAL_S = 6.0, 60.0, 3.5
_MOST_ROUNDS = 5
"""More would leave no time to wait until the others look away."""


class PracticePhase(Enum):
    READY = auto()
    SIGNAL = auto()
    REVEAL = auto()
    OVER = auto()


class PracticeMoment(NamedTuple):
    phase: PracticePhase
    round: int
    left_s: float


class RoundResult(NamedTuple):
    """Seats. Those who got through, and those accused of nothing, score a point; one player can do both."""

    through: list[int]
    caught: list[int]
    wronged: list[int]


class PracticeGame:
    """`seats` are all the players, and `winkers` those whom a camera sees. Times are the rig's."""

    def __init__(self, seats: Sequence[int], winkers: Sequence[int], start_s: float) -> None:
        self.targets = sorted(seats, key=lambda seat: seat in winkers)[:_MOST_ROUNDS]
        """By round. A player out of view cannot score, but can be winked at."""
        self._winkers, self._first_s = winkers, start_s + READY_S
        self._round_s = LENGTH_S / len(self.targets)
        self._signals: list[Signal[int]] = []
        self._accused_s: dict[tuple[int, int], float] = {}

    def moment(self, now_s: float) -> PracticeMoment:
        if now_s < self._first_s:
            return PracticeMoment(PracticePhase.READY, 0, self._first_s - now_s)
        number, into_s = divmod(now_s - self._first_s, self._round_s)
        if number >= len(self.targets):
            return PracticeMoment(PracticePhase.OVER, len(self.targets) - 1, 0.0)
        if (left_s := self._round_s - REVEAL_S - into_s) > 0:
            return PracticeMoment(PracticePhase.SIGNAL, int(number), left_s)
        return PracticeMoment(PracticePhase.REVEAL, int(number), left_s + REVEAL_S)

    def hear(self, signals: Iterable[Signal[int]]) -> None:
        self._signals += [signal for signal in signals if signal.is_sure]

    def accuse(self, seat: int, now_s: float) -> None:
        """Each player can be accused once in a round."""
        phase, number, _ = self.moment(now_s)
        if phase is PracticePhase.SIGNAL:
            self._accused_s.setdefault((seat, number), now_s)

    def is_accused(self, seat: int, number: int) -> bool:
        return (seat, number) in self._accused_s

    def result(self, number: int) -> RoundResult:
        result, target = RoundResult([], [], []), self.targets[number]
        for seat in (seat for seat in self._winkers if seat != target):
            winks_s = [
                signal.start_s
                for signal in self._signals
                if (signal.player, signal.targets[:1]) == (seat, (target,))
                and self.moment(signal.start_s)[:2] == (PracticePhase.SIGNAL, number)
            ]
            accused_s = self._accused_s.get((seat, number))
            if accused_s is not None and any(wink_s <= accused_s for wink_s in winks_s):
                result.caught.append(seat)
                continue
            if winks_s:
                result.through.append(seat)
            if accused_s is not None:
                result.wronged.append(seat)
        return result

    def scores(self, now_s: float) -> dict[int, int]:
        """Of the rounds that have been revealed."""
        phase, number, _ = self.moment(now_s)
        results = [self.result(each) for each in range(number + (phase in (PracticePhase.REVEAL, PracticePhase.OVER)))]
        return {
            seat: sum((seat in each.through) + (seat in each.wronged) for each in results) for seat in self._winkers
        }
