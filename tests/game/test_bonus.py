"""The wink bonus."""

import pytest

from tests.game.playing import ACCUSED, play, watched, wink
from winkcam.game import BadEvent, Name, Place, Rules, Show, Skip, Undo, Verdict, errors, result
from winkcam.store.journal_line import event_from_json, event_to_json

# Red seeks the 3 from 7 s, and names Blue at 30 s.
NAMED = (Place(10, "red", 3), *(Skip(11, colour) for colour in ("blue", "green", "yellow")), Name(30, "red", "blue"))


def blue_score(*events, rules=Rules.BONUS):
    return result(play(*events, rules=rules))["scores"]["blue"]


@pytest.mark.parametrize(
    ("evidence", "score"),
    [(wink(12, "red"), 6), (wink(6, "red"), 5), (wink(31, "red"), 5), (wink(12, "green"), 5), (watched(0, 40), 5)],
)
def test_only_a_wink_seen_between_the_call_and_the_naming_earns_the_point(evidence, score):
    assert blue_score(*NAMED, evidence, Show(32, True)) == score


def test_there_is_none_under_other_rules_or_for_a_wrong_naming_or_a_catch():
    assert blue_score(*NAMED, wink(12, "red"), Show(32, True, Verdict.SEEN), rules=Rules.REFEREED) == 5
    assert blue_score(*NAMED, wink(12, "red"), Show(32, False)) == 4
    assert blue_score(*ACCUSED, wink(12, "red"), Show(32, True)) == 4


def test_the_stored_verdict_is_final_and_is_no_ruling():
    show = play(*NAMED, wink(12, "red"), rules=Rules.BONUS).with_verdict(Show(32, True))
    assert event_to_json(show) == {"t": 32, "type": "show", "holds": True, "verdict": "seen"}
    game = play(*NAMED, event_from_json(event_to_json(show)), rules=Rules.BONUS)
    assert (result(game)["scores"]["blue"], result(game)["rulings"]) == (6, [])
    assert blue_score(*NAMED, wink(12, "red"), Show(32, True, Verdict.CANNOT_TELL)) == 5
    assert blue_score(*NAMED, show, Undo(33)) == 4


def test_the_table_can_overrule_it():
    shown = (*NAMED, Show(32, True, Verdict.CANNOT_TELL))
    undo, show = play(*shown, rules=Rules.BONUS).overrule(35, Verdict.SEEN)
    assert show == Show(32, True, Verdict.SEEN, by_table=True, overruled=Verdict.CANNOT_TELL)
    assert blue_score(*shown, undo, show) == 6
    with pytest.raises(errors.IllegalMove, match="can be overruled"):
        play(*shown).overrule(35, Verdict.SEEN)


def test_format_1_has_no_bonus():
    with pytest.raises(BadEvent, match="format"):
        play(rules=Rules.BONUS, format=1)
