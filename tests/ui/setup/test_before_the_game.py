"""The practice game, and the notes above Play."""

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QFileDialog

from tests.replay.party import NAMES, write_session
from tests.scripted import CAMERA
from tests.setup.party import Party
from tests.vision.readings import PANORAMA
from winkcam.setup.practice_game import LENGTH_S, READY_S
from winkcam.store.folders import PLAN_NAME, sessions_folder
from winkcam.ui.setup import SetupFlow


@pytest.fixture
def seat(drive):
    def open_seating(count=4):
        user = drive(SetupFlow(Party(count), [CAMERA.source], PANORAMA))
        user.wait(2)
        user.click("Next: Seats")
        return user

    return open_seating


@pytest.fixture
def last_night():
    (folder := sessions_folder() / "friday").mkdir(parents=True)
    return write_session(folder)


def said(note):
    return note.words.text if note.isVisible() else ""


def test_the_practice_game_hides_winks_until_the_round_is_over_and_names_a_winner(seat, chimes):
    user = seat()
    user.click("Try it")
    user.press(Qt.Key.Key_Return)
    first_s, stage = user.rig.now_s() + READY_S, user.flow.practice.stage
    user.rig.wink(2, 0, first_s + 2)
    user.wait_to(first_s + 5)
    assert (stage.prompt.text(), stage.plan.arrows, stage.buttons[2].text()) == ("Wink at Red", [], "Green: 0")
    user.press(Qt.Key.Key_3)
    user.wait_to(first_s + 13)
    assert (stage.prompt.text(), stage.detail.text()) == ("Nobody got through", "Caught: Green.")
    user.rig.wink(3, 1, first_s + 17)
    user.wait_to(first_s + 28)
    assert stage.prompt.text() == "Yellow got through!"
    user.rig.run_to(first_s + LENGTH_S, frames=False)
    user.wait(0.5)
    assert "Yellow wins!" in user.text() and not user.flow.practice.is_busy and any(chimes)


def test_the_practice_game_has_a_way_out(seat):
    user = seat()
    user.click("Try it")
    user.click("Play for a minute")
    user.press(Qt.Key.Key_Escape)
    assert user.flow.page is user.flow.practice and user.button("Play").isVisible()


def test_a_deck_is_asked_for_and_printed(seat, tmp_path, monkeypatch):
    user, opened = seat(5), []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "deck"), ""))
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    deck = user.flow.notes.deck
    assert said(deck) == "You need a deck of cards numbered 1 to 35."
    user.choose(deck.button, "Print a deck", "Light on ink, on one side")
    assert (tmp_path / "deck.pdf").read_bytes().count(b"/MediaBox") == 4
    assert [url.fileName() for url in opened] == ["deck.pdf"] and "on one side" in said(deck)
    user.choose(deck.button, "Print a deck", "In colour, on both sides")
    assert "exists already" in said(deck)


def test_without_cards_the_screen_deals(seat):
    user = seat()
    user.choose(user.flow.notes.deck.button, "Deal them on this screen, to peek at")
    assert not said(user.flow.notes.deck)
    user.click("Play")
    assert len(user.plans[0].hands) == 4


def test_the_quick_start_warns_when_most_winks_would_be_missed(seat):
    assert not said(seat().flow.notes.sight)
    user = seat(1)
    for _ in range(3):
        user.click("Add a player out of view")
    user.wait(1.5)
    assert said(user.flow.notes.sight).startswith("The referee would miss")
    user.click("See why")
    assert user.flow.page is user.flow.sight


def test_last_times_friends_are_offered_and_can_be_moved_round_the_faces(last_night, seat):
    user = seat()
    assert said(user.flow.notes.friends) == "Last time: Ada, Ben, Cleo and Dev."
    user.click("Seat them")
    assert said(user.flow.notes.friends) == "Is each name on the right face?"
    user.click("Move names on")
    user.click("Play")
    assert list(user.plans[0].names.items()) == [("yellow", "Dev"), ("red", "Ada"), ("blue", "Ben"), ("green", "Cleo")]


def test_without_a_camera_the_friends_need_no_faces(last_night, drive):
    user = drive(SetupFlow(Party()))
    user.click("Next: Seats")
    user.press(Qt.Key.Key_F)
    user.click("Play")
    assert tuple(user.plans[0].names.values()) == NAMES


def test_friends_are_not_offered_for_another_number_of_faces_or_from_a_broken_session(last_night, seat):
    assert not said(seat(5).flow.notes.friends)
    (last_night / PLAN_NAME).write_text("?")
    assert not said(seat().flow.notes.friends)
