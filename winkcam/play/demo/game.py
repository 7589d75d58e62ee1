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
from winkcam.game import Dispute, Showing, Step
from winkcam.play import LiveSession
from winkcam.play.demo.script import Script
from winkcam.play.review import FaceClip, rule_on, wink_cam_clip
from winkcam.store.folders import check_can_record, free_folder
from winkcam.store.plan import SeatedPlayer, TablePlan
from winkcam.vision.faces import face_tracker
from winkcam.vision.reading import Reading, Sighting
from winkcam.vision.seating import Seat
from winkcam.vision.table.introductions import Introduction, introduce
from winkcam.vision.table.seat_finder import find_seats


class DemoProgress(NamedTuple):
    """Where the game has got to, and the move that was made there, if one was."""

    t_s: float
    pictures: list[Frame | None]  # by seat
    step: Step | None = None
    clip: FaceClip | None = None  # of a dispute, or of the wink behind a right naming


class DemoGame:
    """Its clock is the videos', and it reads every frame, so a slow machine gets the same verdicts, later.

    `session` is None during the introductions. Without `out`, it is kept only until `close`.
    """

    def __init__(self, script: Script, out: Path | None = None, rig: SteppedRig | None = None) -> None:
        self.script = script
        self.session: LiveSession | None = None
        self._moves = deque(script.moves)
        self._cameras = tuple(Camera(Source.of_file(player.video), Lens(Layout.SELFIE)) for player in script.players)
        self._readings: list[Reading] = []
        with ExitStack() as opened:
            self._out = out or Path(opened.enter_context(TemporaryDirectory(prefix="winkcam-demo-")))
            check_can_record(self._out)
            self._rig = opened.enter_context(rig or SteppedRig(face_tracker))
            self._rig.set_cameras(self._cameras)
            self._rig.add_listener(self._note)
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
            self._rig.remove_listener(self._note)
            session = LiveSession.start(self._rig, self._plan(), free_folder(self._out), clock_s=t_s)
            self.session = self._opened.enter_context(session)
            return progress
        clip = self._make_move(session)
        return progress._replace(step=session.game.last, clip=clip)

    def close(self) -> None:
        self._opened.close()

    def _note(self, sightings: list[Sighting], _: Frame) -> None:
        self._readings += [reading for reading, _ in sightings]

    def _make_move(self, session: LiveSession) -> FaceClip | None:
        move = self._moves.popleft()
        if isinstance(move, Dispute):
            return rule_on(session, move)[1]
        game = session.submit(move)
        shown = game.last and game.last.outcome
        if isinstance(shown, Showing) and shown.holds and not shown.claim.is_accusation and not game.over:
            return wink_cam_clip(session, shown.claim)
        return None

    def _plan(self) -> TablePlan:
        script, readings = self.script, self._readings
        found = find_seats(readings, [Lens(Layout.SELFIE)] * len(script.players), still_too=True)
        places = {seat.places[0].camera: seat.places for seat in found}
        seats, introductions = [], []
        for seat, player in enumerate(script.players):
            if seat not in places:
                raise InputError(player.video, "no face was found in it")
            seats.append(Seat(seat, places[seat]))
            introductions.append(Introduction(seat, [r for r in readings if script.introduced_at(r.t_s) == seat]))
        seats = introduce(seats, introductions, in_order=True).seats
        players = tuple(
            SeatedPlayer(player.colour, player.colour.capitalize(), seat)
            for player, seat in zip(script.players, seats, strict=True)
        )
        hands = {player.colour: player.hand for player in script.players}
        return TablePlan(players, self._cameras, script.cards, hands=hands)
