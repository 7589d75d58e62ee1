"""The state of the table between two moves, and what a move led to."""

from dataclasses import dataclass, replace
from enum import StrEnum

from winkcam.game.events import Start, Verdict, Vote
from winkcam.game.referee import Finding

COUNTER_CARDS = 4
FEWEST_PLAYING = 3  # an accusation takes three


class CardState(StrEnum):
    ACTIVE = "active"
    INACTIVE = "inactive"  # face down, after a wrong naming or when its holder left
    TAKEN = "taken"


class Ending(StrEnum):
    HAND_EMPTY = "hand_empty"
    CROWD_EMPTY = "crowd_empty"
    TOO_FEW = "too_few"
    STOPPED = "stopped"


@dataclass(frozen=True, slots=True)
class Standing:
    """What the table knows of one player."""

    colour: str
    cards_in_hand: int
    agents: int = 0  # cards won
    counter_cards: int = COUNTER_CARDS
    chip: int | None = None  # the card that they seek
    placed_s: float = 0.0  # when the chip was put there
    placed_error_s: float = 0.0  # how much earlier it may have been put there
    has_left: bool = False
    bonus: int = 0  # points for signals that the referee saw

    @property
    def score(self) -> int:
        return self.agents + self.counter_cards + self.bonus


@dataclass(frozen=True, slots=True)
class Claim:
    """`claimant` says that `suspect` holds `card`. It is a naming when the claimant is the card's seeker."""

    claimant: str
    suspect: str
    card: int
    seeker: str
    placed_s: float
    claimed_s: float
    error_s: float = 0.0  # how much earlier it may have been claimed
    placed_error_s: float = 0.0

    @property
    def is_accusation(self) -> bool:
        return self.claimant != self.seeker


class Contradiction(StrEnum):
    """Why a player should not have had the card that they showed."""

    DENIED = "denied"
    SOUGHT = "sought"


@dataclass(frozen=True, slots=True)
class Showing:
    """A claim, and whether the suspect held the card."""

    claim: Claim
    holds: bool
    contradiction: Contradiction | None = None
    point_if_cleared: bool = False  # the suspect, if a dispute clears them, scores the card that they showed
    bonus: bool | None = None  # whether the suspect earned the wink bonus; None where it was not at stake
    is_bluff: bool = False  # the accusation was wrong, and the table was shown the suspect's signal to the seeker

    @property
    def loser(self) -> str:
        return self.claim.suspect if self.holds else self.claim.claimant


class Effect(StrEnum):
    NONE = "none"
    VOID = "void"  # the accuser has the counterintelligence card back, and keeps nothing won
    PENALTY = "penalty"  # the disputer discarded a counterintelligence card


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: Verdict  # what counts; `finding.verdict` may differ if the table overruled it or it was stored
    effect: Effect
    finding: Finding
    disputed: Showing | None  # None in a referee-only session
    by_table: bool = False
    overruled: Verdict | None = None
    votes: tuple[Vote, ...] = ()  # each voter's last


@dataclass(frozen=True, slots=True)
class Position:
    """The state of the table between two moves. All of it is public."""

    players: tuple[Standing, ...]
    crowd: tuple[CardState, ...]  # card n is at n - 1
    turn: str
    claim: Claim | None = None  # waiting for its show
    disputable: Showing | None = None
    stopped: bool = False
    denied: frozenset[tuple[str, int]] = frozenset()
    sought: frozenset[tuple[str, int]] = frozenset()

    @classmethod
    def opening(cls, start: Start) -> "Position":
        players = tuple(Standing(colour, start.hand_size) for colour in start.players)
        return cls(players, (CardState.ACTIVE,) * start.deck_size, turn=start.players[0])

    @property
    def ending(self) -> Ending | None:
        if any(player.cards_in_hand == 0 and not player.has_left for player in self.players):
            return Ending.HAND_EMPTY
        if len(self.playing) < FEWEST_PLAYING:
            return Ending.TOO_FEW
        if CardState.ACTIVE not in self.crowd:
            return Ending.CROWD_EMPTY
        return Ending.STOPPED if self.stopped else None

    @property
    def playing(self) -> tuple[str, ...]:
        """The colours that have not left, in seating order."""
        return tuple(player.colour for player in self.players if not player.has_left)

    @property
    def free_cards(self) -> tuple[int, ...]:
        """The active cards with no chip on them."""
        chips = {player.chip for player in self.players}
        return tuple(n for n, state in enumerate(self.crowd, 1) if state is CardState.ACTIVE and n not in chips)

    def player(self, colour: str) -> Standing:
        return next(player for player in self.players if player.colour == colour)

    def seeker_of(self, card: int) -> Standing | None:
        return next((player for player in self.players if player.chip == card), None)

    def with_player(self, changed: Standing) -> "Position":
        return replace(self, players=tuple(changed if p.colour == changed.colour else p for p in self.players))

    def with_gain(self, colour: str, *, agents: int = 0, counter_cards: int = 0, hand: int = 0) -> "Position":
        player = self.player(colour)
        return self.with_player(
            replace(
                player,
                agents=player.agents + agents,
                counter_cards=player.counter_cards + counter_cards,
                cards_in_hand=player.cards_in_hand + hand,
            )
        )

    def without_card(self, card: int, state: CardState) -> "Position":
        """Take a card or turn it over, and remove the chip on it."""
        players = tuple(replace(p, chip=None) if p.chip == card else p for p in self.players)
        return replace(self, players=players, crowd=(*self.crowd[: card - 1], state, *self.crowd[card:]))
