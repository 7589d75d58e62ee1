import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winkcam.capture.clock import ArrivalStamps, CameraStamps, Clock


@pytest.mark.parametrize(
    ("steady_s", "wall_s", "expected_s"),
    [(1, 1.01, 1), (1, 600, 600), (600, 600, 600), (1, -3600, 1)],
    ids=["awake", "asleep on macOS or Linux", "asleep on Windows", "wall clock set back"],
)
def test_the_clock_counts_sleep_and_never_goes_back(steady_s, wall_s, expected_s):
    steady, wall = iter([50, 50 + steady_s, 51 + steady_s]), iter([1e9, 1e9 + wall_s, 1e9 + wall_s + 1])
    ours = Clock(steady.__next__, wall.__next__)
    assert [ours.now_s(), ours.now_s()] == pytest.approx([expected_s, expected_s + 1])


@given(st.lists(st.floats(0, 0.5), min_size=1, max_size=60))
def test_frames_that_are_held_up_keep_their_spacing(delays_s):
    stamps = CameraStamps(0.1)
    for number, delay_s in enumerate([0, *delays_s]):
        timing = stamps.date(7000 + number / 30, 5 + number / 30 + delay_s)
        assert timing == (pytest.approx(5 + number / 30, abs=0.003), 0.1, False)


def test_a_slow_camera_clock_is_followed_all_evening():
    stamps = CameraStamps(0.1)
    timings = [stamps.date(step / 4 * 0.9998, step / 4) for step in range(40_000)]
    assert timings[-1][:2] == pytest.approx((9999.75, 0.1), abs=0.01)


@pytest.mark.parametrize("step_s", [-100, 100])
def test_a_camera_clock_that_is_set_does_not_hide_a_backlog(step_s):
    stamps = CameraStamps(0.1)
    stamps.date(0, 0), stamps.date(0.1, 1.6)
    timing = stamps.date(0.2 + step_s, 1.7)
    assert timing.after_gap
    assert timing.t_s - timing.error_s <= 0.2 <= timing.t_s


@pytest.mark.parametrize("fps", [10, 15, 30, 60])
def test_a_steady_stream_without_times_is_dated_closely(fps):
    stamps, jitter = ArrivalStamps(0), random.Random(fps)
    timings = [stamps.date(number / fps + jitter.uniform(0, 0.015)) for number in range(300 * fps)][5 * fps :]
    assert all(timing.error_s < 0.15 and not timing.after_gap for timing in timings)


@given(st.sampled_from([15, 30]), st.floats(0, 0.9), st.floats(0.1, 6), st.sampled_from([1, 1.2, 2, 50]))
def test_a_stream_without_times_that_falls_behind_knows_it(fps, share, slow_s, then):
    """The link carries only a share of the frames for a while, and afterwards `then` times as many as are taken."""
    stamps, arrived_s = ArrivalStamps(0.16), -1.0
    for number in range(40 * fps):
        speed = max(share, 1 / (slow_s * fps)) if 4 <= arrived_s < 4 + slow_s else then
        arrived_s = max(number / fps, arrived_s + 1 / (fps * speed))
        if timing := stamps.date(arrived_s):
            assert timing.t_s - timing.error_s <= number / fps <= timing.t_s
