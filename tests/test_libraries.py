import ctypes
from pathlib import Path
from types import SimpleNamespace

import pytest

from winkcam import libraries


@pytest.mark.parametrize(
    ("system", "name", "native"), [("win32", "Zoë", "ZO~1"), ("win32", "Zoe", "Zoe"), ("darwin", "Zoë", "Zoë")]
)
def test_only_an_accented_path_on_windows_takes_its_short_name(monkeypatch, system, name, native):
    def shorten(_name, short, _length):
        short.value = "ZO~1"
        return len(short.value)

    windll = SimpleNamespace(kernel32=SimpleNamespace(GetShortPathNameW=shorten))
    monkeypatch.setattr(ctypes, "windll", windll, raising=False)
    monkeypatch.setattr(libraries, "sys", SimpleNamespace(platform=system))
    assert libraries.native_path(Path(name)) == native
