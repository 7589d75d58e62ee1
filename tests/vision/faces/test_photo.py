import csv

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.vision.photos import EYES, photo
from winkcam.capture.photo import load_photo
from winkcam.vision.faces.photo import PhotoMeasures, judge, read_eyes

LEFT_WINK = ("shut", "open")


@pytest.mark.parametrize("name", EYES)
def test_reads_rendered_faces_and_their_mirror_images(name):
    assert read_eyes(photo(name)) == EYES[name]
    assert read_eyes(np.fliplr(photo(name)).copy()) == EYES[name][::-1]


@pytest.mark.parametrize("roll_deg", [35, 90, 180, 270])
def test_a_rolled_face_keeps_its_left_and_right(roll_deg):
    rolled = Image.fromarray(photo("left_wink")).rotate(roll_deg, Image.Resampling.BICUBIC, expand=True)
    assert read_eyes(np.array(rolled)) == LEFT_WINK


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda rgb: rgb[105:255, 75:205], id="cropped tight"),
        pytest.param(lambda rgb: cv2.resize(rgb, None, fx=0.45, fy=0.45, interpolation=cv2.INTER_AREA), id="tiny"),
        pytest.param(lambda rgb: cv2.resize(rgb, None, fx=12, fy=12), id="huge"),
        pytest.param(lambda rgb: np.pad(rgb, ((1500, 200), (2500, 200), (0, 0)), constant_values=90), id="far off"),
        pytest.param(lambda rgb: rgb // 4, id="dark"),
    ],
)
def test_finds_the_face_however_it_is_framed(change):
    assert read_eyes(np.ascontiguousarray(change(photo("left_wink")))) == LEFT_WINK


@pytest.mark.parametrize(("large", "small"), [("left_wink", "shut"), ("shut", "left_wink")])
def test_reads_the_largest_face(large, small):
    beside = np.pad(cv2.resize(photo(small), (196, 224)), ((48, 48), (0, 0), (0, 0)), mode="edge")
    assert read_eyes(np.hstack([beside, photo(large)])) == EYES[large]


@pytest.mark.parametrize("size", [(1, 1), (1, 4000), (300, 400)])
def test_a_picture_of_noise_has_no_face(size):
    assert read_eyes(np.random.default_rng(0).integers(256, size=(*size, 3), dtype=np.uint8)) is None


pairs = st.tuples(st.floats(0, 1), st.floats(0, 1)).map(np.array)


@given(shut=pairs, hidden=pairs, lid=pairs, yaw_deg=st.floats(-90, 90))
def test_judging_favours_neither_side_and_never_reads_a_hidden_eye(shut, hidden, lid, yaw_deg):
    eyes = judge(PhotoMeasures(shut, hidden, lid, yaw_deg, 0))
    assert judge(PhotoMeasures(shut[::-1], hidden[::-1], lid[::-1], -yaw_deg, 0)) == eyes[::-1]
    assert all(state == "unseen" for state, chance in zip(eyes, hidden, strict=True) if chance > 0.9)


@given(shut=st.floats(0, 0.9), lid=st.floats(0, 0.4))
def test_eyes_that_are_much_alike_are_never_a_wink(shut, lid):
    left, right = judge(PhotoMeasures(np.array([shut, shut + 0.1]), np.zeros(2), np.array([lid + 0.02, lid]), 0, 0))
    assert left == right


@pytest.mark.parametrize(("yaw_deg", "left"), [(30, "shut"), (47, "unseen"), (-47, "shut")])
def test_a_far_eye_near_profile_is_not_called_shut(yaw_deg, left):
    assert judge(PhotoMeasures(np.array([0.95, 0]), np.zeros(2), np.array([0.1, 0.3]), yaw_deg, 0)) == (left, "open")


def test_figures_on_real_photos(scoring_data):
    """Every wink, and every fourth of the other photos."""
    rows = list(csv.DictReader((scoring_data / "photos/truth.csv").read_text().splitlines()))
    found, false_calls, right = [], 0, []
    for number, row in enumerate(rows):
        if row["label"] != "wink" and number % 4:
            continue
        eyes = read_eyes(load_photo(scoring_data / "photos" / row["file"]))
        called = {LEFT_WINK: "left", LEFT_WINK[::-1]: "right"}.get(eyes)
        if row["label"] == "wink":
            found.append(called == row["eye"])
            continue
        false_calls += called is not None
        if abs(int(row["yaw"] or 0)) <= 30:
            right.append(eyes == ("open" if row["label"] == "open" else "shut",) * 2)
    assert np.mean(found) >= 0.9
    assert false_calls <= 1
    assert np.mean(right) >= 0.93
