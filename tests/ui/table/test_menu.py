from tests.play.table import DEALT
from tests.ui.table.test_screen import moves, words_on
from winkcam.game import COLOURS, Leave, Skip
from winkcam.play import HealthNotice, NoticeKind
from winkcam.play import commands as do


def test_a_leaver_lays_down_real_cards_on_the_crowd(sit_down, keys):
    _, session = sit_down(cards=8)
    keys.press("Menu")
    keys.press("A player leaves")
    keys.player("blue")
    for card in (2, 3, 4):
        assert "Done" not in keys.buttons() or card == 4
        keys.card(card)
    assert "Done" not in keys.buttons()
    keys.card(3)
    keys.press("Done")
    assert moves(session) == [Leave(6, "blue", (2, 4))] and keys.table.display.plaques["blue"].state.dimmed


def test_the_turn_timer_waits_while_the_menu_is_open(sit_down, keys):
    clock = [0]
    _, session = sit_down(clock=lambda: clock[0])
    keys.press("Menu")
    keys.press("Turn timer: off")
    clock[0] = 100
    keys.settle()
    keys.press("Back to the game")
    assert keys.table.display.prompt.seconds_left == 60
    clock[0] = 160
    keys.settle()
    assert moves(session) == [Skip(6, "red")]


def test_the_voice_and_then_the_chimes_can_be_muted(sit_down, keys, chimes, speech):
    sit_down()
    keys.card(12)
    assert speech[-1] == "Player 0 seeks the 12. Player 1’s turn."
    for mode, heard in (("voice and chimes", 1), ("chimes only", 1)):
        speech.clear()
        keys.press("Menu")
        keys.press(f"Sound: {mode}")
        keys.type("Esc", "B", "Esc")
        assert (len(chimes), speech) == (heard, [])


def test_the_camera_check_says_who_has_left_the_picture(sit_down, keys):
    rig, _ = sit_down([(2, 6, 99, {"presence": 0.0})])
    keys.press("Menu")
    keys.press("Check the cameras")
    assert words_on(keys.table).count("In view") == 4
    rig.run_to(9)
    keys.settle()
    assert "Player 2 Not in the picture" in words_on(keys.table)


def test_only_a_player_without_a_phone_can_see_their_hand_on_the_table(sit_down, keys):
    sit_down(phones=("red", "blue", "yellow"), **DEALT)
    keys.table.controller.send(do.CallCard(12), "red")
    keys.press("Hands")
    keys.player("red")
    assert "Hide" not in keys.buttons()
    keys.player("green")
    assert "Player 0 seeks your 12" in words_on(keys.table)


def test_a_move_from_a_phone_shows_on_the_table_and_a_buzz_closes_the_menu(sit_down, keys):
    sit_down()
    keys.press("Menu")
    keys.table.controller.send(do.CallCard(12), "red")
    keys.button("Skip Player 1’s turn")
    keys.table.controller.send(do.Buzz(), "blue")
    keys.wait_until(lambda: "Buzz!" in words_on(keys.table.display))


def test_the_table_is_asked_about_changed_faces_and_can_give_either_answer(sit_down, keys, monkeypatch):
    rig, session = sit_down()
    doubted = ["blue", "green"]
    monkeypatch.setattr(session, "notices", lambda: [HealthNotice(NoticeKind.CHAIR, "", each) for each in doubted])
    monkeypatch.setattr(rig, "confirm", lambda _camera, face: doubted.remove(COLOURS[face]))
    keys.settle()
    assert keys.table.footer.message.text == "Did Player 1 and Player 2 swap chairs?"
    keys.press("They swapped")
    doubted.append("red")
    keys.press("Nobody moved")
    assert list(session.plan.names) == ["red", "green", "blue", "yellow"] and "Nobody moved" not in keys.buttons()


def test_the_menu_opens_on_the_dealing_screen(sit_down, keys):
    sit_down(is_dealt=False)
    keys.press("Menu")
    keys.press("Sound: voice and chimes")
    keys.press("Back to the game")
    assert "Guided round" in keys.buttons()


def test_a_question_of_the_menu_stays_while_phones_play_on(sit_down, keys):
    _, session = sit_down(**DEALT)
    keys.press("Menu")
    keys.press("A player leaves")
    keys.table.controller.send(do.CallCard(12), "red")
    keys.settle()
    keys.player("blue")
    keys.press("Goodbye!")
    assert isinstance(moves(session)[-1], Leave)


def test_a_pause_stops_the_buzzers(sit_down, keys):
    sit_down()
    keys.card(12)
    keys.press("Menu")
    keys.press("Pause")
    keys.buzz("blue")
    assert keys.table.footer.message.text == "The game is paused."
    keys.press("Play on")
    assert keys.table.display.crowd.isVisible()
