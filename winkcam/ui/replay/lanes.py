"""The timeline: the whole session in a strip, and below it a lane per player for the stretch in view."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QBrush, QMouseEvent, QPainter, QPolygonF, QWheelEvent

from winkcam.game import Accuse, Game, Name, Place, Rules, Ruling, Showing, Signal, Step, Verdict
from winkcam.replay.captions import TimelineItem
from winkcam.replay.replay import Replay
from winkcam.replay.timeline import Gap
from winkcam.replay.words import clock
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.kit.theme import px

SHORTEST_S = 4.0
_OPENING_S = 150.0
_TICK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_LOOK_BACK = 0.1  # of the stretch, kept behind the playhead when the page turns
_VERDICT_SIGNS = {Verdict.SEEN: "!", Verdict.CLEAR: "✓", Verdict.CANNOT_TELL: "?"}
_PADDING, _NAMES, _STRIP, _RULER, _LEGEND, _TALLEST_LANE, _GLYPH = 10, 118, 12, 20, 22, 44, 20
_MOST_TICKS = 10
_MOVES_UP_TO_S = 1200  # in a longer stretch they would bury the winks
_THINNEST_GAP_PX = 0.2  # thinner ones would only shade a long stretch evenly, and slowly
_WHEEL_NOTCH = 120


@dataclass(frozen=True, slots=True)
class Axis:
    """The stretch of a session that is in view."""

    duration_s: float
    start_s: float
    length_s: float

    @classmethod
    def opening(cls, duration_s: float) -> Self:
        return cls(duration_s, 0.0, min(duration_s, _OPENING_S))

    @property
    def end_s(self) -> float:
        return self.start_s + self.length_s

    def share(self, t_s: float) -> float:
        """Where a time lies, from 0 at the left edge to 1 at the right."""
        return (t_s - self.start_s) / self.length_s

    def time(self, share: float) -> float:
        return self.start_s + share * self.length_s

    def starting(self, start_s: float) -> Self:
        return replace(self, start_s=max(0.0, min(start_s, self.duration_s - self.length_s)))

    def zoomed(self, factor: float, about_s: float) -> Self:
        """The axis closer by `factor`, with that time staying where it is."""
        length_s = min(max(self.length_s / factor, SHORTEST_S), self.duration_s)
        return replace(self, length_s=length_s).starting(about_s - self.share(about_s) * length_s)

    def showing(self, t_s: float) -> Self:
        """The axis with this time in view. It moves by whole pages, as lanes that crawl are hard to click."""
        if self.start_s <= t_s <= self.end_s:
            return self
        return self.starting(t_s - self.length_s * (_LOOK_BACK if t_s > self.end_s else 0.5))

    def ticks(self, most: int) -> list[float]:
        least_s = self.length_s / most
        step_s = next((step for step in _TICK_STEPS_S if step >= least_s), 3600 * math.ceil(least_s / 3600))
        first = math.ceil(self.start_s / step_s)
        return [t_s for number in range(first, first + most + 1) if (t_s := number * step_s) <= self.end_s]


def paint_gap(painter: QPainter, rect: QRectF, gap: Gap) -> None:
    """Hatch a gap: only the lower half if it is toward some players, and crosswise if the player was away."""
    if gap.toward:
        rect = rect.adjusted(0, rect.height() / 2, 0, 0)
    pattern = Qt.BrushStyle.DiagCrossPattern if gap.is_away else Qt.BrushStyle.BDiagPattern
    painter.fillRect(rect, theme.colour(c.NIGHT, 0.55 if gap.toward else 0.9))
    painter.fillRect(
        rect, QBrush(theme.colour(c.WARN if gap.is_away else c.MUTED, 0.3 if gap.toward else 0.5), pattern)
    )


def paint_signal(painter: QPainter, rect: QRectF, player: str, *, sure: bool, mark: str = "") -> None:
    """Paint a signal: solid when sure, hollow when a doubt. `mark` is "wrong" or "missed"."""
    tint, radius = c.player_style(player).hex, px(3)
    if mark == "wrong":
        paint.rounded(painter, rect, radius, theme.colour(tint, 0.3))
        cross = paint.square(rect.center(), px(9))
        paint.use(painter, None, paint.pen(c.IVORY, px(2)))
        painter.drawLine(cross.topLeft(), cross.bottomRight())
        painter.drawLine(cross.topRight(), cross.bottomLeft())
    elif sure:
        paint.rounded(painter, rect, radius, tint, paint.pen(c.IVORY if mark else c.NIGHT, px(2 if mark else 1)))
    else:
        paint.rounded(painter, paint.inset(rect, px(1)), radius, None, paint.pen(theme.colour(tint, 0.7), px(1.5)))


def paint_step(painter: QPainter, rect: QRectF, step: Step) -> None:
    """Paint a move's symbol in a square."""
    match step.move, step.outcome:
        case _, Ruling(verdict=verdict):
            paint_verdict(painter, rect, verdict)
        case _, Showing(bonus=True):
            paint_bonus(painter, rect)
        case _, Showing(is_bluff=True):
            paint_bluff(painter, rect)
        case _, Showing(holds=holds):
            paint_dot(painter, rect, c.GOOD if holds else c.BAD)
        case Place(card=card), _:
            paint_call(painter, rect, card)
        case Accuse(), _:
            paint_accusation(painter, rect)
        case Name(named=named), _:
            paint_naming(painter, rect, named)
        case _:
            paint_dot(painter, rect, c.MUTED)


