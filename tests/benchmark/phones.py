"""Eight phones, from the lobby through a game and its rematches. They are `uploads`, in a second process."""

import json
import math
import subprocess
import sys

import psutil
from PyQt6.QtCore import QTimer

from tests.benchmark.footage import PHONES
from tests.benchmark.game import measure, open_window, wait, wait_until
from tests.benchmark.uploads import FPS
from tests.phone.table import LOOPBACK
from winkcam.evening import commands as do
from winkcam.evening.settings import Settings
from winkcam.evening.state import Options
from winkcam.play.commands import EndGame
from winkcam.ui.navigation import Launch, Navigator

SET_UP_S, FINALE_S = 4.0, 8.0


def begin(screen):
    rig = screen.evening.pipeline.rig
    wait_until(lambda: sum(camera.captured > 0 for camera in rig.cameras()) == PHONES, 0.05)
    wait(SET_UP_S)
    for command in (do.ChangeSettings(Settings(referee_only=True)), do.Start(), do.Play()):
        screen.send(command)


def play(screen, seconds):
    evening, rig = screen.evening, screen.evening.pipeline.rig
    wait_until(lambda: screen.table, 0.05)
    session, read_s = evening.state.game.session, []
    start_s = math.ceil(rig.now_s())
    rig.add_listener(note := lambda sightings, frame: read_s.append(frame.t_s))
    figures = measure(session, screen.table, seconds)
    seats, end_s = len(session.in_picture()), math.floor(rig.now_s())
    ended_s = session.now_s()
    wait_until(lambda: session.has_heard(ended_s), 0.05)
    rig.remove_listener(note)
    unread = 1 - sum(start_s <= t_s < end_s for t_s in list(read_s)) / (PHONES * FPS * (end_s - start_s))
    return figures | {"seats": seats, "unread": max(unread, 0)}


def rematch(screen):
    """Sit through the finale until the phones could save its highlights, and play again without a round of looks."""
    table, state = screen.table, screen.evening.state
    table.controller.send(EndGame()).result()
    wait_until(lambda: table.view.is_revealed and table.display.page.awards, 0.05)
    wait(FINALE_S)
    screen.send(do.Rematch())
    wait_until(lambda: state.game is None, 0.05)
    for token_hash, view in screen.evening.for_phones.views.items():
        screen.evening.send(view.choices[0].command, token_hash)  # Ready
    wait(SET_UP_S)
    if state.game is None:
        screen.send(do.Play() if state.round else do.Start())


def main(seconds, films, rematches=0):
    with open_window() as window:
        urls = []
        window.host(navigator := Navigator(Launch(Options(phones=True), LOOPBACK, urls.append)))
        with subprocess.Popen([sys.executable, "-m", "tests.benchmark.uploads", urls[-1], films]) as phones:
            try:
                begin(screen := navigator.currentWidget())
                memory_mb, timer = [], QTimer()
                timer.timeout.connect(lambda: memory_mb.append(psutil.Process().memory_info().rss / 1e6))
                timer.start(200)
                for number in range(1 + int(rematches)):
                    if number:
                        rematch(screen)
                    print(json.dumps(play(screen, float(seconds)) | {"most_mb": max(memory_mb)}))
            finally:
                phones.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
