from pathlib import Path

import numpy as np
import pytest

from tests.capture.videos import write_video
from tests.scripted import PLAN, ScriptedTracker
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import CameraState, SteppedRig
from winkcam.capture.source import Camera, Source
from winkcam.errors import InputError


class Trackers(list):
    def __call__(self, camera, lens):
        self.append(ScriptedTracker())
        self[-1].made_for = (camera, lens.layout)
        return self[-1]


@pytest.fixture
def cameras(tmp_path):
    wide = write_video(tmp_path / "wide.mp4", np.arange(30) / 30, size=(192, 48))
    slow = write_video(tmp_path / "slow.mp4", np.arange(20) / 10)
    return [Camera(Source.of_file(wide)), Camera(Source.of_file(slow))]


def test_every_frame_of_every_file_comes_before_the_next_tick(cameras):
    times_s, ticks_s = [], []
    with SteppedRig(Trackers()) as rig:
        rig.add_listener(lambda sightings, frame: times_s.append(sightings[0].reading.t_s))
        rig.add_ticker(lambda: ticks_s.append(rig.now_s()))
        rig.set_cameras(cameras)
        rig.advance_to(0.55)
        assert (len(times_s), rig.now_s(), ticks_s) == (17 + 6, 0.55, [0.1, 0.2, 0.3, 0.4, 0.5])
        assert [each.lens.layout for each in rig.cameras()] == ["panorama", "flat"]
        rig.advance_to(3)
        assert [(each.state, each.captured, each.dropped) for each in rig.cameras()] == [
            ("ended", 30, 0),
            ("ended", 20, 0),
        ]
    assert all(t_s >= max(times_s[:n], default=0) - 0.101 for n, t_s in enumerate(times_s))


def test_a_camera_stays_open_while_its_lens_changes(cameras):
    trackers = Trackers()
    with SteppedRig(trackers) as rig:
        rig.set_cameras(cameras)
        rig.hold(PLAN.places)
        rig.advance_to(0.45)
        rig.set_cameras([Camera(cameras[1].source, Lens(Layout.STRIPS), number=1)])
        rig.advance_to(0.65)
        assert rig.cameras()[0].captured == 7
        assert sorted(each.made_for for each in trackers) == [(0, "panorama"), (1, "flat"), (1, "strips")]
        assert trackers[-1].held == tuple(PLAN.places)


def test_a_missing_file_is_a_failed_camera(tmp_path):
    with SteppedRig(Trackers()) as rig:
        rig.set_cameras([Camera(Source.of_file(tmp_path / "gone.mp4"))])
        rig.advance_to(1)
        (status,) = rig.cameras()
    assert (status.state, status.problem) == (CameraState.FAILED, f"{tmp_path / 'gone.mp4'}: no such file")


@pytest.mark.parametrize(
    ("names", "cause"), [("abcdefghijklm", "m: is one camera too many"), ("aba", "a: is given twice")]
)
def test_too_many_cameras_are_refused(names, cause):
    with pytest.raises(InputError, match=cause):
        SteppedRig(Trackers()).set_cameras([Camera(Source.of_file(Path(name))) for name in names])
