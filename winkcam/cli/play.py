from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from winkcam.cli import options

if TYPE_CHECKING:
    from winkcam.ui.app import MakeScreen


def _announce(url: str) -> None:
    with suppress(OSError):  # Whoever read the first line may have stopped reading.
        click.echo(f"Join at {url}")


@click.command("play")
@click.option("--phones", is_flag=True, help="Start with the lobby, where guests join with their phones.")
@options.listen
@options.port
@options.cameras
@options.layout
@options.fov
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The session folder. A rematch goes in DIR-2.  [default: in your data folder]",
)
@click.option("--no-record", is_flag=True, help="Keep faces only in memory, for disputes. No picture is left behind.")
@click.option("--full-screen", is_flag=True, help="Start in full screen; F11 switches.")
def command(
    phones: bool,
    listen: str | None,
    port: int | None,
    cameras: tuple[str, ...],
    layout: str | None,
    fov: float | None,
    out: Path | None,
    no_record: bool,
    full_screen: bool,
) -> None:
    """Host a game night.

    With no options it opens the first screen. If a game was interrupted, it offers to resume it.

    \b
    Examples:
      winkcam play
      winkcam play --phones
      winkcam play --camera 0 --camera http://192.168.1.20:8080/video
      winkcam play --camera 1 --layout panorama --no-record
    """
    from winkcam.capture.devices import parse_source
    from winkcam.ui.desktop import prepare_for_qt

    sources = [parse_source(camera) for camera in cameras]
    lens = options.chosen_lens(layout, fov)
    prepare_for_qt()
    from winkcam.ui.app import run

    def load() -> "MakeScreen":
        from winkcam.doctor import Request, examine
        from winkcam.evening.state import Options
        from winkcam.phone.server import Endpoint
        from winkcam.store.folders import check_can_record
        from winkcam.ui.navigation import Launch, Navigator

        if out:
            check_can_record(out)
        chosen = Options(phones=phones, sources=sources, lens=lens, out=out, record=not no_record)
        doctor = partial(examine, Request(cameras, listen, port, out))
        return lambda: Navigator(Launch(chosen, Endpoint(listen, port), _announce, examine=doctor))

    run(load, full_screen=full_screen)
