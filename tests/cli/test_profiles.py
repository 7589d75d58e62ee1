import json

import pytest
from click.testing import CliRunner

from tests.setup.test_profiles import ZOE, put
from winkcam.cli import main
from winkcam.setup.profiles import Profile, list_profiles, save_profile


def winkcam(*arguments):
    return CliRunner().invoke(main, ["profiles", *arguments])


def test_with_no_profiles_it_says_how_to_make_one_and_where_they_go(user_home):
    assert winkcam().stdout == f"No profiles yet: `winkcam calibrate` makes them.\nYour data folder is {user_home}\n"


@pytest.mark.parametrize("arguments", [["--json"], ["list", "--json"], ["--json", "list"]])
def test_json_holds_the_profiles_and_a_broken_file_goes_to_standard_error(arguments):
    saved, broken = save_profile(ZOE), put("broken.toml", b"format = 1\nname = 5\n")
    result = winkcam(*arguments)
    expected = {
        "name": ZOE.name,
        "file": str(saved.path),
        "signal": "nod",
        "winks_with": "right",
        "saved": "2026-12-25",
    }
    assert json.loads(result.stdout) == expected
    assert result.stderr.startswith(f"{broken}: line 2: ")


def test_rename_and_delete():
    save_profile(Profile("Sam"))
    put("broken.toml", b"?")
    assert winkcam("rename", "sam", "Sam/B").stdout == "Sam is now Sam/B.\n"
    assert "sam-b.toml" in winkcam().stdout
    assert [winkcam("delete", name).exit_code for name in ("Sam/B", "broken")] == [0, 0]
    assert list_profiles() == ([], [])


@pytest.mark.parametrize("arguments", [["delete", "Ann"], ["rename", "Ann", "Bo"]])
def test_an_unknown_profile_is_one_message(arguments):
    result = winkcam(*arguments)
    assert (result.exit_code, result.stderr) == (2, "Ann: there is no such profile; `winkcam profiles` lists them\n")
