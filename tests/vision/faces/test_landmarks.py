import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from winkcam.vision.faces.landmarks import brows_and_pucker


def face(brow_y=-33.0, mouth_width=56.0, opening=0.0):
    """The landmarks that are measured, on a face whose outer eye corners are 100 apart."""
    points = np.zeros((478, 3), np.float32)
    points[[33, 133, 362, 263], 0] = -50, -17, 17, 50
    points[[105, 66, 296, 334], :2] = [(x, brow_y) for x in (-38, -22, 22, 38)]
    points[[61, 291], 0] = -mouth_width / 2, mouth_width / 2
    points[[0, 13, 14, 17], 1] = 68, 76, 76 + opening, 87 + opening
    return points


@given(st.tuples(*[st.floats(-0.8, 0.8)] * 3), st.floats(0.2, 5))
def test_the_measures_ignore_the_heads_pose_and_size(turn_rad, scale):
    moved = face() @ cv2.Rodrigues(np.array(turn_rad))[0] * scale + 128
    assert brows_and_pucker(moved) == pytest.approx((0.33, 0.63), abs=1e-4)


def test_each_measure_follows_its_own_part_of_the_face():
    assert brows_and_pucker(face(brow_y=-40)) == pytest.approx((0.4, 0.63))
    assert brows_and_pucker(face(mouth_width=40)) == pytest.approx((0.33, 0.79))


def test_an_open_mouth_is_less_of_a_pucker():
    assert brows_and_pucker(face(mouth_width=40, opening=20))[1] < brows_and_pucker(face(mouth_width=40))[1]
