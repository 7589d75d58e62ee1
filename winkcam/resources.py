"""Where winkcam's own files and the user's files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent


def shipped(name: str) -> Path:
    """A file of `models/`, `calibration/` or `samples/`: inside the package in a wheel, beside it in a checkout."""
    packed = _PACKAGE / "data"
    return (packed if packed.is_dir() else _PACKAGE.parent) / name


def user_folder() -> Path:
    """The folder of the user's sessions, profiles and settings. It may not exist yet."""
    return Path(os.environ.get("WINKCAM_HOME") or platformdirs.user_data_dir("winkcam", appauthor=False))


def log_folder() -> Path:
    home = os.environ.get("WINKCAM_HOME")
    return Path(home, "logs") if home else platformdirs.user_log_path("winkcam", appauthor=False)
