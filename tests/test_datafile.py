import os
from pathlib import Path

import pytest

from winkcam.datafile import TomlFile, read_text, write_atomically
from winkcam.errors import InputError


def test_an_error_finds_its_line_among_repeated_tables(tmp_path):
    path = tmp_path / "steps.toml"
    path.write_text("format = 1\n[[step]]\nseconds = 1\n\n[[step]]\n# seconds = 3\nseconds = -2\n")
    with pytest.raises(InputError) as refusal:
        TomlFile(path, 1).require_between(0, 9, "step", 1, "seconds")
    assert refusal.value.line == 7


def test_text_in_an_old_code_page_is_refused_with_its_line(tmp_path):
    path = tmp_path / "names.toml"
    path.write_bytes("a = 1\nname = 'Zoë'\n".encode("cp1252"))
    with pytest.raises(InputError, match="line 2: is not Unicode text"):
        read_text(path)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "profile.toml"
    write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("profile.toml", b"old")]


def test_a_file_that_another_program_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    def held_once(draft, path):
        monkeypatch.setattr(Path, "replace", replace)
        raise PermissionError(13, "Access is denied")

    replace = Path.replace
    monkeypatch.setattr(Path, "replace", held_once)
    write_atomically(tmp_path / "profile.toml", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new"]


def test_a_draft_that_a_kill_left_goes_with_the_next_write_and_no_other_file_does(tmp_path):
    for name in (".winkcam-old.part", ".winkcam-being-written.part", "film.part"):
        (tmp_path / name).touch()
    for name in (".winkcam-old.part", "film.part"):
        os.utime(tmp_path / name, (0, 0))
    write_atomically(tmp_path / "new", b"")
    assert {file.name for file in tmp_path.iterdir()} == {".winkcam-being-written.part", "film.part", "new"}


@pytest.mark.parametrize("line", ["name =\xa0'Ann'", "name = “Ann”"])
def test_what_a_word_processor_slips_in_is_named(tmp_path, line):
    (tmp_path / "a.toml").write_text(f"format = 1\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match="line 2: invalid value; retype its no-break space or curly quotes"):
        TomlFile(tmp_path / "a.toml", 1)
