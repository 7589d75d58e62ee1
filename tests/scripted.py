"""A table without cameras or networks: a script stands in for the face tracker, and all that follows it is real."""

import errno
import os
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.frames import frame_of
from tests.vision.readings import PANORAMA, eyes, facing, film, round_table
from winkcam.capture.frame import Frame
from winkcam.capture.rig import TrackerStatus
from winkcam.capture.rig.rig import TICK_S, Rig
from winkcam.capture.source import Camera, Source
from winkcam.game import COLOURS, Accuse, Dispute, Place, Show
from winkcam.store.disk import GrowingFile
from winkcam.store.plan import SeatedPlayer, TablePlan
from winkcam.vision.reading import Sighting

FPS = 20
CAMERA = Camera(Source.of_file(Path("table.mp4")), PANORAMA)
PLAN = TablePlan(tuple(SeatedPlayer(COLOURS[seat.id], f"Player {seat.id}", seat) for seat in round_table()), (CAMERA,))
_PLANES = frame_of(0, np.zeros((2, 2, 3), np.uint8)).planes
_AT_REST = {place: film(seconds=1, fps=1, place=place)[0] for place in PLAN.places}


def portrait(face, t_s):
    """Its top half tells the face, and its bottom half the frame."""
    return np.repeat(np.uint8([40 + 40 * face, 20 + 10 * (round(t_s * FPS) % 20)]), 16 * 32 * 3).reshape(32, 32, 3)


def shows(frame, face):
    return np.abs(frame.rgb.astype(int) - portrait(face, frame.t_s))[[4, -4], 16].max() < 5


def sighting(face, t_s, **measures):
    return Sighting(_AT_REST[PLAN.places[face]]._replace(t_s=t_s, **measures), portrait(face, t_s))


def green_winks_at_red(t_s):
    """Acts, as (face, start_s, end_s, measures). Red sits opposite."""
    return [(2, t_s, t_s + 0.4, eyes(left=1) | facing(0))]


class ScriptedTracker:
    status = TrackerStatus()

    def __init__(self, acts=()):
        self._acts, self.held = acts, None

    def read(self, frame):
        now = [(face, measures) for face, start_s, end_s, measures in self._acts if start_s <= frame.t_s < end_s]
        return [
            sighting(face, frame.t_s, **{k: v for who, measures in now if who == face for k, v in measures.items()})
            for face in range(len(PLAN.players))
        ]

    def hold(self, places, eyes_only=False):
        self.held = places

    def confirm(self, face):
        self.status = self.status._replace(changed_faces=self.status.changed_faces - {face})


class ScriptedRig(Rig):
    runs_by_itself = False

    def __init__(self, acts=(), fps=FPS):
        super().__init__(lambda camera, lens: ScriptedTracker(acts))
        self._frame, self._fps = 0, fps

    def now_s(self):
        return self._frame / self._fps

    def run_to(self, t_s, *, frames=True, ticks=True):
        while self.now_s() < t_s:
            self._frame += 1
            for camera in self._cameras if frames else ():
                frame = Frame(self.now_s(), _PLANES)
                camera.note_captured(frame, frame.t_s)
                self._read(camera, frame)
            for ticker in self._tickers if ticks and self._frame % (TICK_S * self._fps) == 0 else ():
                ticker()

    def close(self):
        pass

    def _changed(self, added, removed):
        pass


def call(session):
    """Red calls the 12."""
    session.submit(Place(session.now_s(), "red", 12))


def accuse(session):
    session.submit(Accuse(session.now_s(), "blue", "green", 12))
    session.submit(Show(session.now_s(), holds=True))


def dispute(rig, session):
    rig.run_to(rig.now_s() + 1.5)
    return session.submit(Dispute(session.now_s())).rulings[-1]


@contextmanager
def full_disk(monkeypatch):
    """Each write gets a few bytes in, as on a real disk, and then fails."""
    write = GrowingFile.write

    def fail(file, data):
        write(file, data[:7])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(GrowingFile, "write", fail)
        yield
