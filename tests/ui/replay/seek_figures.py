"""Times seeks in an hour's session of eight players: `python -m tests.ui.replay.seek_figures`.

The hour is the sample's first segment of faces over and over. A seek lasts until all eight faces, the board and the
lanes are painted in a 1920x1080 window.
"""

import os
import random
import shutil
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from PyQt6.QtWidgets import QApplication

from tests.accuracy.footage import FOOTAGE
from tests.game.playing import watched, wink
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.source import Camera, Source
from winkcam.game import COLOURS, End, Game, Place
from winkcam.store.faces import SEGMENT_S, Segment, face_folder
from winkcam.store.journal import write_journal
from winkcam.store.plan import SeatedPlayer, TablePlan, write_plan
from winkcam.store.recorder import Recorder
from winkcam.ui.kit import theme
from winkcam.ui.replay.flow import ReplayFlow
from winkcam.ui.window import Window
from winkcam.vision import seating
from winkcam.vision.detect import detect
from winkcam.vision.reading import FaceId

HOUR_S, SEEKS = 3600, 200
SAMPLE, LENS = FOOTAGE / "play.mp4", Lens(Layout.PANORAMA)


class Enough(Exception):
    pass


def write_faces(folder):
    def stop(done_s, _):
        if done_s > SEGMENT_S + 2:
            raise Enough

    with Recorder(folder) as recorder, suppress(Enough):
        detect([SAMPLE], LENS, on_sighting=recorder.add, on_progress=stop)
    firsts = [min(view.glob("*.mkv")) for view in (folder / "faces").rename(folder / "first").iterdir()]
    for face in range(len(COLOURS)):
        (view := face_folder(folder, FaceId(0, face))).mkdir(parents=True)
        for start_ms in range(0, HOUR_S * 1000, round(SEGMENT_S * 1000)):
            shutil.copy(firsts[face % len(firsts)], Segment(start_ms, view).path(".mkv"))


def write_game(folder, rng):
    seats = [seating.Seat(face, (seating.FacePosition(0, face, face / 8, 0.4, 0.05),)) for face in range(len(COLOURS))]
    plan = TablePlan(tuple(map(SeatedPlayer, COLOURS, COLOURS, seats)), (Camera(Source.of_file(SAMPLE), LENS),))
    events = [plan.start()]
    game = Game.begin(events[0])
    for t in range(0, HOUR_S, 2):
        events += [watched(t, t + 2, player=player) for player in COLOURS if rng.random() < 0.9]
        if t % 8 == 0:
            place = Place(t, game.position.turn, rng.choice(game.position.free_cards))
            events += [place, wink(t + 1, place.player, player=rng.choice(COLOURS))]
            game = game.apply(place)
    write_plan(folder, plan)
    write_journal(folder / "journal.jsonl", [*events, End(HOUR_S)])


def timed(app, act, is_done):
    """The time on the clock, and that of the processor over all threads, which other programs do not lengthen."""
    start_s, used_s = time.perf_counter(), time.process_time()
    act()
    while not is_done():
        app.processEvents()
        time.sleep(0.001)
    app.processEvents()
    return time.perf_counter() - start_s, time.process_time() - used_s


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app, rng = QApplication([]), random.Random(0)
    theme.install(app)
    with tempfile.TemporaryDirectory() as folder:
        write_faces(Path(folder))
        write_game(Path(folder), rng)
        window = Window()
        window.resize(1920, 1080)
        window.show()
        flow = ReplayFlow(Path(folder))

        def is_done():
            return flow.viewer is not None and flow.viewer.playhead.settled

        open_s = timed(app, lambda: window.host(flow), is_done)
        seeks_s = [timed(app, lambda: flow.viewer.playhead.seek(rng.uniform(0, HOUR_S)), is_done) for _ in range(SEEKS)]
        assert all(view.image for view in flow.viewer.gallery.views.values())
        window.close()
    for clock, opened_s, each_s in zip(("elapsed", "processor"), open_s, zip(*seeks_s, strict=True), strict=True):
        print(f"{clock}: open {opened_s:.2f} s; seek {statistics.median(each_s):.2f} s, at most {max(each_s):.2f} s")


if __name__ == "__main__":
    main()
