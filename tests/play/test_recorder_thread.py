import threading

from tests.scripted import FPS, sighting
from winkcam.play.recorder_thread import RecorderThread
from winkcam.store.faces import StoredFaces
from winkcam.store.recorder import Recorder
from winkcam.vision.reading import FaceId

TIMES_S = [number / FPS for number in range(5 * FPS)]


def test_all_that_was_added_can_be_shown_after_a_wait_and_is_on_disk_after_closing(tmp_path):
    thread = RecorderThread(Recorder(tmp_path), lossless=True)
    for t_s in TIMES_S:
        thread.add([sighting(face, t_s) for face in (1, 0)])
    thread.catch_up()
    assert [each.t_s for each in thread.recorder.recent.frames(FaceId(0, 1), 0, 9)] == TIMES_S
    thread.add([sighting(0, 5.0)])
    thread.close()
    assert [each.t_s for each in StoredFaces(tmp_path).frames(FaceId(0, 0))] == [*TIMES_S, 5.0]


def test_a_disk_that_hangs_does_not_stop_the_cameras():
    recorder, is_back, kept = Recorder(None), threading.Event(), []
    recorder.add = lambda sighting: is_back.wait() and kept.append(sighting)
    thread, each = RecorderThread(recorder, lossless=False), sighting(0, 0.0)
    for _ in range(10_000):
        thread.add([each])
    is_back.set()
    thread.close()
    assert 0 < len(kept) < 500


def test_a_fault_is_logged_once_and_the_recording_goes_on(caplog):
    thread = RecorderThread(Recorder(None), lossless=True)
    for t_s in (0.0, 0.1):
        thread.add([sighting(0, t_s)._replace(portrait=None)])
    thread.add([sighting(0, 0.2)])
    thread.close()
    assert thread.has_failed
    assert [record.exc_info[0] for record in caplog.records] == [TypeError]
    assert [each.t_s for each in thread.recorder.recent.frames(FaceId(0, 0), 0, 1)] == [0.2]
