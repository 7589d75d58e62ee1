"""The timeline: the whole session in a strip, and below it a lane per player for the stretch in view."""

from bisect import bisect_left, bisect_right

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from winkcam.game import Signal, Step
from winkcam.replay.moments import Moment
from winkcam.replay.replay import Replay
from winkcam.replay.words import clock
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.theme import px
from winkcam.ui.replay import lane_art
from winkcam.ui.replay.axis import Axis

_PADDING, _NAMES, _STRIP, _RULER, _LEGEND, _TALLEST_LANE, _GLYPH = 10, 118, 12, 20, 22, 44, 20
_MOST_TICKS = 10
_MOVES_UP_TO_S = 1200  # in a longer stretch they would bury the winks
_WHEEL_NOTCH = 120


class Lanes(QWidget):
    """Click a thing to choose it, or anywhere else to seek. The wheel zooms."""

    sought = pyqtSignal(float, arguments=["t_s"])
    chosen = pyqtSignal(object, arguments=["moment"])

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._replay, self._timeline = replay, replay.timeline
        self.axis = Axis.opening(replay.timeline.duration_s)
        self._t_s = 0.0
        self._moment: Moment | None = None
        self._sheet, self._sheet_of = QPixmap(), (object(), self.size(), self.axis)
        self._dragged = self.axis
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_time(self, t_s: float, moment: Moment | None) -> None:
        if t_s != self._t_s:
            self.axis = self.axis.showing(t_s)
        self._t_s, self._moment = t_s, moment
        self.update()

    def zoom(self, factor: float, about_s: float | None = None) -> None:
        self.axis = self.axis.zoomed(factor, self._t_s if about_s is None else about_s)
        self.update()

    def rect_of(self, moment: Moment) -> QRectF:
        lane, subject = self._lane(moment.player or self._timeline.players[0]), moment.subject
        if isinstance(subject, Step):
            return paint.square(QPointF(self._x(moment.t_s), lane.center().y()), min(px(_GLYPH), lane.height() - px(4)))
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
        hits = [moment for moment in self._in_view() if paint.inset(self.rect_of(moment), -px(2)).contains(point)]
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

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self._sheet_of != (drawn := (self._replay.story, self.size(), self.axis)):
            self._sheet, self._sheet_of = self._draw_sheet(), drawn
        track, strip = self._track(), self._strip()
        with paint.painting(self) as painter:
            painter.drawPixmap(0, 0, self._sheet)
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
        """Times far out of view land just outside the widget."""
        track = self._track()
        return track.left() + track.width() * min(max(self.axis.share(t_s), -1.0), 2.0)

    def _strip_x(self, t_s: float) -> float:
        strip = self._strip()
        return strip.left() + strip.width() * min(max(t_s / self.axis.duration_s, 0.0), 1.0)

    def _share(self, x: float) -> float:
        track = self._track()
        return min(max((x - track.left()) / track.width(), 0.0), 1.0)

    def _in_view(self) -> list[Moment]:
        """From the back to the front: gaps, moves, then signals and rulings."""
        start_s, end_s, gaps, moves = self.axis.start_s, self.axis.end_s, [], []
        for player, lane in self._timeline.lanes.items():
            first = bisect_left(lane.gaps, start_s, key=lambda gap: gap.end_s)
            last = bisect_right(lane.gaps, end_s, key=lambda gap: gap.start_s)
            gaps += [Moment(gap.start_s, player, gap) for gap in lane.gaps[first:last]]
            if self.axis.length_s <= _MOVES_UP_TO_S:
                moves += [Moment.of(step) for step in lane.steps if start_s <= step.move.t <= end_s]
        moments = [*self._replay.signals, *self._replay.disputes]
        front = [moment for moment in moments if moment.t_s <= end_s and moment.still_s >= start_s]
        return [*gaps, *(move for move in moves if not move.ruling), *front]

    def _draw_sheet(self) -> QPixmap:
        """All but the playhead, which is the only thing that moves between frames."""
        sheet = QPixmap(self.size() * self.devicePixelRatioF())
        sheet.setDevicePixelRatio(self.devicePixelRatioF())
        sheet.fill(Qt.GlobalColor.transparent)
        whole, track = QRectF(self.rect()), self._track()
        with paint.painting(sheet) as painter:
            paint.rounded(painter, paint.inset(whole, px(1)), px(16), c.PANEL, paint.pen(c.LINE, px(1.5)))
            self._paint_strip(painter)
            self._paint_frame(painter)
            legend = QRectF(px(_PADDING + 4), whole.bottom() - px(_LEGEND + 4), whole.width(), px(_LEGEND))
            game = self._timeline.game
            lane_art.paint_legend(painter, legend, moves=game is not None and not game.start.referee_only)
            for moment in self._in_view():
                self._paint_moment(painter, moment, track)
        return sheet

    def _paint_strip(self, painter: QPainter) -> None:
        strip = self._strip()
        paint.rounded(painter, strip, strip.height() / 2, c.NIGHT)
        if self.axis.length_s < self.axis.duration_s:
            left, right = self._strip_x(self.axis.start_s), self._strip_x(self.axis.end_s)
            paint.rounded(painter, QRectF(left, strip.top(), right - left, strip.height()), px(3), c.LINE)
        for moment in self._replay.winks:
            tick = QRectF(self._strip_x(moment.t_s) - px(1), strip.top() + px(2), px(2), strip.height() - px(4))
            painter.fillRect(tick, theme.colour(c.livery(moment.player or "").hex))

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

    def _paint_moment(self, painter: QPainter, moment: Moment, track: QRectF) -> None:
        rect, subject, marks = self.rect_of(moment), moment.subject, self._replay.marks
        if isinstance(subject, Step):
            lane_art.paint_step(painter, rect, subject)
        elif isinstance(subject, Signal):
            mark = "missed" if subject in marks.missed else "wrong" if marks.is_wrong(subject) else ""
            sure = subject.is_sure
            lane_art.paint_signal(painter, rect & paint.inset(track, -px(4)), subject.player, sure=sure, mark=mark)
        else:
            lane_art.paint_gap(painter, rect & track, partial=subject.toward is not None)
