import av
import numpy as np
import pytest

from tests.replay.party import CAUGHT, write_session
from tests.scripted import FPS, shows
from winkcam.errors import InputError
from winkcam.replay.captions import TimelineItem
from winkcam.replay.clip import dispute_clip, shots, wink_clip
from winkcam.replay.marks import store_left_out
from winkcam.replay.replay import open_session
from winkcam.store.face_codec import FaceFrame
from winkcam.ui.replay.clip_art import lettered, wrapped
from winkcam.ui.replay.export import export_clip


def test_a_wink_is_real_frames_of_both_faces_at_real_speed_and_then_slowed(party):
    replay = open_session(party)
    clip = wink_clip(CAUGHT, replay.story, replay.timeline.name_of)
    assert clip.caption == ("Cleo winked at Ben", "Dev caught it.")
    taken = list(shots(clip, replay.faces, 30))
    assert [shot.slowed for shot in taken] == [False] * 75 + [True] * 84
    for shot in taken:
        frame_s = int(shot.t_s * FPS + 0.01) / FPS
        assert all(shows(FaceFrame(frame_s, rgb), face) for rgb, face in zip(shot.faces, (2, 1), strict=True))


def test_the_wink_of_someone_who_is_left_out_is_not_exported(party, tmp_path):
    replay = open_session(party)
    store_left_out(party, frozenset({CAUGHT.player}))
    with pytest.raises(InputError, match="Cleo has asked to be left out"):
        export_clip(replay, TimelineItem.of(CAUGHT), tmp_path / "wink.mp4", lambda *_: None)


def test_a_dispute_without_a_signal_shows_the_time_watched_and_its_gap(party):
    replay = open_session(party)
    clip = dispute_clip(replay.disputes[1].ruling, replay.timeline.name_of)
    assert (clip.span, clip.slowed) == ((24, 28), None)
    assert [shot.t_s for shot in shots(clip, replay.faces, 2) if shot.faces[0] is None] == [26.5, 27]


@pytest.mark.parametrize("name", ["wink.gif", "wink.mp4"])
def test_the_file_plays_for_as_long_as_the_clip_and_holds_the_faces(party, tmp_path, name):
    write_session(party, names=("Ada", "😉", "W" * 40, "李小龙"))
    replay = open_session(party)
    shares = []
    export_clip(replay, replay.winks[1], tmp_path / name, lambda done, total: shares.append(done / total))
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1, abs=0.02)
    with av.open(tmp_path / name) as movie:
        assert movie.duration / av.time_base == pytest.approx(5.3, abs=0.1)
        picture = next(movie.decode(video=0)).to_ndarray(format="rgb24")
    assert np.abs(picture[170, [150, 490]].astype(int) - [[120], [80]]).max() < 8


def test_letters_that_no_font_has_are_left_out_and_long_words_are_cut():
    text, font = lettered("Zoe\u0308\n\U0010fffd wins", 20)
    assert text == "Zoë wins"
    assert all(font.getlength(line) <= 120 for line in wrapped(f"{'W' * 40} winked at somebody else", font, 120))
