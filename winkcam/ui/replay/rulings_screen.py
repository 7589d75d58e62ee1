"""Lists what the referee decided and why, beside the right namings for which it saw no wink."""

from collections.abc import Callable, Sequence
from functools import partial

from PyQt6.QtWidgets import QWidget

from winkcam.game.wording import short_name
from winkcam.replay.captions import TimelineItem, caption, winkless_caption
from winkcam.replay.replay import Replay
from winkcam.replay.words import clock
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.replay.library import ScrollingRows

_ROWS_IN_VIEW = 5


class RulingsScreen(KeyedScreen):
    """`go_back` is given the item to watch, or None."""

    def __init__(self, replay: Replay, go_back: Callable[[TimelineItem | None], object]) -> None:
        super().__init__()
        self._replay, self._go_back, story = replay, go_back, replay.story
        rulings = [(item, *caption(item, story, replay.marks, self._name_of)) for item in replay.rulings]
        winkless = [
            (TimelineItem.of(each.step), *winkless_caption(each, story, self._name_of)) for each in story.winkless
        ]
        self._lists = [self._list(rulings, "There were none."), self._list(winkless, "There were none.")]
        header = row(
            Button("Replay", partial(go_back, None), "quiet", size="small", key="Esc"),
            Label("The rulings", "heading", c.GOLD),
            STRETCH,
        )
        left = column(Label("Disputes, bonuses and bluffs", "large", c.GOLD), (self._lists[0], 1), spacing=6)
        right = column(Label("Named rightly, with no wink seen", "large", c.GOLD), (self._lists[1], 1), spacing=6)
        self.setLayout(column(header, (row((left, 3), (right, 2), spacing=20), 1), spacing=10, margin=(16, 10)))

    def handle_key(self, key: str) -> None:
        if key not in ("↑", "↓"):
            super().handle_key(key)
        for each in self._lists:
            each.bar.setValue(each.bar.value() + {"↓": 1, "↑": -1}.get(key, 0))

    def _name_of(self, player: str) -> str:
        return short_name(self._replay.timeline.name_of(player))

    def _list(self, entries: Sequence[tuple[TimelineItem, str, str]], if_empty: str) -> ScrollingRows:
        rows = ScrollingRows(len(entries), _ROWS_IN_VIEW, lambda index: self._row(*entries[index]), if_empty)
        rows.refill()
        return rows

    def _row(self, item: TimelineItem, headline: str, detail: str) -> QWidget:
        watch = Button("Watch", partial(self._go_back, item), size="small")
        top = row(Label(clock(item.t_s), colour=c.MUTED), (Label(headline), 1), watch)
        tint = c.VERDICT_COLOURS[item.ruling.verdict] if item.ruling else c.LINE
        return fix_size(Panel(column(top, (Paragraph(detail), 1), spacing=0, margin=(14, 6)), tint), height=114)
