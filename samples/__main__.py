"""`python -m samples NAME…` renders scenes."""

from pathlib import Path

import click
import cv2

from samples.renderer.film import film, take_stills
from samples.scenes import hard_table, sample_game, situations, wink_styles

SAMPLES = Path(__file__).resolve().parent
FOOTAGE = SAMPLES.parent / "tests" / "footage"
# Each script, and the folder in which its video is kept. The longest, and the benchmark's, are not kept.
SCENES = {
    "game": (sample_game.game, SAMPLES),
    "calibration": (hard_table.calibration, FOOTAGE),
    "play": (hard_table.play, FOOTAGE),
    "rematch": (hard_table.rematch, None),
    "signals": (situations.signals, FOOTAGE),
    "own_signals": (situations.own_signals, FOOTAGE),
    "two_cameras": (situations.two_cameras, FOOTAGE),
    "back_to_back": (situations.back_to_back, FOOTAGE),
    "passers": (situations.passers, FOOTAGE),
    "phones": (situations.phones, FOOTAGE),
    "styles": (wink_styles.styles, FOOTAGE),
}


@click.command()
@click.argument("names", nargs=-1, required=True, type=click.Choice(list(SCENES)))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Write here, not over the kept footage.")
@click.option("--still", "stills_s", type=click.FloatRange(min=0), multiple=True, help="Only a picture at this second.")
def main(names: tuple[str, ...], out: Path | None, stills_s: tuple[float, ...]) -> None:
    """Renders scenes to video, with their truth as JSON."""
    cv2.setNumThreads(1)  # The pieces are too small to gain from more.
    for name in names:
        script, home = SCENES[name]
        folder = out or (None if stills_s else home)
        if folder is None:
            raise click.UsageError("Give --out a folder: stills and this scene are not kept.")
        folder.mkdir(parents=True, exist_ok=True)
        scene = script()
        if any(time_s > scene.times_s[-1] for time_s in stills_s):
            raise click.UsageError(f"{name} lasts only {scene.seconds:g} s.")
        if stills_s:
            take_stills(scene, name, folder, stills_s)
        else:
            # The sample's truth goes with the tests, so that nothing in the wheel knows its signals.
            film(scene, name, folder, truth_folder=out or FOOTAGE)


if __name__ == "__main__":
    main()
