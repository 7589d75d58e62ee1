"""Why an event was refused. An illegal move is worded for a player, and has a class if several places raise it."""

from collections.abc import Callable


class GameError(Exception):
    """An event that the game cannot take."""


class BadEvent(GameError):
    """An event that is malformed, or that does not belong to this game."""


class IllegalMove(GameError):
    """A well-formed move that the rules forbid."""

    wording: str

    def __init__(self, player: str = "", card: int | None = None) -> None:
        super().__init__(player, card)
        self.player, self.card = player, card

    def worded(self, name_of: Callable[[str], str]) -> str:
        """Return the refusal, with players called by `name_of(colour)`."""
        return self.wording.format(player=name_of(self.player) if self.player else "", card=self.card)

    def __str__(self) -> str:
        return self.worded(str.capitalize)


class BrokenRule(IllegalMove):
    """An illegal move that is worded where it is raised. The words may hold `{player}` and `{card}`."""

    def __init__(self, wording: str, player: str = "", card: int | None = None) -> None:
        super().__init__(player, card)
        self.wording = wording


class GameOver(IllegalMove):
    wording = "The game is over."


class NotYourTurn(IllegalMove):
    wording = "It is {player}’s turn."


class ShowFirst(IllegalMove):
    wording = "First {player} must show whether they hold the {card}."


class AccusedSelf(IllegalMove):
    wording = "{player} must accuse another player."


class NoCounterCards(IllegalMove):
    wording = "{player} has no accusations left."


class AccusedSeeks(IllegalMove):
    wording = "{player} is seeking the {card}, so cannot be its holder."


class DoesNotHold(IllegalMove):
    wording = "{player} does not hold the {card}."


class HasLeft(IllegalMove):
    wording = "{player} has left the game."


class ReviewedSelf(IllegalMove):
    wording = "{player} can only have signalled another player."
