import re
import tomllib
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from winkcam.errors import InputError
from winkcam.setup.profiles import (
    Profile,
    delete_profile,
    list_profiles,
    load_profile,
    profiles_folder,
    read_profile,
    rename_profile,
    save_profile,
    tidy_name,
)
from winkcam.vision.seating import EyeLevels, EyeProfile, GestureProfile, GestureShape

FORMAT_1 = Path(__file__).parent / "format_1" / "profile.toml"
TEXT = FORMAT_1.read_text(encoding="utf-8")
EYES = EyeProfile(EyeLevels(0.006, 0.987, 0.6), EyeLevels(0.35, 0.99, 0.45), 0.43, "right")
ZOE = Profile("Zoë 🎭", EYES, "nod", "teal", date(2026, 12, 25))


def put(name, data):
    profiles_folder().mkdir(exist_ok=True)
    (path := profiles_folder() / name).write_bytes(data)
    return path


def test_a_format_1_profile_opens():
    assert load_profile(str(FORMAT_1)) == replace(ZOE, path=FORMAT_1)


def test_a_format_1_profile_is_saved_whole_in_format_2():
    saved = save_profile(replace(read_profile(FORMAT_1), path=None)).path.read_text(encoding="utf-8")
    before = tomllib.loads(TEXT)
    assert tomllib.loads(saved) == before | {
        "format": 2,
        "gestures": [],
        "eyes": before["eyes"] | {"is_distinct": True},
    }


def test_the_other_signals_come_back_from_a_profile():
    nod = GestureProfile("nod", GestureShape(-12.5, 0.6, 0.05, 3), 8, is_distinct=True)
    saved = save_profile(replace(ZOE, gestures=(nod, GestureProfile("kiss"))))
    assert read_profile(saved.path) == saved


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_reads_the_same(encoding):
    path = put("zoe.toml", TEXT.replace("\n", "\r\n").encode(encoding))
    assert read_profile(path) == replace(ZOE, path=path)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text(st.characters(), min_size=1).filter(tidy_name)
    | st.sampled_from(["../../up", "C:\\x", "CON", "nul.txt", "<b>", '"""', ".", "李", "🎭" * 99, "a\nb"])
)
def test_any_name_comes_back_from_a_file_that_every_system_allows(name):
    saved = save_profile(Profile(name))
    assert saved.path.parent == profiles_folder()
    assert re.fullmatch(r"[a-z0-9-]{1,50}\.toml", saved.path.name)
    assert saved.path.stem not in ("con", "nul")
    assert read_profile(saved.path).name == tidy_name(name)
    delete_profile(saved.path)


def test_two_players_called_the_same_keep_their_own_profiles():
    first, second = save_profile(Profile("Sam", EYES)), save_profile(Profile("sam"))
    assert list_profiles().profiles == [first, second]
    with pytest.raises(InputError, match=r"2 profiles have this name.*sam\.toml, sam-2\.toml"):
        load_profile("Sam")
    assert (load_profile("sam.toml"), load_profile("sam-2")) == (first, second)


def test_a_name_is_found_however_its_accents_and_capitals_are_typed():
    saved = save_profile(Profile("Zo\u00eb"))
    assert load_profile(" zoe\u0308") == saved


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 3", "line 2: has format 3"),
        ('name = "Zoë 🎭"', "name = Zoë", "line 3: invalid value"),
        ('name = "Zoë 🎭"', 'name = " "', "line 3: needs a name"),
        ('"teal"', "7", "line 4: `colour`"),
        ('"nod"', '["nod"]', "line 5: `signal` must be one of wink"),
        ("2026-12-25", '"today"', "line 6: `saved`"),
        ('"right"', '"both"', "line 9: `eyes.winks_with` must be one of"),
        ("gap = 0.43", "gap = nan", "line 10: `eyes.gap` must be a number"),
        ("gap = 0.43", "gap = 0,43", "line 10: "),
        ("shut = 0.99\n", "shut = 0.1\n", "line 19: the right eye's `shut` cannot be less"),
        ("threshold = 0.45", "", "line 17: `eyes.right.threshold` is missing"),
    ],
)
def test_a_broken_profile_names_its_line_and_is_never_overwritten(old, new, message):
    sound = save_profile(ZOE)
    broken = TEXT.replace(old, new).encode()
    sound.path.write_bytes(broken)
    profiles, (error,) = list_profiles()
    assert not profiles
    assert str(error).startswith(f"{sound.path}: {message}")
    assert save_profile(sound).path.name == "zoe-2.toml"
    assert rename_profile(sound, "Ann").path.name == "ann.toml"
    assert sound.path.read_bytes() == broken


def test_an_eye_that_never_opens_can_be_saved():
    stuck = replace(EYES, left=EyeLevels(0.99, 0.99, 0.5))
    assert read_profile(save_profile(Profile("Ann", stuck)).path).eyes == stuck


def test_renaming_keeps_the_levels_and_leaves_a_namesake_alone():
    ann = save_profile(Profile("Ann"))
    renamed = rename_profile(save_profile(ZOE), "Ann")
    assert list_profiles().profiles == [ann, replace(ZOE, name="Ann", path=renamed.path)]


def test_an_empty_new_name_loses_nothing():
    saved = save_profile(ZOE)
    with pytest.raises(InputError, match="needs a name"):
        rename_profile(saved, " \t")
    assert list_profiles().profiles == [saved]


def test_another_programs_file_is_not_deleted(tmp_path):
    (other := tmp_path / "pyproject.toml").write_text("[project]\n")
    with pytest.raises(InputError):
        delete_profile(other)
    assert other.exists()


def test_a_folder_that_cannot_be_made_is_named():
    profiles_folder().write_text("in the way")
    with pytest.raises(InputError, match="cannot save the profile of Ann"):
        save_profile(Profile("Ann"))
