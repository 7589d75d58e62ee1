"""Cameras that move, turn over or change size, and players who change chairs: the project's footage, transformed."""

import json
from functools import cache
from itertools import islice

import av
import cv2
import numpy as np
import pytest

from tests.accuracy.footage import FOOTAGE
from tests.frames import frame_of
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import TrackerStatus
from winkcam.capture.video_file import VideoFile
from winkcam.vision.detect import detect
from winkcam.vision.faces import face_tracker
from winkcam.vision.table.seat_finder import places_of

PANORAMA, WEBCAM = Lens(Layout.PANORAMA), Lens(fov_deg=100)
STEP_S = 0.1


@cache
def first_picture(name):
    with VideoFile(FOOTAGE / name) as video:
        return next(iter(video)).rgb()


class Table:
    """A tracker that has got to know everyone in a picture, and holds their places as in a game."""

    def __init__(self, name, lens, prepare=lambda picture: picture, held=True):
        self.picture, self.t_s = prepare(first_picture(name)), 0.0
        self.tracker = face_tracker(0, lens, colour=False, is_recording=not held)
        self.places = sorted(places_of(self.see(self.picture).values(), {0: lens}), key=lambda place: place.x)
        if held:
            self.tracker.hold(self.places)
        self.before = self.see(self.picture, frames=4, step_s=0.5)

    def see(self, picture, frames=1, step_s=STEP_S):
        """The faces that are read in the last frame."""
        for _ in range(frames):
            self.t_s += step_s
            sightings = self.tracker.read(frame_of(self.t_s, np.ascontiguousarray(picture)))
        return {reading.face: reading for reading, _ in sightings if reading.found}

    def is_as_before(self, readings):
        """Each is its own player: where they were, and turned as they were."""
        return all(
            (now.x, now.y) == pytest.approx((self.before[face].x, self.before[face].y), abs=0.015)
            and now.yaw_deg == pytest.approx(self.before[face].yaw_deg, abs=5)
            for face, now in readings.items()
        )

    def chair(self, number):
        width, place = self.picture.shape[1], self.places[number]
        middle, half = round(place.x * width), round(1.2 * self.places[0].size * width)
        return np.s_[:, middle - half : middle + half]


def zoomed(picture, zoom, left):
    height, width = picture.shape[:2]
    matrix = np.array([[zoom, 0, -left * width * zoom], [0, zoom, (1 - zoom) * height / 2]])
    return cv2.warpAffine(picture, matrix, (width, height))


@pytest.mark.parametrize(("steps", "held"), [(1, True), (10, True), (1, False)])
def test_a_camera_knocked_round_by_one_seat_gives_nobody_their_neighbour_s_face(steps, held):
    table = Table("play.mp4", PANORAMA, held=held)
    assert table.tracker.status.moved_s is None
    for turn in np.linspace(0, table.picture.shape[1] / 6, steps + 1)[1:]:
        knocked = np.roll(table.picture, round(turn), axis=1)
        assert table.see(knocked, step_s=1 / 30) == {}
    after = table.see(knocked, frames=2)
    assert after.keys() == table.before.keys()
    assert table.is_as_before(after)
    assert table.tracker.status.moved_s is not None


@pytest.mark.parametrize("steps", [1, 15])
def test_a_camera_that_frames_by_itself_is_followed_in_and_out(steps):
    table = Table("two_cameras-0.mp4", WEBCAM)
    for share in np.linspace(0, 1, steps + 1)[1:]:
        close_up = zoomed(table.picture, 1 + 0.5 * share, share / 3)
        assert table.is_as_before(table.see(close_up))
    assert table.see(close_up, frames=2).keys() == {place.face for place in table.places[1:]}
    after = table.see(table.picture, frames=4)
    assert len(after) == 3
    assert table.is_as_before(after)