def paint_dot(painter: QPainter, rect: QRectF, colour: str) -> None:
    paint.use(painter, colour)
    painter.drawEllipse(paint.inset(rect, rect.width() * 0.32))


def paint_bonus(painter: QPainter, rect: QRectF) -> None:
    paint.rounded(painter, rect, rect.width() / 2, c.GOOD, paint.pen(c.NIGHT, px(1)))
    paint.text(painter, rect, "+1", rect.height() * 0.6, c.INK, "bold", shrink_to=0.4)


def paint_bluff(painter: QPainter, rect: QRectF) -> None:
    art.paint_mask(painter, rect.adjusted(-rect.width() / 4, 0, rect.width() / 4, 0), None, winking=True)


def paint_call(painter: QPainter, rect: QRectF, card: int) -> None:
    face = rect.adjusted(rect.width() * 0.08, 0, -rect.width() * 0.08, 0)
    paint.rounded(painter, face, px(2.5), c.IVORY, paint.pen(c.NIGHT, px(1)))
    paint.text(painter, face, str(card), rect.height() * 0.62, c.INK, "bold", shrink_to=0.4)


def paint_accusation(painter: QPainter, rect: QRectF) -> None:
    art.paint_eye(painter, paint.inset(rect, -px(1)), c.GOLD, c.INK)


def paint_naming(painter: QPainter, rect: QRectF, named: str) -> None:
    art.paint_chip(painter, paint.inset(rect, px(1)), named)


def paint_verdict(painter: QPainter, rect: QRectF, verdict: Verdict) -> None:
    middle, reach = rect.center(), rect.width() * 0.62
    corners = [QPointF(0, -reach), QPointF(reach, 0), QPointF(0, reach), QPointF(-reach, 0)]
    paint.use(painter, c.VERDICT_COLOURS[verdict], paint.pen(c.NIGHT, px(1)))
    painter.drawPolygon(QPolygonF(corners).translated(middle))
    paint.text(painter, rect, _VERDICT_SIGNS[verdict], rect.height() * 0.68, c.INK, "bold")


def paint_legend(painter: QPainter, rect: QRectF, game: Game | None) -> None:
    side, size = px(14), px(12.5)
    narrow = QRectF(side / 4, 0, side / 2, side)
    box = QRectF(0, 0, side, side)

    def gap(kind: Gap) -> None:
        paint.rounded(painter, paint.inset(box, -px(1)), px(2), c.LINE)
        paint_gap(painter, box, kind)

    entries: list[tuple[str, Callable[[], None]]] = [
        ("signal", lambda: paint_signal(painter, narrow, "", sure=True)),
        ("doubt", lambda: paint_signal(painter, narrow, "", sure=False)),
        ("gap", lambda: gap(Gap(0, 0))),
        ("part gap", lambda: gap(Gap(0, 0, ("",)))),
        ("away", lambda: gap(Gap(0, 0, is_away=True))),
    ]
    if game and not game.start.referee_only:
        entries += [
            ("call", lambda: paint_call(painter, box, 7)),
            ("naming", lambda: paint_naming(painter, box, "")),
            ("accusation", lambda: paint_accusation(painter, box)),
            ("show", lambda: paint_dot(painter, box, c.GOOD)),
        ]
    if game and game.start.rules is Rules.BONUS:
        entries.append(("bonus", lambda: paint_bonus(painter, box)))
    if game and any(isinstance(step.outcome, Showing) and step.outcome.is_bluff for step in game.steps):
        entries.append(("bluff", lambda: paint_bluff(painter, paint.inset(box, px(1)))))
    entries.append(("ruling", lambda: paint_verdict(painter, box, Verdict.CANNOT_TELL)))
    painter.save()
    painter.translate(rect.left(), rect.center().y() - side / 2)
    for words, draw in entries:
        draw()
        painter.translate(side + px(5), 0)
        paint.text(painter, QRectF(0, 0, rect.width(), side), words, size, c.MUTED, align=paint.Align.AlignLeft)
        painter.translate(painter.fontMetrics().horizontalAdvance(words) + px(11), 0)
    painter.restore()


