"""The lobby: the way in on the left, the guests on the right, and one button to start."""

import math
from collections.abc import Callable
from functools import partial

import msgspec
from PyQt6.QtWidgets import QStackedWidget, QWidget

from winkcam.evening import commands as do
from winkcam.evening.state import Purpose, Stage
from winkcam.evening.views import EveningView
from winkcam.game import MAX_PLAYERS
from winkcam.game.wording import listed, short_name
from winkcam.phone.server import PhoneServer
from winkcam.ui.evening.guest_tile import FreeSeat, GuestTile
from winkcam.ui.evening.join_panel import JoinHelp, JoinPanel, join_steps
from winkcam.ui.evening.seating_diagram import SeatingDiagram
from winkcam.ui.evening.widgets import ChoiceRow, MenuButton, MenuEntry, Send, Switch, place_tiles
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label

PATIENCE_S = 45.0
"""Time to find a phone, scan, pass the warning and type a name. If nobody has by then, the help is shown."""
_COLUMNS, _ROWS = 4, 2


class SharedCameraPanel(Panel):
    """At a table without phones: the plan from above, and what would help the cameras most."""

    def __init__(self, send: Send, open_cameras: Callable[[], object]) -> None:
        self._plan, self._summary = SeatingDiagram(), Label("", wrap=True)
        self._remedy = Label("", "small", colours.MUTED, wrap=True)
        self._friends = Button("", partial(send, do.SeatFriends()), size="small", key="F")
        phones = Button("Use phones", partial(send, do.OpenToPhones()), size="small")
        buttons = row(Button("Cameras", open_cameras, size="small", key="C"), phones, spacing=6)
        self._shown: object = None
        super().__init__(
            column((self._plan, 1), self._summary, self._remedy, self._friends, buttons, spacing=6, margin=12)
        )

    def show_view(self, view: EveningView) -> None:
        coverage, is_game = view.cameras.coverage, view.purpose is Purpose.PLAY
        self._friends.setVisible(bool(view.friends) and is_game)
        is_named = any(guest.name for guest in view.guests)
        self._friends.setText("Move the names on" if is_named else f"Last time: {listed(list(view.friends))}")
        if coverage and view.guests:
            if coverage is not self._shown:
                self._plan.show_table(view.guests, coverage.table, coverage.unjudged)
            summary, remedy = (coverage.summary, coverage.remedy) if is_game else ("", "")
        elif view.cameras.in_use:
            summary, remedy = "Looking for faces…", "Sit down, and look toward the camera."
        else:
            summary, remedy = "No camera." if view.cameras.has_looked else "Looking for a camera…", ""
        if is_game and not (view.settings.deals or view.settings.referee_only):
            remedy += f" You need cards numbered 1 to {view.settings.deck_size(len(view.guests))}, or see More."
        self._shown = coverage
        self._plan.setVisible(coverage is not None)
        self._summary.setText(summary)
        self._remedy.setText(remedy.strip())


