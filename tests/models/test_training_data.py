import numpy as np
import pytest

from models.examples import TrueWink, labelled_candidates, restyled
from models.footage import Scene
from models.judge import Example, fit
from tests.vision.readings import eyes, film
from winkcam.vision.signals.wink_judge import BIAS, Measures, features, judge_weights


@pytest.mark.parametrize("seed", range(8))
def test_a_restyled_wink_is_still_that_eye_s_and_leaves_the_rest_alone(seed):
    readings, wink = film((2, 2.6, eyes(left=1)), seconds=4), TrueWink("left", 2, 2.59, 1)
    changed = restyled(readings, [wink], np.random.default_rng(seed))
    assert changed != readings
    assert [each for each in changed if not 1.7 < each.t_s < 2.9] == [
        each for each in readings if not 1.7 < each.t_s < 2.9
    ]
    assert [(each.eye, truth) for each, truth in labelled_candidates(changed, [wink]) if truth] == [("left", 1)]


@pytest.mark.parametrize("name", ["red_sweater_1", "flick-red_sweater_2", "both_ends-red_sweater", "red_sweater-dim"])
def test_every_clip_of_one_person_is_left_out_together(tmp_path, name):
    assert Scene(tmp_path / f"{name}.json", {}, None, []).person == "red_sweater"


def test_the_judge_learns_what_tells_a_wink_and_never_a_negative_weight():
    rng = np.random.default_rng(0)
    examples = [
        Example("anyone", {"for": truth + rng.normal(0, 0.5), "against": rng.normal(-truth, 0.5)}, truth, 1)
        for truth in [0, 1] * 100
    ]
    weights = fit(examples)
    assert weights["for"] > 2
    assert weights["against"] == 0


def test_the_shipped_judge_has_a_weight_for_each_feature_and_none_is_negative():
    (candidate, _), *_ = labelled_candidates(film((1, 1.3, eyes(left=1)), seconds=2), [])
    weights = dict(judge_weights())
    del weights[BIAS]
    assert weights.keys() == features(Measures(candidate)).keys()
    assert min(weights.values()) >= 0
