import pytest

from winkcam.errors import InputError
from winkcam.store.folders import check_can_record, lock_session


@pytest.mark.parametrize("running", ["friday", "friday-2"])
def test_a_folder_is_refused_while_its_game_or_rematch_runs(tmp_path, running):
    for name in ("friday", "friday-2"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "journal.jsonl").touch()
    lock = lock_session(tmp_path / running)
    with pytest.raises(InputError, match="another winkcam is recording"):
        check_can_record(tmp_path / "friday")
    lock.release()
    check_can_record(tmp_path / "friday")


def test_taking_hold_of_a_session_clears_what_a_kill_left(tmp_path):
    (tmp_path / ".winkcam-0.part").touch()
    lock_session(tmp_path).release()
    assert not list(tmp_path.glob("*.part"))
