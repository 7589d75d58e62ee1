"""Step 4: the guided calibration, for everyone at once."""

from collections.abc import Collection, Mapping, Sequence

from PyQt6.QtWidgets import QStackedLayout, QWidget

from winkcam.setup.roster import Guest
from winkcam.setup.routine_run import RoutineRun, Sitting
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, clear, column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.chime import Chimes
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.label import Label
from winkcam.ui.setup.calibration_results import CalibrationResults
from winkcam.ui.setup.page import LiveFace, Page, heading, refresh_faces
from winkcam.ui.setup.routine_stage import RoutineStage
from winkcam.vision.reading import Reading
from winkcam.vision.signals.calibration import Calibration

_READY_HZ, _DONE_HZ = (392.0,), (523.0, 659.0, 784.0, 1047.0)
_WHAT_HAPPENS = (
    "Look ahead, blink, look at your cards, then signal to each player in turn, round the table.\n"
    "Turn the sound up: a chime starts each step, so you can keep your eyes on each other."
)


class CalibrationPage(Page):
    tab = "Calibrate"
    needs_faces = True

    def __init__(self, setup: TableSetup) -> None:
        super().__init__(setup)
        self.sitting: Sitting | None = None
        self._run: RoutineRun | None = None
        self._seating: object = None
        self._jobs, self._chimes = Jobs(), Chimes()
        self._faces, self._duration = row(spacing=8), Label("", "heading", centred=True)
        self._intro = self._make_intro()
        self.stage = RoutineStage(setup, Button("Stop", self._stop, "quiet", key="Esc"))
        self._waiting = Label("Working it out…", "title", colours.GOLD, centred=True)
        again = Button("Start again", self._start_afresh, "quiet", size="small")
        self.results = CalibrationResults(setup, self._start, self._set_signal, again)
        self._shown = QStackedLayout(self)
        for part in (self._intro, self.stage, self._waiting, self.results):
            self._shown.addWidget(part)

    @property
    def is_busy(self) -> bool:
        return self._run is not None or self._jobs.busy

    @property
    def has_main_button(self) -> bool:
        return self._shown.currentWidget() is self._intro

    def enter(self) -> None:
        """Earlier passes can be repeated only while the same faces are the same players, giving the same signals."""
        if self._seating != self._seating_now():
            self.sitting = None
        self._show_state()

    def leave(self) -> None:
        self._run, self._seating = None, self._seating_now()

    def shutdown(self) -> None:
        self._jobs.shutdown()
        self._chimes.shutdown()

    def tick(self, fresh: Sequence[Reading]) -> None:
        if (run := self._run) and self.sitting:
            now_s = self.setup.rig.now_s()
            run.feed(fresh)
            progress = run.progress(now_s)
            if run.is_over(now_s):
                self._run = None
                self._chimes.play(_DONE_HZ)
                self._work_out(self.sitting, self.sitting.keep(run))
            elif self.stage.show_progress(run, progress):
                self._chimes.play(run.cues[progress.number].step.notes_hz if progress.number >= 0 else _READY_HZ)
        refresh_faces(self)

    def _make_intro(self) -> QWidget:
        title = heading("Calibrate", "Optional. The referee learns each player’s eyes, and how you look at each other.")
        steps = Label(_WHAT_HAPPENS, "large", colours.MUTED, wrap=True, centred=True)
        start = Button("Start", self._start_afresh, "primary", size="large", key="Enter")
        intro = QWidget()
        intro.setLayout(
            column(title, (self._faces, 1), self._duration, steps, row(STRETCH, start, STRETCH), spacing=14)
        )
        return intro

    def _seating_now(self) -> object:
        return {guest.id: (guest.keys, self.roster.seat(guest).signal) for guest in self.roster.guests}

    def _show_state(self) -> None:
        if self.sitting and self.sitting.results:
            self.results.show_sitting(self.sitting)
            self._shown.setCurrentWidget(self.results)
            return
        clear(self._faces)
        for guest in self.roster.in_view:
            self._faces.addWidget(LiveFace(self.setup, guest, self.roster.label(guest)))
        duration_s = Sitting(self.setup.routine, self.roster.seats()).duration_s
        self._duration.setText(f"Everyone at once, in about {round(duration_s / 5) * 5} seconds")
        self._shown.setCurrentWidget(self._intro)

    def _start_afresh(self) -> None:
        self.sitting = sitting = self.sitting or Sitting(self.setup.routine, self.roster.seats())
        self._start({guest.id: sitting.cues_of(guest.id) for guest in self.roster.in_view})

    def _start(self, wanted: Mapping[int, Collection[int]]) -> None:
        if self.sitting and any(wanted.values()):
            self._run = self.sitting.start(wanted, self.setup.rig.now_s())
            self._shown.setCurrentWidget(self.stage)
            self.changed.emit()

    def _stop(self) -> None:
        self._run = None
        self._show_state()
        self.changed.emit()

    def _set_signal(self, guest: Guest, signal: str) -> None:
        guest.own_signal = None if signal == self.roster.signal else signal
        if self.sitting:
            self._work_out(self.sitting, {guest.id})
            self.changed.emit()

    def _work_out(self, sitting: Sitting, seat_ids: Collection[int]) -> None:
        seats, thresholds = [seat for seat in self.roster.seats() if seat.id in seat_ids], self.setup.thresholds
        self._shown.setCurrentWidget(self._waiting)
        self._jobs.run(lambda: {seat.id: sitting.work_out(seat, thresholds) for seat in seats}, self._keep)

    def _keep(self, results: dict[int, Calibration]) -> None:
        """A pass that found nothing leaves a player's earlier levels as they were."""
        for guest in self.roster.guests:
            if result := results.get(guest.id):
                guest.measured_eyes = result.eyes or guest.measured_eyes
                self.roster.set_facings(guest, result.facings)
        if self.sitting:
            self.sitting.results |= results
        self._show_state()
        self.changed.emit()
