"""The screens that are lists: past games, the league table, and one game's rulings."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PyQt6.QtWidgets import QFileDialog, QLayout, QScrollBar, QWidget

from winkcam.game.wording import short_name
from winkcam.replay.captions import Caption, TimelineItem, caption, winkless_caption
from winkcam.replay.library import OLD, LeagueRow, PastGame, league_table, old_recordings
from winkcam.replay.replay import Replay
from winkcam.replay.words import clock, counted, date_and_time, file_size
from winkcam.ui.kit import art, paint
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, Item, Panel, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.kit.theme import TextSize, px

_WIDEST_PLAYER = 170
_GAMES_IN_VIEW, _PLAYERS_IN_VIEW, _RULINGS_IN_VIEW = 6, 8, 5
_FIGURE_WIDTH = 160


def header(back: str, on_back: Callable[[], object], title: str, size: TextSize, *on_the_right: Item) -> QLayout:
    way_back = Button(back, on_back, "quiet", size="small", key="Esc")
    return row(way_back, Label(title, size, c.GOLD), STRETCH, *on_the_right)


class ScrollingRows(QWidget):
    """A list that makes widgets only for the rows in view, so its length costs nothing."""

    def __init__(self, count: int, in_view: int, make_row: Callable[[int], QWidget], if_empty: str) -> None:
        super().__init__()
        self._count, self._in_view, self._make_row = count, in_view, make_row
        self._rows, self.bar = column(spacing=6), QScrollBar(Qt.Orientation.Vertical)
        self.bar.setRange(0, max(count - in_view, 0))
        self.bar.setPageStep(in_view)
        self.bar.valueChanged.connect(self.refill)
        middle = column(self._rows, STRETCH) if count else column(Label(if_empty, "large", c.MUTED, centred=True))
        self.setLayout(row((middle, 1), self.bar, spacing=6))
        self.bar.setVisible(count > in_view)
        self.refill()

    def refill(self) -> None:
        clear(self._rows)
        for index in range(self.bar.value(), min(self.bar.value() + self._in_view, self._count)):
            self._rows.addWidget(widget := self._make_row(index))
            widget.show()

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        self.bar.event(event)


class GameRow(Panel):
    def __init__(self, game: PastGame, on_open: Callable[[], object], on_delete: Callable[[], object]) -> None:
        self.open = Button("Open", on_open, "primary", size="small")
        self.delete = Button("Delete", on_delete, "quiet", size="small")
        summary, outcome = game.summary, game.summary.outcome
        winner = outcome.winners[0] if outcome and outcome.winners else None
        if outcome is None:
            self.state = Label("Cannot be opened", "body", c.BAD)
            below: QWidget = Label(summary.problem or "", "small", c.MUTED)
        else:
            state = outcome.describe(lambda player: short_name(summary.names[player]))
            self.state = Label("Being played" if game.in_use else state, "body", c.GOLD if winner else c.MUTED)
            below = Drawing(partial(_paint_players, names=summary.names))
        mask = Drawing(partial(_paint_emblem, winner=winner))
        above = row(Label(date_and_time(summary.started), "body"), (self.state, 1), spacing=24)
        size = Label(file_size(summary.size_bytes), "small", c.MUTED, centred=True)
        middle = column(above, fix_size(below, height=28), spacing=2)
        super().__init__(
            row(fix_size(mask, 84), (middle, 1), fix_size(size, 66), self.open, self.delete, margin=(16, 8))
        )
        fix_size(self, height=84)
        self.open.setEnabled(outcome is not None)
        self.delete.setEnabled(not game.in_use)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        self.open.click()


class Library(KeyedScreen):
    left = pyqtSignal(arguments=[])
    open_wanted = pyqtSignal(object, arguments=["folder"])
    delete_wanted = pyqtSignal(object, arguments=["game"])
    clear_wanted = pyqtSignal(object, arguments=["games"])
    league_wanted = pyqtSignal(arguments=[])

    def __init__(self, games: Sequence[PastGame], current: int) -> None:
        super().__init__()
        self._games, self.current = games, current
        empty = "No games yet. Each one that you play is kept here."
        self._list = ScrollingRows(len(games), _GAMES_IN_VIEW, self._make_row, empty)
        from_file = Button("Open a video or journal", self._ask_for_file, size="small", key="O")
        league = Button("League table", self.league_wanted.emit, "primary", size="small", key="L")
        top = header("Back", self.left.emit, "Past games", "title", from_file, league)
        faces_bytes, old = sum(game.summary.faces_bytes for game in games), old_recordings(games)
        used = f"Their recordings take up {file_size(faces_bytes)}." if faces_bytes else "No faces are stored."
        self.space = Label(f"{counted(len(games), 'game')}. {used}" if games else "", "body", c.MUTED)
        footer = row((self.space, 1))
        if old:
            freed = file_size(sum(game.summary.faces_bytes for game in old))
            words = f"Clear recordings over {OLD.days} days old ({freed})"
            footer.addWidget(Label("Moves and scores stay.", "small", c.MUTED))
            footer.addWidget(Button(words, lambda: self.clear_wanted.emit(old), size="small"))
        self.setLayout(column(top, (self._list, 1), footer, spacing=10, margin=(28, 14)))
        self._choose(current)

    def handle_key(self, key: str) -> None:
        page, count = _GAMES_IN_VIEW, len(self._games)
        steps = {"↑": -1, "↓": 1, "PgUp": -page, "PgDown": page, "Home": -count, "End": count}
        if self._games and key in steps:
            self._choose(self.current + steps[key])
        elif self._games and key == "Enter":
            self._open(self.current)
        elif self._games and key in ("Del", "Backspace"):
            self._delete(self.current)
        else:
            super().handle_key(key)

    def _make_row(self, index: int) -> QWidget:
        made = GameRow(self._games[index], partial(self._open, index), partial(self._delete, index))
        made.set_outline(c.GOLD if index == self.current else c.LINE)
        return made

    def _choose(self, index: int) -> None:
        self.current, bar = max(min(index, len(self._games) - 1), 0), self._list.bar
        bar.setValue(min(max(bar.value(), self.current - _GAMES_IN_VIEW + 1), self.current))
        self._list.refill()

    def _open(self, index: int) -> None:
        self.current = index
        if self._games[index].summary.outcome:
            self.open_wanted.emit(self._games[index].folder)

    def _ask_for_file(self) -> None:
        if chosen := QFileDialog.getOpenFileName(self, "Open a video or journal", str(Path.home()))[0]:
            self.open_wanted.emit(Path(chosen))

    def _delete(self, index: int) -> None:
        self.current = index
        if not self._games[index].in_use:
            self.delete_wanted.emit(self._games[index])


class _ScrolledByArrows(KeyedScreen):
    def handle_key(self, key: str) -> None:
        if key in ("↑", "↓"):
            for bar in self.findChildren(QScrollBar):
                bar.setValue(bar.value() + (1 if key == "↓" else -1))
        else:
            super().handle_key(key)


class League(_ScrolledByArrows):
    def __init__(self, games: Sequence[PastGame], on_back: Callable[[], object]) -> None:
        super().__init__()
        self.table = table = league_table(games)
        empty = "Play a game to its end, and everyone with a name appears here."
        rows = ScrollingRows(len(table), _PLAYERS_IN_VIEW, lambda index: _league_row(table[index]), empty)
        top = header("Past games", on_back, "League table", "title")
        note = Label(
            "By wins, then points. Games that were stopped early do not count.", "small", c.MUTED, centred=True
        )
        self.setLayout(column(top, (rows, 1), note, spacing=10, margin=(28, 14)))


class RulingsScreen(_ScrolledByArrows):
    """Lists what the referee decided and why, beside the right namings for which it saw no wink.

    `go_back` is given the item to watch, or None.
    """

    def __init__(self, replay: Replay, go_back: Callable[[TimelineItem | None], object]) -> None:
        super().__init__()
        self._go_back, story, name_of = go_back, replay.story, replay.timeline.short_name_of
        rulings = [(item, caption(item, story, replay.marks, name_of)) for item in replay.rulings]
        winkless = [(TimelineItem.of(each.step), winkless_caption(each, story, name_of)) for each in story.winkless]
        top = header("Replay", partial(go_back, None), "The rulings", "heading")
        left = self._list("Disputes, bonuses and bluffs", rulings)
        right = self._list("Named rightly, with no wink seen", winkless)
        self.setLayout(column(top, (row((left, 3), (right, 2), spacing=20), 1), spacing=10, margin=(16, 10)))

    def _list(self, title: str, entries: Sequence[tuple[TimelineItem, Caption]]) -> QLayout:
        empty = "There were none."
        rows = ScrollingRows(len(entries), _RULINGS_IN_VIEW, lambda index: self._row(*entries[index]), empty)
        return column(Label(title, "large", c.GOLD), (rows, 1), spacing=6)

    def _row(self, item: TimelineItem, words: Caption) -> QWidget:
        watch = Button("Watch", partial(self._go_back, item), size="small")
        top = row(Label(clock(item.t_s), colour=c.MUTED), (Label(words.headline), 1), watch)
        tint = c.VERDICT_COLOURS[item.ruling.verdict] if item.ruling else c.LINE
        return fix_size(Panel(column(top, (Paragraph(words.detail), 1), spacing=0, margin=(14, 6)), tint), height=114)


def _league_row(player: LeagueRow) -> QWidget:
    ink = c.GOLD if player.rank == 1 else c.TEXT
    rank = fix_size(Label(str(player.rank), "heading", ink, centred=True), 56)
    mask = fix_size(Drawing(partial(art.paint_mask, colour=player.colour, winking=player.rank == 1)), 76)
    figures = [
        fix_size(Label(counted(count, title[:-1]), "large" if title == "wins" else "body", ink), _FIGURE_WIDTH)
        for title, count in player.figures.items()
    ]
    line = row(rank, mask, (Label(player.name, "large", ink), 1), *figures, margin=(16, 6))
    return fix_size(Panel(line, c.GOLD if player.rank == 1 else c.LINE), height=64)


def _paint_emblem(painter: QPainter, rect: QRectF, winner: str | None) -> None:
    painter.setOpacity(1 if winner else 0.3)
    art.paint_mask(painter, rect, winner, winking=winner is not None)


def _paint_players(painter: QPainter, rect: QRectF, names: dict[str, str]) -> None:
    width = min(rect.width() / len(names), px(_WIDEST_PLAYER))
    for seat, (player, name) in enumerate(names.items()):
        left = rect.left() + seat * width
        art.paint_chip(painter, paint.square(QPointF(left + px(11), rect.center().y()), px(22)), player)
        room = QRectF(left + px(27), rect.top(), width - px(33), rect.height())
        paint.text(painter, room, name, px(15), c.MUTED, align=paint.Align.AlignLeft)
