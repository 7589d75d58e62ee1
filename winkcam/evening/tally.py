"""The games of an evening, and who is ahead."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from winkcam.evening.roster import Roster
from winkcam.game import PublicView


@dataclass(eq=False)
class PlayedGame:
    folder: str
    players: dict[str, int]
    """The guests' ids, by their colour in this game."""
    scores: dict[str, int] = field(default_factory=dict)
    winners: tuple[str, ...] = ()
    """Empty while the game goes on, and if it was abandoned."""

    def note_result(self, view: PublicView) -> None:
        self.scores, self.winners = view.scores, view.credited_winners

    def left_out(self, roster: Roster) -> frozenset[str]:
        """Return the colours of the players who want to stay out of the highlights."""
        objectors = {guest.id for guest in roster.known if not guest.in_highlights}
        return frozenset(colour for colour, guest_id in self.players.items() if guest_id in objectors)


class TallyRow(NamedTuple):
    name: str
    colour: str
    wins: int
    points: int


class Tally(NamedTuple):
    games: int = 0
    rows: Sequence[TallyRow] = ()
    """By wins, and then by points."""


def tally(games: Sequence[PlayedGame], roster: Roster) -> Tally:
    """Add up the games that were won, under each guest's present name. A shared win counts for each."""
    won, rows = [game for game in games if game.winners], []
    for guest in roster.known:
        if seats := [(game, colour) for game in won for colour, each in game.players.items() if each == guest.id]:
            wins = sum(colour in game.winners for game, colour in seats)
            points = sum(game.scores.get(colour, 0) for game, colour in seats)
            rows.append(TallyRow(roster.label(guest), guest.colour, wins, points))
    return Tally(len(won), sorted(rows, key=lambda row: (-row.wins, -row.points)))
