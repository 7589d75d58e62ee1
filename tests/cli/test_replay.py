import json
import subprocess
import sys
import tempfile

import av
import pytest
from click.testing import CliRunner

from tests.replay.party import EVENTS, ONE_FACE, contents, filmed_party, party, write_session
from winkcam.cli import main
from winkcam.store.journal import write_journal

__all__ = ["filmed_party", "party"]

RESULT = {
    "over": True,
    "scores": {"red": 4, "blue": 6, "green": 3, "yellow": 5},
    "winners": ["blue"],
    "rulings": [{"verdict": "seen"}, {"verdict": "cannot_tell"}],
}


def replay(*arguments, **options):
    return CliRunner().invoke(main, ["replay", *map(str, arguments)], catch_exceptions=False, **options)


def refusal(*arguments):
    result = replay(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def test_json_is_the_result_of_a_folder_or_a_bare_journal_of_any_name(party, tmp_path):
    edited = "\n" + (party / "journal.jsonl").read_text(encoding="utf-8")
    (tmp_path / "game.txt").write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    for path in (party, party / "journal.jsonl", tmp_path / "game.txt"):
        assert json.loads(replay(path, "--json").stdout) == RESULT


def test_json_loads_no_heavy_library(party):
    script = f"""
import sys
from winkcam.cli import main
main(["replay", {str(party)!r}, "--json"], standalone_mode=False)
assert not {{"numpy", "cv2", "av", "mediapipe", "PyQt6"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_a_torn_last_line_is_a_notice_on_standard_error(party):
    with (party / "journal.jsonl").open("a", encoding="utf-8") as journal:
        journal.write('{"t": 40, "ty')
    result = replay(party, "--json")
    assert json.loads(result.stdout) == RESULT
    assert "is cut short" in result.stderr


def test_without_a_screen_it_tells_the_game_and_its_story(party):
    result = replay(party)
    assert result.stderr == ""
    for part in (
        "Ended without a winner.",
        "0:08  wink 2     Cleo winked at Ben. Dev caught it.",
        "dispute 2  Did Cleo wink at Ada? Cannot tell. No wink at Ada was seen. For 1.5 s before the buzzer",
        "Best bluff: Dev winked at Cleo",
    ):
        assert part in result.stdout


def test_an_unfinished_game_comes_with_a_warning(tmp_path):
    assert "will spoil it" in replay(write_session(tmp_path, EVENTS[:-1]), "--no-window").stderr


def test_without_a_session_it_lists_them(party):
    assert "Ada, Ben, Cleo, Dev. Ended without a winner." in replay().stdout
    entry = json.loads(replay("--json").stdout)
    assert (entry["folder"], entry["winners"]) == (str(party), ["blue"])


def test_deleting_asks_first(party):
    assert replay(party, "--delete", input="n\n").exit_code == 1
    assert party.exists()
    assert replay(party, "--delete", input="y\n").exit_code == 0
    assert replay().stdout.startswith("No games yet.")


@pytest.mark.parametrize(
    ("name", "options", "magic"),
    [("é.CSV", [], b"start_s"), ("a.gif", ["--wink", 2], b"GIF89a"), ("a.mp4", ["--dispute", 1], b"ftyp")],
)
def test_exports(party, tmp_path, name, options, magic):
    assert replay(party, "--export", tmp_path / name, *options).exit_code == 0
    assert magic in (tmp_path / name).read_bytes()[:12]


def test_the_highlights_are_exported(party, tmp_path):
    video = tmp_path / "best.mp4"
    assert replay(party, "--export", video, "--highlights").exit_code == 0
    with av.open(str(video)) as container:
        assert 20 < container.duration / av.time_base < 30
    assert "takes an --export to .mp4" in refusal(party, "--highlights")
    assert "has no highlights" in refusal(write_session(tmp_path), "--export", video, "--highlights")


def test_an_export_that_cannot_be_made_says_why_and_writes_nothing(party, tmp_path):
    gif, journal = tmp_path / "a.gif", tmp_path / "game.csv"
    write_journal(journal, EVENTS)
    before = contents(tmp_path)
    assert "has 4 winks, so there is no wink 5" in refusal(party, "--export", gif, "--wink", 5)
    assert "either --wink or --dispute" in refusal(party, "--export", gif)
    assert "either --wink or --dispute" in refusal(party, "--wink", 1)
    assert "must end in .csv, .gif or .mp4" in refusal(party, "--export", tmp_path / "a.avi")
    assert "holds no video of Blue" in refusal(journal, "--export", gif, "--wink", 1)
    assert "is the file being replayed" in refusal(journal, "--export", journal)
    assert "cannot be written" in refusal(party, "--export", journal / "a.csv")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("mode", ["--json", "--no-window"])
@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("absent", None, "no such file or folder"),
        ("", None, "is not a winkcam session"),
        ("a.jsonl", b"", "is empty"),
        ("a.mp4", b"", "is empty"),
        ("a.mp4", b"\0\1 not a film" * 99, "is not a video"),
        ("a.jsonl", b'\n{"t": 0, "type": "start", "players": 4}\n', 'line 2: "players" must be a list'),
    ],
    ids=range(6),
)
def test_bad_input_gets_one_message_that_names_the_cause(tmp_path, name, data, cause, mode):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    (message,) = refusal(tmp_path / name, mode).splitlines()
    assert message.startswith(f"{tmp_path / name}: {cause}")


def test_options_that_do_not_fit_are_refused(party, tmp_path):
    assert "are for a video" in refusal(party, "--layout", "panorama")
    assert "needs a session" in refusal("--reanalyse")
    assert "cannot be used together" in refusal(party, "--reanalyse", "--delete")
    assert "nothing to look at again" in refusal(write_session(tmp_path), "--reanalyse")


def test_a_wink_is_exported_from_a_plain_video_and_nothing_else_is_left(tmp_path, user_home, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = replay(ONE_FACE, "--fov", 90, "--export", tmp_path / "a.mp4", "--wink", 1)
    assert result.exit_code == 0
    assert (list(contents(tmp_path)), contents(user_home)) == ([tmp_path / "a.mp4"], {})
