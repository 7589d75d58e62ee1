"""A night with phones, through the real window. The phones are clients without a browser."""

import cv2
import numpy as np
import pytest
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QLabel

from tests.phone.table import NAMES
from tests.setup.party import Party
from tests.ui.setup.driver import Driver
from winkcam.capture.source import Source
from winkcam.phone import lobby
from winkcam.phone.server import Endpoint
from winkcam.play.commands import EndGame
from winkcam.store.folders import interrupted_session
from winkcam.store.recording import Recording
from winkcam.ui.lobby import view
from winkcam.ui.lobby.in_game import PhonesScreen
from winkcam.ui.setup.seats_page import FaceButton


def test_the_server_starts_with_the_lobby_and_stops_when_the_choice_is_taken_back(night):
    night.open()
    night.press("A camera and real cards")
    assert (night.navigator.phones, night.announced) == (None, [])
    night.press("Back")
    night.press("Everyone has a phone")
    (anna,) = night.join("Anna")
    night.shows("Anna")
    night.press("Back")
    night.press("Everyone has a phone")
    assert anna.state["me"]["name"] == "Anna"
    night.press("Back")
    night.press("A camera and real cards")
    with pytest.raises(ConnectionError):
        anna.poll()


def test_the_code_on_the_screen_reads_as_the_join_address(night):
    night.open(phones=True)
    night.shows("https://127.0.0.1:")
    image = night.window.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8).reshape(image.height(), -1)
    assert [cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0]] == night.announced


def test_when_nobody_gets_through_the_lobby_says_why_that_may_be(night, monkeypatch):
    night.open(phones=True)
    night.shows("Show Details")
    monkeypatch.setattr(view, "PATIENCE_S", 0)
    night.shows("No phone has reached")
    night.shows("hotspot")
    night.phone().request("/")
    night.shows("A phone has reached")
    night.join("Anna")
    night.shows("Show Details")


def test_the_table_orders_removes_and_adds_guests_and_then_deals_to_them(night):
    night.open(phones=True)
    anna, gatecrasher, ben, cleo = night.join("Anna", "<b>Eve</b>", "Ben", "Cleo")
    night.shows("<b>Eve</b>")
    night.choose(1, "Remove")
    assert (gatecrasher.poll().status, gatecrasher.join("Eve").status) == (401, 403)
    assert "Play" not in night.buttons()
    Driver(night.flow, night.qtbot).type(night.flow.lobby.name, "Dev")
    night.choose(1, "Move earlier")
    night.press("Play")
    plan = night.navigator.session.plan
    assert (list(plan.names.values()), plan.cameras) == (["Ben", "Anna", "Cleo", "Dev"], ())
    for phone, name in ((anna, "Anna"), (ben, "Ben"), (cleo, "Cleo")):
        me = phone.view["me"]
        assert (plan.names[me], phone.view["hand"]) == (name, list(plan.hands[me]))


def test_with_real_cards_nothing_is_dealt(night):
    night.open(phones=True)
    anna, *_ = night.join(*NAMES)
    night.press("We have real cards")
    night.press("Play")
    assert (anna.view["title"], anna.view["hand"]) == ("Deal the hands", None)


def test_a_rematch_deals_anew_and_seats_a_latecomer_first(night):
    anna, second, *_ = night.begin()
    hand = anna.view["hand"]
    anna.do("call_card")
    night.navigator.controller.send(EndGame())
    night.press("Rematch")
    night.shows("The hands are dealt")
    assert anna.view["hand"] != hand

    (eve,) = night.join("Eve")
    second.do("begin")
    second.do("call_card")
    night.navigator.controller.send(EndGame())
    night.press("Rematch")
    night.shows("Scan to join")
    night.press("Play")
    assert [len(phone.view["hand"]) for phone in (anna, eve)] == [7, 7]


def test_the_table_is_asked_before_a_new_phone_gets_a_seat(night, monkeypatch):
    anna, *_ = night.begin()
    hand, seat, new = anna.view["hand"], anna.state["me"]["id"], night.phone()
    with monkeypatch.context() as patch:
        patch.setattr(lobby, "AWAY_S", 0)
        night.shows("Anna’s phone is away")
        night.press("Code…")
        assert night.window.findChild(PhonesScreen).isVisible()
        night.press("Back")
    new.ask(seat)
    night.press("No")
    assert (new.poll().status, anna.poll().status) == (401, 200)
    night.wait_until(lambda: "Allow" not in night.buttons())
    new.ask(seat)
    night.press("Allow")
    assert (new.view["hand"], anna.poll().status) == (hand, 401)


@pytest.mark.parametrize("phones", [False, True])
def test_a_resumed_game_has_its_phones_back_and_so_has_the_next(night, phones):
    anna, ben, *_ = night.begin()
    anna.do("call_card")
    hand = ben.view["hand"]
    night.window.host(QLabel())
    night.open(interrupted=Recording(interrupted_session()), endpoint=Endpoint("127.0.0.1"), phones=phones)
    assert night.announced == [ben.url] * (1 + phones)
    night.press("Resume")
    assert ben.view["hand"] == hand
    night.navigator.controller.send(EndGame())
    night.press("Set-up")
    night.shows("Scan to join")
    night.press("Play")
    assert (ben.view["phase"], len(ben.view["players"])) == ("deal", 4)


def test_a_new_game_in_place_of_a_resume_keeps_only_the_guests_who_are_still_there(night):
    _, ben, *_ = night.begin()
    night.window.host(QLabel())
    night.open(interrupted=Recording(interrupted_session()), endpoint=Endpoint("127.0.0.1"), phones=True)
    ben.poll()
    night.press("New game")
    assert [guest["name"] for guest in ben.state["guests"]] == ["Ben"]


def test_with_a_webcam_too_each_face_is_given_to_a_guest_and_never_becomes_a_second_player(night, tmp_path):
    night.open(Party(4), phones=True, sources=[Source.of_file(tmp_path / "table.mp4")])
    night.join(*NAMES)
    driver = Driver(night.flow, night.qtbot)
    driver.click("Seats")
    driver.wait(8)
    assert [player.name for player in driver.roster.players] == list(NAMES)
    spares = night.flow.seats.spares
    night.click(next(each for each in spares.findChildren(FaceButton) if each.isVisible()))
    driver.choose(spares, "Cleo")
    driver.click("Play")
    assert [bool(player.seat.places) for player in night.navigator.session.plan.players] == [False, False, True, False]
