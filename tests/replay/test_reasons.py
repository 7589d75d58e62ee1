"""Every ruling, bonus and bluff says why, in the printed replay and so in the window."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.game.playing import ACCUSED, FOUR, HANDS, watched, wink
from tests.replay.party import timeline_of
from winkcam.game import Away, Dispute, Name, Place, Poll, Rules, Show, Skip, Start, Undo, Verdict, Vote
from winkcam.replay.awards import give_awards
from winkcam.replay.replay import Replay
from winkcam.replay.report import replay_lines
from winkcam.replay.spreadsheet import events_csv

START, ALWAYS = Start(0, FOUR, format=3), watched(0, 40)
BONUS = replace(START, rules=Rules.BONUS)
NAMED = (Place(10, "red", 3), *(Skip(11, player) for player in FOUR[1:]), Name(30, "red", "blue"))


def opened(*events):
    return Replay(Path("game"), "A game", timeline_of(events), Path("no-marks.toml"))


def printed(*events):
    return "\n".join(replay_lines(opened(*events)))


CASES = [
    ([wink(27.6, "red")], "Blue winked at Red 2.4 s before {}. Confidence 90%."),
    ([ALWAYS], "No wink at Red since the call, and Blue was watched through the last 10 s."),
    ([ALWAYS, wink(25, "red", confidence=0.3)], "Blue may have winked 5.0 s before {}, but the confidence is only 30%"),
    ([ALWAYS, wink(25, "yellow", "red")], "more likely at Yellow than at Red"),
    ([ALWAYS, wink(25)], "but at whom is not known"),
    ([replace(wink(25, "red"), target_confidence=0.799)], "the aim at Red was only 79% sure. It takes 80%."),
    ([watched(0, 27)], "For 3.0 s before {}, a signal from Blue to Red could have been missed."),
    ([ALWAYS, Away(15, "blue", 12, 15)], "Blue was out of the picture"),
]


@pytest.mark.parametrize(("evidence", "reason"), CASES)
def test_a_ruling_and_a_bonus_say_why(evidence, reason):
    assert reason.format("the buzzer") in printed(START, *evidence, *ACCUSED, Show(31, True), Dispute(32))
    replay = opened(BONUS, *evidence, *NAMED, Show(31, True))
    assert reason.format("the naming") in "\n".join(replay_lines(replay))
    assert reason.format("the naming") in events_csv(replay.story, replay.marks).decode()


def test_a_sure_wink_that_earned_no_bonus_says_so_on_its_own_line():
    unsure = replace(wink(25, "red", "green", confidence=0.91), target_confidence=0.6)
    line = next(each for each in printed(BONUS, unsure, *NAMED, Show(31, True)).splitlines() if "wink 1" in each)
    assert (
        "No bonus. Blue winked 5.0 s before the naming, but the aim at Red was only 60% sure" in line and "91%" in line
    )


@pytest.mark.parametrize(
    ("signal", "reason"),
    [
        (wink(20, "green"), "Green was seeking no card."),
        (wink(20, "red", player="green"), "Green did not hold Red’s 3."),
        (wink(20, "red"), "Red never named them for the 3."),
    ],
)
def test_a_wink_that_came_to_nothing_says_why(signal, reason):
    assert reason in printed(replace(START, cards=8, hands=HANDS), Place(10, "red", 3), signal)


def test_a_bonus_that_the_table_gave_says_so():
    given = Show(31, True, Verdict.SEEN, by_table=True, overruled=Verdict.CANNOT_TELL)
    assert "The table ruled “seen”; the camera said “cannot tell”." in printed(BONUS, *NAMED, given)


@pytest.mark.parametrize("overrule", [(), (Undo(36), Dispute(36, Verdict.SEEN, True, Verdict.CANNOT_TELL))])
def test_the_tables_vote_is_told_whether_or_not_it_changed_the_verdict(overrule):
    votes = (
        Poll(32, True),
        Vote(33, "red", Verdict.CLEAR),
        Vote(34, "red", Verdict.SEEN),
        Vote(35, "yellow", Verdict.SEEN),
    )
    told = printed(START, *ACCUSED, Show(31, True), Dispute(32), *votes, *overrule)
    assert "The vote: 2 yes (Red and Yellow), 0 no." in told


@pytest.mark.parametrize(
    ("evidence", "watching"),
    [
        ([ALWAYS], "Blue was watched for all of the 23 s since the call."),
        ([watched(0, 12), watched(20, 40), watched(12, 20, ("green",))], "Blue was watched for 15 s of the 23 s"),
        ([], "Blue was not watched."),
        ([ALWAYS, wink(20, "green")], "since the call. At 0:20 Blue winked at Green."),
    ],
)
def test_a_right_naming_with_no_wink_is_listed_with_how_well_the_accomplice_was_watched(evidence, watching):
    listed = printed(START, *evidence, *NAMED, Show(31, True)).partition("with no wink seen:\n")[2].splitlines()[0]
    assert listed.startswith("0:31  Red named Blue for the 3. ") and watching in listed


@pytest.mark.parametrize("events", [(wink(20, "red"), *NAMED, Show(31, True)), (*NAMED, Show(31, False))])
def test_no_other_naming_is_listed(events):
    assert "with no wink seen" not in printed(START, *events)


def test_a_bluff_that_the_table_was_shown_is_told_counted_and_wins_the_award():
    unshown = Place(2, "red", 9), replace(wink(3, "red", "green", player="yellow"), target_confidence=0.5)
    accused = replace(ACCUSED[1], t=4, accused="yellow", card=9), Show(5, False), *(Skip(6, each) for each in FOUR[1:])
    replay = opened(START, *unshown, *accused, wink(20, "red"), *ACCUSED, Show(31, False, Verdict.SEEN))
    assert "It was a bluff! Blue winked at Red 10.0 s before the buzzer." in "\n".join(replay_lines(replay))
    assert (replay.story.tallies["blue"].bluffs, len(replay.rulings)) == (1, 1)
    assert give_awards(replay.story, str.capitalize)[3].player == "blue"


def test_an_old_journal_replays_with_its_accusers_dispute():
    told = printed(replace(START, format=2), wink(20, "red"), *ACCUSED, Show(31, False), Dispute(32))
    assert "dispute 1  Did Blue wink at Red? Seen. Blue winked at Red 10.0 s before the buzzer." in told


def test_the_sharpest_eye_is_pictured_at_their_buzz_even_if_no_wink_was_seen():
    sharpest = give_awards(opened(START, *ACCUSED, Show(31, True)).story, str)[1]
    assert (sharpest.player, sharpest.face_s) == ("green", 30)
