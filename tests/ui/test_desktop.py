import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from winkcam.cli import main
from winkcam.errors import InputError
from winkcam.ui import desktop

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen and its libraries")


@pytest.fixture
def no_screen(monkeypatch):
    for variable in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)


@linux_only
def test_play_says_so_where_there_is_no_screen(no_screen):
    done = CliRunner().invoke(main, ["play"])
    assert (done.exit_code, "no screen" in done.stderr, desktop.has_screen()) == (2, True, False)


def test_play_refuses_a_camera_that_is_no_video_before_it_opens_a_window(tmp_path):
    done = CliRunner().invoke(main, ["play", "--camera", str(tmp_path / "gone.mp4")])
    assert (done.exit_code, "gone.mp4" in done.stderr) == (2, True)


def test_play_refuses_a_folder_that_cannot_be_written_before_the_set_up(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(desktop, "prepare_for_qt", lambda: None)
    monkeypatch.setattr("winkcam.ui.app.run", lambda load, full_screen: load())
    done = CliRunner().invoke(main, ["play", "--out", str(tmp_path / "file" / "friday")])
    assert (done.exit_code, "friday" in done.stderr) == (2, True)


@linux_only
def test_a_missing_library_is_named_with_its_package(no_screen, monkeypatch):
    monkeypatch.setattr(desktop, "_x_server_answers", lambda: True)
    monkeypatch.setattr(desktop, "_plugin_error", lambda platform: "libxcb-cursor.so.0")
    monkeypatch.setattr(desktop, "_load_error", lambda library: "missing" if "cursor" in library else None)
    with pytest.raises(InputError, match=r"sudo apt install libxcb-cursor0$"):
        desktop.prepare_for_qt()


def test_opencvs_plugins_are_kept_from_qt(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM_PLUGIN_PATH", "/venv/site-packages/cv2/qt/plugins")
    desktop.prepare_for_qt()
    assert "QT_QPA_PLATFORM_PLUGIN_PATH" not in os.environ


def test_the_window_is_up_before_the_slow_imports_and_bad_input_closes_it():
    program = """
import sys
from PyQt6.QtWidgets import QApplication
from winkcam.errors import InputError
from winkcam.ui.app import run

def load():
    raise InputError("file", f"{len(QApplication.topLevelWindows())} window, {'numpy' in sys.modules}")
try:
    run(load)
except InputError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120, check=True)
    assert done.stdout == "file: 1 window, False\n"
