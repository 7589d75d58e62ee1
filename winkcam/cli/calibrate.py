"""`winkcam calibrate`: the warm-up, with no game after it."""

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

    In `winkcam play`, a player who types their name then starts with their own eye levels.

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
        from winkcam.evening.state import Options, Purpose
        from winkcam.ui.navigation import Launch, Navigator

        chosen = Options(Purpose.CALIBRATE, sources=sources, lens=lens)
        return lambda: Navigator(Launch(chosen, report_profiles=saved.extend))

    run(load)
    for profile in saved:
        click.echo(
            f"Saved {profile.name}{'' if profile.eyes or profile.gestures else ', not calibrated,'} in {profile.path}"
        )
    if not saved:
        click.echo("No profile was saved.")
