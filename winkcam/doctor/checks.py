"""The doctor's checks. Each check imports what it needs itself, since that import may be the fault.

Results are made of winkcam's own words and of numbers. Any other text goes through `anonymous`.
"""

import ipaddress
import os
import pkgutil
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module, metadata
from pathlib import Path

from winkcam import __version__
from winkcam.doctor.anonymous import anonymous, anonymous_trace
from winkcam.doctor.isolation import failure
from winkcam.doctor.result import CheckResult, Status
from winkcam.errors import InputError
from winkcam.game import MAX_PLAYERS, MIN_PLAYERS
from winkcam.log import log_file
from winkcam.resources import user_folder

# Each package, and the module to import or class to make that loads its native code.
_LIBRARIES = {
    "PyQt6": "winkcam.ui.probe",  # First, as in a game: on Windows the order decides whose C++ runtime is used.
    "numpy": "numpy",
    "opencv-contrib-python": "cv2",
    "av": "av",
    "mediapipe": "winkcam.vision.faces.mesh:FaceMesh",
    "pillow": "PIL.Image",
    "pillow-heif": "pillow_heif",
    "msgspec": "msgspec",
    "aiohttp": "aiohttp.web",
    "cryptography": "cryptography.x509",
}
_OPENCVS = ("opencv-contrib-python", "opencv-python", "opencv-python-headless", "opencv-contrib-python-headless")

# Seconds of the sample game. Its first frames are not timed, since they also start the encoders.
_WARM_UP_S, _TIMED_S = 1.5, 3.0
# The GIL leaves little for more cores, and a laptop's further ones are often slow or shared.
_USEFUL_CORES = 3
# The screen and the phones' server need the rest.
_VISION_SHARE = 0.8
# The sample game keeps at least one core busy, unless it has to wait for one.
_BUSY_BELOW_CORES = 0.6

_GAME_NIGHT_BYTES = 3e9  # three hours of recorded faces
_LOG_LINES = 30
_LOGGED_FAULT = re.compile(r"^\S+ \S+ (?:ERROR|CRITICAL) ", re.MULTILINE)
_ASK_WINDOWS_S = 20.0
_NO_CONSOLE_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_NO_VOICE = {
    "linux": "On Debian or Ubuntu: sudo apt install speech-dispatcher speech-dispatcher-espeak-ng libpulse0",
    "darwin": "Add an English voice in System Settings > Accessibility > Spoken Content.",
    "win32": "Add an English voice in Settings > Time & language > Speech.",
}


@dataclass(frozen=True, slots=True)
class Request:
    """The options of `winkcam play` that a check depends on."""

    cameras: tuple[str, ...] = ()
    listen: str | None = None
    port: int | None = None
    out: Path | None = None


def check_system(_: Request) -> Iterator[CheckResult]:
    system, python, cores = platform.platform(), platform.python_version(), os.cpu_count() or 1
    figures: dict[str, str | float] = {"winkcam": __version__, "python": python, "system": system, "cores": cores}
    text = f"winkcam {__version__}, Python {python}, {cores} cores, {system}."
    if sys.platform == "linux" and "microsoft" in system.lower():
        advice = "This is WSL, which hides the webcams and the Wi-Fi. Install winkcam in Windows itself."
        yield CheckResult("system", Status.WARNING, text, advice, figures)
    else:
        yield CheckResult("system", Status.OK, text, figures=figures)


def check_libraries(_: Request) -> Iterator[CheckResult]:
    versions = {}
    opencv, *others = [package for package in _OPENCVS if _version(package)] or _OPENCVS[:1]
    for package, name in _LIBRARIES.items():
        package = opencv if package in _OPENCVS else package  # The app holds the headless build.
        try:
            if callable(found := pkgutil.resolve_name(name if ":" in name else f"{name}:")):
                found()
            versions[package] = metadata.version(package)
        except Exception as error:
            yield failure("libraries", f"{package} {_version(package) or '(not installed)'} does not load", error)
    if others:
        text = f"{' and '.join(others)} and {opencv} overwrite each other's files."
        yield CheckResult("libraries", Status.WARNING, text, "Install winkcam in an environment of its own.")
    listed = ", ".join(f"{package} {version}" for package, version in versions.items())
    if versions:
        yield CheckResult("libraries", Status.OK, f"{listed}.", figures=versions)


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def check_screen(_request: Request) -> Iterator[CheckResult]:
    from winkcam.ui.desktop import has_screen, prepare_for_qt

    if not has_screen():
        advice = "Start winkcam on the desktop. Without one, only demo, detect, eyes and replay --json work."
        yield CheckResult("screen", Status.FAULT, "There is no screen to open a window on.", advice)
        return
    try:
        prepare_for_qt()
    except InputError as error:
        text, _, advice = error.cause.partition(". ")
        yield CheckResult("screen", Status.FAULT, f"{anonymous(text)}.", advice)
        return
    from winkcam.ui.probe import probe_screen

    screen = probe_screen()
    text = f"{screen.width}x{screen.height} at a scale of {screen.scale:g}, through {screen.platform}."
    yield CheckResult("screen", Status.OK, text, figures=screen._asdict())


