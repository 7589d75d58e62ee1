"""Rendered footage, filmed again by an unsteady hand."""

import math
from contextlib import closing

import av
import numpy as np
import pytest

from tests.accuracy.footage import FOOTAGE
from winkcam.game import Signal
from winkcam.replay.plain_video import CameraMoves, open_video


def hand_held(path, from_s):
    with av.open(str(FOOTAGE / "back_to_back-0.mp4")) as source, av.open(str(path), "w") as target:
        stream = target.add_stream("libx264", rate=30, options={"preset": "ultrafast"})
        stream.width, stream.height = source.streams.video[0].width, source.streams.video[0].height
        for number, frame in enumerate(source.decode(video=0)):
            shift_px = round(120 * math.sin(2 * max(frame.time - from_s, 0)))
            moved = av.VideoFrame.from_ndarray(np.roll(frame.to_ndarray(format="rgb24"), shift_px, 1), format="rgb24")
            moved.pts = number
            target.mux(stream.encode(moved))
        target.mux(stream.encode())
    return path


@pytest.mark.parametrize("from_s", [0, 8])
def test_from_when_a_camera_is_hand_held_winks_have_no_target_and_nobody_is_watched(tmp_path, from_s):
    with closing(open_video(hand_held(tmp_path / "party.mp4", from_s), keep_faces=False)) as replay:
        assert f"from 0:0{from_s} on the camera moves too much" in replay.notices[0]
        later = [line for line in replay.timeline.evidence if line.end_s > from_s]
        assert replay.winks and later and all(isinstance(line, Signal) and not line.targets for line in later)
        assert any(signal.end_s < from_s for signal in replay.timeline.signals) == (from_s > 0)


def test_knocks_now_and_then_are_no_hand():
    moves = CameraMoves()
    for knock_s in range(0, 600, 30):
        for t_s in (0.8, 0.8, 1.1, 1.5):
            moves.add(knock_s + t_s)
    assert moves.held_from_s == math.inf
