from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vision.photos import photo
from winkcam.vision.faces.closing_model import (
    CHANGE,
    CLOSING,
    CUT_HEIGHT,
    CUT_WIDTH,
    MARGIN,
    EyesLook,
    OpenEyes,
    aligned,
    eye_patch_in,
    with_cheek,
)
from winkcam.vision.faces.eye_patch import cut, cut_eye_patches, patch_to_image
from winkcam.vision.faces.photo_face import largest_face
from winkcam.vision.faces.workers import CLOSING_MODELS


@cache
def face():
    found = largest_face(photo("left_wink"))
    return cv2.cvtColor(found.portrait, cv2.COLOR_RGB2GRAY), found.points


def patches(slip_px=(0, 0)):
    """The shut eye and the open one. The right is mirrored, so each can stand in for the other."""
    grey, points = face()
    matrices = with_cheek(patch_to_image(points + np.float32([*slip_px, 0])))
    return [cut(grey, matrix, CUT_WIDTH, CUT_HEIGHT) for matrix in matrices]


def look(t_s, left, right, shut):
    return EyesLook(t_s, [left, right], 0, 0, shut, (0, 0), (0.28, 0.28))


def test_the_eye_model_reads_the_patch_that_it_was_trained_on():
    cut_out = np.array([eye_patch_in(patch) for patch in patches()], int)
    assert abs(cut_out - cut_eye_patches(*face())).max() <= 2


@given(*[st.integers(-MARGIN, MARGIN)] * 2)
def test_a_slip_within_the_margin_is_undone(right, down):
    _, opened = patches()
    now, reference = aligned(np.roll(opened, (down, right), (0, 1)), opened)
    assert np.array_equal(now, reference)


@pytest.mark.parametrize("held_s", [0.1, 1.5])
def test_a_shut_eye_is_compared_with_the_open_one_before_it(held_s):
    (shut, opened), open_eyes = patches(), OpenEyes(CLOSING_MODELS.lend)
    open_eyes.compare(look(0, opened, opened, (0, 0)))
    for t_s in np.arange(0.03, held_s, 1 / 30):
        left, right = open_eyes.compare(look(t_s, shut, opened, (1, 0)))
    assert left[CLOSING] > 0.8
    assert right[CLOSING] < 0.1


def test_an_open_eye_that_the_eye_model_misreads_has_not_closed():
    (_, opened), (_, slipped), open_eyes = patches(), patches((2, -2)), OpenEyes(CLOSING_MODELS.lend)
    open_eyes.compare(look(0, opened, opened, (0, 0)))
    left, _ = open_eyes.compare(look(0.1, slipped, opened, (0.9, 0)))
    assert left[CLOSING] < 0.1
    assert left[CHANGE] < 0.1
