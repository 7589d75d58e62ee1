import numpy as np
import pytest

from models.camera import PoorCamera
from models.pairs import filmed_pairs
from models.sketch import sketched_takes
from models.takes import EYE_FRAME, Act
from winkcam.vision.faces.eye_model import CLOSING, HIDDEN, OUTPUTS, SEALED, EyeModel
from winkcam.vision.faces.eye_patch import HEIGHT, WIDTH


@pytest.fixture(scope="module")
def takes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("models.sketch.TAKES_PER_SHARD", 6)
        return sketched_takes(seed=9000)


def frame(seen=1.0, turn_deg=0.0):
    frames = np.zeros(1, EYE_FRAME)
    frames["around"], frames["seen"], frames["turn_deg"] = 120, seen, turn_deg
    return frames[0]


@pytest.mark.parametrize(("seen", "turn_deg", "hidden"), [(0.35, 55, 0), (0.2, 0, 1), (0.05, 75, 1)])
def test_a_turned_eye_may_show_less_than_a_covered_one(seen, turn_deg, hidden):
    camera = PoorCamera(0)
    assert camera.film([frame(seen, turn_deg)], camera.optics(), cover_chance=0)[1] == pytest.approx([hidden])


def test_nothing_covers_the_reference():
    camera = PoorCamera(0)
    hidden = np.array([camera.film([frame()] * 3, camera.optics(), cover_chance=1)[1] for _ in range(20)])
    assert not hidden[:, 0].any()
    assert hidden[:, 1:].max() == 1


def test_a_sketch_s_lids_meet_only_where_it_is_shut(takes):
    assert (takes[..., [Act.SHUT, Act.LEFT_WINK, Act.TURNED_SHUT]]["gap_mm"] == 0).all()
    assert (takes[..., Act.REST]["gap_mm"] >= 4).all()


def test_pairs_follow_from_their_seed(takes):
    (pairs, truth), (again, _), (other, _) = (filmed_pairs([takes], [1], 20, seed) for seed in (0, 0, 1))
    assert (pairs.shape, truth.shape) == ((20, 7, 2, HEIGHT, WIDTH), (20, 7, len(OUTPUTS)))
    assert np.array_equal(pairs, again)
    assert not np.array_equal(pairs, other)


def test_every_film_opens_with_its_eye_shut_and_then_at_rest(takes):
    _, truth = filmed_pairs([takes], [1], 20, seed=0)
    assert (truth[:, :2, SEALED] == (1, 0)).all()


def test_the_shipped_model_reads_pairs_that_it_has_not_seen(takes):
    pairs, truth = map(np.concatenate, filmed_pairs([takes], [1], 50, seed=9000))
    misses = abs(EyeModel().compare(pairs) - truth)[truth[:, HIDDEN] == 0, CLOSING]
    assert misses.mean() < 0.15
