"""A question or page of the table's own screen, which the controller need not know of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from PyQt6.QtWidgets import QWidget

from winkcam.play.commands import Command
from winkcam.play.views import TableView
from winkcam.ui.table.display import Prompt


@dataclass(frozen=True, slots=True)
class Aside:
    prompt: Prompt
    page: Callable[[], QWidget] | None = None  # otherwise the crowd stays
    players: Sequence[str] = ()
    on_player: Callable[[str], object] | None = None
    lit: Sequence[int] | None = None
    on_card: Callable[[int], object] | None = None
    on_done: Callable[[], object] | None = None
    done_text: str = "Done"
    hint: str = ""
    shows_cameras: bool = False
    is_naming: bool = False  # buzzers and the turn timer run on
    ends_with_turn: bool = False  # otherwise it stays while phones play on


class AsideScreen(Protocol):
    """What an aside needs of the screen that shows it."""

    view: TableView

    def show_aside(self, aside: Aside | None) -> None: ...
    def send(self, command: Command, *, sender: str | None = None) -> None: ...
