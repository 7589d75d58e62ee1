import math

import cv2
import numpy as np
import pytest

from tests.vision.readings import film
from winkcam.capture.frame import Frame
from winkcam.vision.faces.background import Backgrounds

ROOM = cv2.resize(np.random.default_rng(0).integers(40, 220, (12, 40), dtype=np.uint8), (1600, 480))
FACE = film(seconds=0.1)[0]._replace(x=0.5, y=0.5, size=0.3)
BARE_WALL = (200 - np.linspace(-7, 7, 360) ** 2).astype(np.uint8)[None].repeat(480, axis=0)
"""Darker at the sides, as every lens draws it."""


def room(left_px, light=1.0, shirt=30):
    picture = (light * ROOM[:, left_px : left_px + 360]).astype(np.uint8)
    picture[160:, 110:250] = picture[300:] = shirt
    return picture


def numbers_in(*pictures):
    """The number that each has after standing for a second."""
    backgrounds, numbers = Backgrounds(), []
    for second, grey in enumerate(pictures):
        frames = [Frame(second + n / 10, (grey, grey, grey)) for n in range(10)]
        numbers.append([backgrounds.number_in(frame, FACE) for frame in frames][-1])
    return numbers


@pytest.mark.parametrize("again", [room(100), room(108), room(100, light=0.6), room(100, shirt=200)])
def test_a_phone_that_is_put_back_finds_its_background_again(again):
    assert numbers_in(room(100), room(700), again) == [0, 1, 0]


@pytest.mark.parametrize("left_px", [160, 280, 900])
def test_a_phone_that_is_turned_does_not(left_px):
    assert numbers_in(room(100), room(left_px)) == [0, 1]


def test_a_bare_wall_vouches_for_nothing():
    assert all(map(math.isnan, numbers_in(BARE_WALL, BARE_WALL)))
