import shutil
from datetime import datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.replay.party import EVENTS, PLAYED_OUT, WITH_BONUS, contents, write_session
from winkcam.errors import InputError
from winkcam.replay import library
from winkcam.replay.library import clear_recordings, delete_session, league_table, list_games, old_recordings
from winkcam.replay.replay import open_session
from winkcam.store.folders import lock_session, sessions_folder


def broken_session(folder):
    folder.mkdir(parents=True)
    (folder / "journal.jsonl").write_text('{"t": 0, "type": "start", "format": 9}\n', encoding="utf-8")
    return folder


def test_it_lists_players_winners_and_size_and_a_broken_session_with_its_cause(party):
    write_session(sessions_folder() / "unfinished", EVENTS[:-1])
    broken_session(sessions_folder() / "broken")
    (sessions_folder() / "photos").mkdir()
    write_session(sessions_folder() / "won", PLAYED_OUT)
    entries = {game.folder.name: game.summary for game in list_games()}
    assert entries.keys() == {"party", "unfinished", "broken", "won"}
    assert [entries["won"].names[winner] for winner in entries["won"].outcome.winners] == ["Ada", "Ben"]
    assert entries["party"].size_bytes == sum(len(data) for data in contents(party).values() if data)
    assert not entries["unfinished"].outcome.over
    assert entries["broken"].problem.startswith("journal.jsonl: line 1: format 9 is newer")


def test_a_game_that_was_stopped_has_top_scorers_and_no_winner(party):
    (game,) = list_games()
    assert (game.summary.top_scorers, game.summary.outcome.winners, league_table([game])) == (("blue",), (), [])


def test_a_session_is_read_again_only_when_it_has_changed(party, user_home, monkeypatch):
    first = list_games()
    with monkeypatch.context() as patch:
        patch.setattr(library, "read_journal", None)
        assert list_games() == first
    write_session(party, PLAYED_OUT)
    assert list_games()[0].summary.outcome.winners == ("red", "blue")
    (index,) = user_home.rglob("past-games.json")
    index.write_bytes(index.read_bytes()[:40])
    assert list_games()[0].summary.outcome.winners == ("red", "blue")
    delete_session(party)
    assert b"Ada" not in index.read_bytes()


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(["journal.jsonl", "table.toml"]), st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_no_damage_to_one_session_breaks_the_list(user_home, name, where, junk, is_cut):
    write_session(sessions_folder() / "sound", PLAYED_OUT)
    path = write_session(sessions_folder() / "damaged", PLAYED_OUT) / name
    data, at = path.read_bytes(), int(where * path.stat().st_size)
    path.write_bytes(data[:at] + junk + (b"" if is_cut else data[at + len(junk) :]))
    games = list_games()
    assert [bool(game.summary.problem) != bool(game.summary.outcome) for game in games] == [True, True]
    assert league_table(games)


def test_a_date_that_cannot_be_shown_is_a_problem_of_that_session_alone(party):
    plan = party / "table.toml"
    lines = plan.read_text("utf-8").splitlines()
    plan.write_text("\n".join("started = 0001-01-01 00:00:00+14:00" if "started" in x else x for x in lines), "utf-8")
    assert list_games()[0].summary.problem


def test_only_old_recordings_are_cleared_and_their_games_stay(party):
    old = shutil.copytree(party, sessions_folder() / "old")
    write_session(old, PLAYED_OUT, started=datetime.now().astimezone() - timedelta(days=8))
    (old / "faces" / "mine").mkdir()
    recent = contents(party)
    clear_recordings(old_recordings(list_games()))
    assert [game.summary.faces_bytes > 0 for game in list_games()] == [True, False]
    assert (contents(party), old_recordings(list_games())) == (recent, [])
    assert (old / "faces" / "mine").exists() and open_session(old).timeline.game.over


def test_the_league_adds_up_evenings_by_name(user_home):
    friday = datetime(2026, 5, 1, 23).astimezone()
    for hours, events, names in (
        (0, PLAYED_OUT, ("ada", "Ben", "Cleo", "Yellow")),
        (2, WITH_BONUS, ("Ben", "Ada", "Cleo", "Dev")),
        (24, PLAYED_OUT, ("Ada", "Cleo", "Ben", "Dev")),
        (25, PLAYED_OUT[:-1], ("Ada", "Cleo", "Ben", "Eve")),
    ):
        write_session(sessions_folder() / str(hours), events, names, friday + timedelta(hours=hours))
    assert [(row.rank, row.name, *row.figures.values()) for row in league_table(list_games())] == [
        (1, "Ada", 3, 16, 3, 2),
        (2, "Ben", 1, 14, 3, 2),
        (3, "Cleo", 1, 13, 3, 2),
        (4, "Dev", 0, 6, 2, 2),
    ]


def test_deleting_leaves_nothing_and_works_for_a_broken_session(party):
    for name in ("marks.toml", ".waiting", "table.toml.damaged-1"):
        (party / name).touch()
    (party / "faces" / ".DS_Store").touch()
    delete_session(party)
    delete_session(broken_session(sessions_folder() / "broken"))
    assert not contents(sessions_folder())


def test_deleting_spares_the_users_own_files(party):
    own = [party / "best.gif", party / "faces" / "holiday.jpg"]
    for file in own:
        file.write_bytes(b"mine")
    delete_session(party)
    assert contents(party) == {party / "faces": False} | dict.fromkeys(own, b"mine")


def test_a_session_in_use_is_not_deleted(party):
    lock = lock_session(party)
    before = contents(party).keys()
    assert list_games()[0].in_use
    with pytest.raises(InputError, match="another winkcam is recording"):
        delete_session(party)
    assert contents(party).keys() == before
    lock.release()


def test_what_is_no_session_is_not_deleted(tmp_path):
    (diary := tmp_path / "diary").mkdir()
    (diary / "journal.jsonl").write_text('{"dear": "diary"}\n', encoding="utf-8")
    before = contents(tmp_path)
    for path in (tmp_path, diary, diary / "journal.jsonl", tmp_path / "absent"):
        with pytest.raises(InputError):
            delete_session(path)
    assert contents(tmp_path) == before


def test_a_session_without_its_video_opens_with_a_notice(party):
    shutil.rmtree(party / "faces")
    replay = open_session(party)
    assert (replay.faces, len(replay.winks)) == (None, 4)
    assert "its video is missing" in replay.notices[0]


def test_namesakes_are_told_apart(tmp_path):
    names = open_session(write_session(tmp_path, names=("Sam", "Sam", "A\x1b[2J", "Dev"))).timeline.names
    assert list(names.values()) == ["Sam (red)", "Sam (blue)", "A [2J", "Dev"]
