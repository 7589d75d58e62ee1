import itertools
import threading
import time
from collections import Counter

import numpy as np
import pytest

from tests.capture.drivers import Device, permit, plug_in
from tests.capture.servers import Mjpeg, serving
from tests.capture.videos import write_video
from tests.frames import frame_of
from tests.scripted import CAMERA, ScriptedTracker
from winkcam.capture.clock import Clock
from winkcam.capture.devices import list_webcams
from winkcam.capture.inbox import RemoteTime
from winkcam.capture.rig import CameraState, LiveRig, camera, live
from winkcam.capture.rig.camera import FRAMES_PER_CAMERA, GAP_S, Backlog
from winkcam.capture.source import Camera, Source

PICTURE = frame_of(0, np.zeros((2, 2, 3), np.uint8))


class Reader(ScriptedTracker):
    def __init__(self, read):
        self.read = read


def stopped_clock():
    return Clock(lambda: 0, lambda: 0)


def eventually(condition):
    deadline_s = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.01)


def until(rig, state, saying=""):
    eventually(lambda: all(each.state == state and saying in (each.problem or "") for each in rig.cameras()))


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setattr(live, "RETRY_S", 0.02)
    before = set(threading.enumerate())
    with LiveRig(lambda camera, lens: ScriptedTracker()) as rig:
        yield rig
    assert set(threading.enumerate()) <= before


def test_files_play_together_at_their_real_pace_and_at_most_31_fps(rig, tmp_path):
    paths = [write_video(tmp_path / f"{fps}.mp4", np.arange(fps + 1) / fps) for fps in (60, 10)]
    early = []
    rig.add_listener(lambda sightings, frame: early.append(sightings[0].reading.t_s > rig.now_s() + 0.05))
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


def test_every_bug_is_logged_at_once_and_costs_nobody_else_a_frame(rig, tmp_path, caplog):
    heard = []
    rig.add_listener(lambda sightings, frame: 1 / 0)
    rig.add_listener(lambda sightings, frame: heard.append(frame))
    rig.add_ticker(lambda: [][0])
    rig.set_cameras([Camera(Source.of_file(write_video(tmp_path / "a.mp4")))])
    eventually(lambda: len(heard) > 2 and "IndexError" in caplog.text)
    assert caplog.text.count("ZeroDivisionError") > 2


def phone(number):
    return Camera(Source.of_phone(f"seat{number}", f"Phone {number}"))


def push_frames(rig, camera, times_s):
    for t_s in times_s:
        assert rig.inbox(camera.source).push(RemoteTime(t_s + 100, -100, 0.02, 0), lambda: PICTURE)


def test_eight_phones_that_are_five_seconds_late_lose_no_frame():
    phones, heard = [phone(number) for number in range(8)], [[] for _ in range(8)]
    with LiveRig(lambda number, lens: Reader(lambda frame: number), stopped_clock()) as rig:
        rig.add_listener(lambda number, frame: heard[number].append(frame.t_s))
        for number, each in enumerate(phones):  # They join one by one.
            rig.set_cameras(phones[: number + 1])
            push_frames(rig, each, np.arange(-150, 0) / 30)
        eventually(lambda: sum(map(len, heard)) == 8 * 150)
    assert all(times_s == pytest.approx(np.arange(-150, 0) / 30 + 0.02) for times_s in heard)


def test_cameras_are_read_side_by_side(monkeypatch):
    monkeypatch.setattr(live, "THREADS", 2)
    both, heard = threading.Barrier(2, timeout=60), []
    with LiveRig(lambda number, lens: Reader(lambda frame: both.wait()), stopped_clock()) as rig:
        rig.add_listener(lambda seen, frame: heard.append(seen))
        rig.set_cameras([phone(0), phone(1)])
        for number in range(2):
            push_frames(rig, phone(number), [-1])
        eventually(lambda: sorted(heard) == [0, 1])


def test_a_camera_that_replaces_another_starts_after_a_gap():
    heard = []
    with LiveRig(lambda number, lens: Reader(lambda frame: number), stopped_clock()) as rig:
        rig.add_listener(lambda number, frame: heard.append(frame.t_s))
        rig.set_cameras([phone(0)])
        push_frames(rig, phone(0), [-2])
        eventually(lambda: heard)
        rig.set_cameras([phone(1)])
        push_frames(rig, phone(1), np.arange(-70, -40) / 30)
        eventually(lambda: len(heard) > 1)
    assert heard[1] - heard[0] == pytest.approx(GAP_S, abs=0.04)


def test_networks_that_cannot_load_are_the_cameras_problem(monkeypatch):
    def make_tracker(camera, lens):
        raise ImportError("libGL.so.1: cannot open shared object file")

    plug_in(monkeypatch, Device())
    with LiveRig(make_tracker) as rig:
        rig.set_cameras([Camera(list_webcams()[0].source)])
        until(rig, CameraState.FAILED, "Desk Cam: its faces cannot be read: the system library libGL.so.1 is missing")


def test_a_slow_machine_sheds_frames_evenly_and_stays_current():
    backlog, cameras, read = (
        Backlog(lambda: number / 30),
        [camera.RigCamera(CAMERA, 0, camera.Tracking()) for _ in range(3)],
        Counter(),
    )
    for each in cameras:
        backlog.add(each)
    for number in range(300):
        for each in cameras:
            backlog.put(each, PICTURE.dated(number / 30, 0, False))
        for _ in range(2):
            source, taken = backlog.take()
            backlog.done(source)
            read[source] += 1
            assert number - round(taken.t_s * 30) < FRAMES_PER_CAMERA
    assert list(read.values()) == [200] * 3
    assert [each.dropped for each in cameras] == pytest.approx([100] * 3, abs=FRAMES_PER_CAMERA)


def test_a_machine_too_slow_for_a_phone_thins_its_frames_and_does_not_fall_behind_for_good():
    backlog, slow, sent, read_s = Backlog(lambda: now_s), camera.RigCamera(phone(0), 0, camera.Tracking()), 0, []
    backlog.add(slow)
    for now_s in np.arange(0, 120, 1 / 24):
        while sent / 30 <= now_s and backlog.has_room(slow, 0):
            backlog.put(slow, PICTURE.dated(sent / 30, 0, False))
            sent += 1
        if turn := backlog.take(0):
            backlog.done(slow)
            read_s.append(turn[1].t_s)
            assert now_s - read_s[-1] < 2.5
    assert max(later_s - t_s for t_s, later_s in itertools.pairwise(read_s)) < 0.07


def test_a_tracker_is_hurried_before_a_frame_is_dropped_and_only_while_frames_pile_up():
    backlog, hurried = Backlog(lambda: 0), []
    backlog.add(slow := camera.RigCamera(CAMERA, 0, camera.Tracking()))
    for number in range(10):
        backlog.put(slow, PICTURE.dated(number / 30, 0, False))
    while backlog.take(0):
        hurried.append(slow.is_behind)
        backlog.done(slow)
    assert (hurried, slow.dropped) == ([True] * 5 + [False] * 5, 0)
