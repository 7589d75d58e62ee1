import os
import shutil
import time
from dataclasses import replace
from pathlib import Path

import pytest

from tests.scripted import (
    PLAN,
    ScriptedRig,
    accuse,
    call,
    dispute,
    full_disk,
    green_winks_at_red,
    shows,
)
from winkcam.capture.source import Camera, Source
from winkcam.errors import InputError
from winkcam.game import End, Signal, Watched
from winkcam.play import LiveSession, NoticeKind
from winkcam.store import disk
from winkcam.store.folders import check_can_record, free_folder, is_in_use
from winkcam.store.journal import read_journal
from winkcam.store.recording import Recording
from winkcam.store.resume import find_interrupted
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.table.aim import Aim


def kinds(session):
    return [notice.kind for notice in session.notices()]


def was_watched(folder, t_s):
    return any(isinstance(line, Watched) for line in read_journal(folder).game.evidence.touching(t_s, t_s))


def interrupt(folder, plan=PLAN, **options):
    rig = ScriptedRig(green_winks_at_red(3))
    with LiveSession.start(Pipeline(rig), plan, folder, **options) as session:
        call(session)
        rig.run_to(5)
    return session.folder


@pytest.mark.parametrize(
    ("kind", "ticks"), [(NoticeKind.CAMERA, True), (NoticeKind.GAP, False)], ids=["stall", "sleep"]
)
def test_time_without_frames_is_said_counts_as_a_gap_and_passes(tmp_path, kind, ticks):
    rig = ScriptedRig()
    with LiveSession.start(Pipeline(rig), PLAN, tmp_path) as session:
        call(session)
        rig.run_to(3)
        rig.run_to(10, frames=False, ticks=ticks)
        rig.run_to(10.3, frames=not ticks)
        assert kinds(session) == [kind]
        rig.run_to(12)
        accuse(session)
        assert dispute(rig, session).verdict == "cannot_tell"
        rig.run_to(31)
        assert kinds(session) == []
    assert [was_watched(tmp_path, t_s) for t_s in (2, 3.2, 9.9, 11)] == [True, False, False, True]
    frames = list(Recording(tmp_path).frames("red", 2, 12))
    assert all(shows(frame, 0) and not 3 < frame.t_s <= 10 for frame in frames)
    assert (frames[0].t_s, frames[-1].t_s) == (2, 12)


def test_a_full_disk_loses_no_move_and_no_signal(tmp_path, monkeypatch, capfd):
    rig = ScriptedRig(green_winks_at_red(7))
    with LiveSession.start(Pipeline(rig), PLAN, tmp_path) as session:
        rig.run_to(4)
        with full_disk(monkeypatch):
            call(session)
            rig.run_to(10)
            accuse(session)
            assert dispute(rig, session).verdict == "seen"
            assert session.excerpt("green", 6.5, 8).frames
            assert "not being saved: the disk is full" in session.notices()[0].text
            assert read_journal(tmp_path).game.steps == ()
        rig.run_to(22)
        session.excerpt("red", 21, 22)  # Waits for the recorder.
        assert kinds(session) == []
    journal = read_journal(tmp_path)
    assert (journal.game, journal.notices) == (session.game, [])
    assert [was_watched(tmp_path, t_s) for t_s in (2, 8.5, 15)] == [True, False, True]
    assert [bool(list(Recording(tmp_path).frames("red", t_s, t_s + 0.5))) for t_s in (1, 8, 21)] == [True, False, True]
    assert capfd.readouterr().err == ""


def test_an_error_that_swallows_a_signal_leaves_a_gap(tmp_path, monkeypatch):
    rig = ScriptedRig(green_winks_at_red(4))
    with LiveSession.start(Pipeline(rig), PLAN, tmp_path) as session:
        rig.run_to(3.5)
        call(session)
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(Aim, "targets", lambda *_: 1 / 0)
            rig.run_to(6)
        rig.run_to(10)
        accuse(session)
        assert dispute(rig, session).verdict == "cannot_tell"
    assert [was_watched(tmp_path, t_s) for t_s in (2, 4.2, 9)] == [True, False, True]


def test_video_stops_short_of_filling_the_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "free_bytes", lambda folder: 50_000_000)
    rig = ScriptedRig()
    with LiveSession.start(Pipeline(rig), PLAN, tmp_path) as session:
        rig.run_to(4)
        call(session)
        rig.run_to(6)
        accuse(session)
        assert dispute(rig, session).verdict == "clear"
        assert session.excerpt("green", 1, 6).frames
        assert "Faces are not being recorded: the disk is full" in session.notices()[0].text
    assert not Recording(tmp_path).has_video


