from pathlib import Path
from typing import TYPE_CHECKING

import click

from winkcam.cli.progress import progress_bar

if TYPE_CHECKING:
    from winkcam.ui.app import MakeScreen

_STRIDE_S = 1.0


@click.command("demo")
@click.option(
    "--no-window", is_flag=True, help="Print the rulings. This is also what happens where there is no screen."
)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Keep the session in this folder."
)
def command(no_window: bool, out: Path | None) -> None:
    """Watch a sample game being refereed.

    The players are rendered, and a script makes their moves. Every wink and verdict comes from the videos.

    \b
    Examples:
      winkcam demo
      winkcam demo --no-window --out sample
      winkcam replay sample
    """
    from winkcam.ui.desktop import has_screen, prepare_for_qt

    if no_window or not has_screen():
        _print_game(out)
        return
    prepare_for_qt()
    from winkcam.ui.app import run

    def load() -> "MakeScreen":
        from winkcam.play.demo.game import DemoGame
        from winkcam.play.demo.script import load_script
        from winkcam.ui.demo.screen import DemoScreen

        script = load_script()
        return lambda: DemoScreen(lambda: DemoGame(script, out))

    run(load)


def _print_game(out: Path | None) -> None:
    from tqdm import tqdm

    from winkcam.game import Dispute, public_view, wording
    from winkcam.play.demo.game import DemoGame
    from winkcam.play.demo.script import load_script

    with DemoGame(load_script(), out) as game, progress_bar("Refereeing") as show_progress:
        click.echo("The sample game. A script makes the moves; the verdicts come from the video.\n")
        printed = 0
        while not game.is_over:
            game.advance(_STRIDE_S)
            show_progress(game.video_s, game.script.moves[-1].t)
            for step in game.session.game.steps[printed:] if game.session else ():
                printed += 1
                with tqdm.external_write_mode():
                    clock = f"{int(step.move.t) // 60}:{int(step.move.t) % 60:02}"
                    click.secho(f"{clock}  {wording.describe_step(step)}", bold=isinstance(step.move, Dispute))
    assert game.session
    view = public_view(game.session.game)
    click.echo("\nFinal score: " + ", ".join(f"{colour.capitalize()} {score}" for colour, score in view.scores.items()))
    click.echo(wording.describe_win(view.winners))
    if out:
        click.echo(f"The session is in {game.session.folder}")
