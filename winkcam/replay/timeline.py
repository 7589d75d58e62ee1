"""A game laid out in time: each player's gaps, and the board and the hands at any moment."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from winkcam.game import (
    Accept,
    Away,
    CardState,
    Evidence,
    Game,
    Leave,
    Position,
    PublicView,
    Review,
    Ruling,
    Showing,
    Signal,
    Span,
    Step,
    Watched,
    public_view,
)
from winkcam.game.referee import JOIN_S, join_spans
from winkcam.game.wording import short_name

TAIL_S = 1.0  # after the last event, so that it can be seen


class Gap(NamedTuple):
    """Time in which a signal could have been missed: any signal, or only one to the players in `toward`."""

    start_s: float
    end_s: float
    toward: tuple[str, ...] | None = None
    is_away: bool = False
    """Whether no camera had the face in its picture at all."""


class HeldCard(NamedTuple):
    number: int | None
    """None for a real card that was never shown."""
    seeker: str | None = None


class Timeline:
    """A game's evidence and moves. A plain video has no `game`. `names` is by colour, in seating order."""

    def __init__(
        self, names: Mapping[str, str], evidence: Iterable[Evidence], game: Game | None = None, filmed_s: float = 0.0
    ) -> None:
        self.names, self.players, self.game = dict(names), tuple(names), game
        self.evidence = list(evidence)
        self.steps = game.steps if game else ()
        self.disputes = [(step.move.t, step.outcome) for step in self.steps if isinstance(step.outcome, Ruling)]
        self.signals = sorted((line for line in self.evidence if isinstance(line, Signal)), key=lambda s: s.start_s)
        self.holders = _holders_of(game) if game else {}
        # An accusation is dated to its call, which may lie before the move that was entered ahead of it.
        self._shown_s = list(accumulate((step.move.t for step in self.steps), max))
        evidence_ends_s = max(filmed_s, max((line.end_s for line in self.evidence), default=0.0))
        self.duration_s = max(evidence_ends_s, TAIL_S + (self._shown_s[-1] if self.steps else 0.0), TAIL_S)
        self.gaps = self._gaps(evidence_ends_s if self.evidence else self.duration_s)
        """By player: their gaps, and then their times away, each of which lies within a gap."""

    def name_of(self, player: str) -> str:
        return self.names[player]

    def short_name_of(self, player: str) -> str:
        return short_name(self.names[player])

    def is_agreed(self, signal: Signal) -> bool:
        """Whether it is of the kind that its sender had agreed on, and so more than a face they pulled."""
        return self.game is None or signal.kind == self.game.start.signal_of(signal.player)

    def step_at(self, t_s: float) -> Step | None:
        """The last move made by then."""
        count = bisect_right(self._shown_s, t_s)
        return self.steps[count - 1] if count else None

    def view_at(self, t_s: float) -> PublicView | None:
        """The board as it stood."""
        return public_view(replace(self.game, last=self.step_at(t_s))) if self.game else None

    def _gaps(self, evidence_ends_s: float) -> dict[str, list[Gap]]:
        watched: dict[str, list[Watched]] = defaultdict(list)
        away: dict[str, list[Span]] = defaultdict(list)
        for line in self.evidence:
            if isinstance(line, Watched):
                watched[line.player].append(line)
            elif isinstance(line, Away):
                away[line.player].append(Span(line.start_s, line.end_s))
        gaps = {}
        for player in self.players:
            others = [other for other in self.players if other != player]
            absences = [Gap(*span, is_away=True) for span in join_spans(away[player])]
            gaps[player] = find_gaps(watched[player], others, evidence_ends_s) + absences
        return gaps


def _holders_of(game: Game) -> dict[int, str]:
    """Who was dealt each card: all of them if winkcam dealt, and otherwise those that were shown or laid down."""
    holders = {card: player for player, hand in (game.start.hands or {}).items() for card in hand}
    for step in game.steps:
        if isinstance(step.move, Leave):
            holders |= dict.fromkeys(step.move.cards, step.move.player)
        elif isinstance(step.outcome, Showing) and step.outcome.holds:
            holders[step.outcome.claim.card] = step.outcome.claim.suspect
    return holders


def hands_in(position: Position, holders: dict[int, str]) -> dict[str, list[HeldCard]]:
    """Each player's cards in order, with the unknown ones last."""
    seekers, hands = {player.chip: player.colour for player in position.players}, {}
    for player in position.players:
        own = sorted(card for card, holder in holders.items() if holder == player.colour)
        known = [HeldCard(card, seekers.get(card)) for card in own if position.crowd[card - 1] is not CardState.TAKEN]
        hands[player.colour] = [*known, *[HeldCard(None)] * player.cards_in_hand][: player.cards_in_hand]
    return hands


def actor(step: Step) -> str | None:
    """Whose move it was; the end of a game is nobody's."""
    match step.move, step.outcome:
        case Review(accused=accused), _:
            return accused
        case _, Showing(claim=claim):
            return claim.suspect
        case _, Ruling(disputed=Showing(loser=loser)):
            return loser
        case Accept(), _ if step.previous and isinstance(step.previous.outcome, Showing):
            return step.previous.outcome.loser
    player: str | None = getattr(step.move, "player", None)
    return player


def find_gaps(watched: Sequence[Watched], others: Sequence[str], end_s: float) -> list[Gap]:
    """The time from 0 to `end_s` that the spans do not cover, joined for each target as the referee joins them."""
    toward_all = join_spans(Span(line.start_s, line.end_s) for line in watched if line.targets is None)
    toward_some = [(line.targets, Span(line.start_s, line.end_s)) for line in watched if line.targets]
    covered = [
        join_spans([*toward_all, *(span for targets, span in toward_some if other in targets)])
        for other in others or [""]  # alone in a video, a player is still watched or not
    ]
    edges = sorted({0.0, end_s} | {edge for spans in covered for span in spans for edge in span if 0 < edge < end_s})
    gaps: list[Gap] = []
    for start_s, stop_s in pairwise(edges):
        blind = [not _contains(spans, start_s) for spans in covered]
        if not any(blind):
            continue
        toward = None if all(blind) else tuple(other for other, unseen in zip(others, blind, strict=True) if unseen)
        if gaps and gaps[-1].end_s == start_s and gaps[-1].toward == toward:
            start_s = gaps.pop().start_s
        gaps.append(Gap(start_s, stop_s, toward))
    # Watching starts a frame after the session does, and ends a frame before it.
    return [gap for gap in gaps if gap.end_s - gap.start_s >= JOIN_S or 0 < gap.start_s < gap.end_s < end_s]


def _contains(spans: Sequence[Span], t_s: float) -> bool:
    index = bisect_right(spans, t_s, key=lambda span: span.start_s)
    return index > 0 and t_s < spans[index - 1].end_s


def starting_between(signals: Sequence[Signal], start_s: float, end_s: float) -> Sequence[Signal]:
    """Of signals in time order, those that begin in this time."""
    first = bisect_left(signals, start_s, key=lambda signal: signal.start_s)
    return signals[first : bisect_right(signals, end_s, key=lambda signal: signal.start_s)]
