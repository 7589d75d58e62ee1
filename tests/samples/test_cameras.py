import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples.renderer.cameras import Flat, Panorama, Selfie
from samples.renderer.space import angles_of, heading
from samples.renderer.tables import Chair
from winkcam.capture.layout import Layout, Lens

CAMERAS = [Panorama((1920, 300), position=(0.1, -0.2, 0.3)), Flat((1280, 720), 100, 140, position=(-0.3, 0.3, 0.2))]
CAMERAS += [Selfie.before(Chair(0.2, 0.6, 200), 35, 8)]
inside = st.floats(0.01, 0.99)


@given(st.sampled_from(CAMERAS), inside, inside, st.floats(0.3, 3))
def test_a_point_on_a_pixels_ray_falls_on_that_pixel(camera, x, y, distance_m):
    pixel = np.array([x, y]) * camera.size_px
    point = camera.position + distance_m * camera.rays(pixel[:1], pixel[1:])
    assert camera.project(point)[0] == pytest.approx(pixel)


@given(st.floats(-45, 45))
def test_the_detector_reads_the_direction_that_was_rendered(bearing_deg):
    camera = Flat((1280, 720), 100, 0)
    x, _ = camera.project((camera.position + heading(bearing_deg))[None])[0] / camera.size_px
    assert Lens(Layout.FLAT, 100).azimuth_deg(x) == pytest.approx(bearing_deg, abs=1e-6)


def test_points_across_the_seam_stay_together():
    camera = Panorama((360, 60))
    assert camera.project(camera.position + heading([2, -3]))[:, 0] == pytest.approx([2, -3])


def test_a_flat_camera_does_not_see_behind_itself():
    assert Flat((640, 480), 90, 0).project(np.array([[0.0, -1.0, 0.3]])) is None


@given(st.floats(25, 40), st.floats(-10, 10), st.floats(0, 360))
def test_a_propped_phone_looks_up_at_its_owner(below_deg, aside_deg, facing_deg):
    seat = Chair(0.3, -0.5, facing_deg)
    camera = Selfie.before(seat, below_deg, aside_deg)
    assert angles_of(seat.eyes - camera.position)[1] == pytest.approx(below_deg)
    assert camera.project(seat.eyes[None])[0] / camera.size_px == pytest.approx((0.5, 0.45), abs=0.01)
