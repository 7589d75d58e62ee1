"""The story of the game: the awards, each player's figures, and who winked at whom."""

import math
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import groupby

from PyQt6.QtCore import QLineF, QPointF, QRectF
from PyQt6.QtGui import QPainter, QPainterPath

from winkcam.capture.frame import Image
from winkcam.replay.awards import Award, give_awards
from winkcam.replay.captions import TimelineItem
from winkcam.replay.face_video import FacePlayback, ReadFaces
from winkcam.replay.figures import columns, marks_summary, outcome
from winkcam.replay.replay import Replay
from winkcam.replay.story import Story
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.arrows import paint_arrow
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.kit.picture import Drawing, FaceView
from winkcam.ui.kit.theme import px
from winkcam.ui.replay.library import header

_LEFT = paint.Align.AlignLeft
_NAMES, _HEADING, _TALLEST_ROW, _WIDEST_COLUMN = 170, 24, 72, 130
_NOTHING = ("0", "–")
_BOLD_ARROWS = 12  # in a long game nearly every pair has one, so the rest are faint
_NO_MARKS = "Did the camera get one wrong? Mark it in the replay, and its accuracy in this game appears here."


def paint_figures(painter: QPainter, rect: QRectF, replay: Replay) -> None:
    table, timeline = columns(replay), replay.timeline
    weights = [max(len(column.title), 5, *(1.3 * len(cell) for cell in column.cells)) + 2 for column in table]
    room = min(rect.width() - px(_NAMES), px(_WIDEST_COLUMN) * len(table))
    edges = [rect.right() - room * sum(weights[index:]) / sum(weights) for index in range(len(table) + 1)]
    top = rect.top() + 2 * px(_HEADING)
    height = min((rect.bottom() - top) / len(timeline.players), px(_TALLEST_ROW))

    def cell(first: int, last: int, y: float, tall: float) -> QRectF:
        return QRectF(edges[first], y, edges[last + 1] - edges[first], tall)

    for group, members in groupby(range(len(table)), key=lambda index: table[index].group):
        indexes = list(members)
        band = cell(indexes[0], indexes[-1], rect.top(), px(_HEADING)).adjusted(px(6), 0, -px(6), 0)
        if group:
            paint.text(painter, band, group, px(15), c.GOLD, "bold", shrink_to=0.8)
            painter.fillRect(QRectF(band.left(), band.bottom(), band.width(), px(1)), theme.colour(c.GOLD, 0.4))
    for index, figures in enumerate(table):
        paint.text(painter, cell(index, index, top - px(_HEADING), px(_HEADING)), figures.title, px(13), c.MUTED)
    for seat, player in enumerate(timeline.players):
        line = QRectF(rect.left(), top + seat * height, rect.width(), height)
        if seat % 2 == 0:
            paint.rounded(painter, line, px(8), theme.colour(c.RAISED, 0.55))
        art.paint_chip(painter, paint.square(QPointF(line.left() + px(20), line.center().y()), px(26)), player)
        name = QRectF(line.left() + px(40), line.top(), edges[0] - line.left() - px(40), height)
        paint.text(painter, name, timeline.name_of(player), px(18), align=_LEFT, shrink_to=0.8)
        for index, figures in enumerate(table):
            words, is_score = figures.cells[seat], not figures.group
            ink = c.GOLD if is_score else theme.colour(c.MUTED, 0.45) if words in _NOTHING else c.TEXT
            box = cell(index, index, line.top(), height)
            paint.text(
                painter, box, words, px(22 if is_score else 18), ink, "bold" if is_score else "text", shrink_to=0.7
            )


