"""The wink bonus and time away, in the story, the timeline and the exports."""

import csv

from tests.replay.party import DELIVERED, EVENTS, MOVES, WITH_BONUS
from winkcam.game import Away, Verdict
from winkcam.replay.comparison import verdicts_changed_by
from winkcam.replay.marks import Marks
from winkcam.replay.replay import open_session
from winkcam.replay.report import replay_lines
from winkcam.replay.spreadsheet import events_csv
from winkcam.store.journal import write_journal


def opened(folder, events):
    write_journal(folder / "game.jsonl", events)
    replay = open_session(folder / "game.jsonl")
    return replay, list(csv.DictReader(events_csv(replay.story, replay.marks).decode("utf-8-sig").splitlines()))


def test_a_bonus_is_told_counted_and_exported(tmp_path):
    replay, rows = opened(tmp_path, WITH_BONUS)
    printed = "\n".join(replay_lines(replay))
    assert "Blue winked at Red. It got through, and won them the 2 and a bonus point." in printed
    assert ([tally.bonuses for tally in replay.story.tallies.values()], "  bonus  " in printed) == ([0, 1, 0, 0], True)
    assert [row["bonus"] for row in rows if row["event"] == "show"] == ["", "1"]


def test_an_unseen_wink_earns_no_bonus(tmp_path):
    replay, rows = opened(tmp_path, [event for event in WITH_BONUS if event != DELIVERED])
    assert (replay.story.tallies["blue"].bonuses, rows[-1]["bonus"]) == (0, "0")


def test_pieces_of_time_away_are_one_span_and_one_row(tmp_path):
    replay, rows = opened(tmp_path, [*EVENTS, Away(34, "green", 20, 22), Away(34, "green", 22, 25)])
    assert [span[:2] for span in replay.timeline.gaps["green"] if span.is_away] == [(20, 25)]
    assert [(row["start_s"], row["end_s"]) for row in rows if row["event"] == "away"] == [("20.0", "25.0")]


def test_a_mark_clears_nobody_who_was_away(tmp_path):
    for away, verdicts in (([], [Verdict.CLEAR]), ([Away(5, "green", 2.5, 5)], [Verdict.CANNOT_TELL])):
        timeline = opened(tmp_path, [*EVENTS[: -len(MOVES)], *away, *MOVES])[0].timeline
        marks = Marks().toggled(next(signal for signal in timeline.signals if signal.player == "green"))
        assert [change.finding.verdict for change in verdicts_changed_by(timeline, marks)] == verdicts
