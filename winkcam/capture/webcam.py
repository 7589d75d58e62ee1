"""A USB or built-in camera, through OpenCV."""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

import av
import cv2

from winkcam.capture import devices
from winkcam.capture.clock import MOST_LAG_S, Clock, Timestamps
from winkcam.capture.decoding import to_frame
from winkcam.capture.frame import Frame, Image
from winkcam.capture.source import CameraError, Source

FPS = 30
_SMOOTH_FPS = 24
_PANORAMA, _FULL_HD, _HD = (3840, 1920), (1920, 1080), (1280, 720)
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_STALE_FRAMES = 4
"""Drivers hold this many, which may date from before the mode was set."""
_MOST_FAILED_READS = 10
_PATIENCE_S = 8.0
_UNPLUGGED = "is not plugged in. Check its cable"
# OpenCV's DirectShow code keeps all cameras in one unguarded object.
_opening = threading.Lock()


class Mode(NamedTuple):
    width: int
    height: int
    fps: float
    """As the driver promises; 0 where it does not say."""
    codec: str


class WebcamReader:
    """Finds its camera anew each time, since numbers change as cameras come and go. `others` are ids that it is not."""

    def __init__(self, source: Source, others: Collection[str] = ()) -> None:
        self._source, self._others = source, set(others)

    def best_mode(self) -> Mode:
        with self._opened() as (capture, mode):
            if _next_image(capture) is None:
                raise CameraError(self._source.name, devices.busy_advice())
            return mode

    def frames(self, clock: Clock) -> Iterator[Frame]:
        """Take each frame at once: one that waits in the driver goes stale. Ends only with a `CameraError`."""
        with self._opened() as (capture, mode):
            is_linux = devices.SYSTEM == "linux"
            if is_linux and mode.codec == "MJPG":
                # FFmpeg decodes straight to planes, and unlike OpenCV's libjpeg it prints no warnings.
                capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
            jpeg = av.CodecContext.create("mjpeg", "r")
            timestamps, delivered = Timestamps(), 0
            while (image := _next_image(capture)) is not None:
                delivered += 1
                if delivered <= _STALE_FRAMES:
                    continue
                driver_s = (capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 or None) if is_linux else None
                arrived_s = clock.now_s()
                t_s = timestamps.taken_s(driver_s, arrived_s)
                if arrived_s - t_s > MOST_LAG_S:  # The driver's clock stands still while the computer sleeps.
                    timestamps, delivered = Timestamps(), 1
                elif frame := _frame(image, t_s, jpeg):
                    yield frame
        raise CameraError(self._source.name, "has stopped. Check its cable" if delivered else devices.busy_advice())

    @contextmanager
    def _opened(self) -> Iterator[tuple[cv2.VideoCapture, Mode]]:
        cv2.setLogLevel(0)
        capture = cv2.VideoCapture()
        try:
            with _opening:
                if not capture.open(self._find().number, devices.BACKENDS[devices.SYSTEM]):
                    raise CameraError(self._source.name, devices.busy_advice())
                mode = _choose_mode(capture)
            yield capture, mode
        except cv2.error as error:
            raise CameraError(self._source.name, "has a driver that failed. Unplug it and plug it in again") from error
        finally:
            capture.release()

    def _find(self) -> devices.Webcam:
        webcams = devices.list_webcams()
        webcam = devices.find_webcam(self._source, webcams, self._others)
        if webcam is None:
            raise CameraError(self._source.name, _UNPLUGGED)
        # Its twin must never take its place: that one sees other faces.
        self._others |= {other.source.id for other in webcams if other != webcam}
        if advice := devices.permission_advice(webcam):
            raise CameraError(self._source.name, advice)
        return webcam


def _choose_mode(capture: cv2.VideoCapture) -> Mode:
    """A 360° camera needs all its pixels; for a flat one, more than full HD costs more frames than it gains eyes.

    OpenCV cannot list modes, but a driver answers each request with its nearest.
    """
    mode = _request(capture, *_PANORAMA)
    if mode.width >= 2 * mode.height and not 0 < mode.fps < _SMOOTH_FPS:
        return mode
    mode = _request(capture, *_FULL_HD)
    return _request(capture, *_HD) if 0 < mode.fps < _SMOOTH_FPS else mode


def _request(capture: cv2.VideoCapture, width: int, height: int) -> Mode:
    size = [(cv2.CAP_PROP_FRAME_WIDTH, width), (cv2.CAP_PROP_FRAME_HEIGHT, height)]
    codec, rate = (cv2.CAP_PROP_FOURCC, _MJPG), (cv2.CAP_PROP_FPS, FPS)
    # Uncompressed, two cameras do not fit one USB bus. DirectShow forgets the codec at any later change, while V4L2
    # offers sizes and rates by codec.
    for setting, value in [rate, *size, codec] if devices.SYSTEM == "win32" else [codec, *size, rate]:
        capture.set(setting, value)
    got_width, got_height, fps, fourcc = (max(0, capture.get(setting)) for setting, _ in [*size, rate, codec])
    letters = (int(fourcc) % 2**32).to_bytes(4, "little")
    return Mode(int(got_width), int(got_height), round(fps, 1), letters.decode() if letters.isalnum() else "")


def _next_image(capture: cv2.VideoCapture) -> Image | None:
    """A read fails at once, after one second or after ten, depending on the system; a camera may be slow to wake."""
    give_up_s = time.monotonic() + _PATIENCE_S
    for _ in range(_MOST_FAILED_READS):
        has_image, image = capture.read()
        if has_image:
            return cast(Image, image)
        if time.monotonic() > give_up_s:
            break
    return None


def _frame(image: Image, t_s: float, jpeg: av.VideoCodecContext) -> Frame | None:
    """From what OpenCV read: BGR, grey, or one row of undecoded JPEG. None if it is damaged."""
    if image.ndim == 1 or image.shape[0] == 1:
        try:
            return next((to_frame(picture, t_s) for picture in jpeg.decode(av.Packet(image.tobytes()))), None)
        except av.FFmpegError:
            return None
    height, width = image.shape[0] // 2 * 2, image.shape[1] // 2 * 2
    bgr = image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
    stacked = cast(Image, cv2.cvtColor(bgr[:height, :width], cv2.COLOR_BGR2YUV_I420))
    blue, red = stacked[height:].reshape(2, height // 2, width // 2)
    return Frame(t_s, (stacked[:height], blue, red))
