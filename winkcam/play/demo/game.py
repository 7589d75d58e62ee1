"""Plays a script through a real session and controller. Its videos stand in for the phones, and its moves for taps."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import SteppedRig
from winkcam.capture.source import Camera, Source
from winkcam.errors import InputError
from winkcam.game import Accuse, Dispute, Move, Name, Place, Verdict
from winkcam.play import LiveSession
from winkcam.play import commands as do
from winkcam.play.controller import Controller
from winkcam.play.demo.script import Script
from winkcam.play.flow import IN_REVIEW, Phase
from winkcam.play.machine import WINNERS_STAY_S
from winkcam.store.folders import check_can_record, free_folder
from winkcam.store.plan import SeatedPlayer, TablePlan
from winkcam.vision.faces import face_tracker
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.seating import Seat
from winkcam.vision.warm_up import Opening

FPS = 30
"""Of the demo's clock. Everything happens on one of its frames, so the journal does not depend on the pace."""
_TAP_S = 0.5
_VERDICT_STAYS_S = 3.5

Tap = tuple[str | None, do.Command]
"""A player, and what they tap on their phone."""


class DemoGame(ExitStack):
    """The sample game. It has its own clock, so a slow machine gets the same verdicts, later.

    `session` and `controller` are None during the introductions. Without `out`, nothing is kept after `close`.
    """

    def __init__(self, script: Script, out: Path | None = None, rig: SteppedRig | None = None) -> None:
        super().__init__()
        self.script, self.is_over = script, False
        self.session: LiveSession | None = None
        self.controller: Controller | None = None
        self._frames = self._video_frames = 0
        self._playing = self._play()
        with ExitStack() as opened:
            self._out = out or Path(opened.enter_context(TemporaryDirectory(prefix="winkcam-demo-")))
            check_can_record(self._out)
            self._rig = opened.enter_context(rig or SteppedRig(face_tracker))
            self._pipeline = Pipeline(self._rig)
            self._pipeline.set_cameras(
                [Camera(Source.of_file(each.video), Lens(Layout.SELFIE)) for each in script.players]
            )
            self._rig.advance_to(0)
            if problem := next(filter(None, (camera.problem for camera in self._rig.cameras())), None):
                raise InputError("the sample game", problem)
            self.enter_context(opened.pop_all())

    @property
    def video_s(self) -> float:
        """How far the videos have been played. They stand still while the table watches footage."""
        return self._video_frames / FPS

    @property
    def shows_footage(self) -> bool:
        view = self.controller.table_view() if self.controller else None
        return view is not None and (view.phase in IN_REVIEW or view.wink_cam is not None)

    def pictures(self) -> list[Frame | None]:
        """Return each phone's newest picture, by seat."""
        return [camera.preview for camera in self._rig.cameras()]

    def advance(self, by_s: float) -> None:
        """Let this much time pass, and make the moves that are due in it."""
        for _ in islice(self._playing, round(by_s * FPS)):
            pass

    def _play(self) -> Iterator[None]:
        """Play the whole game, and yield after each frame."""
        while self.video_s < self.script.begins_s:
            yield from self._next_frame()
        session = LiveSession.start(self._pipeline, self._plan(), free_folder(self._out), clock_s=self.video_s)
        self.session = self.enter_context(session)
        controller = self.enter_context(Controller(session, lambda: self._frames / FPS))
        controller.set_remote(session.plan.names)
        controller.send(do.BeginPlay()).result()
        self.controller = controller
        for move in self.script.moves:
            while self.video_s < move.t:
                yield from self._next_frame()
            yield from self._tap(controller, _taps_for(move, controller.table_view().actor))
            while self.shows_footage:
                yield from self._next_frame()
                if controller.table_view().verdict:
                    yield from self._wait(_VERDICT_STAYS_S)
                    yield from self._tap(controller, _taps_after_verdict(controller))
        yield from self._wait(WINNERS_STAY_S + _TAP_S)
        self.is_over = True

    def _tap(self, controller: Controller, taps: Iterable[Tap]) -> Iterator[None]:
        for player, command in taps:
            controller.send(command, player).result()
            yield from self._wait(_TAP_S)

    def _wait(self, seconds: float) -> Iterator[None]:
        for _ in range(round(seconds * FPS)):
            yield from self._next_frame()

    def _next_frame(self) -> Iterator[None]:
        if not self.shows_footage:
            self._video_frames += 1
            self._rig.advance_to(self.video_s)
        self._frames += 1
        if self.controller:
            self.controller.settle()
        yield

    def _plan(self) -> TablePlan:
        script, pipeline = self.script, self._pipeline
        phones = [Seat(number, (pipeline.owner_place(number),)) for number in range(len(script.players))]
        introductions = Opening(script.introduction_s, has_signals=False)
        seats = introductions.learn(phones, pipeline.readings(), pipeline.thresholds).seats
        players = tuple(
            SeatedPlayer(player.colour, player.colour.capitalize(), seat)
            for player, seat in zip(script.players, seats, strict=True)
        )
        hands = {player.colour: player.hand for player in script.players}
        return TablePlan(players, pipeline.cameras, script.cards, hands=hands)


def _taps_for(move: Move, actor: str | None) -> list[Tap]:
    """Return the taps that make a move. A dealt card is shown without one."""
    match move:
        case Place():
            return [(move.player, do.CallCard(move.card))]
        case Name():
            return [(move.player, do.NameHolder(move.named))]
        case Accuse():
            return [
                (move.player, each) for each in (do.Buzz(), do.ChooseAccused(move.accused), do.ChooseCard(move.card))
            ]
        case Dispute():
            return [(actor, do.DisputeResult())]
    return []


def _taps_after_verdict(controller: Controller) -> list[Tap]:
    """Return the taps that play on. In a vote the table is split, so that the camera's verdict stands."""
    view = controller.table_view()
    if view.phase is Phase.VOTE:
        return list(zip(view.awaited, map(do.CastVote, cycle([Verdict.SEEN, Verdict.CLEAR])), strict=False))
    party = next(colour for colour in controller.names if controller.player_view(colour).allows(do.PlayOn()))
    return [(party, do.PlayOn())]
