from hypothesis import given
from hypothesis import strategies as st

from winkcam.game import Span
from winkcam.play.review import SLOW, ClipPlayback

TIMES_S = [n / 30 for n in range(60) if not 10 <= n < 25]  # half a second is missing
PLAYBACK = ClipPlayback(TIMES_S, Span(1.0, 1.3))


def test_real_speed_comes_first_and_then_the_wink_is_slowed():
    assert [PLAYBACK.at(t_s).speed for t_s in (0, 1.9, 2.1, 60)] == [1, 1, SLOW, SLOW]
    assert 0.85 <= PLAYBACK.at(60).t_s <= 1.45


def test_missing_frames_are_shown_as_missing():
    assert PLAYBACK.at(0.7).frame is None


@given(st.floats(0, 100), st.integers(-100, 100))
def test_only_a_real_frame_of_that_moment_is_ever_shown(elapsed_s, frames):
    for position in (PLAYBACK.at(elapsed_s), PLAYBACK.step(PLAYBACK.at(elapsed_s), frames)):
        assert position.frame is None or 0 <= position.t_s - TIMES_S[position.frame] <= 0.2


def test_a_single_frame_plays():
    assert ClipPlayback([5.0], Span(5.0, 5.2)).at(0.1).frame == 0


def test_a_clip_in_parts_jumps_between_them_and_then_repeats_them_slowed():
    playback = ClipPlayback(TIMES_S, None, [Span(0, 0.25), Span(1, 1.5)])
    shown = [playback.at(elapsed_s) for elapsed_s in (0.125, 0.5, 1, 1.75)]
    assert [(each.t_s, each.speed) for each in shown] == [(0.125, 1), (1.25, 1), (0.125, 0.5), (1.25, 0.5)]


def test_the_wink_cam_outlasts_a_long_wink_and_its_stamp():
    brief, long = (ClipPlayback([0, length_s], Span(0.3, length_s - 0.2)) for length_s in (1.0, 3.5))
    assert (brief.wink_cam_s, long.wink_cam_s) == (3.5, 5.5)
