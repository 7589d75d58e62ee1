from __future__ import annotations

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import click

from winkcam.cli import BAD_INPUT, options
from winkcam.errors import InputError

if TYPE_CHECKING:
    from winkcam.vision.faces.photo import Eyes


@click.command("eyes")
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=click.Path(readable=False))
@options.as_json
def command(photos: tuple[str, ...], as_json: bool) -> None:
    """Read the eyes of the largest face in each photo.

    Each eye is open, shut or unseen. Left and right are the person's own, in a picture that is not mirrored.
    A file that cannot be read is named, and the others are still read.

    \b
    Examples:
      winkcam eyes selfie.jpg
      winkcam eyes party/*.jpg --json
    """
    from tqdm import tqdm

    from winkcam.capture.photo import load_photo
    from winkcam.vision.faces.photo import read_eyes

    failed = False
    # On a terminal the lines themselves show the progress.
    progress = tqdm(photos, "Reading photos", disable=sys.stdout.isatty() or None, leave=False, delay=0.5)
    with ThreadPoolExecutor(1, "decode") as decoder:  # It decodes the next photo while this one is read.
        loads = (decoder.submit(load_photo, Path(name)) for name in photos)
        upcoming = next(loads)
        for name in progress:
            load, upcoming = upcoming, next(loads, upcoming)
            try:
                rgb = load.result()
            except InputError as error:
                click.echo(error, err=True)
                failed = True
            else:
                click.echo((_as_json if as_json else _for_people)(name, read_eyes(rgb)))
    if failed:
        sys.exit(BAD_INPUT)


def _as_json(name: str, eyes: Eyes | None) -> str:
    left, right = eyes or ("unseen", "unseen")
    return json.dumps({"file": name, "left": left, "right": right})


def _for_people(name: str, eyes: Eyes | None) -> str:
    if eyes is None:
        return f"{click.format_filename(name)}: no face found"
    wink = " (a wink)" if set(eyes) == {"open", "shut"} else ""
    return f"{click.format_filename(name)}: left eye {eyes.left}, right eye {eyes.right}{wink}"
