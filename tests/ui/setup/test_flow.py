"""The set-up's screens, before made-up faces."""

import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest

from tests.scripted import CAMERA
from tests.setup.party import Party
from tests.setup.test_camera_choice import BALL, LID, plugged_in
from tests.setup.test_profiles import EYES
from tests.vision.readings import PANORAMA, SIZE
from winkcam.capture.layout import Lens
from winkcam.capture.source import Camera
from winkcam.game import Rules
from winkcam.setup.camera_choice import load_cameras
from winkcam.setup.profiles import Profile, list_profiles, profiles_folder, save_profile
from winkcam.ui.setup import SetupFlow
from winkcam.ui.setup.flow import CalibrateScreen
from winkcam.ui.setup.seats_page import FaceButton
from winkcam.vision.seating import FacePosition

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


@pytest.fixture
def seat(drive):
    """Opens the seating of a table of `count`."""

    def open_seating(count=4):
        user = drive(SetupFlow(Party(count), [CAMERA.source], PANORAMA))
        user.wait(2)
        user.click("Next: Seats")
        return user

    return open_seating


def calibrate(user, **lapses):
    page = user.flow.calibration
    user.click("Calibrate")
    user.click("Start")
    user.rig.follow(page.calibration.cues, user.rig.now_s() + 3, **lapses)
    user.wait(page.calibration.duration_s + 1)
    user.until(lambda: not page.is_busy)
    return page


def drag(widget, start, end):
    QTest.mousePress(widget, LEFT, pos=start)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, LEFT, pos=end)


def test_the_quick_start_is_two_taps_and_says_that_faces_are_recorded(seat):
    user = seat(8)
    assert "Faces are recorded" in user.text()
    user.click("Play")
    (plan,) = user.plans
    assert [(player.name, player.seat.places[0].face) for player in plan.players][::7] == [("Red", 0), ("Teal", 7)]
    assert list_profiles().profiles == []


def test_with_no_camera_it_says_so_and_the_game_starts_unrefereed(drive):
    user = drive(SetupFlow(Party()))
    user.until(lambda: "No camera was found" in user.text())
    user.press(Key.Key_Return)
    user.click("Add a player")
    assert "no referee" in user.text()
    user.press(Key.Key_P)
    assert (len(user.plans[0].players), user.plans[0].cameras) == (5, ())


def test_cameras_are_picked_by_name_corrected_and_remembered(drive, webcams):
    webcams += plugged_in(LID, BALL)
    user = drive(SetupFlow(Party()))
    user.until(lambda: LID in user.flow.cameras.tiles)
    user.click(BALL.name)
    user.click(LID.name)
    user.until(lambda: list(user.flow.cameras.tiles) == [BALL])
    user.wait(1)
    user.choose(user.flow.cameras.tiles[BALL].lens_button, "360° camera")
    user.wait(3)
    user.until(lambda: user.flow.cameras.tiles[BALL].preview.image)
    assert "4 faces" in user.text()
    user.click("Next: Seats")
    user.click("Play")
    assert load_cameras() == [*user.plans[0].cameras] == [Camera(BALL, PANORAMA)]


def test_a_webcam_that_is_not_picked_shows_its_picture_and_is_let_go_before_use(drive, webcams, preview_rigs):
    webcams += plugged_in(LID, BALL)
    user = drive(SetupFlow(Party()))
    page, events = user.flow.cameras, []
    user.until(lambda: LID in page.tiles)
    assert not preview_rigs
    user.wait(1)
    (rig,) = preview_rigs
    assert [status.source for status in rig.cameras()] == [BALL]
    rig.run_to(0.1)
    rig.close = lambda: events.append([status.source for status in user.rig.cameras()])
    user.until(page.list.thumbnails[BALL].isVisible)
    QTest.mouseClick(page.list.thumbnails[BALL], LEFT)
    user.until(lambda: BALL in page.tiles)
    assert events == [[LID]] and not page.list.thumbnails[BALL].isVisible()


def test_webcams_that_are_not_picked_are_closed_on_leaving_the_first_step(drive, webcams, preview_rigs):
    webcams += plugged_in(LID, BALL)
    user, closed = drive(SetupFlow(Party())), []
    user.until(lambda: LID in user.flow.cameras.tiles)
    user.wait(1)
    preview_rigs[0].close = lambda: closed.append(True)
    user.click("Next: Seats")
    user.wait(1)
    user.until(lambda: closed)
    assert len(preview_rigs) == 1


