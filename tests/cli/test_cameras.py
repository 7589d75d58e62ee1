import json

from click.testing import CliRunner

from tests.capture.drivers import Device, plug_in
from winkcam.cli import main


def cameras(*options):
    result = CliRunner().invoke(main, ["cameras", *options])
    assert result.exit_code == 0
    return result


def test_each_camera_is_listed_with_its_mode_or_its_trouble(monkeypatch):
    plug_in(monkeypatch, Device(), Device("Phone", "usb-2", is_busy=True))
    working, busy = cameras().stdout.splitlines()
    assert working == "0  Desk Cam: 1920x1080 at 30 fps MJPG"
    assert busy.startswith("1  Phone: is busy. Close other programs")
    working, busy = map(json.loads, cameras("--json").stdout.splitlines())
    mode = {"width": 1920, "height": 1080, "fps": 30, "codec": "MJPG"}
    assert working == {"camera": 0, "name": "Desk Cam", "id": "usb-1", **mode}
    assert busy["problem"].startswith("is busy")


def test_with_no_camera_it_says_what_to_do(monkeypatch):
    plug_in(monkeypatch)
    assert "No camera was found. Plug one in" in cameras().stdout
    assert cameras("--json").stdout == ""
