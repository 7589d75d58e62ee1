"""Disputes, the footage and the vote, bluffs, the wink bonus, and the dating of moves."""

import threading

import pytest

from tests.play.table import DEALT, EVERYONE, FAINT, HIDDEN
from tests.scripted import green_winks_at_red, shows
from tests.vision.readings import eyes, facing
from winkcam.game import Accuse, Place, Rules, Show, Verdict, result
from winkcam.play import commands as do
from winkcam.play import flow
from winkcam.play.flow import Phase
from winkcam.play.machine import STAMP_S, VOTE_S, WINNERS_STAY_S
from winkcam.store.journal import read_journal
from winkcam.store.resume import find_interrupted


@pytest.mark.parametrize("decided_after_s", [0, 0.5, 99])
@pytest.mark.parametrize("acts", [HIDDEN, FAINT])
def test_a_strangers_question_gets_cannot_tell_after_a_constant_time_and_no_reason(
    sit, monkeypatch, acts, decided_after_s
):
    table = sit(acts, referee_only=True)
    table.rig.run_to(16)
    for command in (do.Buzz("blue"), do.ChooseAccused("green")):
        table.send(command)
    before, heard_s = table.view.game, table.clock_s + 3
    monkeypatch.setattr(table.session, "has_heard", lambda *_: table.clock_s >= heard_s)
    monkeypatch.setattr(table.session, "has_decided", lambda *_: table.clock_s >= heard_s + decided_after_s)
    table.send(do.ChooseSeeker("red"))
    for seconds in (3, 0.5, 0.35, 0.14):
        table.wait(seconds)
        assert (table.view.phase, table.view.game, table.view.choices) == (Phase.REVIEW, before, ())
    table.wait(0.02)
    assert (table.view.verdict, table.view.lines[0]) == (Verdict.CANNOT_TELL, "The camera cannot tell.")
    assert table.view.phase is Phase.VERDICT and table.controller.clip() is None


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


def may_act(table):
    """Who, of the table and the phones, is offered anything at all, in the host's menu too."""
    with_menu = [colour for colour in EVERYONE if table.controller.player_view(colour).host_choices]
    return [viewer for viewer in (None, *EVERYONE) if table.offered(object, viewer) or viewer in with_menu]


def test_the_footage_comes_first_then_the_stamp_and_then_the_score(sit):
    table = sit(phones=EVERYONE).catch_green()
    assert "may see your replay" in table.controller.player_view("green").news
    table.send(do.DisputeResult(), "green")
    frames, moments = table.controller.clip().frames, []
    assert (frames[0].t_s, frames[-1].t_s, len(frames)) == pytest.approx((6, 16, 201), abs=1) and shows(frames[0], 2)
    for seconds in (9.8, 0.3, STAMP_S):
        table.wait(seconds)
        phone = table.controller.player_view("green")
        assert (phone.verdict, phone.players[2].score) == (table.view.verdict, table.view.game.scores["green"])
        moments.append((phone.verdict, phone.players[2].score, *table.view.lines))
    assert moments == [
        (None, 4, ""),
        (Verdict.CLEAR, 4, "No wink at Player 0."),
        (Verdict.CLEAR, 5, "The catch does not count. A point for Player 2."),
    ]


@pytest.mark.parametrize("host", EVERYONE)
def test_after_clear_only_the_accuser_decides_whether_there_is_a_vote_and_not_for_ever(sit, host):
    table = sit(phones=EVERYONE).catch_green().dispute()
    table.controller.set_host(host)
    table.wait(VOTE_S - 1)
    assert may_act(table) == ["blue"] and table.offered(object, "blue") == [do.AskForVote(), do.PlayOn()]
    table.wait(1)
    assert table.view.phase is Phase.TURN and "poll" not in (table.session.folder / "journal.jsonl").read_text()


@pytest.mark.parametrize(
    ("votes", "verdict"),
    [(("clear", "clear"), Verdict.CLEAR), (("seen", "seen"), Verdict.SEEN), (("seen", "clear"), Verdict.CLEAR)],
)
@pytest.mark.parametrize("host", ["blue", "green"])
def test_only_the_votes_end_a_vote_and_nobody_overrules_it(sit, votes, verdict, host):
    table = sit(phones=EVERYONE).catch_green().dispute()
    table.controller.set_host(host)
    table.send(do.AskForVote(), "blue")
    for voters, vote in zip((["red", "yellow"], ["yellow"]), votes, strict=True):
        assert may_act(table) == voters
        table.send(do.CastVote(Verdict(vote)), voters[0])
    table.wait(STAMP_S)
    (ruling,) = read_journal(table.session.folder).game.rulings
    assert table.view.verdict is ruling.verdict is verdict and ruling.by_table == (verdict is Verdict.SEEN)
    assert tuple(each.verdict for each in ruling.votes) == votes and not table.offered(do.Overrule)


@pytest.mark.parametrize("returns", [True, False])
def test_a_vote_waits_for_a_phone_that_has_dropped_off_but_not_for_ever(sit, returns):
    table = sit(HIDDEN, phones=EVERYONE).catch_green().dispute()
    table.controller.set_remote(("red", "blue", "green"), away=["yellow"])
    table.send(do.CastVote(Verdict.SEEN), "red")
    table.wait(VOTE_S - STAMP_S - 1)
    assert (table.view.phase, table.view.awaited) == (Phase.VOTE, ("yellow",))
    if returns:
        table.controller.set_remote(EVERYONE)
        table.send(do.CastVote(Verdict.CLEAR), "yellow")
    table.wait(1)
    assert (table.view.phase, table.view.verdict) == (Phase.VERDICT, Verdict.CANNOT_TELL if returns else Verdict.SEEN)


