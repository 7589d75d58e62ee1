"""A game's events as CSV."""

import csv
from collections.abc import Iterator
from io import StringIO

from winkcam.game import Ruling, Showing, Step
from winkcam.replay.captions import step_in_full
from winkcam.replay.marks import Marks
from winkcam.replay.story import Story
from winkcam.replay.timeline import Timeline, actor
from winkcam.replay.words import describe_gap, describe_signal
from winkcam.store.journal_line import event_to_json

COLUMNS = (
    *("start_s", "end_s", "event", "colour", "player", "other", "card"),
    *("kind", "confidence", "outcome", "mark", "description", "target_confidence", "bonus"),
)
Row = dict[str, str | float | None]

# Spreadsheets run a cell that begins with one of these, also after blanks and in their full-width forms.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def events_csv(story: Story, marks: Marks) -> bytes:
    """The moves in force, signals and gaps, in time order. The byte order mark tells Excel that it is UTF-8."""
    timeline = story.timeline
    rows = [*(_step_row(story, step) for step in timeline.steps), *_signal_rows(story, marks), *_gap_rows(timeline)]
    text = StringIO()
    # With all text in quotes, a spreadsheet that also splits at semicolons or tabs cannot start a cell inside a name.
    writer = csv.DictWriter(text, COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for row in sorted(rows, key=lambda row: float(row["start_s"] or 0)):
        writer.writerow({column: _cell(value) for column, value in row.items()})
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: str | float | None) -> str | float | None:
    if not isinstance(value, str):
        return value and round(value, 3)
    # Where the list separator is a semicolon, Excel ignores quotes that do not follow one, and splits the text there.
    parts = " ".join(value.split()).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA_STARTS) else part for part in parts)


def _row(timeline: Timeline, start_s: float, event: str, player: str | None, *others: str) -> Row:
    name, other = player and timeline.name_of(player), ", ".join(map(timeline.name_of, others))
    return {"start_s": start_s, "event": event, "colour": player, "player": name, "other": other}


def _step_row(story: Story, step: Step) -> Row:
    timeline = story.timeline
    event, outcome, claim = str(event_to_json(step.move)["type"]), step.outcome, step.position.claim
    others, card, result = [], getattr(step.move, "card", None), None
    bonus = int(outcome.bonus) if isinstance(outcome, Showing) and outcome.bonus is not None else None
    description = step_in_full(step, story, timeline.name_of)
    if isinstance(outcome, Ruling):
        others, result = [outcome.finding.question.seeker], outcome.verdict.value
        if outcome.disputed:
            claim = outcome.disputed.claim
            others, card = [claim.claimant if outcome.disputed.holds else claim.suspect], claim.card
    elif isinstance(outcome, Showing):
        others, card, result = [outcome.claim.claimant], outcome.claim.card, "holds" if outcome.holds else "lacks"
    elif claim:
        others, card = [claim.suspect], claim.card
    row = _row(timeline, step.move.t, event, actor(step), *others)
    return row | {"card": card, "outcome": result, "description": description, "bonus": bonus}


def _signal_rows(story: Story, marks: Marks) -> Iterator[Row]:
    timeline = story.timeline
    for signal in [*timeline.signals, *marks.missed]:
        wink = story.wink_of(signal)
        yield _row(timeline, signal.start_s, "signal", signal.player, *signal.targets) | {
            "end_s": signal.end_s,
            "card": wink.sought if wink else None,
            "kind": signal.kind,
            "confidence": signal.confidence,
            "target_confidence": signal.target_confidence,
            "outcome": wink.result.value if wink else None,
            "mark": "missed" if signal in marks.missed else "wrong" if marks.is_wrong(signal) else None,
            "description": describe_signal(signal, timeline.name_of),
        }


def _gap_rows(timeline: Timeline) -> Iterator[Row]:
    for player, gaps in timeline.gaps.items():
        for gap in gaps:
            row = _row(timeline, gap.start_s, "away" if gap.is_away else "gap", player, *gap.toward or ())
            yield row | {"end_s": gap.end_s, "description": describe_gap(player, gap, timeline.name_of)}
