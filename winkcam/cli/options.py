"""Options that several commands share."""

import math

import click

from winkcam.vision.evidence import SIGNAL_KINDS


def _finite(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("must be a number")
    return value


layout = click.option(
    "--layout",
    type=click.Choice(["flat", "panorama", "strips"]),
    help="An ordinary picture, a 360° strip or sphere, or two 180° strips stacked.",
)
fov = click.option(
    "--fov",
    type=click.FloatRange(10, 170),
    callback=_finite,
    metavar="DEGREES",
    help="A flat camera's horizontal field of view.",
)
signal = click.option(
    "--signal", type=click.Choice(SIGNAL_KINDS), default="wink", show_default=True, help="The signal to look for."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
