"""A recorded game with its display open, on videos that play at their real pace, with a review every few seconds."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PyQt6.QtCore import QEventLoop, QTimer
from PyQt6.QtWidgets import QApplication

from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import CameraState, LiveRig
from winkcam.capture.source import Camera, Source
from winkcam.game import COLOURS, Signal
from winkcam.game.referee import SURE_TARGET
from winkcam.play import LiveSession, commands
from winkcam.play.controller import Controller
from winkcam.store.plan import SeatedPlayer, TablePlan
from winkcam.ui.desktop import prepare_for_qt
from winkcam.ui.kit import theme
from winkcam.ui.table.display import BUZZER_KEYS
from winkcam.ui.table.screen import TableScreen
from winkcam.ui.window import Window
from winkcam.vision.faces import face_tracker
from winkcam.vision.table.seat_finder import find_seats

SET_UP_S = 4.0
REVIEW_EVERY_S, REVIEW_SHOWN_S = 12.0, 4.0


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def seat_everyone(rig, cameras):
    readings = []

    def note(sightings, frame):
        readings.extend(sighting.reading for sighting in sightings)

    rig.add_listener(note)
    rig.set_cameras(cameras)
    while not readings or readings[-1].t_s - readings[0].t_s < SET_UP_S:
        wait(0.1)
    rig.remove_listener(note)
    seats = find_seats(list(readings), [camera.lens for camera in cameras])
    return TablePlan(
        tuple(SeatedPlayer(COLOURS[seat.id], COLOURS[seat.id], seat) for seat in seats), cameras, referee_only=True
    )


def signals_of(session):
    return [event for event in session.game.evidence if isinstance(event, Signal)]


def review_s(screen, colours, wink):
    """Calls the wink at the keyboard, and times the last key to the first frame of the review."""
    accuser = next(colour for colour in colours if colour not in (wink.player, wink.targets[0]))
    screen.handle_key(BUZZER_KEYS[accuser])
    screen.handle_key(str(colours.index(wink.player) + 1))
    while screen.is_waiting:
        wait(0.005)
    began = time.perf_counter()
    screen.handle_key(str(colours.index(wink.targets[0]) + 1))
    while screen.is_waiting:
        wait(0.005)
    took_s = time.perf_counter() - began if screen.review.player.clip else None
    wait(REVIEW_SHOWN_S)
    for command in (commands.RevealVerdict(), commands.PlayOn()):
        screen.controller.send(command).exception()
    wait(0.005)
    return took_s


def play(rig, session, screen):
    reviews_s, memory_mb, due_s = [], [], REVIEW_EVERY_S / 2
    while any(camera.state == CameraState.RUNNING for camera in rig.cameras()):
        wait(0.25)
        now_s = session.now_s()
        memory_mb.append(psutil.Process().memory_info().rss / 1e6)
        recent = [s for s in signals_of(session) if s.is_sure and s.t > now_s - 1] if now_s >= due_s else []
        if winks := [s for s in recent if s.target_confidence >= SURE_TARGET]:  # Only these are ruled on with pictures.
            reviews_s.append(review_s(screen, list(session.plan.names), winks[-1]))
            due_s = now_s + REVIEW_EVERY_S
    return [took_s for took_s in reviews_s if took_s], memory_mb


def main(layout, fov, *videos):
    prepare_for_qt()
    app = QApplication([])
    theme.install(app)
    window = Window()
    window.resize(1920, 1080)
    window.show()
    cameras = tuple(Camera(Source.of_file(Path(video)), Lens(Layout(layout), float(fov) or None)) for video in videos)
    with LiveRig(face_tracker) as rig, tempfile.TemporaryDirectory() as folder:
        plan = seat_everyone(rig, cameras)
        with LiveSession.start(rig, plan, Path(folder) / "game") as session, Controller(session) as controller:
            window.host(screen := TableScreen(controller))
            before, processor_s = rig.cameras(), time.process_time()
            reviews_s, memory_mb = play(rig, session, screen)
            played_s, pairs = session.now_s(), list(zip(before, rig.cameras(), strict=True))
            delays_s = [signal.t - signal.end_s for signal in signals_of(session)]
            window.close()
        stored_mb = sum(file.stat().st_size for file in Path(folder).rglob("*")) / 1e6
    figures = {
        "seats": len(plan.players),
        "dropped": sum(b.dropped - a.dropped for a, b in pairs) / sum(b.captured - a.captured for a, b in pairs),
        "cores": (time.process_time() - processor_s) / played_s,
        "signals": len(delays_s),
        "delay_s": np.quantile(delays_s, 0.99),
        "reviews_s": reviews_s,
        "early_mb": max(memory_mb[: len(memory_mb) // 10]),
        "peak_mb": max(memory_mb),
        "mb_per_hour": stored_mb * 3600 / played_s,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
