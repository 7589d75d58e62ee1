import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.frames import frame_of
from winkcam.capture import unrolled
from winkcam.capture.frame import Frame
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.unrolled import Box

GREY = np.random.default_rng(1).integers(0, 256, (20, 80), np.uint8)
boxes = st.builds(Box, st.integers(-90, 170), st.integers(-25, 25), st.integers(1, 100), st.integers(1, 30))


def cut(layout, picture, box):
    frame = frame_of(0, np.dstack([picture] * 3))
    return unrolled.cut(Lens(layout), frame, box, box.width, box.height)[..., 0]


def expected(box, sideways):
    padded = np.pad(np.pad(GREY, ((0, 0), (300, 300)), sideways), ((60, 60), (0, 0)), "edge")
    return padded[60 + box.top :][: box.height, 300 + box.left :][:, : box.width]


@given(boxes)
def test_a_panorama_s_edges_meet(box):
    assert np.array_equal(cut(Layout.PANORAMA, GREY, box), expected(box, "wrap"))


@given(boxes)
def test_stacked_strips_read_as_the_panorama_that_they_are(box):
    assert np.array_equal(cut(Layout.STRIPS, np.vstack(np.hsplit(GREY, 2)), box), expected(box, "wrap"))


@given(boxes)
def test_a_flat_picture_s_edges_repeat(box):
    assert np.array_equal(cut(Layout.FLAT, GREY, box), expected(box, "edge"))


def test_positions_go_back_to_the_delivered_picture():
    assert Lens(Layout.STRIPS).in_picture(0.75, 0.4) == pytest.approx((0.5, 0.7))
    assert Lens(Layout.PANORAMA).in_picture(-0.01, 0.4) == pytest.approx((0.99, 0.4))


def test_directions():
    assert Lens(fov_deg=100).azimuth_deg(1) == pytest.approx(50)
    assert Lens(Layout.PANORAMA).azimuth_deg(0.25) == -90
    assert Lens(Layout.PANORAMA).offset(0.98, 0.02) == pytest.approx(0.04)


def test_video_range_and_subsampled_colour_come_out_right():
    planes = (np.full((4, 4), 81, np.uint8), np.full((2, 2), 90, np.uint8), np.full((2, 2), 240, np.uint8))
    assert Frame(0, planes).rgb()[0, 0].tolist() == pytest.approx([255, 0, 0], abs=1)
