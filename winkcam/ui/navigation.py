"""Leads from the first screen to an evening, the demo, the rules, past games or the doctor, and back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from PyQt6.QtWidgets import QStackedWidget, QWidget

from winkcam.capture.rig import LiveRig, Rig
from winkcam.errors import InputError
from winkcam.evening import commands as do
from winkcam.evening.evening import Evening
from winkcam.evening.state import Options, Purpose
from winkcam.evening.stored import game_to_resume, unfinished_evening
from winkcam.phone.server import Endpoint
from winkcam.play.demo.game import DemoGame
from winkcam.play.demo.script import load_script
from winkcam.setup.profiles import Profile
from winkcam.store.resume import Interrupted
from winkcam.ui.demo.screen import DemoScreen
from winkcam.ui.doctor_page import DoctorPage, Finding
from winkcam.ui.evening.screen import EveningScreen
from winkcam.ui.first_screen import Ways, first_screen
from winkcam.ui.kit.boxes import column
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.replay.flow import ReplayFlow
from winkcam.ui.table.how_to_play import how_to_play
from winkcam.vision.faces import face_tracker
from winkcam.vision.pipeline import Pipeline


@dataclass(frozen=True, slots=True)
class Launch:
    """What the command line asked for. With phones, cameras or another purpose than play, it skips the first screen."""

    options: Options = field(default_factory=Options)
    endpoint: Endpoint = field(default_factory=Endpoint)
    announce: Callable[[str], object] = lambda url: None
    """It is told the address at which phones join."""
    report_profiles: Callable[[Iterable[Profile]], object] = lambda profiles: None
    examine: Callable[[], Iterable[Finding]] = tuple
    make_rig: Callable[[], Rig] = lambda: LiveRig(face_tracker)


class Navigator(QStackedWidget):
    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self._launch, options = launch, launch.options
        if options.purpose is not Purpose.PLAY:
            self._open_evening(options).finished.connect(self._quit)
        elif options.phones or options.sources:
            self._open_evening(options, game_to_resume(options.out)).finished.connect(self._go_home)
        else:
            self._go_home()

    def shutdown(self) -> None:
        screen = self.currentWidget()
        if screen is not None:
            if shutdown := getattr(screen, "shutdown", None):
                shutdown()
            if isinstance(screen, EveningScreen):
                self._launch.report_profiles(screen.evening.stages.saved_profiles.values())
            self.removeWidget(screen)
            screen.deleteLater()

    def _show(self, screen: QWidget) -> None:
        self.shutdown()
        self.addWidget(screen)
        QWidget.setFocusProxy(self, screen)
        screen.setFocus()

    def _quit(self) -> None:
        if window := self.window():
            window.close()

    def _go_home(self, problem: str = "") -> None:
        self.shutdown()  # First, so that the evening's files are as it leaves them.
        options = self._launch.options
        tonight, interrupted = unfinished_evening(options.out), game_to_resume(options.out)
        has_phones = tonight is not None and tonight.has_phones
        ways = Ways(
            play=partial(self._begin, replace(options, phones=True), interrupted),
            play_without_phones=partial(
                self._begin, replace(options, phones=False), None if has_phones else interrupted
            ),
            resume=partial(self._begin, options, interrupted, resumes=True),
            try_out=partial(self._begin, replace(options, purpose=Purpose.TRY_OUT, phones=False)),
            demo=lambda: self._visit(DemoScreen(lambda: DemoGame(load_script()))),
            how_to_play=self._show_rules,
            past_games=lambda: self._visit(ReplayFlow()),
            doctor=lambda: self._visit(DoctorPage(self._launch.examine)),
        )
        guests = tonight.guests if tonight else ()
        seated = [guest.name or guest.colour.capitalize() for guest in guests if not guest.is_leaving]
        self._show(first_screen(ways, interrupted, seated, problem))

    def _visit(self, screen: DemoScreen | ReplayFlow | DoctorPage) -> None:
        screen.closed.connect(self._go_home)
        self._show(screen)

    def _show_rules(self) -> None:
        screen = KeyedScreen()
        screen.setLayout(column(how_to_play(self._go_home)))
        self._show(screen)

    def _begin(self, options: Options, interrupted: Interrupted | None = None, *, resumes: bool = False) -> None:
        try:
            screen = self._open_evening(options, interrupted)
        except InputError as error:
            self._go_home(str(error))
            return
        screen.finished.connect(self._go_home)
        if resumes:
            screen.send(do.Resume())

    def _open_evening(self, options: Options, interrupted: Interrupted | None = None) -> EveningScreen:
        launch, rig = self._launch, self._launch.make_rig()
        try:
            evening = Evening(Pipeline(rig), options, interrupted)
        except InputError:
            rig.close()
            raise
        self._show(screen := EveningScreen(evening, launch.endpoint, launch.announce))
        return screen
