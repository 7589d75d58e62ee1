from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winkcam.capture import clock
from winkcam.capture.clock import Clock, Timestamps


@pytest.mark.parametrize(
    ("steady_s", "wall_s", "expected_s"),
    [(1, 1.01, 1), (1, 600, 600), (600, 600, 600), (1, -3600, 1)],
    ids=["awake", "asleep on macOS or Linux", "asleep on Windows", "wall clock set back"],
)
def test_the_clock_counts_sleep_and_never_goes_back(monkeypatch, steady_s, wall_s, expected_s):
    steady, wall = iter([50, 50 + steady_s, 51 + steady_s]), iter([1e9, 1e9 + wall_s, 1e9 + wall_s + 1])
    monkeypatch.setattr(clock, "time", SimpleNamespace(perf_counter=steady.__next__, time=wall.__next__))
    ours = Clock()
    assert [ours.now_s(), ours.now_s()] == pytest.approx([expected_s, expected_s + 1])


@given(st.lists(st.floats(0, 0.5), min_size=1, max_size=60))
def test_frames_that_are_held_up_keep_their_spacing(delays_s):
    timestamps = Timestamps()
    for number, delay_s in enumerate([0, *delays_s]):
        assert timestamps.taken_s(7000 + number / 30, 5 + number / 30 + delay_s) == pytest.approx(
            5 + number / 30, abs=0.003
        )


def test_a_slow_camera_clock_is_followed_all_evening():
    timestamps = Timestamps()
    taken_s = [timestamps.taken_s(second * 0.9998, second) for second in range(10_000)]
    assert taken_s[-1] == pytest.approx(9999, abs=0.01)


def test_a_camera_clock_that_restarts_or_sticks_is_not_believed():
    timestamps = Timestamps()
    assert [timestamps.taken_s(*times) for times in [(100, 1), (0, 2), (0, 3), (None, 4)]] == [1, 2, 3, 4]
