import numpy as np
import pytest

from samples.renderer.head import random_look
from samples.renderer.head.surface import Surface, point_normals, rotation, sphere


@pytest.mark.parametrize(
    ("angles", "before", "after"),
    [((90, 0, 0), (0, 0, 1), (1, 0, 0)), ((0, 90, 0), (0, 0, 1), (0, 1, 0)), ((0, 0, 90), (0, 1, 0), (1, 0, 0))],
    ids=["yaw is to the right", "pitch is up", "roll is clockwise"],
)
def test_the_signs_of_angles(angles, before, after):
    assert rotation(*angles) @ before == pytest.approx(after)


def test_normals_of_joined_spheres_point_outward():
    ball = Surface.grid(sphere(12, 20))
    both = Surface.join([ball, Surface(2 * ball.points + 5, ball.quads, ball.paint)])
    assert (np.sum(point_normals(both.points, both.quads) * np.tile(ball.points, (2, 1)), axis=1) > 0.95).all()


def test_a_look_follows_from_its_seed():
    assert len({random_look(np.random.default_rng(seed)) for seed in (1, 1, 2)}) == 2
