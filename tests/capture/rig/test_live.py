import threading
import time
from collections import Counter

import numpy as np
import pytest

from tests.capture.drivers import Device, permit, plug_in
from tests.capture.servers import Mjpeg, serving
from tests.capture.videos import write_video
from tests.scripted import CAMERA, ScriptedTracker
from winkcam.capture.devices import list_webcams
from winkcam.capture.rig import CameraState, LiveRig, camera, feed
from winkcam.capture.rig.backlog import FRAMES_PER_CAMERA, Backlog
from winkcam.capture.source import Source
from winkcam.store.plan import Camera


def eventually(condition):
    deadline_s = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.01)


def until(rig, state, saying=""):
    eventually(lambda: all(each.state == state and saying in (each.problem or "") for each in rig.cameras()))


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setattr(feed, "RETRY_S", 0.02)
    before = set(threading.enumerate())
    with LiveRig(lambda camera, lens: ScriptedTracker()) as rig:
        yield rig
    assert set(threading.enumerate()) <= before


def test_files_play_together_at_their_real_pace_and_at_most_31_fps(rig, tmp_path):
    paths = [write_video(tmp_path / f"{fps}.mp4", np.arange(fps + 1) / fps) for fps in (60, 10)]
    early = []
    rig.add_listener(lambda sightings: early.append(sightings[0].reading.t_s > rig.now_s() + 0.05))
    rig.set_cameras([Camera(Source.of_file(path)) for path in paths])
    until(rig, CameraState.ENDED)
    eventually(lambda: len(early) == sum(each.captured - each.dropped for each in rig.cameras()))
    fast, slow = rig.cameras()
    assert fast.preview.t_s == pytest.approx(slow.preview.t_s, abs=0.04)
    assert (fast.captured, slow.captured) == (pytest.approx(33, abs=3), 11)
    assert not any(early)


def test_a_webcam_that_is_unplugged_says_so_and_comes_back(rig, monkeypatch):
    plugged = plug_in(monkeypatch, Device())
    rig.set_cameras([Camera(list_webcams()[0].source)])
    until(rig, CameraState.RUNNING)
    plugged.clear()
    until(rig, CameraState.FAILED, "Desk Cam: is not plugged in")
    plugged.append(Device())
    until(rig, CameraState.RUNNING)


def test_macos_is_asked_from_the_calling_thread_and_the_camera_opens_once_allowed(rig, monkeypatch):
    plug_in(monkeypatch, Device(), system="darwin")
    asked = permit(monkeypatch, None)
    rig.set_cameras([Camera(list_webcams()[0].source)])
    assert asked == ["video"]
    until(rig, CameraState.FAILED, "Choose Allow")
    permit(monkeypatch, True)
    until(rig, CameraState.RUNNING)


def test_a_phone_that_stalls_or_hangs_up_says_so_and_comes_back(rig, monkeypatch):
    monkeypatch.setattr(camera, "STALLED_S", 0.3)
    with serving(Mjpeg) as server:
        rig.set_cameras([Camera(Source.of_stream(f"http://{server.host}/video"))])
        until(rig, CameraState.RUNNING)
        server.sending.clear()
        until(rig, CameraState.FAILED, "Wi-Fi")
        server.sending.set()
        until(rig, CameraState.RUNNING)
        server.hanging_up.set()
        until(rig, CameraState.FAILED)
        server.hanging_up.clear()
        until(rig, CameraState.RUNNING)
        rig.close()


def test_a_bug_costs_frames_and_is_told_only_on_closing(rig, tmp_path, caplog):
    calls = []
    rig.add_listener(lambda sightings: calls.append(1) or 1 / 0)
    rig.set_cameras([Camera(Source.of_file(write_video(tmp_path / "a.mp4")))])
    eventually(lambda: len(calls) > 2)
    assert not caplog.records
    rig.close()
    assert "ZeroDivisionError" in caplog.text


def test_networks_that_cannot_load_are_the_cameras_problem(monkeypatch):
    def make_tracker(camera, lens):
        raise ImportError("DLL load failed while importing _framework_bindings")

    plug_in(monkeypatch, Device())
    with LiveRig(make_tracker) as rig:
        rig.set_cameras([Camera(list_webcams()[0].source)])
        until(rig, CameraState.FAILED, "Desk Cam: its faces cannot be read: a system library is missing")


def test_a_slow_machine_sheds_frames_evenly_and_stays_current():
    backlog, cameras, read = Backlog(), [camera.RigCamera(CAMERA) for _ in range(3)], Counter()
    for number in range(300):
        for each in cameras:
            backlog.put(each, number)
        for _ in range(2):
            source, taken = backlog.take()
            read[source] += 1
            assert number - taken < FRAMES_PER_CAMERA
    assert list(read.values()) == [200] * 3
    assert [each.dropped for each in cameras] == pytest.approx([100] * 3, abs=FRAMES_PER_CAMERA)
