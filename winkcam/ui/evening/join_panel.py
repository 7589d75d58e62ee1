"""The QR code, the address and number to type in its place, and the help on getting in."""

import sys
from functools import lru_cache

import segno
from PyQt6.QtCore import QRect, QRectF
from PyQt6.QtGui import QColor, QImage, QPainter
from PyQt6.QtWidgets import QLayout, QWidget

from winkcam.phone.server import PhoneServer
from winkcam.ui.kit import art, colours, paint
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, row
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing
from winkcam.ui.kit.theme import px

_QUIET_MODULES = 4
"""The blank border that the QR standard asks for."""
_NO_NETWORK = "This computer is on no network. Join a Wi-Fi, or a phone’s hotspot, and the code will appear."
_PAST_THE_WARNING = ("iPhone: Show Details › visit this website", "Android: Advanced › Proceed")
_FIREWALLS = {
    "win32": "Windows: make this Wi-Fi a Private network, and allow winkcam (or Python) through the firewall.",
    "darwin": "macOS: if the firewall is on, allow winkcam under System Settings › Network › Firewall › Options.",
}
_REASONS = (
    "The phone must be on this computer’s Wi-Fi, with no VPN on either.",
    "If this Wi-Fi has no internet, answer Yes to Android’s “Stay connected?”, or switch mobile data off.",
    "Guest, hotel and campus Wi-Fi keep devices apart. Switch on one phone’s hotspot, and join that from this computer "
    "and the other phones.",
    _FIREWALLS.get(sys.platform, "A firewall on this computer must let phones in, on the port under the code."),
    "On Android, the browser may need the Nearby devices permission, under Settings › Apps.",
    "Scan with the Camera app: the scanners in Control Center and in chat apps lose the page.",
)


@lru_cache(maxsize=1)
def qr_image(text: str) -> QImage:
    """One pixel a module."""
    rows = list(segno.make_qr(text, error="m").matrix_iter(border=_QUIET_MODULES))
    pixels = bytes(0 if is_dark else 255 for line in rows for is_dark in line)
    return QImage(pixels, len(rows), len(rows), len(rows), QImage.Format.Format_Grayscale8).copy()


class JoinPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._url: str | None = None
        self.code = Drawing(self._paint_code)
        self._typed = Label("", colour=colours.MUTED, wrap=True, centred=True)
        steps = column(*(Label(each, "small", wrap=True) for each in _PAST_THE_WARNING), spacing=0, margin=(14, 8))
        self.reminder = Panel(steps)
        """For when the guests' tiles have taken the place of `join_steps`."""
        self.setLayout(column((self.code, 1), self._typed, self.reminder, spacing=6))

    def show_address(self, url: str | None, code: str) -> None:
        address = (url or "").removeprefix("https://").partition("/")[0]
        self._typed.setText(f"Or type {address}\nand then {code[:3]}\xa0{code[3:]}" if url else _NO_NETWORK)
        if url != self._url:
            self._url = url
            self.code.update()

    def _paint_code(self, painter: QPainter, rect: QRectF) -> None:
        frame = paint.square(rect.center(), min(rect.width(), rect.height()))
        if self._url is None:
            art.paint_mask(painter, paint.inset(frame, frame.width() / 5), None)
            return
        image = qr_image(self._url)
        side = int(frame.width() - px(8)) // image.width() * image.width()  # Whole pixels keep the modules sharp.
        paint.rounded(painter, frame, px(16), QColor("white"))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        corner = paint.square(rect.center(), side).topLeft().toPoint()
        painter.drawImage(QRect(corner.x(), corner.y(), side, side), image)


def join_steps() -> Panel:
    def step(number: int, *lines: Label) -> QLayout:
        return row(fix_size(Label(str(number), "title", colours.GOLD), 34), (column(*lines, spacing=0), 1))

    ways = (Label(each, colour=colours.MUTED) for each in _PAST_THE_WARNING)
    steps = (
        step(1, Label("Join this computer’s Wi-Fi, and scan with the Camera app.", "large")),
        step(2, Label("Tap through the warning: the page is from this computer.", "large"), *ways),
        step(3, Label("Type your name, and prop up the phone before you.", "large")),
    )
    return Panel(column(*steps, spacing=4, margin=(24, 10)))


class JoinHelp(Panel):
    def __init__(self) -> None:
        self._diagnosis = Label("", "large", colours.WARN, wrap=True)
        lines = (row(column(Label("•"), STRETCH), (Label(each, wrap=True), 1)) for each in _REASONS)
        super().__init__(column(self._diagnosis, *lines, STRETCH, spacing=12, margin=(22, 18)))

    def show_server(self, server: PhoneServer) -> None:
        if server.was_reached:
            self._diagnosis.setText("A phone has reached this computer. If it shows a warning, tap through that.")
        else:
            others = " Try another address, under More." * (len(server.addresses) > bool(server.address))
            self._diagnosis.setText(f"No phone has reached this computer yet.{others}")
