import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.build import eye_batches
from models.camera import PoorCamera, truth_of
from models.eye_set import AROUND_HEIGHT, AROUND_WIDTH, EYE
from winkcam.vision.faces.eye_patch import PATCH_HEIGHT, PATCH_WIDTH


def eye(gap_mm=9.0, unshut_gap_mm=9.0, seen=1.0, turn_deg=0.0, off_centre_px=0):
    around = np.random.default_rng(0).integers(256, size=(AROUND_HEIGHT, AROUND_WIDTH, 3))
    centre = (AROUND_WIDTH / 2, AROUND_HEIGHT / 2 + off_centre_px)
    return np.array([(around, centre, gap_mm, unshut_gap_mm, seen, turn_deg, 0, False)], EYE)[0]


@given(unshut_gap_mm=st.floats(2, 14), share=st.floats(0, 1))
def test_shut_rises_to_one_as_the_lids_close(unshut_gap_mm, share):
    wide, between, met = (truth_of(eye(part * unshut_gap_mm, unshut_gap_mm)).shut for part in (1, share, 0))
    assert 0 <= wide <= between <= met == 1


def test_a_narrow_eye_is_less_shut_than_a_blink_with_the_same_gap():
    assert truth_of(eye(4.5, unshut_gap_mm=4.5)).shut < 0.3 < truth_of(eye(4.5, unshut_gap_mm=10)).shut


@pytest.mark.parametrize(("seen", "turn_deg", "hidden"), [(0.35, 55, 0), (0.2, 0, 1), (0.05, 75, 1)])
def test_a_turned_eye_may_show_less_than_a_covered_one(seen, turn_deg, hidden):
    assert truth_of(eye(seen=seen, turn_deg=turn_deg)).hidden == hidden


def test_an_eye_that_the_mesh_missed_is_hidden():
    camera, found, missed = PoorCamera(0), eye(), eye(off_centre_px=32)
    assert np.mean([camera.shoot(found)[1].hidden for _ in range(200)]) < 0.15
    assert np.mean([camera.shoot(missed)[1].hidden for _ in range(200)]) > 0.9


def test_batches_follow_from_their_seed(monkeypatch):
    monkeypatch.setattr("models.build._POOL", 64)
    eyes = np.array([eye(), eye(gap_mm=0)])
    (patches, truth), (again, _), (other, _) = (next(eye_batches(eyes, seed)) for seed in (0, 0, 1))
    assert patches.shape == (len(truth), PATCH_HEIGHT, PATCH_WIDTH)
    assert np.array_equal(patches, again)
    assert not np.array_equal(patches, other)
