import csv
from io import StringIO

import pytest

from tests.replay.party import DOUBT, EVIDENCE, MOVES, write_session
from winkcam.replay.marks import Marks, missed_signal
from winkcam.replay.replay import open_session
from winkcam.replay.spreadsheet import events_csv


def text_of(replay):
    data = events_csv(replay.story, replay.marks)
    assert data.startswith(b"\xef\xbb\xbf")
    return data.decode("utf-8-sig")


def test_every_move_signal_and_gap_is_a_row_in_time_order(party):
    replay = open_session(party)
    replay.set_marks(Marks().toggled(DOUBT).with_missed(missed_signal("red", "wink", 1, 1.4, None)))
    rows = list(csv.DictReader(StringIO(text_of(replay))))
    signals = [line for line in EVIDENCE if hasattr(line, "kind")]
    assert len(rows) == len(MOVES) + len(signals) + 2
    assert rows == sorted(rows, key=lambda row: float(row["start_s"]))

    def picked(event, *columns):
        return [tuple(row[column] for column in columns) for row in rows if row["event"] == event]

    assert picked("gap", "player", "start_s", "end_s") == [("Cleo", "26.0", "27.5")]
    assert picked("dispute", "player", "other", "card", "outcome")[0] == ("Cleo", "Dev", "7", "seen")
    assert picked("signal", "other", "outcome", "mark")[::5] == [("", "unanswered", "missed"), ("Cleo", "", "wrong")]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("names", [("=1+1", "+A1", "-2", "@SUM(A1)"), (" =1", 'a;=1;"=2', "a\t=1\n=2", "＝1")])
def test_no_name_becomes_a_formula(tmp_path, names, delimiter):
    rows = csv.reader(StringIO(text_of(open_session(write_session(tmp_path, names=names)))), delimiter=delimiter)
    assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@＝"))]


def test_other_names_come_through_as_they_are(tmp_path):
    names = ("Zoë 😉", 'Bo "B", Jr', "李", "Anne-Marie")
    rows = csv.DictReader(StringIO(text_of(open_session(write_session(tmp_path, names=names)))))
    assert {row["player"] for row in rows} == {*names, ""}
