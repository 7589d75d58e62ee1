"""The story's figures in words and columns, the same for the window and the terminal."""

from collections.abc import Callable
from typing import NamedTuple, Self

from winkcam.game import PublicView, Rules, public_view
from winkcam.game.wording import VERDICT_WORDS, NameOf, listed
from winkcam.replay.comparison import accuracy, verdicts_changed_by
from winkcam.replay.replay import Replay
from winkcam.replay.story import PlayerFigures
from winkcam.replay.timeline import Timeline
from winkcam.replay.words import counted, seconds


class Column(NamedTuple):
    group: str
    title: str
    cells: list[str]  # in seating order


class Outcome(NamedTuple):
    """How a game came out. A referee-only session has no scores."""

    over: bool
    scores: dict[str, int]
    winners: tuple[str, ...]

    @classmethod
    def of(cls, view: PublicView) -> Self:
        return cls(view.over, view.scores, view.credited_winners)

    def describe(self, name_of: NameOf) -> str:
        if not self.scores:
            return "Referee only"
        if not self.winners:
            return "Ended without a winner" if self.over else "Unfinished"
        names, points = [name_of(winner) for winner in self.winners], counted(max(self.scores.values()), "point")
        return f"{listed(names)} {'won' if len(names) == 1 else 'shared the win'} with {points}"


_WINKS: dict[str, Callable[[PlayerFigures], object]] = {
    "sent": lambda tally: tally.sent,
    "unnoticed": lambda tally: tally.unnoticed,
    "caught": lambda tally: tally.caught,
}
_PLAY: dict[tuple[str, str], Callable[[PlayerFigures], object]] = {
    ("Winks", "bluffs"): lambda tally: tally.bluffs,
    ("Call to wink", "waited"): lambda tally: seconds(tally.wait_s),
    ("Call to wink", "took"): lambda tally: seconds(tally.delay_s),
    ("Accusations", "right"): lambda tally: tally.right,
    ("Accusations", "wrong"): lambda tally: tally.wrong,
    ("Accusations", "undone"): lambda tally: tally.void,
}


def columns(replay: Replay) -> list[Column]:
    """The columns that this kind of recording can fill: without the moves, there are only winks."""
    game, tallies = replay.timeline.game, replay.story.tallies.values()
    figures = {("Winks", title): figure for title, figure in _WINKS.items() if game or title == "sent"}
    scores = public_view(game).scores if game else {}
    if game and game.start.rules is Rules.BONUS:
        figures["Winks", "bonus"] = lambda tally: tally.bonuses
    table = [
        Column(*heading, [str(figure(tally)) for tally in tallies])
        for heading, figure in (figures | _PLAY if scores else figures).items()
    ]
    winked_at = [
        sum(n for (_, target), n in replay.story.pairs.items() if target == p) for p in replay.timeline.players
    ]
    if not scores:
        return [*table, Column("Winks", "received", list(map(str, winked_at)))]
    return [Column("", "score", list(map(str, scores.values()))), *table]


def outcome(timeline: Timeline, name_of: NameOf) -> str:
    """How the game came out, in a few words."""
    if timeline.game is None:
        return f"{counted(len(timeline.players), 'face')} in the video"
    return Outcome.of(public_view(timeline.game)).describe(name_of)


def marks_summary(replay: Replay) -> str | None:
    """The camera's accuracy in this game, where the user has marked anything."""
    timeline, marks = replay.timeline, replay.marks
    if not marks.corrects_signals:
        return None
    changes = [
        f"dispute {change.number} would have been “{VERDICT_WORDS[change.finding.verdict].lower()}”"
        for change in verdicts_changed_by(timeline, marks)
    ]
    return "; ".join([f"By your marks: {accuracy(timeline, marks, timeline.signals)}", *changes]) + "."
