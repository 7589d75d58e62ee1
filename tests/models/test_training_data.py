import numpy as np

from models.camera import Dice
from models.closings import proposed_closings
from models.pairs import TakeCamera
from models.sequences import FACE, FilmedPerson
from models.takes import EYE_FRAME, Act


def plain_faces():
    """One face that the networks read without error."""
    faces = np.zeros(1, FACE)
    closing = np.zeros((2, len(Act) + 1))
    closing[:, [Act.THIRD_SHUT, Act.MOSTLY_SHUT, Act.SHUT, Act.TURNED_HALF_SHUT, Act.TURNED_SHUT]] = 0.3, 0.7, 1, 0.5, 1
    closing[[0, 1], [Act.LEFT_WINK, Act.RIGHT_WINK]] = 1
    none = 0 * closing
    faces["measures"] = np.stack([closing, none, none, closing / 3, closing, none, 0.28 * (1 - closing)], axis=-1)
    faces["true_closing"] = closing[:, :-1]
    return faces


def test_a_film_shuts_the_eye_that_its_truth_names():
    readings, winks = FilmedPerson(plain_faces()[0], Dice(0)).film()
    agreed = []
    for wink in (wink for wink in winks if wink.plainness == 1):
        during = [(r.left_closing, r.right_closing) for r in readings if wink.start_s <= r.t_s <= wink.end_s]
        if during:  # A film loses frames, and with them a whole wink now and then.
            agreed.append(np.mean(during, axis=0).argmax() == wink.eye)
    assert agreed
    assert all(agreed)


def test_the_judge_s_training_set_repeats_with_its_seed_and_holds_both_kinds():
    (rows, truth), (again, _) = (proposed_closings(plain_faces(), films=3, seed=1) for _ in range(2))
    assert np.array_equal(rows, again)
    assert np.isfinite(rows).all()
    assert (truth.min(), truth.max()) == (0, 1)


def test_nothing_covers_the_reference():
    frame = np.zeros(1, EYE_FRAME)
    frame["around"], frame["seen"] = 120, 1
    camera = TakeCamera(0)
    hidden = np.array([camera.film([frame[0]] * 3, camera.optics(), cover_chance=1)[1] for _ in range(20)])
    assert not hidden[:, 0].any()
    assert hidden[:, 1:].max() == 1
