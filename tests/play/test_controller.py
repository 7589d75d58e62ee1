import json
import random
from dataclasses import replace

import msgspec
import pytest

from tests.play.table import DEALT, EVERYONE, FAINT, HANDS
from tests.scripted import PLAN, green_winks_at_red
from tests.vision.readings import eyes, facing
from winkcam.game import Accept, Accuse, Leave, Skip, errors, result
from winkcam.play import commands as do
from winkcam.play import flow
from winkcam.play.flow import Phase
from winkcam.play.machine import BUZZ_LAPSES_S, EYES_UP_S, GLANCE_S
from winkcam.play.opening import deal
from winkcam.store.journal import read_journal
from winkcam.store.recording import Recording


def test_an_evening_of_three_dealt_games_is_played_by_the_offered_choices_alone(sit):
    rng = random.Random(3)
    for _ in range(3):
        table = sit(phones=EVERYONE, cards=12, hands=deal(replace(PLAN, cards=12), rng).hands)
        for _ in range(1000):
            table.wait(2)
            if table.view.phase is Phase.OVER:
                break
            offers = [(colour, each) for colour in EVERYONE for each in table.offered(object, colour)]
            if offers:
                colour, command = rng.choice(offers)
                wire = msgspec.json.encode(command)
                table.send(msgspec.json.decode(wire, type=do.Command), colour, step=table.view.step)
        outcome = result(read_journal(table.session.folder).game)
        assert outcome["over"] and outcome["winners"] == list(table.controller.player_view("red").winners)


def test_any_command_from_anyone_is_obeyed_only_if_it_was_offered(sit):
    rng, table = random.Random(5), sit(phones=("red", "blue"), cards=36)
    known = []
    for _ in range(400):
        table.wait(rng.choice([0, 0, 2]))
        known += {each for viewer in (None, *EVERYONE) for each in table.offered(object, viewer)} - set(known)
        known.sort(key=repr)
        sender, kind = (
            rng.choice([None, *EVERYONE]),
            rng.choice([type(each) for each in table.offered(object)] or [object]),
        )
        command = rng.choice([each for each in known if isinstance(each, kind)])
        if isinstance(command, do.EndGame | do.LeaveGame) or table.view.phase is Phase.RACE:
            continue
        was_offered = command in table.offered(object, sender)
        assert (table.controller.send(command, sender).exception(60) is None) == was_offered, (command, sender)
    assert read_journal(table.session.folder).game.steps == table.session.game.steps != ()


def test_the_race_goes_to_the_earliest_press_and_not_the_first_to_arrive(sit):
    table = sit(phones=EVERYONE, **DEALT)
    table.send(do.BeginPlay())
    table.call(12)
    table.rig.run_to(2)
    table.send(do.Buzz(), "blue", pressed_s=1.9)
    table.send(do.Buzz(), "yellow", pressed_s=1.8)
    with pytest.raises(flow.BuzzedLate):
        table.send(do.Buzz("green"))
    assert (table.view.phase, table.view.actor) == (Phase.RACE, None)
    table.wait(0.25)
    with pytest.raises(flow.NotYours):
        table.send(do.ChooseAccused("green"), "blue")
    table.send(do.ChooseAccused("blue"), "yellow")
    table.send(do.ChooseCard(12), "yellow")
    table.wait(2)
    assert table.moves[1] == Accuse(1.8, "yellow", "blue", 12)
    with pytest.raises(flow.BuzzExpired):  # It was held up on its way to that same race.
        table.send(do.Buzz(), "green", pressed_s=1.85)


def test_a_late_tap_does_not_answer_a_later_question(sit):
    table = sit()
    table.send(do.BeginPlay())
    step = table.view.step
    table.send(do.CallCard(1), "red", step=step)
    with pytest.raises(flow.MovedOn):
        table.send(do.CallCard(2), step=step)


