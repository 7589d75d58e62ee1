"""The story of a game: what became of each wink, and each player's figures. "Wink" stands for any agreed signal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import median

from winkcam.game import Claim, Effect, Finding, Place, Ruling, Show, Showing, Signal, Step, Verdict
from winkcam.game.referee import CALL_LEAD_S, sure_target
from winkcam.replay.timeline import Timeline, starting_between


class WinkResult(StrEnum):
    UNANSWERED = "unanswered"
    DELIVERED = "delivered"  # the seeker named the winker, rightly
    CAUGHT = "caught"
    BLUFF = "bluff"  # someone fell for it, and the winker did not have the card


@dataclass(frozen=True, eq=False)
class SettledClaim:
    """A naming or an accusation, the step that showed the card, and the ruling on it if it was disputed."""

    step: Step
    show: Show
    claim: Claim
    ruling: Ruling | None
    bonus: bool | None  # whether it earned the wink bonus; None where that was not at stake
    is_bluff: bool  # whether the table was shown it as one

    @property
    def holds(self) -> bool:
        return self.show.holds

    @property
    def void(self) -> bool:
        return self.ruling is not None and self.ruling.effect is Effect.VOID


@dataclass(slots=True)
class SignalStory:
    signal: Signal
    target: str | None
    result: WinkResult = WinkResult.UNANSWERED
    answer: SettledClaim | None = None
    sought: int | None = None  # the card that the target was seeking


@dataclass(slots=True)
class PlayerFigures:
    """One player's figures. Every wink sent is unnoticed, caught or a bluff."""

    unnoticed: int = 0
    caught: int = 0
    bluffs: int = 0
    bonuses: int = 0
    right: int = 0  # accusations
    wrong: int = 0
    void: int = 0
    waits_s: list[float] = field(default_factory=list)  # from each of their calls to the accomplice's wink
    delays_s: list[float] = field(default_factory=list)  # the same, where they were the accomplice

    @property
    def sent(self) -> int:
        return self.unnoticed + self.caught + self.bluffs

    @property
    def wait_s(self) -> float | None:
        return median(self.waits_s) if self.waits_s else None

    @property
    def delay_s(self) -> float | None:
        return median(self.delays_s) if self.delays_s else None


def is_aim_unsure(signal: Signal) -> bool:
    """Whether it has targets, yet the referee would not convict on the first. Then no text may name only that one."""
    return bool(signal.targets) and sure_target(signal) is None