def test_a_busy_camera_and_a_wrong_address_say_what_is_wrong(drive):
    user = drive(SetupFlow(Party(), [LID]))
    user.rig._cameras[0].note_failed("Lid camera: is busy. Close other programs")
    user.type(user.flow.cameras.address, "phone")
    assert "is busy. Close other programs." in user.text()
    assert "phone: a camera's address starts with rtsp://" in user.text()
    assert user.flow.page is user.flow.cameras


def test_going_on_before_the_camera_has_opened_still_leads_to_the_game(drive):
    user = drive(SetupFlow(Party(), [CAMERA.source]))
    user.click("Next: Seats")
    user.wait(3)
    user.click("Play")
    assert user.plans[0].lenses == [Lens()]


def test_names_colours_and_order(seat):
    user = seat()
    user.name_all(["Sam", "Sam", "<b>p & 1</b>"])
    user.card(3).name.insert("typed, then Play")
    chips = user.card(0).colours
    QTest.mouseClick(chips, LEFT, pos=chips.centre_of("green").toPoint())
    last, first = user.card(3), user.card(0)
    drag(last, QPoint(30, 30), last.mapFromGlobal(first.mapToGlobal(QPoint(30, 30))))
    user.choose(user.card(1).more, "Move later")
    user.click("Play")
    expected = {"yellow": "typed, then Play", "blue": "Sam (Blue)", "green": "Sam (Green)", "red": "<b>p & 1</b>"}
    assert list(user.plans[0].names.items()) == list(expected.items())
    assert len(list_profiles().profiles) == 4


def test_typing_a_name_presses_no_buttons(seat):
    user = seat()
    user.card(0).name.setFocus()
    QTest.keyClicks(user.card(0).name, "P 1")
    user.press(Key.Key_Return)
    user.press(Key.Key_Escape)
    assert (user.roster.players[0].name, user.flow.page, user.plans) == ("P 1", user.flow.seats, [])


def test_a_face_is_dismissed_and_seated_again_and_a_player_added_out_of_view(seat):
    user = seat()
    user.choose(user.card(2).more, "Not playing")
    assert not user.button("Play").isEnabled()
    assert "at least 4 players" in user.text()
    user.wait(1)
    QTest.mouseClick(user.flow.findChild(FaceButton), LEFT)
    user.click("Add a player out of view")
    user.wait(1)
    user.click("Play")
    assert [[place.face for place in seat.places] for seat in user.plans[0].seats] == [[0], [1], [2], [3], []]


def test_a_saved_profile_is_picked_and_a_broken_one_is_named(seat):
    save_profile(Profile("Tom & Jo", EYES, "nod", "pink"))
    (profiles_folder() / "bad.toml").write_text("format = 1\n?")
    user = seat()
    assert "bad.toml: line 2" in user.text()
    user.choose(user.card(1).saved, "Tom & Jo")
    user.click("Play")
    player = user.plans[0].players[1]
    assert (player.name, player.colour, player.seat.eyes, player.seat.signal) == ("Tom & Jo", "pink", EYES, "nod")


def test_sight_gives_advice_and_marks_the_pairs_that_it_affects(seat):
    user = seat()
    user.rig.act(1, 0, 99, {"brightness": 5, "backdrop": 5})
    user.press(Key.Key_3)
    user.wait(5)
    findings = [row.finding.text() for row in user.flow.sight.rows]
    assert findings[:2] == ["We see you well.", "Too dark. Put a lamp where it lights your face."]
    assert "The referee would miss some winks." in user.text()
    assert {arrow.winker for arrow in user.flow.sight.plan.arrows if arrow.dotted} == {1}
    assert not user.flow.grab().isNull()


def test_two_cameras_views_of_one_player_are_joined_by_hand(drive):
    party = Party()
    party.arrive(FacePosition(1, 0, 0.5, 0.4, SIZE))
    user = drive(SetupFlow(party, [CAMERA.source, LID], PANORAMA))
    user.wait(2)
    user.click("Next: Seats")
    twin = next(card for card in user.flow.seats.cards.values() if card.player.keys == {(1, 0)})
    user.choose(twin.more, "Is the same person as", "Blue")
    user.wait(2)
    user.click("Play")
    assert len(user.plans[0].players) == 4
    assert [place.camera for place in user.plans[0].seat_of("blue").places] == [0, 1]


def test_enter_starts_the_calibration_and_n_skips_it(seat):
    user = seat()
    user.click("Calibrate")
    user.press(Key.Key_Return)
    assert user.flow.calibration.is_busy
    user.press(Key.Key_Escape)
    user.press(Key.Key_N)
    assert user.flow.page is user.flow.practice


