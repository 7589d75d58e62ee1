"""The rules of Wink and its referee: pure, immutable, and built on the standard library alone.

>>> game = fold([Start(0, ("red", "blue", "green", "yellow")), Place(4, "red", 12)])
>>> public_view(game).position.turn
'blue'
"""

from winkcam.game.errors import BadEvent, GameError, IllegalMove, NewerFormat
from winkcam.game.events import (
    COLOURS,
    FORMAT,
    MAX_CARDS,
    MAX_PLAYERS,
    MIN_PLAYERS,
    Accept,
    Accuse,
    Away,
    Dispute,
    End,
    Event,
    Evidence,
    Leave,
    Move,
    Name,
    Pass,
    Place,
    Review,
    Rules,
    Show,
    Signal,
    Skip,
    Start,
    Undo,
    Verdict,
    Watched,
    default_deck_size,
)
from winkcam.game.evidence import Span
from winkcam.game.formats import FORMATS
from winkcam.game.game import Game, Step, fold
from winkcam.game.position import CardState, Claim, Effect, Ending, Position, Ruling, Showing, Standing
from winkcam.game.referee import Finding, Question, Reason
from winkcam.game.view import PublicRuling, PublicView, cards_held, public_view, result, showable

__all__ = [
    "COLOURS",
    "FORMAT",
    "FORMATS",
    "MAX_CARDS",
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "Accept",
    "Accuse",
    "Away",
    "BadEvent",
    "CardState",
    "Claim",
    "Dispute",
    "Effect",
    "End",
    "Ending",
    "Event",
    "Evidence",
    "Finding",
    "Game",
    "GameError",
    "IllegalMove",
    "Leave",
    "Move",
    "Name",
    "NewerFormat",
    "Pass",
    "Place",
    "Position",
    "PublicRuling",
    "PublicView",
    "Question",
    "Reason",
    "Review",
    "Rules",
    "Ruling",
    "Show",
    "Showing",
    "Signal",
    "Skip",
    "Span",
    "Standing",
    "Start",
    "Step",
    "Undo",
    "Verdict",
    "Watched",
    "cards_held",
    "default_deck_size",
    "fold",
    "public_view",
    "result",
    "showable",
]
