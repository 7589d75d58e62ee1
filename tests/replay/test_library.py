import shutil

import pytest

from tests.replay.party import EVENTS, contents, write_session
from winkcam.errors import InputError
from winkcam.replay.library import delete_session, list_entries
from winkcam.replay.stored import open_session
from winkcam.store.folders import lock_session, sessions_folder


def broken_session(folder):
    folder.mkdir(parents=True)
    (folder / "journal.jsonl").write_text('{"t": 0, "type": "start", "format": 9}\n', encoding="utf-8")
    return folder


def test_it_lists_players_winners_and_size_and_a_broken_session_with_its_cause(party):
    write_session(sessions_folder() / "unfinished", EVENTS[:-1])
    broken_session(sessions_folder() / "broken")
    (sessions_folder() / "photos").mkdir()
    entries = {entry.folder.name: entry for entry in list_entries()}
    assert entries.keys() == {"party", "unfinished", "broken"}
    assert [entries["party"].names[winner] for winner in entries["party"].view.winners] == ["Ben"]
    assert entries["party"].size_bytes == sum(len(data) for data in contents(party).values() if data)
    assert not entries["unfinished"].view.over
    assert entries["broken"].problem.startswith("journal.jsonl: line 1: format 9 is newer")


def test_deleting_leaves_nothing_and_works_for_a_broken_session(party):
    (party / "marks.toml").touch()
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
    assert list_entries()[0].in_use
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
