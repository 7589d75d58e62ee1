import random
from dataclasses import replace
from itertools import count

import pytest
from PyQt6.QtCore import Qt

from tests.play.table import DEALT, EVERYONE
from tests.scripted import PLAN, green_winks_at_red
from tests.ui.table.players import Keyboard, Mouse
from winkcam.game import Accuse, Name, Pass, Place, Review, Verdict, public_view
from winkcam.play import commands as do
from winkcam.play.flow import Phase
from winkcam.store.journal import read_journal
from winkcam.ui.kit import paint
from winkcam.ui.kit.label import Label


@pytest.fixture
def keys(qtbot, window):
    return Keyboard(qtbot, window)


@pytest.fixture
def mouse(qtbot, window):
    return Mouse(qtbot, window)


def moves(session):
    return [step.move for step in session.game.steps]


def offered(table):
    return [colour for colour, plaque in table.display.plaques.items() if plaque.state.offered]


def words_on(widget):
    return " ".join(label.text() for label in widget.findChildren(Label) if label.isVisible())


def test_the_first_buzzer_wins_and_fixes_the_time(sit_down, keys):
    rig, session = sit_down()
    keys.card(12)
    keys.buzz("blue")
    rig.run_to(7)
    keys.buzz("yellow")
    keys.type("Space")
    keys.player("green")
    assert len(moves(session)) == 1
    keys.card(12)
    assert moves(session)[-1] == Accuse(6, "blue", "green", 12)


def test_a_half_entered_accusation_is_stepped_back_or_cancelled_without_a_trace(sit_down, mouse):
    _, session = sit_down()
    mouse.card(12)
    mouse.buzz("blue")
    mouse.player("green")
    mouse.press("Undo")
    assert mouse.table.view.phase is Phase.CHOOSE_ACCUSED
    mouse.press("Cancel")
    assert mouse.table.view.phase is Phase.TURN
    assert "accuse" not in (session.folder / "journal.jsonl").read_text()


def test_tapping_the_seeker_chooses_their_card(sit_down, mouse):
    _, session = sit_down()
    mouse.card(12)
    mouse.press("Accuse!")
    for colour in ("blue", "green", "red"):
        mouse.player(colour)
    assert moves(session)[-1] == Accuse(6, "blue", "green", 12)


def test_only_legal_choices_are_offered_and_a_refusal_says_why(sit_down, mouse):
    _, session = sit_down()
    table = mouse.table
    assert not {"Name", "Pass", "Undo"} & set(mouse.buttons())
    mouse.press("Accuse!")
    assert "chip of a third player" in table.footer.message.text
    mouse.card(12)
    mouse.card(12)
    assert table.footer.message.text == "Player 0’s chip is already on the 12."
    mouse.press("Accuse!")
    assert offered(table) == ["blue", "green", "yellow"]
    mouse.player("blue")
    assert offered(table) == ["green", "yellow"]
    mouse.player("red")
    assert table.footer.message.text == "Player 0 is seeking the 12, so cannot be its holder."
    assert len(moves(session)) == 1


def test_naming_is_two_taps_and_passing_one(sit_down, mouse):
    _, session = sit_down(cards=4)
    for card in (1, 2, 3, 4):
        mouse.card(card)
    mouse.card(1)
    mouse.player("green")
    mouse.press("I do not")
    mouse.press("Pass")
    assert [moves(session)[index] for index in (4, 6)] == [Name(6, "red", "green"), Pass(6, "red")]


def test_a_plaque_names_its_player_when_the_prompt_asks_for_a_name_and_is_never_a_buzzer(sit_down, mouse):
    _, session = sit_down()
    mouse.card(1)
    mouse.player("green")
    assert "To accuse someone" in mouse.table.footer.message.text
    for card in (2, 3, 4):
        mouse.card(card)
    mouse.player("green")
    assert moves(session)[-1] == Name(6, "red", "green")


def test_keys_typed_faster_than_the_controller_answers_keep_their_meaning(sit_down, keys):
    _, session = sit_down()
    for key in ("1", "2", "Enter", "B", "3", "1", "2", "Enter"):
        keys.table.handle_key(key)
    keys.wait_until(lambda: not keys.table.is_waiting)
    assert moves(session)[-1] == Accuse(6, "blue", "green", 12)


def test_arrows_skip_cards_with_chips_and_a_number_can_be_retyped(sit_down, keys):
    _, session = sit_down()
    keys.type("3", "9", "2", "Enter", "→", "→", "↓", "←", "Enter")
    assert moves(session) == [Place(6, "red", 2), Place(6, "blue", 11)]


