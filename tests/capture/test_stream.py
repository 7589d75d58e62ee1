import errno
import traceback
from contextlib import closing
from itertools import islice
from types import SimpleNamespace

import av
import pytest

from tests.capture.servers import Mjpeg, Rtsp, closed_host, serving
from tests.capture.videos import RED, is_near
from winkcam.capture import stream
from winkcam.capture.clock import Clock
from winkcam.capture.source import CameraError, Source


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(stream, "MOST_LAG_S", 600)
    monkeypatch.setattr(stream, "OPEN_TIMEOUT_S", 60)
    monkeypatch.setattr(stream, "READ_TIMEOUT_S", 60)


def frames_of(address, clock=None):
    return closing(stream.StreamReader(Source.of_stream(address)).frames(clock or Clock()))


@pytest.mark.parametrize(
    ("phone", "address"),
    [(Mjpeg, "http://{}/video"), (Mjpeg, "http://sam:hun@ter/#2@{}/locked"), (Rtsp, "rtsp://{}/live")],
)
def test_a_phone_gives_frames_on_our_clock(capfd, monkeypatch, phone, address):
    monkeypatch.setenv("http_proxy", f"http://{closed_host()}")
    monkeypatch.delenv("no_proxy", raising=False)
    clock = Clock()
    with serving(phone) as server, frames_of(address.format(server.host), clock) as frames:
        taken = list(islice(frames, 12))
    times_s = [frame.t_s for frame in taken]
    assert times_s == sorted(times_s)
    assert 0 < times_s[0] < times_s[-1] <= clock.now_s() + 0.25
    assert all(frame.t_s - frame.error_s < clock.now_s() for frame in taken)
    assert is_near(taken[-1].rgb()[8, 8], RED)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("http://sam:hunter3@{}/locked", "wants a name and password"),
        ("http://sam:hunter3@{}/page", "is not a video stream"),
        ("http://sam:hunter3@{}/missing", "is not a video stream"),
    ],
)
def test_a_refusal_says_what_to_do_and_keeps_the_password(address, cause):
    with serving(Mjpeg) as server, frames_of(address.format(server.host)) as frames:  # noqa: SIM117
        with pytest.raises(CameraError, match=cause) as refusal:
            next(frames)
    assert "hunter3" not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_an_app_that_is_not_running(scheme):
    with frames_of(f"{scheme}://{closed_host()}/video") as frames, pytest.raises(CameraError, match="app is running"):
        next(frames)


def test_a_phone_that_sends_nothing_times_out(monkeypatch):
    monkeypatch.setattr(stream, "OPEN_TIMEOUT_S", 0.3)
    monkeypatch.setattr(stream, "READ_TIMEOUT_S", 0.3)
    with serving(Mjpeg) as server, frames_of(f"http://{server.host}/video") as frames:
        server.sending.clear()
        with pytest.raises(CameraError, match="same Wi-Fi"):
            next(frames)


def test_a_phone_that_hangs_up():
    with serving(Mjpeg) as server, frames_of(f"http://{server.host}/video") as frames:
        next(frames)
        server.hanging_up.set()
        with pytest.raises(CameraError, match="has stopped sending"):
            list(frames)


@pytest.mark.parametrize(("system", "advice"), [("darwin", "Local Network"), ("linux", "does not answer")])
def test_macos_may_be_what_keeps_a_phone_out_of_reach(monkeypatch, system, advice):
    def refuse(*_, **__):
        raise av.error.OSError(errno.EHOSTUNREACH, "No route to host")

    monkeypatch.setattr(av, "open", refuse)
    monkeypatch.setattr(stream, "sys", SimpleNamespace(platform=system))
    with frames_of(f"http://{closed_host()}/video") as frames, pytest.raises(CameraError, match=advice):
        next(frames)
