"""What the release of format 2 stored. Every later release must open it: never edit these folders.

`format2/` is a journal with every kind of line that the format added. `format2_phones/` is a whole session with four
phones, unfinished, from 3 s of the sample game's videos.
"""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from winkcam.capture.layout import Layout
from winkcam.capture.rig import LiveRig
from winkcam.cli import main
from winkcam.game import Place, result
from winkcam.play import LiveSession
from winkcam.store.journal import read_journal
from winkcam.store.recording import Recording
from winkcam.store.resume import find_interrupted
from winkcam.vision.faces import face_tracker
from winkcam.vision.pipeline import Pipeline

JOURNAL, SESSION = Path(__file__).with_name("format2"), Path(__file__).with_name("format2_phones")
NAMES = {"red": "Anna", "blue": "Zoë", "green": "Chen", "yellow": "Dev"}
RESULT = {
    "over": False,
    "scores": {"red": 4, "blue": 5, "green": 3, "yellow": 4},
    "winners": [],
    "rulings": [{"verdict": "seen"}],
}


@pytest.fixture
def session(tmp_path):
    return shutil.copytree(SESSION, tmp_path / "session")


def test_the_journals_game():
    assert result(read_journal(JOURNAL).game) == {
        "over": True,
        "scores": {"red": 5, "blue": 3, "green": 5, "yellow": 4, "purple": 4},
        "winners": ["red", "green"],
        "rulings": [{"verdict": "clear"}, {"verdict": "cannot_tell"}],
    }


def test_the_sessions_seating_faces_and_readings():
    recording = Recording(SESSION)
    red = recording.plan.player("red")
    assert (recording.plan.names, recording.plan.lenses[3].layout) == (NAMES, Layout.SELFIE)
    assert [(facing.target, facing.yaw_deg) for facing in red.seat.facings] == [(1, 40.0), (2, 8.1), (3, -31.1)]
    for colour in NAMES:
        frames = list(recording.frames(colour))
        assert (len(frames), frames[0].rgb.shape) == (90, (256, 256, 3))
    (green,) = recording.plan.seat_of("green").face_ids
    winking = next(recording.faces.readings(green, 1.35, 1.4))
    assert winking.right_shut > 0.7 > 0.4 > winking.left_shut


def test_the_session_replays(session):
    printed = CliRunner().invoke(main, ["replay", str(session), "--json"])
    assert json.loads(printed.stdout) == RESULT
    story = CliRunner().invoke(main, ["replay", str(session), "--no-window"])
    assert (story.exit_code, "Chen" in story.stdout) == (0, True)


def test_the_session_resumes(session):
    found = find_interrupted(session)
    assert (found.plan.names, found.plan.hands["green"], len(found.notes)) == (NAMES, (1, 7), 1)
    with LiveRig(face_tracker) as rig, LiveSession.resume(Pipeline(rig), session) as resumed:
        assert result(resumed.game) == RESULT
        assert len(resumed.excerpt("green", 1.01, 2.01).frames) == 30
        resumed.submit(Place(resumed.now_s(), "green", 6))
    assert read_journal(session).game.last.move.card == 6
