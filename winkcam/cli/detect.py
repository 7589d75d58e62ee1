from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from winkcam.cli import options
from winkcam.cli.progress import progress_bar

if TYPE_CHECKING:
    from winkcam.game.events import Signal
    from winkcam.vision.detect import Detection


@click.command("detect")
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--layout",
    type=click.Choice(["flat", "panorama", "strips", "selfie"]),
    help="An ordinary picture, a 360° strip or sphere, two 180° strips stacked, or a phone for each player.",
)
@options.fov
@click.option(
    "--introductions",
    type=float,
    metavar="SECONDS",
    help="The selfies open with everyone looking at each player in turn, for this long.",
)
@click.option(
    "--warm-up",
    type=float,
    metavar="SECONDS",
    help="As --introductions, but everyone also signals once in each turn, as in a game's warm-up.",
)
@options.signal
@options.profiles
@options.as_json
def command(
    videos: tuple[Path, ...],
    layout: str | None,
    fov: float | None,
    introductions: float | None,
    warm_up: float | None,
    signal: str,
    profiles: dict[int, str],
    as_json: bool,
) -> None:
    """List the signals in a video.

    Several videos are cameras at one table, started together. The layout is flat unless given. Selfies are
    each player's own phone, up to eight, in clockwise order.

    \b
    Examples:
      winkcam detect party.mp4
      winkcam detect table.mp4 --layout panorama --json
      winkcam detect left.mp4 right.mp4 --fov 78 --signal nod
      winkcam detect anna.mp4 ben.mp4 cleo.mp4 dev.mp4 --layout selfie --warm-up 3
    """
    from winkcam.vision.detect import detect

    lens, saved = options.chosen_lens(layout, fov), options.chosen_profiles(profiles)
    with progress_bar("Reading faces") as show_progress:
        detection = detect(
            videos,
            lens,
            signal,
            introductions_s=introductions,
            warm_up_s=warm_up,
            profiles=saved,
            on_progress=show_progress,
        )
    for warning in detection.warnings:
        click.echo(warning, err=True)
    lines = map(json.dumps, detection.as_objects()) if as_json else _for_people(detection, len(videos))
    for line in lines:
        click.echo(line)


def _for_people(detection: Detection, cameras: int) -> Iterator[str]:
    for seat in detection.seats:
        number, x, y = detection.in_picture(seat)
        camera = f" in video {number + 1}" if cameras > 1 else ""
        where = f"{x:.0%} across, {y:.0%} down" if seat.places else "no face"
        yield f"Seat {seat.id}: {where}{camera}; watched {detection.watched_share(seat.id):.0%}"
    signals = [signal for signal in detection.signals if signal.is_sure]
    for signal in signals:
        what = signal.kind.replace("_", " ") + (f" ({signal.eye} eye)" if signal.eye else "")
        what += _at_whom(signal)
        minutes, seconds = divmod(round(signal.start_s, 1), 60)
        yield f"{minutes:3.0f}:{seconds:04.1f}  seat {signal.player}  {what}, confidence {signal.confidence:.2f}"
    yield f"Signals: {len(signals)}. Doubtful ones, which --json lists: {len(detection.signals) - len(signals)}."


def _at_whom(signal: Signal[int]) -> str:
    if not signal.targets:
        return ""
    first, *others = signal.targets
    return f" at seat {first} ({signal.target_confidence:.0%})" + "".join(f" or {other}" for other in others)
