"""Guests who cannot wink, and guests whose browser blocks the camera."""

import pytest

from tests.evening.night import NAMES
from tests.vision.readings import eyes
from tests.vision.signals.test_other_signals import PLAIN, dip
from winkcam.evening import commands as do
from winkcam.evening.practice import PATIENCE_S
from winkcam.evening.roster import Refusal
from winkcam.evening.state import Stage
from winkcam.setup.profiles import list_profiles

BOLD = PLAIN | {"nod": dip(4, 0.6, 15), "double_blink": [(4, 4.3, eyes(1, 1)), (4.5, 4.8, eyes(1, 1))]}


def tap(night, name, label):
    night.send(name, next(choice.command for choice in night.phone(name).choices if choice.label == label))


def give(night, name, movement):
    """Returns the phone's title afterwards."""
    for start_s, end_s, measures in movement:
        night.room.act(*night.guest(name).face_ids, start_s - 2.5, end_s - start_s, measures)
    night.wait(4)
    return night.phone(name).title


def seat_of(night, name):
    return next(player.seat for player in night.game.session.plan.players if player.name == name)


@pytest.mark.parametrize(
    ("label", "kind"),
    [("Nod", "nod"), ("Blink twice", "double_blink"), ("Raise your brows", "brows"), ("Blow a kiss", "kiss")],
)
def test_in_the_lobby_a_guest_picks_a_signal_and_sees_it_counted_to_three(night, label, kind):
    night.join("Anna", "Ben")
    night.wait(2)
    for each in ("I can’t wink", label):
        tap(night, "Ben", each)
    assert night.phone("Ben").title == "0 of 3"
    assert [give(night, "Ben", BOLD[kind]) for _ in range(3)] == ["1 of 3", "2 of 3", "3 of 3"]
    night.wait(3)
    seat = night.roster.seats("wink")[1]
    assert (seat.signal, seat.gesture.is_distinct, night.phone("Ben").choices[0].label) == (
        kind,
        True,
        "Change my signal",
    )


def test_a_guest_whose_wink_cannot_be_read_is_asked_to_pick_and_then_the_cards_are_dealt(night):
    night.join(*NAMES[:4])
    night.cannot_wink = {"Cleo"}
    night.wait(2)
    night.obey(do.Start())
    night.wait_until(lambda: night.phone("Cleo").title == "Pick a signal")
    assert night.phone("Cleo").line == "We could not tell your wink from a blink."
    assert night.view.slide.hint == "Waiting for Cleo to pick another signal."
    night.prompts.clear()
    tap(night, "Cleo", "Nod")
    assert [give(night, "Cleo", BOLD["nod"]) for _ in range(3)][-1] == "3 of 3"
    night.wait_until(lambda: night.game)
    assert not night.prompts
    seat = seat_of(night, "Cleo")
    assert (seat.signal, seat.is_distinct, len(seat.facings)) == ("nod", True, 3)
    assert {each.name: each.signal for each in list_profiles().profiles}["Cleo"] == "nod"


def test_repeat_gives_a_guest_who_was_asked_to_pick_another_try_at_winking(night):
    night.join(*NAMES[:4])
    night.cannot_wink = {"Cleo"}
    night.wait(2)
    night.obey(do.Start())
    night.wait_until(lambda: night.phone("Cleo").title == "Pick a signal")
    night.cannot_wink = set()
    night.obey(do.Repeat())
    night.wait_until(lambda: night.phone("Cleo").title == "Wink at Anna", most_s=10)
    night.wait_until(lambda: night.game)
    assert (seat_of(night, "Cleo").signal, seat_of(night, "Cleo").is_distinct) == ("wink", True)


def test_a_guest_who_says_so_in_the_warm_up_only_looks_and_is_not_asked_again(night):
    night.join(*NAMES[:4])
    night.cannot_wink = {"Cleo"}
    night.wait(2)
    night.obey(do.Start())
    night.wait(4)
    tap(night, "Cleo", "I can’t wink")
    assert night.phone("Cleo").title == "Just look at Anna"
    night.wait_until(lambda: night.phone("Cleo").title == "Pick a signal")
    assert len(night.prompts) == 4


def test_a_guest_who_says_so_at_a_rematch_picks_before_the_deal_and_may_take_their_time(night):
    night.join(*NAMES[:4])
    night.warm_up()
    night.finish_game()
    night.prompts.clear()
    night.obey(do.Rematch())
    tap(night, "Cleo", "I can’t wink")
    night.wait_until(lambda: night.phone("Cleo").title == "Pick a signal")
    tap(night, "Cleo", "Nod")
    for pause_s in (5, 5, 0):
        give(night, "Cleo", BOLD["nod"])
        night.wait(pause_s)
    tap(night, "Anna", "Play")
    night.wait_until(lambda: night.game)
    assert seat_of(night, "Cleo").gesture.is_distinct and not night.prompts


def test_faint_nods_are_not_counted_and_a_signal_that_was_not_learned_judges_nobody(night):
    night.join(*NAMES[:4])
    night.warm_up()
    night.finish_game()
    night.obey(do.ToLobby())
    night.wait(2)
    for each in ("I can’t wink", "Nod"):
        tap(night, "Ben", each)
    assert give(night, "Ben", dip(4, 0.6, 6)) == "0 of 3" and night.phone("Ben").line.startswith("Bolder")
    night.wait(PATIENCE_S)
    assert "Blink twice" in [choice.label for choice in night.phone("Ben").choices]
    night.look_round()
    night.wait(4)
    assert night.prompts[-1].startswith("Ben: nod at")
    night.obey(do.Play())
    assert (seat_of(night, "Ben").signal, seat_of(night, "Ben").is_distinct) == ("nod", False)
    with pytest.raises(Refusal):
        night.send("Ben", do.PickSignal("kiss"))


def test_a_guest_without_a_camera_just_picks_and_the_table_is_told(night):
    night.join("Anna", films=False)
    for each in ("I can’t wink", "Blow a kiss"):
        tap(night, "Anna", each)
    assert (night.guest("Anna").own_signal, night.view.notice) == ("kiss", "Anna will blow a kiss.")
    for each in ("Change my signal", "Wink"):
        tap(night, "Anna", each)
    assert night.guest("Anna").own_signal is None


def test_a_guest_whose_browser_blocks_the_camera_holds_up_no_round_until_it_works(night):
    night.join(*NAMES[:5])
    eve, is_on = night.guest("Eve"), night.room.is_on
    night.evening.state.camera_fault = {eve.id: "blocked"}.get
    night.room.is_on = lambda source: source != eve.source and is_on(source)
    night.wait(3)
    assert (night.view.slide.hint, night.view.guests[4].status.text) == (
        "Everyone here?",
        "No camera: the browser blocks it.",
    )
    night.warm_up()
    assert night.prompts == [f"Everyone wink at {name}" for name in NAMES[:5]]
    night.finish_game()
    night.rematch()
    night.wait(3)
    assert (night.view.stage, len(night.prompts), night.evening.state.can_look_round) == (Stage.GAME, 5, False)
    night.finish_game()
    night.evening.state.camera_fault, night.room.is_on = {}.get, is_on
    night.obey(do.ToLobby())
    night.warm_up()
    assert len(seat_of(night, "Eve").facings) == 4 and seat_of(night, "Eve").eyes
