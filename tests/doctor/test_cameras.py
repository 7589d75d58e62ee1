import threading

import numpy as np
import pytest

from tests.capture import videos
from tests.capture.drivers import Device, permit, plug_in
from tests.capture.servers import Mjpeg, serving
from winkcam.doctor import cameras
from winkcam.doctor.cameras import examine_cameras
from winkcam.doctor.result import Status


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    plug_in(monkeypatch)
    monkeypatch.setattr(cameras, "SETTLING_S", 0.05)
    monkeypatch.setattr(cameras, "TIMED_S", 1.0)


@pytest.mark.parametrize(
    ("times_s", "status", "fps"),
    [
        (np.arange(40) / 30, Status.OK, 30),
        (np.arange(20) / 15, Status.WARNING, 15),
        (np.arange(8) / 5, Status.FAULT, 5),
        (np.r_[0:15, 23:40] / 30, Status.FAULT, 22),
    ],
)
def test_the_rate_is_that_of_the_frames_and_not_the_one_promised(tmp_path, times_s, status, fps):
    (result,) = examine_cameras([str(videos.write_video(tmp_path / "Anna.mkv", times_s))])
    assert (result.status, round(result.figures["fps"])) == (status, fps)
    assert bool(result.advice) == (status != Status.OK)
    assert "Anna" not in repr(result)


def test_a_covered_lens_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(videos, "picture", lambda width, height, _: np.zeros((height, width, 3), np.uint8))
    (result,) = examine_cameras([str(videos.write_video(tmp_path / "dark.mkv"))])
    assert (result.status, "shutter" in result.advice) == (Status.FAULT, True)


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_every_webcam_is_tried_and_none_is_named(monkeypatch, system):
    plug_in(monkeypatch, Device("Anna’s iPhone Camera", "usb-anna", is_busy=True), Device(), system=system)
    busy, working = examine_cameras([])
    assert (busy.status, busy.text.partition(":")[0]) == (Status.FAULT, "Camera 0 (iPhone webcam)")
    assert "anna" not in repr(busy).lower()
    assert working.figures["camera"] == 1 and working.figures["fps"] > 0


def test_a_forbidden_webcam_gets_its_system_s_cure(monkeypatch):
    plug_in(monkeypatch, Device(), system="darwin")
    permit(monkeypatch, False)
    (result,) = examine_cameras(["0"])
    assert "Privacy & Security > Camera" in result.advice


def test_a_wrong_camera_neither_names_the_others_nor_stops_them(monkeypatch, tmp_path):
    plug_in(monkeypatch, Device("Anna's iPhone"))
    given = ["7", str(tmp_path / "Anna.mp4"), str(videos.write_video(tmp_path / "a.mkv"))]
    results = list(examine_cameras(given))
    assert [result.status for result in results] == [Status.FAULT, Status.FAULT, Status.OK]
    assert "Anna" not in repr(results)


def test_a_stream_s_address_and_password_stay_out():
    with serving(Mjpeg) as phone:
        (result,) = examine_cameras([f"http://anna:wrong@{phone.host}/locked"])
    assert "wants a name and password" in result.text
    assert not any(secret in repr(result) for secret in ("anna", "wrong", phone.host))


def test_a_driver_that_hangs_or_fails_does_not_stop_the_others(monkeypatch):
    plug_in(monkeypatch, Device("hangs", "usb-1"), Device("fails", "usb-2"))
    released = threading.Event()
    monkeypatch.setattr(cameras, "PATIENCE_S", 2)
    monkeypatch.setattr(cameras, "_watch", lambda source: released.wait() if source.name == "hangs" else 1 / 0)
    try:
        hangs, fails = examine_cameras([])
    finally:
        released.set()
    assert "hangs" in hangs.text and "ZeroDivisionError" in fails.text


def test_no_webcam_is_no_fault_since_phones_will_do():
    (result,) = examine_cameras([])
    assert (result.status, "phone" in result.advice) == (Status.WARNING, True)
