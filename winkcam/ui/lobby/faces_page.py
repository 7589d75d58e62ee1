"""The step after the lobby: everyone props up their phone, and is introduced."""

import math
from collections.abc import Sequence

from PyQt6.QtWidgets import QStackedLayout, QWidget

from winkcam.game.wording import listed
from winkcam.phone.camera_setup import NOT_SEEN, PhoneCameraSetup
from winkcam.phone.cameras import Guidance, PhoneCameras, PhoneCameraState
from winkcam.phone.seating import PhoneSeating
from winkcam.setup.introductions import COUNTDOWN_S, EACH_S, IntroductionRound
from winkcam.setup.roster import Participant
from winkcam.setup.routine_run import RoutineRun
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import Panel, clear, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.chime import Chimes
from winkcam.ui.kit.label import Label
from winkcam.ui.setup.calibration_page import DONE_HZ, READY_HZ, RoutineStage
from winkcam.ui.setup.widgets import LiveFace, SetupPage, heading, place_tiles, refresh_faces
from winkcam.vision.reading import Reading

_COLUMNS, _MOST_NAMED = 4, 2
_WITHOUT_CAMERA = {
    None: ("No phone.", colours.MUTED),
    PhoneCameraState.UNASKED: ("Answer the question on your phone.", colours.WARN),
    PhoneCameraState.ON: ("Waiting for the first picture…", colours.WARN),
    PhoneCameraState.DECLINED: ("Plays without a camera.", colours.MUTED),
    PhoneCameraState.BLOCKED: ("The phone does not give us its camera.", colours.BAD),
    PhoneCameraState.UNREADABLE: ("This phone’s pictures cannot be read.", colours.BAD),
}


class FaceTile(Panel):
    def __init__(self, setup: TableSetup, player: Participant) -> None:
        super().__init__()
        self.player, self.finding = player, fix_size(Label("", "small", wrap=True, centred=True), height=44)
        self._colour = ""
        self.setLayout(
            column((LiveFace(setup, player, setup.roster.label(player)), 1), self.finding, spacing=2, margin=8)
        )

    def say(self, finding: str, colour: str) -> None:
        self.finding.setText(finding)
        if colour != self._colour:
            self._colour = colour
            self.finding.set_colour(colour)
            self.set_outline(colours.LINE if colour == colours.MUTED else colour)


class FacesPage(SetupPage):
    tab = "Faces"

    def __init__(self, setup: TableSetup, cameras: PhoneCameras, seating: PhoneSeating) -> None:
        super().__init__(setup)
        self.phones, self.round = PhoneCameraSetup(cameras, seating, setup), IntroductionRound(setup)
        self.tiles: list[FaceTile] = []
        self._run: RoutineRun | None = None
        self._chimes, self._grid = Chimes(), grid(10)
        self._listed: object = None
        self._summary = Label("", wrap=True)
        self._start = Button("", self._introduce_those_missed, "primary", key="Enter")
        self._again = Button("Introduce everyone again", lambda: self._introduce(self.roster.players), "quiet")
        title = heading("Prop up your phones", "Lean each against a glass, until its picture goes green.")
        self._overview = QWidget()
        self._overview.setLayout(
            column(title, (self._grid, 1), row((self._summary, 1), self._again, self._start), spacing=8)
        )
        self.stage = RoutineStage(setup, Button("Stop", self._stop, "quiet", key="Esc"))
        self._shown = QStackedLayout(self)
        self._shown.addWidget(self._overview)
        self._shown.addWidget(self.stage)

    @property
    def is_busy(self) -> bool:
        return self._run is not None

    @property
    def has_main_button(self) -> bool:
        return any(map(self.round.strangers_to, self.roster.players))

    def guide(self, *, with_previews: bool) -> None:
        """Tell each phone what to show. Call it on every step of set-up."""
        players, sight = self.roster.players, self.phones.sight
        if self._run:
            self.phones.show({player: Guidance(self._cue_for(player, self._run)) for player in players})
        else:
            self.phones.show({player: sight.get(player, NOT_SEEN) for player in players if with_previews})

    def leave(self) -> None:
        self._run = None
        self._shown.setCurrentWidget(self._overview)

    def shutdown(self) -> None:
        self._chimes.shutdown()

    def tick(self, fresh: Sequence[Reading]) -> None:
        if self._run:
            self._follow_run(self._run, fresh)
        if not self._run:
            self._show_overview()
        refresh_faces(self)

    def _follow_run(self, run: RoutineRun, fresh: Sequence[Reading]) -> None:
        now_s = self.setup.rig.now_s()
        run.feed(fresh)
        progress = run.progress(now_s)
        if run.is_over(now_s):
            self.round.keep(run)
            self._chimes.play(DONE_HZ)
            self.leave()
        elif self.stage.show_progress(run, progress):
            self._chimes.play(run.cues[progress.number].step.notes_hz if progress.number >= 0 else READY_HZ)

    def _cue_for(self, player: Participant, run: RoutineRun) -> str:
        number = run.progress(self.setup.rig.now_s()).number
        target = run.cues[number].target if number >= 0 else None
        if target is None or (other := self.roster.player(target)) is None:
            return "Get ready"
        return "All eyes on you" if other is player else f"Look at {self.name_of(other)}"

    def _show_overview(self) -> None:
        players = self.roster.players
        if (listing := [(each, each.colour, self.roster.label(each)) for each in players]) != self._listed:
            self._listed = listing
            clear(self._grid)
            self.tiles = [FaceTile(self.setup, player) for player in players]
            columns = math.ceil(len(players) / 2) if len(players) > _COLUMNS else _COLUMNS
            place_tiles(self._grid, self.tiles, columns)
        for tile in self.tiles:
            tile.say(*self._finding(tile.player))
        has_begun, is_lacking = self.round.has_begun, self.has_main_button
        self._summary.setText(self._what_next(has_begun, is_lacking))
        self._start.setText("Repeat what was missed" if has_begun else "Start the introductions")
        self._start.setVisible(is_lacking)
        self._again.setVisible(has_begun)

    def _finding(self, player: Participant) -> tuple[str, str]:
        sight = self.phones.sight.get(player)
        if sight is None:
            return _WITHOUT_CAMERA[self.phones.state_of(player)]
        if not sight.is_green:
            return "We cannot see your face yet." if sight == NOT_SEEN else sight.text, colours.WARN
        if self.round.has_begun and (strangers := self.round.strangers_to(player)):
            whom = listed([self.name_of(each) for each in strangers]) if len(strangers) <= _MOST_NAMED else "the others"
            return f"We missed your look at {whom}.", colours.WARN
        return "We see you.", colours.GOOD

    def _what_next(self, has_begun: bool, is_lacking: bool) -> str:
        if not self.phones.sight:
            return "With no camera you can still play: winkcam keeps the cards and the score."
        if not has_begun:
            seconds = round(COUNTDOWN_S + EACH_S * len(self.roster.players))
            return f"Then everyone looks at each player in turn, so that we learn who sits where. It takes {seconds} s."
        if not self.round.order_is_sure:
            return "We are not sure who sits where. Please do the introductions again."
        if is_lacking:
            return "A wink at someone whom we missed can only be “cannot tell”."
        return "You sit in this order, clockwise, and so go the turns."

    def _introduce_those_missed(self) -> None:
        self._introduce(self.round.to_repeat())

    def _introduce(self, targets: Sequence[Participant]) -> None:
        if targets:
            self._run = self.round.start(targets)
            self._shown.setCurrentWidget(self.stage)
            self.changed.emit()

    def _stop(self) -> None:
        self.leave()
        self.changed.emit()