def test_a_resumed_game_goes_on_after_a_gap_even_in_another_folder(tmp_path):
    folder = shutil.move(interrupt(tmp_path / "here"), tmp_path / "thère")
    with (folder / "journal.jsonl").open("a") as journal:
        journal.write('{"t": 5.1, "type": "pla')
    os.utime(folder / "journal.jsonl", (0, time.time() - 86_400))
    rig = ScriptedRig()
    with LiveSession.resume(Pipeline(rig), folder) as session:
        assert session.plan == PLAN
        assert session.now_s() == 65
        assert "cut short" in session.notices()[1].text
        rig.run_to(3)
        accuse(session)
        proof = dispute(rig, session).finding.proof
        assert all(shows(frame, 2) for frame in session.excerpt("green", proof.start_s, proof.end_s).frames or [None])
    assert read_journal(folder).game == session.game
    assert [was_watched(folder, t_s) for t_s in (4, 30, 66)] == [True, False, True]


def test_a_journal_saved_by_notepad_can_be_resumed(tmp_path):
    path = interrupt(tmp_path) / "journal.jsonl"
    path.write_bytes(path.read_text().strip().replace("\n", "\r\n").encode("utf-16"))
    with LiveSession.resume(Pipeline(ScriptedRig()), tmp_path) as session:
        accuse(session)
    assert len(read_journal(tmp_path).game.steps) == 3


def test_a_resumed_game_keeps_its_thresholds_and_its_promise_not_to_record(tmp_path, user_home):
    interrupt(tmp_path, record=False)
    (user_home / "calibration").mkdir()
    (user_home / "calibration" / "defaults.toml").write_text("format = 1\n[wink]\nshut = 0.99\n")
    rig = ScriptedRig()
    with LiveSession.resume(Pipeline(rig), tmp_path) as session:
        rig.run_to(2)
    assert session.thresholds.wink.shut != 0.99
    assert not (tmp_path / "faces").exists()


def test_a_password_is_not_stored_and_can_be_given_again(tmp_path):
    phone = Source.of_stream("rtsp://sam:hunter2@phone.invalid/live")
    interrupt(tmp_path, replace(PLAN, cameras=(Camera(phone, PLAN.lenses[0]),)))
    assert not any(b"hunter2" in path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file())
    for given in (phone, Source.of_file(Path("other.mp4"))):
        rig = ScriptedRig()
        with LiveSession.resume(Pipeline(rig), tmp_path, [given]):
            assert rig.cameras()[0].source is given


def test_only_the_last_game_is_offered_and_only_while_it_is_unfinished():
    assert find_interrupted() is None
    folder = interrupt(None)
    assert find_interrupted().folder == find_interrupted(folder).folder == folder
    with LiveSession.resume(Pipeline(ScriptedRig()), folder) as session:
        assert find_interrupted() is None
        session.submit(End(session.now_s()))
    assert find_interrupted() is None
    rematch = interrupt(free_folder(folder))
    assert (rematch.name, find_interrupted(folder).folder) == (f"{folder.name}-2", rematch)


def test_one_session_has_one_writer(tmp_path):
    with LiveSession.start(Pipeline(ScriptedRig()), PLAN, tmp_path):
        assert is_in_use(tmp_path)
        with pytest.raises(InputError, match="another winkcam is recording"):
            LiveSession.resume(Pipeline(ScriptedRig()), tmp_path)
    assert not is_in_use(tmp_path)
    with pytest.raises(InputError, match="already holds a session"):
        LiveSession.start(Pipeline(ScriptedRig()), PLAN, tmp_path)
    assert not is_in_use(tmp_path)


def test_folders_that_cannot_be_used_are_refused_by_cause(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="a file is in the way"):
        LiveSession.start(Pipeline(ScriptedRig()), PLAN, tmp_path / "file")
    with pytest.raises(InputError, match="a file is in the way"):
        check_can_record(tmp_path / "file" / "friday")
    check_can_record(tmp_path / "games" / "friday")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
    with pytest.raises(InputError, match="is not a winkcam session"):
        LiveSession.resume(Pipeline(ScriptedRig()), tmp_path)


def test_a_journal_cut_anywhere_has_no_span_without_its_signal(tmp_path):
    events = read_journal(interrupt(tmp_path)).events
    at, signal = next((at, event) for at, event in enumerate(events) if isinstance(event, Signal))
    earlier = [event for event in events[:at] if isinstance(event, Watched) and event.player == signal.player]
    assert all(span.end_s <= signal.start_s for span in earlier)


def test_a_game_whose_folder_vanishes_is_written_again_and_the_table_is_told_while_it_cannot_be(tmp_path):
    rig, folder = ScriptedRig(), tmp_path / "drive" / "game"
    with LiveSession.start(Pipeline(rig), PLAN, folder, record=False) as session:
        call(session)
        try:
            shutil.rmtree(folder.parent)
        except PermissionError:
            pytest.skip("Windows deletes no file that is open")
        folder.parent.touch()
        rig.run_to(3)
        assert session.notices()[0].text.startswith("The game is not being saved")
        folder.parent.unlink()
        accuse(session)
        rig.run_to(6)
        assert is_in_use(folder) and not session.notices()
    assert read_journal(folder).game == session.game and find_interrupted(folder).plan.names == PLAN.names
