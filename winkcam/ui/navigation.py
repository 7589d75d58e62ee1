"""The first screen, and the ways from it to an evening, the demo, the rules, past games or the doctor, and back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from PyQt6.QtWidgets import QLayout, QStackedWidget, QWidget

from winkcam.capture.rig import LiveRig, Rig
from winkcam.errors import InputError
from winkcam.evening import commands as do
from winkcam.evening.evening import Evening
from winkcam.evening.state import Options, Purpose
from winkcam.evening.stored import game_to_resume, unfinished_evening
from winkcam.evening.views import describe_interrupted
from winkcam.game.wording import listed, short_name
from winkcam.phone.server import Endpoint
from winkcam.play.demo.game import DemoGame
from winkcam.play.demo.script import load_script
from winkcam.setup.profiles import Profile
from winkcam.store.resume import Interrupted
from winkcam.ui.demo.screen import DemoScreen
from winkcam.ui.doctor_page import DoctorPage, Finding
from winkcam.ui.evening.screen import EveningScreen
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Item, Panel, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.kit.picture import mask_drawing
from winkcam.ui.replay.flow import ReplayFlow
from winkcam.ui.table.how_to_play import how_to_play
from winkcam.vision.faces import face_tracker
from winkcam.vision.pipeline import Pipeline

_WHO_PLAYS = "Four to eight people, and a phone each."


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
        banner = column(
            STRETCH,
            fix_size(mask_drawing(winking=True), height=230),
            Label("winkcam", "hero", colours.GOLD, centred=True),
            Label(
                "The party game Wink,\nwith a camera for a referee.", "large", colours.MUTED, wrap=True, centred=True
            ),
            STRETCH,
        )
        screen = KeyedScreen()
        screen.setLayout(row((banner, 1), (self._choices(problem), 1), spacing=60, margin=(90, 20)))
        self._show(screen)

    def _choices(self, problem: str) -> QLayout:
        options = self._launch.options
        tonight, interrupted = unfinished_evening(options.out), game_to_resume(options.out)
        guests, has_phones = tonight.guests if tonight else (), tonight is not None and tonight.has_phones
        seated = [short_name(guest.name or guest.colour.capitalize()) for guest in guests if not guest.is_leaving]
        note = f"{listed(seated)} still have their seats." if len(seated) > 1 else _WHO_PLAYS
        play = partial(self._begin, replace(options, phones=True), interrupted)
        play_without_phones = partial(self._begin, replace(options, phones=False), None if has_phones else interrupted)
        resume = partial(self._begin, options, interrupted, resumes=True)
        try_out = partial(self._begin, replace(options, purpose=Purpose.TRY_OUT, phones=False))
        can_resume = interrupted is not None and interrupted.plan is not None
        return column(
            STRETCH,
            *([_interrupted(interrupted, resume)] if interrupted else []),
            Button(
                "Play", play, "secondary" if can_resume else "primary", size="large", key="P" if can_resume else "Enter"
            ),
            Label(problem or note, "small", colours.WARN if problem else colours.MUTED, wrap=True, centred=True),
            Button("Try it yourself", try_out, key="T"),
            Button("Watch the demo", lambda: self._visit(DemoScreen(lambda: DemoGame(load_script()))), key="D"),
            Button("How to play", self._show_rules, key="H"),
            Button("Past games", lambda: self._visit(ReplayFlow()), key="G"),
            row(
                Button("Play without phones", play_without_phones, "quiet", size="small", key="C"),
                Button(
                    "Something wrong?", lambda: self._visit(DoctorPage(self._launch.examine)), "quiet", size="small"
                ),
                spacing=8,
            ),
            STRETCH,
            spacing=10,
        )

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


def _interrupted(game: Interrupted, resume: Callable[[], object]) -> Item:
    buttons = [Button("Resume the game", resume, "primary", size="large", key="Enter")] if game.plan else []
    words = fix_size(
        Paragraph(" ".join(describe_interrupted(game)), colours.TEXT, largest_px=17, centred=True), height=84
    )
    return Panel(column(words, *buttons, spacing=6, margin=12), colours.GOLD)