class Story:
    """What came of each sure one among `signals`, which are in time order: the timeline's, or a user's."""

    def __init__(self, timeline: Timeline, signals: Sequence[Signal]) -> None:
        self.timeline = timeline
        self._signals = [signal for signal in signals if signal.is_sure and timeline.is_agreed(signal)]
        self._winks = {signal: SignalStory(signal, next(iter(signal.targets), None)) for signal in self._signals}
        self.winks = list(self._winks.values())
        self.tallies = {player: PlayerFigures() for player in timeline.players}
        self.claims = list(_settled_claims(timeline))
        self._claim_shown_by = {id(settled.step): settled for settled in self.claims}
        self.winkless: list[SettledClaim] = []
        """The right namings for which no wink was seen."""
        self._follow_claims()
        self._follow_reviews()
        self._follow_chips()
        for wink in self.winks:
            tally = self.tallies[wink.signal.player]
            tally.caught += wink.result is WinkResult.CAUGHT
            tally.bluffs += wink.result is WinkResult.BLUFF
            tally.unnoticed += wink.result in (WinkResult.UNANSWERED, WinkResult.DELIVERED)
        aimed = (wink for wink in self.winks if not is_aim_unsure(wink.signal))
        self.pairs = Counter((wink.signal.player, wink.target) for wink in aimed if wink.target)
        """How often the first winked at the second, as far as that is known."""

    def wink_of(self, signal: Signal) -> SignalStory | None:
        return self._winks.get(signal)

    def claim_of(self, step: Step) -> SettledClaim | None:
        """Return the claim that this step settled, if it showed a card."""
        return self._claim_shown_by.get(id(step))

    def finding_of(self, settled: SettledClaim) -> Finding:
        """Return what the journal's evidence says of a signal before that claim."""
        assert self.timeline.game
        return self.timeline.game.examine(settled.claim)

    def _between(self, start_s: float, end_s: float) -> list[SignalStory]:
        return [self._winks[signal] for signal in starting_between(self._signals, start_s, end_s)]

    def _answered(self, winker: str, seeker: str, start_s: float, end_s: float) -> SignalStory | None:
        """The wink that a claim answers: the last at the seeker, or failing that the last that may have been."""
        winks = [
            wink
            for wink in self._between(start_s, end_s)
            if wink.signal.player == winker and wink.result is WinkResult.UNANSWERED
        ]
        aimed = [wink for wink in winks if wink.target == seeker]
        possible = [wink for wink in winks if seeker in wink.signal.targets or not wink.signal.targets]
        sure = [wink for wink in aimed if not is_aim_unsure(wink.signal)]
        return next(reversed(sure or aimed or possible), None)

    def _follow_claims(self) -> None:
        for settled in self.claims:
            claim = settled.claim
            self.tallies[claim.suspect].bonuses += bool(settled.bonus)
            if claim.is_accusation:
                tally = self.tallies[claim.claimant]
                tally.void += settled.void
                tally.right += settled.holds and not settled.void
                tally.wrong += not settled.holds and not settled.void
            if settled.ruling and settled.ruling.verdict is Verdict.CLEAR:
                continue
            result = (
                WinkResult.BLUFF
                if not settled.holds
                else WinkResult.CAUGHT
                if claim.is_accusation
                else WinkResult.DELIVERED
            )
            if wink := self._answered(claim.suspect, claim.seeker, claim.placed_s - CALL_LEAD_S, claim.claimed_s):
                wink.target, wink.result, wink.answer = claim.seeker, result, settled
            elif result is WinkResult.DELIVERED:
                self.winkless.append(settled)

    def _follow_reviews(self) -> None:
        for _, ruling in self.timeline.disputes:
            if ruling.disputed is None and ruling.verdict is Verdict.SEEN:
                asked = ruling.finding.question
                if wink := self._answered(asked.accused, asked.seeker, asked.called_s, asked.accused_s):
                    wink.target, wink.result = asked.seeker, WinkResult.CAUGHT

    def _follow_chips(self) -> None:
        """Time the first wink after each call. Only the holder's counts, as far as the holder is known."""
        game, holders = self.timeline.game, self.timeline.holders
        denied = game.position.denied if game else frozenset()
        for place, off_s in _chip_stays(self.timeline):
            winks = [wink for wink in self._between(place.t - CALL_LEAD_S, off_s) if wink.target == place.player]
            for wink in winks:
                wink.sought = wink.answer.claim.card if wink.answer else place.card
            for wink in winks:
                winker = wink.signal.player
                could_hold = holders.get(place.card, winker) == winker and (winker, place.card) not in denied
                if could_hold and wink.sought == place.card:
                    took_s = max(0.0, wink.signal.start_s - place.t)
                    self.tallies[place.player].waits_s.append(took_s)
                    self.tallies[winker].delays_s.append(took_s)
                    break


def _settled_claims(timeline: Timeline) -> Iterator[SettledClaim]:
    rulings = {ruling.disputed: ruling for _, ruling in timeline.disputes}
    for step in timeline.steps:
        if isinstance(shown := step.outcome, Showing) and isinstance(step.move, Show):
            yield SettledClaim(step, step.move, shown.claim, rulings.get(shown), shown.bonus, shown.is_bluff)


def _chip_stays(timeline: Timeline) -> Iterator[tuple[Place, float]]:
    """Each placing, and when its chip came off."""
    staying: dict[str, Place] = {}
    for step in timeline.steps:
        for player, place in list(staying.items()):
            if step.position.player(player).chip != place.card:
                yield staying.pop(player), step.move.t
        if isinstance(step.move, Place):
            staying[step.move.player] = step.move
    for place in staying.values():
        yield place, timeline.duration_s
