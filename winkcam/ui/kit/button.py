"""The one button. It can show a player's chip, and the key that presses it."""

from collections.abc import Callable
from typing import Literal

from PyQt6.QtCore import QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QFocusEvent, QFontMetricsF, QKeyEvent, QLinearGradient, QMouseEvent, QPaintEvent
from PyQt6.QtWidgets import QAbstractButton, QSizePolicy

from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.theme import px

Kind = Literal["primary", "secondary", "danger", "quiet"]
Size = Literal["small", "normal", "large"]

# fill, outline, text
_LOOKS: dict[Kind, tuple[str, str, str]] = {
    "primary": (c.GOLD, "#ffe3a3", c.INK),
    "secondary": (c.RAISED, c.LINE, c.TEXT),
    "danger": (c.CRIMSON, "#ff8a9c", "#ffffff"),
    "quiet": (c.PANEL, c.RAISED, c.MUTED),
}
_HEIGHTS: dict[Size, int] = {"small": 38, "normal": 50, "large": 64}
# As shares of the height:
_TEXT, _PADDING, _GAP, _CHIP, _KEY = 0.39, 0.36, 0.2, 0.62, 0.46


class Button(QAbstractButton):
    """A push button, gold while it is checked. `key` is only shown: the screen binds it."""

    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] | None = None,
        kind: Kind = "secondary",
        *,
        size: Size = "normal",
        chip: str | None = None,
        key: str = "",
        checkable: bool = False,
    ) -> None:
        super().__init__()
        self.kind, self.chip, self.key = kind, chip, key
        self._height = _HEIGHTS[size]
        self._ringed = self._pressed_before = self._hides_key = False
        self.setText(text)
        self.setCheckable(checkable)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        theme.follow_scale(self, self.updateGeometry)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def hide_key(self, is_hidden: bool) -> None:
        """Leave the key's name off the button. The key still presses it."""
        if is_hidden != self._hides_key:
            self._hides_key = is_hidden
            self.updateGeometry()
            self.update()

    def setText(self, text: str | None) -> None:
        super().setText((text or "").replace("&", "&&"))  # a single one would become a shortcut

    def text(self) -> str:
        return super().text().replace("&&", "&")

    def sizeHint(self) -> QSize:
        height = px(self._height)
        return QSize(round(sum(self._widths(height)) + 2 * _PADDING * height) + 2, height)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), px(2 * self._height)), px(self._height))

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self._pressed_before = True
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        # The second half of a double tap must not press the button that the first half brought up.
        if self._pressed_before:
            super().mouseDoubleClickEvent(event)

    def focusInEvent(self, event: QFocusEvent | None) -> None:
        by_keys = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self._ringed = event is not None and event.reason() in by_keys
        super().focusInEvent(event)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        fill, outline, ink = _LOOKS["primary" if self.isChecked() else self.kind]
        height = px(self._height)
        body = paint.inset(QRectF(self.rect()), px(2))
        tint = QColor(fill).lighter(85 if self.isDown() else 115 if self.underMouse() and self.isEnabled() else 100)
        sheen = QLinearGradient(body.topLeft(), body.bottomLeft())
        sheen.setStops([(0.0, tint.lighter(108)), (1.0, tint.darker(115))])
        ring = paint.pen("white", px(3)) if self.hasFocus() and self._ringed else paint.pen(outline, px(1.5))
        chip_width, text_width, key_width = self._widths(height)
        text_width = min(text_width, body.width() - chip_width - key_width - _PADDING * height)
        left, middle = body.center().x() - (chip_width + text_width + key_width) / 2, body.center().y()
        with paint.painting(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.35)
            paint.rounded(painter, body, height * 0.26, sheen, ring)
            if self.chip:
                centre = QPointF(left + _CHIP * height / 2, middle)
                art.paint_chip(painter, paint.square(centre, _CHIP * height), self.chip)
            words = QRectF(left + chip_width, body.top(), text_width, body.height())
            paint.text(painter, words, self.text(), _TEXT * height, ink, "bold", shrink_to=0.8)
            if key_width:
                gap, side = _GAP * height if text_width else 0, _KEY * height
                paint.keycap(
                    painter, QRectF(words.right() + gap, middle - side / 2, key_width - gap, side), self.key, ink
                )

    def _widths(self, height: int) -> tuple[float, float, float]:
        """Return the widths of the chip, the words and the key, each with its gap."""
        words = QFontMetricsF(theme.font(_TEXT * height, "bold")).horizontalAdvance(self.text())
        key = QFontMetricsF(theme.font(0.6 * _KEY * height, "bold")).horizontalAdvance(self.key)
        chip = (_CHIP + (_GAP if words else 0)) * height if self.chip else 0
        key = max(_KEY * height, key + 0.22 * height) + (_GAP * height if words else 0)
        return chip, words, key if self.key and not self._hides_key else 0
