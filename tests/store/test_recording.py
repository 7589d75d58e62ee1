import random
import shutil
from dataclasses import replace

import av
import numpy as np
import pytest

from tests.scripted import CAMERA, FPS, PLAN, portrait, shows, sighting
from winkcam.errors import InputError
from winkcam.game import Place
from winkcam.store import face_codec, readings
from winkcam.store.faces import StoredFaces
from winkcam.store.journal import write_journal
from winkcam.store.plan import write_plan
from winkcam.store.recorder import KEEP_S, KEEP_SAVED_S, MOST_PINS, FaceBuffer, Recorder
from winkcam.store.recording import Recording
from winkcam.vision.reading import PORTRAIT_PX, FaceId, Sighting

TIMES_S = [n / FPS for n in range(45 * FPS) if not 300 < n < 330]
EVENTS = [PLAN.start(), Place(4, "red", 12)]


def store(folder, sightings, plan=PLAN):
    write_plan(folder, plan)
    write_journal(folder / "journal.jsonl", EVENTS)
    with Recorder(folder) as recorder:
        for each in sightings:
            recorder.add(each)
    return folder


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return store(tmp_path_factory.mktemp("session"), (sighting(face, t_s) for t_s in TIMES_S for face in (0, 1)))


@pytest.fixture
def copy(stored, tmp_path):
    return shutil.copytree(stored, tmp_path / "Zoë’s game, 100%d")


def test_a_seek_lands_on_the_very_frame(copy):
    recording, rng = Recording(copy), random.Random(1)
    for start_s in [0, 15.5, 19.99, 20, 20.5, 44.9, 50, *(rng.uniform(0, 45) for _ in range(20))]:
        frames = list(recording.frames("blue", start_s, start_s + 1.2))
        assert [frame.t_s for frame in frames] == [t_s for t_s in TIMES_S if -6e-4 < t_s - start_s < 1.2006]
        assert all(shows(frame, 1) for frame in frames)


def test_readings_and_portraits_pair_up(stored):
    recording = Recording(stored)
    assert [each.reading.t_s for each in recording.faces.sightings(FaceId(0, 1))] == TIMES_S
    assert [each.t_s for each in recording.readings()] == sorted(TIMES_S * 2)
    assert recording.duration_s == TIMES_S[-1]


def test_a_segment_is_an_ordinary_short_video(stored):
    first, *others = sorted(stored.glob("faces/camera0-face0/*.mkv"))
    with av.open(str(first)) as container:
        assert container.duration / av.time_base == pytest.approx(20, abs=1)
        assert next(container.decode()).time == 0
    assert len(others) == 2


def test_the_last_frames_before_a_stall_are_put_on_disk(tmp_path):
    with Recorder(tmp_path) as recorder:
        for t_s in TIMES_S[:30]:
            recorder.add(sighting(0, t_s))
            recorder.finish_idle()
        recorder.finish_idle()
        assert [frame.t_s for frame in StoredFaces(tmp_path).frames(FaceId(0, 0))] == TIMES_S[:30]
    assert len(list(tmp_path.rglob("*.mkv"))) == 1


def test_pictures_from_before_and_after_a_stall_play_on_from_memory_and_from_disk(tmp_path):
    times_s = [*TIMES_S[:30], TIMES_S[60], *TIMES_S[90:120]]
    with Recorder(tmp_path) as recorder:
        for t_s in times_s:
            recorder.add(sighting(1, t_s))
            for _ in range(2 if t_s in (TIMES_S[29], TIMES_S[60]) else 0):
                recorder.finish_idle()
    for store in (recorder.recent, StoredFaces(tmp_path)):
        frames = list(store.frames(FaceId(0, 1), 0, 60))
        assert [frame.t_s for frame in frames] == times_s
        assert all(shows(frame, 1) for frame in frames)


