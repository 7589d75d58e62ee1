"""The QR code, how to get in, and who has."""

import sys
import time
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import segno
from PyQt6.QtCore import QRect, QRectF
from PyQt6.QtGui import QColor, QImage, QPainter
from PyQt6.QtWidgets import QLayout, QSizePolicy, QStackedWidget, QWidget

from winkcam.game import MAX_PLAYERS
from winkcam.game.wording import short_name
from winkcam.phone.lobby import Guest, Lobby
from winkcam.phone.server import PhoneServer
from winkcam.ui.kit import art, colours, paint, theme
from winkcam.ui.kit.boxes import STRETCH, Panel, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing, mask_drawing
from winkcam.ui.kit.theme import px
from winkcam.ui.setup.widgets import MenuButton, MenuEntry

PATIENCE_S = 45.0
"""Time to find a phone, scan, pass the warning and type a name. If nobody has by then, the reasons are shown."""
_QUIET_MODULES = 4
"""The blank border that the QR standard asks for."""
_NO_NETWORK = "This computer is on no network. Join a Wi-Fi, or a phone’s hotspot, and the code will appear."
_FIREWALLS = {
    "win32": "Windows: make this Wi-Fi a Private network, and allow Python through the firewall.",
    "darwin": "macOS: allow your terminal under Privacy & Security › Local Network, and Python in the firewall.",
}
_ANY_FIREWALL = "A firewall on this computer must let phones in, on the port under the code."


@lru_cache(maxsize=1)
def qr_image(text: str) -> QImage:
    """One pixel a module."""
    rows = list(segno.make_qr(text, error="m").matrix_iter(border=_QUIET_MODULES))
    pixels = bytes(0 if is_dark else 255 for line in rows for is_dark in line)
    return QImage(pixels, len(rows), len(rows), len(rows), QImage.Format.Format_Grayscale8).copy()


def answer_buttons(lobby: Lobby, guest: Guest) -> list[Button]:
    """For a phone that asks for this guest's seat."""
    return [
        Button("Allow", partial(lobby.answer, guest.id, allow=True), "primary", size="small"),
        Button("No", partial(lobby.answer, guest.id, allow=False), size="small"),
    ]


