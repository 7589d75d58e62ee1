"""The frame round the steps: their tabs, the way on, and the start of the game."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QTimer, pyqtSignal
from PyQt6.QtGui import QHideEvent, QShowEvent
from PyQt6.QtWidgets import QStackedWidget, QWidget

from winkcam.capture.layout import Lens
from winkcam.capture.rig import Rig
from winkcam.capture.source import Source
from winkcam.errors import InputError
from winkcam.game import MIN_PLAYERS
from winkcam.setup.profiles import Profile
from winkcam.setup.table_setup import TableSetup
from winkcam.store.plan import TablePlan
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.setup.calibration_page import CalibrationPage
from winkcam.ui.setup.cameras_page import CamerasPage
from winkcam.ui.setup.options_page import OptionsPage
from winkcam.ui.setup.practice_page import PracticePage
from winkcam.ui.setup.seats_page import SeatsPage
from winkcam.ui.setup.sight_page import SightPage
from winkcam.ui.setup.start_notes import StartNotes
from winkcam.ui.setup.widgets import SetupPage

if TYPE_CHECKING:
    from winkcam.ui.lobby.faces_page import FacesPage
    from winkcam.ui.lobby.page import LobbyPage

_TICK_MS = 66


class SetupFlow(KeyedScreen):
    """Its owner keeps it between games, calls `shutdown`, and closes the rig. With `calibrate_only` no game follows."""

    finished = pyqtSignal(TablePlan, arguments=["plan"])
    cancelled = pyqtSignal(arguments=[])
    phones_wanted = pyqtSignal(arguments=[])
    """Its owner answers with `add_lobby`."""

    def __init__(
        self,
        rig: Rig,
        cameras: Sequence[Source] = (),
        lens: Lens | None = None,
        *,
        record: bool = True,
        calibrate_only: bool = False,
    ) -> None:
        super().__init__()
        self.setup = setup = TableSetup(rig, cameras, lens)
        self.saved: dict[Path | None, Profile] = {}
        """The profiles that were written, by file."""
        self._calibrate_only, self._is_open, self._save_error = calibrate_only, False, ""
        self.cameras, self.sight = CamerasPage(setup), SightPage(setup)
        self.seats = SeatsPage(setup, record=record, calibrate_only=calibrate_only)
        self.calibration, self.practice = CalibrationPage(setup), PracticePage(setup)
        self.pages: list[SetupPage] = [self.cameras, self.seats, self.sight, self.calibration, self.practice]
        self.pages += [] if calibrate_only else [OptionsPage(setup)]
        self.page: SetupPage = self.cameras
        self.lobby: LobbyPage | None = None
        self.faces: FacesPage | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.tick)
        self._lay_out()

    def add_lobby(self, lobby: "LobbyPage", faces: "FacesPage | None" = None) -> None:
        """From now on the phones' lobby is the first step, and their cameras are the second."""
        self.lobby, self.setup.has_lobby, self.setup.deals = lobby, True, True
        self._add_phones.hide()
        self.insert_page(0, lobby)
        if faces:
            self.faces, lobby.leads_to_finish = faces, False
            self.insert_page(1, faces)
        self._go(lobby)

    def insert_page(self, position: int, page: SetupPage) -> None:
        self.pages.insert(position, page)
        self._add_tab(page)

    def reenter(self, plan: TablePlan | None = None) -> None:
        """Open at the lobby or the seating. The last game's plan counts if it was set up elsewhere, or has changed."""
        if plan and (not self.setup.roster.players or any(player.earlier_chairs for player in plan.players)):
            self.setup.restore(plan)
        self.setup.choice.reopen()
        self._go(self.lobby or self.seats)

    def shutdown(self) -> None:
        """A calibration is kept even if the window is closed before the game."""
        self._close()
        if any(player.measured_eyes for player in self.setup.roster.players):
            self._save()
        for page in self.pages:
            page.shutdown()

    def tick(self) -> None:
        if self._is_open:
            page = self.page
            if page in (self.lobby, self.faces, self.seats) and not page.is_busy:  # The rest count on their players.
                self._follow_guests()
            page.tick(self.setup.catch_up(page.matching))
            if self.faces:
                self.faces.guide(with_previews=page in (self.lobby, self.faces, self.seats))
            self._show_ways_on()

    def showEvent(self, event: QShowEvent | None) -> None:
        self._open()

    def hideEvent(self, event: QHideEvent | None) -> None:
        if event and not event.spontaneous():  # A window that is only minimised goes on calibrating.
            self._close()

    def focusNextPrevChild(self, next: bool) -> bool:
        """Unlike the table, set-up has fields to move between."""
        return QWidget.focusNextPrevChild(self, next)

    def _lay_out(self) -> None:
        self._stack, self._tabs, self._footer = QStackedWidget(), QWidget(), QWidget()
        self._add_phones = Button("Add phones", self.phones_wanted.emit, "quiet", size="small")
        self._tab_of: dict[SetupPage, Button] = {}
        self._tab_row = row(self._add_phones, spacing=6)
        self._tabs.setLayout(self._tab_row)
        self._add_phones.setVisible(not self._calibrate_only)
        for page in self.pages:
            self._add_tab(page)
        self._back = Button("Back", self._go_back, "quiet")
        self.note = Label("", colour=colours.WARN, wrap=True, centred=True)
        self._next = Button("", self._go_on)
        finish = "Save and finish" if self._calibrate_only else "Play"
        self._finish = Button(finish, self._hand_over, key=finish[0])
        self._footer.setLayout(row(self._back, (self.note, 1), self._next, self._finish))
        self.notes = StartNotes(self.setup, self.phones_wanted.emit, partial(self._go, self.sight))
        self.notes.changed.connect(self.tick)
        self.setLayout(column(self._tabs, (self._stack, 1), self.notes, self._footer, spacing=8, margin=(24, 12)))

    def _add_tab(self, page: SetupPage) -> None:
        tab = self._tab_of[page] = Button(page.tab, partial(self._go, page), "quiet", size="small", checkable=True)
        self._tab_row.insertWidget(self.pages.index(page), tab)
        self._stack.addWidget(page)
        page.changed.connect(self.tick)
        for each, tab in self._tab_of.items():
            tab.key = str(self.pages.index(each) + 1)

    def _follow_guests(self) -> None:
        if self.lobby:
            self.lobby.follow()
        if self.faces:
            self.faces.phones.sync()

    def _open(self) -> None:
        if not self._is_open:
            self._is_open = True
            self.setup.listen()
            self.page.enter()
            self._timer.start(_TICK_MS)
            self.tick()

    def _close(self) -> None:
        if self._is_open:
            self.page.leave()
            self._is_open = False
            self._timer.stop()
            self.setup.stop_listening()
            if self.faces:
                self.faces.guide(with_previews=False)

    def _can_open(self, page: SetupPage) -> bool:
        if page in (self.lobby, self.faces, self.cameras, self.seats):
            return True
        return self.setup.seats_were_seen and (bool(self.setup.roster.in_view) or not page.needs_faces)

    def _neighbour(self, step: int) -> SetupPage | None:
        if step > 0 and self.page is self.faces and self.setup.roster.in_view and not self.setup.shared_statuses:
            return self.calibration  # The steps between are for shared cameras.
        onward = self.pages[self.pages.index(self.page) :: step][1:]
        return next(filter(self._can_open, onward), None)

    def _go(self, page: SetupPage) -> None:
        if self._is_open:
            self.page.leave()
        if self.page is self.seats and page is not self.cameras:
            self.setup.roster.settle()
        self.page, self.setup.faces_were_guessed = page, False
        self._stack.setCurrentWidget(page)
        self.setFocus()
        if self._is_open:
            page.enter()
            self.tick()

    def _go_on(self) -> None:
        if page := self._neighbour(1):
            self._go(page)

    def _go_back(self) -> None:
        if page := self._neighbour(-1):
            self._go(page)
        else:
            self.cancelled.emit()

    def _show_ways_on(self) -> None:
        page, following, is_first = self.page, self._neighbour(1), self.page is self.pages[0]
        for each, tab in self._tab_of.items():
            tab.setChecked(each is page)
            tab.setEnabled(each is page or self._can_open(each))
        self._tabs.setVisible(not page.is_busy)
        self._footer.setVisible(not page.is_busy)
        is_for_a_game = not self._calibrate_only and not page.is_busy
        self.notes.refresh(
            naming=is_for_a_game and page in (self.lobby, self.seats),
            starting=is_for_a_game and page.leads_to_finish and page is not self.lobby,
        )
        self._back.key = "" if is_first else "Esc"  # One Esc too many must not throw the set-up away.
        self._next.setText(f"Next: {following.tab}" if following else "")
        self._next.key = "N" if page.has_main_button else "Enter"
        self._next.setVisible(following is not None)
        self._finish.setVisible(self.setup.seats_were_seen)
        self._finish.setEnabled(self._has_players())
        main = self._finish if page.leads_to_finish else None if page.has_main_button else self._next
        for button in (self._finish, self._next):
            if (button is main) != (button.kind == "primary"):
                button.kind = "primary" if button is main else "secondary"
                button.update()
        self.note.setText(self._save_error or self._remark())

    def _has_players(self) -> bool:
        roster = self.setup.roster
        return bool(roster.in_view) if self._calibrate_only else len(roster.players) >= MIN_PLAYERS

    def _remark(self) -> str:
        setup = self.setup
        if self.page is self.cameras:
            return ""
        if problem := next(filter(None, (status.problem for status in setup.statuses)), None):
            return problem.split(". ")[0] + "."
        if not self._calibrate_only and not self._has_players():
            return f"Wink needs at least {MIN_PLAYERS} players."
        if setup.faces_were_guessed:
            return "Some faces have moved. Check that each has the right name."
        if self.page is self.seats and setup.broken_profiles:
            error = setup.broken_profiles[0]
            return f"The profile {InputError(Path(error.source).name, error.cause, error.line)}"
        if self._calibrate_only:
            return "" if setup.statuses else "Calibrating needs a camera."
        if self.faces and self.faces.has_main_button and not self.faces.round.has_begun:
            return "Without the introductions, the referee cannot tell who was winked at."
        return "" if setup.roster.in_view else "With nobody in view, this game has no referee."

    def _save(self) -> bool:
        try:
            self.saved |= {profile.path: profile for profile in self.setup.save(unnamed_too=self._calibrate_only)}
        except InputError as error:
            self._save_error = f"{error}. Press again to go on without saving."
            return False
        self._save_error = ""
        return True

    def _hand_over(self) -> None:
        self._close()
        self._follow_guests()
        self.setup.roster.settle()
        was_warned = bool(self._save_error)
        if self._has_players() and (self._save() or was_warned):
            self._save_error = ""
            self.finished.emit(self.setup.plan())
        if self.isVisible():
            self._open()


class CalibrateScreen(SetupFlow):
    """It owns the rig. When its window closes, `report` gets the profiles that were saved."""

    def __init__(
        self, rig: Rig, cameras: Sequence[Source], lens: Lens | None, report: Callable[[Iterable[Profile]], None]
    ) -> None:
        try:
            super().__init__(rig, cameras, lens, calibrate_only=True)
        except InputError:
            rig.close()
            raise
        self._report = report
        self.finished.connect(self.quit)
        self.cancelled.connect(self.quit)

    def shutdown(self) -> None:
        super().shutdown()
        self.setup.rig.close()
        self._report(self.saved.values())
