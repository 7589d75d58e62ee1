"""One story, played through the real session and controller, and the verdict held against what really happened."""

import logging
import os
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from tests.simulation.world import ACCUSED, Rtsp, World, scene_of
from tests.vision.readings import PANORAMA, round_table
from winkcam.capture.rig import live
from winkcam.capture.source import Camera
from winkcam.game import COLOURS, FORMAT, Verdict
from winkcam.game.referee import CALL_LEAD_S, WATCH_S
from winkcam.play import commands as do
from winkcam.play import controller, opening, session
from winkcam.play.controller import Controller
from winkcam.play.excerpt import Excerpt
from winkcam.play.flow import BuzzExpired
from winkcam.play.session import LiveSession
from winkcam.store.disk import GrowingFile
from winkcam.store.journal import JOURNAL_NAME
from winkcam.store.plan import SeatedPlayer, TablePlan
from winkcam.vision import pipeline
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.signals import watcher
from winkcam.vision.table.aim import Aim
from winkcam.vision.table.table_map import TableMap

_ROUNDING_S = 0.002
"""The journal counts in milliseconds."""


class Outcome(NamedTuple):
    truth: str
    """"guilty", "innocent", or "either": a wink on a boundary, or older than the time that must have been watched."""
    verdict: Verdict

    @property
    def is_wrong(self):
        return (self.truth, self.verdict) in (("guilty", Verdict.CLEAR), ("innocent", Verdict.SEEN))


class InjectedBug(Exception):
    pass


def _seat(number, cameras):
    seat = round_table()[number]
    return replace(seat, places=tuple(replace(seat.places[0], camera=camera) for camera in cameras))


@cache
def _round_table(camera_count):
    """Only the accused is watched, but the others must sit somewhere. That is worked out once."""
    table = TableMap(
        [_seat(number, range(camera_count)) for number in range(4)], dict.fromkeys(range(camera_count), PANORAMA)
    )
    real, known = table.sightlines, {}

    def sightlines(camera, winker, faced, count, chance):
        if camera not in known:
            known[camera] = real(camera, winker, faced, count, np.random.default_rng(0))
        return known[camera]

    table.sightlines = sightlines
    return table


@contextmanager
def without_pictures():
    """Leaves out what no verdict depends on, and costs most: face video, screens, the disk's delay, the log."""

    def nothing(*_, **__):
        return None

    recorder = SimpleNamespace(recent=SimpleNamespace(pin=nothing), fault=None)
    thread = SimpleNamespace(recorder=recorder, has_failed=False, add=nothing, tick=nothing, close=nothing)
    with ExitStack() as stack:
        for owner, name, stand_in in (
            (session, "RecorderThread", lambda *_, **__: thread),
            (LiveSession, "excerpt", lambda *_: Excerpt([], [])),
            (LiveSession, "frames", lambda *_: iter(())),
            (controller, "player_view", nothing),
            (controller, "table_view", lambda flow, version, step: SimpleNamespace(**locals())),
            (watcher, "TableMap", lambda seats, lenses: _round_table(len(lenses))),
            (pipeline, "scene_of", scene_of),
            (GrowingFile, "sync", nothing),
            (os, "fsync", nothing),
            (live, "ask_permission", nothing),
            (opening, "load_thresholds", cache(opening.load_thresholds)),
        ):
            stack.enter_context(patch.object(owner, name, stand_in))
        logging.disable()
        stack.callback(logging.disable, logging.NOTSET)
        yield


def play(story):
    """Call it inside `without_pictures`."""
    world, targets = World(story), Aim.targets

    def buggy_targets(*arguments):
        if world.fault("watcher bug"):
            raise InjectedBug
        return targets(*arguments)

    with tempfile.TemporaryDirectory() as folder, patch.object(Aim, "targets", buggy_targets):
        table = SimulatedTable(world, Path(folder))
        try:
            return table.play_round()
        finally:
            table.quit()


