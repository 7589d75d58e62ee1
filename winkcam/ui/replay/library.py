"""The list of past games."""

from collections.abc import Callable, Sequence
from functools import partial

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent, QPainter, QShowEvent
from PyQt6.QtWidgets import QScrollArea, QWidget

from winkcam.game.wording import short_name
from winkcam.replay.figures import result_words
from winkcam.replay.library import PastGame
from winkcam.replay.words import counted, date_and_time, file_size
from winkcam.ui.kit import art, paint
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, Item, Panel, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.kit.theme import px

_WIDEST_PLAYER = 170


class EntryRow(Panel):
    def __init__(self, entry: PastGame, on_open: Callable[[], object], on_delete: Callable[[], object]) -> None:
        self.open = Button("Open", on_open, "primary", size="small")
        self.delete = Button("Delete", on_delete, "quiet", size="small")
        winner = entry.view.winners[0] if entry.view and entry.view.winners else None
        if entry.view is None:
            self.state = Label("Cannot be opened", "body", c.BAD)
            below: QWidget = Label(entry.problem or "", "small", c.MUTED)
        else:
            state = result_words(entry.view, lambda player: short_name(entry.names[player]))
            self.state = Label("Being played" if entry.in_use else state, "body", c.GOLD if winner else c.MUTED)
            below = Drawing(partial(_paint_players, entry=entry))
        mask = Drawing(lambda painter, rect: _paint_emblem(painter, rect, winner))
        above = row(Label(date_and_time(entry.started), "body"), (self.state, 1), spacing=24)
        size = Label(file_size(entry.size_bytes), "small", c.MUTED, centred=True)
        middle = column(above, fix_size(below, height=28), spacing=2)
        super().__init__(
            row(fix_size(mask, 84), (middle, 1), fix_size(size, 66), self.open, self.delete, margin=(16, 10))
        )
        fix_size(self, height=86)
        self.open.setEnabled(entry.view is not None)
        self.delete.setEnabled(not entry.in_use)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        self.open.click()


class Library(KeyedScreen):
    left = pyqtSignal(arguments=[])
    open_wanted = pyqtSignal(object, arguments=["folder"])
    delete_wanted = pyqtSignal(object, arguments=["entry"])
    file_wanted = pyqtSignal(arguments=[])

    def __init__(self, entries: Sequence[PastGame], current: int = 0) -> None:
        super().__init__()
        self.current = 0
        self.rows = [
            EntryRow(entry, partial(self._open, index, entry), partial(self._delete, index, entry))
            for index, entry in enumerate(entries)
        ]
        sheet, self._scroll = QWidget(), QScrollArea()
        none_yet = Label("No games yet. Each one that you play is kept here.", "large", c.MUTED, centred=True)
        items: list[Item] = [*self.rows] or [STRETCH, none_yet]
        sheet.setLayout(column(*items, STRETCH, spacing=8, margin=(4, 0)))
        self._scroll.setWidget(sheet)
        self._scroll.setWidgetResizable(True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        total = f"{counted(len(entries), 'game')}, {file_size(sum(entry.size_bytes for entry in entries))}"
        header = row(
            Button("Back", self.left.emit, "quiet", size="small", key="Esc"),
            Label("Past games", "title", c.GOLD),
            STRETCH,
            Label(total if entries else "", "body", c.MUTED),
            Button("Open a video or journal", self.file_wanted.emit, size="small", key="O"),
            spacing=16,
        )
        hint = Label("↑ and ↓ choose, Enter opens, Delete deletes." if entries else "", "small", c.MUTED, centred=True)
        self.setLayout(column(header, (self._scroll, 1), hint, margin=(28, 14)))
        if self.rows:
            self._choose(current)

    def handle_key(self, key: str) -> None:
        if self.rows and key in ("↑", "↓"):
            self._choose(self.current + (1 if key == "↓" else -1))
        elif self.rows and key == "Enter":
            self.rows[self.current].open.click()
        elif self.rows and key in ("Del", "Backspace"):
            self.rows[self.current].delete.click()
        else:
            super().handle_key(key)

    def showEvent(self, event: QShowEvent | None) -> None:
        if self.rows:
            self._choose(self.current)

    def _choose(self, index: int) -> None:
        self.rows[self.current].set_outline(c.LINE)
        self.current = min(max(index, 0), len(self.rows) - 1)
        self.rows[self.current].set_outline(c.GOLD)
        self._scroll.ensureWidgetVisible(self.rows[self.current])

    def _open(self, index: int, entry: PastGame) -> None:
        self._choose(index)
        self.open_wanted.emit(entry.folder)

    def _delete(self, index: int, entry: PastGame) -> None:
        self._choose(index)
        self.delete_wanted.emit(entry)


def _paint_emblem(painter: QPainter, rect: QRectF, winner: str | None) -> None:
    painter.setOpacity(1 if winner else 0.3)
    art.paint_mask(painter, rect, winner, winking=winner is not None)


def _paint_players(painter: QPainter, rect: QRectF, entry: PastGame) -> None:
    width = min(rect.width() / len(entry.names), px(_WIDEST_PLAYER))
    for seat, (player, name) in enumerate(entry.names.items()):
        left = rect.left() + seat * width
        art.paint_chip(painter, paint.square(QPointF(left + px(11), rect.center().y()), px(22)), player)
        room = QRectF(left + px(27), rect.top(), width - px(33), rect.height())
        paint.text(painter, room, name, px(15), c.MUTED, align=paint.Align.AlignLeft)