def test_a_missed_step_is_repeated_and_someone_who_cannot_wink_picks_another_signal(seat, chimes):
    user = seat()
    page = calibrate(user, skipped=[(1, 3)], cannot_wink=[2])
    assert len(chimes) == 1 + len(page.calibration.cues) + 1
    findings = [row.finding.text() for row in page.results.rows]
    assert findings[0] == "Ready. We saw 3 of your 3 winks, and took none of your blinks for one."
    assert findings[1] == "We missed your signal to Yellow."
    assert findings[2].startswith("Your wink looks like a blink")
    user.choose(user.button("Signal…", page.results.rows[2]), "Nod")
    user.until(lambda: not page.is_busy)
    user.click("Repeat what was missed")
    user.rig.wink(1, 3, user.rig.now_s() + 5.5)
    user.wait(4)
    assert (page.stage.audience.text(), page.stage.prompt.text()) == ("Blue", "Give Yellow your sneakiest wink")
    user.wait(6)
    user.until(lambda: not page.is_busy)
    assert all(row.finding.text().startswith("Ready") for row in page.results.rows)
    user.click("Play")
    assert [(seat.signal, len(seat.facings)) for seat in user.plans[0].seats[1:3]] == [("wink", 3), ("nod", 3)]


def test_stopping_a_second_calibration_keeps_the_first(seat):
    user = seat()
    calibrate(user)
    before = user.roster.seats()
    user.click("Start again")
    user.wait(8)
    user.press(Key.Key_P)
    user.press(Key.Key_Escape)
    assert (user.roster.seats(), user.plans) == (before, [])
    assert "How it went" in user.text()


def test_a_threshold_is_dragged_moved_by_keys_and_put_back(seat):
    user = seat()
    user.press(Key.Key_5)
    user.rig.wink(0, 2, start_s=4)
    user.wait(4)
    assert "Red winked at Green!" in user.text()
    red = user.roster.players[0]
    user.press(Key.Key_E)
    user.wait(0.5)
    trace = user.flow.practice.eyes.traces[red]
    drag(trace, QPoint(50, trace.height() - 5), QPoint(50, round(trace.y_of(1, 0.3))))
    QTest.keyClick(trace, Key.Key_Up)
    assert red.eyes.right.threshold == pytest.approx(0.35, abs=0.03)
    user.wait(0.5)
    user.click("Put the thresholds back")
    assert red.eyes is None


def test_the_games_options(seat):
    user = seat()
    user.press(Key.Key_6)
    for text in ("−", "−", "As in the box", "Kiss"):
        user.click(text)
    user.choose(user.flow.page.own_signals[user.roster.players[1]], "Wink")
    user.click("Referee only")
    user.click("Play")
    start = user.plans[0].start()
    assert (start.cards, start.rules, start.referee_only) == (28, Rules.BOX, True)
    assert (start.signal, start.signals) == ("kiss", {"blue": "wink"})


def test_during_a_game_it_hears_nothing_and_afterwards_it_has_forgotten_nothing(seat):
    user = seat()
    user.name_all(["Ann"])
    calibrate(user)
    user.click("Play")
    user.flow.hide()
    user.wait(20)
    assert user.flow.setup.recent.catch_up(user.rig.now_s()) == []
    user.flow.reenter(user.plans[0])
    user.flow.show()
    user.wait(2)
    user.click("Play")
    assert user.plans[1] == user.plans[0]


def test_a_profile_that_cannot_be_saved_is_reported_and_does_not_stop_the_game(seat):
    profiles_folder().write_text("in the way")
    user = seat()
    user.name_all(["Ann"])
    user.click("Play")
    assert not user.plans
    assert "cannot save the profile of Ann" in user.text()
    user.click("Play")
    assert user.plans[0].names["red"] == "Ann"


@pytest.mark.parametrize("is_finished", [True, False])
def test_one_player_calibrates_alone_and_is_saved_even_if_the_window_is_just_closed(drive, window, is_finished):
    saved = []
    user = drive(CalibrateScreen(Party(1), [CAMERA.source], PANORAMA, saved.extend))
    user.wait(2)
    user.click("Next: Seats")
    user.name_all(["Ann"])
    user.click("Can we see you?")
    calibrate(user)
    user.click("Next: Try it")
    user.rig.wink(0, 0, user.rig.now_s() + 1)
    user.wait(3)
    assert "Ann winked!" in user.text()
    if is_finished:
        user.click("Save and finish")
    else:
        window.close()
    assert not window.isVisible()
    assert saved == list_profiles().profiles
    assert [(profile.name, profile.eyes.winks_with) for profile in saved] == [("Ann", "left")]
