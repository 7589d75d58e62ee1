"""A rig before which faces come, go and act as a test says."""

import math

import numpy as np

from tests.scripted import ScriptedRig, ScriptedTracker
from tests.vision.readings import LOST, eyes, facing, film, round_table
from winkcam.vision.reading import Sighting

PORTRAIT = np.full((16, 16, 3), 128, np.uint8)


class _Tracker(ScriptedTracker):
    def __init__(self, party, camera):
        super().__init__()
        self._party, self._camera = party, camera

    def read(self, frame):
        at_rest = [reading for reading in self._party.faces.values() if reading.camera == self._camera]
        return [Sighting(self._party.acting(reading, frame.t_s), PORTRAIT) for reading in at_rest]


class Party(ScriptedRig):
    """It starts with `count` faces round a 360° camera. A face is named by its number in camera 0."""

    def __init__(self, count=4):
        super().__init__()
        self._make_tracker = lambda camera, lens: _Tracker(self, camera)
        self.faces, self._acts = {}, []
        for seat in round_table(count):
            self.arrive(seat.places[0])

    def advance_to(self, t_s):
        self.run_to(t_s)

    def arrive(self, place, **always):
        self.faces[place.face_id] = film(seconds=1, fps=1, place=place, **always)[0]

    def leave(self, face, seconds=math.inf):
        self.act(face, self.now_s(), seconds, LOST)

    def act(self, face, start_s, seconds, measures):
        self._acts.append(((0, face), start_s, start_s + seconds, measures))

    def acting(self, reading, t_s):
        now = [act for key, start_s, end_s, act in self._acts if key == reading.face_id and start_s <= t_s < end_s]
        return reading._replace(t_s=t_s, **{name: value for act in now for name, value in act.items()})

    def wink(self, face, target, start_s, other_eye=0.0):
        """With the left eye, having turned to the target a second before."""
        seats_on = (target - face) % len(self.faces)
        self.act(face, start_s - 1, 2.5, facing(0.8 * (180 * seats_on / len(self.faces) - 90)))
        self.act(face, start_s, 0.4, eyes(left=1, right=other_eye))

    def follow(self, cues, start_s, skipped=(), cannot_wink=()):
        """Everyone does as the cues say, but for the `skipped` pairs of face and target. Seats are face numbers."""
        for cue in cues:
            for face in cue.seats:
                if cue.step.kind == "blink":
                    self.act(face, start_s + 2, 0.2, eyes(1, 1))
                elif cue.step.kind == "wink" and (face, cue.target) not in skipped:
                    self.wink(face, cue.target, start_s + 2.5, other_eye=float(face in cannot_wink))
            start_s += cue.step.duration_s
