"""Disputes, the footage and the vote, the wink bonus, and the dating of moves."""

import threading

import pytest

from tests.play.table import DEALT, EVERYONE, FAINT, HIDDEN
from tests.scripted import green_winks_at_red, shows
from winkcam.game import Accuse, Place, Rules, Show, Verdict, result
from winkcam.play import commands as do
from winkcam.play import flow
from winkcam.play.flow import Phase
from winkcam.play.machine import WINNERS_STAY_S
from winkcam.store.journal import read_journal
from winkcam.store.resume import find_interrupted


@pytest.mark.parametrize("decided_after_s", [0, 0.5, 99])
@pytest.mark.parametrize("acts", [HIDDEN, FAINT])
def test_cannot_tell_comes_a_constant_time_after_the_frames_whatever_kept_it(sit, monkeypatch, acts, decided_after_s):
    table = sit(acts, format=2).catch_green(holds=False)
    before, heard_s = table.view.game, table.clock_s + 3
    monkeypatch.setattr(table.session, "has_heard", lambda *_: table.clock_s >= heard_s)
    monkeypatch.setattr(table.session, "has_decided", lambda *_: table.clock_s >= heard_s + decided_after_s)
    table.send(do.DisputeResult(), "blue")
    for seconds in (3, 0.5, 0.35, 0.14):
        table.wait(seconds)
        assert (table.view.phase, table.view.game, table.view.choices) == (Phase.REVIEW, before, ())
    table.wait(0.02)
    assert (table.view.verdict, table.view.lines[0]) == (Verdict.CANNOT_TELL, "The camera cannot tell.")


def test_a_proof_is_shown_without_waiting_for_later_frames_and_stops_where_the_evidence_does(sit, monkeypatch):
    table = sit(green_winks_at_red(13)).catch_green()
    monkeypatch.setattr(table.session, "has_heard", lambda *_: False)
    monkeypatch.setattr(table.session, "has_decided", lambda *_: False)
    table.send(do.DisputeResult(), "green")
    clip = table.controller.clip()
    assert clip.frames[0].t_s < clip.moment.start_s and clip.frames[-1].t_s <= clip.moment.end_s + 0.001


def test_the_controller_answers_while_video_is_being_read(sit, monkeypatch):
    table, may_finish = sit(green_winks_at_red(13)).catch_green(), threading.Event()
    excerpt = table.session.excerpt
    monkeypatch.setattr(table.session, "excerpt", lambda *span: may_finish.wait(60) and excerpt(*span))
    table.controller.send(do.DisputeResult()).result(60)
    assert isinstance(table.controller.send(do.CallCard(1)).exception(60), flow.NotNow)
    assert table.controller.clip() is None
    may_finish.set()
    table.controller.settle()
    assert table.controller.clip().frames


@pytest.mark.parametrize(
    ("votes", "verdict"),
    [(("clear", "clear"), Verdict.CLEAR), (("seen", "seen"), Verdict.SEEN), (("seen", "clear"), Verdict.CLEAR)],
)
def test_a_player_who_says_i_never_winked_is_warned_and_then_shown_uncut_even_when_clear(sit, votes, verdict):
    table = sit(phones=EVERYONE).catch_green()
    assert "last ten seconds, uncut" in table.controller.player_view("green").lines[-1]
    table.send(do.DisputeResult(), "green")
    table.wait(1.01)
    assert (table.view.phase, table.view.verdict) == (Phase.VOTE, Verdict.CLEAR)
    frames = table.controller.clip().frames
    assert (frames[0].t_s, frames[-1].t_s, len(frames)) == pytest.approx((6, 16, 201), abs=1) and shows(frames[0], 2)
    assert [viewer for viewer in EVERYONE if table.offered(object, viewer)] == ["red", "yellow"]
    for voter, vote in zip(("red", "yellow"), votes, strict=True):
        table.send(do.CastVote(Verdict(vote)), voter)
    (ruling,) = table.session.game.rulings
    assert table.view.verdict is ruling.verdict is verdict and ruling.by_table == (verdict is Verdict.SEEN)


