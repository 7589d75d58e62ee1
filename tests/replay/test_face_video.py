from hypothesis import given
from hypothesis import strategies as st

from tests.scripted import shows
from winkcam.replay.face_video import STALE_S, FacePlayback, FaceVideo
from winkcam.replay.replay import open_session
from winkcam.store.face_codec import FaceFrame

# 120 frames a second, a gap, then 10 a second. Each frame's picture is its time.
TIMES_S = [*(frame / 120 for frame in range(240)), *(frame / 10 for frame in range(50, 80))]


def video(seeks):
    def read(start_s, end_s):
        seeks.append(start_s)
        return ((t_s, t_s) for t_s in TIMES_S if start_s <= t_s <= end_s)

    return FaceVideo(read)


@given(st.lists(st.integers(0, 9000)))
def test_wherever_it_has_been_it_shows_the_frame_that_stood_or_none(visits_ms):
    film = video([])
    for t_s in (ms / 1000 for ms in visits_ms):
        assert film.at(t_s) == max((each for each in TIMES_S if t_s - STALE_S < each <= t_s), default=None)


def test_playing_seeks_once_even_through_a_gap_and_past_the_end():
    film = video(seeks := [])
    for frame in range(300):
        film.at(frame / 30)
    assert len(seeks) == 1


def test_stepping_visits_every_real_frame_and_does_not_leap_a_gap():
    film, visited = video([]), [7.9]
    while (t_s := film.beside(visited[-1], -1)) is not None:
        visited.append(t_s)
    assert visited[::-1] == TIMES_S[240:]
    assert (film.beside(5.0, 1), film.beside(TIMES_S[239], 1)) == (5.1, None)


def test_stored_faces_are_in_step_across_segments(party):
    replay = open_session(party)
    playback = FacePlayback(replay.faces, replay.timeline.players)
    for t_s in (31.0, 0.0, 19.95, 20.0, 20.05, 7.35):
        assert all(shows(FaceFrame(t_s, rgb), face) for face, rgb in enumerate(playback.at(t_s + 0.01).values()))
    assert [player for player, rgb in playback.at(27).items() if rgb is None] == ["green"]
    playback.close()
