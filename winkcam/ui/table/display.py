"""The table as the players see it: a prompt, the plaques in seating order, and a page in their midst."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from PyQt6.QtCore import QRectF, pyqtSignal
from PyQt6.QtGui import QFontMetricsF, QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.game import COLOURS, PublicView
from winkcam.game.wording import signal_words
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit.boxes import column, fix_size, row
from winkcam.ui.kit.crowd import CrowdView
from winkcam.ui.kit.label import short_name
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.kit.theme import px
from winkcam.ui.table.plaque import Plaque, PlaqueState
from winkcam.ui.table.prompts import Prompt

BUZZER_KEYS = dict(zip(COLOURS, "RBGYPOKT", strict=True))  # each colour's initial; pink has its last letter


class TableDisplay(QWidget):
    """It is given public views only, so it has no secret to give away."""

    player_tapped = pyqtSignal(str, arguments=["colour"])

    def __init__(self, view: PublicView, names: Mapping[str, str], *, show_keys: bool = True) -> None:
        super().__init__()
        self.prompt = Prompt("")
        self.crowd = CrowdView()
        self.page: QWidget = self.crowd
        players = view.position.players
        self.plaques = {p.colour: Plaque(PlaqueState(p, names[p.colour]), tall=len(players) == 4) for p in players}
        self._names, self._show_keys = names, show_keys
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

    def name_of(self, colour: str) -> str:
        """For a sentence. Players who would be called the same are told apart by their colours."""
        name = short_name(self._names[colour])
        is_shared = sum(short_name(other) == name for other in self._names.values()) > 1
        return f"{name} ({colour})" if is_shared else name

    def mark_unseen(self, colours: Collection[str]) -> None:
        for colour, plaque in self.plaques.items():
            plaque.set_state(replace(plaque.state, unseen=colour in colours))

    def present(self, view: PublicView, prompt: Prompt, offered: Collection[str] = ()) -> None:
        """While some players are `offered` as a choice, they carry their numbers and the others are dimmed."""
        if view != self.view:
            self._view_before, self.view = self.view, view
        self.prompt = prompt
        self._headline.update()
        for number, player in enumerate(view.position.players, 1):
            colour, kind = player.colour, view.signal_of(player.colour)
            key = (str(number) if colour in offered else "") if offered else BUZZER_KEYS.get(colour, "")
            state = PlaqueState(
                player,
                self._names[colour],
                key=key if self._show_keys else "",
                scored=not view.referee_only,
                gain=player.score - self._view_before.position.player(colour).score,
                active=colour == prompt.player,
                offered=colour in offered,
                dimmed=bool(offered) and colour not in offered and colour != prompt.player,
                unseen=self.plaques[colour].state.unseen,
                signal="" if kind == "wink" else signal_words(kind).noun,
            )
            self.plaques[colour].set_state(state)

    def set_page(self, page: QWidget | None) -> None:
        """Show this page in place of the crowd, or with None the crowd again. The page before is deleted."""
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
        text, player = self.prompt
        chip = px(52) if player else 0
        width = min(QFontMetricsF(theme.font(px(36), "display")).horizontalAdvance(text) + 1, rect.width() - chip)
        left = rect.center().x() - (width + chip) / 2
        if player:
            art.paint_chip(painter, QRectF(left, rect.center().y() - px(20), px(40), px(40)), player)
        paint.text(painter, QRectF(left + chip, 0, width, rect.height()), text, px(36), face="display", shrink_to=0.6)
