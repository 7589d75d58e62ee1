"""Small drawing helpers for QPainter."""

from collections.abc import Iterator
from contextlib import contextmanager

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFontMetricsF, QGradient, QPaintDevice, QPainter, QPen

from winkcam.ui.kit import colours, theme

Align = Qt.AlignmentFlag
Fill = str | QColor | QGradient


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    painter = QPainter(device)
    hint = QPainter.RenderHint
    painter.setRenderHints(hint.Antialiasing | hint.TextAntialiasing | hint.SmoothPixmapTransform)
    try:
        yield painter
    finally:
        painter.end()


@contextmanager
def fitted(painter: QPainter, into: QRectF, drawing: QRectF) -> Iterator[None]:
    """Inside, coordinates are those of `drawing`, which is centred in `into` as large as it fits."""
    factor = min(into.width() / drawing.width(), into.height() / drawing.height())
    painter.save()
    painter.translate(into.center())
    painter.scale(factor, factor)
    painter.translate(-drawing.center())
    try:
        yield
    finally:
        painter.restore()


def square(centre: QPointF, side: float) -> QRectF:
    return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)


def inset(rect: QRectF, by: float) -> QRectF:
    return rect.adjusted(by, by, -by, -by)


def pen(colour: str | QColor, width: float) -> QPen:
    return QPen(QColor(colour), width, cap=Qt.PenCapStyle.RoundCap, join=Qt.PenJoinStyle.RoundJoin)


def use(painter: QPainter, fill: Fill | None, outline: QPen | None = None) -> None:
    painter.setPen(outline or QPen(Qt.PenStyle.NoPen))
    if fill is None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
    else:
        painter.setBrush(QColor(fill) if isinstance(fill, str) else fill)


def rounded(painter: QPainter, rect: QRectF, radius: float, fill: Fill | None, outline: QPen | None = None) -> None:
    use(painter, fill, outline)
    painter.drawRoundedRect(rect, radius, radius)


def text(
    painter: QPainter,
    rect: QRectF,
    words: str,
    size: float,
    colour: str | QColor = colours.TEXT,
    face: theme.Face = "text",
    align: Align = Align.AlignHCenter,
    shrink_to: float = 1.0,
) -> None:
    """One line, centred vertically. If it is too wide it shrinks, to `shrink_to` of its size, and is then elided."""
    width = QFontMetricsF(theme.font(size, face)).horizontalAdvance(words)
    if width > rect.width():
        size = int(size * max(shrink_to, 0.98 * rect.width() / width))
    painter.setFont(font := theme.font(size, face))
    painter.setPen(QColor(colour))
    line = QFontMetricsF(font).elidedText(words, Qt.TextElideMode.ElideRight, rect.width() + 1)
    flags = align.value | Align.AlignVCenter.value | Qt.TextFlag.TextDontClip.value | Qt.TextFlag.TextSingleLine.value
    painter.drawText(rect, flags, line)


def keycap(painter: QPainter, rect: QRectF, key: str, colour: str = colours.MUTED) -> None:
    rounded(painter, rect, rect.height() * 0.22, None, pen(theme.colour(colour, 0.65), rect.height() * 0.06))
    text(painter, rect, key, rect.height() * 0.6, colour, "bold")
