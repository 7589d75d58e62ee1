import queue
import threading
from contextlib import contextmanager

from winkcam.play import awake


def test_the_screen_is_kept_on_only_while_a_game_runs(monkeypatch):
    asked, playing, presenting = queue.SimpleQueue(), threading.Event(), awake.keep.presenting

    @contextmanager
    def noted(**options):
        with presenting(**options) as mode:
            asked.put(mode.active)
            yield
        asked.put(mode.active)

    monkeypatch.setattr(awake, "CHECK_EVERY_S", 0.001)
    monkeypatch.setattr(awake.keep, "presenting", noted)
    keeper = awake.KeepAwake(playing.is_set)
    for end in (playing.clear, keeper.close):
        playing.set()
        assert asked.get(timeout=30)
        end()
        assert not asked.get(timeout=30)
