"""Whether a window can open here. Qt aborts the whole process when it cannot, so this is asked first, without Qt."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from winkcam.errors import InputError

# What Qt's wheels take from the system, and the Debian and Ubuntu package of each.
_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def has_screen() -> bool:
    """Whether someone could see a window."""
    platform = _chosen_platform()
    if platform in ("offscreen", "minimal"):
        return False
    if sys.platform != "linux" or platform not in ("", "xcb", "wayland"):
        return True
    return (platform != "xcb" and bool(os.environ.get("WAYLAND_DISPLAY"))) or _x_server_answers()


def prepare_for_qt(*, window: bool = True) -> None:
    """Raise an InputError that says what to do, if Qt could not start. Without `window`, it needs no screen."""
    # Importing OpenCV on Linux points these at its own copy of Qt 5.
    for variable in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in Path(os.environ.get(variable, "")).parts:
            del os.environ[variable]
    if sys.platform != "linux":
        return
    platform = _chosen_platform() if window else "offscreen"
    if platform in ("", "xcb", "wayland") and not has_screen():
        raise InputError("winkcam", "there is no screen to open a window on (DISPLAY and WAYLAND_DISPLAY name none)")
    candidates = [platform] if platform else ["wayland"] * bool(os.environ.get("WAYLAND_DISPLAY")) + ["xcb"]
    errors = [_plugin_error(candidate) for candidate in candidates]
    if all(errors):
        packages = " ".join(package for library, package in _PACKAGES.items() if _load_error(library))
        advice = f"On Debian or Ubuntu: sudo apt install {packages}" if packages else "Install the package that has it."
        raise InputError("winkcam", f"Qt lacks a system library ({errors[-1]}). {advice}")


def _chosen_platform() -> str:
    """The platform that the user forces on Qt. A list of several leaves the choice open."""
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    return "" if ";" in chosen else chosen.partition(":")[0]


def _plugin_error(platform: str) -> str | None:
    """Why the wheel's plugin for this platform does not load. A system's own Qt brings its libraries with it."""
    spec = find_spec("PyQt6")
    folders = spec.submodule_search_locations or [] if spec else []
    plugins = [
        plugin for folder in folders for plugin in Path(folder).glob(f"Qt6/plugins/platforms/libq{platform}*.so")
    ]
    return _load_error(str(plugins[0])) if plugins else None


def _load_error(library: str) -> str | None:
    try:
        ctypes.CDLL(library)
    except OSError as error:
        return str(error).partition(": cannot open")[0]
    return None


def _x_server_answers() -> bool:
    if not os.environ.get("DISPLAY"):
        return False
    if _load_error("libxcb.so.1"):
        return True  # `prepare_for_qt` will name the missing library
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: a bare X server restarts when its last client leaves, and would then refuse Qt.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
