"""Plays a script before a real session: its videos stand in for the phones, and its moves for the taps."""

import math
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import SteppedRig
from winkcam.capture.source import Camera, Source
from winkcam.errors import InputError
from winkcam.game import Ruling, Showing, Step
from winkcam.play import LiveSession
from winkcam.play.demo.script import Script
from winkcam.play.review import FaceClip, review_clip, wink_cam_clip
from winkcam.store.folders import check_can_record, free_folder
from winkcam.store.plan import SeatedPlayer, TablePlan
from winkcam.vision.faces import face_tracker
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.seating import Seat
from winkcam.vision.thresholds import load_thresholds
from winkcam.vision.warm_up import Opening


class DemoProgress(NamedTuple):
    """Where the game has got to, and the move that was made there, if one was."""

    t_s: float
    pictures: list[Frame | None]  # by seat
    step: Step | None = None
    clip: FaceClip | None = None  # of a dispute, or of the wink behind a right naming


class DemoGame:
    """The sample game. Its clock is the videos', so a slow machine gets the same verdicts, later.

    `session` is None during the introductions. Without `out`, it is kept only until `close`.
    """

    def __init__(self, script: Script, out: Path | None = None, rig: SteppedRig | None = None) -> None:
        self.script = script
        self.session: LiveSession | None = None
        self._moves = deque(script.moves)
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
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_over(self) -> bool:
        return not self._moves

    @property
    def length_s(self) -> float:
        return self.script.moves[-1].t

    def advance(self, by_s: float) -> DemoProgress:
        """Play this much more video, or up to the end of the introductions, or up to the next move, and make it."""
        due_s = self.script.begins_s if self.session is None else self._moves[0].t if self._moves else math.inf
        t_s = min(self._rig.now_s() + by_s, due_s)
        self._rig.advance_to(t_s)
        progress = DemoProgress(t_s, [camera.preview for camera in self._rig.cameras()])
        if t_s < due_s:
            return progress
        if (session := self.session) is None:
            session = LiveSession.start(self._pipeline, self._plan(), free_folder(self._out), clock_s=t_s)
            self.session = self._opened.enter_context(session)
            return progress
        clip = self._make_move(session)
        return progress._replace(step=session.game.last, clip=clip)

    def close(self) -> None:
        self._opened.close()

    def _make_move(self, session: LiveSession) -> FaceClip | None:
        game = session.submit(self._moves.popleft())
        shown = game.last and game.last.outcome
        if isinstance(shown, Ruling):
            return review_clip(session, shown)
        if isinstance(shown, Showing) and shown.holds and not shown.claim.is_accusation and not game.over:
            return wink_cam_clip(session, shown.claim)
        return None

    def _plan(self) -> TablePlan:
        script, pipeline = self.script, self._pipeline
        phones = [Seat(number, (pipeline.owner_place(number),)) for number in range(len(script.players))]
        introductions = Opening(script.introduction_s, has_signals=False)
        seats = introductions.learn(phones, pipeline.readings(), load_thresholds()).seats
        players = tuple(
            SeatedPlayer(player.colour, player.colour.capitalize(), seat)
            for player, seat in zip(script.players, seats, strict=True)
        )
        hands = {player.colour: player.hand for player in script.players}
        return TablePlan(players, pipeline.cameras, script.cards, hands=hands)
