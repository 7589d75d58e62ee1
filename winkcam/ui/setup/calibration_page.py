"""Step 4: the guided calibration, for everyone at once."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QStackedLayout, QWidget

from winkcam.game.wording import listed, short_name, signal_words
from winkcam.setup.roster import Participant
from winkcam.setup.routine_run import Cue, RoutineProgress, RoutineRun, TableCalibration
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, clear, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.chime import Chimes
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Drawing, mask_drawing
from winkcam.ui.kit.theme import px
from winkcam.ui.setup.widgets import (
    LiveFace,
    MenuButton,
    MenuEntry,
    PlayerRow,
    SetupPage,
    heading,
    list_tiles,
    refresh_faces,
    signal_name,
)
from winkcam.vision.reading import Reading
from winkcam.vision.seating import SIGNAL_KINDS, Trial
from winkcam.vision.signals.calibration import Calibration

Repeat = Callable[[Mapping[int, Collection[int]]], None]
_STEP_NAMES = {"ahead": "looking ahead", "blink": "the blinks", "cards": "the cards"}
_MOST_NAMED = 2
READY_HZ, DONE_HZ = (392.0,), (523.0, 659.0, 784.0, 1047.0)
_WHAT_HAPPENS = (
    "Look ahead, blink, look at your cards, then signal to each player in turn, round the table.\n"
    "Turn the sound up: a chime starts each step, so you can keep your eyes on each other."
)


class RoutineStage(QWidget):
    def __init__(self, setup: TableSetup, stop: Button) -> None:
        super().__init__()
        self._setup, self._roster = setup, setup.roster
        self._cues: list[Cue] = []
        self._progress = RoutineProgress(-1, 0.0, 0.0)
        self.audience, self.prompt = Label("", "title", c.GOLD, centred=True), Label("", "hero", centred=True)
        self.hint, self._next = Label("", "large", c.MUTED, centred=True), Label("", "large", c.MUTED)
        self._picture, self._bar = row(), fix_size(Drawing(self._paint_bar), height=18)
        words = column(self.audience, self.prompt, self.hint, spacing=0)
        self.setLayout(column(words, (self._picture, 1), self._bar, row((self._next, 1), stop), spacing=16, margin=10))

    def show_progress(self, run: RoutineRun, progress: RoutineProgress) -> bool:
        """Returns whether a new prompt has begun."""
        is_new = run.cues is not self._cues or progress.number != self._progress.number
        self._cues, self._progress = run.cues, progress
        if is_new:
            self._show_cue(progress.number)
        if progress.number < 0:
            self.prompt.setText(f"Starting in {max(math.ceil(progress.left_s), 1)}")
        self._bar.update()
        return is_new

    def _show_cue(self, number: int) -> None:
        cue = self._cues[number] if number >= 0 else None
        seats = cue.seats if cue else {seat for each in self._cues for seat in each.seats}
        players = [player for player in self._roster.players if player.id in seats]
        target = self._target(cue) if cue else None
        is_everyone = len(players) > 1 and {*players, target} >= set(self._roster.in_view)
        self.audience.setText("Everyone" if is_everyone else listed([self._name(player) for player in players]))
        if cue:
            self.prompt.setText(self._worded(cue, cue.step.prompt))
        self.hint.setText(
            self._worded(cue, cue.step.hint) if cue else "Sit as you will play. A chime starts each step."
        )
        following = self._cues[number + 1 : number + 2]
        self._next.setText(f"Next: {self._worded(following[0], following[0].step.prompt)}" if following else "")
        clear(self._picture)
        if target:
            mask = mask_drawing(target.colour)
            face = LiveFace(self._setup, target, self._roster.label(target))
            self._picture.addLayout(row(STRETCH, (face, 1), (mask, 1), STRETCH, spacing=30))
        else:
            self._picture.addLayout(row(*(LiveFace(self._setup, player) for player in players), spacing=8))

    def _worded(self, cue: Cue, text: str) -> str:
        """Where the players give different signals, the table's is named."""
        signals = {self._roster.seat(player).signal for player in self._roster.players if player.id in cue.seats}
        signal = signals.pop() if len(signals) == 1 else self._roster.signal
        target = self._target(cue)
        return cue.wording(text, self._name(target) if target else "the camera", signal_words(signal).noun)

    def _target(self, cue: Cue) -> Participant | None:
        return None if cue.target is None else self._roster.player(cue.target)

    def _name(self, player: Participant) -> str:
        return short_name(self._roster.label(player))

    def _paint_bar(self, painter: QPainter, rect: QRectF) -> None:
        """A segment for each prompt, in its target's colour."""
        number, _, share_done = self._progress
        width, radius = rect.width() / max(len(self._cues), 1), rect.height() / 2
        for index, cue in enumerate(self._cues):
            segment = QRectF(index * width + px(3), 0, width - px(6), rect.height())
            paint.rounded(painter, segment, radius, c.RAISED)
            if index <= number:
                target = self._target(cue)
                segment.setWidth(max(segment.width() * (share_done if index == number else 1), rect.height()))
                paint.rounded(painter, segment, radius, c.player_style(target.colour).hex if target else c.GOLD)


