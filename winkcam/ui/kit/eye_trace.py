"""A plot of how shut each eye is over time, one lane an eye."""

import math
from collections.abc import Sequence

from PyQt6.QtCore import QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QPainter, QPolygonF

from winkcam.ui.kit import colours as c
from winkcam.ui.kit import paint, theme
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.kit.theme import px

EYES = ("Left eye", "Right eye")
GAP_S = 0.2  # no line is drawn across a longer wait for a frame

Sample = tuple[float, float, float]
"""A time, and the closure of the left and the right eye: 0 is open, 1 shut, NaN unseen."""


class EyeTrace(Drawing):
    """Plots each eye's closure over time. Eyes are numbered 0 (left) and 1 (right)."""

    def __init__(self, colour: str | None = None) -> None:
        super().__init__()
        self._tint = c.player_style(colour).hex if colour else c.GOLD
        self._samples: Sequence[Sample] = ()
        self._start_s, self._end_s = 0.0, 1.0
        self._thresholds: tuple[float, float] | None = None
        self._highlight: tuple[float, float] | None = None
        self._cursor_s: float | None = None
        self._pictures, self._version = paint.PictureCache(), 0

    def set_samples(self, samples: Sequence[Sample], start_s: float, end_s: float) -> None:
        self._samples, self._start_s, self._end_s = samples, start_s, max(end_s, start_s + 1e-3)
        self._version += 1
        self.update()

    def set_thresholds(self, thresholds: tuple[float, float] | None) -> None:
        self._thresholds = thresholds
        self.update()

    def set_highlight(self, span_s: tuple[float, float] | None) -> None:
        self._highlight = span_s
        self.update()

    def set_cursor(self, t_s: float | None) -> None:
        """Move the cursor, and repaint only the strips where it was and is."""
        for each in (self._cursor_s, t_s):
            if each is not None:
                self.update(round(self._x_of(each)) - px(3), 0, px(6), self.height())
        self._cursor_s = t_s

    def sizeHint(self) -> QSize:
        return QSize(px(280), px(130))

    def lane(self, eye: int) -> QRectF:
        height = (self.height() - px(6)) / 2
        return QRectF(0, eye * (height + px(6)), self.width(), height)

    def y_of(self, eye: int, closure: float) -> float:
        plot = self._plot(eye)
        return plot.bottom() - min(max(closure, 0), 1) * plot.height()

    def closure_at(self, eye: int, y: float) -> float:
        plot = self._plot(eye)
        return min(max((plot.bottom() - y) / plot.height(), 0), 1)

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        looks = (self._version, self._thresholds, self._highlight)
        self._pictures.paint(painter, rect, "lanes", self._paint_lanes, looks)
        if self._cursor_s is not None:
            x = self._x_of(self._cursor_s)
            painter.fillRect(QRectF(x - px(1), 0, px(2), self.height()), theme.colour(c.TEXT))

    def _paint_lanes(self, painter: QPainter, _: QRectF) -> None:
        for eye, name in enumerate(EYES):
            lane = self.lane(eye)
            painter.setClipRect(lane)
            paint.rounded(painter, lane, px(8), c.NIGHT)
            self._paint_marks(painter, eye)
            self._paint_trace(painter, eye)
            size = min(px(15), lane.height() * 0.36)
            label = QRectF(lane.left() + px(8), lane.top() + px(3), lane.width(), size * 1.3)
            paint.text(painter, label, name, size, c.MUTED, align=paint.Align.AlignLeft)

    def _plot(self, eye: int) -> QRectF:
        return paint.inset(self.lane(eye), px(6))

    def _x_of(self, t_s: float) -> float:
        plot = self._plot(0)
        return plot.left() + (t_s - self._start_s) / (self._end_s - self._start_s) * plot.width()

    def _paint_marks(self, painter: QPainter, eye: int) -> None:
        lane = self.lane(eye)
        if self._highlight:
            left, right = map(self._x_of, self._highlight)
            painter.fillRect(QRectF(left, lane.top(), right - left, lane.height()), theme.colour("white", 0.09))
        if self._thresholds:
            y = self.y_of(eye, self._thresholds[eye])
            dashes = paint.pen(c.MUTED, px(1.5))
            dashes.setStyle(Qt.PenStyle.DashLine)
            painter.setPen(dashes)
            painter.drawLine(QPointF(lane.left(), y), QPointF(lane.right(), y))

    def _paint_trace(self, painter: QPainter, eye: int) -> None:
        runs: list[list[QPointF]] = []
        last_s = -math.inf
        for t_s, *closures in self._samples:
            if math.isnan(closures[eye]):
                last_s = -math.inf
                continue
            if t_s - last_s > GAP_S:
                runs.append([])
            runs[-1].append(QPointF(self._x_of(t_s), self.y_of(eye, closures[eye])))
            last_s = t_s
        floor = self._plot(eye).bottom()
        for run in runs:
            paint.use(painter, theme.colour(self._tint, 0.25))
            painter.drawPolygon(QPolygonF([QPointF(run[0].x(), floor), *run, QPointF(run[-1].x(), floor)]))
            painter.setPen(paint.pen(self._tint, px(2.5)))
            painter.drawPolyline(QPolygonF(run))