def test_a_camera_that_is_moved_in_the_dark_is_followed_and_so_is_the_rematch():
    table = Table("play.mp4", PANORAMA)
    table.see(table.picture * 0, frames=3, step_s=1)
    moved = np.roll(table.picture, table.picture.shape[1] // 3, axis=1)
    for places in (table.places, None, table.places):
        table.tracker.hold(places)
        after = table.see(moved, frames=3)
    assert len(after) == 6
    assert table.is_as_before(after)


def test_a_dimmed_lamp_is_no_move_and_no_change_of_chairs():
    table = Table("two_cameras-0.mp4", WEBCAM)
    table.see(table.picture * 0, step_s=2)
    dimmed = (table.picture * (0.7, 0.65, 0.6)).astype(np.uint8)
    assert len(table.see(dimmed, frames=3, step_s=0.9)) == 3
    assert table.tracker.status == TrackerStatus()


@pytest.mark.parametrize("held", [True, False])
@pytest.mark.parametrize("change", [lambda p: cv2.resize(p, None, fx=1.5, fy=1.5), lambda p: p[:, 160:-160]])
def test_a_change_of_resolution_keeps_the_seats(change, held):
    table = Table("two_cameras-0.mp4", WEBCAM, held=held)
    after = table.see(change(table.picture), frames=2)
    assert len(after) == 3
    assert after.keys() == table.before.keys()
    assert table.is_as_before(after)
    assert table.tracker.status.moved_s is None


@pytest.mark.parametrize("away_s", [0, 3])
def test_two_players_who_swap_chairs_are_not_read_until_they_go_back_or_are_confirmed(away_s):
    table = Table("play.mp4", PANORAMA)
    one, other, swapped = table.chair(1), table.chair(3), table.picture.copy()
    faces = {table.places[1].face, table.places[3].face}
    swapped[one] = swapped[other] = 90
    for _ in range(away_s):
        table.see(swapped, step_s=1)
    swapped[one], swapped[other] = table.picture[other], table.picture[one]
    for _ in range(7):
        assert table.see(swapped, step_s=0.4).keys() == table.before.keys() - faces
    assert table.tracker.status.changed_faces == faces
    assert table.tracker.status.moved_s is None
    table.tracker.confirm(table.places[1].face)
    assert table.see(swapped).keys() == table.before.keys() - {table.places[3].face}
    swapped[other] = table.picture[other]
    assert table.places[3].face in table.see(swapped, frames=3)
    assert table.tracker.status.changed_faces == set()


@pytest.mark.parametrize(
    ("name", "lens", "turns", "faces"),
    [*(("two_cameras-0.mp4", WEBCAM, turns, 3) for turns in range(4)), ("play.mp4", PANORAMA, 2, 6)],
)
def test_a_picture_is_read_upright_from_its_first_frame(name, lens, turns, faces):
    tracker = face_tracker(0, lens)
    readings = [r for r, _ in tracker.read(frame_of(0, first_picture(name)).turned(-turns)) if r.found]
    assert tracker.status.quarter_turns == turns
    assert len(readings) == faces
    seats = json.loads((FOOTAGE / name.removesuffix(".mp4").removesuffix("-0")).with_suffix(".json").read_text())[
        "seats"
    ]
    places = sorted((reading.x, reading.y) for reading in readings)
    assert np.array(places) == pytest.approx(np.array([(seat["x"], seat["y"]) for seat in seats[:faces]]), abs=0.06)


@pytest.mark.parametrize("name", ["back_to_back-1.mp4", "back_to_back-3.mp4"])
def test_a_lone_player_who_looks_aside_does_not_turn_the_picture(name):
    tracker = face_tracker(0, WEBCAM)
    assert any(reading.found for reading, _ in tracker.read(frame_of(0, first_picture(name))))
    assert tracker.status.quarter_turns == 0


def test_a_camera_that_is_turned_over_in_a_game_keeps_its_seats():
    table = Table("two_cameras-0.mp4", WEBCAM)
    upside_down = np.rot90(table.picture, 2)
    assert all(table.is_as_before(table.see(upside_down, step_s=0.2)) for _ in range(20))
    assert table.tracker.status.quarter_turns == 2
    assert table.see(upside_down).keys() == table.before.keys()


def test_detect_warns_of_a_turned_picture_and_a_move_and_gives_the_seats_from_before(tmp_path):
    with VideoFile(FOOTAGE / "two_cameras-0.mp4") as source:
        pictures = [frame.rgb() for frame in islice(source, 0, None, 75)]
    with av.open(tmp_path / "a.mp4", "w") as video:
        stream = video.add_stream("libx264", rate=5, height=720, width=1280, options={"preset": "ultrafast"})
        for picture in pictures[:2] + [np.roll(picture, 100, axis=1) for picture in pictures[2:]]:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.rot90(picture, 2).copy(), "rgb24")))
        video.mux(stream.encode())
    detection = detect([tmp_path / "a.mp4"], WEBCAM)
    assert [seat.places[0].x for seat in detection.seats] == pytest.approx([0.19, 0.49, 0.79], abs=0.025)
    turned, moved = detection.warnings
    assert "at 0.0 s the picture is upside down" in turned
    assert "at 0.4 s the camera moves" in moved
