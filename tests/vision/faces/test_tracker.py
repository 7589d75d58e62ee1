from dataclasses import replace

import numpy as np
import pytest

from tests.accuracy.footage import FOOTAGE
from tests.frames import frame_of
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.video_file import VideoFile
from winkcam.vision.faces import face_tracker
from winkcam.vision.faces.portrait_tracker import PortraitTracker, StoredFrame
from winkcam.vision.reading import FROZEN_CHANGE
from winkcam.vision.table.seat_finder import places_of

PANORAMA = Lens(Layout.PANORAMA)


@pytest.fixture(scope="module")
def table():
    """One picture of six players."""
    with VideoFile(FOOTAGE / "play.mp4") as video:
        return next(iter(video)).rgb()


def sightings_in(pictures, lens=PANORAMA, eyes_only=False):
    tracker = face_tracker(0, lens)
    tracker.hold(None, eyes_only=eyes_only)
    return [tracker.read(frame_of(number / 30, picture)) for number, picture in enumerate(pictures)]


def found_at(sightings):
    return sorted(reading.x for reading, _ in sightings if reading.found)


def test_faces_are_read_in_the_first_frame_on_the_seam_and_in_every_layout(table):
    across = found_at(sightings_in([table])[0])
    assert len(across) == 6
    on_the_seam = np.roll(table, -round(across[2] * table.shape[1]) + 20, axis=1)
    sphere = np.pad(on_the_seam, ((704, 704), (0, 0), (0, 0)))
    strips = np.vstack(np.hsplit(on_the_seam, 2))
    shifted = sorted((x - across[2] + 20 / table.shape[1]) % 1 for x in across)
    for picture, lens in ((on_the_seam, PANORAMA), (sphere, PANORAMA), (strips, Lens(Layout.STRIPS))):
        assert found_at(sightings_in([picture], lens)[0]) == pytest.approx(shifted, abs=0.003)


def test_a_frozen_picture_shows_no_change(table):
    assert all(reading.change <= FROZEN_CHANGE for reading, _ in sightings_in([table] * 4)[-1])


def test_a_face_that_sways_is_followed_without_the_mesh_and_its_eyes_read_the_same(table):
    reading = min(sightings_in([table])[0], key=lambda sighting: abs(sighting.reading.yaw_deg)).reading
    x, half = round(reading.x * table.shape[1]), round(1.5 * reading.face_px)
    pictures = [table[:, x - half + step : x + half + step].copy() for step in (0, 0, 0, 0, 1, 2, 3, 4, 4, 4)]
    first, *later = [each[0].reading for each in sightings_in(pictures, Lens(), eyes_only=True)][2:]
    assert all(reading.mesh_age_s > 0 for reading in later)
    assert later[-1].left_iris_deg == pytest.approx(first.left_iris_deg, abs=3)


def test_the_mesh_keeps_up_with_lips_and_nods_unless_only_the_eyes_count(table):
    assert max(reading.mesh_age_s for sightings in sightings_in([table] * 12) for reading, _ in sightings) < 0.15


def test_faces_keep_their_numbers_through_a_blackout(table):
    first, *_, dark, _, _, _, _, _, _, _, last = sightings_in([table] * 3 + [table * 0] * 40 + [table] * 8)
    assert found_at(dark) == []
    assert {r.face: r.x for r, _ in last if r.found} == pytest.approx({r.face: r.x for r, _ in first}, abs=0.003)


def test_stored_portraits_read_as_the_live_ones_did(table):
    live = [sightings[0] for sightings in sightings_in([table] * 3)]
    tracker = PortraitTracker()
    again = [tracker.read(StoredFrame.of([sighting]))[0].reading for sighting in live][-1]
    assert again[:7] == live[-1].reading[:7]
    assert again.yaw_deg == pytest.approx(live[-1].reading.yaw_deg, abs=3)


def test_in_a_game_an_empty_seat_waits_for_its_player_and_nobody_else_is_followed():
    lens = Lens(fov_deg=100)
    tracker = face_tracker(0, lens)
    with VideoFile(FOOTAGE / "passers.mp4") as video:
        frames = iter(video)
        places = places_of([reading for reading, _ in tracker.read(next(frames))], {0: lens})
        tracker.hold([replace(max(places, key=lambda place: place.x), face=42)])
        tracker.confirm(42)
        readings = [reading for frame in frames for reading, _ in tracker.read(frame)]
    assert {reading.face for reading in readings} == {42}
    assert all(reading.found for reading in readings if reading.t_s < 7 or reading.t_s > 20)
    assert not any(reading.found for reading in readings if 10.5 < reading.t_s < 16)


def test_a_face_that_fills_the_picture_is_found(table):
    reading = min(sightings_in([table])[0], key=lambda sighting: abs(sighting.reading.yaw_deg)).reading
    x, y, half = round(reading.x * table.shape[1]), round(reading.y * table.shape[0]), round(0.55 * reading.face_px)
    assert len(found_at(sightings_in([table[y - half : y + half, x - half : x + half].copy()], Lens())[0])) == 1
