import pytest
from hypothesis import given
from hypothesis import strategies as st

from winkcam.ui.replay.lanes import Axis


def test_zooming_keeps_the_time_under_the_pointer():
    axis = Axis(3600, 600, 100)
    assert axis.zoomed(2, 625).share(625) == pytest.approx(axis.share(625))


def test_the_ruler_marks_round_times():
    assert Axis(3600, 52, 100).ticks(8) == [60, 75, 90, 105, 120, 135, 150]


@given(st.floats(1, 1e12), st.lists(st.tuples(st.floats(0.01, 100), st.floats(0, 1))))
def test_the_stretch_stays_in_the_session_and_shows_the_playhead(duration_s, moves):
    axis, slack_s = Axis.opening(duration_s), duration_s * 1e-9
    for factor, share in moves:
        axis = axis.zoomed(factor, axis.time(0.5)).showing(t_s := share * duration_s)
        assert 0 <= axis.start_s <= t_s + slack_s and t_s - slack_s <= axis.end_s <= duration_s + slack_s
        assert len(axis.ticks(10)) <= 11
