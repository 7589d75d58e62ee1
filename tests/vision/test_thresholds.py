import pytest

from winkcam.errors import InputError
from winkcam.resources import shipped
from winkcam.vision.thresholds import load_thresholds, shipped_thresholds


@pytest.fixture
def own_file(user_home):
    (user_home / "calibration").mkdir()
    return user_home / "calibration" / "defaults.toml"


def test_a_user_s_file_changes_only_what_it_names(own_file):
    own_file.write_text("format = 1\n[wink]\ngap = 0.3\n")
    assert load_thresholds().wink.gap == 0.3
    assert load_thresholds().wink.shut == shipped_thresholds().wink.shut
    assert load_thresholds().sight == shipped_thresholds().sight


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_copy_saved_by_notepad_reads_the_same(own_file, encoding):
    own_file.write_text(shipped("calibration/defaults.toml").read_text("utf-8"), encoding, newline="\r\n")
    assert load_thresholds() == shipped_thresholds()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 1\n[wink]\n\ngap = 0,3\n", "line 4: expected newline"),
        ("format = 1\n[wink]\n# gap = 1\ngap = 3\n", "line 4: `wink.gap` must be a number from 0.1 to 1, not 3"),
        ("format = 1\n[wink]\ngap = nan\n", "line 3: `wink.gap` must be a number"),
        ("format = 1\n[wink]\ngap = true\n", "line 3: `wink.gap` must be a number"),
        ("format = 1\n[wink]\ngapp = 0.3\n", "line 3: [wink] has no setting `gapp`"),
        ("format = 1\n[blink]\n", "line 2: `blink` is not one of the sections"),
        ("\nformat = 2\n", "line 2: has format 2"),
        ("[wink]\n", "needs the line `format = 1`"),
    ],
)
def test_a_broken_file_names_its_line(own_file, text, message):
    own_file.write_text(text)
    with pytest.raises(InputError) as refusal:
        load_thresholds()
    assert str(refusal.value).startswith(f"{own_file}: {message}")
