from pathlib import Path
from typing import TYPE_CHECKING

import click

from winkcam.cli import options

if TYPE_CHECKING:
    from winkcam.ui.app import MakeScreen


@click.command("play")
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
    cameras: tuple[str, ...],
    layout: str | None,
    fov: float | None,
    out: Path | None,
    no_record: bool,
    full_screen: bool,
) -> None:
    """Set up the cameras, and referee a game at the table.

    It needs no options: the window leads you through the set-up. If a game was interrupted, it offers to resume it.

    \b
    Examples:
      winkcam play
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
        from winkcam.capture.rig import LiveRig
        from winkcam.store.folders import check_can_record, interrupted_session
        from winkcam.store.recording import Recording
        from winkcam.ui.navigation import Navigator, Options
        from winkcam.vision.faces import face_tracker

        check_can_record(out)
        folder = interrupted_session(out)
        interrupted = Recording(folder) if folder else None
        return lambda: Navigator(LiveRig(face_tracker), Options(sources, lens, out, record=not no_record), interrupted)

    run(load, full_screen=full_screen)
