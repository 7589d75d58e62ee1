import threading

import pytest
from PyQt6.QtWidgets import QFileDialog

from tests.replay.party import BLUFF, CAUGHT, DELIVERED, DOUBT, EVENTS, UNANSWERED
from tests.scripted import portrait
from winkcam.replay.captions import TimelineItem
from winkcam.replay.replay import open_session
from winkcam.store.journal import JOURNAL_NAME, write_journal
from winkcam.store.recording import Recording
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.replay.library import RulingsScreen
from winkcam.ui.replay.story_screen import StoryScreen


@pytest.fixture
def viewer(user, party):
    return user.view(party)


def said(viewer):
    return f"{viewer.commentary.headline.text()} {viewer.commentary.detail.text}"


def shows_frame(user, viewer, t_s):
    user.until(lambda: viewer.playhead.settled)
    images = [view.image for view in viewer.gallery.views.values()]
    return all(abs(image.pixelColor(16, 28).green() - int(portrait(0, t_s)[28, 16, 1])) < 5 for image in images)


def test_the_next_wink_brings_faces_arrow_board_and_words_together(user, viewer):
    user.presses("N", "N")
    assert shows_frame(user, viewer, 8.2)
    assert viewer.gallery.overlay.signals == [CAUGHT]
    assert viewer.board.last_move.text == "Ben seeks the 7."
    assert said(viewer) == "Cleo winked at Ben. Dev caught it. 0.40 s, confidence 90%. It may have been for Ada."
    user.window.grab()
    user.clicks("Previous")
    assert viewer.item.signal == DELIVERED
    user.clicks_on(viewer.gallery, viewer.gallery.views["yellow"].geometry().center())
    assert viewer.item.signal == BLUFF
    user.presses("Shift+N", "Shift+N")
    assert viewer.item.signal == DOUBT and DOUBT in viewer.gallery.overlay.signals
    user.presses("Home", *["Shift+Right"] * 5)
    assert viewer.item.signal == UNANSWERED and DOUBT not in viewer.gallery.overlay.signals


def test_a_dispute_has_its_full_reason_and_can_be_watched(user, viewer):
    user.clicks_on(viewer.lanes, viewer.lanes.rect_of(viewer.replay.disputes[1]).center().toPoint())
    assert "Cannot tell. No wink at Ada was seen. For 1.5 s before the buzzer, a signal from Cleo to Ada" in said(
        viewer
    )
    assert viewer.gallery.overlay.badges == {"red": "4", "blue": "6", "green": "3", "yellow": "5"}
    user.presses("W")
    assert (viewer.playhead.playing, viewer.playhead.t_s, viewer.item) == (True, 24, viewer.replay.disputes[1])
    user.presses("Space", "Shift+D")
    assert said(viewer).startswith("Did Cleo wink at Ben? Seen.")


def test_the_rulings_are_listed_beside_the_namings_with_no_wink_and_each_can_be_watched(user, party):
    write_journal(party / JOURNAL_NAME, [event for event in EVENTS if event != DELIVERED])
    viewer = user.view(party)
    user.presses("R")
    page = user.sees(RulingsScreen)
    assert [each.text for each in page.findChildren(Paragraph)][
        -1
    ] == "Ben was watched for all of the 25 s since the call."
    user.clicks_on([each for each in page.findChildren(Button) if each.text() == "Watch"][-1])
    assert said(viewer).startswith("No wink from Ben was seen.") and viewer.playhead.playing


def test_a_click_in_a_gap_goes_there_and_shows_no_face(user, viewer):
    gap = TimelineItem(26, "green", viewer.replay.timeline.gaps["green"][0])
    user.clicks_on(viewer.lanes, viewer.lanes.rect_of(gap).center().toPoint())
    user.until(lambda: viewer.playhead.settled)
    assert viewer.playhead.t_s == pytest.approx(26.75, abs=0.1)
    assert [player for player, view in viewer.gallery.views.items() if view.image is None] == ["green"]
    assert "could not read Cleo for 1.5 s" in said(viewer)


