import errno
import subprocess
import sys
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from winkcam.capture import devices
from winkcam.cli import main
from winkcam.cli.progress import progress_bar
from winkcam.errors import InputError
from winkcam.log import log_file


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (PermissionError(errno.EACCES, "Permission denied", "games"), 2, "games: Permission denied"),
        (OSError(errno.ENOSPC, "No space left on device"), 2, "winkcam: No space left on device"),
        (ImportError("libGL.so.1: cannot open shared object file: No such file"), 2, "sudo apt install libgl1"),
        (KeyboardInterrupt(), 1, "Aborted!"),
    ],
)
def test_trouble_outside_winkcam_gives_one_line(monkeypatch, error, status, message):
    monkeypatch.setattr(devices, "list_webcams", Mock(side_effect=error))
    result = CliRunner().invoke(main, ["cameras"])
    (line,) = result.stderr.strip().splitlines()
    assert message in line
    assert (result.exit_code, result.stdout) == (status, "")


@pytest.mark.parametrize(
    ("library", "advice"), [("mfplat.dll", "Visual C++ Redistributable"), ("other.dll", "Media Feature Pack")]
)
def test_on_windows_a_library_that_does_not_load_gets_the_advice_that_fits(monkeypatch, tmp_path, library, advice):
    (tmp_path / "System32").mkdir()
    (tmp_path / "System32" / library).touch()
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path))
    monkeypatch.setattr(devices, "list_webcams", Mock(side_effect=ImportError("DLL load failed while importing cv2")))
    result = CliRunner().invoke(main, ["cameras"])
    assert advice in result.stderr and len(result.stderr.splitlines()) == 1
    assert (result.exit_code, result.stdout) == (2, "")


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "winkcam", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "cv2", "av", "PIL", "PyQt6", "msgspec", "aiohttp"}


def test_without_a_command_or_a_screen_it_prints_the_help():
    result = CliRunner().invoke(main, [], env={"QT_QPA_PLATFORM": "offscreen"})
    assert (result.exit_code, "Commands:" in result.stdout) == (0, True)


@pytest.fixture
def dialogs(monkeypatch):
    shown = []
    monkeypatch.setattr("winkcam.ui.desktop.has_screen", lambda: True)
    monkeypatch.setattr("winkcam.ui.app.show_failure", shown.append)
    return shown


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(InputError("games", "is full"), 2, "games: is full"), (KeyError(12), 1, "internal error (KeyError)")],
)
def test_started_from_the_desktop_a_failure_gets_a_dialog_and_a_line_in_the_log(
    monkeypatch, dialogs, error, status, message
):
    monkeypatch.setattr("winkcam.ui.app.run", Mock(side_effect=error))
    assert CliRunner().invoke(main, []).exit_code == status
    assert [message in each for each in dialogs] == [True]
    assert ("is full" if status == 2 else "KeyError") in log_file().read_text()


def test_a_script_that_reads_the_streams_gets_no_dialog(dialogs):
    assert (CliRunner().invoke(main, ["cards", "deck.txt"]).exit_code, dialogs) == (2, [])


@pytest.mark.parametrize("arguments", [["cards", "deck.txt"], ["cards", "--paper", "a9"]])
def test_without_streams_a_refusal_gets_a_dialog_and_progress_is_harmless(monkeypatch, dialogs, arguments):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert [arguments[-1] in each for each in dialogs] == [True]
    with progress_bar("Reading") as show:
        show(1, 2)
