"""The end of a game, in the window, before a scripted camera."""

from dataclasses import replace
from io import BytesIO

import av
import pytest
from PyQt6.QtWidgets import QWidget

from tests.scripted import PLAN, ScriptedRig, green_winks_at_red
from tests.ui.table.players import Keyboard
from winkcam.game import End, Name, Place, Show
from winkcam.play import LiveSession, machine
from winkcam.play.controller import Controller
from winkcam.store.plan import SeatedPlayer, TablePlan
from winkcam.ui.finale import end_page
from winkcam.ui.finale.finale import Finale
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label
from winkcam.ui.table.screen import TableScreen
from winkcam.vision.pipeline import Pipeline

UNFILMED = TablePlan(
    tuple(SeatedPlayer(each.colour, each.name, replace(each.seat, places=())) for each in PLAN.players)
)


@pytest.fixture
def keys(qtbot, window):
    return Keyboard(qtbot, window)


@pytest.fixture
def finish(window, keys, monkeypatch):
    """Red calls the 12, and names Green for it. Gives the last page, the finale, and what was offered to the phones."""
    opened = []

    def play(acts=(), plan=PLAN, record=True, winners_stay_s=0):
        monkeypatch.setattr(machine, "WINNERS_STAY_S", winners_stay_s)
        monkeypatch.setattr(end_page, "AWARDS_STAY_S", 0)
        rig, offered = ScriptedRig(acts), []
        session = LiveSession.start(Pipeline(rig), plan, record=record)
        for t_s, colour, card in ((4, "red", 12), (5, "blue", 1), (5, "green", 2), (5, "yellow", 3)):
            session.submit(Place(t_s, colour, card))
        rig.run_to(10)
        for move in (Name(10, "red", "green"), Show(10, True), End(10)):
            session.submit(move)
        finale, controller = Finale(session, offer=offered.append), Controller(session)
        opened.extend([finale.shutdown, controller.close, session.close])
        window.host(TableScreen(controller, finale=finale, end_buttons=lambda: [Button("Rematch")]))
        return keys.table.display.page, finale, offered

    yield play
    window.host(QWidget())
    for close in opened:
        close()


def test_the_podium_runs_into_awards_and_a_reel_that_guests_can_save(finish, keys):
    page, finale, offered = finish(green_winks_at_red(7))
    keys.wait_until(lambda: page.is_playing and page.reel.faces[0].image is not None)
    assert (len(finale.portraits), page.reel.title.text()) == (4, "Smoothest wink")
    assert [card.findChild(Label).text() for card in page.awards] == ["Smoothest wink"]
    assert "Undo" not in keys.buttons() and "Rematch" in keys.buttons()
    keys.wait_until(lambda: bool(offered) and not page.is_playing)
    with av.open(BytesIO(video := offered[0])) as container:
        assert 4 < container.duration / av.time_base < 10
    assert page.download_note.isVisible()
    keys.press("Highlights")
    assert page.is_playing
    keys.press("Podium")
    finale.shutdown()
    assert not page.is_playing and offered == [video, None]


def test_an_objection_withdraws_the_video_and_makes_another_without_that_face(finish, keys):
    page, finale, offered = finish(green_winks_at_red(7))
    keys.wait_until(lambda: bool(offered))
    finale.leave_out({"red"})
    assert (offered[1:], page.is_playing, page.download_note.isVisible()) == ([None], False, False)
    keys.wait_until(lambda: len(offered) == 3)
    assert finale.portraits.keys() == {"blue", "green", "yellow"}
    assert [clip.players for clip in finale.honours.reel] == [("green",)] and offered[2] != offered[0]
    finale.leave_out({"red", "green"})
    keys.wait_until(lambda: not finale.jobs.busy)
    assert (offered[3:], "Highlights" in keys.buttons(), "Undo" in keys.buttons()) == ([None], False, False)


def test_a_game_that_was_stopped_has_no_winner(finish):
    assert "No winner this time" in [label.text() for label in finish(plan=UNFILMED)[0].findChildren(Label)]


def test_an_unrecorded_game_has_its_reel_on_the_screen_and_in_no_file(finish, keys):
    page, finale, offered = finish(green_winks_at_red(7), record=False)
    keys.wait_until(lambda: page.is_playing and page.reel.faces[0].image is not None)
    finale.shutdown()
    assert not offered and not page.download_note.isVisible()


@pytest.mark.parametrize("plan", [PLAN, UNFILMED])
def test_without_a_wink_or_a_camera_nothing_is_offered_and_the_end_can_still_be_undone(finish, keys, plan):
    page, finale, offered = finish(plan=plan)
    keys.wait_until(lambda: finale.honours is not None)
    assert (page.awards, offered, "Highlights" in keys.buttons()) == ([], [], False)
    assert len(finale.portraits) == len(plan.places)
    keys.press("Undo")
    assert keys.table.display.plaques["red"].isVisible() and not keys.table.view.game.over


def test_while_the_end_can_be_undone_winks_change_no_pixel(finish, keys):
    pictures = []
    for acts in ([], green_winks_at_red(7) + green_winks_at_red(9.2)):
        _, finale, _ = finish(acts, winners_stay_s=999)
        keys.wait_until(lambda finale=finale: bool(finale.portraits))
        assert "Undo" in keys.buttons()
        pictures.append(keys.window.grab().toImage())
    assert pictures[0] == pictures[1]
