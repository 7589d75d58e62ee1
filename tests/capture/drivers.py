"""Make-believe webcams, behind the interfaces of OpenCV and cv2-enumerate-cameras."""

import os
import time
from contextlib import nullcontext
from dataclasses import dataclass, field
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np

from tests.capture.videos import jpeg, picture
from winkcam.capture import devices, webcam


@dataclass
class Device:
    name: str = "Desk Cam"
    path: str = "usb-1"
    modes: tuple = ((640, 480, 30), (1280, 720, 30), (1920, 1080, 30))
    is_busy: bool = False
    stamp_step_ms: float = 0
    settings: list = field(default_factory=list)


class _Capture:
    """Like DirectShow, on Windows it reports the rate that was asked for, and forgets the codec with a new size."""

    def __init__(self, plugged, timer):
        self._plugged, self._timer, self._count = plugged, timer, 0
        self._values = {cv2.CAP_PROP_CONVERT_RGB: 1, cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480}

    def open(self, number, backend):
        self._device = self._plugged[number]
        self._device.backend = backend
        return not self._device.is_busy

    def set(self, setting, value):
        self._device.settings.append(setting)
        self._values[setting] = value
        if self._device.backend == cv2.CAP_DSHOW and setting in (cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS):
            self._values[cv2.CAP_PROP_FOURCC] = cv2.VideoWriter.fourcc(*"YUY2")

    def get(self, setting):
        if setting == cv2.CAP_PROP_POS_MSEC:
            return self._count * self._device.stamp_step_ms
        actual = dict(zip((cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT), self._mode()[:2], strict=True))
        if self._device.backend != cv2.CAP_DSHOW:
            actual[cv2.CAP_PROP_FPS] = self._mode()[2]
        return float((self._values | actual).get(setting, 0))

    def _mode(self):
        width, height = self._values[cv2.CAP_PROP_FRAME_WIDTH], self._values[cv2.CAP_PROP_FRAME_HEIGHT]
        return min(self._device.modes, key=lambda mode: abs(mode[0] - width) + abs(mode[1] - height))

    def read(self):
        time.sleep(0.005)
        self._count += 1
        self._timer.now_s += 1 / self._mode()[2]
        if not any(device is self._device for device in self._plugged):
            return False, None
        rgb = picture(number=self._count) * np.uint8(self._count > 4)  # The first are stale: black here.
        is_raw = not self._values[cv2.CAP_PROP_CONVERT_RGB]
        return True, np.frombuffer(jpeg(rgb), np.uint8)[None] if is_raw else rgb[..., ::-1].copy()

    def release(self):
        pass


def plug_in(monkeypatch, *plugged, system="linux"):
    """Returns the list of what is plugged in, to change."""
    plugged = list(plugged)

    def enumerate_cameras(backend):
        return [SimpleNamespace(index=number, name=each.name, path=each.path) for number, each in enumerate(plugged)]

    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", enumerate_cameras)
    timer = SimpleNamespace(now_s=0.0, perf_counter=lambda: timer.now_s, monotonic=time.monotonic)
    monkeypatch.setattr(webcam, "time", timer)
    monkeypatch.setattr(cv2, "VideoCapture", lambda: _Capture(plugged, timer))
    monkeypatch.setattr(devices, "SYSTEM", system)
    permit(monkeypatch, True)
    return plugged


def permit(monkeypatch, allowed):
    """`allowed` is None while macOS has not asked. Returns the list of its askings."""
    asked = []
    mac = SimpleNamespace(
        authorizationStatusForMediaType_=lambda media: {None: 0, False: 2, True: 3}[allowed],
        requestAccessForMediaType_completionHandler_=lambda media, handler: asked.append(media),
    )
    modules = {
        "AVFoundation": SimpleNamespace(AVCaptureDevice=mac, AVMediaTypeVideo="video"),
        "winreg": SimpleNamespace(
            HKEY_LOCAL_MACHINE=0,
            HKEY_CURRENT_USER=1,
            OpenKey=lambda hive, path: nullcontext(hive),
            QueryValueEx=lambda hive, name: ("Allow" if allowed or not hive else "Deny", 1),
        ),
    }
    monkeypatch.setattr(devices, "import_module", modules.get)
    monkeypatch.setattr(devices, "os", SimpleNamespace(**vars(os) | {"access": lambda path, mode: allowed}))
    return asked
