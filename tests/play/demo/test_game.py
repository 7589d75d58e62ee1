import pytest
from click.testing import CliRunner
from tqdm import tqdm

from tests.play.demo.short_game import perform, short_script
from winkcam.cli import main
from winkcam.errors import InputError
from winkcam.game import Dispute, Start, Verdict, fold
from winkcam.play.demo import game as demo
from winkcam.play.demo import script
from winkcam.store.folders import list_sessions


def test_the_sample_is_a_whole_legal_game_and_gives_no_verdict_away():
    sample = script.load_script()
    hands = {player.colour: player.hand for player in sample.players}
    assert fold([Start(0, tuple(hands), sample.cards, hands=hands), *sample.moves]).over
    assert [move.verdict for move in sample.moves if isinstance(move, Dispute)] == [None] * 3


def test_the_journal_does_not_depend_on_the_pace(tmp_path):
    journals = []
    for by_s in (1 / 30, 5):
        with perform(short_script(tmp_path), tmp_path / "out") as played:
            while not played.is_over:
                played.advance(by_s)
        journals.append((played.session.folder / "journal.jsonl").read_text())
    assert played.session.game.rulings[0].verdict is Verdict.SEEN
    assert journals[0] == journals[1]


def test_without_a_folder_nothing_is_left_behind(tmp_path):
    with perform(short_script(tmp_path)) as played:
        played.advance(5)
    assert not played.session.folder.exists() and not list_sessions()


def test_a_missing_video_is_named(tmp_path):
    short = short_script(tmp_path)
    short.players[2].video.unlink()
    with pytest.raises(InputError, match=r"green\.mkv"):
        perform(short)


def test_with_no_screen_the_demo_prints_its_rulings_and_the_score(tmp_path, monkeypatch):
    short = short_script(tmp_path)
    monkeypatch.setattr(tqdm, "monitor_interval", 0)  # Its thread would outlive the test.
    monkeypatch.setattr(script, "load_script", lambda: short)
    monkeypatch.setattr(demo, "DemoGame", perform)
    done = CliRunner().invoke(main, ["demo", "--out", str(tmp_path / "out")], env={"QT_QPA_PLATFORM": "offscreen"})
    assert "0:15  Green disputes. SEEN. Green winked at Red" in done.stdout
    assert "Final score: Red 4, Blue 5, Green 3, Yellow 4\nBlue wins!" in done.stdout
    assert (tmp_path / "out" / "journal.jsonl").exists()


def test_the_real_pipeline_learns_how_each_of_the_samples_players_faces_the_others():
    sample = script.load_script()
    with demo.DemoGame(sample) as played:
        played.advance(sample.begins_s + 0.1)
    assert [len(seat.facings) for seat in played.session.plan.seats] == [3] * 4
