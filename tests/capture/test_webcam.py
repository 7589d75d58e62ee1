from itertools import count, islice
from types import SimpleNamespace

import cv2
import pytest

from tests.capture.drivers import Device, permit, plug_in
from tests.capture.videos import RED, is_near, write_video
from winkcam.capture import devices
from winkcam.capture.clock import Clock
from winkcam.capture.source import CameraError, SourceKind
from winkcam.capture.webcam import WebcamReader
from winkcam.errors import InputError

SYSTEMS = ("linux", "darwin", "win32")


def reader(number=0):
    return WebcamReader(devices.list_webcams()[number].source)


@pytest.mark.parametrize(
    ("modes", "chosen"),
    [
        ([(1280, 720, 30), (1920, 1080, 30), (3840, 2160, 30)], (1920, 1080, 30)),
        ([(1920, 960, 30), (3840, 1920, 30)], (3840, 1920, 30)),
        ([(1920, 960, 30), (3840, 1920, 15)], (1920, 960, 30)),
        ([(1280, 720, 30), (1920, 1080, 5)], (1280, 720, 30)),
        ([(1280, 720, 15), (1920, 1080, 15)], (1920, 1080, 15)),
        ([(640, 480, 30)], (640, 480, 30)),
    ],
)
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_best_mode_is_smooth_first_and_then_sharp(monkeypatch, system, modes, chosen):
    plug_in(monkeypatch, Device(modes=modes), system=system)
    assert reader().best_mode() == (*chosen, "MJPG")


@pytest.mark.parametrize(("size", "restarts"), [((1920, 1080), 2), ((3840, 2160), 3)])
def test_windows_gets_directshow_with_the_codec_set_last_and_few_restarts(monkeypatch, size, restarts):
    (device,) = plug_in(monkeypatch, Device(modes=[(640, 480, 30), (1920, 1080, 30), (*size, 30)]), system="win32")
    reader().best_mode()
    assert (device.backend, device.settings[-1]) == (cv2.CAP_DSHOW, cv2.CAP_PROP_FOURCC)
    assert sum(setting != cv2.CAP_PROP_FRAME_WIDTH for setting in device.settings) == restarts


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_first_frame_is_fresh_and_in_true_colour(monkeypatch, system):
    plug_in(monkeypatch, Device(), system=system)
    assert is_near(next(reader().frames(Clock())).rgb()[8, 8], RED)


@pytest.mark.parametrize(
    ("system", "busy", "forbidden"),
    [("linux", "fuser", "usermod"), ("darwin", "FaceTime", "System Settings"), ("win32", "Teams", "desktop apps")],
)
def test_each_system_has_its_own_advice(monkeypatch, system, busy, forbidden):
    plug_in(monkeypatch, Device(is_busy=True), system=system)
    with pytest.raises(CameraError, match=busy):
        reader().best_mode()
    permit(monkeypatch, False)
    with pytest.raises(CameraError, match=forbidden):
        reader().best_mode()


def test_frames_after_a_sleep_are_not_dated_into_it(monkeypatch):
    plug_in(monkeypatch, Device(stamp_step_ms=50))
    arrivals_s = (number / 20 + 8 * (number >= 9) for number in count())
    frames = list(islice(reader().frames(SimpleNamespace(jumped_s=-1, now_s=arrivals_s.__next__)), 7))
    assert [frame.t_s for frame in frames] == pytest.approx([0.2, 0.25, 0.3, 0.35, 0.4, 8.7, 8.75])
    assert [frame.after_gap for frame in frames[4:]] == [False, True, False]


def test_a_camera_is_found_again_under_another_number_and_socket(monkeypatch):
    plugged = plug_in(monkeypatch, Device())
    ours = reader()
    frames = ours.frames(Clock())
    next(frames)
    plugged[:] = [Device("Other Cam", "usb-1b", is_busy=True)]
    with pytest.raises(CameraError, match="has stopped"):
        next(frames)
    with pytest.raises(CameraError, match="not plugged in"):
        ours.best_mode()
    plugged.append(Device(path="usb-2", modes=[(800, 600, 30)]))
    assert ours.best_mode().width == 800


def test_a_twin_never_stands_in_for_an_unplugged_camera(monkeypatch):
    plugged = plug_in(monkeypatch, Device(), Device(path="usb-2"))
    ours = reader()
    ours.best_mode()
    del plugged[0]
    with pytest.raises(CameraError, match="not plugged in"):
        ours.best_mode()


def test_camera_options(monkeypatch, tmp_path):
    plug_in(monkeypatch, Device(), Device("Phone", "usb-2"))
    assert devices.parse_source("1").name == "Phone"
    assert devices.parse_source("RTSP://phone.invalid/live").kind == SourceKind.STREAM
    assert devices.parse_source(str(write_video(tmp_path / "a.mp4"))).kind == SourceKind.FILE
    with pytest.raises(InputError, match=r"camera 2: there is no such camera. The cameras are 0 \(Desk Cam\), 1"):
        devices.parse_source("2")
    with pytest.raises(InputError, match="no such file"):
        devices.parse_source(str(tmp_path / "b.mp4"))