def test_a_player_sees_their_own_hand_and_gives_their_own_commands_only(sit):
    table = sit(**DEALT)
    table.send(do.BeginPlay())
    assert [each.card for each in table.offered(do.CallCard, "red")] == list(range(4, 13))
    assert not table.offered(do.CallCard) and not table.offered(object, "blue")
    for card in (1, 12):  # Red holds the first.
        with pytest.raises(flow.CallInPrivate):
            table.send(do.CallCard(card))
    table.send(do.CallCard(12), "red")
    green = json.loads(msgspec.json.encode(table.controller.player_view("green")))
    assert green["hand"] == [10, 11, 12]
    for command, error in [
        (do.CallCard(1), errors.NotYourTurn),
        (do.TakeBack(), flow.TableOnly),
        (do.NameHolder("mauve"), flow.NoSuchPlayer),
    ]:
        with pytest.raises(error):
            table.send(command, "green")


def test_no_view_depends_on_the_hands_of_others_or_on_any_signal(sit):
    def views(acts, hands):
        table, seen = sit(acts, phones=EVERYONE, cards=12, hands=hands), []
        controller = table.controller
        controller.subscribe(lambda: seen.append(msgspec.json.encode([table.view, controller.player_view("green")])))
        table.catch_green()
        return seen

    swapped = HANDS | {"blue": HANDS["yellow"], "yellow": HANDS["blue"]}
    assert views([], HANDS) == views(green_winks_at_red(13), swapped) != []


def test_with_dealt_hands_the_card_shows_itself_and_undo_takes_back_the_whole_accusation(sit):
    table = sit(**DEALT).catch_green()
    assert (table.view.title, table.view.actor) == ("Caught!", "green")
    table.send(do.TakeBack())
    assert table.view.phase is Phase.TURN and len(table.moves) == 1


def test_after_a_call_every_phone_gets_the_same_glance_and_then_the_table_says_eyes_up(sit):
    table = sit(phones=EVERYONE, **DEALT)
    for command in (do.BeginPlay(), do.SetTurnTimer(15)):
        table.send(command)
    table.call(12)
    step, moments = table.view.step, []
    for seconds in (GLANCE_S - 0.1, 0.2, EYES_UP_S):
        table.wait(seconds)
        (glance,) = {table.controller.player_view(colour).glance for colour in EVERYONE}
        moments.append((glance, table.view.title, table.view.announcement, table.view.seconds_left))
    assert moments == [
        (12, "Glance at your phone", "Player 0 seeks the 12", None),
        (None, "Eyes up!", "Eyes up! Player 1’s turn.", None),
        (None, "", "Eyes up! Player 1’s turn.", 14),
    ]
    assert table.view.step == step


def test_a_buzz_cuts_only_the_accusers_glance_short_and_an_undo_everyones(sit):
    table = sit(phones=EVERYONE, **DEALT)
    table.send(do.BeginPlay())
    table.call(12, 1)
    table.send(do.Buzz(), "yellow")
    table.wait(0.3)
    assert [table.controller.player_view(colour).glance for colour in EVERYONE] == [1, 1, 1, None]
    for command in (do.CancelBuzz(), do.TakeBack()):
        table.send(command)
    assert table.controller.player_view("green").glance is None


@pytest.mark.parametrize(("sender", "phase"), [("blue", Phase.TURN), (None, Phase.CHOOSE_CARD)])
def test_a_phones_idle_buzz_lapses_at_no_cost_and_each_answer_gives_it_more_time(sit, sender, phase):
    table = sit(phones=EVERYONE, **DEALT)
    table.send(do.BeginPlay())
    table.call(12)
    table.send(do.Buzz("blue"), sender)
    table.wait(0.3)
    table.wait(BUZZ_LAPSES_S - 1)
    table.send(do.ChooseAccused("green"), sender)
    table.wait(BUZZ_LAPSES_S - 1)
    assert table.view.phase is Phase.CHOOSE_CARD
    table.wait(1.1)
    assert (table.view.phase, len(table.moves)) == (phase, 1)