class SimulatedTable:
    """Red calls the 12, Blue accuses Green, who shows it and disputes."""

    def __init__(self, world, folder):
        self.world, self.story, self.folder = world, world.story, folder
        self._crashes = sorted((f for f in self.story.faults if f.kind == "crash"), key=lambda fault: fault.start_s)
        cameras = tuple(Camera(camera.source, PANORAMA) for camera in world.cameras)
        seats = [_seat(number, self.story.showing if number == ACCUSED.face else ()) for number in range(4)]
        evening = Pipeline(world.start_winkcam())
        needs_set_up = self.story.severity == "mishap" or any(kind == "mjpeg" for kind, _ in self.story.cameras)
        world.run_to(world.now_s if needs_set_up else -0.4)
        evening.set_cameras(cameras)
        world.run_to(0)
        plan = TablePlan(tuple(SeatedPlayer(COLOURS[seat.id], f"Player {seat.id}", seat) for seat in seats), cameras)
        if self._crashes:
            evening.watch(seats)  # As the warm-up does.
        with ExitStack() as stack:
            for name in () if self._crashes else ("write_plan", "write_thresholds"):  # Only a resumed game reads them.
                stack.enter_context(patch.object(opening, name, lambda *_, **__: None))
            self._sit(LiveSession.start(evening, plan, folder, record=False, format=FORMAT))
        self._send(do.BeginPlay())

    def play_round(self):
        story, world = self.story, self.world
        self._run_to(story.place_s)
        called_s, pressed_s = world.now_s - CALL_LEAD_S, self.controller.now_s()
        self._run_to(world.now_s + story.call_delay_s)
        self._send(do.CallCard(12), "red", pressed_s=pressed_s)
        buzz_s = self._buzz()
        self._send(do.ChooseAccused("green"), "blue")
        self._send(do.ChooseCard(12), "blue")
        self._send(do.ShowCard(True), "green")
        self._run_to(story.dispute_s)
        while not self.session.game.rulings:
            if self.controller.table_view().flow.review is None:  # Again, if a bug has ended the review.
                self._send(do.DisputeResult(), "green")
            self.controller.settle()
            world.run_to(world.now_s + 0.04)
        return Outcome(_truth(story, called_s, buzz_s), self.session.game.rulings[-1].verdict)

    def quit(self):
        self.controller.close()
        self.world.rig = None
        with patch.object(self.world, "fault", lambda kind: None):
            self.session.close()

    def _sit(self, live_session):
        self.session = live_session
        self.controller = Controller(live_session, lambda: self.world.now_s)

    def _send(self, command, sender=None, **options):
        """A tap that hits a bug is made again. The world stands still meanwhile, unless the controller waits on it."""
        while True:
            with suppress(InjectedBug):
                return self.controller.send(command, sender, **options).result()
            self.world.run_to(self.world.now_s + 0.1)

    def _buzz(self):
        """Returns when it was really pressed."""
        story, world = self.story, self.world
        self._run_to(story.buzz_s)
        buzz_s, leaps, error_s = world.now_s, world.leaps, story.buzz_error_s
        pressed_s = self.controller.now_s() + world.rng.uniform(-error_s, error_s)
        self._run_to(buzz_s + story.buzz_delay_s)
        if world.leaps == leaps:
            with suppress(BuzzExpired):
                self._send(do.Buzz(), "blue", pressed_s=pressed_s, error_s=error_s)
                return buzz_s
        self._send(do.Buzz(), "blue")  # It got no answer, so Blue presses the laptop's key.
        return world.now_s

    def _run_to(self, t_s):
        while self._crashes and self._crashes[0].start_s < t_s:
            crash = self._crashes.pop(0)
            self.world.run_to(crash.start_s)
            self._crash_and_resume(crash)
        self.world.run_to(t_s)

    def _crash_and_resume(self, crash):
        """The journal is cut anywhere after its last move. The accused's stream comes back under a new address."""
        world, path = self.world, self.folder / JOURNAL_NAME
        lines, crashed_s = path.read_bytes().splitlines(keepends=True), world.now_s
        self.quit()
        moves = max(n for n, line in enumerate(lines, 1) if b'"start":' not in line)
        evidence = b"".join(lines[moves:])
        path.write_bytes(b"".join(lines[:moves]) + evidence[: round(len(evidence) * min(2 * world.rng.random(), 1))])
        world.run_to(crash.end_s)
        seems_away_s = world.now_s - crashed_s if crash.size < 0.5 else 0  # A wall clock that was set back.
        moved = [camera for camera in world.cameras[-1:] if isinstance(camera, Rtsp)]
        for camera in moved:
            camera.source = camera.address("moved")
        with patch.object(opening, "idle_s", lambda folder: seems_away_s):
            evening = Pipeline(world.start_winkcam())
            self._sit(LiveSession.resume(evening, self.folder, [camera.source for camera in moved]))
        if self.controller.table_view().flow.is_dealing:
            self._send(do.BeginPlay())


def _truth(story, called_s, buzz_s):
    starts_s = [act.start_s for act in story.acts if act.kind == "wink"]
    from_s = called_s if story.trap == "face down" else max(called_s, buzz_s - WATCH_S)  # Hiding earns no *clear*.
    if any(from_s + _ROUNDING_S < start_s < buzz_s - _ROUNDING_S for start_s in starts_s):
        return "guilty"
    is_near = any(called_s - _ROUNDING_S <= start_s <= buzz_s + _ROUNDING_S for start_s in starts_s)
    return "either" if is_near else "innocent"
