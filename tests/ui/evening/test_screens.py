"""An evening through the window alone."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QDesktopServices, QImage
from PyQt6.QtTest import QTest

from tests.evening.night import NAMES, WITH_CAMERA, WITH_PHONES, Night, Room
from tests.scripted import ScriptedRig, green_winks_at_red
from tests.setup.test_camera_choice import BALL, LID, plugged_in
from tests.ui.table.players import Keyboard
from tests.vision.readings import PANORAMA
from winkcam.capture.source import Camera
from winkcam.evening import commands as do
from winkcam.evening.state import Purpose
from winkcam.evening.views import BONUS
from winkcam.game import Rules, result
from winkcam.setup.camera_choice import load_cameras
from winkcam.store.folders import is_in_use
from winkcam.store.journal import read_journal
from winkcam.store.resume import find_interrupted
from winkcam.ui.evening import lobby_page
from winkcam.ui.evening.cameras_page import CamerasPage
from winkcam.ui.evening.eye_traces import ThresholdTrace
from winkcam.ui.kit.save_dialog import SaveDialog
from winkcam.ui.replay.flow import ReplayFlow
from winkcam.ui.table.sound import SoundMode


@pytest.mark.parametrize("way", ["Play", "Play without phones", "Try it yourself", "How to play", "Something wrong?"])
def test_each_way_from_the_first_screen_leads_back_to_it(host, way):
    host.launch()
    host.press(way)
    host.settle()
    assert "Watch the demo" not in host.buttons()
    assert bool(host.screen and host.screen.server) == (way in ("Play", "Try it yourself"))
    host.press("Back")
    assert host.button("Watch the demo")


def test_the_code_on_the_screen_reads_as_the_join_address(host):
    host.launch(WITH_PHONES)
    host.settle()
    image = host.screen.lobby.join.code.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8).reshape(image.height(), -1)
    # The address is random, and OpenCV's plain detector misses one flawless code in a hundred or two.
    assert cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0] == host.screen.server.url


def test_when_nobody_gets_through_the_lobby_says_why_that_may_be(host, monkeypatch):
    monkeypatch.setattr(lobby_page, "PATIENCE_S", 1)
    host.launch(WITH_PHONES)
    host.wait(2)
    assert "No phone has reached this computer yet." in host.text()
    host.night.join("Anna")
    assert "No phone has reached" not in host.text()


def test_two_taps_lead_from_the_fourth_scan_to_the_first_call_and_two_more_to_a_rematch_with_the_bonus(host, chimes):
    host.launch(WITH_PHONES)
    host.night.join(*NAMES[:4])
    host.wait(2)
    assert host.text().count("We see you.") == 4
    host.press("Start")
    host.wait(4)
    assert "Everyone wink at Anna" in host.text()
    host.wait(24)
    assert host.text().count("Saw 3 of 3 winks") == 4 and len(chimes) == 6
    host.wait(5)
    host.press("Play!")
    host.night.finish_game()
    host.settle()
    host.press(BONUS)
    host.press("Rematch")
    assert "Tap Ready on your phone." in host.text()
    host.wait(4)
    assert "Everyone look at Ben" in host.text()
    host.wait(10)
    assert host.button("Play!") and host.night.game.session.plan.rules is Rules.BONUS


def test_a_guests_menu_and_a_half_typed_name_outlive_other_changes(host):
    host.launch(WITH_PHONES)
    host.night.join("Anna", "Ben")
    host.fill(host.screen.lobby.free_seat.name, "Gran", enter=False)
    menu = host.open_menu(host.tile("Ben").menu)
    host.night.join("Cleo")
    host.night.send("Anna", do.Leave())
    host.settle()
    assert menu.isVisible()
    menu.close()
    host.press("Add")
    host.choose(host.tile("Gran").menu, "Move earlier")
    host.choose(host.tile("Gran").menu, "Colour", "Teal")
    host.choose(host.tile("Ben").menu, "Not playing")
    assert (host.night.names, host.night.guest("Gran").colour) == (["Gran", "Cleo"], "teal")


@pytest.mark.parametrize("page", [["More"], ["Start"], ["Start", "Skip, and play", "How to play"]], ids=" ".join)
def test_a_request_for_a_seat_shows_with_its_code_on_every_page(host, page):
    host.launch(WITH_PHONES)
    host.night.join(*NAMES[:4])
    for text in page:
        host.settle()
        host.press(text)
    host.night.send("spare", do.AskForSeat(host.night.view.secret, 1))
    assert f"Does Ben’s new phone show {host.night.phone('spare').title}?" in host.text()
    host.press("Allow")
    assert host.night.phone("spare").me.name == "Ben"


def test_a_dead_phone_on_turn_leads_to_the_code_and_a_latecomer_is_announced(host):
    host.launch(WITH_PHONES)
    host.night.join(*NAMES[:4], films=False)
    host.settle()
    host.press("Play")
    host.press("Play!")
    host.night.asleep = {"Anna"}
    host.wait(7)
    host.press("Code…")
    host.night.join("Eve")
    assert "Eve is here, and plays in the next game." in host.text() and "Or type 127.0.0.1" in host.text()
    host.press("Back to the game")
    assert host.button("Menu")


def test_a_whole_game_before_a_camera_and_the_way_to_the_replay_and_the_lobby(host, tmp_path):
    rig, out = ScriptedRig(green_winks_at_red(8)), tmp_path / "night"
    host.launch(replace(WITH_CAMERA, out=out), lambda: rig)
    host.wait(2)
    host.fill(host.tile("Red").name, "Ann")
    host.fill(host.tile("Blue").name, "Bo", enter=False)
    for text in ("Start", "Skip, and play", "All dealt: play!"):
        host.press(text)
    rig.run_to(6)
    host.card(5)
    rig.run_to(11)
    host.accuse("blue", "green", 5)
    host.press("I have it")
    rig.run_to(13)
    host.press("Dispute!")
    host.wait_until(lambda: bool(host.night.game.session.game.rulings))
    host.verdict()
    for text in ("Play on", "Menu", "End the game now", "Replay"):
        host.press(text)
    host.wait_until(lambda: any(flow.viewer for flow in host.window.findChildren(ReplayFlow)))
    host.type("Esc")
    for text in ("Lobby", "Play"):
        host.press(text)
    assert list(host.night.game.session.plan.names.values()) == ["Bo", "Green", "Yellow", "Ann"]
    host.window.close()
    assert len(result(read_journal(out).game)["rulings"]) == 1
    assert not is_in_use(out) and not is_in_use(tmp_path / "night-2")


@pytest.mark.parametrize("way", ["Lobby", "Rematch"])
def test_leaving_the_podium_at_once_costs_nobody_the_highlights(host, way):
    host.launch(replace(WITH_PHONES, record=True))
    night = host.night
    night.join(*NAMES[:4])
    night.warm_up()
    night.wink("Ben", "Anna")
    host.wait(4)
    night.finish_game()
    host.settle()
    host.press(way)
    if way == "Rematch":
        host.press("Skip, and play")
    host.wait_until(lambda: night.phone("Anna").has_highlights)


def test_with_no_camera_a_game_starts_by_keys_alone(host, qtbot):
    host.launch()
    keys = Keyboard(qtbot, host.window)
    for text in ("Play without phones", "Play", "All dealt: play!"):
        keys.press(text)
        host.settle()
    keys.card(12)
    assert host.night.game.session.game.position.player("red").chip == 12


def test_the_first_screen_resumes_a_game_with_its_phones_and_its_rematch_stays_unrecorded(host):
    with Night.open() as night:
        night.join(*NAMES[:4], films=False)
        night.obey(do.Start())
        night.call_a_card()
    host.launch()
    host.press("Resume the game")
    assert host.screen.server and host.night.phone("Anna").stage == "game"
    host.wait(1)
    for text in ("Menu", "End the game now", "Rematch", "Play!"):
        host.press(text)
    assert not host.night.game.session.is_recorded


def test_closing_a_referee_only_evening_finishes_it(host):
    host.launch(WITH_CAMERA, partial(Room, 4))
    host.wait(2)
    for text in ("More", "Referee only", "Done", "Start", "Skip, and play"):
        host.press(text)
    host.window.close()
    assert find_interrupted() is None


def test_the_games_options_are_behind_more_and_recording_is_a_switch(host, tmp_path, monkeypatch):
    monkeypatch.setattr(SaveDialog, "ask", lambda *_: tmp_path / "deck.pdf")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    host.launch(WITH_CAMERA, partial(Room, 4))
    host.wait(2)
    host.choose(host.tile("Blue").menu, "Signal", "Nod")
    for text in ("Record faces", "More", "winkcam deals", "−", "As in the box"):
        host.press(text)
    host.choose(host.button("Print a deck…"), "Light on ink, on one side")
    for text in ("Done", "Start", "Skip, and play"):
        host.press(text)
    session = host.night.game.session
    assert (session.is_recorded, session.plan.cards, session.plan.rules) == (False, 32, Rules.BOX)
    assert session.plan.hands and session.plan.seat_of("blue").signal == "nod" and (tmp_path / "deck.pdf").exists()


def test_cameras_are_picked_by_name_corrected_and_remembered(host, webcams):
    webcams += plugged_in(LID, BALL)
    host.launch(make_rig=partial(Room, 4))
    for text in ("Play without phones", "Cameras"):
        host.press(text)
    host.wait(1)
    page = host.window.findChild(CamerasPage)
    host.press(BALL.name)
    host.wait_until(lambda: BALL in page.tiles)
    host.press(LID.name)
    host.wait_until(lambda: list(page.tiles) == [BALL])
    host.fill(page.address, "ftp://127.0.0.1/video")
    assert "starts with rtsp://" in host.text()
    host.choose(page.tiles[BALL].lens_button, "360° camera")
    host.window.close()
    assert load_cameras() == [Camera(BALL, PANORAMA)]


def test_a_wink_is_marked_on_its_trace_and_a_threshold_is_dragged_and_put_back(host):
    host.launch(WITH_CAMERA, partial(Room, 4))
    host.wait(2)
    for text in ("More", "Eye traces"):
        host.press(text)
    host.wait(1)
    trace, red = host.window.findChild(ThresholdTrace), host.night.guest("Red")
    assert len(host.night.view.traces[red.id].closures) == 20
    host.night.wink("Red", after_s=1)  # A blink follows it.
    host.wait(5)
    assert [signal.is_sure for signal in host.night.view.traces[red.id].signals] == [True]
    assert not trace.grab().isNull()
    QTest.mousePress(trace, Qt.MouseButton.LeftButton, pos=QPoint(50, 10))
    QTest.mouseMove(trace, end := QPoint(50, round(trace.y_of(0, 0.3))))
    QTest.mouseRelease(trace, Qt.MouseButton.LeftButton, pos=end)
    assert red.eyes.left.threshold == pytest.approx(0.3, abs=0.03)
    host.press("Put the thresholds back")
    assert red.eyes is None


def test_calibrate_runs_the_warm_up_and_reports_the_profiles_when_it_is_done(host):
    saved = []
    host.launch(replace(WITH_CAMERA, purpose=Purpose.CALIBRATE), partial(Room, 1), report_profiles=saved.extend)
    host.wait(2)
    host.press("Start")
    host.wait(16)
    host.press("Done")
    assert [(each.name, each.eyes.winks_with) for each in saved] == [("Red", "left")] and not host.window.isVisible()


@pytest.mark.parametrize("mode", list(SoundMode))
def test_the_warm_up_speaks_each_name_unless_the_table_has_switched_that_off(host, speech, chimes, mode):
    host.launch(WITH_CAMERA, partial(Room, 4))
    host.screen._preferences.sound = mode
    host.wait(2)
    host.press("Start")
    host.wait(10)
    assert speech[1:] == ["Everyone wink at Red", "Everyone wink at Blue"] * (mode is SoundMode.VOICE)
    assert bool(chimes) == (mode is not SoundMode.MUTE)