def test_a_vote_is_by_a_show_of_hands_if_a_voter_has_no_phone(sit):
    table = sit(HIDDEN, phones=("red", "blue", "green")).catch_green().dispute()
    table.wait(60)
    assert may_act(table) == [None]
    table.send(do.CastVote(Verdict.CLEAR))
    assert table.session.game.rulings[0].verdict is table.view.verdict is Verdict.CLEAR


@pytest.mark.parametrize(
    ("acts", "why", "moments_s"),
    [
        (FAINT, "A wink, or a blink?", [9.2]),
        (HIDDEN, "The camera lost sight of Player 2’s eyes.", [10]),
        ([*FAINT, (2, 13, 14, HIDDEN[0][3])], "A wink, or a blink?", [9.2, 13.5]),
    ],
)
def test_cannot_tell_says_why_and_shows_only_the_moments_in_doubt(sit, acts, why, moments_s):
    table = sit(acts, phones=EVERYONE).catch_green().dispute()
    assert (table.view.phase, table.view.verdict, table.view.lines) == (Phase.VOTE, Verdict.CANNOT_TELL, (why,))
    clip = table.controller.clip()
    assert [(start_s + end_s) / 2 for start_s, end_s in clip.parts] == pytest.approx(moments_s, abs=0.4)
    assert all(min(abs(frame.t_s - t_s) for t_s in moments_s) < 2 for frame in clip.frames)


def test_the_moments_in_doubt_leave_out_a_wink_at_someone_else(sit):
    table = sit([(2, 7, 9, facing(45)), (2, 8, 8.4, eyes(left=1)), *HIDDEN]).catch_green().dispute()
    assert 8.8 < min(frame.t_s for frame in table.controller.clip().frames) <= 9


def test_without_pictures_there_is_no_vote(sit):
    table = sit(phones=EVERYONE)
    table.send(do.BeginPlay())
    table.call(12)
    table.rig.run_to(5, frames=False)
    table.accuse("blue", "green", 12)
    table.send(do.ShowCard(True))
    assert (table.dispute().view.phase, table.view.verdict) == (Phase.VERDICT, Verdict.CANNOT_TELL)


def test_a_guest_who_has_just_turned_the_camera_off_is_offered_no_dispute(sit):
    table = sit(phones=EVERYONE)
    table.controller.set_cameras_off(["green"])
    assert table.catch_green().view.phase is Phase.TURN and "Not on camera, so no dispute" in table.view.news


@pytest.mark.parametrize(
    ("reds_acts", "is_shown"),
    [([], True), ([(0, 13.2, 13.6, eyes(left=1))], False), ([(0, 12.5, 13.5, HIDDEN[0][3])], False)],
)
def test_the_face_that_was_winked_at_is_shown_unless_it_may_be_signalling(sit, reds_acts, is_shown):
    table = sit([*green_winks_at_red(13), *reds_acts]).catch_green()
    table.send(do.DisputeResult())
    seeker = table.controller.clip().seeker
    assert bool(seeker and all(shows(frame, 0) for frame in seeker.frames)) == is_shown


@pytest.mark.parametrize(
    ("acts", "format", "is_bluff"),
    [(green_winks_at_red(13), 3, True), ([], 3, False), (FAINT, 3, False), (green_winks_at_red(13), 2, False)],
)
def test_a_wrong_accusation_is_final_and_a_wink_that_drew_it_is_shown_as_a_bluff(sit, acts, format, is_bluff):
    table = sit(acts, phones=EVERYONE, format=format).catch_green(holds=False)
    assert (table.view.phase, table.view.news) == (Phase.TURN, "Wrong! Player 2 does not have the 12.")
    assert not any(table.offered(do.DisputeResult | do.AcceptResult, viewer) for viewer in (None, *EVERYONE))
    stored = read_journal(table.session.folder).game
    assert stored.last.move.verdict is (Verdict.SEEN if is_bluff else None)
    assert stored.last.outcome.is_bluff == (table.controller.clip() is not None) == is_bluff
    assert result(stored)["scores"] == {"red": 4, "blue": 3, "green": 4, "yellow": 4}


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
    table = sit(HIDDEN, phones=EVERYONE, **DEALT)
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
    assert (table.view.phase, table.view.verdict) == (Phase.VOTE, Verdict.CANNOT_TELL) and table.controller.clip()
    table.send(do.CastVote(Verdict.SEEN), "red")
    table = sit(**table.crash_and_resume())
    assert [viewer for viewer in EVERYONE if table.offered(do.CastVote, viewer)] == ["yellow"]
    table.send(do.CastVote(Verdict.SEEN), "yellow")
    table.close()
    assert result(read_journal(table.session.folder).game)["rulings"] == [{"verdict": "seen", "by": "table"}]
    assert find_interrupted() is None


@pytest.mark.parametrize("command", [do.PlayOn(), do.TakeBack(), do.CastVote(Verdict.SEEN)])
def test_a_vote_that_has_ended_is_not_resumed(sit, command):
    table = sit(HIDDEN).catch_green().dispute()
    assert table.view.phase is Phase.VOTE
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


def test_nobody_is_asked_to_mend_a_camera_that_its_owner_has_turned_off(sit, monkeypatch):
    table = sit()
    monkeypatch.setattr(table.session, "unseen", lambda: ("red", "blue"))
    table.controller.set_cameras_off(["blue"])
    table.send(do.BeginPlay())
    news = [table.controller.player_view(colour).news for colour in ("red", "blue")]
    assert news == ["The camera cannot see your eyes.", ""]
    assert table.view.notices == ("The camera cannot see Player 0.",)
