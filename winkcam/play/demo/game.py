"""Plays a script before a real session: its video stands in for the camera, and its moves for the taps."""

import math
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

from winkcam.capture.frame import Frame
from winkcam.capture.rig import SteppedRig
from winkcam.capture.source import Camera, Source
from winkcam.errors import InputError
from winkcam.game import Dispute, Step
from winkcam.play import LiveSession
from winkcam.play.demo.script import Script, ScriptedPlayer
from winkcam.play.review import FaceClip, rule_on
from winkcam.store.folders import free_folder
from winkcam.store.plan import SeatedPlayer, TablePlan
from winkcam.vision.faces import face_tracker
from winkcam.vision.reading import Reading, Sighting
from winkcam.vision.seating import FacePosition, Seat

_SEATING_S = 2.0  # of video, to find the faces in
_NEAR = 0.05  # of the picture's width


class DemoProgress(NamedTuple):
    """Where the performance has got to, and the move that was made there, if one was."""

    t_s: float
    picture: Frame | None
    step: Step | None = None
    clip: FaceClip | None = None  # of a dispute


class DemoGame:
    """Its clock is the video's, and it reads every frame, so a slow machine gets the same verdicts, later.

    Without `out`, the session is kept only until `close`.
    """

    def __init__(self, script: Script, out: Path | None = None, rig: SteppedRig | None = None) -> None:
        self.script = script
        self._moves = deque(script.moves)
        with ExitStack() as opened:
            folder = free_folder(out or Path(opened.enter_context(TemporaryDirectory(prefix="winkcam-demo-"))))
            self._rig = opened.enter_context(rig or SteppedRig(face_tracker))
            plan = self._seat_players()
            self.session = opened.enter_context(LiveSession.start(self._rig, plan, folder, clock_s=self._rig.now_s()))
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
        """Play this much more video, or up to the next move, and make it."""
        next_move_s = self._moves[0].t if self._moves else math.inf
        t_s = min(self._rig.now_s() + by_s, next_move_s)
        self._rig.advance_to(t_s)
        progress = DemoProgress(t_s, self._rig.cameras()[0].preview)
        if t_s < next_move_s:
            return progress
        move, clip = self._moves.popleft(), None
        if isinstance(move, Dispute):
            _, clip = rule_on(self.session, move)
        else:
            self.session.submit(move)
        return progress._replace(step=self.session.game.last, clip=clip)

    def close(self) -> None:
        self._opened.close()

    def _seat_players(self) -> TablePlan:
        script, faces = self.script, dict[int, Reading]()

        def note(sightings: list[Sighting], _: Frame) -> None:
            faces.update({reading.face: reading for reading, _ in sightings if reading.found})

        camera = Camera(Source.of_file(script.video), script.lens)
        self._rig.set_cameras([camera])
        self._rig.add_listener(note)
        self._rig.advance_to(_SEATING_S)
        self._rig.remove_listener(note)
        if problem := self._rig.cameras()[0].problem:
            raise InputError("the sample game", problem)
        players = tuple(
            SeatedPlayer(player.colour, player.colour.capitalize(), Seat(number, (self._place_of(player, faces),)))
            for number, player in enumerate(script.players)
        )
        hands = {player.colour: player.hand for player in script.players}
        return TablePlan(players, (camera,), script.cards, hands=hands)

    def _place_of(self, player: ScriptedPlayer, faces: dict[int, Reading]) -> FacePosition:
        for face in faces.values():
            if abs(self.script.lens.offset(face.x, player.x)) < _NEAR:
                return FacePosition(face.camera, face.face, face.x, face.y, face.size)
        raise InputError(self.script.video, f"no face was found in {player.colour}'s seat")
