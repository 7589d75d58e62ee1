import shutil
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtGui import QWheelEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QScrollBar

from tests.accuracy.footage import FOOTAGE
from tests.game.playing import wink
from tests.replay.party import EVENTS, ONE_FACE, PLAYED_OUT, contents, has_the_winks, write_session
from winkcam.capture.layout import Lens
from winkcam.errors import InputError
from winkcam.game import End, Place, Review, Start
from winkcam.replay.plain_video import open_video
from winkcam.store.folders import lock_session, sessions_folder
from winkcam.store.journal import write_journal
from winkcam.ui.replay.flow import MessageScreen
from winkcam.ui.replay.library import GameRow, League, Library
from winkcam.ui.replay.names import NamesScreen
from winkcam.ui.replay.reel import HighlightsScreen
from winkcam.ui.replay.story_screen import StoryScreen
from winkcam.ui.replay.viewer import Viewer

ODD_PLAYERS = ("<b>", "a&b", "W" * 300, "😉", "e", "f", "g", "h")


def rows_of(library):
    return [row for row in library.findChildren(GameRow) if row.isVisible()]


def test_a_long_list_is_walked_by_keys_and_has_a_league_table(user):
    for number in range(20):
        write_session(sessions_folder() / str(number), PLAYED_OUT, started=datetime(2026, 1, number + 1).astimezone())
    user.start()
    library = user.sees(Library)
    assert [row.state.text() for row in rows_of(library)] == ["Ada and Ben shared the win with 5 points"] * 6
    first, nowhere, turned = rows_of(library)[0], QPointF(5, 5), QPoint(0, -120)
    keys, phase = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier), Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(first.parent(), QWheelEvent(nowhere, nowhere, QPoint(), turned, *keys, phase, False))
    assert library.findChild(QScrollBar).value() > 0
    user.presses("End", "Up", "L")
    assert [(row.name, row.wins) for row in user.sees(League).table[:2]] == [("Ada", 20), ("Ben", 20)]
    user.presses("Esc", "Return")
    assert user.sees(Viewer).replay.path.name == "1"


def test_old_recordings_are_cleared_in_one_tap_and_never_unasked(user, party):
    write_session(party, started=datetime.now().astimezone() - timedelta(days=30))
    user.start()
    library = user.sees(Library)
    size = library.space.text().removeprefix("1 game. Their recordings take up ")[:-1]
    assert (party / "faces").exists()
    user.clicks(f"Clear recordings over 7 days old ({size})")
    assert user.sees(Library).space.text() == "1 game. No faces are stored."
    assert not (party / "faces").exists()


def test_the_hands_follow_the_playhead_and_the_highlights_are_a_tap_away(user, party):
    viewer = user.view(party)
    assert [card.number for card in viewer.gallery.hands["green"][:3]] == [3, 7, None]
    user.presses("End")
    assert len(viewer.gallery.hands["green"]) == 7
    user.clicks("Highlights")
    reel = user.sees(HighlightsScreen).reel
    user.until(lambda: reel.faces[0].image)
    assert reel.title.text() == "Smoothest wink"
    user.presses("Esc")
    assert user.sees(Viewer) is viewer


def test_the_library_opens_a_game_and_is_returned_to(user, party, qtbot):
    user.start()
    assert rows_of(user.sees(Library))[0].state.text() == "Ended without a winner"
    user.presses("Return")
    user.sees(Viewer)
    user.presses("Esc")
    user.sees(Library)
    with qtbot.waitSignal(user.flow.closed):
        user.clicks("Back")


def test_deleting_asks_first(user, party):
    user.start()
    user.sees(Library)
    user.presses("Del")
    user.sees(MessageScreen, "Delete this game?")
    user.presses("Return", "Esc")
    user.sees(Library)
    assert party.exists()
    user.clicks("Delete")
    user.sees(MessageScreen, "Delete this game?")
    user.clicks("Delete")
    assert (rows_of(user.sees(Library)), party.exists()) == ([], False)


