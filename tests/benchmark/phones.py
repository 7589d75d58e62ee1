"""Eight phones, from the lobby into a game. They are `uploads`, in a second process on the same cores."""

import json
import math
import subprocess
import sys

from tests.benchmark.footage import PHONES
from tests.benchmark.game import measure, open_window, wait, wait_until
from tests.benchmark.uploads import FPS
from tests.phone.table import LOOPBACK
from winkcam.evening import commands as do
from winkcam.evening.settings import Settings
from winkcam.evening.state import Options
from winkcam.ui.navigation import Launch, Navigator

SET_UP_S = 4.0


def play(screen, seconds):
    evening, rig = screen.evening, screen.evening.pipeline.rig
    wait_until(lambda: sum(camera.captured > 0 for camera in rig.cameras()) == PHONES, 0.05)
    wait(SET_UP_S)
    for command in (do.ChangeSettings(Settings(referee_only=True)), do.Start(), do.Play()):
        screen.send(command)
    wait_until(lambda: screen.table, 0.05)
    session, read_s = evening.state.game.session, []
    start_s = math.ceil(rig.now_s())
    rig.add_listener(lambda sightings, frame: read_s.append(frame.t_s))
    figures = measure(session, screen.table, seconds)
    seats, end_s = len(session.in_picture()), math.floor(rig.now_s())
    ended_s = session.now_s()
    wait_until(lambda: session.has_heard(ended_s), 0.05)
    unread = 1 - sum(start_s <= t_s < end_s for t_s in list(read_s)) / (PHONES * FPS * (end_s - start_s))
    return figures | {"seats": seats, "unread": max(unread, 0)}


def main(seconds, films):
    with open_window() as window:
        urls = []
        window.host(navigator := Navigator(Launch(Options(phones=True), LOOPBACK, urls.append)))
        with subprocess.Popen([sys.executable, "-m", "tests.benchmark.uploads", urls[-1], films]) as phones:
            try:
                print(json.dumps(play(navigator.currentWidget(), float(seconds))))
            finally:
                phones.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
