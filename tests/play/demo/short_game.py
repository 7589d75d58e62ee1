"""A ten-second game for a performance, with a script in place of the networks: Green winks at Red, and is caught."""

from dataclasses import replace

import av
import numpy as np

from tests.scripted import FPS, ScriptedTracker, green_winks_at_red
from winkcam.capture.rig import SteppedRig
from winkcam.game import COLOURS, Accuse, Dispute, Place, Show
from winkcam.play.demo.game import DemoGame
from winkcam.play.demo.script import ScriptedPlayer, load_script


def short_script(folder):
    with av.open(folder / "table.mkv", "w") as file:
        stream = file.add_stream("ffv1", FPS, width=96, height=16)
        for _ in range(10 * FPS):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((16, 96, 3), np.uint8))))
        file.mux(stream.encode())
    return replace(
        load_script(),
        video=folder / "table.mkv",
        cards=4,
        players=tuple(ScriptedPlayer(colour, (n + 0.5) / 4, 0.4, (n + 1,)) for n, colour in enumerate(COLOURS[:4])),
        moves=(Place(5.5, "red", 3), Accuse(8, "blue", "green", 3), Show(8.5, True), Dispute(9.5)),
        captions=((0, "Before"), (8, "After")),
    )


def perform(script, out=None):
    return DemoGame(script, out, SteppedRig(lambda camera, lens: ScriptedTracker(green_winks_at_red(6.5))))