def test_no_dispute_is_offered_about_a_player_whom_no_camera_sees(sit):
    red, blue, green, yellow = PLAN.players
    table = sit(players=(red, blue, replace(green, seat=replace(green.seat, places=())), yellow)).catch_green()
    assert table.view.phase is Phase.TURN


@pytest.mark.parametrize(
    ("acts", "is_shown"),
    [(green_winks_at_red(13), True), ([], False), (FAINT, False), ([(2, 13, 13.4, eyes(left=1) | facing(45))], False)],
)
def test_the_wink_cam_shows_only_a_sure_wink_at_that_seeker_and_holds_nobody_up(sit, acts, is_shown):
    table = sit(acts).catch_green()
    table.send(do.AcceptResult(), "green")
    assert (table.view.wink_cam is not None) == (table.controller.clip() is not None) == is_shown
    assert isinstance(table.moves[-1], Accept) and table.offered(do.CallCard, "blue")
    table.wait(4)
    assert table.view.wink_cam is table.controller.clip() is None


def test_the_wink_cam_follows_a_right_naming(sit):
    table = sit(green_winks_at_red(7), **DEALT).name_green()
    assert table.controller.clip().moment.start_s == pytest.approx(7, abs=0.1)
    table.send(do.PlayOn())
    assert table.view.wink_cam is None and not table.offered(do.Overrule)


def test_the_turn_timer_skips_a_slow_player_and_gives_up_on_an_empty_room(sit):
    table = sit()
    for command in (do.BeginPlay(), do.SetTurnTimer(30), do.OpenMenu(True)):
        table.send(command)
    table.wait(100)
    table.send(do.OpenMenu(False))
    table.wait(29)
    assert (table.controller.player_view("blue").seconds_left, table.moves) == (1, [])
    for _ in range(9):
        table.wait(30)
    assert table.moves == [Skip(0, colour) for colour in EVERYONE]


def test_a_dealt_hand_is_laid_down_for_its_leaver(sit):
    table = sit(**DEALT)
    table.send(do.BeginPlay())
    table.send(do.LeaveGame("red"))
    assert table.moves == [Leave(0, "red", HANDS["red"])] and table.view.actor == "blue"
    assert table.controller.player_view("red").hand == () and not table.offered(object, "red")


def test_a_leaver_is_neither_filmed_nor_missed(sit, monkeypatch):
    table = sit(**DEALT)
    monkeypatch.setattr(table.session, "unseen", lambda: ("red", "blue"))
    table.send(do.BeginPlay())
    table.send(do.LeaveGame("red"))
    table.rig.run_to(1)
    assert table.view.unseen == ("blue",)
    assert [bool(table.session.excerpt(colour, 0, 1).frames) for colour in ("red", "blue")] == [False, True]


def test_a_guided_round_says_one_new_thing_each_turn_and_then_stops(sit):
    table, tips = sit(), []
    table.send(do.BeginPlay(guided=True))
    for card in range(1, 8):
        tips.append(table.view.news)
        table.send(do.CallCard(card))
    assert len(set(tips)) == 7 and "Whoever has the 1 must wink at Player 0" in tips[1]
    assert tips[-1] == "Player 1 seeks the 6." and max(len(tip.split()) for tip in tips) <= 10


@pytest.mark.parametrize("is_first_game", [True, False])
def test_play_means_a_guided_round_only_in_the_evenings_first_game(sit, is_first_game):
    (usual,) = [each for each in sit(is_first_game=is_first_game, **DEALT).view.choices if each.style == "primary"]
    assert (usual.label, usual.command) == ("Play!", do.BeginPlay(guided=is_first_game))


def test_no_face_is_recorded_once_the_game_is_over_unless_its_end_is_undone(sit):
    table = sit()
    table.send(do.BeginPlay())
    for t_s, command in ((1, do.EndGame()), (6, do.TakeBack()), (7, do.EndGame())):
        table.rig.run_to(t_s)
        table.send(command)
    table.close()
    times_s = [frame.t_s for frame in Recording(table.session.folder).frames("red")]
    assert len(times_s) == 40 and not [t_s for t_s in times_s if 1.01 < t_s < 6]
