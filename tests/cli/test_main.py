import errno
import subprocess
import sys
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from winkcam.capture import devices
from winkcam.cli import main


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (PermissionError(errno.EACCES, "Permission denied", "games"), 2, "games: Permission denied"),
        (OSError(errno.ENOSPC, "No space left on device"), 2, "winkcam: No space left on device"),
        (ImportError("libGL.so.1: cannot open shared object file: No such file"), 2, "sudo apt install libgl1"),
        (ImportError("DLL load failed while importing _framework_bindings"), 2, "Visual C++ Redistributable"),
        (KeyboardInterrupt(), 1, "Aborted!"),
    ],
)
def test_trouble_outside_winkcam_gives_one_line(monkeypatch, error, status, message):
    monkeypatch.setattr(devices, "list_webcams", Mock(side_effect=error))
    result = CliRunner().invoke(main, ["cameras"])
    (line,) = result.stderr.strip().splitlines()
    assert message in line
    assert (result.exit_code, result.stdout) == (status, "")


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "winkcam", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "cv2", "av", "PIL", "PyQt6", "msgspec", "aiohttp"}
