"""`format1/` is a session of format 1, from 3 s of the sample game. Every release must open it: never edit it."""

import shutil
from pathlib import Path

import pytest

from winkcam.capture.layout import Layout
from winkcam.game import result
from winkcam.store.folders import THRESHOLDS_NAME
from winkcam.store.recording import Recording
from winkcam.store.resume import find_interrupted
from winkcam.vision.thresholds import load_thresholds

FOLDER = Path(__file__).with_name("format1")


def test_its_game():
    assert result(Recording(FOLDER).journal.game) == {
        "over": True,
        "scores": {"red": 5, "blue": 4, "green": 4, "yellow": 3, "purple": 4},
        "winners": ["red"],
        "rulings": [{"verdict": "seen"}],
    }


def test_its_seating_and_calibration():
    recording = Recording(FOLDER)
    red, *_, purple = recording.plan.players
    assert (purple.name, purple.seat.signal) == ("Pürple 🎭", "nod")
    assert (red.seat.eyes.right.shut, red.seat.eyes.winks_with, red.seat.facings[0].yaw_deg) == (0.85, "left", 12)
    assert red.seat.places[0].x == pytest.approx(0.1, abs=0.01)
    assert (recording.plan.lenses[0].layout, recording.started.year) == (Layout.PANORAMA, 2026)


def test_its_faces_and_readings():
    recording = Recording(FOLDER)
    for colour in recording.plan.names:
        frames = list(recording.frames(colour))
        assert (len(frames), frames[0].rgb.shape) == (99, (256, 256, 3))
    (yellow,) = recording.plan.seat_of("yellow").face_ids
    winking = next(recording.faces.readings(yellow, 1.45, 1.5))
    assert winking.left_shut > 0.7 > 0.4 > winking.right_shut
    assert len(list(recording.faces.sightings(yellow))) == 99
    assert len(list(recording.faces.frames(yellow, 1.01, 2.01))) == 30


def test_unfinished_it_is_not_resumed_and_still_opens(tmp_path):
    journal = shutil.copytree(FOLDER, tmp_path / "session") / "journal.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:2]))
    found = find_interrupted(session=journal.parent)
    assert found.plan is None and "Past games" in found.notes[0]
    assert not Recording(journal.parent).journal.game.over


def test_its_thresholds():
    assert load_thresholds(FOLDER / THRESHOLDS_NAME).wink.shut == 0.55