def test_damaged_and_foreign_files_cost_only_their_own_frames(copy, capfd):
    first, second, _ = sorted(copy.glob("faces/camera0-face1/*.mkv"))
    first.write_bytes(first.read_bytes()[: first.stat().st_size // 2])
    second.write_bytes(b"")
    for name in ("._000000000.mkv", "Thumbs.db", "000000000 (copy).mkv"):
        first.with_name(name).write_bytes(b"x")
    frames = list(Recording(copy).frames("blue"))
    assert all(shows(frame, 1) for frame in frames)
    assert {frame.t_s for frame in frames} >= {0, 5, 44}
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("lost", ["faces", "table.toml"])
def test_without_video_or_seating_the_moves_are_still_there(copy, lost):
    (copy / lost).rename(copy.parent / lost)
    recording = Recording(copy)
    assert (recording.journal.events, recording.has_video, list(recording.frames("red"))) == (EVENTS, False, [])


def test_the_seating_of_another_game_is_refused(copy):
    write_plan(copy, replace(PLAN, players=PLAN.players[1:]))
    with pytest.raises(InputError, match="lists other players"):
        _ = Recording(copy).journal


def test_a_player_is_shown_from_the_camera_that_they_face(tmp_path):
    red, *others = PLAN.players
    (place,) = red.seat.places
    red = replace(red, seat=replace(red.seat, places=(place, replace(place, camera=1))))
    sightings = (
        Sighting(sighting(0, t_s, camera=camera, yaw_deg=60 * (camera == (t_s < 5))).reading, portrait(camera, t_s))
        for t_s in TIMES_S[:200]
        for camera in (0, 1)
    )
    store(tmp_path, sightings, replace(PLAN, players=(red, *others), cameras=(CAMERA, CAMERA)))
    frames = list(Recording(tmp_path).frames("red", 1))
    assert [frame.t_s for frame in frames] == TIMES_S[20:200]
    assert all(shows(frame, int(frame.t_s > 5)) for frame in frames)


@pytest.mark.parametrize("views", [8, 16])
def test_an_hour_of_noisy_faces_fits_a_gigabyte(tmp_path, views):
    rng, seconds = np.random.default_rng(0), 10
    grain = rng.normal(128, 8, (2 * PORTRAIT_PX, PORTRAIT_PX, 1)).repeat(3, axis=2).astype(np.uint8)
    with Recorder(tmp_path, views) as recorder:
        for frame in range(30 * seconds):
            recorder.add(Sighting(sighting(0, frame / 30).reading, grain[rng.integers(PORTRAIT_PX) :][:PORTRAIT_PX]))
    assert sum(path.stat().st_size for path in tmp_path.rglob("0*.*")) * views * 3600 / seconds < 1e9


def test_what_is_on_disk_soon_leaves_the_memory_and_every_moment_is_whole_in_one_of_them(tmp_path):
    view = FaceId(0, 0)
    with Recorder(tmp_path) as recorder:
        recorder.recent.pin(view, 1, 3)
        for t_s in TIMES_S:
            recorder.add(sighting(0, t_s))
        in_memory = [each.t_s for each in recorder.recent.readings(view, 0, 99)]
        on_disk = [each.t_s for each in StoredFaces(tmp_path).frames(view)]
    assert in_memory[-1] - in_memory[0] < KEEP_SAVED_S + 2 * face_codec.KEY_EVERY_S
    assert in_memory[-1] == TIMES_S[-1]
    assert on_disk == TIMES_S[: len(on_disk)]
    assert on_disk[-1] > in_memory[0] + 20


def test_memory_holds_a_bounded_time_however_long_the_evening():
    recent, view = FaceBuffer(), FaceId(0, 0)
    for second in range(3000):
        recent.add(view, readings.pack(sighting(0, second).reading), face_codec.EncodedFace(second, b"", is_key=True))
        if second % 20 == 0:
            recent.pin(view, second - 2, second)
    assert KEEP_S < len(list(recent.readings(view, 0, 3000))) <= KEEP_S + 2 + 3 * MOST_PINS
