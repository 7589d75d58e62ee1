import numpy as np
import pytest

from winkcam.vision.faces.appearance import Appearance, Snapshot

COLOURS = np.arange(12, dtype=np.float32).reshape(4, 3) / 10
FRONT, OTHER_EDGES = np.eye(2, dtype=np.float32)


@pytest.mark.parametrize(
    ("yaw_deg", "colours", "lost_s", "is_owner"),
    [(60, COLOURS, 0.1, True), (10, COLOURS, 0.1, False), (60, COLOURS[::-1], 0.1, False), (60, COLOURS, 1.5, False)],
    ids=["the owner in profile", "other edges from the front", "other colours in profile", "back after an absence"],
)
def test_after_the_mesh_flickers_only_a_profile_passes_by_its_colours(yaw_deg, colours, lost_s, is_owner):
    appearance = Appearance()
    for frame in range(31):
        appearance.is_same(frame / 10, lambda: Snapshot(COLOURS, FRONT), broke_off=False)
    assert (
        appearance.is_same(3 + lost_s, lambda: Snapshot(colours, OTHER_EDGES, (yaw_deg, 0)), broke_off=True) == is_owner
    )
