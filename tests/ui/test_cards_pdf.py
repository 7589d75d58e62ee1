import re

import pytest
from click.testing import CliRunner

from winkcam.cli import main


@pytest.mark.parametrize(("paper", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_a_deck_is_four_sheets_with_their_backs(tmp_path, paper, points):
    file = tmp_path / "the deck é.pdf"
    assert CliRunner().invoke(main, ["cards", str(file), "--paper", paper]).exit_code == 0
    boxes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", file.read_bytes())
    assert [tuple(round(float(side)) for side in box) for box in boxes] == [points] * 8


@pytest.mark.parametrize(("flags", "pages"), [(["--single-sided"], 4), (["--light-ink"], 8)])
def test_a_deck_can_do_without_its_backs_or_its_pictures(tmp_path, flags, pages):
    def deck(*flags):
        done = CliRunner().invoke(main, ["cards", str(tmp_path / "deck.pdf"), *flags])
        return (tmp_path / "deck.pdf").read_bytes(), done.stdout

    (full, _), (plain, advice) = deck(), deck(*flags)
    assert plain.count(b"/MediaBox") == pages and len(plain) < len(full)
    assert ("on one side" in advice) == (pages == 4)


@pytest.mark.parametrize(("name", "cause"), [("notes.txt", "must end in .pdf"), ("no/deck.pdf", "cannot be written")])
def test_a_bad_file_name_is_refused_and_nothing_is_overwritten(tmp_path, name, cause):
    (tmp_path / "notes.txt").write_text("mine")
    done = CliRunner().invoke(main, ["cards", str(tmp_path / name)])
    assert (done.exit_code, cause in done.stderr) == (2, True)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_full_disk_leaves_no_half_of_a_deck(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", disk_full)
    done = CliRunner().invoke(main, ["cards", str(tmp_path / "deck.pdf"), "--cards", "4"])
    assert (done.exit_code, "No space" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])
