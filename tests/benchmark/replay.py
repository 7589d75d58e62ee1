"""Times Past games, the replay and its exports, at a usual size and a large one: `python -m tests.benchmark.replay`.

A session has eight players, and its faces are one segment of rendered footage over and over. The window is 1920x1080.
`stall` is the most processor time that the window's own thread took without looking for input.
"""

import os
import random
import shutil
import statistics
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QApplication

from tests.accuracy.footage import FOOTAGE
from tests.game.playing import watched, wink
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.source import Camera, Source
from winkcam.game import COLOURS, Game, Name, Place, Show
from winkcam.replay.replay import open_session
from winkcam.replay.second_look import take_second_look
from winkcam.store.faces import SEGMENT_S, Segment, StoredFaces, face_folder
from winkcam.store.folders import sessions_folder
from winkcam.store.journal import write_journal
from winkcam.store.plan import SeatedPlayer, TablePlan, write_plan
from winkcam.store.recorder import Recorder
from winkcam.ui.kit import theme
from winkcam.ui.replay import export
from winkcam.ui.replay.flow import ReplayFlow
from winkcam.ui.replay.library import Library
from winkcam.ui.window import Window
from winkcam.vision.detect import detect
from winkcam.vision.reading import FaceId, Sighting
from winkcam.vision.seating import FacePosition, Seat

SAMPLE, LENS = FOOTAGE / "play.mp4", Lens(Layout.PANORAMA)
GAME_S, LONG_S, SEEKS = 1200, 3 * 3600, 40
VIEWS = [FaceId(0, face) for face in range(len(COLOURS))]
NAMES = [f"Guest {number}" for number in range(40)]


class Enough(Exception):
    pass


def film(folder):
    """Write one segment of the sample for each of the eight views."""

    def stop(done_s, _):
        if done_s > SEGMENT_S:
            raise Enough

    (folder / "sample").mkdir(parents=True)
    with Recorder(folder / "sample") as recorder, suppress(Enough):
        detect([SAMPLE], LENS, on_sighting=recorder.add, on_progress=stop)
    faces = StoredFaces(folder / "sample")
    filmed = [view for face in range(20) if faces.end_s(view := FaceId(0, face)) > SEGMENT_S - 1]
    with Recorder(folder) as recorder:
        for view in VIEWS:
            for reading, portrait in faces.sightings(filmed[view.face % len(filmed)]):
                if reading.t_s < SEGMENT_S:
                    recorder.add(Sighting(reading._replace(face=view.face), portrait))


