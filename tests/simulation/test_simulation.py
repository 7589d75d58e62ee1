from collections import Counter

import pytest

from tests.simulation.fixes import FIXES, first_wrong_seed
from tests.simulation.play import play, without_pictures
from tests.simulation.story import Act, Fault, Story, draw
from winkcam.game import Verdict

QUICK_SEEDS = 150


@pytest.fixture(autouse=True)
def quickly():
    with without_pictures():
        yield


def story(cameras, faults, wink_s=None):
    """The number is called at 4 s, and the buzzer pressed at 9 s."""
    acts = [Act("wink", wink_s, wink_s + 0.3)] if wink_s else []
    showing = list(range(len(cameras)))
    return Story(0, "harsh", [(kind, 30) for kind in cameras], showing, acts, faults, 7, 9, 0, 0, 9.5)


def test_a_fault_never_turns_one_verdict_into_the_other_and_mild_ones_seldom_cost_any():
    outcomes = {seed: play(draw(seed)) for seed in range(QUICK_SEEDS)}
    assert [seed for seed, outcome in outcomes.items() if outcome.is_wrong] == []
    for severity, least_share in (("none", 0.7), ("mild", 0.6), ("harsh", 0.1)):
        count = Counter(outcome.verdict for seed, outcome in outcomes.items() if draw(seed).severity == severity)
        assert count[Verdict.SEEN] and count[Verdict.CLEAR]
        assert count[Verdict.SEEN] + count[Verdict.CLEAR] >= least_share * count.total()


@pytest.mark.parametrize("kind", ["webcam", "mjpeg", "rtsp", "phone"])
@pytest.mark.parametrize(("wink_s", "verdict"), [(None, "clear"), (3, "clear"), (7, "seen"), (10, "clear")])
def test_every_kind_of_camera_gives_both_verdicts(kind, wink_s, verdict):
    assert play(story([kind], [], wink_s)).verdict == verdict


@pytest.mark.parametrize(("wink_s", "verdict"), [(None, "clear"), (8, "seen")])
def test_a_ruling_waits_for_a_phone_that_was_five_seconds_without_wi_fi(wink_s, verdict):
    assert play(story(["phone"], [Fault("burst", 0, 7.5, 12.5, 0)], wink_s)).verdict == verdict


def test_a_wink_that_only_a_late_view_shows_is_seen():
    faults = [Fault("moved", 0, 6, 8, 0), Fault("lag", 1, 2, 3.35, 0)]
    assert play(story(["webcam", "rtsp"], faults, wink_s=7)).verdict == "seen"


@pytest.mark.parametrize("wink_s", [6.5, 7.3, 7.5, 7.7])
def test_a_wink_in_the_backlog_of_an_mjpeg_stream_is_never_cleared(wink_s):
    throttled = Fault("throttle", 0, 5, 8, size=(22 / 30 - 0.3) / 0.6)
    assert play(story(["mjpeg"], [throttled], wink_s)).verdict != "clear"


@pytest.mark.parametrize("behind_s", [1.5, 2])
@pytest.mark.parametrize(("wink_s", "wrong"), [(3.5, "seen"), (8.5, "clear")])
def test_an_mjpeg_stream_that_has_fallen_behind_moves_no_wink_over_a_boundary(behind_s, wink_s, wrong):
    assert play(story(["mjpeg"], [Fault("lag", 0, 0.5, 0.5 + behind_s, 0)], wink_s)).verdict != wrong


@pytest.mark.parametrize("name", FIXES)
def test_without_each_safeguard_a_verdict_is_wrong(name):
    known = FIXES[name].seed
    # A change to the detector may move the seed that shows it.
    assert first_wrong_seed(name, range(known, known + 10_000)) is not None
