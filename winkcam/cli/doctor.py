import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from winkcam.cli import options


@click.command("doctor", short_help="Check this computer, and say what to do about each fault.")
@options.cameras
@options.listen
@options.port
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder that games would be kept in.  [default: your data folder]",
)
@options.as_json
def command(cameras: tuple[str, ...], listen: str | None, port: int | None, out: Path | None, as_json: bool) -> None:
    """Check the libraries, the screen, the cameras, the speed, the address for phones, the sound and the disk.

    Give it the options that you give to `winkcam play`. Without --camera it opens every webcam, for a few seconds.
    The report holds no picture and no name, so it can go into a bug report. It exits with 1 if it finds a fault.

    \b
    Examples:
      winkcam doctor
      winkcam doctor --camera 0 --camera http://192.168.1.20:8080/video
      winkcam doctor --json
    """
    from winkcam.doctor import Request, Status, examine

    counts = Counter[Status]()
    colours = {Status.WARNING: "yellow", Status.FAULT: "red"}
    for result in examine(Request(cameras, listen, port, out)):
        counts[result.status] += 1
        if as_json:
            click.echo(json.dumps(asdict(result)))
        else:
            click.secho(str(result), fg=colours.get(result.status))
    if not as_json:
        summary = f"Faults: {counts[Status.FAULT]}. Warnings: {counts[Status.WARNING]}."
        click.echo(f"\n{summary} This report holds no picture and no name, and was sent nowhere.")
    sys.exit(1 if counts[Status.FAULT] else 0)
