"""Measures a recorded game with its display open, in which a review is called every few seconds."""

import time
from contextlib import contextmanager

import psutil
from PyQt6.QtCore import QEventLoop, QTimer
from PyQt6.QtWidgets import QApplication

from winkcam.game import Signal
from winkcam.libraries import share_one_heap
from winkcam.play import commands as do
from winkcam.play.flow import Phase
from winkcam.ui.desktop import prepare_for_qt
from winkcam.ui.kit import theme
from winkcam.ui.window import Window

REVIEW_EVERY_S, REVIEW_SHOWN_S = 5.0, 3.0


@contextmanager
def open_window():
    share_one_heap()
    prepare_for_qt()
    app = QApplication([])
    theme.install(app)
    window = Window()
    window.resize(1920, 1080)
    window.show()
    try:
        yield window
    finally:
        window.close()


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition, step_s=0.005):
    deadline_s = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline_s, "the game is stuck"
        wait(step_s)


def review(screen, wink):
    """Call that wink, and return the time from the last tap to the review's first frame; None if it has no pictures."""
    colours, send = list(screen.controller.names), screen.controller.send
    seeker = wink.targets[0] if wink.targets else next(colour for colour in colours if colour != wink.player)
    send(do.Buzz(next(colour for colour in colours if colour not in (wink.player, seeker))))
    wait_until(lambda: screen.view.offered(do.ChooseAccused))
    send(do.ChooseAccused(wink.player))
    began_s = time.perf_counter()
    send(do.ChooseSeeker(seeker))
    wait_until(
        lambda: screen.review and (screen.review.player.clip or screen.view.phase in (Phase.VERDICT, Phase.VOTE))
    )
    took_s = time.perf_counter() - began_s if screen.review.player.clip else None
    wait(REVIEW_SHOWN_S)
    for command in (do.RevealVerdict(), do.PlayOn()):
        send(command).exception()
    return took_s


def measure(session, screen, seconds):
    """The session is for the referee alone, so any wink can be called."""

    def signals():
        return [line for line in session.game.evidence if isinstance(line, Signal)]

    reviews_s, memory_mb, process = [], [], psutil.Process()
    processor_s, began_s = time.process_time(), session.now_s()
    due_s = began_s
    while (now_s := session.now_s()) < began_s + seconds:
        wait(0.05)
        memory_mb.append(process.memory_info().rss / 1e6)
        if now_s >= due_s and (winks := [each for each in signals() if each.is_sure and each.t > now_s - 0.1]):
            due_s = now_s + REVIEW_EVERY_S
            reviews_s.append(review(screen, winks[-1]))
    return {
        "cores": (time.process_time() - processor_s) / (session.now_s() - began_s),
        "delays_s": [signal.t - signal.end_s for signal in signals()],
        "reviews_s": [took_s for took_s in reviews_s if took_s],
        "peak_mb": max(memory_mb),
    }