def check_cameras(request: Request) -> Iterator[CheckResult]:
    from winkcam.doctor.cameras import examine_cameras

    return examine_cameras(request.cameras)


def check_speed(_: Request) -> Iterator[CheckResult]:
    """Times a stretch of the sample game: decoding, reading the faces, judging and recording."""
    from winkcam.play.demo.game import DemoGame
    from winkcam.play.demo.script import load_script

    with DemoGame(script := load_script()) as game:
        game.advance(script.begins_s + _WARM_UP_S)
        began_s, began_cpu_s = time.perf_counter(), time.process_time()
        game.advance(_TIMED_S)
        took_s, cpu_s = time.perf_counter() - began_s, time.process_time() - began_cpu_s
    yield from rate_speed(cpu_s / _TIMED_S / len(script.players), cpu_s / took_s, os.cpu_count() or 1)


def rate_speed(cores_a_player: float, cores_given: float, cores: int) -> Iterator[CheckResult]:
    players = min(int(_VISION_SHARE * min(cores, _USEFUL_CORES) / cores_a_player), MAX_PLAYERS)
    figures = {"cores_per_player": round(cores_a_player, 3), "players": players}
    text = f"A rendered player takes {cores_a_player:.2f} of a core, so expect it to keep up with {players}"
    if players == MAX_PLAYERS:
        yield CheckResult("speed", Status.OK, f"{text}, a full table.", figures=figures)
    else:
        advice = "Plug in the charger, and switch off power saving. With more players, more rulings are “cannot tell”."
        status = Status.WARNING if players >= MIN_PLAYERS else Status.FAULT
        yield CheckResult("speed", status, f"{text}.", advice, figures)
    if cores_given < _BUSY_BELOW_CORES:
        text = f"The computer is busy: winkcam got only {cores_given:.2f} of a core."
        yield CheckResult("speed", Status.WARNING, text, "Close other programs before a game.")


def check_phones(request: Request) -> Iterator[CheckResult]:
    """Open the phones' port and close it again. Nothing is sent, so this cannot tell whether a phone gets through."""
    from winkcam.phone import network

    found = network.find_addresses()
    ip = request.listen or network.address_for_guests(found)
    if ip is None:
        advice = "Join a Wi-Fi network or a phone's hotspot. It needs no internet."
        text = "This computer is only on a VPN or a virtual network." if found else "This computer is on no network."
        yield CheckResult("phones", Status.FAULT, text, advice)
        return
    wanted = network.USUAL_PORT if request.port is None else request.port
    try:
        with network.open_listener(ip, wanted, any_port_will_do=request.port is None) as listener:
            port = listener.getsockname()[1]
    except InputError as error:
        advice = "Leave out --listen and --port, and winkcam chooses."
        yield CheckResult("phones", Status.FAULT, f"{_shown(error.source, ip)} {error.cause}.", advice)
        return
    text = f"Can serve on {_shown(ip, ip)}, port {port}{f' ({wanted} is taken)' if wanted not in (0, port) else ''}."
    if others := [_shown(each.ip, each.ip) + " (virtual)" * each.is_virtual for each in found if each.ip != ip]:
        text += f" Other addresses: {', '.join(others)}."
    text += " Only a phone can show whether the Wi-Fi and the firewall let it through."
    advice_due = _address_advice(ip, any(each.is_virtual for each in found if each.ip == ip))
    status = Status.WARNING if advice_due else Status.OK
    yield CheckResult("phones", status, text, advice_due, {"address": _shown(ip, ip), "port": port})
    if sys.platform == "win32" and "Public" in _windows_network_kinds():
        text = "Windows treats a network as public, and its firewall keeps phones out of those."
        advice = "In Settings > Network & internet > Wi-Fi, open your network and choose Private."
        yield CheckResult("phones", Status.WARNING, text, advice)


def _shown(text: str, ip: str) -> str:
    """Hide a public address, which says where someone lives, and an IPv6 one, which may hold a hardware number."""
    address = ipaddress.ip_address(ip)
    if address.is_global or (address.version == 6 and not address.is_loopback):
        return text.replace(ip, "a public address" if address.is_global else "an IPv6 address")
    return text


def _address_advice(ip: str, is_virtual: bool) -> str | None:
    address = ipaddress.ip_address(ip)
    if address.is_loopback:
        return "Only this computer can reach that address. Leave out --listen."
    if is_virtual:
        return "That address belongs to a VPN or a virtual machine. Join the Wi-Fi, or switch the VPN off."
    if address.is_global and address.version == 4:
        return "Campus and company networks often keep their devices apart. If nobody gets in, use a phone's hotspot."
    return None