def test_stepping_goes_by_real_frames_however_fast_the_keys_come(user, viewer):
    user.presses("Shift+Right", "Right", "Right", "Right")
    assert shows_frame(user, viewer, 5.15) and viewer.playhead.t_s == pytest.approx(5.15)
    user.clicks("One frame back (←)")
    assert shows_frame(user, viewer, 5.1)


def test_it_plays_at_the_chosen_speed_to_the_end_and_starts_over(user, viewer):
    user.presses("Down", "Down")
    assert viewer.transport.speed.text() == "1/4×"
    user.presses(*["Up"] * 9, "+", "End", "Shift+Left", "Space")
    assert (viewer.playhead.speed, viewer.playhead.playing) == (8, True)
    user.until(lambda: not viewer.playhead.playing)
    assert viewer.lanes.axis.end_s == viewer.playhead.t_s == 33
    user.clicks("Play or pause (Space)")
    assert viewer.playhead.t_s == viewer.lanes.axis.start_s == 0


def test_the_window_never_waits_for_video(user, party, monkeypatch):
    frames, disk = Recording.frames, threading.Event()

    def slowly(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        disk.wait()
        yield from frames(*arguments)

    monkeypatch.setattr(Recording, "frames", slowly)
    disk.set()
    viewer = user.view(party)
    disk.clear()
    try:
        user.presses("N", "N", "N")
        assert (viewer.item.signal, viewer.playhead.settled) == (BLUFF, False)
    finally:
        disk.set()
    assert shows_frame(user, viewer, 16.15)


def test_marking_by_mouse_and_by_keys_is_saved_and_counted(user, viewer, party):
    user.presses("N")
    user.clicks("Wrong")
    assert "You marked this as wrong" in said(viewer) and not viewer.gallery.overlay.signals
    user.presses("Home", "Shift+Right", "Shift+Right")
    user.clicks("Add a missed wink")
    user.window.grab()
    for player in ("red", "red", "green"):
        user.clicks_on(viewer.gallery, viewer.gallery.views[player].geometry().center())
    assert said(viewer).startswith("Ada winked at Cleo.")
    user.presses("End", "A", "2", "Esc", "A", "4", "0")
    marks = open_session(party).marks
    assert marks.is_wrong(DELIVERED)
    assert {(signal.player, signal.targets) for signal in marks.missed} == {("red", ("green",)), ("yellow", ())}
    user.presses("X", "S")
    story = user.sees(StoryScreen)
    user.until(lambda: story.accuracy.text)
    assert "3 of 4 signals found (75%), 1 false call" in story.accuracy.text


def test_a_mark_that_cannot_be_saved_says_so(user, viewer, party):
    (party / "marks.toml").mkdir()
    user.presses("N", "X")
    assert said(viewer).startswith("The mark was not saved")


def test_exports_are_saved_where_the_user_says(user, viewer, tmp_path, monkeypatch):
    def save_as(name, *keys):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (name and str(tmp_path / name), ""))
        user.presses(*keys)
        user.until(lambda: not said(viewer).startswith("Saving"))
        return said(viewer)

    assert save_as("", "N", "G").startswith("Ben winked")
    assert save_as("best.mp4", "M") == f"Saved {tmp_path / 'best.mp4'}"
    assert save_as("events", "E") == f"Saved {tmp_path / 'events.csv'}"
    assert "exists already" in save_as("events", "E")
    assert "cannot be written" in save_as("best.mp4/a.gif", "G")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["best.mp4", "events.csv"]


def test_an_award_leads_to_its_wink(user, viewer):
    user.clicks("The story")
    story = user.sees(StoryScreen)
    user.until(lambda: all(card.face.image for card in story.cards))
    user.presses("4")
    assert (user.flow.page, viewer.item.signal, viewer.playhead.playing) == (viewer, BLUFF, True)
    user.presses("S")
    assert not viewer.playhead.playing