def paint_circle(painter: QPainter, rect: QRectF, story: Story) -> None:
    """Paint the players round a table. An arrow is thicker for more winks, and bends left to pass the reply."""
    players, middle = story.timeline.players, rect.center()
    across, down = rect.width() / 2 - px(46), rect.height() / 2 - px(38)
    turns = {player: 2 * math.pi * (seat + 0.5) / len(players) for seat, player in enumerate(players)}
    seats = {player: middle + QPointF(across * math.sin(a), -down * math.cos(a)) for player, a in turns.items()}
    paint.use(painter, theme.colour(c.FELT, 0.8), paint.pen(theme.colour(c.GOLD, 0.35), px(1.5)))
    painter.drawEllipse(middle, across, down)
    most, numbers = max(story.pairs.values(), default=1), []
    ranked = story.pairs.most_common()
    faint_up_to = min(ranked[_BOLD_ARROWS][1], most - 1) if len(ranked) > _BOLD_ARROWS else 0
    for (winker, target), count in reversed(ranked):
        path, tint = _bent(seats[winker], seats[target]), c.player_style(winker).hex
        share, bold = count / max(most, 3), count > faint_up_to
        paint_arrow(painter, path, theme.colour(tint, 1 if bold else 0.5), px(1 + 4 * share if bold else 1.4))
        if count > 1 and bold:
            numbers.append((path.pointAtPercent(0.35), count, tint))
    for point, count, tint in numbers:
        paint.rounded(painter, disc := paint.square(point, px(22)), px(11), c.NIGHT, paint.pen(tint, px(1.5)))
        paint.text(painter, disc, str(count), px(13), face="bold")
    for player, seat in seats.items():
        art.paint_chip(painter, paint.square(seat, px(36)), player)
        label = QRectF(seat.x() - px(48), seat.y() + (px(18) if seat.y() >= middle.y() else -px(38)), px(96), px(20))
        paint.text(painter, label, story.timeline.name_of(player), px(14))
    if not story.pairs:
        paint.text(painter, rect, "No winks", px(18), c.MUTED)


def _bent(start: QPointF, end: QPointF) -> QPainterPath:
    line = QLineF(start, end)
    bend = line.center() + QPointF(line.dy(), -line.dx()) * 0.13
    clear_of_chip = [QLineF(point, bend) for point in (start, end)]
    for part in clear_of_chip:
        part.setLength(px(22))
    path = QPainterPath(clear_of_chip[0].p2())
    path.quadTo(bend, clear_of_chip[1].p2())
    return path


class AwardCard(Panel):
    def __init__(self, award: Award, name: str, key: str, watch: Callable[[], object]) -> None:
        self.face = FaceView(award.player)
        button = Button("Watch", watch, size="small", key=key)
        self.reason = Paragraph(award.reason, largest_px=15)
        winner = Label(name, "large", c.player_style(award.player).hex if award.player else c.MUTED)
        beside = column(STRETCH, winner, row(button, STRETCH), STRETCH, spacing=6)
        super().__init__(
            column(
                Label(award.title, "heading", c.GOLD if award.player else c.MUTED),
                row(fix_size(self.face, 112, 112), (beside, 1)),
                (self.reason, 1),
                spacing=4,
                margin=(14, 8),
            ),
            c.GOLD if award.player else c.LINE,
        )
        if award.signal is None:
            button.hide()


class StoryScreen(KeyedScreen):
    """`go_back` is given the item to watch, or None."""

    def __init__(self, replay: Replay, go_back: Callable[[TimelineItem | None], object]) -> None:
        super().__init__()
        self._jobs, self.cards, name_of = Jobs(), [], replay.timeline.short_name_of
        for number, award in enumerate(give_awards(replay.story, name_of), 1):
            watch = partial(go_back, TimelineItem.of(award.signal) if award.signal else None)
            card = AwardCard(award, name_of(award.player) if award.player else "Nobody", str(number), watch)
            self.cards.append(card)
            if replay.faces and award.player:
                still = partial(_still, replay.faces, award.player, award.face_s)
                self._jobs.run(still, card.face.set_image)
        result = Label(outcome(replay.timeline, name_of), "large")
        top = header("Replay", partial(go_back, None), "The story of the game", "heading", result)
        figures = Panel(column(Drawing(partial(paint_figures, replay=replay)), margin=12))
        title = Label("Who winked at whom", "body", c.GOLD, centred=True)
        circle = Panel(column(title, (Drawing(partial(paint_circle, story=replay.story)), 1), spacing=0, margin=8))
        self.accuracy = Paragraph("" if replay.marks.corrects_signals else _NO_MARKS, largest_px=15, centred=True)
        self._jobs.run(lambda: marks_summary(replay) or _NO_MARKS, self.accuracy.set_text)
        awards = row(STRETCH, *[fix_size(card, 300, 246) for card in self.cards], STRETCH)
        lower = row((figures, 2), (circle, 1))
        self.setLayout(column(top, awards, (lower, 1), fix_size(self.accuracy, height=28), spacing=10, margin=(16, 10)))

    def shutdown(self) -> None:
        self._jobs.shutdown()


def _still(faces: ReadFaces, player: str, t_s: float) -> Image | None:
    with closing(FacePlayback(faces, [player])) as playback:
        return playback.at(t_s)[player]
