"""Why an event was refused. Each illegal move has its own error, worded for a player."""

from collections.abc import Callable
from typing import ClassVar


class GameError(Exception):
    """An event that the game cannot take."""


class BadEvent(GameError):
    """An event that is malformed, or that does not belong to this game."""


class NewerFormat(BadEvent):
    """A journal written by a later release."""


class IllegalMove(GameError):
    """A well-formed move that the rules forbid."""

    wording: ClassVar[str]

    def __init__(self, player: str = "", card: int | None = None) -> None:
        super().__init__(player, card)
        self.player, self.card = player, card

    def worded(self, name_of: Callable[[str], str]) -> str:
        """Return the refusal, with players called by `name_of(colour)`."""
        return self.wording.format(player=name_of(self.player) if self.player else "", card=self.card)

    def __str__(self) -> str:
        return self.worded(str.capitalize)


class GameOver(IllegalMove):
    wording = "The game is over."


class NotYourTurn(IllegalMove):
    wording = "It is {player}’s turn."


class ShowFirst(IllegalMove):
    wording = "First {player} must show whether they hold the {card}."


class NothingToShow(IllegalMove):
    wording = "Nobody has been named or accused, so there is nothing to show."


class NoSuchCard(IllegalMove):
    wording = "There is no {card} in this deck."


class CardTaken(IllegalMove):
    wording = "The {card} has left the crowd."


class CardInactive(IllegalMove):
    wording = "The {card} is face down, and out of play."


class CardOccupied(IllegalMove):
    wording = "{player}’s chip is already on the {card}."


class CardInOwnHand(IllegalMove):
    wording = "{player} holds the {card}, and cannot seek it."


class MustPlace(IllegalMove):
    wording = "{player} has a card to place on, and cannot pass."


class NoChipPlaced(IllegalMove):
    wording = "{player}’s chip is not on a card, so there is nobody to name."


class NamedSelf(IllegalMove):
    wording = "{player} must name another player."


class AccusedSelf(IllegalMove):
    wording = "{player} must accuse another player."


class NoCounterCards(IllegalMove):
    wording = "{player} has no accusations left."


class NobodySeeks(IllegalMove):
    wording = "There is no chip on the {card}."


class AccuserSeeks(IllegalMove):
    wording = "{player}’s own chip is on the {card}: name its holder on your turn instead."


class AccusedSeeks(IllegalMove):
    wording = "{player} is seeking the {card}, so cannot be its holder."


class DoesHold(IllegalMove):
    wording = "{player} does hold the {card}."


class DoesNotHold(IllegalMove):
    wording = "{player} does not hold the {card}."


class NothingToDispute(IllegalMove):
    wording = "Only a catch can be disputed, once, straight after the card is shown."


class NothingToAccept(IllegalMove):
    wording = "Only a catch can be accepted, once, straight after the card is shown."


class HasLeft(IllegalMove):
    wording = "{player} has left the game."


class NotWholeHand(IllegalMove):
    wording = "To leave, {player} must lay down their whole hand, each card once."


class NotInFormat(IllegalMove):
    wording = "This game began under earlier rules, which do not have that move."


class NothingToOverrule(IllegalMove):
    wording = "Only a verdict that has just been given can be overruled."


class NothingToUndo(IllegalMove):
    wording = "There is no move to undo."


class RefereeOnly(IllegalMove):
    wording = "This session is referee only: moves are made on the table."


class ReviewInGame(IllegalMove):
    wording = "In a game, the referee looks only at a disputed accusation."


class ReviewedSelf(IllegalMove):
    wording = "{player} can only have signalled another player."
