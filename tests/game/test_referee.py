from dataclasses import replace

import pytest

from tests.game.playing import ACCUSED, play, watched, wink
from winkcam.game import (
    Accept,
    Accuse,
    Away,
    Dispute,
    IllegalMove,
    Place,
    Reason,
    Review,
    Rules,
    Show,
    Span,
    Undo,
    Verdict,
    showable,
)
from winkcam.game.wording import describe_step
from winkcam.replay.reasons import explain

ALWAYS = watched(0, 40)


def ruling_on(*evidence, moves=ACCUSED, **options):
    return play(*moves, Show(31, True), *evidence, Dispute(32), **options).rulings[0]


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        ([wink(25, "red", "green")], Reason.SIGNAL_SEEN),
        ([wink(25, "red", confidence=0.5)], Reason.SIGNAL_SEEN),
        ([wink(7.1, "red")], Reason.SIGNAL_SEEN),
        ([ALWAYS, wink(6.9, "red"), wink(30.1, "red")], Reason.NO_SIGNAL),
        ([ALWAYS, wink(7, "red"), wink(30, "red")], Reason.NO_SIGNAL),
        ([ALWAYS, wink(25, "yellow")], Reason.NO_SIGNAL),
        ([ALWAYS, wink(25, "red", kind="nod"), wink(25, "red", player="yellow")], Reason.NO_SIGNAL),
        ([ALWAYS, wink(20, "red", confidence=0.01)], Reason.FAINT_SIGNAL),
        ([ALWAYS, wink(19.9, "red", confidence=0.29)], Reason.NO_SIGNAL),
        ([ALWAYS, wink(7.1, "red", confidence=0.3)], Reason.FAINT_SIGNAL),
        ([watched(7, 30)], Reason.NO_SIGNAL),
        ([watched(7.01, 30)], Reason.NOT_WATCHED),
        ([watched(0, 12), watched(12.49, 30)], Reason.NO_SIGNAL),
        ([watched(0, 12.3), watched(12.8, 30)], Reason.NOT_WATCHED),
        ([watched(0, 6.6), watched(7.1, 30)], Reason.NOT_WATCHED),
        ([watched(0, 6.7), watched(7.1, 30)], Reason.NO_SIGNAL),
        ([watched(0, 12), watched(12, 13, ("green",)), watched(13, 30)], Reason.NOT_WATCHED),
        ([ALWAYS, wink(8, "yellow", "red")], Reason.UNSURE_TARGET),
        ([ALWAYS, replace(wink(25, "red"), target_confidence=0.79)], Reason.UNSURE_TARGET),
        ([ALWAYS, replace(wink(25, "red"), target_confidence=0.8)], Reason.SIGNAL_SEEN),
        ([ALWAYS, wink(25, "yellow", "red")], Reason.UNSURE_TARGET),
        ([ALWAYS, wink(25)], Reason.UNSURE_TARGET),
        ([ALWAYS, replace(wink(29.9, "red"), error_s=2)], Reason.SIGNAL_SEEN),
        ([ALWAYS, replace(wink(31.9, "red"), error_s=2)], Reason.UNSURE_TIME),
        ([ALWAYS, replace(wink(32, "red"), error_s=2)], Reason.NO_SIGNAL),
        ([ALWAYS, replace(wink(8.9, "red"), error_s=2)], Reason.UNSURE_TIME),
        ([], Reason.NOT_WATCHED),
        ([watched(0, 19.8), watched(20, 30)], Reason.NO_SIGNAL),
        ([watched(0, 19.8), watched(20.01, 30)], Reason.NOT_WATCHED),
        ([watched(0, 29.99)], Reason.NOT_WATCHED),
        ([watched(25.09, 31), watched(0, 25)], Reason.NO_SIGNAL),
        ([watched(0, 25.1), watched(25.2, 31)], Reason.NOT_WATCHED),
        ([watched(0, 19.98), watched(20.02, 29.98), watched(30.02, 40)], Reason.NO_SIGNAL),
        ([watched(0, 25), watched(25, 40, ("red",))], Reason.NO_SIGNAL),
        ([watched(0, 25), watched(25, 40, ("green",))], Reason.NOT_WATCHED),
        ([watched(0, 40, ())], Reason.NOT_WATCHED),
        ([watched(0, 40, player="red")], Reason.NOT_WATCHED),
    ],
)
def test_the_reason_for_a_verdict(evidence, reason):
    assert ruling_on(*evidence).finding.reason is reason


@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        ([wink(29.4, "red")], Reason.SIGNAL_SEEN),
        ([ALWAYS, wink(29.6, "red")], Reason.UNSURE_TIME),
        ([watched(0, 19.3), watched(19.5, 30)], Reason.NO_SIGNAL),
        ([watched(0, 19.3), watched(19.6, 30)], Reason.NOT_WATCHED),
    ],
)
def test_a_buzzer_may_have_been_pressed_earlier_than_its_time(evidence, reason):
    moves = (ACCUSED[0], replace(ACCUSED[-1], error_s=0.5))
    assert ruling_on(*evidence, moves=moves).finding.reason is reason