def _trial_in_words(trial: Trial) -> str:
    winks = f"We saw {trial.winks_seen} of your {trial.winks} winks"
    if not trial.blinks:
        return f"{winks}, but could not make out your blinks."
    return f"{winks}, and took {trial.false_calls or 'none'} of your blinks for one."


class CalibrationResults(QWidget):
    def __init__(
        self, setup: TableSetup, repeat: Repeat, set_signal: Callable[[Participant, str], None], again: Button
    ) -> None:
        super().__init__()
        self._setup, self._roster, self._repeat, self._set_signal = setup, setup.roster, repeat, set_signal
        self.rows: list[PlayerRow] = []
        self._missed: dict[int, list[int]] = {}
        self._lead, self._grid = Label("", colour=colours.MUTED), grid(6)
        self._repeat_all = Button("Repeat what was missed", lambda: repeat(self._missed), size="small", key="Space")
        top = row((heading("How it went", self._lead), 1), self._repeat_all, again)
        self.setLayout(column(top, (self._grid, 1), spacing=8))

    def show_calibration(self, calibration: TableCalibration) -> None:
        players = [player for player in self._roster.players if player.id in calibration.results]
        self._missed = {player.id: missed for player in players if (missed := calibration.to_repeat(player.id))}
        self._repeat_all.setVisible(bool(self._missed))
        self._lead.setText("Repeats are optional." if self._missed else "Now try it out, or play.")
        clear(self._grid)
        self.rows = [self._row(calibration, player) for player in players]
        list_tiles(self._grid, self.rows)

    def _row(self, calibration: TableCalibration, player: Participant) -> PlayerRow:
        missed, signal = self._missed.get(player.id), self._roster.seat(player).signal
        is_distinct = calibration.results[player.id].wink_is_distinct
        wanted = {player.id: missed or calibration.cues_of(player.id)}
        repeat = Button(
            "Repeat" if missed else "Redo",
            partial(self._repeat, wanted),
            "secondary" if missed else "quiet",
            size="small",
        )
        entries = [
            MenuEntry(signal_name(kind), partial(self._set_signal, player, kind), kind == signal)
            for kind in SIGNAL_KINDS
        ]
        buttons = QWidget()
        buttons.setLayout(
            column(
                STRETCH,
                repeat,
                MenuButton("Signal…", lambda: entries, "quiet" if is_distinct else "primary"),
                STRETCH,
                spacing=4,
            )
        )
        line = PlayerRow(self._setup, player, fix_size(buttons, 112), is_roomy=True)
        line.say(*self._finding(calibration, player))
        return line

    def _finding(self, calibration: TableCalibration, player: Participant) -> tuple[str, str]:
        result, signal = calibration.results[player.id], self._roster.seat(player).signal
        if not result.wink_is_distinct:
            return "Your wink looks like a blink to us. Try again, or pick another signal.", colours.BAD
        if result.missed:
            return f"We missed {self._missed_steps(calibration, result.missed)}.", colours.WARN
        if signal != "wink":
            return f"Ready. Your signal: {signal_name(signal).lower()}.", colours.GOOD
        if result.eyes is None:
            return "We could not read your eyes. Try more light, or come closer.", colours.BAD
        if (trial := result.eyes.trial) is None:
            return "Ready.", colours.GOOD
        is_flawless = trial.winks_seen == trial.winks and not trial.false_calls
        return f"Ready. {_trial_in_words(trial)}", colours.GOOD if is_flawless else colours.WARN

    def _missed_steps(self, calibration: TableCalibration, positions: Collection[int]) -> str:
        if len(positions) > _MOST_NAMED:
            return f"{len(positions)} of your steps"
        steps = []
        for cue in (calibration.cues[position] for position in positions):
            target = None if cue.target is None else self._roster.player(cue.target)
            whom = short_name(self._roster.label(target)) if target else "the camera"
            steps.append(_STEP_NAMES.get(cue.step.kind, f"your signal to {whom}"))
        return listed(list(dict.fromkeys(steps)))


