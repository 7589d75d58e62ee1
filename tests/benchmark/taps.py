"""From a tap in Chromium to the table's window having been painted with its result, at a table of eight phones.

The other seven have no browser: they hold their polls open, and take their turns.
"""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import numpy as np
from PyQt6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PyQt6.QtWidgets import QApplication

from tests.phone.browser import Chromium
from tests.phone.client import PhoneClient
from tests.phone.table import LOOPBACK
from winkcam.evening import commands as do
from winkcam.evening.state import Options
from winkcam.game import MAX_PLAYERS
from winkcam.play.flow import Phase
from winkcam.ui.kit import theme
from winkcam.ui.navigation import Launch, Navigator
from winkcam.ui.table.sound import TableSound
from winkcam.ui.window import Window

# Both times are read from this computer's wall clock.
NOTE_TAPS = """
    window.taps = [];
    const note = (event) => taps.push((Date.now() - (performance.now() - event.timeStamp)) / 1000);
    const isMove = (target) => target.closest("[data-do], .buzzer") || target.textContent === "Any card";
    addEventListener("click", (event) => isMove(event.target) && note(event), true);
"""


class PaintLog(QObject):
    """When each step of the game was first on the screen."""

    def __init__(self, window):
        super().__init__()
        self.table, self.painted_s = None, {}
        window.installEventFilter(self)

    def eventFilter(self, window, event):
        if event.type() != QEvent.Type.UpdateRequest or self.table is None:
            return False
        window.event(event)
        self.painted_s.setdefault(self.table.view.step, time.time())
        return True


def keep_polling(phone):
    with suppress(OSError):  # The server has closed.
        tag = ""
        while (answer := phone.poll(tag)).status in (200, 204):
            tag = answer.json["tag"] if answer.body else tag


def play(screen, log, wanted):
    """Returns the delay of each tap."""
    url, steps = screen.server.url, []

    def wait_until(condition):
        deadline_s = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline_s, "the game is stuck"
            time.sleep(0.02)

    def tap(target):
        steps.append(screen.table.controller.table_view().step + 1)
        target.first.tap()
        wait_until(lambda: max(log.painted_s) >= steps[-1])

    with Chromium() as chromium:
        anna, others = chromium.phone().join(url, "Anna"), [PhoneClient(url) for _ in range(MAX_PLAYERS - 1)]
        for number, phone in zip(count(2), others):
            phone.join(f"Guest {number}")
            threading.Thread(target=keep_polling, args=[PhoneClient(url, phone.token)], daemon=True).start()
        anna.tap("No camera")
        anna.tap("Play!")
        wait_until(lambda: screen.table.controller.table_view().phase is Phase.TURN and log.painted_s)
        anna.page.evaluate(NOTE_TAPS)
        while len(steps) < wanted:
            anna.tap("Call a card")
            tap(anna.button("Any card"))
            for phone in others:
                phone.do("call_card")
            for _ in range(3):
                anna.sees("Anna: who has")
                tap(anna.button("Accuse!"))
                anna.sees("Who is accused?")
                tap(anna.page.locator("[data-do=choose_accused]"))
                anna.sees("Which card")
                tap(anna.button("Cancel"))
        tapped_s = anna.page.evaluate("taps")
    shown_s = [min(at_s for painted, at_s in log.painted_s.items() if painted >= step) for step in steps]
    return np.subtract(shown_s, tapped_s)


def main(wanted):
    TableSound.follow = lambda *_: None
    app = QApplication([])
    theme.install(app)
    window = Window()
    window.resize(1920, 1080)
    window.show()
    log, navigator = PaintLog(window), Navigator(Launch(Options(phones=True), LOOPBACK))
    window.host(navigator)
    screen = navigator.currentWidget()
    with ThreadPoolExecutor(1) as pool:
        delays_s, loop, timer = pool.submit(play, screen, log, wanted), QEventLoop(), QTimer()

        def look():
            if screen.table is None and len(screen.evening.state.roster.guests) == MAX_PLAYERS:
                screen.send(do.Start())
                screen.evening.settle()
                screen.tick()
                log.table = screen.table
            if delays_s.done():
                loop.quit()

        timer.timeout.connect(look)
        timer.start(200)
        loop.exec()
    window.close()
    median_s, p99_s = np.percentile(delays_s.result(), [50, 99])
    print(json.dumps({"taps": len(delays_s.result()), "median_s": median_s, "p99_s": p99_s}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
