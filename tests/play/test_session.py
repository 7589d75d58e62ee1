import json
from dataclasses import replace

import pytest

from tests.scripted import FPS, PLAN, ScriptedRig, accuse, call, dispute, green_winks_at_red, shows
from tests.vision.readings import LOST
from winkcam.game import FORMAT, IllegalMove, Place, Review, Signal, Verdict, public_view
from winkcam.play import LiveSession
from winkcam.store import recorder
from winkcam.store.folders import list_sessions
from winkcam.store.journal import read_journal
from winkcam.store.recording import Recording
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.seating import Seat


@pytest.mark.parametrize(
    ("acts", "verdict"),
    [(green_winks_at_red(5), "seen"), ([], "clear"), ([(2, 5, 5.5, LOST)], "cannot_tell")],
)
def test_a_dispute_is_ruled_from_what_was_seen_and_stored_with_its_verdict(tmp_path, acts, verdict):
    rig = ScriptedRig(acts)
    with LiveSession.start(Pipeline(rig), PLAN, tmp_path) as session:
        rig.run_to(4)
        call(session)
        rig.run_to(7)
        accuse(session)
        assert dispute(rig, session).verdict == verdict
        lines = map(json.loads, (tmp_path / "journal.jsonl").read_text().splitlines())
    assert [line["verdict"] for line in lines if line["type"] == "dispute"] == [verdict]
    assert read_journal(tmp_path).game == session.game


@pytest.mark.parametrize(("acts", "verdict"), [([], "clear"), ([(2, 5, 5.6, LOST)], "cannot_tell")])
def test_an_old_gap_prevents_clear_and_the_session_makes_none_of_its_own(acts, verdict):
    rig = ScriptedRig(acts)
    rig.run_to(1)
    with LiveSession.start(Pipeline(rig), PLAN, record=False, format=FORMAT) as session:
        rig.run_to(4.1)
        call(session)
        rig.run_to(9)
        session.reseat({player.colour: player.seat for player in PLAN.players}, 9)
        rig.run_to(13)
        session.swap_chairs("blue", "yellow")
        rig.run_to(30)
        accuse(session)
        assert dispute(rig, session).verdict == verdict


def test_a_move_is_on_disk_at_once_and_an_illegal_one_never():
    with LiveSession.start(Pipeline(ScriptedRig()), PLAN) as session:
        call(session)
        with pytest.raises(IllegalMove):
            session.submit(Place(1, "red", 13))
        assert list_sessions() == [session.folder]
        assert read_journal(session.folder).events[1:] == [Place(0, "red", 12)]


def test_a_signal_is_in_the_journal_within_half_a_second_of_its_end(tmp_path):
    rig = ScriptedRig(green_winks_at_red(3))
    with LiveSession.start(Pipeline(rig), PLAN, tmp_path):
        rig.run_to(3.9)
        (signal,) = (event for event in read_journal(tmp_path).events if isinstance(event, Signal))
    assert (signal.player, signal.targets[0]) == ("green", "red")


def test_it_says_when_it_has_caught_up(tmp_path):
    rig = ScriptedRig()
    with LiveSession.start(Pipeline(rig), PLAN, tmp_path) as session:
        rig.run_to(3)
        rig.run_to(5.5)
        assert session.has_decided(4)


def test_the_table_overrules(tmp_path):
    rig = ScriptedRig()
    with LiveSession.start(Pipeline(rig), replace(PLAN, referee_only=True), tmp_path) as session:
        rig.run_to(12)
        session.submit(Review(11, "green", "red"))
        session.overrule(Verdict.SEEN)
    (ruling,) = read_journal(tmp_path).game.rulings
    assert (ruling.verdict, ruling.overruled, ruling.by_table) == ("seen", "clear", True)


@pytest.mark.parametrize("record", [True, False])
def test_a_wink_can_be_shown_long_after(tmp_path, monkeypatch, record):
    monkeypatch.setattr(recorder, "KEEP_S", 6)
    rig = ScriptedRig(green_winks_at_red(6))
    with LiveSession.start(Pipeline(rig), PLAN, tmp_path, record=record) as session:
        rig.run_to(25)
        frames, closures = session.excerpt("green", 5.5, 7)
        assert [frame.t_s for frame in frames] == pytest.approx([n / FPS for n in range(110, 141)])
        assert all(shows(frame, 2) for frame in frames)
        assert [each.t_s for each in closures if each.left > 0.5] == pytest.approx([n / FPS for n in range(120, 128)])
        assert len(session.excerpt("green", 24, 25).frames) == FPS + 1
        assert bool(session.excerpt("blue", 5.5, 7).frames) == record
    kept = {path.name for path in tmp_path.rglob("[!.]*")}
    assert record or kept == {"journal.jsonl", "table.toml", "thresholds.toml"}


def test_the_seconds_before_an_accusation_outlast_a_long_argument(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "KEEP_S", 11)
    rig = ScriptedRig()
    with LiveSession.start(Pipeline(rig), PLAN, tmp_path, record=False) as session:
        call(session)
        rig.run_to(12)
        accuse(session)
        rig.run_to(30)
        assert len(session.excerpt("green", 2, 12).frames) == 10 * FPS + 1


def test_nothing_public_changes_when_someone_winks(tmp_path, capfd):
    def shown(acts, folder):
        rig, moments = ScriptedRig([*acts, (3, 0, 99, LOST)]), []
        with LiveSession.start(Pipeline(rig), PLAN, folder, record=False) as session:
            call(session)
            for frame in range(22 * FPS):
                rig.run_to(frame / FPS)
                moments.append((public_view(session.game), session.notices(), session.unseen()))
        return moments, capfd.readouterr()

    turns_away = [(1, 16, 19, LOST)]
    quiet = shown([], tmp_path / "quiet")
    assert shown(green_winks_at_red(5) + green_winks_at_red(19.7) + turns_away, tmp_path / "winks") == quiet
    assert quiet[0][-1][2] == ("yellow",)


def test_without_cameras_the_game_runs_unrefereed(tmp_path):
    players = tuple(replace(player, seat=Seat(player.seat.id)) for player in PLAN.players)
    rig = ScriptedRig()
    with LiveSession.start(Pipeline(rig), replace(PLAN, players=players, cameras=()), tmp_path) as session:
        call(session)
        rig.run_to(30)
        accuse(session)
        assert dispute(rig, session).verdict == "cannot_tell"
        assert (session.excerpt("green", 0, 30), session.notices(), session.unseen()) == (([], []), [], ())


def test_a_rematch_on_the_same_rig_starts_its_own_clock():
    rig = ScriptedRig(green_winks_at_red(8))
    with LiveSession.start(Pipeline(rig), PLAN) as first:
        rig.run_to(5)
    with LiveSession.start(Pipeline(rig), PLAN) as second:
        rig.run_to(10)
    assert [Recording(each.folder).duration_s for each in (first, second)] == [5, 5]
    assert [line.start_s for line in second.game.evidence if isinstance(line, Signal)] == [pytest.approx(3, abs=0.1)]
