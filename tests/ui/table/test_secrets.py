"""The same moves, with and without signals, must give the same pixels."""

import threading
from types import SimpleNamespace

from PyQt6.QtWidgets import QApplication

from tests.scripted import green_winks_at_red
from tests.vision.readings import eyes, facing
from winkcam.game import Signal

HIDDEN = [(2, 9, 11, {"left_hidden": 1.0, "right_hidden": 1.0})]


def picture(keys):
    keys.table.show_trouble()
    QApplication.processEvents()
    return keys.window.grab().toImage()


def pictures_of_play(rig, keys):
    steps = [
        lambda: keys.card(12),
        lambda: keys.card(3),
        lambda: keys.buzz("blue"),
        lambda: keys.player("green"),
        lambda: keys.card(12),
        lambda: keys.press("I have it"),
        lambda: keys.press("Accept"),
    ]
    pictures = []
    for step in steps:
        step()
        for _ in range(2):
            rig.run_to(rig.now_s() + 1.1)  # Some of these fall in the middle of a wink.
            pictures.append(picture(keys))
    return pictures


def test_winks_change_no_pixel(sit_down, keys, capfd):
    rig, _ = sit_down()
    without = pictures_of_play(rig, keys)
    rig, session = sit_down([act for t_s in (7, 9.1, 13.6, 18) for act in green_winks_at_red(t_s)])
    assert pictures_of_play(rig, keys) == without
    assert sum(isinstance(line, Signal) for line in session.game.evidence) == 4
    assert without[0] != without[-1]
    assert capfd.readouterr().out == ""


def test_cannot_tell_looks_the_same_whatever_its_reason(caught, keys):
    faint = [(2, 9, 9.3, eyes(left=0.75, right=0.45) | facing(0))]
    pictures, reasons = [], set()
    for acts in (HIDDEN, faint):
        session = caught(acts)
        keys.press("Dispute!")
        assert keys.verdict() == "Cannot tell"
        keys.wait_until(lambda: not keys.table.review.stamp.is_falling)
        pictures.append(picture(keys))
        reasons.add(session.game.rulings[0].finding.reason)
    assert len(reasons) == 2 and pictures[0] == pictures[1]


def test_cannot_tell_comes_at_one_time_however_long_the_camera_kept_it_waiting(caught, keys, monkeypatch):
    session, has_caught_up = caught(HIDDEN), threading.Event()
    monkeypatch.setattr(session, "wait_caught_up", lambda _t_s: has_caught_up.wait(60))
    keys.press("Dispute!")
    review, waiting = keys.table.review, picture(keys)
    review._clock = SimpleNamespace(elapsed=lambda: 800)
    has_caught_up.set()
    keys.wait_until(lambda: review.hearing is not None)
    assert picture(keys) == waiting
    review._clock.elapsed = lambda: 1000
    keys.wait_until(lambda: review.is_revealed)
