import json
import shutil

import pytest
from click.testing import CliRunner
from PIL import Image

from tests.vision.photos import path
from winkcam.cli import main


def eyes(*arguments):
    return CliRunner().invoke(main, ["eyes", *map(str, arguments)])


@pytest.fixture
def wall(tmp_path):
    Image.new("RGB", (200, 150), "beige").save(tmp_path / "wall.png")
    return tmp_path / "wall.png"


def test_json_has_a_line_for_each_photo_in_order(tmp_path, wall):
    accented = shutil.copy(path("left_wink"), tmp_path / "clin d'œil.jpg")
    result = eyes(accented, wall, "--json")
    assert (result.exit_code, result.stderr) == (0, "")
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"file": str(accented), "left": "shut", "right": "open"},
        {"file": str(wall), "left": "unseen", "right": "unseen"},
    ]


def test_prints_for_people(wall):
    assert eyes(path("left_wink"), path("open"), wall).stdout.splitlines() == [
        f"{path('left_wink')}: left eye shut, right eye open (a wink)",
        f"{path('open')}: left eye open, right eye open",
        f"{wall}: no face found",
    ]


@pytest.mark.parametrize("content", [None, b"", b"a shopping list"])
def test_a_bad_file_is_named_and_the_others_are_still_read(tmp_path, content):
    bad = tmp_path / "bad.jpg"
    if content is not None:
        bad.write_bytes(content)
    result = eyes(bad, path("shut"), "--json")
    assert result.exit_code == 2
    (message,) = result.stderr.splitlines()
    assert message.startswith(f"{bad}: ")
    assert json.loads(result.stdout)["left"] == "shut"
