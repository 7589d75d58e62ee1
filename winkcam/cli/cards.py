from pathlib import Path

import click

from winkcam.errors import InputError
from winkcam.game.events import BOX_CARDS, MAX_CARDS, MIN_PLAYERS


@click.command("cards")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="wink-cards.pdf")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="[default: your region's]")
@click.option(
    "--cards",
    "deck_size",
    type=click.IntRange(MIN_PLAYERS, MAX_CARDS),
    default=BOX_CARDS,
    show_default=True,
    metavar="N",
    help="The highest number.",
)
def command(file: Path, paper: str | None, deck_size: int) -> None:
    """Write the hand deck as a PDF, to print and cut.

    The screen holds the crowd, the chips and the score, so this deck is all that you need to play without the box.

    \b
    Examples:
      winkcam cards
      winkcam cards deck.pdf --paper letter
    """
    from winkcam.datafile import write_atomically
    from winkcam.ui.desktop import prepare_for_qt

    if file.suffix.lower() != ".pdf":
        raise InputError(file, "the file's name must end in .pdf")
    if not file.parent.is_dir():
        raise InputError(file, "cannot be written (there is no such folder)")
    prepare_for_qt(window=False)
    from winkcam.ui.cards_pdf import cards_pdf

    try:
        write_atomically(file, cards_pdf(deck_size, paper))
    except OSError as error:
        raise InputError(file, f"cannot be written ({error.strerror})") from error
    click.echo(f"Wrote {file}. Print it at actual size, on both sides (flip on the long edge), and cut at the marks.")
