"""`winkcam calibrate`: the set-up's steps, with no game after them."""

from typing import TYPE_CHECKING

import click

from winkcam.cli import options

if TYPE_CHECKING:
    from winkcam.setup.profiles import Profile
    from winkcam.ui.app import MakeScreen


@click.command("calibrate")
@options.cameras
@options.layout
@options.fov
def command(cameras: tuple[str, ...], layout: str | None, fov: float | None) -> None:
    """Calibrate one to eight players, and save their profiles.

    In `winkcam play`, a player who picks or types their name then starts with their own eye levels.

    \b
    Examples:
      winkcam calibrate
      winkcam calibrate --camera 1 --layout panorama
    """
    from winkcam.capture.devices import parse_source
    from winkcam.ui.desktop import prepare_for_qt

    sources = [parse_source(camera) for camera in cameras]
    lens = options.chosen_lens(layout, fov)
    prepare_for_qt()
    from winkcam.ui.app import run

    saved: list[Profile] = []

    def load() -> "MakeScreen":
        from winkcam.capture.rig import LiveRig
        from winkcam.ui.setup.flow import CalibrateScreen
        from winkcam.vision.faces import face_tracker

        return lambda: CalibrateScreen(LiveRig(face_tracker), sources, lens, saved.extend)

    run(load)
    for profile in saved:
        click.echo(f"Saved {profile.name}{'' if profile.eyes else ', not calibrated,'} in {profile.path}")
    if not saved:
        click.echo("No profile was saved.")
