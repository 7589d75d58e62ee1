"""A short sample game, with a script in place of the networks: Green winks at Red, and is caught."""

from dataclasses import replace

import av
import numpy as np

from tests.scripted import FPS, ScriptedTracker, sighting
from tests.vision.readings import eyes, facing
from winkcam.capture.rig import SteppedRig
from winkcam.game import COLOURS, Accuse, Dispute, Place, Show
from winkcam.play.demo.game import DemoGame
from winkcam.play.demo.script import ScriptedPlayer, load_script

GREEN, WINK_S = 2, 10.5


class PhoneTracker(ScriptedTracker):
    """Its owner looks at each player for a second, and then at whoever sits opposite."""

    def __init__(self, seat):
        super().__init__()
        self._seat = seat

    def read(self, frame):
        seat, t_s = self._seat, frame.t_s
        seats_on = (int(t_s) - seat) % 4 if t_s < 4 else 2
        measures = facing(45 * (2 - seats_on) if seats_on else 0) | {"camera": seat, "x": 0.5, "size": 0.35}
        is_winking = seat == GREEN and WINK_S <= t_s < WINK_S + 0.4
        return [sighting(seat, t_s, **measures | (eyes(left=1) if is_winking else {}))]


def short_script(folder):
    players = tuple(ScriptedPlayer(colour, folder / f"{colour}.mkv", (n + 1,)) for n, colour in enumerate(COLOURS[:4]))
    for player in players:
        with av.open(player.video, "w") as file:
            stream = file.add_stream("ffv1", FPS, width=24, height=32)
            for _ in range(17 * FPS):
                file.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((32, 24, 3), np.uint8))))
            file.mux(stream.encode())
    return replace(
        load_script(),
        introduction_s=1,
        cards=4,
        players=players,
        moves=(Place(9.5, "red", 3), Accuse(12, "blue", "green", 3), Show(12.5, True), Dispute(15.5)),
        captions=((0, "Before"), (12, "After")),
    )


def perform(script, out=None):
    return DemoGame(script, out, SteppedRig(lambda camera, lens: PhoneTracker(camera)))
