import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from winkcam.ui.kit.chime import RATE_HZ, Chimes, bell


@pytest.fixture
def chimes(no_leaks):
    """The real thing, in place of the other tests' stand-in."""
    chimes = Chimes()
    yield chimes
    chimes.shutdown()


def test_a_bell_rings_at_its_note_without_a_click():
    samples = bell([440])
    assert np.argmax(np.abs(np.fft.rfft(samples, RATE_HZ))) == 440
    assert np.abs(samples).max() < 1
    assert np.abs(samples[[0, -1]]).max() < 0.001


def test_it_plays_off_the_ui_thread_and_a_missing_loudspeaker_is_no_error(chimes, qtbot, monkeypatch):
    threads = []

    def play(samples, rate_hz, blocking):
        threads.append(threading.current_thread())
        raise OSError("no output device")

    monkeypatch.setitem(sys.modules, "sounddevice", SimpleNamespace(play=play))
    chimes.play([440])
    qtbot.waitUntil(lambda: not chimes._jobs.busy, timeout=60_000)
    assert threads[0] is not threading.main_thread()
