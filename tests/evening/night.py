"""A real evening before made-up faces, whose guests do as the screen says. Time passes only in `wait`."""

import math
import shutil
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.scripted import CAMERA, FPS, ScriptedRig, ScriptedTracker
from tests.vision.readings import LOST, PANORAMA, eyes, facing, film, round_table
from winkcam.capture.layout import Layout
from winkcam.capture.source import SourceKind
from winkcam.evening import commands as do
from winkcam.evening.evening import Evening
from winkcam.evening.looks import LOOK_S, Looks
from winkcam.evening.state import Options, Stage
from winkcam.evening.stored import game_to_resume
from winkcam.game import public_view
from winkcam.play import commands as play
from winkcam.resources import user_folder
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.reading import Sighting
from winkcam.vision.seating import FacePosition

NAMES = ("Anna", "Ben", "Cleo", "Dev", "Eve", "Finn", "Gus", "Hana")
PORTRAIT = np.full((16, 16, 3), 128, np.uint8)
WITH_PHONES, WITH_CAMERA = Options(phones=True, record=False), Options(sources=[CAMERA.source], lens=PANORAMA)


class _Tracker(ScriptedTracker):
    def __init__(self, room, camera, lens):
        super().__init__()
        self._room, self._camera = room, camera
        if lens.layout is Layout.SELFIE:
            room.arrive(FacePosition(camera, 0, 0.5, 0.5, 0.25), background=room.background)

    def read(self, frame):
        at_rest = [reading for reading in self._room.faces.values() if reading.camera == self._camera]
        return [Sighting(self._room.acting(reading, frame.t_s), PORTRAIT) for reading in at_rest]


class Room(ScriptedRig):
    """Each phone shows one face, and camera 0 starts with `count` round a table. Faces are named by face id."""

    def __init__(self, count=0, fps=FPS):
        super().__init__(fps=fps)
        self._make_tracker = lambda camera, lens: _Tracker(self, camera, lens)
        self.faces, self._acts, self._off_until_s = {}, defaultdict(list), defaultdict(float)
        self.is_on = lambda source: True
        self.background = math.nan
        """Behind each phone that is switched on from now. This is a bare wall."""
        for seat in round_table(count):
            self.arrive(seat.places[0])

    def arrive(self, place, **always):
        self.faces[place.face_id] = film(seconds=1, fps=1, place=place, **always)[0]

    def switch_off(self, camera, seconds):
        self._off_until_s[camera] = self.now_s() + seconds

    def _read(self, camera, frame):
        if frame.t_s >= self._off_until_s[camera.number] and self.is_on(camera.source):
            super()._read(camera, frame)

    def leave(self, face, seconds=math.inf):
        self.act(face, 0, seconds, LOST)

    def act(self, face, after_s, seconds, measures):
        now_s = self.now_s()
        self._acts[face] = [act for act in self._acts[face] if act[1] > now_s]
        self._acts[face].append((now_s + after_s, now_s + after_s + seconds, measures))

    def acting(self, reading, t_s):
        now = [act for start_s, end_s, act in self._acts[reading.face_id] if start_s <= t_s < end_s]
        return reading._replace(t_s=t_s, **{name: value for act in now for name, value in act.items()})