class CalibrationPage(SetupPage):
    tab = "Calibrate"
    needs_faces = True

    def __init__(self, setup: TableSetup) -> None:
        super().__init__(setup)
        self.calibration: TableCalibration | None = None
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
            self.calibration = None
        self._show_state()

    def leave(self) -> None:
        self._run, self._seating = None, self._seating_now()

    def shutdown(self) -> None:
        self._jobs.shutdown()
        self._chimes.shutdown()

    def tick(self, fresh: Sequence[Reading]) -> None:
        if (run := self._run) and self.calibration:
            now_s = self.setup.rig.now_s()
            run.feed(fresh)
            progress = run.progress(now_s)
            if run.is_over(now_s):
                self._run = None
                self._chimes.play(DONE_HZ)
                self._work_out(self.calibration, self.calibration.keep(run))
            elif self.stage.show_progress(run, progress):
                self._chimes.play(run.cues[progress.number].step.notes_hz if progress.number >= 0 else READY_HZ)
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
        return {player.id: (player.keys, self.roster.seat(player).signal) for player in self.roster.players}

    def _show_state(self) -> None:
        if self.calibration and self.calibration.results:
            self.results.show_calibration(self.calibration)
            self._shown.setCurrentWidget(self.results)
            return
        clear(self._faces)
        for player in self.roster.in_view:
            self._faces.addWidget(LiveFace(self.setup, player, self.roster.label(player)))
        duration_s = TableCalibration(self.setup.routine, self.roster.seats()).duration_s
        self._duration.setText(f"Everyone at once, in about {round(duration_s / 5) * 5} seconds")
        self._shown.setCurrentWidget(self._intro)

    def _start_afresh(self) -> None:
        self.calibration = calibration = self.calibration or TableCalibration(self.setup.routine, self.roster.seats())
        self._start({player.id: calibration.cues_of(player.id) for player in self.roster.in_view})

    def _start(self, wanted: Mapping[int, Collection[int]]) -> None:
        if self.calibration and any(wanted.values()):
            self._run = self.calibration.start(wanted, self.setup.rig.now_s())
            self._shown.setCurrentWidget(self.stage)
            self.changed.emit()

    def _stop(self) -> None:
        self._run = None
        self._show_state()
        self.changed.emit()

    def _set_signal(self, player: Participant, signal: str) -> None:
        player.own_signal = None if signal == self.roster.signal else signal
        if self.calibration:
            self._work_out(self.calibration, {player.id})
            self.changed.emit()

    def _work_out(self, calibration: TableCalibration, seat_ids: Collection[int]) -> None:
        seats, thresholds = [seat for seat in self.roster.seats() if seat.id in seat_ids], self.setup.thresholds
        self._shown.setCurrentWidget(self._waiting)
        self._jobs.run(lambda: {seat.id: calibration.work_out(seat, thresholds) for seat in seats}, self._keep)

    def _keep(self, results: dict[int, Calibration]) -> None:
        """A pass that found nothing leaves a player's earlier levels and facings as they were."""
        for player in self.roster.players:
            if result := results.get(player.id):
                player.measured_eyes = result.eyes or player.measured_eyes
                measured = {(facing.camera, facing.target) for facing in result.facings}
                earlier = (f for f in self.roster.seat(player).facings if (f.camera, f.target) not in measured)
                self.roster.set_facings(player, (*result.facings, *earlier))
        if self.calibration:
            self.calibration.results |= results
        self._show_state()
        self.changed.emit()
