"""Who is taken for a phone's owner, on the sample game's rendered selfies."""

from functools import cache
from itertools import islice

import cv2
import numpy as np
import pytest

from tests.frames import frame_of
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.video_file import VideoFile
from winkcam.play.demo.script import load_script
from winkcam.vision.faces import face_tracker
from winkcam.vision.faces.mesh import FaceDetector
from winkcam.vision.seating import FacePosition

STEP_S = 0.1


@cache
def selfie(player):
    """In a dark top, like all the others."""
    with VideoFile(load_script().players[player].video) as video:
        picture = cv2.resize(next(islice(video, 5, None)).rgb(), (384, 512))
    picture[400:] = 30
    return picture


def beside(left, right):
    return np.hstack([left, right])


def larger(picture):
    return cv2.resize(picture[60:444, 48:336], (384, 512))


class Phone:
    def __init__(self):
        self.tracker, self.t_s = face_tracker(0, Lens(Layout.SELFIE), colour=False), 0.0

    def see(self, picture, seconds):
        """The readings that count."""
        readings = []
        for _ in range(round(seconds / STEP_S)):
            self.t_s += STEP_S
            ((reading, _),) = self.tracker.read(frame_of(self.t_s, np.ascontiguousarray(picture)))
            readings += [reading] * reading.found
        return readings

    def hold(self):
        self.tracker.hold([FacePosition(0, 0, 0.5, 0.5, 0.3)], eyes_only=True)
        return self

    @property
    def asks(self):
        return self.tracker.status.changed_faces == {0}


def owned_by(picture):
    phone = Phone()
    phone.see(picture, 2.5)
    return phone.hold()


@pytest.mark.parametrize("other", [1, 2, 3])
def test_someone_else_from_the_first_frame_of_a_game_is_asked_about_and_the_owner_is_taken_back(other):
    phone = owned_by(selfie(0))
    phone.see(selfie(0) * 0, 1.5)
    assert phone.see(selfie(other), 3) == [] and phone.asks
    assert len(phone.see(selfie(0), 1)) >= 8 and not phone.asks


def test_someone_else_who_is_there_without_a_break_counts_for_nothing():
    assert owned_by(selfie(0)).see(selfie(1), 3) == []


def test_after_a_crash_nobody_counts_until_they_confirm():
    phone = Phone().hold()
    assert phone.see(selfie(0), 3) == [] and phone.asks
    phone.tracker.confirm(0)
    assert len(phone.see(selfie(0), 3)) == 30 and not phone.asks
    phone.see(selfie(0) * 0, 1.5)
    assert phone.see(selfie(1), 1) == []


def test_a_larger_neighbour_is_never_followed_even_while_the_owner_is_gone():
    wall, neighbour = selfie(0) * 0 + 90, larger(selfie(1))
    phone = owned_by(beside(selfie(0), wall))
    assert len(phone.see(beside(selfie(0), neighbour), 3)) == 30
    assert phone.see(beside(wall, neighbour), 3) == []
    back = phone.see(beside(selfie(0), neighbour), 4)
    assert back and all(reading.x < 0.5 for reading in back)


def test_in_the_set_up_the_phone_may_be_handed_to_its_owner():
    phone = Phone()
    phone.see(selfie(1), 2.5)
    phone.see(selfie(0), 3)
    assert phone.tracker.status.owner_since_s > 2.5 and not phone.asks
    assert len(phone.hold().see(selfie(0), 1)) == 10


def test_the_owner_is_kept_through_a_push_a_change_of_light_and_time_away():
    phone = owned_by(selfie(0))
    assert phone.see(np.roll(selfie(0), 90, axis=1), 0.5)
    phone.see(selfie(0) * 0, 3)
    assert len(phone.see((selfie(0) * (0.6, 0.5, 0.4)).astype(np.uint8), 1)) >= 8


def test_the_detector_rests_while_the_owner_is_followed(monkeypatch):
    phone = owned_by(selfie(0))
    monkeypatch.delattr(FaceDetector, "find")
    assert len(phone.see(selfie(0), 12)) == 120
