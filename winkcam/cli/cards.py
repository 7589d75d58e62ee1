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
@click.option("--single-sided", is_flag=True, help="Leave out the backs.")
@click.option("--light-ink", is_flag=True, help="Grey numbers on white, without the pictures.")
def command(file: Path, paper: str | None, deck_size: int, single_sided: bool, light_ink: bool) -> None:
    """Write the hand deck as a PDF, to print and cut.

    The screen holds the crowd, the chips and the score, so this deck is all that you need to play without the box.

    \b
    Examples:
      winkcam cards
      winkcam cards deck.pdf --paper letter
      winkcam cards --single-sided --light-ink
    """
    from winkcam.ui.desktop import prepare_for_qt

    if file.suffix.lower() != ".pdf":
        raise InputError(file, "the file's name must end in .pdf")
    if not file.parent.is_dir():
        raise InputError(file, "cannot be written (there is no such folder)")
    prepare_for_qt(window=False)
    from winkcam.ui.cards_pdf import write_deck

    how = write_deck(file, deck_size, paper, single_sided=single_sided, light_ink=light_ink)
    click.echo(f"Wrote {file}. {how}")
