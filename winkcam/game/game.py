"""A game is a fold over its journal: `Game.begin(start).apply(event).apply(event)...`."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from winkcam.game import errors, rules
from winkcam.game import events as ev
from winkcam.game.checks import check_players, check_start
from winkcam.game.errors import BrokenRule
from winkcam.game.evidence import EvidenceLog
from winkcam.game.position import Claim, Effect, Position, Ruling, Showing
from winkcam.game.referee import CALL_LEAD_S, WATCH_S, Finding, Question, examine, seconds_before

M = TypeVar("M", bound=ev.Event)


@dataclass(frozen=True, slots=True)
class Step:
    """A move in force, the position after it, and what it settled."""

    move: ev.Move
    position: Position
    outcome: Showing | Ruling | None = None
    previous: "Step | None" = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Game:
    """All that a journal says so far, secrets included. A display takes `public_view(game)` instead."""

    start: ev.Start
    last: Step | None = None
    evidence: EvidenceLog = field(default_factory=EvidenceLog, repr=False)
    is_polling: bool = False  # the table is voting on the last move's verdict
    undone: Step | None = field(default=None, repr=False, compare=False)  # an overrule keeps its votes

    @classmethod
    def begin(cls, start: ev.Event) -> "Game":
        if not isinstance(start, ev.Start):
            raise errors.BadEvent('a journal must begin with a "start" line')
        check_start(start)
        return cls(start)

    def apply(self, event: ev.Event) -> "Game":
        """Return the game after one more event, or raise a GameError if it cannot be taken."""
        if isinstance(event, ev.Start):
            raise errors.BadEvent("the game has already started")
        check_players(self.start, event)
        if isinstance(event, ev.Evidence):
            return Game(self.start, self.last, self.evidence.add(event), self.is_polling, self.undone)
        if isinstance(event, ev.Poll):
            is_ruled = self.last is not None and isinstance(self.last.outcome, Ruling)
            return replace(self, is_polling=event.is_open and is_ruled)
        if isinstance(event, ev.Vote):
            return replace(self, last=_with_votes(self.last, [event])) if self.last and self.is_polling else self
        if isinstance(event, ev.Undo):
            if self.last is None:
                raise BrokenRule("There is no move to undo.")
            return replace(self, last=self.last.previous, is_polling=False, undone=self.last)
        step = Step(event, *self._play(event), previous=self.last)
        if getattr(event, "by_table", False) and self.undone and isinstance(self.undone.outcome, Ruling):
            step = _with_votes(step, self.undone.outcome.votes)
        return Game(self.start, step, self.evidence)

    @property
    def position(self) -> Position:
        return self.last.position if self.last else Position.opening(self.start)

    @property
    def over(self) -> bool:
        return self.position.ending is not None

    @property
    def has_open_dispute(self) -> bool:
        """Whether the last move may yet be disputed, or is being voted on. Only a format with polls records that."""
        is_open = self.position.disputable is not None or self.is_polling
        return is_open and ev.Poll not in ev.FORMATS[self.start.format].lacks

    @property
    def steps(self) -> tuple[Step, ...]:
        """The moves still in force, in order."""
        steps, step = [], self.last
        while step:
            steps.append(step)
            step = step.previous
        return tuple(reversed(steps))

    @property
    def rulings(self) -> tuple[Ruling, ...]:
        return tuple(step.outcome for step in self.steps if isinstance(step.outcome, Ruling))

    def examine(self, claim: Claim) -> Finding:
        """Ask the referee whether a claim's suspect signalled its seeker, on the evidence so far."""
        called_s = seconds_before(claim.placed_s, CALL_LEAD_S)
        return self._examine(
            claim.suspect, claim.seeker, called_s, claim.claimed_s, claim.error_s, claim.placed_error_s
        )

    def bonus_claim(self, show: ev.Show) -> Claim | None:
        """Return the open naming, if this show puts the wink bonus at stake."""
        claim = self.position.claim
        return (
            claim if self.start.rules is ev.Rules.BONUS and show.holds and claim and not claim.is_accusation else None
        )

    def _bluff_claim(self, show: ev.Show) -> Claim | None:
        """Return the open accusation, if this show proves it wrong for good."""
        claim, is_final = self.position.claim, not ev.FORMATS[self.start.format].accuser_may_dispute
        return claim if is_final and not show.holds and claim and claim.is_accusation else None

    def with_verdict(self, event: M) -> M:
        """Return the event with the referee's verdict in it, if it needs one. Once stored, a verdict is final."""
        if isinstance(event, ev.Show) and not event.verdict and (claim := self.bonus_claim(event)):
            return replace(event, verdict=self.examine(claim).verdict)
        if isinstance(event, ev.Show) and (claim := self._bluff_claim(event)) and self.examine(claim).proof:
            return replace(event, verdict=ev.Verdict.SEEN)
        if isinstance(event, ev.Dispute | ev.Review) and not event.verdict:
            return replace(event, verdict=self.apply(event).rulings[-1].verdict)
        return event

    def overrule(self, t: float, verdict: ev.Verdict) -> tuple[ev.Undo, ev.Dispute | ev.Review | ev.Show]:
        """Return the two events by which the table replaces the verdict that was just given."""
        move: ev.Dispute | ev.Review | ev.Show
        match self.last:
            case Step(ev.Dispute() | ev.Review() as move, _, Ruling() as ruling):
                given: ev.Verdict | None = ruling.verdict
            case Step(ev.Show() as move, _, Showing(bonus=True | False)):
                given = move.verdict
            case _:
                raise BrokenRule("Only a verdict that has just been given can be overruled.")
        move = replace(move, verdict=verdict, by_table=True, overruled=move.overruled if move.by_table else given)
        # A review's time is that of its buzzer, which the overrule must keep.
        return ev.Undo(t), replace(move, t=t) if isinstance(move, ev.Dispute) else move

    def _examine(self, accused: str, seeker: str, called_s: float, accused_s: float, *errors_s: float) -> Finding:
        question = Question(accused, seeker, self.start.signal_of(accused), called_s, accused_s, *errors_s)
        return examine(question, self.evidence, self.start.format)

    def _play(self, move: ev.Move) -> tuple[Position, Showing | Ruling | None]:
        disputable = self.position.disputable
        self._check_moment(move)
        position = replace(self.position, disputable=None)
        match move:
            case ev.Place():
                return rules.place(position, move, self.start.hand_of(move.player)), None
            case ev.Pass():
                return rules.pass_turn(position, move, self.start.hand_of(move.player)), None
            case ev.Skip():
                return rules.skip(position, move), None
            case ev.Leave():
                return rules.leave(position, move, self.start.hand_of(move.player)), None
            case ev.Accept():
                return position, None
            case ev.Name():
                return rules.name(position, move), None
            case ev.Accuse():
                return rules.accuse(position, move), None
            case ev.Show():
                return self._show(position, move)
            case ev.Dispute():
                return self._dispute(position, disputable, move)
            case ev.Review():
                return position, self._review(move)
            case ev.End():
                return replace(position, claim=None, stopped=True), None

    def _check_moment(self, move: ev.Move) -> None:
        position = self.position
        if isinstance(move, ev.FORMATS[self.start.format].lacks):
            raise BrokenRule("This game began under earlier rules, which do not have that move.")
        if position.ending and not (isinstance(move, ev.Accept | ev.Dispute) and position.disputable):
            raise errors.GameOver
        if self.start.referee_only and not isinstance(move, ev.Review | ev.End):
            raise BrokenRule("This session is referee only: moves are made on the table.")
        if position.claim and not isinstance(move, ev.Show | ev.End):
            raise errors.ShowFirst(position.claim.suspect, position.claim.card)
        if isinstance(move, ev.Accept) and not position.disputable:
            raise BrokenRule("Only a catch can be accepted, once, straight after the card is shown.")

    def _show(self, position: Position, move: ev.Show) -> tuple[Position, Showing]:
        position, showing = rules.show(self.start, position, move)
        if claim := self.bonus_claim(move):
            return rules.award_bonus(position, showing, move.verdict or self.examine(claim).verdict)
        return position, replace(showing, is_bluff=bool(self._bluff_claim(move)) and move.verdict is ev.Verdict.SEEN)

    def _dispute(self, position: Position, disputed: Showing | None, move: ev.Dispute) -> tuple[Position, Ruling]:
        if disputed is None:
            raise BrokenRule("Only a catch can be disputed, once, straight after the card is shown.")
        finding = self.examine(disputed.claim)
        verdict = move.verdict or finding.verdict
        position, effect = rules.enforce(self.start, position, disputed, verdict)
        return position, Ruling(verdict, effect, finding, disputed, move.by_table, move.overruled)

    def _review(self, move: ev.Review) -> Ruling:
        if not self.start.referee_only:
            raise BrokenRule("In a game, the referee looks only at a disputed accusation.")
        if move.accused == move.seeker:
            raise errors.ReviewedSelf(move.accused)
        called_s = seconds_before(move.t, WATCH_S)
        finding = self._examine(move.accused, move.seeker, called_s, move.t, move.error_s, move.error_s)
        return Ruling(move.verdict or finding.verdict, Effect.NONE, finding, None, move.by_table, move.overruled)


def _with_votes(step: Step, votes: Iterable[ev.Vote]) -> Step:
    if not isinstance(step.outcome, Ruling):
        return step
    latest = {vote.player: vote for vote in (*step.outcome.votes, *votes)}
    return replace(step, outcome=replace(step.outcome, votes=tuple(latest.values())))


def fold(events: Iterable[ev.Event]) -> Game:
    """Apply these events, beginning with a start, and return the game."""
    remaining = iter(events)
    first = next(remaining, None)
    if first is None:
        raise errors.BadEvent("the journal is empty")
    game = Game.begin(first)
    for event in remaining:
        game = game.apply(event)
    return game