def test_in_format_1_a_doubt_never_lapses():
    assert ruling_on(ALWAYS, wink(8, "red", confidence=0.01), format=1).finding.reason is Reason.FAINT_SIGNAL


def test_in_format_2_every_doubt_and_gap_lapses():
    assert ruling_on(watched(20, 30), wink(19.9, "red", confidence=0.49), format=2).verdict is Verdict.CLEAR


def test_a_wrong_accusation_is_final_and_a_verdict_on_its_show_scores_nothing():
    game = play(*ACCUSED, ALWAYS, wink(25, "red"), Show(31, False, Verdict.SEEN), rules=Rules.BONUS)
    assert [player.score for player in game.position.players] == [4, 4, 3, 4]
    for move in (Dispute(32), Accept(32)):
        with pytest.raises(IllegalMove):
            game.apply(move)


def test_a_number_called_lately_needs_watching_only_since_then():
    moves = (Place(28, "red", 3), Accuse(30, "green", "blue", 3))
    assert ruling_on(watched(25, 30), moves=moves).verdict is Verdict.CLEAR
    assert ruling_on(watched(26, 30), moves=moves).finding.gaps == (Span(25, 26),)


def test_an_accusation_from_before_its_number_clears_nobody():
    moves = (Place(28, "red", 3), Accuse(20, "green", "blue", 3))
    assert ruling_on(ALWAYS, moves=moves).verdict is Verdict.CANNOT_TELL


def test_a_player_is_judged_by_their_own_signal():
    assert ruling_on(ALWAYS, wink(25, "red"), signals={"blue": "nod"}).verdict is Verdict.CLEAR
    assert ruling_on(wink(25, "red", kind="nod"), signal="nod").verdict is Verdict.SEEN


def test_a_dispute_uses_the_evidence_above_it_and_an_undo_keeps_evidence():
    game = play(*ACCUSED, Show(31, True), Dispute(32), wink(25, "red"))
    assert game.rulings[0].verdict is Verdict.CANNOT_TELL
    assert game.apply(Undo(33)).with_verdict(Dispute(34)) == Dispute(34, Verdict.SEEN)


def test_a_stored_verdict_is_final():
    ruling = play(*ACCUSED, Show(31, True), wink(25, "red"), Dispute(32, Verdict.CLEAR)).rulings[0]
    assert (ruling.verdict, ruling.finding.verdict) == (Verdict.CLEAR, Verdict.SEEN)


def test_a_review_looks_at_the_last_ten_seconds():
    game = play(ALWAYS, wink(15, "red"), Review(24, "blue", "red"), Review(26, "blue", "red"), referee_only=True)
    assert [ruling.verdict for ruling in game.rulings] == [Verdict.SEEN, Verdict.CLEAR]


@pytest.mark.parametrize(
    ("evidence", "words"),
    [
        ([wink(27.6, "red")], "Blue winked at Red 2.4 s before the buzzer."),
        ([ALWAYS], "No wink at Red since the call, and Blue was watched through the last 10 s."),
        ([ALWAYS, wink(25, "red", confidence=0.3)], "the confidence is only 30%"),
        ([ALWAYS, wink(25, "yellow", "red")], "more likely at Yellow than at Red"),
        ([watched(0, 27)], "For 3.0 s"),
    ],
)
def test_the_full_reason_in_words(evidence, words):
    assert words in explain(ruling_on(*evidence))


def test_cannot_tell_is_announced_in_the_same_words_whatever_the_reason():
    causes = [[], [ALWAYS, wink(25, "yellow", "red")], [ALWAYS, wink(25, "red", confidence=0.3)]]
    assert len({describe_step(play(*ACCUSED, Show(31, True), *cause, Dispute(32)).last) for cause in causes}) == 1


def test_an_excerpt_stops_short_of_any_other_signal():
    proof = wink(25, "red")
    game = play(wink(23.7, "yellow"), proof, wink(26.3, "green", confidence=0.1), wink(25, player="red"))
    assert showable(game, "blue", Span(25, 25.3), Span(23, 27), proof) == Span(24.5, 25.8)
    assert showable(game, "blue", Span(24.1, 24.2), Span(23, 27)) is None
    assert showable(game, "blue", Span(10, 10.2), Span(9, 11)) == Span(9, 11)


@pytest.mark.parametrize(
    ("away", "verdict"),
    [
        (Away(15, "blue", 12, 15), Verdict.CANNOT_TELL),
        (Away(8, "blue", 2, 7.1), Verdict.CANNOT_TELL),
        (Away(7, "blue", 2, 7), Verdict.CLEAR),
        (Away(35, "blue", 30, 35), Verdict.CLEAR),
        (Away(15, "yellow", 12, 15), Verdict.CLEAR),
    ],
)
def test_hiding_from_the_camera_since_the_call_earns_no_clear(away, verdict):
    assert play(*ACCUSED, away, ALWAYS, Show(31, True), Dispute(32)).rulings[0].verdict is verdict
