"""No target is sure from a phone that has been off, until its owner has looked round again."""

import pytest

from tests.evening.night import NAMES, Night
from winkcam.evening import commands as do
from winkcam.evening.state import Stage
from winkcam.game import Signal
from winkcam.game.referee import sure_target
from winkcam.play import commands as play

ANNA = 0
ONE_SEAT_DEG = 36


@pytest.fixture
def table(night):
    night.join(*NAMES[:4])
    night.chairs = [*NAMES[:4]]
    night.warm_up()
    night.call_a_card()
    return night


def aim_of(night, winker, target):
    """Whom that wink is surely taken to be for, and at whom it could be cleared."""
    night.wait(1)
    night.wink(winker, target)
    night.wait(5)
    names, colour = night.game.session.plan.names, night.guest(winker).colour
    *_, wink = (line for line in night.game.session.game.evidence if isinstance(line, Signal) and line.player == colour)
    cleared = {names[each] for each in names.keys() - {colour, *(wink.targets or names)}}
    assert target not in cleared
    return names.get(sure_target(wink))


def test_a_phone_that_was_put_down_a_seat_aside_is_measured_again_before_the_rematch(table):
    table.finish_game()
    table.turned_deg[ANNA] = -ONE_SEAT_DEG
    assert table.rematch() < 16
    assert aim_of(table, "Anna", "Ben") == "Ben"


def test_a_phone_that_is_turned_in_the_lobby_with_its_camera_on_is_measured_again_before_the_deal(table):
    table.finish_game()
    table.obey(do.PlayMinute())
    table.wait_until(lambda: table.view.slide.title == "Wink at Ben")
    table.obey(do.ToLobby())
    table.turned_deg[ANNA] = -ONE_SEAT_DEG
    table.warm_up()
    assert aim_of(table, "Anna", "Ben") == "Ben"


def test_a_table_that_skips_the_looks_gets_no_sure_target_and_can_look_round_later(table):
    table.finish_game()
    table.turned_deg[ANNA] = -ONE_SEAT_DEG
    for command in (do.Rematch(), do.Play()):
        table.obey(command)
    assert aim_of(table, "Anna", "Ben") is None
    table.send("Anna", do.LookRound())
    assert table.view.slide.hides_faces and table.phone("Ben").stage == "lobby"
    table.wait_until(lambda: table.view.stage is Stage.GAME)
    assert aim_of(table, "Anna", "Ben") == "Ben" and not table.view.unaimed


def test_a_guest_who_watches_the_screen_instead_is_not_taken_to_have_looked(table):
    table.finish_game()
    look = table.look
    table.look = lambda name, target, *when: look(name, None if name == "Anna" else target, *when)
    table.obey(do.Rematch())
    table.wait_until(lambda: table.view.slide.title == "Nearly")
    assert table.view.slide.remarks[ANNA].text == "We missed a look."
    table.obey(do.Play())
    table.look = look
    assert (aim_of(table, "Anna", "Ben"), aim_of(table, "Ben", "Anna")) == (None, "Anna")


def test_chairs_that_were_swapped_without_a_word_are_found_at_the_rematch(table):
    table.finish_game()
    table.chairs = ["Anna", "Cleo", "Ben", "Dev"]
    table.rematch()
    assert table.names == ["Ben", "Dev", "Anna", "Cleo"]
    assert aim_of(table, "Dev", "Ben") == "Ben"


def test_no_camera_opens_for_a_rematch_without_a_tap_and_the_table_need_not_wait(table):
    table.finish_game()
    table.slow_to_tap = {"Dev"}
    table.obey(do.Rematch())
    table.wait(10)
    assert table.view.slide.title == "Prop up your phones" and table.evening.for_phones.sources.keys() == {0, 1, 2}
    table.send("Anna", do.Repeat())
    table.wait_until(lambda: table.game)
    assert aim_of(table, "Anna", "Dev") == "Dev" and table.phone("Dev").choices[0].label == "Ready"


def test_a_phone_that_is_off_for_a_while_in_a_game_loses_its_aim_and_the_others_keep_theirs(table):
    table.room.switch_off(table.guest("Anna").places[0].camera, 3)
    table.turned_deg[ANNA] = -ONE_SEAT_DEG
    table.wait(3)
    assert (aim_of(table, "Anna", "Ben"), aim_of(table, "Ben", "Anna")) == (None, "Anna")
    assert table.view.unaimed == ["Anna"]


def test_a_guest_whose_phone_says_that_it_was_carried_off_may_sit_anywhere(table):
    table.chairs = ["Ben", "Cleo", "Anna", "Dev"]
    table.send("Anna", do.AnswerCamera(has_turned=True))
    assert aim_of(table, "Anna", "Dev") is None
    aim_of(table, "Ben", "Anna")


def test_a_wink_at_a_guest_who_has_sat_down_beside_another_convicts_nobody(table):
    table.squeezed_in = {"Cleo": 0}
    table.send("Cleo", do.AnswerCamera(has_turned=True))
    table.wait(1)
    assert (aim_of(table, "Anna", "Cleo"), aim_of(table, "Anna", "Ben")) == (None, "Ben")


@pytest.mark.parametrize(("background", "unaimed"), [(0, []), (1, ["Anna"])])
def test_a_phone_that_is_put_down_before_another_background_asks_for_a_look(table, background, unaimed):
    (face,) = table.guest("Anna").face_ids
    table.room.act(face, 0, 1, {"background": 0})
    table.room.act(face, 1, 6, {"size": 0.5})
    table.room.act(face, 7, 10, {"background": background})
    table.wait(7)
    assert not table.view.unaimed
    table.wait(3.5)
    assert table.view.unaimed == unaimed


def test_two_phones_that_were_off_may_have_swapped_chairs(table):
    for name in ("Ben", "Cleo"):
        table.room.switch_off(table.guest(name).places[0].camera, 3)
    table.chairs = ["Anna", "Cleo", "Ben", "Dev"]
    table.wait(3)
    assert aim_of(table, "Anna", "Ben") is None


@pytest.mark.parametrize("change", ["another phone", "a swap that is told"])
def test_a_round_of_looks_is_offered_after(table, change):
    if change == "another phone":
        table.send("spare", do.AskForSeat(table.view.secret, table.guest("Ben").id))
        table.obey(do.AnswerRequest(table.view.request.code, allow=True))
        table.send("spare", do.AnswerCamera(films=True))
    else:
        table.move(play.SwapChairs("blue", "green"))
        table.chairs = ["Anna", "Cleo", "Ben", "Dev"]
    assert aim_of(table, "Ben", "Dev") is None and "Ben" in table.view.unaimed
    table.obey(do.LookRound())
    table.wait_until(lambda: table.view.stage is Stage.GAME)
    assert aim_of(table, "Ben", "Dev") == "Dev"


def test_a_resumed_game_begins_with_the_looks(table):
    table.kill()
    with Night.open(offers_resume=True) as again:
        again.chairs, again.turned_deg[ANNA] = table.chairs, -ONE_SEAT_DEG
        again.obey(do.Resume())
        assert again.view.stage is Stage.ROUND
        again.wait_until(lambda: again.view.stage is Stage.GAME)
        assert aim_of(again, "Anna", "Ben") == "Ben"