def test_a_game_being_played_cannot_be_deleted_nor_a_broken_one_opened(user, party):
    (write_session(sessions_folder() / "broken") / "journal.jsonl").write_text("?\n", encoding="utf-8")
    lock = lock_session(party)
    user.start()
    rows = {row.state.text(): (row.open.isEnabled(), row.delete.isEnabled()) for row in rows_of(user.sees(Library))}
    lock.release()
    assert rows == {"Being played": (True, False), "Cannot be opened": (False, True)}


def test_an_unfinished_game_shows_nothing_until_the_warning_is_accepted(user, tmp_path):
    user.start(write_session(tmp_path, EVENTS[:-1]))
    user.sees(MessageScreen, "Spoilers ahead")
    user.presses("Space", "Return")
    assert user.flow.viewer is None
    user.presses("Y")
    assert "its video is missing" in user.sees(Viewer).commentary.detail.text


def test_what_cannot_be_opened_is_explained(user, tmp_path):
    user.start(tmp_path)
    assert "is not a winkcam session" in user.sees(MessageScreen, "That did not work").text.text


@pytest.mark.parametrize(
    "events",
    [
        EVENTS,
        [EVENTS[0], End(0)],
        [replace(EVENTS[0], referee_only=True), wink(5, "red"), Review(8, "blue", "red"), End(9)],
        [Start(0, ODD_PLAYERS), Place(-5, "<b>", 1), wink(-3, "e", "e", player="e"), wink(9e14, player="f"), End(1e15)],
    ],
    ids=["a game", "no moves", "referee only", "odd names and times"],
)
def test_any_bare_journal_replays_at_any_size(user, tmp_path, events):
    write_journal(tmp_path / "game.jsonl", events)
    viewer = user.view(tmp_path / "game.jsonl")
    for key in ("N", "Right", "D", "G", "-", "End"):
        user.presses(key)
        user.window.grab()
    assert viewer.playhead.t_s == viewer.replay.timeline.duration_s
    assert (viewer.board is None) == events[0].referee_only
    user.presses("S")
    user.window.resize(800, 450)
    assert len(user.sees(StoryScreen).cards) == (2 if events[0].referee_only else 4)


def test_a_plain_video_opens_with_its_winks_and_leaves_only_its_marks(user, tmp_path, user_home, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    video = Path(shutil.copy(ONE_FACE, tmp_path / "party.mp4"))
    viewer = user.view(video, lens=Lens(fov_deg=90), alone=True)
    assert has_the_winks([item.t_s for item in viewer.replay.winks])
    user.presses("N", "X")
    user.until(lambda: viewer.playhead.settled)
    assert viewer.gallery.views["red"].image and viewer.replay.marks.corrects_signals
    user.clicks("Give names")
    QTest.keyClicks(user.sees(NamesScreen).fields["red"], " Anna <b> ")
    user.presses("Return")
    assert user.sees(Viewer).replay.timeline.names == {"red": "Anna <b>"}
    user.presses("S")
    user.sees(StoryScreen)
    user.presses("Esc", "Esc")
    assert not user.window.isVisible()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["party.mp4", "party.mp4.marks.toml"]
    assert contents(user_home) == {}
    with closing(open_video(video, Lens(fov_deg=90), keep_faces=False)) as again:
        assert again.marks == viewer.replay.marks


def test_the_faces_that_a_killed_replay_left_behind_are_deleted_by_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("killed", "running"):
        (tmp_path / f"winkcam-replay-{name}" / "faces").mkdir(parents=True)
    lock = lock_session(tmp_path / "winkcam-replay-running")
    with pytest.raises(InputError):
        open_video(tmp_path / "absent.mp4")
    lock.release()
    assert [path.name for path in tmp_path.iterdir()] == ["winkcam-replay-running"]


def test_closing_while_a_video_is_read_leaves_nothing_behind(user, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    user.start(FOOTAGE / "play.mp4")
    user.sees(MessageScreen, "Looking for winks")
    user.window.close()
    assert contents(tmp_path) == {}
