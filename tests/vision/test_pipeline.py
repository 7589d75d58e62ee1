import threading
from dataclasses import replace
from itertools import islice

import av
import numpy as np
import pytest

from tests.accuracy.footage import FOOTAGE
from tests.frames import frame_of
from tests.scripted import CAMERA, PLAN, ScriptedRig, ScriptedTracker, green_winks_at_red
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.source import Camera, Source
from winkcam.capture.video_file import VideoFile
from winkcam.game.events import Signal, Watched
from winkcam.play import LiveSession
from winkcam.play.demo.script import load_script
from winkcam.resources import user_folder
from winkcam.store.plan import read_plan, write_plan
from winkcam.vision.detect import detect
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.scene import is_same_view, scene_of
from winkcam.vision.signals.history import FaceHistory


def phones(*names):
    return [Camera(Source.of_phone(name, name), Lens(Layout.SELFIE)) for name in names]


def test_a_phone_keeps_its_number_and_tracker_whoever_comes_and_goes(tmp_path):
    rig, made_for = ScriptedRig(), []
    rig._make_tracker = lambda number, lens: made_for.append(number) or ScriptedTracker()
    pipeline = Pipeline(rig)
    for names, numbers in (("abc", [0, 1, 2]), ("ca", [2, 0]), ("dcb", [3, 2, 1])):
        assert [camera.number for camera in pipeline.set_cameras(phones(*names))] == numbers
        rig.run_to(rig.now_s() + 1)
    assert made_for == [0, 1, 2, 3]
    write_plan(tmp_path, replace(PLAN, players=(), cameras=pipeline.cameras))
    assert list(read_plan(tmp_path).plan.lenses) == [3, 2, 1]


def test_each_reading_of_an_evening_teaches_the_same_history_of_its_face(monkeypatch):
    taught, learn = {}, FaceHistory.learn

    def noted(history, reading, *limits):
        taught.setdefault(reading.face, set()).add((history, reading.t_s))
        return learn(history, reading, *limits)

    monkeypatch.setattr(FaceHistory, "learn", noted)
    pipeline = Pipeline(rig := ScriptedRig())
    pipeline.set_cameras([CAMERA])
    for end_s in (20, 25):
        rig.run_to(end_s - 2)
        with LiveSession.start(pipeline, PLAN):
            rig.run_to(end_s)
    assert [len(each) for each in taught.values()] == [25 * 20] * 4
    assert all(len({history for history, _ in each}) == 1 for each in taught.values())


def test_a_face_is_learned_by_the_users_own_limit_also_while_nobody_is_judged(monkeypatch):
    (own := user_folder() / "calibration" / "defaults.toml").parent.mkdir(parents=True)
    own.write_text("format = 1\n[sight]\nmax_hidden = 0.8\n")
    limits = set()
    monkeypatch.setattr(FaceHistory, "learn", lambda history, reading, max_hidden: limits.add(max_hidden))
    Pipeline(rig := ScriptedRig()).set_cameras([CAMERA])
    rig.run_to(20)
    assert limits == {0.8}


def test_the_cameras_are_judged_while_the_journal_hangs():
    pipeline = Pipeline(rig := ScriptedRig(green_winks_at_red(2)))
    with LiveSession.start(pipeline, PLAN, record=False) as session:
        with session._lock:
            cameras = threading.Thread(target=rig.run_to, args=[4], kwargs={"ticks": False})
            cameras.start()
            cameras.join(60)
            assert not cameras.is_alive()
        rig.run_to(4.2)
        assert any(isinstance(line, Signal) for line in session.game.evidence)


def test_only_other_signals_than_winks_need_the_whole_face():
    pipeline = Pipeline(rig := ScriptedRig())
    pipeline.set_cameras([CAMERA])
    for signal in ("nod", "wink"):
        pipeline.watch([replace(PLAN.seats[0], signal=signal), *PLAN.seats[1:]])
        assert rig._eyes_only == (signal == "wink")


def truncated(video, end_s, out):
    """The same packets, so the same pixels."""
    with av.open(str(video)) as source, av.open(str(out), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None and packet.dts * packet.time_base < end_s:
                packet.stream = stream
                target.mux(packet)
    return out


@pytest.mark.parametrize(
    ("videos", "lens", "introductions_s"),
    [
        ([player.video for player in load_script().players], Lens(Layout.SELFIE), 3.0),
        ([FOOTAGE / "passers.mp4"], Lens(fov_deg=100), None),
    ],
    ids=["phones", "webcam"],
)
def test_a_truncated_video_gives_the_same_evidence_up_to_a_second_before_its_end(
    videos, lens, introductions_s, tmp_path
):
    def before_14_s(end_s):
        cut = [truncated(video, end_s, tmp_path / f"{end_s}-{video.name}") for video in videos]
        evidence = detect(cut, lens, introductions_s=introductions_s).evidence
        return {replace(item, t=0, end_s=min(item.end_s, 14)) for item in evidence if item.start_s < 14}

    assert (evidence := before_14_s(15.2)) == before_14_s(21)
    assert any(isinstance(item, Watched) and item.end_s == 14 for item in evidence)


@pytest.mark.parametrize("name", ["play.mp4", "two_cameras-0.mp4"])
def test_a_scene_outlasts_moving_people_and_dimmed_light_but_not_a_turn_of_the_camera(name):
    with VideoFile(FOOTAGE / name) as video:
        first, later = (frame.rgb() for number, frame in zip(range(301), video, strict=False) if number % 300 == 0)
    scene, width = scene_of(frame_of(0, first)), later.shape[1]
    assert is_same_view(scene, scene_of(frame_of(0, later // 2)))
    for share in (1 / 20, 1 / 6, 1 / 3, 1 / 2):
        assert not is_same_view(scene, scene_of(frame_of(0, np.roll(later, round(share * width), axis=1))))


def test_someone_who_sits_down_after_the_opening_of_a_video_gets_the_next_seat(tmp_path):
    with VideoFile(FOOTAGE / "two_cameras-0.mp4") as source:
        pictures = [frame.rgb(800) for frame in islice(source, 0, None, 6)]
    with av.open(tmp_path / "late.mp4", "w") as video:
        stream = video.add_stream("libx264", rate=5, width=800, height=450, options={"preset": "ultrafast"})
        for number, picture in enumerate(pictures + pictures[::-1]):
            shown = picture.copy()
            shown[:, : 260 * (number < 52)] = 90
            video.mux(stream.encode(av.VideoFrame.from_ndarray(shown, "rgb24")))
        video.mux(stream.encode())
    seats = detect([tmp_path / "late.mp4"], Lens(fov_deg=100)).seats
    assert [seat.places[0].x for seat in seats] == pytest.approx([0.49, 0.79, 0.19], abs=0.03)
