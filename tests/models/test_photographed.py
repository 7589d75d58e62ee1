import json
from pathlib import Path

import cv2
import numpy as np
import pytest

import models
from models.fairface import adults
from models.photographed import PhotographedEye, Style
from tests.vision.photos import photo
from winkcam.vision.faces.eye_model import SHUT, EyeModel
from winkcam.vision.faces.eye_patch import PATCH_HEIGHT, PATCH_WIDTH
from winkcam.vision.faces.photo_face import largest_face

STYLE = Style.random(np.random.default_rng(0))


def left_eye(name, gap_mm):
    face = largest_face(photo(name))
    return PhotographedEye(cv2.cvtColor(face.portrait, cv2.COLOR_RGB2GRAY), face.points, 0, gap_mm)


def reads_shut(frame):
    smaller = cv2.resize(frame[0], None, fx=0.8, fy=0.8).astype(np.uint8)
    patch = cv2.getRectSubPix(smaller, (PATCH_WIDTH, PATCH_HEIGHT), (41, 43))
    return EyeModel().read(patch)[SHUT] > 0.6


@pytest.mark.parametrize(
    ("host", "donor", "is_shut"), [("open", "shut", True), ("shut", "open", False), ("open", "looking_right", False)]
)
def test_a_graft_looks_and_is_labelled_as_its_donor(host, donor, is_shut):
    frame = left_eye(host, 5).with_graft(left_eye(donor, 0 if is_shut else 8)).frame(STYLE)
    assert (reads_shut(frame), frame[1]) == (is_shut, 0 if is_shut else 8)


def test_a_painted_lid_shuts_the_eye():
    eye = left_eye("open", 8)
    assert [reads_shut(eye.frame(STYLE, shut)) for shut in (0, 1)] == [False, True]


def test_only_adults_are_learned_from(tmp_path):
    ages = ["0-2", "03-Sep", "Oct-19", "10-19", "20-29", "more than 70"]
    (tmp_path / "fair_face/train").mkdir(parents=True)
    for number in range(len(ages)):
        (tmp_path / f"fair_face/train/{number}.jpg").touch()
    rows = [f"train/{number}.jpg,{age}" for number, age in enumerate(ages)]
    (tmp_path / "fairface_label_train.csv").write_text("\n".join(["file,age", *rows]))
    assert [path.stem for path in adults(tmp_path, "train")] == ["4", "5"]


def test_no_photo_has_two_labels():
    lists = json.loads((Path(models.__file__).parent / "fairface.json").read_text()).values()
    assert sum(map(len, lists)) == len(set().union(*lists))
