"""`winkcam replay`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from winkcam.cli import detect, options
from winkcam.cli.progress import progress_bar
from winkcam.errors import InputError

if TYPE_CHECKING:
    from winkcam.capture.layout import Lens
    from winkcam.replay.replay import Replay
    from winkcam.ui.app import MakeScreen
    from winkcam.vision.seating import Calibrated

_CLIP_SUFFIXES = (".gif", ".mp4")


class _VideoOptions(NamedTuple):
    layout: str | None
    fov: float | None
    signal: str
    profiles: dict[int, str]

    def loaded(self) -> tuple[Lens, str, dict[int, Calibrated]]:
        from winkcam.capture.layout import Lens

        return options.chosen_lens(self.layout, self.fov) or Lens(), self.signal, options.chosen_profiles(self.profiles)


@click.command("replay")
@click.argument("path", metavar="[SESSION|VIDEO]", required=False, type=click.Path(path_type=Path, readable=False))
@options.as_json
@click.option("--no-window", is_flag=True, help="Print the game and its story instead of opening a window.")
@click.option(
    "--reanalyse", is_flag=True, help="Run today's detector over the stored faces, and say what would differ."
)
@click.option(
    "--export",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Write the events as .csv, or a wink or a dispute as .gif or .mp4.",
)
@click.option("--wink", type=click.IntRange(1), metavar="N", help="The wink to export, as --no-window numbers them.")
@click.option("--dispute", type=click.IntRange(1), metavar="N", help="The dispute to export.")
@click.option("--highlights", is_flag=True, help="Export the game's best half minute, as .mp4.")
@click.option("--delete", is_flag=True, help="Delete the session, after asking.")
@options.layout
@options.fov
@options.signal
@options.profiles
def command(
    path: Path | None,
    as_json: bool,
    no_window: bool,
    reanalyse: bool,
    export: Path | None,
    wink: int | None,
    dispute: int | None,
    highlights: bool,
    delete: bool,
    **for_video: Any,
) -> None:
    """See who got away with what.

    SESSION is a session's folder or a bare journal; without one, past sessions are listed. A plain VIDEO of a game
    opens with its winks on the timeline; --layout, --fov, --signal and --profile are for that.

    \b
    Examples:
      winkcam replay
      winkcam replay friday --json
      winkcam replay friday --export best.gif --wink 3
      winkcam replay friday --export best.mp4 --highlights
      winkcam replay friday --export events.csv
      winkcam replay friday --reanalyse
      winkcam replay party.mp4 --fov 78
    """
    from winkcam.replay.source import is_video
    from winkcam.ui.desktop import has_screen

    video, of_video = _VideoOptions(**for_video), path is not None and is_video(path)
    tasks = [flag for flag, given in (("--reanalyse", reanalyse), ("--export", export), ("--delete", delete)) if given]
    _check_usage(path, tasks, export, [number for number in (wink, dispute) if number], highlights)
    if path and not of_video and video != (None, None, "wink", {}) and path.exists():
        raise click.UsageError("--layout, --fov, --signal and --profile are for a video; a session knows its own.")
    if not (as_json or no_window or tasks) and has_screen():
        _open_window(path, video)
    elif path is None:
        _list(as_json)
    elif delete:
        _delete(path)
    elif export:
        with closing(_open(path, video, keep_faces=export.suffix.lower() in _CLIP_SUFFIXES)) as replay:
            _export(replay, export, wink, dispute, highlights)
        click.echo(json.dumps({"file": str(export)}) if as_json else f"Wrote {export}")
    elif reanalyse:
        if of_video:
            raise InputError(path, "is not a session; a video is always read by today's detector")
        _reanalyse(_open(path, video), as_json)
    elif as_json and of_video:
        click.get_current_context().invoke(detect.command, videos=(path,), as_json=True, **for_video)
    elif as_json:
        _print_result(path)
    else:
        from winkcam.replay.report import replay_lines

        with closing(_open(path, video)) as replay:
            _echo(replay_lines(replay))


def _check_usage(
    path: Path | None, tasks: list[str], export: Path | None, numbers: list[int], highlights: bool
) -> None:
    if len(tasks) > 1:
        raise click.UsageError(f"{' and '.join(tasks)} cannot be used together.")
    if tasks and path is None:
        raise click.UsageError(f"{tasks[0]} needs a session; `winkcam replay --no-window` lists them.")
    suffix = export.suffix.lower() if export else None
    if export and suffix not in (".csv", *_CLIP_SUFFIXES):
        raise InputError(export, "the name of an export must end in .csv, .gif or .mp4")
    if highlights and (numbers or suffix != ".mp4"):
        raise click.UsageError("--highlights takes an --export to .mp4, and no --wink or --dispute.")
    if not highlights and len(numbers) != (suffix in _CLIP_SUFFIXES):
        raise click.UsageError("An --export to .gif or .mp4 takes either --wink or --dispute, and nothing else does.")


def _echo(lines: Iterable[str], *, err: bool = False) -> None:
    for line in lines:
        click.echo(line, err=err)


def _print_result(path: Path) -> None:
    from winkcam.game import result
    from winkcam.store.journal import read_journal

    journal = read_journal(path)
    _echo(journal.notices, err=True)
    click.echo(json.dumps(result(journal.game)))


def _list(as_json: bool) -> None:
    from winkcam.replay import report
    from winkcam.replay.library import list_games

    with progress_bar("Reading past games") as show_progress:
        games = list_games(show_progress)
    if as_json:
        _echo(json.dumps(report.library_object(game)) for game in games)
    else:
        _echo(report.library_lines(games) if games else ["No games yet. Each one that you play is listed here."])


def _delete(folder: Path) -> None:
    from winkcam.replay.library import check_is_session, delete_session

    check_is_session(folder)
    click.confirm(f"Delete {folder}, its moves and its faces, for good?", abort=True, err=True)
    delete_session(folder)


def _open(path: Path, video: _VideoOptions, *, keep_faces: bool = False) -> Replay:
    from winkcam.replay.replay import open_session
    from winkcam.replay.source import is_video
    from winkcam.replay.words import SPOILER

    if is_video(path):
        from winkcam.replay.plain_video import open_video

        with progress_bar("Reading faces") as show_progress:
            replay = open_video(path, *video.loaded(), on_progress=show_progress, keep_faces=keep_faces)
    else:
        replay = open_session(path)
    _echo(replay.notices, err=True)
    if replay.spoils:
        click.echo(SPOILER, err=True)
        if sys.stdin.isatty() and sys.stdout.isatty():
            click.confirm("Go on?", abort=True, err=True)
    return replay


def _export(replay: Replay, file: Path, wink: int | None, dispute: int | None, highlights: bool) -> None:
    from winkcam.replay.words import counted
    from winkcam.ui.replay.export import export_clip, export_events, export_highlights

    noun, moments = ("wink", replay.winks) if wink else ("dispute", replay.disputes)
    if (number := wink or dispute or 0) > len(moments):
        raise InputError(replay.path, f"has {counted(len(moments), noun)}, so there is no {noun} {number}")
    with progress_bar("Saving") as show_progress:
        if number:
            export_clip(replay, moments[number - 1], file, show_progress)
        elif highlights:
            export_highlights(replay, file, show_progress)
        else:
            export_events(replay, file)


def _reanalyse(replay: Replay, as_json: bool) -> None:
    from winkcam.replay import report
    from winkcam.replay.second_look import take_second_look

    with progress_bar("Looking again") as show_progress:
        look = take_second_look(replay, show_progress)
    _echo(look.notices, err=True)
    _echo(
        map(json.dumps, report.second_look_objects(replay, look)) if as_json else report.second_look_lines(replay, look)
    )


def _open_window(path: Path | None, video: _VideoOptions) -> None:
    from winkcam.ui.desktop import prepare_for_qt

    prepare_for_qt()
    from winkcam.ui.app import run

    def load() -> MakeScreen:
        from winkcam.ui.replay.flow import ReplayFlow

        lens, signal, profiles = video.loaded()
        return lambda: ReplayFlow(path, lens=lens, signal=signal, profiles=profiles, alone=True)

    run(load)
