"""Options that several commands share."""

from __future__ import annotations

import ipaddress
import math
from typing import TYPE_CHECKING

import click

from winkcam.capture.layout import FOV_RANGE_DEG, Layout, Lens
from winkcam.errors import InputError
from winkcam.game.events import SIGNAL_KINDS

if TYPE_CHECKING:
    from winkcam.vision.seating import Calibrated


def _finite(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("must be a number")
    return value


def _by_seat(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[int, str]:
    parts = [pair.partition("=") for pair in pairs]
    if not all(seat.isdecimal() and name for seat, _, name in parts):
        raise click.BadParameter("give a seat's number and a profile, as in 0=Ada")
    return {int(seat): name for seat, _, name in parts}


def _ip_address(text: str) -> str:
    try:
        return str(ipaddress.ip_address("127.0.0.1" if text == "localhost" else text))
    except ValueError:
        raise InputError(text, "is not an IP address, such as 192.168.1.20") from None


listen = click.option(
    "--listen",
    metavar="ADDRESS",
    callback=lambda _context, _option, text: text and _ip_address(text),
    help="The IP address to serve phones on.  [default: this computer's on the Wi-Fi]",
)
port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="NUMBER",
    help="The port to serve phones on.  [default: 9465, or a free one]",
)
cameras = click.option(
    "--camera",
    "cameras",
    multiple=True,
    metavar="NUMBER|FILE|URL",
    help="Once for each camera, up to four. A file plays at its real pace.",
)
layout = click.option(
    "--layout",
    type=click.Choice(["flat", "panorama", "strips"]),
    help="An ordinary picture, a 360° strip or sphere, or two 180° strips stacked.",
)
fov = click.option(
    "--fov",
    type=click.FloatRange(*FOV_RANGE_DEG),
    callback=_finite,
    metavar="DEGREES",
    help="A flat camera's horizontal field of view.",
)
signal = click.option(
    "--signal", type=click.Choice(SIGNAL_KINDS), default="wink", show_default=True, help="The signal to look for."
)
profiles = click.option(
    "--profile",
    "profiles",
    multiple=True,
    callback=_by_seat,
    metavar="SEAT=NAME",
    help="Read a seat's eyes with a saved profile, given by its name or its file.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def chosen_lens(layout: str | None, fov: float | None) -> Lens | None:
    """None where neither option was given."""
    return Lens(Layout(layout or "flat"), fov) if layout or fov else None


def chosen_profiles(profiles: dict[int, str]) -> dict[int, Calibrated]:
    from winkcam.setup.profiles import load_profile

    return {seat: load_profile(name) for seat, name in profiles.items()}
