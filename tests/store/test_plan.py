import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scripted import CAMERA, PLAN
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.source import Camera, Source, SourceKind
from winkcam.errors import InputError
from winkcam.game import Rules
from winkcam.store.plan import SeatedPlayer, read_plan, write_plan
from winkcam.vision.seating import EyeLevels, EyeProfile, FacePosition, Facing, GestureProfile, GestureShape, Seat

WEBCAM = Camera(Source(SourceKind.WEBCAM, r"\\?\usb#vid_046d", "Caméra"), Lens(Layout.FLAT, 90))
EYES = EyeProfile(EyeLevels(0.1, 0.9, 0.5), EyeLevels(np.float32(0.25), 0.8, 0.6), 0.4, "left")
GESTURES = (GestureProfile("nod", GestureShape(-12.5, 0.6, 0.05, 3), 8, is_distinct=True), GestureProfile("kiss"))
PLACES = (FacePosition(0, 9, 0.5, 0.4, 0.04, np.float64(-12)), FacePosition(1, 0, 0.1, 0.4, 0.2))


@settings(max_examples=25)
@given(name=st.text("aé🎭 \"'\\\n\r\0\x7f[]#=<>/"))
def test_a_plan_comes_back_as_it_was(tmp_path_factory, name):
    calibrated = SeatedPlayer("teal", name, Seat(7, PLACES, "nod", EYES, (Facing(1, 0, 20.5, -3),), GESTURES))
    players = (*PLAN.players, calibrated, SeatedPlayer("pink", name, Seat(5)))
    plan = replace(PLAN, players=players, cameras=(CAMERA, WEBCAM), cards=24, rules=Rules.BOX, referee_only=True)
    folder = tmp_path_factory.mktemp("session")
    write_plan(folder, plan, recorded=False)
    stored = read_plan(folder)
    assert (stored.plan, stored.recorded) == (plan, False)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 4", "format = 5", "has format 5"),
        ('colour = "green"', 'colour = "../x"', "`players.colour` must be one of red, blue"),
        ('name = "Player 1"', "name = 5", "`players.name` must be text"),
        ('rules = "refereed"', 'rules = "house"', "`rules` must be one of"),
        ("recorded = true", 'recorded = "no"', "`recorded` must be true or false"),
        ("seat = 2", "seat = ", "invalid value"),
    ],
)
def test_a_wrong_value_names_its_line(tmp_path, old, new, cause):
    write_plan(tmp_path, PLAN)
    text = (tmp_path / "table.toml").read_text()
    (tmp_path / "table.toml").write_text(text.replace(old, new))
    with pytest.raises(InputError, match=cause) as refusal:
        read_plan(tmp_path)
    assert refusal.value.line == text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize("value", ["inf", "-inf", "nan", "1e308", "true", '"12"', "[]", "{}", "9" * 400])
def test_no_number_of_a_stored_plan_may_be_wild(tmp_path, value):
    text = (Path(__file__).parent / "format1" / "table.toml").read_text()
    for number in re.finditer(r"(\w+) = -?\d+\.\d+", text):
        (tmp_path / "table.toml").write_text(f"{text[: number.start()]}{number[1]} = {value}{text[number.end() :]}")
        with pytest.raises(InputError, match=f"{number[1]}` must be a") as refusal:
            read_plan(tmp_path)
        assert refusal.value.line == text[: number.start()].count("\n") + 1


def test_a_plan_of_format_3_opens_with_no_gestures(tmp_path):
    write_plan(tmp_path, PLAN)
    text = (tmp_path / "table.toml").read_text()
    (tmp_path / "table.toml").write_text(text.replace("format = 4", "format = 3").replace("gestures = []\n", ""))
    assert "gestures" not in (tmp_path / "table.toml").read_text()
    assert read_plan(tmp_path).plan == PLAN


def test_a_cameras_password_is_not_stored(tmp_path):
    write_plan(tmp_path, replace(PLAN, cameras=(Camera(Source.of_stream("rtsp://ann:hunter2@127.0.0.1/live")),)))
    assert "hunter2" not in (tmp_path / "table.toml").read_text()
