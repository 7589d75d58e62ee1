"""The webcams that are plugged in, and the system's permission to use them."""

import os
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import cv2

from winkcam.capture.source import Source, SourceKind, is_address
from winkcam.capture.video_file import VideoFile
from winkcam.errors import InputError

SYSTEM = sys.platform if sys.platform in ("darwin", "win32") else "linux"
# Windows' default, Media Foundation, can take many seconds to open a camera; DirectShow does not.
BACKENDS = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}

_NO_PERMISSION = {
    "linux": "you may not use this camera. Run `sudo usermod -aG video $USER`, then log out and in again",
    "darwin": "macOS does not let winkcam use cameras. In System Settings > Privacy & Security > Camera, "
    "switch on the app that you start winkcam from (such as Terminal), then start that app again",
    "win32": "Windows does not let winkcam use cameras. In Settings > Privacy & security > Camera, "
    "switch on “Camera access” and “Let desktop apps access your camera”",
}
_MAC_IS_ASKING = "macOS is asking whether winkcam may use the camera. Choose Allow in its message"
_BUSY = {
    "linux": "is busy. Close other programs that use it (`fuser -v /dev/video*` lists them)",
    "darwin": "gives no picture. Quit other apps that use it, such as FaceTime or Zoom, and open the laptop's lid",
    "win32": "is busy. Close other programs that use it, such as Teams, Zoom or a browser tab",
}
_NONE_FOUND = {
    "linux": "Plug one in, and check that it appears as /dev/video0.",
    "darwin": "Plug one in, allow the accessory if macOS asks, and open the laptop's lid.",
    "win32": "Plug one in, and check the laptop's camera switch or key and the Device Manager.",
}
_MAC_UNDECIDED, _MAC_ALLOWED = 0, 3
_WINDOWS_CONSENT = r"Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\webcam"
_LINUX_LINKS = (Path("/dev/v4l/by-id"), Path("/dev/v4l/by-path"))


class Webcam(NamedTuple):
    number: int
    """Holds only until a camera is plugged in or out."""
    source: Source
    path: str


def list_webcams() -> list[Webcam]:
    from cv2_enumerate_cameras import enumerate_cameras  # Here, since on macOS it loads AVFoundation.

    webcams = []
    for found in sorted(enumerate_cameras(BACKENDS[SYSTEM]), key=lambda found: found.index):
        name, path = str(found.name or f"Camera {found.index}"), str(found.path or "")
        identity = _lasting_path(path) if SYSTEM == "linux" else path
        webcams.append(Webcam(found.index, Source(SourceKind.WEBCAM, identity or name, name), path))
    return webcams


def find_webcam(source: Source, webcams: Sequence[Webcam], others: Collection[str] = ()) -> Webcam | None:
    """Find a webcam by its id, or else as the only one of its name whose id is not in `others`.

    A camera in another USB socket may have another id.
    """
    namesakes = [each for each in webcams if each.source.name == source.name and each.source.id not in others]
    exact = [each for each in webcams if each.source == source]
    # Linux numbers cameras that have no lasting path in the order in which they appear.
    if exact and (not source.id.startswith("/dev/video") or exact[0].source.name == source.name):
        return exact[0]
    return namesakes[0] if len(namesakes) == 1 else None


def parse_source(text: str) -> Source:
    """Parse the value of `--camera NUMBER|FILE|URL`."""
    text = text.strip()
    if is_address(text):
        return Source.of_stream(text)
    if not (text.isdecimal() and len(text) < 4) and not text.startswith("/dev/v"):
        VideoFile(Path(text)).close()
        return Source.of_file(Path(text))
    webcams = list_webcams()
    for webcam in webcams:
        if int(text) == webcam.number if text.isdecimal() else os.path.realpath(text) == webcam.path:
            return webcam.source
    listed = ", ".join(f"{each.number} ({each.source.name})" for each in webcams)
    hint = f"The cameras are {listed}." if webcams else no_camera_advice()
    raise InputError(f"camera {text}", f"there is no such camera. {hint}")


def no_camera_advice() -> str:
    return f"No camera was found. {_NONE_FOUND[SYSTEM]} A phone with an IP camera app works too, by its address."


def busy_advice() -> str:
    return f"{_BUSY[SYSTEM]}. With several cameras, plug each into its own USB socket, not into one hub"


def ask_permission() -> None:
    """Make macOS ask for the use of the cameras. OpenCV can do that only from the main thread."""
    if SYSTEM == "darwin" and _mac_permission() == _MAC_UNDECIDED:
        mac = import_module("AVFoundation")
        mac.AVCaptureDevice.requestAccessForMediaType_completionHandler_(mac.AVMediaTypeVideo, lambda granted: None)


def permission_advice(webcam: Webcam) -> str | None:
    """What to do if the system forbids this camera; None if it does not."""
    if SYSTEM == "darwin":
        return {_MAC_ALLOWED: None, _MAC_UNDECIDED: _MAC_IS_ASKING}.get(_mac_permission(), _NO_PERMISSION[SYSTEM])
    forbidden = _windows_forbids() if SYSTEM == "win32" else not os.access(webcam.path, os.R_OK | os.W_OK)
    return _NO_PERMISSION[SYSTEM] if forbidden else None


def _mac_permission() -> int:
    mac = import_module("AVFoundation")
    return int(mac.AVCaptureDevice.authorizationStatusForMediaType_(mac.AVMediaTypeVideo))


def _windows_forbids() -> bool:
    registry: Any = import_module("winreg")
    for hive in (registry.HKEY_LOCAL_MACHINE, registry.HKEY_CURRENT_USER):
        for path in (_WINDOWS_CONSENT, rf"{_WINDOWS_CONSENT}\NonPackaged"):
            with suppress(OSError), registry.OpenKey(hive, path) as key:
                if registry.QueryValueEx(key, "Value")[0] == "Deny":
                    return True
    return False


def _lasting_path(device: str) -> str:
    """udev's name for /dev/videoN by serial number, or else by USB socket."""
    links = (link for folder in _LINUX_LINKS for link in sorted(folder.glob("*")))
    return next((str(link) for link in links if os.path.realpath(link) == device), device)
