"""The games of one night: who is ahead, and the table for the next."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import NamedTuple

from winkcam.game import PublicView
from winkcam.play.dealing import deal
from winkcam.store.plan import TablePlan


class SeriesScore(NamedTuple):
    name: str
    colour: str  # in their latest game
    wins: int = 0
    points: int = 0


class Series:
    """Players are known by name, as they may change colours, come and go. A shared win counts for each."""

    def __init__(self) -> None:
        self._games: dict[Hashable, tuple[Mapping[str, str], PublicView]] = {}

    def __len__(self) -> int:
        return len(self._games)

    def record(self, game: Hashable, names: Mapping[str, str], view: PublicView) -> None:
        """A game that was reopened by an undo is recorded again, and counts once."""
        if view.winners:
            self._games[game] = (names, view)

    def standings(self) -> list[SeriesScore]:
        """By wins, and then by points."""
        totals: dict[str, SeriesScore] = {}
        for names, view in self._games.values():
            for colour, score in view.scores.items():
                name, _, wins, points = totals.get(names[colour], SeriesScore(names[colour], colour))
                totals[name] = SeriesScore(name, colour, wins + (colour in view.winners), points + score)
        return sorted(totals.values(), key=lambda each: (-each.wins, -each.points))


def rematch_of(plan: TablePlan) -> TablePlan:
    """The same table, with the first turn one seat on, and new hands if winkcam dealt the last."""
    first, *others = plan.players
    plan = plan if plan.referee_only else replace(plan, players=(*others, first))
    return deal(plan) if plan.hands else plan