class Lanes(Drawing):
    """The lanes. Click a thing to choose it, or anywhere else to seek. The wheel zooms."""

    sought = pyqtSignal(float, arguments=["t_s"])
    chosen = pyqtSignal(object, arguments=["moment"])

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._replay, self._timeline = replay, replay.timeline
        steps = sorted(map(TimelineItem.of, replay.timeline.steps), key=lambda item: item.t_s)
        self._moves = [item for item in steps if item.player and not item.ruling]
        self.axis = Axis.opening(replay.timeline.duration_s)
        self._t_s = 0.0
        self._moment: TimelineItem | None = None
        self._pictures = paint.PictureCache()
        self._dragged = self.axis
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_time(self, t_s: float, item: TimelineItem | None) -> None:
        if t_s != self._t_s:
            self.axis = self.axis.showing(t_s)
        self._t_s, self._moment = t_s, item
        self.update()

    def zoom(self, factor: float, about_s: float | None = None) -> None:
        self.axis = self.axis.zoomed(factor, self._t_s if about_s is None else about_s)
        self.update()

    def rect_of(self, item: TimelineItem) -> QRectF:
        lane, subject = self._lane(item.player or self._timeline.players[0]), item.subject
        if isinstance(subject, Step):
            return paint.square(QPointF(self._x(item.t_s), lane.center().y()), min(px(_GLYPH), lane.height() - px(4)))
        left, right = self._x(subject.start_s), self._x(subject.end_s)
        if isinstance(subject, Signal):
            spare = max(0.0, px(8) - (right - left)) / 2
            return QRectF(left - spare, lane.top() + px(2), right - left + 2 * spare, lane.height() - px(4))
        return QRectF(left, lane.top(), max(right - left, 1.0), lane.height())

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event is None or event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.position()
        on_strip = point.y() < self._strip().bottom() + px(3)
        self._dragged = Axis(self.axis.duration_s, 0.0, self.axis.duration_s) if on_strip else self.axis
        hits = [item for item in self._in_view() if paint.inset(self.rect_of(item), -px(2)).contains(point)]
        if not hits or not isinstance(hits[-1].subject, Signal | Step):
            self.mouseMoveEvent(event)
        if hits and point.x() >= self._track().left() - px(_GLYPH) / 2:
            self.chosen.emit(hits[-1])

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and event.buttons() & Qt.MouseButton.LeftButton:
            self.sought.emit(self._dragged.time(self._share(event.position().x())))

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event is None:
            return
        across, up = event.angleDelta().x() / _WHEEL_NOTCH, event.angleDelta().y() / _WHEEL_NOTCH
        if abs(across) > abs(up):
            self.axis = self.axis.starting(self.axis.time(-across / 10))
            self.update()
        else:
            self.zoom(1.4**up, self.axis.time(self._share(event.position().x())))

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        self._pictures.paint(painter, rect, "sheet", self._paint_sheet, looks=(self._replay.story, self.axis))
        track, strip = self._track(), self._strip()
        paint.use(painter, c.IVORY, paint.pen(c.NIGHT, px(1)))
        painter.drawEllipse(QPointF(self._strip_x(self._t_s), strip.center().y()), px(7), px(7))
        painter.setClipRect(paint.inset(track, -px(_PADDING)))
        if self._moment and self._moment.player:
            ring = paint.inset(self.rect_of(self._moment), -px(2))
            paint.rounded(painter, ring, px(5), None, paint.pen(c.GOLD, px(2)))
        paint.use(painter, None, paint.pen(c.IVORY, px(2)))
        x = self._x(self._t_s)
        painter.drawLine(QPointF(x, track.top() - px(4)), QPointF(x, track.bottom() + px(2)))

    def _track(self) -> QRectF:
        room = paint.inset(QRectF(self.rect()), px(_PADDING))
        room.adjust(px(_NAMES), px(_STRIP + _RULER), -px(_PADDING), -px(_LEGEND - 4))
        room.setHeight(min(room.height(), px(_TALLEST_LANE) * len(self._timeline.players)))
        return room

    def _strip(self) -> QRectF:
        track = self._track()
        return QRectF(track.left(), px(_PADDING), track.width(), px(_STRIP))

    def _lane(self, player: str) -> QRectF:
        track, players = self._track(), self._timeline.players
        pitch = track.height() / len(players)
        return QRectF(track.left(), track.top() + pitch * players.index(player) + 1, track.width(), pitch - 2)

    def _x(self, t_s: float) -> float:
        """Where a time lies. Those far out of view land just outside the widget."""
        track = self._track()
        return track.left() + track.width() * min(max(self.axis.share(t_s), -1.0), 2.0)

    def _strip_x(self, t_s: float) -> float:
        strip = self._strip()
        return strip.left() + strip.width() * min(max(t_s / self.axis.duration_s, 0.0), 1.0)

    def _share(self, x: float) -> float:
        track = self._track()
        return min(max((x - track.left()) / track.width(), 0.0), 1.0)

    def _in_view(self) -> list[TimelineItem]:
        """The items in view, from back to front: gaps, moves, then signals and rulings."""
        start_s, end_s = self.axis.start_s, self.axis.end_s
        least_s = _THINNEST_GAP_PX * self.axis.length_s / self.width()
        gaps = [
            TimelineItem(gap.start_s, player, gap)
            for player, own in self._timeline.gaps.items()
            for gap in own
            if gap.start_s <= end_s and gap.end_s >= start_s and gap.end_s - gap.start_s > least_s
        ]
        moves = self._moves if self.axis.length_s <= _MOVES_UP_TO_S else []
        items = [*moves, *self._replay.signals, *self._replay.disputes]
        return gaps + [item for item in items if item.t_s <= end_s and item.still_s >= start_s]

    def _paint_sheet(self, painter: QPainter, whole: QRectF) -> None:
        """Paint all but the playhead, which is the only thing that moves between frames."""
        paint.rounded(painter, paint.inset(whole, px(1)), px(16), c.PANEL, paint.pen(c.LINE, px(1.5)))
        self._paint_strip(painter)
        self._paint_frame(painter)
        legend = QRectF(px(_PADDING + 4), whole.bottom() - px(_LEGEND + 4), whole.width(), px(_LEGEND))
        paint_legend(painter, legend, self._timeline.game)
        track = self._track()
        for item in self._in_view():
            self._paint_moment(painter, item, track)

    def _paint_strip(self, painter: QPainter) -> None:
        strip = self._strip()
        paint.rounded(painter, strip, strip.height() / 2, c.NIGHT)
        if self.axis.length_s < self.axis.duration_s:
            left, right = self._strip_x(self.axis.start_s), self._strip_x(self.axis.end_s)
            paint.rounded(painter, QRectF(left, strip.top(), right - left, strip.height()), px(3), c.LINE)
        for item in self._replay.winks:
            tick = QRectF(self._strip_x(item.t_s) - px(1), strip.top() + px(2), px(2), strip.height() - px(4))
            painter.fillRect(tick, theme.colour(c.player_style(item.player or "").hex))

    def _paint_frame(self, painter: QPainter) -> None:
        track = self._track()
        for player in self._timeline.players:
            lane = self._lane(player)
            paint.rounded(painter, lane, px(3), theme.colour(c.RAISED, 0.85))
            chip = paint.square(QPointF(px(_PADDING + 11), lane.center().y()), min(px(22), lane.height() - px(1)))
            art.paint_chip(painter, chip, player)
            name = QRectF(px(_PADDING + 27), lane.top(), px(_NAMES - 37), lane.height())
            paint.text(painter, name, self._timeline.name_of(player), px(14), align=paint.Align.AlignLeft)
        for t_s in self.axis.ticks(_MOST_TICKS):
            x = self._x(t_s)
            painter.fillRect(QRectF(x, track.top(), 1, track.height()), theme.colour(c.LINE, 0.6))
            label = QRectF(x - px(30), track.top() - px(_RULER - 2), px(60), px(_RULER - 2))
            paint.text(painter, label, clock(t_s), px(12), c.MUTED)

    def _paint_moment(self, painter: QPainter, item: TimelineItem, track: QRectF) -> None:
        rect, subject, marks = self.rect_of(item), item.subject, self._replay.marks
        if isinstance(subject, Step):
            paint_step(painter, rect, subject)
        elif isinstance(subject, Signal):
            mark = "missed" if subject in marks.missed else "wrong" if marks.is_wrong(subject) else ""
            sure = subject.is_sure
            paint_signal(painter, rect & paint.inset(track, -px(4)), subject.player, sure=sure, mark=mark)
        else:
            paint_gap(painter, rect & track, subject)
