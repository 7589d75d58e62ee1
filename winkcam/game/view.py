"""What may be shown during play. Secrets are stripped here, and nowhere else."""

from dataclasses import dataclass

from winkcam.game.events import Move, Rules, Signal, Verdict
from winkcam.game.evidence import Span
from winkcam.game.game import Game
from winkcam.game.position import CardState, Effect, Ending, Position, Ruling, Showing

SECRET_MARGIN_S = 0.5  # a head turns toward its target before a signal, and lingers after it


@dataclass(frozen=True, slots=True)
class PublicRuling:
    """A ruling without its reason, which could betray another secret."""

    verdict: Verdict
    effect: Effect
    accused: str
    seeker: str
    disputed: Showing | None


@dataclass(frozen=True, slots=True)
class PublicView:
    """A game without its hands and evidence, so that it is the same whatever the camera saw."""

    position: Position
    rules: Rules
    referee_only: bool
    signals: tuple[str, ...]  # each player's agreed signal, in seating order
    last_move: Move | None  # what an undo would take back
    outcome: Showing | PublicRuling | None  # what that move settled

    @property
    def colours(self) -> tuple[str, ...]:
        return tuple(player.colour for player in self.position.players)

    @property
    def over(self) -> bool:
        return self.position.ending is not None

    @property
    def scores(self) -> dict[str, int]:
        return {} if self.referee_only else {player.colour: player.score for player in self.position.players}

    @property
    def winners(self) -> tuple[str, ...]:
        scores = self.scores
        return tuple(colour for colour in scores if self.over and scores[colour] == max(scores.values()))

    @property
    def credited_winners(self) -> tuple[str, ...]:
        """The winners to celebrate and count: none if the game was stopped early, or ended with everyone level."""
        return () if self.position.ending is Ending.STOPPED or self.winners == self.colours else self.winners

    def signal_of(self, colour: str) -> str:
        return self.signals[self.colours.index(colour)]


def public_view(game: Game) -> PublicView:
    start, step = game.start, game.last
    outcome = step.outcome if step else None
    return PublicView(
        position=game.position,
        rules=start.rules,
        referee_only=start.referee_only,
        signals=tuple(map(start.signal_of, start.players)),
        last_move=step.move if step else None,
        outcome=_public(outcome) if isinstance(outcome, Ruling) else outcome,
    )


def _public(ruling: Ruling) -> PublicRuling:
    question = ruling.finding.question
    return PublicRuling(ruling.verdict, ruling.effect, question.accused, question.seeker, ruling.disputed)


def cards_held(game: Game, player: str) -> tuple[int, ...] | None:
    """Return a player's secret hand, or None with real cards."""
    dealt, position = game.start.hand_of(player), game.position
    if dealt is None:
        return None
    has_left = position.player(player).has_left
    return tuple(sorted(card for card in dealt if not has_left and position.crowd[card - 1] is not CardState.TAKEN))


def showable(game: Game, player: str, moment: Span, wanted: Span, proof: Signal | None = None) -> Span | None:
    """Return the part of `wanted` around `moment` in which a review may show this player's face, or None.

    It holds no signal of theirs, of any kind or confidence, but `proof`: any other may have been for someone else.
    A proof is always shown whole.
    """
    start_s, end_s = wanted
    for line in game.evidence.touching(start_s - SECRET_MARGIN_S, end_s + SECRET_MARGIN_S):
        if not isinstance(line, Signal) or line.player != player or line == proof:
            continue
        secret = Span(line.start_s - SECRET_MARGIN_S, line.end_s + SECRET_MARGIN_S)
        if proof is None and secret.start_s < moment.end_s and secret.end_s > moment.start_s:
            return None
        if line.start_s < moment.start_s:
            start_s = max(start_s, min(secret.end_s, moment.start_s))
        if line.end_s > moment.end_s:
            end_s = min(end_s, max(secret.start_s, moment.end_s))
    return Span(start_s, end_s)


def result(game: Game) -> dict[str, object]:
    """Return the game's result, as `winkcam replay --json` prints it."""
    view = public_view(game)
    rulings = [
        {"verdict": ruling.verdict.value} | ({"by": "table"} if ruling.by_table else {}) for ruling in game.rulings
    ]
    return {"over": view.over, "scores": view.scores, "winners": list(view.winners), "rulings": rulings}