class Night:
    """A phone's token is its owner's name. `chairs` is who really sits where, clockwise; by default, as they came."""

    fps, step_s = FPS, 0.25

    def __init__(self, evening):
        self.evening, self.room = evening, evening.pipeline.rig
        self.room.is_on = lambda source: (
            source.kind != SourceKind.PHONE or source in evening.for_phones.sources.values()
        )
        self.chairs, self.asleep, self.prompts = [], set(), []
        self.lapses = {}
        """By name and target's name: how often that guest ignores that prompt."""
        self.cannot_wink = set()
        self.turned_deg = defaultdict(float)
        """By guest id: how far aside their phone stands."""
        self.squeezed_in = {}
        """By name: the chair after which that guest has sat down, between two others who stay where they are."""
        self.slow_to_tap = set()
        self._cued, self._is_killed = None, False

    @classmethod
    def open(cls, options=WITH_PHONES, faces=0, *, offers_resume=False):
        interrupted = game_to_resume(options.out) if offers_resume else None
        return cls(Evening(Pipeline(Room(faces, cls.fps)), options, interrupted))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if not self._is_killed:
            self.evening.close()

    def kill(self):
        """Its threads and locks go, as a process's would, and its files are left as they are just now."""
        with TemporaryDirectory() as folder:
            self.evening._writer.wait()
            user_folder().mkdir(parents=True, exist_ok=True)
            copy = shutil.copytree(user_folder(), Path(folder, "home"), ignore=shutil.ignore_patterns("*.lock"))
            self.evening.close()
            self._is_killed = True
            shutil.rmtree(user_folder())
            shutil.copytree(copy, user_folder())

    @property
    def view(self):
        return self.evening.view()

    @property
    def roster(self):
        return self.evening.state.roster

    @property
    def names(self):
        return [guest.name for guest in self.roster.guests]

    @property
    def game(self):
        return self.evening.state.game

    def guest(self, name):
        return next(guest for guest in self.roster.everyone if name in (guest.name, self.roster.label(guest)))

    def phone(self, token):
        return self.evening.for_phones.views.get(token)

    def obey(self, command):
        self.evening.obey(command)
        self.evening.settle()

    def send(self, token, command):
        """Raises the refusal, if there is one."""
        answer = self.evening.send(command, token)
        self.evening.settle()
        answer.result()

    def join(self, *names, films=True):
        for name in names:
            self.send(name, do.Join(self.view.secret, name))
            if films is not None:
                self.send(name, do.AnswerCamera(films=films))

    def wait(self, seconds):
        for _ in range(round(seconds / self.step_s)):
            self.room.run_to(self.room.now_s() + self.step_s - 1e-6)
            for token in self.evening.for_phones.views.keys() - self.asleep:
                self.evening.hear_from(token)
            self.evening.settle()
            self._follow_prompt()

    def wait_until(self, is_done, most_s=150):
        """Returns how long it took."""
        start_s = self.room.now_s()
        while not is_done():
            assert self.room.now_s() < start_s + most_s, f"it stays at {self.view.slide.title!r}"
            self.wait(self.step_s)
        return self.room.now_s() - start_s

    def warm_up(self):
        """Returns the time from Start to the deal."""
        self.wait(2)
        self.obey(do.Start())
        return self.wait_until(lambda: self.game)

    def wink(self, name, target=None, after_s=1.8):
        """Having turned to the target, and then blinking."""
        self.look(name, target, after_s - 1, 2.4)
        for face in self.guest(name).face_ids:
            self.room.act(face, after_s, 0.4, eyes(left=1, right=float(name in self.cannot_wink)))
            self.room.act(face, after_s + 2.2, 0.2, eyes(1, 1))

    def look(self, name, target, after_s, seconds):
        chairs = self.chairs or self.names
        chairs = chairs if all(chairs) else [self.roster.label(each) for each in self.roster.guests]
        places = {each: self.squeezed_in.get(each, n - 0.5) + 0.5 for n, each in enumerate(chairs)}
        seats_on = (places[target] - places[name]) % len(chairs) if target else len(chairs) / 2
        for face in self.guest(name).face_ids:
            bearing_deg = 0.8 * (90 - 180 * seats_on / len(chairs)) + self.turned_deg[self.guest(name).id]
            self.room.act(face, after_s, seconds, facing(bearing_deg))

    def look_round(self):
        """From the lobby to the end of the looks."""
        self.wait(2)
        self.obey(do.Start())
        self.wait_until(lambda: not isinstance(self.evening.state.round, Looks))

    def rematch(self):
        """Returns the time from Rematch to the deal."""
        last = self.game
        self.obey(do.Rematch())
        return self.wait_until(lambda: self.game not in (None, last))

    def _follow_prompt(self):
        for token, view in self.evening.for_phones.views.items():
            if view.camera and view.camera.needs_tap and token not in self.asleep | self.slow_to_tap:
                self.send(token, view.choices[0].command)
        slide, round_ = self.view.slide, self.evening.state.round
        if isinstance(round_, Looks) and slide.target is not None and (round_.begins_s, slide.chime) != self._cued:
            self._cued, label = (round_.begins_s, slide.chime), self.roster.label
            for guest in round_.lookers:
                self.look(label(guest), label(self.roster.guest(slide.target)), 0.6, LOOK_S)
        if isinstance(round_, Looks):
            return
        if slide.chime == self._cued or slide.hides_faces or slide.target is None:
            return
        self._cued, label = slide.chime, self.roster.label
        self.prompts.append(slide.title)
        target = label(self.roster.guest(slide.target)) if slide.target >= 0 else None
        for name in (label(self.roster.guest(each)) for each, remark in slide.remarks.items() if remark.text):
            if self.lapses.get((name, target)):
                self.lapses[name, target] -= 1
                self.room.leave(*self.guest(name).face_ids, seconds=5.5)
            else:
                self.wink(name, target)

    def move(self, command, sender=None):
        self.game.controller.send(command, sender).result()
        self.evening.settle()

    def call_a_card(self):
        if self.game.controller.table_view().phase == "deal":
            self.move(play.BeginPlay())
        turn = public_view(self.game.session.game).position.turn
        self.move(self.game.controller.player_view(turn).offered(play.CallCard)[0], turn)

    def finish_game(self):
        self.call_a_card()
        self.move(play.EndGame())
        assert self.view.stage is Stage.FINALE
