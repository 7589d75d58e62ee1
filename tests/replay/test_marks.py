import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game.playing import FOUR, wink
from tests.replay.party import CAUGHT, DOUBT, EVENTS, contents
from winkcam.errors import InputError
from winkcam.replay.comparison import SignalPair, pair_up
from winkcam.replay.figures import marks_summary
from winkcam.replay.marks import Marks, SignalKey, load_marks, missed_signal, store_left_out
from winkcam.replay.replay import open_session
from winkcam.store.journal import write_journal

MISSED = missed_signal("green", "wink", 26.5, 26.9, "red")
MARKS = Marks().toggled(CAUGHT).with_missed(MISSED)
FORMAT_1 = """format = 1

[[wrong]]
player = "green"
kind = "wink"
start = 8.0

[[missed]]
player = "green"
kind = "wink"
start = 26.5
end = 26.9
target = "red"
"""


def test_marks_are_kept_beside_the_session_and_change_nothing_else(party):
    before = contents(party)
    open_session(party).set_marks(MARKS)
    assert contents(party) == before | {party / "marks.toml": FORMAT_1.encode()}
    assert open_session(party).marks == open_session(party / "journal.jsonl").marks == MARKS


def test_a_bare_journal_has_marks_of_its_own(tmp_path):
    write_journal(tmp_path / "friday.jsonl", EVENTS)
    open_session(tmp_path / "friday.jsonl").set_marks(MARKS)
    assert load_marks(tmp_path / "friday.jsonl.marks.toml", FOUR) == MARKS


def test_a_file_saved_by_notepad_reads_the_same(tmp_path):
    (tmp_path / "marks.toml").write_bytes(FORMAT_1.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_marks(tmp_path / "marks.toml", FOUR) == MARKS


def test_toggling_takes_a_mark_back():
    assert MARKS.toggled(CAUGHT).toggled(MISSED) == Marks()


def test_marks_give_the_sessions_accuracy_and_correct_its_story(party):
    replay = open_session(party)
    assert marks_summary(replay) is None
    replay.set_marks(MARKS.toggled(DOUBT))  # a doubt was no call, so it is no false one
    assert marks_summary(replay) == (
        "By your marks: 3 of 4 signals found (75%), 1 false call; "
        "dispute 1 would have been “clear”; dispute 2 would have been “seen”."
    )
    assert [wink.signal for wink in replay.story.winks if wink.signal.player == "green"] == [MISSED]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "line 1: has format 2"),
        (FORMAT_1.replace('"red"', '"mauve"'), "line 13: `target` must be one of red, blue"),
        (FORMAT_1.replace("26.9", "2"), "line 12: `missed.end` must be a number from 26.5"),
        (FORMAT_1.replace("8.0", "nan"), "line 6: `wrong.start` must be a number"),
        ("format = 1\nwrong = 3", "line 2: each of `wrong` must begin"),
        ("format = 1\n[[wrong", "line 2: "),
    ],
)
def test_a_broken_file_is_named_and_never_written_over(party, text, message):
    (party / "marks.toml").write_text(text, encoding="utf-8")
    replay = open_session(party)
    assert message in replay.notices[0]
    with pytest.raises(InputError, match=message):
        replay.set_marks(MARKS)
    assert (party / "marks.toml").read_text(encoding="utf-8") == text


def test_a_no_that_comes_while_a_replay_is_open_outlasts_its_next_mark(party):
    replay = open_session(party)
    store_left_out(party, frozenset({"blue"}))
    replay.set_marks(MARKS)
    assert open_session(party).marks.left_out == {"blue"}


def test_a_mark_that_cannot_be_saved_does_not_count(party):
    replay = open_session(party)
    shutil.rmtree(party)
    party.touch()
    with pytest.raises(InputError, match="cannot be written"):
        replay.set_marks(MARKS)
    assert replay.marks == Marks()


def test_two_accounts_are_paired_by_the_nearest_signal():
    early, late, again, elsewhere = wink(5.0), wink(5.5), wink(5.45), wink(5.0, player="red")
    assert set(pair_up([early, late], [again, elsewhere])) == {(early, None), (late, again), (None, elsewhere)}


def test_a_pair_differs_only_where_a_verdict_could():
    sure = wink(5, "red")
    assert not SignalPair(sure, wink(5.1, "red", confidence=0.6)).differs
    others = [wink(5, "red", confidence=0.4), wink(5, "green", "red"), wink(5, "red", "green"), None]
    assert all(SignalPair(sure, other).differs for other in others)


signals = st.lists(st.builds(wink, st.floats(0, 9), player=st.sampled_from(FOUR[:2])), unique_by=SignalKey.of)


@given(signals, signals)
def test_pairing_loses_and_repeats_no_signal(before, after):
    pairs = pair_up(before, after)
    for side, account in enumerate((before, after)):
        assert sorted(SignalKey.of(pair[side]) for pair in pairs if pair[side]) == sorted(map(SignalKey.of, account))
    assert all(pair.before == pair.after for pair in pair_up(before, before))
