"""One player's card on the seating page: face, name, colour, and the rarer changes in a menu."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent
from PyQt6.QtWidgets import QWidget

from winkcam.game import COLOURS
from winkcam.setup.profiles import MAX_NAME_LENGTH, Profile, same_name
from winkcam.setup.roster import Participant
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import art, colours, paint
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, row
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.theme import px
from winkcam.ui.setup.widgets import LiveFace, MenuButton, MenuEntry, TextField


class ColourRow(QWidget):
    """The eight chips. A tap, or an arrow key, picks one."""

    picked = pyqtSignal(str, arguments=["colour"])

    def __init__(self, colour: str) -> None:
        super().__init__()
        self.colour = colour
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Colour")

    def sizeHint(self) -> QSize:
        return QSize(px(240), px(36))

    def centre_of(self, colour: str) -> QPointF:
        return QPointF((COLOURS.index(colour) + 0.5) * self.width() / len(COLOURS), self.height() / 2)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event:
            x = event.position().x()
            self.picked.emit(min(COLOURS, key=lambda colour: abs(self.centre_of(colour).x() - x)))

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1 if event.key() == Qt.Key.Key_Right else -1
            self.picked.emit(COLOURS[(COLOURS.index(self.colour) + step) % len(COLOURS)])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        side = min(self.height(), self.width() / len(COLOURS)) - px(3)
        with paint.painting(self) as painter:
            if self.hasFocus():
                paint.rounded(painter, paint.inset(QRectF(self.rect()), 1), px(8), None, paint.pen("white", px(2)))
            for colour in COLOURS:
                is_own = colour == self.colour
                painter.setOpacity(1 if is_own else 0.6)
                chip = paint.square(self.centre_of(colour), side * (1 if is_own else 0.72))
                art.paint_chip(painter, chip, colour)
                if is_own:
                    paint.rounded(painter, chip, side / 2, None, paint.pen("white", px(2)))


class SeatCard(Panel):
    edited = pyqtSignal(arguments=[])
    named = pyqtSignal(arguments=[])
    """Enter was pressed in the name."""
    dragged = pyqtSignal(QPoint, arguments=["global_position"])

    def __init__(self, setup: TableSetup, player: Participant) -> None:
        super().__init__()
        self._setup, self._roster, self.player = setup, setup.roster, player
        self.face, self.colours = LiveFace(setup, player), ColourRow(player.colour)
        self.colours.picked.connect(lambda colour: self._edit(self._roster.recolour, player, colour)())
        self.name = TextField("", self._finish_name)
        self.name.setMaxLength(2 * MAX_NAME_LENGTH)  # Qt counts an emoji twice.
        self.name.textEdited.connect(self._hold_on)
        self.name.editingFinished.connect(self.commit_name)
        self.status = Label("", "small", colours.MUTED, centred=True)
        self.saved, self.more = MenuButton("Profile…", self._profile_entries), MenuButton("Change…", self._more_entries)
        self._number, buttons = Label("", centred=True), QWidget()
        buttons.setLayout(column(self._number, self.status, STRETCH, self.saved, self.more, spacing=0))
        self.face.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setLayout(
            column(
                (row((self.face, 1), fix_size(buttons, 118), spacing=6), 1),
                self.name,
                self.colours,
                spacing=6,
                margin=10,
            )
        )
        self._is_typed = False

    def refresh(self) -> None:
        player = self.player
        if self.colours.colour != player.colour:
            self.colours.colour = player.colour
            self.face.set_colour(player.colour)
            self.update()
        self._number.setText(f"Seat {self._roster.players.index(player) + 1}")
        self.name.setPlaceholderText(f"{player.colour.capitalize()}: tap to name")
        if not self._is_typed and self.name.text() != player.name:
            self.name.setText(player.name)
            self.name.setCursorPosition(0)
        self.saved.setEnabled(bool(self._setup.profiles))
        status, colour = self._status()
        self.status.setText(status)
        self.status.set_colour(colour)

    def commit_name(self) -> None:
        if self._is_typed:
            self._is_typed = False
            self._edit(self._roster.rename, self.player, self.name.text(), self._setup.profiles)()
            self.name.setCursorPosition(0)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.set_outline(colours.GOLD)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self.dragged.emit(event.globalPosition().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        self.set_outline(colours.LINE)

    def _status(self) -> tuple[str, str]:
        player = self.player
        if not self._setup.statuses:
            return "", colours.MUTED
        if not any(map(self._setup.recent.is_present, player.places)):
            return ("Not seen", colours.WARN) if player.had_face else ("Out of view", colours.MUTED)
        if player.eyes:
            return "Calibrated", colours.GOOD
        return (f"In {len(player.places)} cameras" if len(player.places) > 1 else "In view"), colours.MUTED

    def _hold_on(self) -> None:
        self._is_typed = self.player.is_settled = True

    def _finish_name(self) -> None:
        self.commit_name()
        self.named.emit()

    def _edit(self, change: Callable[..., object], *arguments: object) -> Callable[[], None]:
        """The roster may have moved on while a menu was open; the change is then dropped."""

        def apply() -> None:
            if all(each in self._roster.players for each in (self.player, *arguments) if isinstance(each, Participant)):
                change(*arguments)
                self.edited.emit()

        return apply

    def _profile_entries(self) -> list[MenuEntry]:
        roster, player, setup = self._roster, self.player, self._setup
        entries = [
            MenuEntry(self._describe(profile), self._edit(roster.adopt, player, profile))
            for profile in roster.free_profiles(setup.profiles)
        ]
        if player.profile:
            entries.insert(
                0, MenuEntry(f"Someone else called {player.name}", self._edit(roster.release_profile, player))
            )
        return entries or [MenuEntry("Every saved player has a seat", None)]

    def _describe(self, profile: Profile) -> str:
        if sum(same_name(profile.name, other.name) for other in self._setup.profiles) == 1:
            return profile.name
        played = f", played {profile.colour}" if profile.colour else ""
        return profile.name + played + (f", saved {profile.saved:%d %b %Y}" if profile.saved else "")

    def _more_entries(self) -> list[MenuEntry]:
        roster, player = self._roster, self.player
        position, others = roster.players.index(player), [other for other in roster.players if other is not player]
        with_others = partial(self._with_each, others)
        entries = [
            MenuEntry("Not playing", self._edit(roster.dismiss, player)),
            MenuEntry("Move earlier", self._edit(roster.move, player, position - 1) if position else None),
            MenuEntry("Move later", self._edit(roster.move, player, position + 1) if position < len(others) else None),
            MenuEntry("Has changed chairs with", with_others(roster.swap_seats)),
            MenuEntry("Is the same person as", self._with_each([o for o in others if self._could_be(o)], roster.join)),
        ]
        if len(player.places) > 1:
            entries.append(MenuEntry("These cameras see different people", self._edit(roster.part, player)))
        return entries

    def _with_each(
        self, others: list[Participant], change: Callable[[Participant, Participant], None]
    ) -> list[MenuEntry]:
        return [MenuEntry(self._roster.label(other), self._edit(change, self.player, other)) for other in others]

    def _could_be(self, other: Participant) -> bool:
        """Two faces that one camera sees at once are two people."""
        seen_by = {place.camera for place in other.places if self._setup.recent.is_present(place)}
        return bool(self.player.places) and not seen_by & {place.camera for place in self.player.places}