class LobbyView(QWidget):
    """Call `refresh` a few times a second. `entries` gives the menu beside each guest."""

    def __init__(self, server: PhoneServer, entries: Callable[[Guest], Sequence[MenuEntry]], *below: QWidget) -> None:
        super().__init__()
        self._server, self._entries = server, entries
        self._opened_s: float | None = time.monotonic()
        self._shown: object = None
        self.code, self._address = Drawing(self._paint_code), Label("", colour=colours.MUTED, wrap=True, centred=True)
        self._other_address = MenuButton("Another address…", self._address_entries, "quiet")
        self._android, self._diagnosis = _note(""), Label("", colour=colours.WARN, wrap=True)
        self._advice = QStackedWidget()
        for words in (self._steps(), self._reasons()):
            self._advice.addWidget(Panel(words))
        self._help = Button("Can’t get in?", self._toggle_help, "quiet", size="small")
        self._guests = column(spacing=4)
        self.rows: dict[int, QWidget] = {}
        self.setLayout(
            row(
                (column((self.code, 1), self._address, self._other_address, spacing=4), 34),
                (column((self._advice, 1), self._help, spacing=6), 35),
                (column((self._guests, 1), *below, spacing=6), 31),
                spacing=16,
            )
        )

    def refresh(self) -> None:
        server, lobby = self._server, self._server.lobby
        if any(guest.has_phone for guest in lobby.guests):
            if self._opened_s is not None:
                self._show_help(False)
            self._opened_s = None
        elif self._opened_s is not None and time.monotonic() - self._opened_s > PATIENCE_S:
            self._show_help(True)
        self._diagnosis.setText(self._what_is_known())
        states = [(guest, lobby.is_here(guest), lobby.is_asked_for(guest)) for guest in lobby.guests]
        self._other_address.setVisible(len(server.addresses) > 1)
        if (server.url, states) != self._shown:
            self._shown = (server.url, states)
            self._address.setText(server.url.partition("/#")[0] if server.url else _NO_NETWORK)
            self._android.setText(f"Advanced › Proceed to {server.address or '…'}")
            self.code.update()
            clear(self._guests)
            self.rows = {state[0].id: self._guest_row(*state) for state in states}
            for each in [*self.rows.values(), *(_empty_row() for _ in range(MAX_PLAYERS - len(states)))]:
                self._guests.addWidget(each, 1)

    def _steps(self) -> QLayout:
        return column(
            _step(1, "Join this computer’s Wi-Fi, and scan with the Camera app."),
            STRETCH,
            _step(2, "Tap through the warning."),
            _note("It comes because the page is from this computer, not from the internet.", colours.MUTED),
            _note("iPhone", colours.GOLD),
            _note("Show Details › visit this website ›\nVisit Website"),
            _note("Android", colours.GOLD),
            self._android,
            STRETCH,
            _step(3, "Type your name."),
            spacing=3,
            margin=(18, 16),
        )

    def _reasons(self) -> QLayout:
        reasons = (
            "The phone must be on this computer’s Wi-Fi, with no VPN on either.",
            "Guest, hotel and campus Wi-Fi keep devices apart. Switch on one phone’s hotspot, and join that from this "
            "computer and the other phones.",
            _FIREWALLS.get(sys.platform, _ANY_FIREWALL),
            "Scan with the Camera app: the scanners in Control Center and in chat apps lose the page.",
        )
        lines = (row(column(Label("•", "small"), STRETCH), (Label(each, "small", wrap=True), 1)) for each in reasons)
        return column(self._diagnosis, *lines, STRETCH, spacing=10, margin=(18, 16))

    def _what_is_known(self) -> str:
        if self._server.was_reached:
            return "A phone has reached this computer. If it shows a warning, tap through that."
        others = " Try another address, under the code." if len(self._server.addresses) > 1 else ""
        return f"No phone has reached this computer yet.{others}"

    def _toggle_help(self) -> None:
        self._opened_s = None
        self._show_help(self._advice.currentIndex() == 0)

    def _show_help(self, is_shown: bool) -> None:
        self._advice.setCurrentIndex(int(is_shown))
        self._help.setText("Back to the steps" if is_shown else "Can’t get in?")

    def _address_entries(self) -> list[MenuEntry]:
        server = self._server
        return [
            MenuEntry(f"{ip} ({adapter})", partial(server.use_address, ip), ip == server.address)
            for ip, adapter in server.addresses
        ]

    def _guest_row(self, guest: Guest, is_here: bool, is_asked_for: bool) -> QWidget:
        status, tint = ("Here", colours.GOOD) if is_here else ("Asleep, or off the Wi-Fi", colours.WARN)
        if not guest.has_phone:
            status, tint = "Plays from the laptop", colours.MUTED
        buttons: list[Button] = [fix_size(MenuButton("…", partial(self._entries, guest), "quiet"), 48)]
        if is_asked_for:
            status, tint, buttons = "A phone asks", colours.GOLD, answer_buttons(self._server.lobby, guest)
        words = column(STRETCH, Label(short_name(guest.name)), Label(status, "small", tint), STRETCH, spacing=0)
        line = row(fix_size(mask_drawing(guest.colour), 62), (words, 1), *buttons, spacing=8, margin=(8, 0))
        return _shrinkable(Panel(line, colours.player_style(guest.colour).hex))

    def _paint_code(self, painter: QPainter, rect: QRectF) -> None:
        frame = paint.square(rect.center(), min(rect.width(), rect.height()))
        if (url := self._server.url) is None:
            art.paint_mask(painter, paint.inset(frame, frame.width() / 5), None)
            return
        image = qr_image(url)
        side = int(frame.width() - px(8)) // image.width() * image.width()  # Whole pixels keep the modules sharp.
        paint.rounded(painter, frame, px(16), QColor("white"))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        corner = paint.square(rect.center(), side).topLeft().toPoint()
        painter.drawImage(QRect(corner.x(), corner.y(), side, side), image)


def _step(number: int, text: str) -> QLayout:
    return row(fix_size(Label(str(number), "title", colours.GOLD), 30), (Label(text, wrap=True), 1), spacing=6)


def _note(text: str, colour: str = colours.TEXT) -> Label:
    label = Label(text, "small" if colour == colours.MUTED else "body", colour, wrap=True)
    theme.follow_scale(label, lambda: label.setIndent(px(36)))
    return label


def _empty_row() -> QWidget:
    return _shrinkable(Panel(outline=colours.PANEL))


def _shrinkable(widget: QWidget) -> QWidget:
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return widget