@pytest.mark.parametrize(("acts", "offered"), [(HIDDEN, ["green"]), ([], [])])
def test_when_the_accuser_disputes_in_format_2_the_footage_is_the_accuseds_to_show(sit, acts, offered):
    table = sit(acts, phones=EVERYONE, format=2).catch_green(holds=False)
    table.controller.set_host("blue")
    table.send(do.DisputeResult(), "blue")
    table.wait(2)
    assert table.view.phase is Phase.VERDICT and table.controller.clip() is None
    assert [viewer for viewer in (None, *EVERYONE) if table.offered(do.ShowFootage, viewer)] == offered
    for viewer in offered:
        table.send(do.ShowFootage(), viewer)
        assert table.view.phase is Phase.VOTE and len(table.controller.clip().frames) > 190


def test_after_a_wrong_accusation_play_goes_on_and_nobody_is_offered_a_dispute(sit):
    table = sit(green_winks_at_red(13), phones=EVERYONE).catch_green(holds=False)
    assert (table.view.phase, table.controller.clip()) == (Phase.TURN, None)
    assert table.view.news == "Player 2 does not have the 12: Player 1 has spent an eye for nothing."
    assert not any(table.offered(do.DisputeResult | do.AcceptResult, viewer) for viewer in (None, *EVERYONE))


def test_a_dealt_card_is_revealed_after_a_pause_that_the_table_can_skip(sit):
    table = sit(**DEALT)
    table.send(do.BeginPlay())
    table.call(12)
    for command in (do.Buzz("blue"), do.ChooseAccused("green"), do.ChooseCard(12)):
        table.send(command)
    assert (table.view.phase, table.offered(object)) == (Phase.REVEAL, [do.RevealVerdict()])
    table.send(do.RevealVerdict())
    assert table.view.title == "Caught!"


def test_a_seen_wink_earns_the_bonus_at_once_with_the_wink_cam_as_its_proof(sit):
    table = sit(green_winks_at_red(7), rules=Rules.BONUS, **DEALT).name_green()
    assert table.moves[-1].verdict is Verdict.SEEN and table.view.game.scores["green"] == 6
    assert table.controller.clip().moment.start_s == pytest.approx(7, abs=0.1) and "bonus point" in table.view.news
    table.send(do.Overrule(Verdict.CLEAR))
    assert result(read_journal(table.session.folder).game)["scores"]["green"] == 5


def test_without_a_bonus_nothing_tells_why_and_the_table_can_give_it(sit):
    outputs = []
    for acts in ([], [(2, 7, 9, HIDDEN[0][3])]):
        table = sit(acts, rules=Rules.BONUS, **DEALT).name_green()
        table.wait(0.99)
        assert table.view.phase is Phase.REVEAL and not table.offered(object)
        table.wait(0.02)
        outputs.append((table.moves[-1].verdict, table.controller.player_view("blue"), table.view.announcement))
    assert outputs[0][0] is not outputs[1][0] and outputs[0][1:] == outputs[1][1:]
    table.send(do.Overrule(Verdict.SEEN))
    assert table.view.game.scores["green"] == 6 and table.offered(do.Overrule) == [do.Overrule(Verdict.CLEAR)]


def test_the_winners_wait_for_the_last_wink(sit):
    table = sit(green_winks_at_red(7), cards=4, hands={colour: (number,) for number, colour in enumerate(EVERYONE, 1)})
    table.send(do.BeginPlay())
    table.rig.run_to(6)
    table.call(3, 4, 1, 2)
    table.rig.run_to(10)
    table.send(do.NameHolder("green"))
    assert (table.view.phase, table.view.winners) == (Phase.LAST_WINK, ())
    table.wait(4)
    assert table.view.winners == ("red", "green") and table.offered(do.TakeBack) and not table.view.is_revealed
    table.wait(WINNERS_STAY_S)
    with pytest.raises(flow.EndIsFinal):
        table.send(do.TakeBack())


def catch_greens_last_card(sit):
    table = sit(phones=EVERYONE, **DEALT)
    for colour, card in (("red", 10), ("blue", 11)):
        table.session.submit(Place(0, colour, card))
        table.session.submit(Accuse(0, "yellow", "green", card))
        table.session.submit(Show(0, holds=True))
    for move in (Place(0, "green", 1), Place(0, "yellow", 2)):
        table.session.submit(move)
    return table.catch_green()