class LobbyPage(KeyedScreen):
    """During a game it is the page on which a new phone scans, and `go_back` leads to the table."""

    def __init__(self, send: Send, open_more: Callable[[str], object], go_back: Callable[[], object]) -> None:
        super().__init__()
        self.tiles: dict[int, GuestTile] = {}
        self._send = send
        self._view: EveningView | None = None
        self._placed: list[QWidget] = []
        self._help_is_due_s: float | None = None
        self._title, self._hint = Label("", "title", colours.GOLD), Label("", "large", colours.MUTED)
        self._help_button = Button("Can’t get in?", self._toggle_help, "quiet", size="small", checkable=True)
        self._queue = MenuButton("", self._queue_entries, "quiet")
        self._more = Button("More", partial(open_more, "The game"), "quiet", size="small", key="M")
        self._back = Button("Back to the game", go_back, "primary", key="Esc")
        self.join, self._help = JoinPanel(), JoinHelp()
        self._cameras = SharedCameraPanel(send, partial(open_more, "Cameras"))
        self.free_seat, self._grid = FreeSeat(send), grid(8)
        self._empty_seats = [Panel(outline=colours.PANEL) for _ in range(MAX_PLAYERS)]
        self._left, self._right, guests = fix_size(QStackedWidget(), 350), QStackedWidget(), QWidget()
        self._steps = join_steps()
        guests.setLayout(column((self._grid, 1), (self._steps, 1), spacing=8))
        for stack, parts in ((self._left, (self.join, self._cameras)), (self._right, (guests, self._help))):
            for part in parts:
                stack.addWidget(part)
        self._record = Switch("Record faces", self._toggle_recording)
        self._bonus, self._short, self._leave, self._onward = (ChoiceRow(self._choose) for _ in range(4))
        switches = column(row(self._bonus, STRETCH), row(self._short, self._record, STRETCH, spacing=24), spacing=0)
        self._footer = fix_size(QWidget(), height=78)
        self._footer.setLayout(row(self._leave, (switches, 1), self._onward, spacing=20))
        top = row(self._title, (self._hint, 1), self._queue, self._help_button, self._more, self._back, spacing=16)
        middle = row(self._left, (self._right, 1), spacing=16)
        self.setLayout(column(top, (middle, 1), self._footer, spacing=8, margin=(24, 10)))

    def show_view(self, view: EveningView, server: PhoneServer | None) -> None:
        self._view, in_lobby = view, view.stage is Stage.LOBBY
        self._title.setText(view.slide.title)
        self._hint.setText(view.slide.hint)
        self._queue.setText(f"{len(view.queue)} waiting…")
        self._record.setChecked(view.settings.record)
        for widget, is_shown in (
            (self._queue, bool(view.queue)),
            (self._help_button, view.has_phones),
            (self._record, view.purpose is Purpose.PLAY),
            (self._more, in_lobby),
            (self._footer, in_lobby),
            (self._back, not in_lobby),
        ):
            widget.setVisible(is_shown)
        rows = {do.SetBonus: self._bonus, do.SetShort: self._short, do.Finish: self._leave}
        for each in (*rows.values(), self._onward):
            each.show_choices([one for one in view.choices if rows.get(type(one.command), self._onward) is each])
        self._left.setCurrentWidget(self.join if view.has_phones else self._cameras)
        if server:
            self._show_way_in(view, server)
        else:
            self._cameras.show_view(view)
        self._show_guests(view)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Unlike the table, this page has fields to move between."""
        return QWidget.focusNextPrevChild(self, next)

    def _show_way_in(self, view: EveningView, server: PhoneServer) -> None:
        self.join.show_address(server.url, view.code)
        self._help.show_server(server)
        if self._help_is_due_s is None:
            self._help_is_due_s = view.now_s + PATIENCE_S
        if self._help_is_due_s < math.inf and (view.guests or view.now_s > self._help_is_due_s):
            self._help_button.setChecked(not view.guests)
            self._help_is_due_s = math.inf if view.guests else self._help_is_due_s
        self._right.setCurrentIndex(int(self._help_button.isChecked()))

    def _toggle_help(self) -> None:
        self._help_is_due_s = math.inf

    def _show_guests(self, view: EveningView) -> None:
        before = self.tiles
        self.tiles = {guest.id: before.get(guest.id) or GuestTile(view, guest, self._send) for guest in view.guests}
        for guest in view.guests:
            self.tiles[guest.id].show_guest(view, guest)
        self.free_seat.show_view(view)
        has_room, is_anyone_unseen = len(view.guests) < MAX_PLAYERS, not all(guest.places for guest in view.guests)
        takes_a_face = bool(view.cameras.spare_faces) and (has_room or is_anyone_unseen)
        can_add = view.stage is Stage.LOBBY and (takes_a_face or (has_room and view.purpose is Purpose.PLAY))
        wanted: list[QWidget] = [*self.tiles.values(), *([self.free_seat] if can_add else [])]
        has_room_for_steps = view.has_phones and len(wanted) <= _COLUMNS
        self._steps.setVisible(has_room_for_steps)
        self.join.reminder.setVisible(not has_room_for_steps)
        wanted += self._empty_seats[len(wanted) : _COLUMNS if has_room_for_steps else None]
        if wanted != self._placed:
            place_tiles(self._grid, wanted, max(_COLUMNS, math.ceil(len(wanted) / _ROWS)))
            for tile in {*self._placed, *wanted}:
                tile.setVisible(tile in wanted)
            self._placed = wanted
        for guest_id in before.keys() - self.tiles.keys():
            before[guest_id].deleteLater()

    def _choose(self, command: do.Command) -> None:
        for tile in list(self.tiles.values()):
            tile.commit_name()
        self._send(command)

    def _toggle_recording(self) -> None:
        if view := self._view:
            self._send(do.ChangeSettings(msgspec.structs.replace(view.settings, record=not view.settings.record)))

    def _queue_entries(self) -> list[MenuEntry]:
        queue = self._view.queue if self._view else ()
        return [
            MenuEntry(f"{short_name(each.name)} is not playing", partial(self._send, do.Remove(each.id)))
            for each in queue
        ]
