"""Rendered faces through the real detector."""

import json
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tests.game.playing import FOUR, watched
from tests.replay.party import ONE_FACE, ONE_FACE_WINKS_S, contents, has_the_winks
from winkcam.capture.layout import Lens
from winkcam.capture.source import Camera, Source
from winkcam.cli import main
from winkcam.game import Review, Signal, Verdict
from winkcam.replay.marks import Marks, missed_signal, save_marks
from winkcam.replay.replay import open_session
from winkcam.replay.second_look import take_second_look
from winkcam.setup.profiles import Profile, save_profile
from winkcam.store.journal import write_journal
from winkcam.store.plan import SeatedPlayer, TablePlan, write_plan
from winkcam.store.recorder import Recorder
from winkcam.store.recording import Recording
from winkcam.vision.detect import detect
from winkcam.vision.seating import Seat
from winkcam.vision.signals.closure import default_profile
from winkcam.vision.thresholds import load_thresholds

LENS = Lens(fov_deg=90)


@pytest.fixture(scope="module")
def misjudged(tmp_path_factory):
    """A session whose detector missed both of Red's winks, saw one that was none, and convicted Red of it."""
    folder = tmp_path_factory.mktemp("misjudged")
    with Recorder(folder) as recorder:
        seats = [*detect([ONE_FACE], LENS, on_sighting=recorder.add).seats, Seat(1), Seat(2), Seat(3)]
    players = tuple(SeatedPlayer(colour, colour.upper(), seat) for colour, seat in zip(FOUR, seats, strict=True))
    plan = TablePlan(players, (Camera(Source.of_file(ONE_FACE), LENS),), referee_only=True)
    write_plan(folder, plan)
    phantom = Signal(3, "red", "wink", 2.0, 2.3, 0.9, ("blue",))
    events = [plan.start(), phantom, watched(0, 15, player="red"), Review(4, "red", "blue", Verdict.SEEN)]
    write_journal(folder / "journal.jsonl", events)
    real = [missed_signal("red", "wink", start_s, start_s + 0.48, None) for start_s in ONE_FACE_WINKS_S]
    save_marks(folder / "marks.toml", replace(Marks().toggled(phantom), missed=frozenset(real)))
    return folder


def test_it_reports_what_would_differ_and_leaves_every_byte(misjudged):
    before = contents(misjudged)
    result = CliRunner().invoke(main, ["replay", str(misjudged), "--reanalyse", "--json"])
    *changes, verdict, summary = map(json.loads, result.stdout.splitlines())
    assert [change["then"]["start"] for change in changes if change["now"] is None] == [2.0]
    found_s = [change["now"]["start"] for change in changes if change["now"] and change["now"]["confidence"] >= 0.5]
    assert has_the_winks(found_s)
    assert verdict.pop("now") != "seen" and verdict == {"type": "verdict", "dispute": 1, "t": 4, "then": "seen"}
    assert summary["accuracy"] == {"found": 2, "missed": 0, "false_calls": len(found_s) - 2}
    assert contents(misjudged) == before


def test_it_uses_todays_profiles_and_tells_people(misjudged):
    save_profile(Profile("Red", default_profile(load_thresholds())))
    printed = CliRunner().invoke(main, ["replay", str(misjudged), "--reanalyse"]).stdout
    assert printed.startswith("With today’s profiles of RED.")
    assert "0:02.0  then: RED winked at BLUE. Confidence 90%.\n           now:  nothing" in printed
    assert "1 of 1 verdict would differ." in printed


def test_lost_video_is_named_and_progress_is_told(party):
    for segment in party.glob("faces/*/*.mkv"):
        if segment != party / "faces" / "camera0-face0" / "000020000.mkv":
            segment.unlink()
    done_s = []
    look = take_second_look(open_session(party), lambda t_s, total_s: done_s.append(t_s / total_s))
    assert "the pictures of 2,351 readings are missing" in look.notices[0]
    assert done_s == sorted(done_s) and done_s[-1] == pytest.approx(1, abs=0.01)


def test_a_face_that_the_game_had_disowned_is_not_revived(misjudged, tmp_path):
    recording = Recording(shutil.copytree(misjudged, tmp_path / "game", ignore=shutil.ignore_patterns("faces")))
    with Recorder(recording.folder) as recorder:
        for sighting in Recording(misjudged).faces.sightings(recording.views()[0]):
            recorder.add(sighting.as_lost() if 4 < sighting.reading.t_s < 8 else sighting)
    look = take_second_look(open_session(recording.folder), lambda *_: None)
    found_s = [pair.after.start_s for pair in look.signals if pair.after]
    assert not any(4 < start_s < 8 for start_s in found_s)
    assert any(abs(start_s - ONE_FACE_WINKS_S[1]) < 0.25 for start_s in found_s)