def test_a_crash_loses_neither_the_dispute_of_the_last_card_nor_a_vote_on_it(sit):
    table = sit(**catch_greens_last_card(sit).crash_and_resume())
    assert table.session.game.over and table.view.phase is Phase.ACCEPT_OR_DISPUTE
    table.send(do.DisputeResult(), "green")
    table.rig.run_to(3)
    table = sit(**table.crash_and_resume())  # The verdict had not been shown.
    assert (table.view.phase, table.view.verdict) == (Phase.VOTE, Verdict.CLEAR) and table.controller.clip()
    table.send(do.CastVote(Verdict.SEEN), "red")
    table = sit(**table.crash_and_resume())
    assert [viewer for viewer in EVERYONE if table.offered(do.CastVote, viewer)] == ["yellow"]
    table.send(do.CastVote(Verdict.SEEN), "yellow")
    table.close()
    assert result(read_journal(table.session.folder).game)["rulings"] == [{"verdict": "seen", "by": "table"}]
    assert find_interrupted() is None


@pytest.mark.parametrize("command", [do.PlayOn(), do.TakeBack(), do.Overrule(Verdict.SEEN)])
def test_a_vote_that_has_ended_is_not_resumed(sit, command):
    table = sit(phones=EVERYONE).catch_green()
    table.send(do.DisputeResult(), "green")
    table.wait(2)
    table.send(command)
    assert sit(**table.crash_and_resume()).view.phase is not Phase.VOTE


@pytest.mark.parametrize("press", [{"pressed_s": 6, "error_s": 0.02}, {"error_s": 1}])
def test_a_call_that_arrives_late_never_clears_the_wink_that_answered_it(sit, press):
    table = sit(green_winks_at_red(7))
    table.send(do.BeginPlay())
    table.rig.run_to(12)
    table.send(do.CallCard(12), "red", **press)
    table.rig.run_to(14)
    table.accuse("blue", "green", 12)
    table.send(do.ShowCard(True))
    table.rig.run_to(16)
    table.send(do.DisputeResult())
    is_dated = "pressed_s" in press
    assert table.moves[0] == (Place(6.02, "red", 12, 0.04) if is_dated else Place(12, "red", 12, 12))
    assert table.session.game.rulings[0].verdict is (Verdict.SEEN if is_dated else Verdict.CANNOT_TELL)


def test_an_accuser_can_go_back_and_choose_another_player(sit):
    table = sit()
    for command in (do.BeginPlay(), do.CallCard(12), do.Buzz("blue"), do.ChooseAccused("green")):
        table.send(command)
    table.send(do.StepBack(), "blue")
    assert (table.view.phase, table.view.accusation.accuser) == (Phase.CHOOSE_ACCUSED, "blue")


def test_the_hosts_phone_can_start_skip_pause_undo_and_end_but_not_reopen_the_game(sit):
    table = sit(phones=EVERYONE, **DEALT)
    table.controller.set_host("blue")
    table.send(do.BeginPlay(), "blue")
    assert table.controller.player_view("red").host_choices is None
    menu = [choice.command for choice in table.controller.player_view("blue").host_choices]
    assert menu == [do.SkipTurn(), do.Pause(True), do.EndGame()]
    with pytest.raises(flow.TableOnly):
        table.send(do.SkipTurn(), "green")
    for command in (do.SkipTurn(), do.TakeBack(), do.SetTurnTimer(30), do.Pause(True)):
        table.send(command, None if isinstance(command, do.SetTurnTimer) else "blue")
    table.wait(60)
    with pytest.raises(flow.Paused):
        table.send(do.CallCard(12), "red")
    assert table.offered(object, "blue") == [do.Pause(False)] and table.moves == []
    table.send(do.EndGame(), "blue")
    with pytest.raises(flow.TableOnly):
        table.send(do.TakeBack(), "blue")


def test_a_guest_without_a_camera_is_told_what_that_means_and_the_table_is_not_asked_to_mend_it(sit, monkeypatch):
    table = sit(rules=Rules.BONUS)
    monkeypatch.setattr(table.session, "unseen", lambda: ("blue",))
    table.controller.set_cameras_off(["blue"])
    table.send(do.BeginPlay())
    notes = [table.controller.player_view(colour).note for colour in ("red", "blue")]
    assert notes == ["", "Without a camera you cannot be cleared if you are caught, and earn no wink bonus."]
    assert table.view.notices == ()
