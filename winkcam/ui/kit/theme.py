"""Fonts, the style sheet and the scale.

Screens are designed for 1280x720. Every length is written in those *design pixels* and goes through `px`.
"""

from collections.abc import Callable
from functools import cache
from typing import Literal

from PyQt6.QtCore import QObject, pyqtSignal, pyqtSlot
from PyQt6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PyQt6.QtWidgets import QApplication

from winkcam.artwork import FONTS
from winkcam.ui.kit import colours as c

DESIGN_WIDTH, DESIGN_HEIGHT = 1280, 720

Face = Literal["text", "bold", "display"]
TextSize = Literal["small", "body", "large", "heading", "title", "hero"]
TEXT_SIZES: dict[TextSize, tuple[int, Face]] = {
    "small": (15, "text"),
    "body": (19, "text"),
    "large": (24, "text"),
    "heading": (30, "display"),
    "title": (42, "display"),
    "hero": (68, "display"),
}
_FAMILIES: dict[Face, tuple[str, QFont.Weight]] = {
    "text": ("Poppins", QFont.Weight.Medium),
    "bold": ("Poppins", QFont.Weight.Bold),
    "display": ("DM Serif Display", QFont.Weight.Normal),
}
_SCALE_STEPS = 16  # restyling is slow, so a window being dragged does it only now and then


class Scale(QObject):
    """Screen pixels per design pixel. There is one window, so there is one scale."""

    changed = pyqtSignal(arguments=[])
    factor = 1.0


@cache
def scale() -> Scale:
    return Scale()


class _Follower(QObject):
    """Calls back when the scale changes. Qt drops the connection with this object, unlike one to a plain method."""

    def __init__(self, apply: Callable[[], object]) -> None:
        super().__init__()
        self._apply = apply
        scale().changed.connect(self._follow)

    @pyqtSlot()
    def _follow(self) -> None:
        self._apply()


def follow_scale(owner: QObject, apply: Callable[[], object]) -> None:
    """Call `apply` now and at each change of scale, for as long as `owner` lives."""
    QObject.setParent(_Follower(apply), owner)
    apply()


def px(design_px: float) -> int:
    return round(design_px * scale().factor)


def font(size_px: float, face: Face = "text") -> QFont:
    """Return a font of that many pixels of the painter or widget that uses it."""
    family, weight = _FAMILIES[face]
    made = QFont(family)
    made.setWeight(weight)
    made.setPixelSize(max(1, round(size_px)))
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # widths then scale with the painter
    return made


def colour(name: str | QColor, alpha: float = 1.0) -> QColor:
    made = QColor(name)
    made.setAlphaF(alpha)
    return made


def install(app: QApplication) -> None:
    for file in sorted(FONTS.glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(file))
    app.setStyle("Fusion")
    palette = QPalette(QColor(c.RAISED), QColor(c.NIGHT))
    role = QPalette.ColorRole
    for roles, name in [
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), c.TEXT),
        ((role.Base, role.ToolTipBase), c.PANEL),
        ((role.PlaceholderText,), c.MUTED),
        ((role.Highlight,), c.GOLD),
        ((role.HighlightedText,), c.INK),
    ]:
        for each in roles:
            palette.setColor(each, QColor(name))
    app.setPalette(palette)
    _restyle(app)


def fit_to(width: int, height: int) -> None:
    """Scale everything for a window of this size."""
    factor = max(int(min(width / DESIGN_WIDTH, height / DESIGN_HEIGHT) * _SCALE_STEPS), 1) / _SCALE_STEPS
    app: object = QApplication.instance()
    if factor != scale().factor and isinstance(app, QApplication):
        scale().factor = factor
        _restyle(app)
        scale().changed.emit()


def _restyle(app: QApplication) -> None:
    app.setFont(font(px(TEXT_SIZES["body"][0])))
    field = f"background: {c.NIGHT}; border: {px(2)}px solid {c.LINE}; border-radius: {px(8)}px;"
    app.setStyleSheet(f"""
        QLineEdit, QComboBox, QSpinBox, QMenu, QToolTip, QAbstractItemView {{ font-size: {px(18)}px; }}
        QLineEdit, QComboBox, QSpinBox {{ {field} padding: {px(4)}px {px(10)}px; color: {c.TEXT}; }}
        QLineEdit:focus, QComboBox:focus, QSpinBox:focus {{ border-color: {c.GOLD}; }}
        QComboBox::drop-down {{ border: none; width: 0; }}
        QMenu, QToolTip, QComboBox QAbstractItemView {{
            background: {c.PANEL}; color: {c.TEXT}; border: 1px solid {c.LINE}; padding: {px(4)}px; }}
        QMenu::item {{ padding: {px(8)}px {px(18)}px; }}
        QMenu::item:selected {{ background: {c.GOLD}; color: {c.INK}; }}
        QMenu::item:disabled {{ color: {c.LINE}; }}
        QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; border: none; }}
        QScrollBar:vertical {{ background: transparent; width: {px(12)}px; }}
        QScrollBar:horizontal {{ background: transparent; height: {px(12)}px; }}
        QScrollBar::handle {{
            background: {c.LINE}; border-radius: {px(5)}px; min-height: {px(36)}px; min-width: {px(10)}px; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
        QProgressBar {{ {field} max-height: {px(14)}px; color: transparent; }}
        QProgressBar::chunk {{ background: {c.GOLD}; border-radius: {px(5)}px; }}
    """)
