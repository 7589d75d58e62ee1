"""Layouts and fixed sizes in design pixels, which follow the window's scale."""

from typing import TypeVar

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QPaintEvent
from PyQt6.QtWidgets import QBoxLayout, QGridLayout, QLayout, QWidget

from winkcam.ui.kit import colours, theme
from winkcam.ui.kit.paint import inset, painting, pen, rounded
from winkcam.ui.kit.theme import px

W = TypeVar("W", bound=QWidget)
STRETCH = None
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, the same with its stretch factor, or `STRETCH` for empty space."""
Margin = int | tuple[int, int]


def _space(layout: QLayout, spacing: int, margin: Margin) -> None:
    across, down = (margin, margin) if isinstance(margin, int) else margin

    def apply() -> None:
        layout.setSpacing(px(spacing))
        layout.setContentsMargins(px(across), px(down), px(across), px(down))

    theme.follow_scale(layout, apply)


def row(*items: Item, spacing: int = 12, margin: Margin = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margin)


def column(*items: Item, spacing: int = 12, margin: Margin = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margin)


def grid(spacing: int = 12) -> QGridLayout:
    layout = QGridLayout()
    _space(layout, spacing, margin=0)
    return layout


def fix_size(widget: W, width: int | None = None, height: int | None = None) -> W:
    def apply() -> None:
        if width is not None:
            widget.setFixedWidth(px(width))
        if height is not None:
            widget.setFixedHeight(px(height))

    theme.follow_scale(widget, apply)
    return widget


def clear(layout: QLayout) -> None:
    """Delete all that the layout holds."""
    while item := layout.takeAt(0):
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], spacing: int, margin: Margin) -> QBoxLayout:
    layout = QBoxLayout(direction)
    _space(layout, spacing, margin)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        elif part is None:
            layout.addStretch(1)
        else:
            layout.addLayout(part, stretch)
    return layout


class Panel(QWidget):
    """A rounded dark card behind a layout."""

    def __init__(self, layout: QLayout | None = None, outline: str = colours.LINE) -> None:
        super().__init__()
        self._outline = outline
        if layout is not None:
            self.setLayout(layout)

    def set_outline(self, outline: str) -> None:
        self._outline = outline
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with painting(self) as painter:
            rounded(painter, inset(QRectF(self.rect()), px(1)), px(16), colours.PANEL, pen(self._outline, px(1.5)))
