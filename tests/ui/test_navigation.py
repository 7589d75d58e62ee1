"""Whole games, through the window alone."""

from dataclasses import replace

import pytest

from tests.scripted import PLAN, ScriptedRig, green_winks_at_red
from tests.ui.table.players import Keyboard, Mouse
from winkcam.capture import devices
from winkcam.game import Place, Skip, result
from winkcam.play import LiveSession
from winkcam.play.dealing import deal
from winkcam.play.series import rematch_of
from winkcam.store.folders import interrupted_session, is_in_use
from winkcam.store.journal import read_journal
from winkcam.store.recording import Recording
from winkcam.ui.kit.keys import press_button
from winkcam.ui.navigation import Navigator, Options
from winkcam.ui.replay.flow import ReplayFlow
from winkcam.ui.setup import SetupFlow


@pytest.fixture(autouse=True)
def no_webcams(monkeypatch):
    monkeypatch.setattr(devices, "list_webcams", list)


def open_evening(window, rig, plan=None, interrupted=None, **options):
    """With a plan, set-up hands it over at once."""
    window.host(navigator := Navigator(rig, Options(**options), interrupted))
    if plan:
        press_button(navigator, "C")  # "A camera and real cards"
        navigator.findChild(SetupFlow).finished.emit(plan)
    return navigator


@pytest.mark.parametrize("hands", [Mouse, Keyboard])
def test_a_whole_game_with_each_verdict_an_overrule_an_undo_and_a_rematch(qtbot, window, tmp_path, hands):
    hidden = (3, 24, 26, {"left_hidden": 1.0, "right_hidden": 1.0})
    rig, hands, out = ScriptedRig([*green_winks_at_red(8), hidden]), hands(qtbot, window), tmp_path / "night"
    navigator = open_evening(window, rig, replace(PLAN, cards=8), out=out)

    def dispute(at_s, accuser, accused, card, answer):
        rig.run_to(at_s)
        hands.accuse(accuser, accused, card)
        hands.press(answer)
        rig.run_to(at_s + 2)
        hands.press("Dispute!")
        return hands.verdict()

    hands.press("All dealt: play!")
    rig.run_to(6)
    hands.card(4)
    hands.press("Undo")
    hands.card(5)
    assert dispute(11, "blue", "green", 5, "I have it") == "Seen"
    hands.press("Play on")
    hands.card(7)
    assert dispute(18, "red", "yellow", 7, "I have it") == "Clear"
    hands.press("Play on")
    hands.card(1)
    assert dispute(28, "blue", "yellow", 1, "I do not") == "Cannot tell"
    hands.press("Overrule")
    hands.press("We say: seen")
    hands.press("Play on")
    for card in (6, 3, 2, 8):
        hands.card(card)
    hands.press("Name")
    hands.player("green")
    hands.press("I have it")

    assert result(read_journal(out).game) == {
        "over": True,
        "scores": {"red": 4, "blue": 5, "green": 4, "yellow": 6},
        "winners": ["yellow"],
        "rulings": [{"verdict": "seen"}, {"verdict": "clear"}, {"verdict": "seen", "by": "table"}],
    }
    first = navigator.session
    hands.press("Rematch")
    hands.press("All dealt: play!")
    hands.card(2)
    assert (navigator.session.plan, navigator.session.folder.name) == (rematch_of(first.plan), "night-2")
    assert [step.move for step in navigator.session.game.steps] == [Place(0, "blue", 2)]
    window.close()
    assert not is_in_use(out) and not is_in_use(navigator.session.folder)


def test_the_end_leads_to_the_replay_and_to_set_up_and_back(qtbot, window):
    keys, navigator = Keyboard(qtbot, window), open_evening(window, ScriptedRig(), PLAN)
    keys.press("All dealt: play!")
    keys.card(1)
    for text in ("Menu", "End the game now", "Replay"):
        keys.press(text)
    keys.wait_until(
        lambda: isinstance(navigator.currentWidget(), ReplayFlow) and navigator.currentWidget().viewer is not None
    )
    keys.type("Esc")
    assert "Undo" not in keys.buttons()  # The session is closed.
    keys.press("Set-up")
    keys.press("Play")
    keys.press("All dealt: play!")
    assert navigator.session.plan.names == PLAN.names and not navigator.session.game.over


@pytest.mark.parametrize("way_back", [["Back"], ["All dealt: play!", "Menu", "Back to set-up"]])
def test_a_game_without_a_move_can_be_left_and_is_not_kept(qtbot, window, way_back):
    keys, navigator = Keyboard(qtbot, window), open_evening(window, ScriptedRig(), PLAN)
    for text in way_back:
        keys.press(text)
    keys.wait_until(lambda: isinstance(navigator.currentWidget(), SetupFlow))
    assert not navigator.session.folder.exists()


def test_the_rematch_of_a_resumed_unrecorded_game_is_dealt_anew_and_not_recorded(qtbot, window):
    with LiveSession.start(ScriptedRig(), deal(PLAN), record=False) as session:
        session.submit(Skip(1, "red"))
    navigator = open_evening(window, ScriptedRig(), interrupted=Recording(interrupted_session()))
    keys = Keyboard(qtbot, window)
    for text in ("Resume", "Menu", "End the game now", "Rematch", "Play!"):
        keys.press(text)
    assert not navigator.session.is_recorded and navigator.session.plan.hands not in (None, session.plan.hands)


def test_with_no_camera_a_game_starts_by_keys_alone(qtbot, window):
    keys, navigator = Keyboard(qtbot, window), open_evening(window, ScriptedRig())
    keys.type("C", "Enter")
    keys.press("Play")
    keys.press("All dealt: play!")
    keys.card(12)
    assert navigator.session.game.position.player("red").chip == 12


@pytest.mark.parametrize(("answer", "offered"), [("Resume", "Menu"), ("New game", "Everyone has a phone")])
def test_an_interrupted_game_is_offered(qtbot, window, answer, offered):
    with LiveSession.start(ScriptedRig(), PLAN) as session:
        session.submit(Place(1, "red", 12))
    navigator = open_evening(window, ScriptedRig(), interrupted=Recording(interrupted_session()))
    Keyboard(qtbot, window).press(answer)
    assert offered in Keyboard(qtbot, window).buttons()
    assert answer == "New game" or navigator.currentWidget().display.prompt.player == "blue"


def test_closing_a_referee_only_evening_finishes_it(window):
    navigator = open_evening(window, ScriptedRig(), replace(PLAN, referee_only=True))
    window.close()
    assert navigator.session.game.over and interrupted_session() is None


def test_a_folder_that_cannot_be_written_does_not_lose_the_set_up(qtbot, window, tmp_path):
    (obstacle := tmp_path / "file").touch()
    keys, navigator = Keyboard(qtbot, window), open_evening(window, ScriptedRig(), PLAN, out=obstacle / "game")
    assert navigator.session is None
    obstacle.unlink()
    keys.press("Try again")
    assert navigator.session.plan == PLAN
