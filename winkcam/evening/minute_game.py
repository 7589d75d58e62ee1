"""A game of one minute, without cards: in each round, everyone tries to wink at one guest without being caught."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from winkcam.evening import commands as do
from winkcam.evening.roster import Guest
from winkcam.evening.round import Chime, Choice, Remark, Slide
from winkcam.evening.state import State
from winkcam.game.events import Signal
from winkcam.game.referee import SURE_TARGET
from winkcam.game.wording import describe_win, listed

LEAST_WINKERS = 2
READY_S = 6.0
"""Time to read the rules."""
LENGTH_S = 60.0
REVEAL_S = 3.5
"""The end of each round, in which its result is shown."""
_ROUNDS = 4
_RULES = "A wink that nobody catches is a point. See one? Tap who gave it. If you are wrong, they score."
_WINK_HZ, _REVEAL_HZ = (660.0, 880.0), (523.0,)


class _Phase(Enum):
    READY = auto()
    WINK = auto()
    REVEAL = auto()
    OVER = auto()


class _Moment(NamedTuple):
    phase: _Phase
    round: int
    left_s: float


class RoundResult(NamedTuple):
    """How a round went. Those who got through and those wrongly accused score a point each; a guest can be both."""

    through: list[Guest]
    caught: list[Guest]
    wronged: list[Guest]


class MinuteGame:
    """Runs the rounds and keeps the score.

    Until a round is over it shows no face and no wink, so people must watch each other.
    Two guests have nobody else to wink at, so each winks whenever the other looks away.
    """

    def __init__(self, state: State) -> None:
        roster, start_s = state.roster, state.now_s
        self._roster, self._guests, self._winkers = roster, list(roster.guests), roster.in_view
        # A guest out of view cannot score, but can be winked at.
        targets = sorted(self._guests, key=lambda guest: guest in self._winkers)[: _ROUNDS + 1]
        self._targets: Sequence[Guest | None] = targets if len(targets) > LEAST_WINKERS else [None] * _ROUNDS
        self._now_s, self._first_s, self._round_s = start_s, start_s + READY_S, LENGTH_S / len(self._targets)
        self._signals: list[Signal[int]] = []
        self._accused_s: dict[tuple[int, int], float] = {}

    def advance(self, now_s: float, signals: Sequence[Signal[int]]) -> None:
        self._now_s = now_s
        self._signals += [signal for signal in signals if signal.is_sure]

    def accuse(self, guest_id: int) -> None:
        """Note an accusation of this guest, unless they have been accused in this round already."""
        self._accused_s.setdefault((guest_id, self._moment(self._now_s).round), self._now_s)

    def result(self, number: int) -> RoundResult:
        result, target = RoundResult([], [], []), self._targets[number]
        for guest in (guest for guest in self._winkers if guest is not target):
            winks_s = [
                signal.start_s
                for signal in self._signals
                if signal.player == guest.id
                and self._moment(signal.start_s)[:2] == (_Phase.WINK, number)
                and not _is_for_another(signal, target)
            ]
            accused_s = self._accused_s.get((guest.id, number))
            if accused_s is not None and any(wink_s <= accused_s for wink_s in winks_s):
                result.caught.append(guest)
                continue
            if winks_s:
                result.through.append(guest)
            if accused_s is not None:
                result.wronged.append(guest)
        return result

    def scores(self) -> dict[Guest, int]:
        """Return each winker's points from the rounds that have been revealed."""
        phase, number, _ = self._moment(self._now_s)
        results = [self.result(each) for each in range(number + (phase in (_Phase.REVEAL, _Phase.OVER)))]
        return {
            guest: sum((guest in each.through) + (guest in each.wronged) for each in results) for guest in self._winkers
        }

    def _moment(self, t_s: float) -> _Moment:
        if t_s < self._first_s:
            return _Moment(_Phase.READY, 0, self._first_s - t_s)
        number, into_s = divmod(t_s - self._first_s, self._round_s)
        if number >= len(self._targets):
            return _Moment(_Phase.OVER, len(self._targets) - 1, 0.0)
        if (left_s := self._round_s - REVEAL_S - into_s) > 0:
            return _Moment(_Phase.WINK, int(number), left_s)
        return _Moment(_Phase.REVEAL, int(number), left_s + REVEAL_S)

    def slide(self) -> Slide:
        phase, number, left_s = self._moment(self._now_s)
        scores, target = self.scores(), self._targets[number]
        remarks = dict.fromkeys((guest.id for guest in self._guests), Remark())
        for guest, score in scores.items():
            is_accused = phase is _Phase.WINK and (guest.id, number) in self._accused_s
            remarks[guest.id] = (
                Remark("Accused!", "bad") if is_accused else Remark(f"{score} point{'s' * (score != 1)}")
            )
        progress = (self._now_s - self._first_s) / LENGTH_S
        slide = Slide(remarks=remarks, hides_faces=True, progress=min(max(progress, 0), 1))
        match phase:
            case _Phase.READY:
                return slide._replace(title=f"Get ready: {math.ceil(left_s)}", hint=_RULES)
            case _Phase.WINK:
                title = f"Wink at {self._roster.short_label(target)}" if target else "Wink, unseen"
                hint = "…before anyone catches you. See one? Tap who gave it."
                chime = Chime(2 * number + 1, _WINK_HZ, title)
                return slide._replace(title=title, hint=hint, target=target.id if target else None, chime=chime)
            case _Phase.REVEAL:
                through, caught, wronged = map(self._listed, self.result(number))
                news = [f"Caught: {caught}." * bool(caught), f"Wrongly accused: {wronged}." * bool(wronged)]
                title, chime = f"{through or 'Nobody'} got through", Chime(2 * number + 2, _REVEAL_HZ)
                return slide._replace(title=title, hint=" ".join(filter(None, news)), chime=chime)
        best = [self._roster.short_label(guest) for guest in scores if scores[guest] == max(scores.values()) > 0]
        return Slide(describe_win(best, str) if best else "Nobody scored", remarks=remarks)

    def _listed(self, guests: Sequence[Guest]) -> str:
        return listed([self._roster.short_label(guest) for guest in guests])

    def words_for(self, guest: Guest, slide: Slide) -> tuple[str, str]:
        return ("All eyes on you", "Keep a straight face.") if slide.target == guest.id else slide[:2]

    def choices(self, guest: Guest | None, *, leads: bool) -> list[Choice]:
        phase, number, _ = self._moment(self._now_s)
        if phase is _Phase.OVER:
            return [Choice(do.Repeat(), "Again"), Choice(do.ToLobby(), "Done", "primary")] if leads else []
        target = self._targets[number]
        suspects = [each for each in self._winkers if each not in (guest, target)]
        suspects = [each for each in suspects if (each.id, number) not in self._accused_s]
        catches = [Choice(do.Catch(each.id), self._roster.short_label(each)) for each in suspects]
        # The target is the winkers' accomplice, and catches nobody.
        can_catch = phase is _Phase.WINK and (guest is None or guest is not target)
        return [*([Choice(do.ToLobby(), "Stop", "quiet")] if leads else []), *(catches if can_catch else [])]


def _is_for_another(signal: Signal[int], target: Guest | None) -> bool:
    """Return whether the signal was surely for someone else. Before a warm-up none is, so every wink counts."""
    is_sure = bool(signal.targets) and (signal.target_confidence or 0) >= SURE_TARGET
    return target is not None and is_sure and signal.targets[0] != target.id