def write_session(folder, length_s, rng, filmed=None):
    """A game that lasts so long and is played out, with a wink for every call and a gap in a tenth of the spans."""
    seats = [Seat(face, (FacePosition(0, face, face / 8, 0.4, 0.05),)) for _, face in VIEWS]
    players = tuple(map(SeatedPlayer, COLOURS, rng.sample(NAMES, len(COLOURS)), seats))
    hands = {colour: tuple(range(4 * seat + 1, 4 * seat + 5)) for seat, colour in enumerate(COLOURS)}
    plan = TablePlan(players, (Camera(Source.of_file(SAMPLE), LENS),), hands=hands)
    events, game, t = [plan.start()], Game.begin(plan.start()), 0

    def play(*moves):
        nonlocal game
        for move in moves:
            events.append(move)
            game = game.apply(move)

    while not game.over:
        events += [watched(t, t + rng.choice([2] * 9 + [1.7]), player=player) for player in COLOURS]
        player = game.position.player(game.position.turn)
        if t > length_s and player.chip:
            play(Name(t, player.colour, COLOURS[(player.chip - 1) // 4]), Show(t, True))
        if (t % 10 == 0 or t > length_s) and not game.over:
            card = rng.choice([card for card in game.position.free_cards if card not in hands[player.colour]])
            play(Place(t, player.colour, card))
            events.append(wink(t + 1, player.colour, player=COLOURS[(card - 1) // 4]))
        t += 2
    write_plan(folder, plan)
    write_journal(folder / "journal.jsonl", events)
    for view in VIEWS if filmed else ():
        face_folder(folder, view).mkdir(parents=True)
        for start_s in range(0, t, round(SEGMENT_S)):
            for first in face_folder(filmed, view).iterdir():
                Segment(1000 * start_s, face_folder(folder, view)).path(first.suffix).hardlink_to(first)
    return plan


def timed(act, is_done=lambda: True):
    """Seconds by the clock, of the processor over all threads, and of the longest stall."""
    start_s, used_s, stall_s, step = time.perf_counter(), time.process_time(), 0.0, act
    while True:
        was_done, before_s = step is not act and is_done(), time.thread_time()
        step()
        stall_s, step = max(stall_s, time.thread_time() - before_s), QApplication.processEvents
        if was_done:
            return time.perf_counter() - start_s, time.process_time() - used_s, stall_s
        time.sleep(0.001)


def show(title, figures):
    print(f"{title:44}", *(f"{seconds:9.2f}" for seconds in figures), flush=True)


def time_library(window, count, filmed, rng):
    first = sessions_folder() / "0"
    plan = write_session(first, GAME_S, rng, filmed)
    for number in range(1, count):
        copy = shutil.copytree(first, sessions_folder() / str(number), copy_function=os.link)
        players = tuple(replace(each, name=name) for each, name in zip(plan.players, rng.sample(NAMES, 8), strict=True))
        write_plan(
            copy, replace(plan, players=players), started=datetime.now().astimezone() - timedelta(hours=9 * number)
        )
    flows = []

    def open_library():
        flows.append(ReplayFlow())
        window.host(flows[-1])

    for title in ("first listed", "listed again"):
        show(f"{count} games, {title}", timed(open_library, lambda: isinstance(flows[-1].page, Library)))
    show(f"{count} games, to the last", timed(lambda: flows[-1].page.handle_key("End")))
    show(f"{count} games, league", timed(lambda: flows[-1].page.handle_key("L")))
    shutil.rmtree(sessions_folder())


def time_session(window, folder, title, rng):
    flow = ReplayFlow(folder)

    def is_settled():
        return flow.viewer is not None and flow.viewer.playhead.settled

    show(f"{title}, opened", timed(lambda: window.host(flow), is_settled))
    viewer, replay = flow.viewer, flow.viewer.replay
    seeks = [
        timed(lambda: viewer.playhead.seek(rng.uniform(0, replay.timeline.duration_s - 30)), is_settled)
        for _ in range(SEEKS)
    ]
    assert all(view.image for view in viewer.gallery.views.values())
    show(f"{title}, a seek, median", map(statistics.median, zip(*seeks, strict=True)))
    show(f"{title}, zoomed out", timed(lambda: viewer.lanes.zoom(1e-3)))
    viewer.go_to(replay.winks[3])
    show(f"{title}, a wink marked wrong", timed(lambda: viewer.handle_key("X"), is_settled))
    show(f"{title}, the story", timed(lambda: viewer.handle_key("S")))
    flow.page.handle_key("Esc")
    show(f"{title}, highlights playing", timed(lambda: viewer.handle_key("H"), lambda: flow.page.reel.faces[0].image))
    flow.page.handle_key("Esc")
    for name, write in {
        "events.csv": lambda path: export.export_events(replay, path),
        "wink.gif": lambda path: export.export_clip(replay, replay.winks[-9], path, lambda *_: None),
        "wink.mp4": lambda path: export.export_clip(replay, replay.winks[-9], path, lambda *_: None),
        "highlights.mp4": lambda path: export.export_highlights(replay, path, lambda *_: None),
    }.items():
        show(f"{title}, {name}", timed(partial(write, folder / name))[:2])


def main():
    with tempfile.TemporaryDirectory() as name:
        home, rng = Path(name), random.Random(0)
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "WINKCAM_HOME": name}
        app = QApplication([])
        theme.install(app)
        window = Window()
        window.resize(1920, 1080)
        window.show()
        film(filmed := home / "filmed")
        print(f"{'seconds':44}", *(f"{title:>9}" for title in ("clock", "processor", "stall")))
        for count in (50, 500):
            time_library(window, count, filmed, rng)
        for title, length_s in (("20 minutes", GAME_S), ("3 hours", LONG_S)):
            write_session(home / title, length_s, rng, filmed)
            time_session(window, home / title, title, rng)
        write_session(filmed, 0, rng)
        figures = timed(lambda: take_second_look(open_session(filmed), lambda *_: None))
        show(f"--reanalyse, {SEGMENT_S:.0f} s of eight faces", figures[:2])
        window.close()


if __name__ == "__main__":
    main()
