"""The table as the players see it: a prompt, the plaques in seating order, and a page in their midst."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PyQt6.QtCore import QRectF, pyqtSignal
from PyQt6.QtGui import QFontMetricsF, QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.game import COLOURS, Place, PublicView
from winkcam.game.wording import name_in_sentences, signal_words
from winkcam.play.flow import Cue
from winkcam.play.views import TableView
from winkcam.ui.kit import art, colours, paint, theme
from winkcam.ui.kit.boxes import column, fix_size, row
from winkcam.ui.kit.crowd import CrowdView
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.kit.theme import px
from winkcam.ui.table.plaque import Plaque, PlaqueState

BUZZER_KEYS = dict(zip(COLOURS, "RBGYPOKT", strict=True))  # each colour's initial; pink has its last letter

HURRY_S = 5  # a countdown turns red, and chimes


class Prompt(NamedTuple):
    text: str
    player: str | None = None  # who is to act
    seconds_left: int | None = None
    awaited: Collection[str] = ()  # or all who are


@dataclass(frozen=True, slots=True)
class Aside:
    """A question or page of the table's own screen, which the controller need not know of."""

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


def table_prompt(view: TableView) -> Prompt:
    """Return the headline, with the players whose plaques it lights."""
    if view.wink_cam:
        return Prompt(view.news)
    if view.cue is Cue.GLANCE and isinstance(call := view.game.last_move, Place):
        return Prompt(view.prompt, call.player)
    if view.awaited:
        return Prompt(view.prompt, awaited=view.awaited)
    return Prompt("") if view.cue else Prompt(view.prompt, view.actor)


class TableDisplay(QWidget):
    """The prompt, the plaques and the page between them. It is given public views only."""

    player_tapped = pyqtSignal(str, arguments=["colour"])

    def __init__(self, view: PublicView, names: Mapping[str, str]) -> None:
        super().__init__()
        self.prompt = Prompt("")
        self.crowd = CrowdView()
        self.page: QWidget = self.crowd
        players = view.position.players
        self.plaques = {p.colour: Plaque(PlaqueState(p, names[p.colour]), tall=len(players) <= 6) for p in players}
        self.name_of = name_in_sentences(names)
        self._names = names
        self.view = self._view_before = view
        self._headline = fix_size(Drawing(self._paint_prompt), height=50)
        self._middle = column(self.crowd)
        for plaque in self.plaques.values():
            plaque.tapped.connect(self.player_tapped)
        # Clockwise from the top left, as the turn goes round.
        first, *others = self.plaques.values()
        right, left = others[: len(self.plaques) // 2], others[len(self.plaques) // 2 :]
        sides = [column(*((plaque, 1) for plaque in side), spacing=6) for side in ([first, *reversed(left)], right)]
        self.setLayout(column(self._headline, (row(sides[0], (self._middle, 1), sides[1]), 1), spacing=6))

    def present(self, table: TableView, prompt: Prompt, offered: Collection[str]) -> None:
        """Show a view and a prompt. Players who are `offered` as a choice carry numbers, and the others are dimmed."""
        view = table.game
        if view != self.view:
            self._view_before, self.view = self.view, view
        self.prompt = prompt._replace(seconds_left=table.seconds_left)
        self._headline.update()
        for number, player in enumerate(view.position.players, 1):
            colour, kind = player.colour, view.signal_of(player.colour)
            key = (str(number) if colour in offered else "") if offered else BUZZER_KEYS.get(colour, "")
            state = PlaqueState(
                player,
                self._names[colour],
                key=key if (offered or not table.has_phone_each) and not player.has_left else "",
                scored=not view.referee_only,
                gain=player.score - self._view_before.position.player(colour).score,
                active=colour in (prompt.player, *prompt.awaited),
                offered=colour in offered,
                dimmed=player.has_left or (bool(offered) and colour not in offered and colour != prompt.player),
                unseen=colour in table.unseen,
                signal="" if kind == "wink" else signal_words(kind).noun,
            )
            self.plaques[colour].set_state(state)

    def set_page(self, page: QWidget | None, *, alone: bool = False) -> None:
        """Show this page in place of the crowd, or with None the crowd again. The page before is deleted.

        One that is `alone` takes the room of the prompt and the plaques too.
        """
        for part in (self._headline, *self.plaques.values()):
            part.setHidden(alone)
        page = self.crowd if page is None else page
        if page is self.page:
            return
        self.page.hide()
        if self.page is not self.crowd:
            self._middle.removeWidget(self.page)
            self.page.deleteLater()
        if page is not self.crowd:
            self._middle.addWidget(page)
        self.page = page
        page.show()

    def _paint_prompt(self, painter: QPainter, rect: QRectF) -> None:
        text, player, seconds_left, _ = self.prompt
        if seconds_left is not None:
            dial = QRectF(rect.right() - px(84), 0, px(84), rect.height())
            tint = colours.BAD if seconds_left <= HURRY_S else colours.GOLD
            paint.rounded(painter, paint.inset(dial, px(3)), px(22), colours.PANEL, paint.pen(tint, px(2)))
            paint.text(painter, dial, str(seconds_left), px(30), tint, "display")
            rect = rect.adjusted(dial.width(), 0, -dial.width(), 0)
        chip = px(52) if player else 0
        width = min(QFontMetricsF(theme.font(px(36), "display")).horizontalAdvance(text) + 1, rect.width() - chip)
        left = rect.center().x() - (width + chip) / 2
        if player:
            art.paint_chip(painter, QRectF(left, rect.center().y() - px(20), px(40), px(40)), player)
        paint.text(painter, QRectF(left + chip, 0, width, rect.height()), text, px(36), face="display", shrink_to=0.6)