def test_a_double_click_does_not_answer_the_next_question(sit_down, mouse, qtbot):
    sit_down()
    mouse.card(12)
    mouse.accuse("blue", "green", 12)
    mouse.press("I have it")
    qtbot.mouseDClick(mouse.button("Accept"), Qt.MouseButton.LeftButton)
    qtbot.mouseRelease(mouse.button("Accept"), Qt.MouseButton.LeftButton)
    assert mouse.table.view.phase is Phase.ACCEPT_OR_DISPUTE


def test_play_waits_for_accept_or_dispute_and_an_accept_can_be_undone(sit_down, keys):
    _, session = sit_down()
    keys.card(12)
    keys.accuse("blue", "green", 12)
    keys.press("I have it")
    keys.buzz("yellow")
    assert keys.table.footer.message.text == "First Player 2 must accept or dispute."
    keys.press("Accept")
    assert keys.table.display.crowd.isVisible()
    keys.press("Undo")
    assert "Dispute!" in keys.buttons() and len(moves(session)) == 3


def test_without_a_camera_there_is_nothing_to_dispute(sit_down, keys):
    players = tuple(replace(player, seat=replace(player.seat, places=())) for player in PLAN.players)
    sit_down(players=players, cameras=())
    keys.card(12)
    keys.accuse("blue", "green", 12)
    keys.press("I have it")
    assert keys.table.view.phase is Phase.TURN


def test_players_of_the_same_name_are_told_apart(sit_down, keys):
    sit_down(players=tuple(replace(player, name="<b>Sam & Co") for player in PLAN.players))
    assert keys.table.display.prompt.text == "<b>Sam & Co (red): call a card"


def test_a_lost_camera_is_reported_slowly_and_by_seat(sit_down, keys):
    rig, _ = sit_down()
    table = keys.table
    rig.run_to(12, frames=False)
    keys.settle()
    assert "stopped sending pictures" in table.footer.message.text
    assert not table.display.plaques["green"].state.unseen
    rig.run_to(45, frames=False)
    keys.settle()
    assert table.display.plaques["green"].state.unseen


def test_with_a_phone_each_the_table_shows_no_keys_and_one_line_until_a_phone_drops_off(sit_down, keys, monkeypatch):
    def painted():
        keys.settle()
        with monkeypatch.context() as patch:
            patch.setattr(paint, "text", lambda _painter, _rect, text, *_, **__: texts.append(text))
            texts = []
            keys.window.grab()
        return {text for text in texts if text.strip("0123456789")} - {player.name for player in PLAN.players}

    clock = [0]
    sit_down(phones=EVERYONE, clock=lambda: clock[0], **DEALT)
    keys.table.controller.send(do.CallCard(12), "red").result()
    keys.settle()
    clock[0] = 10
    assert painted() == {"Player 1: call a card", "Menu", "Undo"}
    keys.table.controller.set_remote(EVERYONE[1:])
    assert painted() >= {"Accuse!", "Space", "Hands", "R"}


def test_how_to_play_takes_no_moves_while_it_is_open(sit_down, keys):
    _, session = sit_down()
    keys.press("Menu")
    keys.press("How to play")
    keys.card(12)
    assert "accomplice" in words_on(keys.table) and not moves(session)
    keys.type("Esc", "Esc")
    keys.card(12)
    assert len(moves(session)) == 1


@pytest.mark.parametrize("hands", [Mouse, Keyboard])
def test_referee_only_reviews_the_ten_seconds_before_the_buzzer(sit_down, qtbot, window, hands):
    rig, session = sit_down(green_winks_at_red(9), referee_only=True)
    hands = hands(qtbot, window)
    rig.run_to(12)
    hands.press("Review!")
    rig.run_to(30)
    hands.player("green")
    hands.player("red")
    assert hands.verdict() == "Seen"
    hands.press("Overrule")
    hands.press("We say: cannot tell")
    hands.press("Play on")
    assert moves(session) == [Review(12, "green", "red", Verdict.CANNOT_TELL, by_table=True, overruled=Verdict.SEEN)]
    assert not hands.table.display.crowd.isVisible()


@pytest.mark.parametrize("referee_only", [False, True])
def test_mashing_keys_and_plaques_never_breaks_the_game(sit_down, keys, referee_only):
    rig, session = sit_down(green_winks_at_red(7), cards=12, referee_only=referee_only, clock=count().__next__)
    table, rng = keys.table, random.Random(1)
    choices = [*"1122334567RBGYNSUMLDVA←→↓", *["Enter"] * 6, "Space", "Esc", "Backspace"]
    for press in range(600):
        if rng.random() < 0.1:
            table.display.player_tapped.emit(rng.choice(table.view.game.colours))
        else:
            table.handle_key(rng.choice(choices))
        keys.settle()
        if not table.review:
            assert table.display.view == public_view(session.game)
        rig.run_to(6 + press // 100)
    assert len(moves(session)) > 3
    assert read_journal(session.folder).game.steps == session.game.steps
