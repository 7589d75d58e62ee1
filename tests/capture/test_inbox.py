import math

import numpy as np
import pytest

from tests.frames import frame_of
from winkcam.capture.clock import Clock
from winkcam.capture.inbox import MOST_WAITING, Inbox, RemoteTime

PICTURE = frame_of(0, np.zeros((2, 2, 3), np.uint8))


def inbox_at(now_s, slept_s=0):
    times = {"steady": 0, "wall": 0}
    clock = Clock(lambda: times["steady"], lambda: times["wall"])
    times.update(steady=now_s - slept_s, wall=now_s)
    return Inbox(clock)


def frames_from(inbox, *times):
    decoded = []
    for taken in times:
        assert inbox.push(RemoteTime(*taken), lambda: decoded.append(1) or PICTURE)
    return list(iter(inbox.take, None)), len(decoded)


def test_a_frame_is_dated_as_late_as_it_can_be_and_a_repeat_is_ignored():
    frames, decoded = frames_from(inbox_at(10), (101, -100, 0.05, 0), (101.1, -100, 0.05, 0), (101, -100, 0.05, 0))
    assert [(frame.t_s, frame.error_s) for frame in frames] == [pytest.approx((1.05, 0.1)), pytest.approx((1.15, 0.1))]
    assert decoded == 2


def test_a_better_match_of_the_clocks_keeps_the_spacing():
    frames, _ = frames_from(inbox_at(10), (1, 0.1, 0.15, 0), *((1 + n / 30, 0, 0.01, 1) for n in range(1, 120)))
    assert np.diff([frame.t_s for frame in frames]) == pytest.approx(1 / 30, abs=0.0031)
    assert frames[-1].error_s == pytest.approx(0.02)
    assert not any(frame.after_gap for frame in frames[1:])


def test_a_page_that_was_loaded_again_starts_after_a_gap():
    frames, _ = frames_from(inbox_at(10), (50, -45, 0.02, 0), (0.1, 5, 0.02, 5))
    assert frames[1].after_gap


@pytest.mark.parametrize(
    "taken",
    [(11, 0, 0.02, 10), (5, 0, 3, 10), (5, 0, -1, 10), (math.nan, 0, 0, 10), (-math.inf, 0, 0, 10), (5, 0, 0, 1)],
    ids=["future", "vague", "negative error", "NaN", "infinite", "matched before the laptop slept"],
)
def test_a_frame_without_a_credible_time_is_decoded_and_left_out(taken):
    assert frames_from(inbox_at(10, slept_s=4), taken) == ([], 1)


def test_the_backlog_is_bounded():
    inbox = inbox_at(100)
    accepted = [inbox.push(RemoteTime(n / 30, 0, 0, 0), lambda: PICTURE) for n in range(MOST_WAITING + 1)]
    assert accepted == [True] * MOST_WAITING + [False]