def _windows_network_kinds() -> list[str]:
    """Public, Private or DomainAuthenticated for each connection; none where PowerShell will not say."""
    command = ["powershell", "-NoProfile", "-NonInteractive", "-Command", "(Get-NetConnectionProfile).NetworkCategory"]
    try:
        output = subprocess.check_output(command, timeout=_ASK_WINDOWS_S, creationflags=_NO_CONSOLE_WINDOW)
        return output.decode(errors="replace").split()
    except (OSError, subprocess.SubprocessError):
        return []


def check_voice(_: Request) -> Iterator[CheckResult]:
    from winkcam.ui.voice import engine_name

    if engine := engine_name():
        yield CheckResult("voice", Status.OK, f"Speaks through {engine}.", figures={"engine": engine})
    else:
        advice = _NO_VOICE.get(sys.platform, _NO_VOICE["linux"])
        yield CheckResult("voice", Status.WARNING, "The system has no voice, so moves are not announced.", advice)


def check_chimes(_: Request) -> Iterator[CheckResult]:
    silent = "so the buzzer and calibration are silent."
    try:
        sounddevice = import_module("sounddevice")
    except OSError:
        advice = "On Debian or Ubuntu: sudo apt install libportaudio2"
        yield CheckResult("chimes", Status.WARNING, f"PortAudio is missing, {silent}", advice)
        return
    try:
        sounddevice.check_output_settings()
    except (sounddevice.PortAudioError, ValueError):
        advice = "Choose an output in the system's sound settings."
        yield CheckResult("chimes", Status.WARNING, f"There is no loudspeaker, {silent}", advice)
    else:
        yield CheckResult("chimes", Status.OK, "There is a loudspeaker.")


def check_disk(request: Request) -> Iterator[CheckResult]:
    from winkcam.store import disk, folders
    from winkcam.store.recorder import RESERVE_BYTES

    try:
        folders.check_can_record(request.out)
    except InputError as error:
        advice = "Give another folder with --out, or in the environment variable WINKCAM_HOME."
        yield CheckResult("disk", Status.FAULT, f"The folder for games is refused: {anonymous(error.cause)}.", advice)
        return
    folder = (request.out or folders.sessions_folder()).absolute()
    free = disk.free_bytes(next(each for each in (folder, *folder.parents) if each.exists()))
    text, figures = f"{free / 1e9:.1f} GB free; an hour's game takes up to 1 GB.", {"free_bytes": free}
    if free >= _GAME_NIGHT_BYTES:
        yield CheckResult("disk", Status.OK, text, figures=figures)
    else:
        advice = "Free some space: Past games can clear old recordings. Or switch recording off in the lobby."
        yield CheckResult("disk", Status.FAULT if free < RESERVE_BYTES else Status.WARNING, text, advice, figures)


def check_settings(_: Request) -> Iterator[CheckResult]:
    from winkcam.setup.profiles import list_profiles
    from winkcam.vision.thresholds import load_thresholds

    try:
        load_thresholds()
    except InputError as error:
        where = Path(error.source).name + (f", line {error.line}" if error.line else "")
        advice = "Mend or delete that file, in the calibration folder of winkcam's data folder."
        yield CheckResult("settings", Status.FAULT, f"{where}: {anonymous(error.cause)}.", advice)
    profiles, broken = list_profiles()
    are_own = (user_folder() / "calibration/defaults.toml").exists()
    text = f"Profiles: {len(profiles)}. The thresholds are {'your own' if are_own else 'the shipped ones'}."
    if broken:
        advice = "winkcam profiles says what is wrong with each."
        yield CheckResult("settings", Status.WARNING, f"{text} Profiles that cannot be read: {len(broken)}.", advice)
    else:
        yield CheckResult("settings", Status.OK, text)


def check_log(_: Request) -> Iterator[CheckResult]:
    log = log_file().read_text("utf-8", "replace") if log_file().exists() else ""
    tail = anonymous_trace(log)[-_LOG_LINES:]
    if _LOGGED_FAULT.search(log):
        text, advice = "It holds internal errors, and ends:", "Send this report to winkcam's maintainers."
        yield CheckResult("log", Status.WARNING, text, advice, details=tail)
    else:
        yield CheckResult("log", Status.OK, "It holds only warnings, and ends:" if tail else "Empty.", details=tail)


CHECKS: dict[str, Callable[[Request], Iterator[CheckResult]]] = {
    "system": check_system,
    "libraries": check_libraries,
    "screen": check_screen,
    "phones": check_phones,
    "voice": check_voice,
    "chimes": check_chimes,
    "disk": check_disk,
    "settings": check_settings,
    "camera": check_cameras,
    "speed": check_speed,
    "log": check_log,
}
